//! A kernel's objects, and the registers that it starts with.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use tepui_ir::{Action, ComputeShader, MemoryOp, Object, ObjectData, Op, Storage, Type};
use tepui_r600::backend::Src;

use super::select::Selector;
use super::{Binary, Bindings, Chip, check_limit, intern, is_evergreen, lacks, lower, too_large};
use crate::translator::Result;

/// The constant buffer that holds the arguments that are passed by value.
pub const ARGUMENT_BUFFER: u8 = 0;
pub const DATA_BUFFER: u8 = 1;
const MAX_LOCAL_BYTES: usize = 32 << 10;
pub const MAX_SAMPLERS: usize = 18;

type Objects = PrimaryMap<Object, ObjectData>;

#[derive(Clone, Debug)]
pub struct CompiledKernel {
    pub binary: Binary,
    pub bindings: Bindings,
    /// What constant buffer 1 holds.
    pub data: Vec<u8>,
    /// Of the local data share, before any that is bound.
    pub local_bytes: u32,
    /// What each hardware sampler is set from.
    pub samplers: Vec<SamplerSource>,
    /// The bindings whose bytes it may change.
    pub written_bindings: Vec<u32>,
    /// The image that each RAT after the pool's is bound to.
    pub written_images: Vec<u32>,
    /// Whether the pool needs a return buffer, of a word for each work-item of the dispatch.
    pub returns_atomics: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamplerSource {
    /// Those of [`tepui_ir::sampler`].
    Bits(u32),
    /// Such bits, among the arguments.
    Argument { offset: u32 },
}

/// Where the objects lie that are not bound.
#[derive(Default)]
pub(super) struct Layout {
    /// Each within its own memory.
    pub starts: SecondaryMap<Object, u32>,
    data: Vec<u8>,
    local_bytes: u32,
}

impl Layout {
    fn new(objects: &Objects) -> Self {
        let (mut layout, mut private_bytes, mut data_bytes) = (Self::default(), 0, 0);
        for (object, data) in objects {
            let append = |end: &mut u32| {
                let start = end.next_multiple_of(data.align.max(4));
                *end = start + data.size.next_multiple_of(4);
                start
            };
            layout.starts[object] = match data.storage {
                Storage::Private => append(&mut private_bytes),
                Storage::Local => append(&mut layout.local_bytes),
                Storage::Constant { .. } => append(&mut data_bytes),
                Storage::Value { offset } => offset,
                Storage::Bound { .. } => 0,
            };
        }
        let mut image = vec![0; data_bytes as usize];
        let address_of = |target| u64::from(layout.starts[target] + layout.space_of(objects, target));
        for (object, data) in objects.iter().filter(|(_, data)| matches!(data.storage, Storage::Constant { .. })) {
            tepui_opt::write_constant(data, &mut image[layout.starts[object] as usize..], Type::I32, address_of);
        }
        Self { data: image, ..layout }
    }

    /// What a pointer adds to a place in the object's memory, so that no two objects' pointers are equal.
    pub fn space_of(&self, objects: &Objects, object: Object) -> u32 {
        match objects[object].storage {
            Storage::Bound { local: false, .. } => 0,
            Storage::Local | Storage::Bound { .. } => 0x8000_0000,
            Storage::Value { .. } => 0x9000_0000,
            Storage::Constant { .. } => 0xa000_0000,
            Storage::Private => 0xc000_0000,
        }
    }
}

/// Optimises and compiles a kernel from the front end, whose addresses have 32 bits. Every access that is not to a
/// fixed place is checked as it runs.
pub fn compile_kernel(mut shader: ComputeShader, chip: Chip) -> Result<CompiledKernel> {
    if !is_evergreen(chip) {
        return Err(lacks(chip, "compute kernels"));
    }
    if shader.address != Type::I32 {
        return Err(lacks(chip, "64-bit addresses"));
    }
    tepui_opt::optimize_kernel(&mut shader).map_err(too_large)?;
    tepui_opt::secure_kernel(&mut shader.module, &shader.objects, &[], Type::I32);
    let layout = Layout::new(&shader.objects);
    check_limit(layout.local_bytes as usize, MAX_LOCAL_BYTES, "bytes of local memory")?;
    let (bindings, samplers) = lower::kernel(&mut shader, &layout, chip)?;
    check_limit(samplers.len(), MAX_SAMPLERS, "samplers")?;

    let mut selector = Selector::for_kernel(&shader, bindings, chip);
    let ids: Vec<Src> = (0..6).map(|id| selector.b.input(id / 3, id % 3).into()).collect();
    selector.translate(&ids)?;
    let (written_images, returns_atomics) = (selector.written_images.clone(), selector.returns_atomics);
    let (binary, bindings) = selector.finish()?;
    let Layout { data, local_bytes, .. } = layout;
    let written_bindings = written_bindings(&shader);
    Ok(CompiledKernel {
        binary,
        bindings,
        data,
        local_bytes,
        samplers,
        written_bindings,
        written_images,
        returns_atomics,
    })
}

fn written_bindings(shader: &ComputeShader) -> Vec<u32> {
    let (function, mut written) = (shader.module.main(), Vec::new());
    function.body.for_each_inst(|inst| {
        if let Op::Memory(MemoryOp { object: Some(object), action, .. }) = function.insts[inst].op
            && let Some(&ObjectData { storage: Storage::Bound { index, .. }, .. }) = shader.objects.get(object)
            && action != Action::Read
        {
            intern(&mut written, index);
        }
    });
    written
}
