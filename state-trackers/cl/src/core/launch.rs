//! One run of a kernel, from the arguments that it was enqueued with to what it printed.

use std::io::Write;
use std::sync::Arc;

use opencl_sys::*;
use smallvec::SmallVec;
use tepui_pipe::{Access, Binding, BufferRange, BufferRef, ComputeCaps, Dispatch, ImageBinding, LaunchRef};

use super::device::Device;
use super::event::Moment;
use super::executable::Function;
use super::kernel::{Arguments, Slot};
use super::{Event, Memory, lock};
use crate::error::{Error, Result};

/// Larger work-groups gain nothing, and share out less evenly.
const PREFERRED_GROUP_SIZE: usize = 256;

pub struct Grid {
    pub dimensions: u32,
    pub offset: [u64; 3],
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
}

/// A work-group that divides `range`, fills the lanes along x if it can, and leaves each unit some work.
pub fn choose_group_size(range: [usize; 3], most: usize, caps: &ComputeCaps) -> [usize; 3] {
    let lanes = caps.lanes as usize;
    let share = range.into_iter().fold(1, usize::saturating_mul) / caps.units as usize;
    let wanted = share.min(PREFERRED_GROUP_SIZE).max(lanes).min(most);
    let divisor = |size: usize, step: usize, limit: usize| {
        (1..=limit.min(size) / step).rev().map(|count| count * step).find(|&divisor| size.is_multiple_of(divisor))
    };
    let x = (divisor(range[0], lanes, wanted))
        .or_else(|| divisor(range[0], 1, wanted).filter(|&x| x >= lanes))
        .or_else(|| divisor(range[0], 1, most))
        .unwrap_or(1);
    let y = divisor(range[1], 1, wanted / x).unwrap_or(1);
    [x, y, divisor(range[2], 1, wanted / (x * y)).unwrap_or(1)]
}

pub struct Launch {
    function: Arc<Function>,
    grid: Grid,
    values: SmallVec<[u8; 64]>,
    bindings: SmallVec<[Binding; 6]>,
    images: Vec<ImageBinding>,
    held: SmallVec<[Arc<Memory>; 6]>,
}

/// A launch that the driver has.
pub struct Running {
    launch: Box<Launch>,
    fence: LaunchRef,
    print_buffer: Option<BufferRef>,
}

impl Launch {
    pub fn new(function: &Arc<Function>, arguments: &Arguments, grid: Grid) -> Result<Box<Self>> {
        let (values, (bindings, images, held)) = (SmallVec::from_slice(&arguments.values), Default::default());
        let mut launch = Box::new(Self { function: function.clone(), grid, values, bindings, images, held });
        for slot in &arguments.slots {
            match slot {
                Slot::Unset => return Err(Error(CL_INVALID_KERNEL_ARGS, "an argument has not been set")),
                Slot::Value => {}
                Slot::Null => launch.bindings.push(Binding::Buffer(None)),
                Slot::Local(size) => launch.bindings.push(Binding::Local(*size as u32)),
                Slot::Memory(memory) => {
                    let memory = memory.upgrade().ok_or(Error(CL_INVALID_KERNEL_ARGS, "an argument was released"))?;
                    match &memory.image {
                        Some(image) => launch.images.push(image.binding(memory.range.clone())),
                        None => launch.bindings.push(Binding::Buffer(Some(memory.range.clone()))),
                    }
                    launch.held.push(memory);
                }
            }
        }
        Ok(launch)
    }

    pub fn start(mut self: Box<Self>, event: &Event) -> Result<Running> {
        let queue = event.queue.as_ref().expect("a command has a queue");
        let mut print_buffer = None;
        if self.function.prints {
            let (spare, size) = (lock(&queue.print_buffers).pop(), Device::PRINT_BUFFER_SIZE);
            let buffer = spare.map_or_else(|| queue.context.device.pipe.create_buffer(size), Ok)?;
            self.bindings.push(Binding::Buffer(Some(BufferRange { buffer: buffer.clone(), offset: 0, size })));
            print_buffer = Some(buffer);
        }
        let Grid { dimensions, offset, groups, group_size } = self.grid;
        let (kernel, values, bindings, images) = (&self.function.code, &*self.values, &*self.bindings, &*self.images);
        let is_timed = event.is_profiled();
        let dispatch = Dispatch { kernel, dimensions, offset, groups, group_size, values, bindings, images, is_timed };
        let fence = lock(&queue.pipe).dispatch(&dispatch)?;
        Ok(Running { launch: self, fence, print_buffer })
    }
}

impl Running {
    pub fn prints(&self) -> bool {
        self.print_buffer.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.fence.outcome().is_some()
    }

    /// Helps the kernel to its end, and passes on what it has to tell.
    pub fn finish(self, event: &Event) -> Result<()> {
        self.fence.wait(None);
        let (function, context) = (&self.launch.function, &event.context);
        let outcome = self.fence.outcome().expect("it has finished");
        let outcome =
            outcome.inspect_err(|error| context.report(&format!("kernel '{}' failed: {error}", function.name)))?;
        event.set_time(Moment::Started, outcome.started);
        event.set_time(Moment::Ended, outcome.ended);
        if let (Some(buffer), Some(queue)) = (self.print_buffer, &event.queue) {
            let mapping = lock(&context.pipe).map_buffer(&buffer, 0..buffer.size(), Access::Write)?;
            // SAFETY: it is all mapped, and only this launch had it.
            let bytes = unsafe { std::slice::from_raw_parts_mut(mapping.pointer().as_ptr(), buffer.size()) };
            print(&function.program.printed(bytes));
            bytes[..4].fill(0);
            drop(mapping);
            lock(&queue.print_buffers).push(buffer);
        }
        if let Some(message) = outcome.fault.and_then(|fault| function.describe(fault)) {
            context.report(&message);
        }
        Ok(())
    }
}

fn print(text: &[u8]) {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    if !text.is_empty() {
        // SAFETY: the C library's own stream. What the application printed earlier comes first.
        unsafe { libc::fflush(stdout) };
        let mut out = std::io::stdout().lock();
        let _ = out.write_all(text).and_then(|()| out.flush());
    }
}
