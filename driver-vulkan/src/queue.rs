//! The one queue that every context submits to, and the batches that it has not finished.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ash::vk;
use tepui_pipe::{self as pipe, Result};

use crate::batch::Batch;
use crate::gpu::Gpu;
use crate::{lock, pipe_error};

const MOST_IN_FLIGHT: usize = 8;

/// One batch's fate, which exists before it is submitted.
pub struct Submission {
    gpu: &'static Gpu,
    /// Zero if it will never run.
    serial: OnceLock<u64>,
}

impl Submission {
    pub fn new(gpu: &'static Gpu) -> Arc<Self> {
        Arc::new(Self { gpu, serial: OnceLock::new() })
    }

    /// One with nothing to wait for.
    pub fn empty(gpu: &'static Gpu) -> Arc<Self> {
        Arc::new(Self { gpu, serial: OnceLock::from(0) })
    }

    pub fn has_run(&self) -> bool {
        self.serial.get().is_some_and(|&serial| serial != 0) && !self.gpu.is_lost()
    }
}

impl pipe::Fence for Submission {
    fn wait(&self, timeout: Option<Duration>) -> bool {
        self.serial.get().is_some_and(|&serial| self.gpu.wait(serial, timeout))
    }
}

struct State {
    handle: vk::Queue,
    last: u64,
    in_flight: VecDeque<(u64, Batch)>,
    spare: Vec<Batch>,
    /// Gives new images their first contents, which no context can be left to do.
    setup: Option<Batch>,
}

pub struct Queue {
    gpu: &'static Gpu,
    state: Mutex<State>,
}

impl Queue {
    pub fn new(gpu: &'static Gpu) -> Self {
        // SAFETY: the device was made with that queue.
        let handle = unsafe { gpu.device.get_device_queue(gpu.adapter.queue_family.expect("the choice saw to it"), 0) };
        Self {
            gpu,
            state: Mutex::new(State { handle, last: 0, in_flight: VecDeque::new(), spare: Vec::new(), setup: None }),
        }
    }

    /// A batch that is being recorded.
    pub fn begin(&self) -> Result<Batch> {
        self.begin_in(&mut lock(&self.state))
    }

    fn begin_in(&self, state: &mut State) -> Result<Batch> {
        self.retire(state)?;
        let mut batch = state.spare.pop().map_or_else(|| Batch::new(self.gpu), Ok)?;
        batch.begin()?;
        Ok(batch)
    }

    fn retire(&self, state: &mut State) -> Result<()> {
        while let Some((_, mut batch)) =
            state.in_flight.pop_front_if(|(serial, _)| self.gpu.wait(*serial, Some(Duration::ZERO)))
        {
            batch.reset()?;
            state.spare.push(batch);
        }
        Ok(())
    }

    /// Records commands that run before any later submission.
    pub fn set_up(&self, record: impl FnOnce(&mut Batch)) -> Result<()> {
        const MOST_BYTES: u64 = 64 << 20;
        let mut state = lock(&self.state);
        let setup = state.setup.take();
        let mut batch = setup.map_or_else(|| self.begin_in(&mut state), Ok)?;
        record(&mut batch);
        if state.setup.insert(batch).bytes > MOST_BYTES {
            let serial = self.send_setup(&mut state)?;
            drop(state);
            self.gpu.wait(serial.saturating_sub(MOST_IN_FLIGHT as u64), None);
        }
        Ok(())
    }

    /// The batch ends with a barrier. Whether or not it fails, `submission` is settled.
    pub fn submit(&self, batch: Batch, submission: &Submission) -> Result<()> {
        let mut state = lock(&self.state);
        let serial = self.send_setup(&mut state).and_then(|_| self.send(&mut state, batch));
        drop(state);
        let serial_or_none = *submission.serial.get_or_init(|| serial.clone().unwrap_or(0));
        self.gpu.wait(serial_or_none.saturating_sub(MOST_IN_FLIGHT as u64), None);
        serial.map(drop)
    }

    fn send_setup(&self, state: &mut State) -> Result<u64> {
        state.setup.take().inspect(Batch::barrier).map_or(Ok(0), |setup| self.send(state, setup))
    }

    fn send(&self, state: &mut State, batch: Batch) -> Result<u64> {
        let (device, serial) = (&self.gpu.device, state.last + 1);
        let at = |semaphore| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let waits: Vec<_> = batch.waits.iter().copied().map(at).collect();
        let signals: Vec<_> =
            batch.signals.iter().copied().map(at).chain([at(self.gpu.timeline).value(serial)]).collect();
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(batch.commands)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(&waits)
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(&signals);
        // SAFETY: the lock guards the queue, and the batch is kept until the timeline passes it.
        let sent = unsafe {
            device
                .end_command_buffer(batch.commands)
                .and_then(|()| device.queue_submit2(state.handle, &[info], vk::Fence::null()))
        };
        if sent == Err(vk::Result::ERROR_DEVICE_LOST) {
            self.gpu.lose();
        }
        sent.map_err(pipe_error)?;
        batch.mark_submitted(serial);
        state.last = serial;
        state.in_flight.push_back((serial, batch));
        Ok(serial)
    }

    /// For presenting.
    pub fn with_handle<T>(&self, work: impl FnOnce(vk::Queue) -> T) -> T {
        work(lock(&self.state).handle)
    }

    /// Waits for every submission, and lets go of what they hold.
    pub fn drain(&self) -> Result<()> {
        self.send_setup(&mut lock(&self.state))?;
        self.finish();
        self.retire(&mut lock(&self.state))
    }

    pub fn finish(&self) {
        let last = lock(&self.state).last;
        self.gpu.wait(last, None);
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.finish();
    }
}
