//! Gathers what a dispatch uses, and runs it as one job.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use smallvec::SmallVec;
use tepui_ir::Storage;
use tepui_pipe::{self as pipe, Binding, BufferRange, Dispatch, Error, Fault, Outcome, Result, float_mode};

use super::abi::{ImageData, LaunchData, ObjectRecord, TaskData, fault_from};
use super::tiling::Tiling;
use super::variants::{Variant, work_items};
use super::{Kernel, MAX_LOCAL_MEMORY, Prepared};
use crate::abi::Address;
use crate::buffer::Buffer;
use crate::codegen::compute::Key;
use crate::device::Shared;
use crate::memory::{ALIGNMENT, Memory};
use crate::pool::{Scratch, Ticket};
use crate::query::Fence;
use crate::{lock, own};

/// Work that is shorter than this is not worth another thread's attention.
const TASK_NANOSECONDS: u64 = 8_000;
/// Enough to even out work-items that take very different times.
const TASKS_FOR_THREAD: u64 = 64;
/// A loop may take far longer than it last did, and other threads must then be able to join in.
const LEAST_LOOPING_TASKS: u64 = 4;
/// The work-items of a kernel with loops tend to share data with those above and below, as in a matrix product.
const LOOPING_WIDTH: u32 = 64;

pub struct Launch {
    fence: Fence,
    progress: Arc<Progress>,
}

struct Progress {
    started: AtomicU64,
    ended: AtomicU64,
    fault: OnceLock<Fault>,
    lacked_memory: AtomicBool,
}

impl Launch {
    pub fn ticket(&self) -> Ticket {
        self.fence.ticket
    }
}

impl pipe::Fence for Launch {
    fn wait(&self, timeout: Option<Duration>) -> bool {
        self.fence.wait(timeout)
    }
}

impl pipe::Launch for Launch {
    fn outcome(&self) -> Option<Result<Outcome>> {
        let Progress { started, ended, fault, lacked_memory } = &*self.progress;
        let outcome =
            || Outcome { started: started.load(Relaxed), ended: ended.load(Relaxed), fault: fault.get().copied() };
        self.fence
            .pool
            .is_done(self.fence.ticket)
            .then(|| if lacked_memory.load(Relaxed) { Err(Error::OutOfMemory) } else { Ok(outcome()) })
    }
}

pub fn launch(shared: &Arc<Shared>, dispatch: &Dispatch<'_>) -> Result<Arc<Launch>> {
    let (pool, items) = (shared.pool, work_items(dispatch));
    let (kernel, variant, elapsed) = {
        let (mut state, _mode) = (lock(&own::<Kernel>(&**dispatch.kernel).0), float_mode::Guard::new());
        let variants = state.variants()?;
        let (is_solo, elapsed) =
            variants.kernel.may_contend.then(|| variants.contention.choose(items, pool.threads())).unzip();
        let key = Key::new(&variants.kernel, dispatch, shared.backend.target.lanes(), pool.threads());
        let key = Key { is_solo: is_solo == Some(true), ..key };
        (variants.kernel.clone(), variants.select(shared.backend, key, dispatch)?, elapsed)
    };
    let worth = (items.saturating_mul(variant.picoseconds.load(Relaxed)) / 1000 / TASK_NANOSECONDS).max(1);
    let max_width = if kernel.has_loops && variant.unit[1] > 1 { LOOPING_WIDTH } else { u32::MAX };
    let least = if kernel.has_loops { LEAST_LOOPING_TASKS } else { 1 };
    let wanted = worth.clamp(least, TASKS_FOR_THREAD * pool.threads() as u64);
    let (wanted, max_width) = if variant.key.is_solo { (1, u32::MAX) } else { (wanted, max_width) };
    let tiling = Tiling::new(variant.key.extent(dispatch), variant.unit, wanted, max_width);
    let progress = Arc::new(Progress {
        started: u64::MAX.into(),
        ended: 0.into(),
        fault: OnceLock::new(),
        lacked_memory: false.into(),
    });
    let (count, inputs) = (tiling.count(), Inputs::new(kernel, dispatch)?);
    let run = Run {
        shared: shared.clone(),
        variant,
        inputs,
        tiling,
        items,
        busy: 0.into(),
        elapsed,
        progress: progress.clone(),
    };
    debug_assert!(count == 1 || !run.variant.key.is_solo);
    let ticket = pool.submit(count, worth == 1, move |index, scratch| run.task(index, scratch));
    let buffers = dispatch.bindings.iter().filter_map(|binding| match binding {
        Binding::Buffer(range) => range.as_ref(),
        Binding::Local(_) => None,
    });
    for range in buffers.chain(dispatch.images.iter().map(|image| &image.range)) {
        let last = &mut Buffer::storage(&range.buffer).last_dispatch;
        *last = ticket.max(*last);
    }
    Ok(Arc::new(Launch { fence: Fence { ticket, pool }, progress }))
}

