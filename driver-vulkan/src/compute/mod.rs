//! Kernels. Each dispatch is a submission of its own, which starts at once.

mod features;
mod images;
mod launch;
mod pipeline;
mod probe;
mod words;

use std::any::Any;
use std::sync::{Arc, LazyLock, Mutex};

use cranelift_entity::SecondaryMap;
pub use features::caps;
pub use pipeline::Common;
use rustc_hash::FxHashMap;
use tepui_ir::{ComputeShader, Object, Storage};
use tepui_pipe::{self as pipe, Binding, Dispatch, Error, Format, KernelRef, Result};
use tepui_translators::spirv::{self, CompiledKernel, Floats, KernelFeatures, KernelKey, Rounding};

use self::pipeline::Pipeline;
use crate::device::Shared;
use crate::memory::Memory;
use crate::program::compile_error;

const MOST_PIPELINES: usize = 64;

type Later<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

pub struct Kernel(Later<Result<Prepared>>);

impl Kernel {
    pub fn new(shared: &Arc<Shared>, mut shader: ComputeShader) -> Result<Self> {
        tepui_opt::check_inlining(&mut shader.module).map_err(too_large)?;
        let shared = shared.clone();
        Ok(Self(Later::new(Box::new(move || Prepared::new(&shared, shader)))))
    }

    fn prepared(kernel: &KernelRef) -> Result<&Prepared> {
        let kernel: &Self = (&**kernel as &dyn Any).downcast_ref().expect("the kernel is of this device");
        (*kernel.0).as_ref().map_err(Error::clone)
    }
}

impl pipe::Kernel for Kernel {}

fn too_large(error: tepui_opt::LimitError) -> Error {
    Error::Compile(error.0)
}

/// A kernel that has met its first dispatch.
struct Prepared {
    shader: ComputeShader,
    constants: Option<Arc<Memory>>,
    /// Of each constant object.
    addresses: SecondaryMap<Object, u64>,
    pipelines: Mutex<FxHashMap<Key, Arc<Pipeline>>>,
}

impl Prepared {
    fn new(shared: &Shared, mut shader: ComputeShader) -> Result<Self> {
        tepui_opt::optimize_kernel(&mut shader).map_err(too_large)?;
        let objects = || shader.objects.iter().filter(|(_, data)| matches!(data.storage, Storage::Constant { .. }));
        let (mut addresses, mut size) = (SecondaryMap::<_, u64>::new(), 0u64);
        for (object, data) in objects() {
            addresses[object] = size.next_multiple_of(data.align.max(8).into());
            size = addresses[object] + u64::from(data.size);
        }
        let constants = (objects().count() > 0).then(|| shared.allocate(size as usize + 4)).transpose()?;
        if let Some(memory) = &constants {
            let (mut bytes, start) = (vec![0; memory.size()], memory.address());
            for (object, data) in objects() {
                let own = &mut bytes[addresses[object] as usize..];
                tepui_opt::write_constant(data, own, shader.address, |target| start + addresses[target]);
            }
            objects().for_each(|(object, _)| addresses[object] += start);
            memory.write(0, &bytes);
        }
        Ok(Self { shader, constants, addresses, pipelines: Mutex::default() })
    }
}

/// What changes a kernel's pipeline.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    kernel: KernelKey,
    /// The format and the axes of each.
    images: Vec<(Format, u8)>,
    /// In bytes. The words that describe the images come after them.
    values: usize,
}

impl Key {
    fn new(dispatch: &Dispatch<'_>) -> Self {
        let &Dispatch { offset, groups, group_size, .. } = dispatch;
        let end = |axis: usize| offset[axis].saturating_add(u64::from(groups[axis]) * u64::from(group_size[axis]));
        let local_size = |binding: &Binding| if let &Binding::Local(size) = binding { size } else { 0 };
        let local_sizes = dispatch.bindings.iter().map(local_size).collect();
        Self {
            kernel: KernelKey { group_size, local_sizes, narrow_ids: (0..3).all(|axis| end(axis) <= 1 << 31) },
            images: dispatch.images.iter().map(|image| (image.format, image.axes)).collect(),
            values: dispatch.values.len().next_multiple_of(4),
        }
    }

    /// Also gives the kernel with the objects that its images have become.
    fn compile(&self, shader: &ComputeShader, features: &KernelFeatures) -> Result<(ComputeShader, CompiledKernel)> {
        let shader = images::lower(shader, self);
        let compiled = spirv::compile_kernel(shader.clone(), &self.kernel, features).map_err(compile_error)?;
        Ok((shader, compiled))
    }
}

/// For people who want to see its code. It is built for a device that has every feature, and for a typical dispatch:
/// groups of 64, 1 KiB for each local argument, and 2D RGBA8 images.
pub fn compile_kernel(mut shader: ComputeShader) -> Result<CompiledKernel> {
    tepui_opt::optimize_kernel(&mut shader).map_err(too_large)?;
    let (mut bindings, mut values) = (0, 0);
    for data in shader.objects.values() {
        match data.storage {
            Storage::Bound { index, .. } => bindings = bindings.max(index as usize + 1),
            Storage::Value { offset } => values = values.max((offset + data.size) as usize),
            _ => {}
        }
    }
    let kernel = KernelKey { group_size: [64, 1, 1], local_sizes: vec![1 << 10; bindings], narrow_ids: true };
    let key = Key { kernel, images: vec![(Format::Rgba8Unorm, 2); 16], values: values.next_multiple_of(4) };
    let features = KernelFeatures {
        floats: Floats { singles: Rounding::EXACT, doubles: Some(Rounding::EXACT) },
        has_narrow_writes: true,
        keeps_special_values: [true; 3],
        rounds_to_even: [true; 3],
        ..Default::default()
    };
    Ok(key.compile(&shader, &features)?.1)
}
