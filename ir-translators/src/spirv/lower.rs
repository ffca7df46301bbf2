//! Rewrites an optimised shader until each instruction is one that the translator takes, and notes what it reads.

use std::mem::offset_of;

use tepui_ir::{Access, Builder, Dimension, Lookup, Module, Op, Shader, Stage, TextureOp, Type, Val, Vals};
use tepui_opt::{LineSetting, rewrite};

use super::shader::ShaderTranslator;
use super::{Binding, DriverWords, Interface, MAX_UNIFORM_BUFFER_SIZE, Stages};
use crate::legalize::expand_all;
use crate::translator::Translator;

/// The number of the uniform buffer that stands for the push constants.
pub(super) const DRIVER_BUFFER: u32 = u16::MAX as u32;

/// Gives the numbers of the uniform buffers that it indexes. Each such load's offset is then a `umin`.
pub(super) fn lower(shader: &mut Shader, interface: &mut Interface) -> Vec<u32> {
    let stage = match shader.stage {
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        _ => 4,
    };
    let (module, mut indexed) = (&mut shader.module, Vec::new());
    tepui_opt::end_discarded_loops(module);
    rewrite(module, |b, op, args, types| {
        let Op::Texture(op) = op else { return None };
        Some(tepui_opt::for_each_slot(args[0], |slot| {
            bind(&mut interface.textures, slot, op, types.len(), stage);
            texture(op, &[&[b.i32(slot as i32)], &args[1..]].concat(), types)
        }))
    });
    tepui_opt::finish(module);
    let sizes = tepui_opt::check_bounds(module, MAX_UNIFORM_BUFFER_SIZE);
    interface.uniform_sizes.resize(interface.uniform_sizes.len().max(sizes.len()), 0);
    interface.uniform_stages.resize(interface.uniform_sizes.len(), 0);
    for (buffer, size) in sizes.into_iter().enumerate().filter(|&(_, size)| size != 0) {
        interface.uniform_sizes[buffer] = size.max(interface.uniform_sizes[buffer]);
        interface.uniform_stages[buffer] |= stage;
    }
    rewrite(module, |b, op, args, _| {
        let Op::BufferSize(_) = op else { return None };
        indexed.push(args[0].constant()? as u32);
        Some([b.i32(MAX_UNIFORM_BUFFER_SIZE as i32)][..].into())
    });
    tepui_opt::lower_line_coverage(shader, |b, setting| {
        let offset = match setting {
            LineSetting::Width => offset_of!(DriverWords, line_width),
            LineSetting::ViewportScale(axis) => offset_of!(DriverWords, viewport_scale) + 4 * usize::from(axis),
            LineSetting::ViewportOffset(axis) => offset_of!(DriverWords, viewport_offset) + 4 * usize::from(axis),
        };
        driver_word(b, Type::F32, offset)
    });
    expand(&mut shader.module);
    indexed
}

pub(super) fn expand(module: &mut Module) {
    expand_all(module.main_mut(), |op, to, args| ShaderTranslator::expand((), op, to, args));
}

pub(super) fn driver_word(b: &Builder, ty: Type, offset: usize) -> Val<'_> {
    b.load(Access::uniform(1), ty, b.i32(DRIVER_BUFFER as i32), b.i32(offset as i32))[0]
}

/// Vulkan does not say what becomes of the vertices that a geometry shader has no room for.
pub(super) fn limit_vertices(module: &mut Module, max_vertices: u32) {
    let emitted = module.variables.push(tepui_ir::VariableData { ty: Type::I32, len: 1 });
    rewrite(module, |b, op, args, _| {
        let Op::Emit(_) = op else { return None };
        let count = b.get(emitted, b.i32(0));
        b.set(emitted, b.i32(0), count + 1);
        Some(b.if_then(count.lt(max_vertices), || b.inst(op, args, &[])))
    });
}

fn bind(textures: &mut Vec<Binding>, slot: u32, op: TextureOp, results: usize, stage: Stages) {
    let TextureOp { dimension, array, shadow, .. } = op;
    let index = textures.binary_search_by_key(&slot, |binding| binding.slot).unwrap_or_else(|index| {
        textures.insert(index, Binding { slot, dimension, array, shadow, swizzles_comparison: false, stages: 0 });
        index
    });
    textures[index].shadow |= shadow;
    textures[index].stages |= stage;
    textures[index].swizzles_comparison |= results > op.result_count();
}

/// Afterwards a fetch has no offsets, and a rectangle's coordinates are normalised.
fn texture<'b>(mut op: TextureOp, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
    let (b, parts) = (args[0].builder(), op.split(args).expect("the module is valid"));
    let (mut coords, mut detail, mut offsets) = (parts.coords.to_vec(), parts.detail.to_vec(), parts.offsets);
    if op.lookup == Lookup::Fetch {
        coords.iter_mut().zip(offsets).for_each(|(coord, &offset)| *coord = *coord + offset);
        (op.offset, offsets) = (false, &[]);
    } else if op.dimension == Dimension::Rectangle && op.lookup != Lookup::Size {
        let query = TextureOp { lookup: Lookup::Size, offset: false, ..op };
        let size = b.inst(Op::Texture(query), &[parts.slot, b.i32(0)], &[Type::I32; 2]);
        let gradients = if op.lookup == Lookup::Gradient { &mut detail[..] } else { &mut [] };
        for (texels, size) in coords.iter_mut().chain(gradients).zip(size.iter().cycle()) {
            *texels = *texels / size.to_f32();
        }
    }
    b.inst(Op::Texture(op), &[&[parts.slot], &coords[..], parts.reference.as_slice(), &detail, offsets].concat(), types)
}
