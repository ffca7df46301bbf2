//! One dispatch, from its commands to its outcome.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use tepui_ir::{Action, MemoryOp};
use tepui_pipe::{self as pipe, Dispatch, Error, Fault, Fence, LaunchRef, Outcome, Result, float_mode};
use tepui_translators::spirv::{KernelWord, Report};

use super::pipeline::Pipeline;
use super::words::Inputs;
use super::{Kernel, Key, Prepared};
use crate::batch::Use;
use crate::context::{Context, Slot};
use crate::gpu::Gpu;
use crate::memory::Memory;
use crate::queue::Submission;

/// In one command. Some devices count them in 32 bits, whatever their limits say.
const MOST_GROUPS: u32 = 1 << 30;
/// A range that needs more commands than this has 2^36 groups or more.
const MOST_COMMANDS: u64 = 1 << 20;

/// The first group and the counts of each part of a range that one command can take.
fn parts(groups: [u32; 3], limits: [u32; 3]) -> Result<impl Iterator<Item = ([u32; 3], [u32; 3])>> {
    let mut room = MOST_GROUPS;
    let steps = [0, 1, 2].map(|axis| {
        let step = groups[axis].min(limits[axis]).min(room);
        room /= step;
        step
    });
    let counts = [0, 1, 2].map(|axis| u64::from(groups[axis].div_ceil(steps[axis])));
    let total = counts.into_iter().try_fold(1, u64::checked_mul).filter(|&total| total <= MOST_COMMANDS);
    Ok((0..total.ok_or(Error::OutOfMemory)?).map(move |part| {
        let places = [part % counts[0], part / counts[0] % counts[1], part / counts[0] / counts[1]];
        let first = [0, 1, 2].map(|axis| places[axis] as u32 * steps[axis]);
        (first, [0, 1, 2].map(|axis| steps[axis].min(groups[axis] - first[axis])))
    }))
}

impl Context {
    pub fn launch(&mut self, dispatch: &Dispatch<'_>) -> Result<LaunchRef> {
        self.check()?;
        let _mode = float_mode::Guard::new();
        let kernel = Kernel::prepared(dispatch.kernel)?;
        let pipeline = kernel.pipeline(self, Key::new(dispatch))?;
        self.run(pipeline, Some(kernel), dispatch)
    }

    /// `kernel` has the constant objects, if there are any.
    pub(super) fn run(
        &mut self,
        pipeline: Arc<Pipeline>,
        kernel: Option<&Prepared>,
        dispatch: &Dispatch<'_>,
    ) -> Result<LaunchRef> {
        let (gpu, layout) = (self.gpu, self.shared.kernels.layout);
        let limits = if pipeline.takes_turns { [1; 3] } else { gpu.limits().max_compute_work_group_count };
        let parts = parts(dispatch.groups, limits)?;
        let Inputs { mut pushed, report, held } = Inputs::new(&mut self.uploads, &pipeline, kernel, dispatch)?;
        self.outside_pass()?;
        let started = dispatch.is_timed.then(|| self.stamp()).transpose()?;
        let batch = self.batch()?;
        batch.hold(&pipeline, Use::Read);
        held.iter().for_each(|(memory, usage)| batch.hold(memory, *usage));
        // SAFETY: no render pass is open.
        unsafe { gpu.device.cmd_bind_pipeline(batch.commands, vk::PipelineBindPoint::COMPUTE, pipeline.handle) };
        for (first, [x, y, z]) in parts {
            for (value, word) in pushed.iter_mut().zip(&pipeline.words) {
                let &KernelWord::FirstGroup(axis) = word else { break };
                *value = first[usize::from(axis)];
            }
            // SAFETY: the counts are within the limits, the batch holds all that the words point to, and the kernel
            // checks its accesses against their sizes.
            unsafe {
                gpu.device.cmd_push_constants(
                    batch.commands,
                    layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    bytemuck::cast_slice(&pushed),
                );
                gpu.device.cmd_dispatch(batch.commands, x, y, z);
            }
        }
        let ended = dispatch.is_timed.then(|| self.stamp()).transpose();
        self.submit();
        self.check()?;
        // The kernel has started, so a lack of room for its time is no failure.
        let times = started.zip(ended.unwrap_or(None)).map(<[_; 2]>::from);
        Ok(Arc::new(Launch { gpu, submission: self.submission().clone(), pipeline, report, times }))
    }
}

struct Launch {
    gpu: &'static Gpu,
    submission: Arc<Submission>,
    pipeline: Arc<Pipeline>,
    report: (Arc<Memory>, usize),
    times: Option<[Slot; 2]>,
}

impl Launch {
    /// Once it has finished.
    fn read_report(&self) -> Result<Outcome> {
        if !self.submission.has_run() {
            return Err(crate::pipe_error(vk::Result::ERROR_DEVICE_LOST));
        }
        // SAFETY: the device is done with these bytes, and they are not given out again while this holds their memory.
        let report = unsafe { self.report.0.pointer().add(self.report.1).cast::<Report>().read() };
        if report.was_cut_short != 0 {
            let reason = "the Vulkan device ended its loops early; lavapipe allows a work-item 65,535 trips in all";
            return Err(Error::Lost(reason.into()));
        }
        let access = (report.fault as usize).checked_sub(1).and_then(|index| self.pipeline.faults.get(index));
        let fault =
            access.map(|&MemoryOp { action, object, site }| Fault { object, site, writes: action != Action::Read });
        let time = |slot: &Slot| self.gpu.nanoseconds(slot.value());
        let [started, ended] = self.times.as_ref().map_or([0; 2], |slots| slots.each_ref().map(time));
        Ok(Outcome { started, ended, fault })
    }
}

impl Fence for Launch {
    fn wait(&self, timeout: Option<Duration>) -> bool {
        self.submission.wait(timeout)
    }
}

impl pipe::Launch for Launch {
    fn outcome(&self) -> Option<Result<Outcome>> {
        self.wait(Some(Duration::ZERO)).then(|| self.read_report())
    }
}
