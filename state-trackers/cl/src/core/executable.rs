//! The kernels of a linked program, as the driver has them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tepui_clc::{self as clc, Failure, Param, Unit};
use tepui_ir::{Object, Storage};
use tepui_pipe::{Fault, KernelRef};

use super::device::Device;

/// One kernel function.
pub struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub attributes: String,
    pub required_group_size: Option<[u32; 3]>,
    pub max_group_size: u32,
    pub values_size: u32,
    pub local_size: u64,
    pub private_size: u64,
    pub prints: bool,
    pub code: KernelRef,
    /// For its sites and its formats.
    pub program: Arc<clc::Program>,
    /// What a message calls each object.
    objects: Vec<(Object, String)>,
    has_faulted: AtomicBool,
}

pub fn link(device: &Device, units: &[Arc<Unit>]) -> Result<Vec<Arc<Function>>, Failure> {
    let mut program = clc::link(&units.iter().map(Arc::as_ref).collect::<Vec<_>>())?;
    let kernels = std::mem::take(&mut program.kernels);
    let program = Arc::new(program);
    kernels.into_iter().map(|kernel| Function::new(device, kernel, program.clone()).map(Arc::new)).collect()
}

impl Function {
    fn new(device: &Device, kernel: clc::Kernel, program: Arc<clc::Program>) -> Result<Self, Failure> {
        let objects = kernel.shader.objects.iter().map(|(object, data)| {
            let role = if matches!(data.storage, Storage::Bound { .. }) { "argument" } else { "variable" };
            (object, format!("{role} '{}'", data.name))
        });
        let (objects, name) = (objects.collect(), kernel.name);
        let code = device.pipe.create_kernel(kernel.shader);
        let code = code.map_err(|error| Failure { log: format!("error: kernel '{name}': {error}\n") })?;
        Ok(Self {
            max_group_size: code.max_group_size().unwrap_or(device.caps.max_group_size),
            code,
            name,
            params: kernel.params,
            attributes: kernel.attributes,
            required_group_size: kernel.required_group_size,
            values_size: kernel.values_size,
            local_size: kernel.local_size,
            private_size: kernel.private_size,
            prints: kernel.print_binding.is_some(),
            program,
            objects,
            has_faulted: AtomicBool::new(false),
        })
    }

    /// The message for the kernel's first fault, and `None` for later ones.
    pub fn describe(&self, fault: Fault) -> Option<String> {
        if self.has_faulted.swap(true, Ordering::Relaxed) {
            return None;
        }
        let object = self.objects.iter().find(|(object, _)| Some(*object) == fault.object);
        let object = object.map_or("every argument and variable", |(_, name)| name);
        let (verb, result) = if fault.writes { ("write", "was dropped") } else { ("read", "gave zero") };
        let (name, place) = (&self.name, self.program.locate(fault.site));
        Some(format!("{place}: kernel '{name}': a {verb} out of the bounds of {object} {result}"))
    }
}