/// A launch's records, and all that they point to.
struct Inputs {
    data: LaunchData,
    locals_size: usize,
    _owned: (Vec<ObjectRecord>, Vec<ImageData>, Vec<u8>),
    _held: (Arc<Prepared>, SmallVec<[Arc<Memory>; 8]>),
}

impl Inputs {
    fn new(kernel: Arc<Prepared>, dispatch: &Dispatch<'_>) -> Result<Self> {
        let (values, mut memories, mut locals_size, mut asked) = (dispatch.values.to_vec(), SmallVec::new(), 0, 0);
        let mut hold = |range: &BufferRange| {
            let memory = Buffer::storage(&range.buffer).memory.clone();
            let address = memory.address().plus(range.offset);
            memories.push(memory);
            address
        };
        let record = |&object| {
            let size = kernel.size_of(object, dispatch);
            let address = match kernel.shader.objects[object].storage {
                Storage::Value { offset } => values[offset as usize..][..size as usize].as_ptr() as u64,
                Storage::Bound { index, .. } if let Binding::Buffer(range) = &dispatch.bindings[index as usize] => {
                    range.as_ref().map_or(0, |range| hold(range).pointer() as u64)
                }
                _ if let Some(memory) = &kernel.constants[object] => memory.address().pointer() as u64,
                _ => {
                    let end = locals_size + (size as usize).next_multiple_of(ALIGNMENT);
                    asked += u64::from(size);
                    std::mem::replace(&mut locals_size, end) as u64
                }
            };
            ObjectRecord { address, size }
        };
        let objects: Vec<ObjectRecord> = kernel.shared.iter().map(record).collect();
        if asked > MAX_LOCAL_MEMORY.into() {
            return Err(Error::OutOfMemory);
        }
        let image = |image: &pipe::ImageBinding| ImageData {
            base: hold(&image.range),
            words: pipe::codegen::image::words(image),
        };
        let images: Vec<ImageData> = dispatch.images.iter().map(image).collect();
        let &Dispatch { offset, groups, group_size, dimensions, .. } = dispatch;
        let data = LaunchData {
            objects: Address::of(&objects[..]),
            images: Address::of(&images[..]),
            offset,
            groups,
            group_size,
            dimensions,
        };
        Ok(Self { data, locals_size, _owned: (objects, images, values), _held: (kernel, memories) })
    }
}

struct Run {
    shared: Arc<Shared>,
    variant: Arc<Variant>,
    inputs: Inputs,
    tiling: Tiling,
    items: u64,
    /// Nanoseconds, over all threads.
    busy: AtomicU64,
    /// Takes the picoseconds from start to end, for each work-item.
    elapsed: Option<Arc<AtomicU64>>,
    progress: Arc<Progress>,
}

impl Run {
    fn task(&self, index: usize, scratch: &mut Scratch) {
        let (started, [x, y, planes]) = (self.shared.timestamp(), self.tiling.tile(index));
        let locals = scratch.group.try_reserve(self.inputs.locals_size + self.variant.frames_size);
        let Some((locals, _)) = locals.zip(scratch.arena.try_reserve(self.variant.code.arena_size())) else {
            return self.progress.lacked_memory.store(true, Relaxed);
        };
        let (frames, start, end) = (locals.plus(self.inputs.locals_size), [x.start, y.start], [x.end, y.end]);
        let mut task = TaskData { locals, frames, start, end, plane: 0, fault: [0; 2] };
        for plane in planes {
            task.plane = plane;
            let args = [&raw const self.inputs.data as u64, &raw mut task as u64, 0, 0];
            // SAFETY: the records describe memory that this run holds, and the code keeps inside it: each
            // access is either checked or was proven safe for this dispatch.
            unsafe { scratch.arena.call(&self.variant.code, args) };
        }
        let ended = self.shared.timestamp();
        self.progress.started.fetch_min(started, Relaxed);
        self.progress.ended.fetch_max(ended, Relaxed);
        let before = self.busy.fetch_add(ended - started, Relaxed);
        if (before..before + (ended - started)).contains(&(4 * TASK_NANOSECONDS)) {
            self.shared.pool.share();
        }
        if let Some(fault) = fault_from(task.fault) {
            _ = self.progress.fault.set(fault);
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // A long run is forgotten slowly, for kernels whose runs are long and short in turn.
        let measured = self.busy.get_mut().saturating_mul(1000) / self.items;
        let before = Some(self.variant.picoseconds.load(Relaxed)).filter(|&before| before < u64::MAX);
        self.variant.picoseconds.store(measured.max(before.unwrap_or(0) / 2), Relaxed);
        if let Some(elapsed) = &self.elapsed {
            let nanoseconds = self.progress.ended.load(Relaxed).saturating_sub(self.progress.started.load(Relaxed));
            elapsed.store(nanoseconds.saturating_mul(1000) / self.items, Relaxed);
        }
    }
}
