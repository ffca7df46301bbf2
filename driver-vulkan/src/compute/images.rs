//! Makes each of a kernel's images a buffer after its other bindings, described by words after its other arguments.

use tepui_ir::{Action, Alu, ComputeShader, MemoryOp, Object, ObjectData, Op, Precision, Storage, Type, Val, Vals};
use tepui_pipe::codegen::image::{self, Words};

use super::Key;

pub fn lower(shader: &ComputeShader, key: &Key) -> ComputeShader {
    let mut shader = shader.clone();
    if key.images.is_empty() {
        return shader;
    }
    let mut add = |storage, size| shader.objects.push(ObjectData { storage, size, align: 4, name: String::new() });
    let table = add(Storage::Value { offset: key.values as u32 }, (key.images.len() * size_of::<Words>()) as u32);
    let indices = (key.kernel.local_sizes.len() as u32..).take(key.images.len());
    let buffers: Vec<Object> = indices.map(|index| add(Storage::Bound { index, local: false }, 0)).collect();
    tepui_opt::rewrite(&mut shader.module, |b, op, args, types| {
        let Op::Image(op) = op else { return None };
        // A filter has no need of fused operations, which some devices must emulate.
        let outer = b.set_precision(Precision::Contract);
        let results = image::lower(op, args, types, &key.images, |index| Image {
            table,
            first_word: b.constant(Type::I64, (index * size_of::<Words>()) as u64),
            buffer: buffers[index],
        });
        b.set_precision(outer);
        Some(results)
    });
    shader
}

struct Image<'b> {
    table: Object,
    first_word: Val<'b>,
    buffer: Object,
}

fn access<'b>(action: Action, object: Object, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
    args[0].builder().inst(Op::Memory(MemoryOp { action, object: Some(object), site: 0 }), args, types)
}

/// Pitches are whole pixels, which the compiler cannot see.
fn aligned(offset: Val<'_>, unit: Type) -> Val<'_> {
    (offset & -(unit.bytes() as i32)).convert(Alu::UResize, Type::I64)
}

impl<'b> image::Storage<'b> for Image<'b> {
    fn word(&self, index: usize) -> Val<'b> {
        access(Action::Read, self.table, &[self.first_word + 4 * index as u32], &[Type::I32])[0]
    }

    fn read(&self, offset: Val<'b>, types: &[Type]) -> Vals<'b> {
        access(Action::Read, self.buffer, &[aligned(offset, types[0])], types)
    }

    fn write(&self, offset: Val<'b>, values: &[Val<'b>]) {
        access(Action::Write, self.buffer, &[&[aligned(offset, values[0].ty())], values].concat(), &[]);
    }
}
