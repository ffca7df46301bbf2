//! One dispatch, from its memory to its outcome.

use std::collections::BTreeMap;
use std::mem::offset_of;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use tepui_ir::Object;
use tepui_pipe::{self as pipe, Dispatch, Error, Fault, Format, LaunchRef, Outcome, Result};
use tepui_r600::registers::*;
use tepui_radeon::{Domain, Memory, Submission, Use};
use tepui_translators::r600::{POOL_RAT, POOL_RESOURCE, RETURN_RESOURCE, SamplerSource};

use super::Kernel;
use super::constants::Constants;
use super::image::{StagedImage, bind_sampler};
use super::job::{Job, Way};
use super::pool::{FAULT_REPORT, Pool};
use super::state::{self, Rat};
use crate::commands::Commands;
use crate::context::{Context, Scratch};
use crate::device::Shared;
use crate::emit::{Emit, FetchBuffer};
use crate::pipe_error;
use crate::stage::Stage;

/// Enough for all the state of a kernel with the most images and samplers.
const DISPATCH_DWORDS: usize = 4096;
const SCRATCH_REGISTERS: [Register; 3] = [SQ_LSTMP_RING_BASE, SQ_LSTMP_RING_SIZE, SQ_LSTMP_RING_ITEMSIZE];

/// What the card tells of a dispatch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Report {
    started: u64,
    ended: u64,
    /// As `DriverWord::FaultReport` has it.
    fault: [u32; 2],
}

/// All the memory of a dispatch. It is found before anything is submitted, so that a lack of it changes nothing.
struct Plan<'a> {
    kernel: &'a Kernel,
    dispatch: &'a Dispatch<'a>,
    pool: Pool,
    images: BTreeMap<u32, StagedImage<'a>>,
    constants: Vec<Constants>,
    /// Where atomic operations leave the old values.
    returns: Option<Arc<Memory>>,
    scratch: Option<Scratch>,
    report: Arc<Memory>,
}

impl Context {
    pub(crate) fn launch(&mut self, dispatch: &Dispatch<'_>) -> Result<LaunchRef> {
        self.submit();
        self.check()?;
        let (plan, shared) = (Plan::new(self, dispatch)?, self.shared.clone());
        let resets = shared.card.resets().map_err(pipe_error)?;
        let submission = plan.submit(&shared).map_err(|error| {
            self.lose(error);
            pipe_error(error)
        })?;
        Ok(Arc::new(Launch { shared, submission, report: plan.report, resets }))
    }
}

impl<'a> Plan<'a> {
    fn new(context: &mut Context, dispatch: &'a Dispatch<'a>) -> Result<Self> {
        let (shared, kernel) = (context.shared.clone(), Kernel::of(dispatch.kernel));
        let (compiled, pool) = (&kernel.compiled, Pool::new(&shared, &kernel.compiled, dispatch.bindings)?);
        let stage = |&index: &u32| Ok((index, StagedImage::new(&shared, &dispatch.images[index as usize])?));
        let mut sides = dispatch.groups.into_iter().chain(dispatch.group_size);
        let return_bytes = sides.try_fold(4, u32::checked_mul).ok_or(Error::OutOfMemory);
        let returns = compiled.returns_atomics.then(|| shared.allocate(return_bytes? as usize, 1, Domain::Vram));
        let vectors = compiled.binary.scratch_vec4s;
        Ok(Self {
            kernel,
            dispatch,
            images: compiled
                .bindings
                .textures
                .iter()
                .chain(&compiled.written_images)
                .map(stage)
                .collect::<Result<_>>()?,
            constants: Constants::upload(context, kernel, dispatch, &pool)?,
            returns: returns.transpose()?,
            scratch: (vectors != 0).then(|| Scratch::new(&shared, &mut None, vectors)).transpose()?,
            report: shared.store(bytemuck::bytes_of(&Report::zeroed()))?,
            pool,
        })
    }

    fn submit(&self, shared: &Shared) -> tepui_radeon::Result<Arc<Submission>> {
        let mut job = Job::new(shared);
        self.carry(&mut job, Way::In)?;
        let out = job.reserve(DISPATCH_DWORDS)?;
        out.append(&shared.start);
        let first = out.stream.words.len();
        state::enter_compute_mode(out, &shared.hardware);
        out.barrier();
        self.bind_pool(out, shared.hardware.max_size());
        self.bind_images(out);
        self.constants.iter().for_each(|constants| constants.bind(out, self.kernel));
        match &self.scratch {
            Some(scratch) => scratch.bind(out, SCRATCH_REGISTERS),
            None => out.set(SQ_LSTMP_RING_ITEMSIZE, 0),
        }
        out.write_clock(&self.report, offset_of!(Report, started) as u32);
        state::run(out, &shared.hardware, self.kernel, self.dispatch, self.pool.local_bytes);
        out.write_clock(&self.report, offset_of!(Report, ended) as u32);
        state::mark_as_compute(out, first);
        self.carry(&mut job, Way::Back)?;
        job.submit()
    }

    fn carry(&self, job: &mut Job<'_>, way: Way) -> tepui_radeon::Result<()> {
        self.pool.carry(job, way)?;
        for (index, image) in &self.images {
            if matches!(way, Way::In) || self.kernel.compiled.written_images.contains(index) {
                image.carry(job, way)?;
            }
        }
        let fault = (&self.report, offset_of!(Report, fault));
        job.carry(way, fault, (&self.pool.memory, FAULT_REPORT), size_of::<[u32; 2]>())
    }

    fn bind_pool(&self, out: &mut Commands, widest: u32) {
        let (memory, first) = (&self.pool.memory, Stage::Compute.first_resource(out.generation()));
        let dwords = (memory.size() / 4) as u32;
        // The kernel's checker takes a buffer for an image of one row, so that row must fit.
        let padded_size = [dwords.min(widest), 1, 1];
        let rat = Rat { memory, format: Format::R32Uint, shape: rat_type::BUFFER, padded_size, last: dwords - 1 };
        state::bind_rat(out, POOL_RAT.into(), &rat);
        // The caches of the fetches do not see what the kernel stores.
        let is_uncached = !self.kernel.compiled.written_bindings.is_empty();
        let bytes = FetchBuffer { is_uncached, ..FetchBuffer::new(memory, 0, memory.size(), 1) };
        out.set_buffer(first + u32::from(POOL_RESOURCE), &bytes);
        if let Some(returns) = &self.returns {
            out.set_address(CB_IMMED_BASE.at(POOL_RAT.into()), returns, 0, Use::Write);
            let dwords = FetchBuffer { is_uncached: true, ..FetchBuffer::new(returns, 0, returns.size(), 4) };
            out.set_buffer(first + u32::from(RETURN_RESOURCE), &dwords);
        }
    }

    fn bind_images(&self, out: &mut Commands) {
        let (compiled, first_rat) = (&self.kernel.compiled, u32::from(POOL_RAT) + 1);
        for (unit, image) in (0..).zip(&compiled.bindings.textures) {
            self.images[image].bind_for_reading(out, unit);
        }
        for (rat, image) in (first_rat..).zip(&compiled.written_images) {
            self.images[image].bind_for_writing(out, rat);
        }
        state::enable_rats(out, first_rat + compiled.written_images.len() as u32);
        for (index, source) in (0..).zip(&compiled.samplers) {
            let bits = match *source {
                SamplerSource::Bits(bits) => bits,
                SamplerSource::Argument { offset } => {
                    bytemuck::pod_read_unaligned(&self.dispatch.values[offset as usize..][..4])
                }
            };
            bind_sampler(out, index, bits);
        }
    }
}

struct Launch {
    shared: Arc<Shared>,
    submission: Arc<Submission>,
    report: Arc<Memory>,
    /// How often the card had been reset before.
    resets: u32,
}

impl pipe::Fence for Launch {
    fn wait(&self, timeout: Option<Duration>) -> bool {
        self.submission.wait(timeout)
    }
}

impl pipe::Launch for Launch {
    fn outcome(&self) -> Option<Result<Outcome>> {
        let lost = || Error::Lost("the card was reset".into());
        self.submission.wait(Some(Duration::ZERO)).then(|| self.read_report().ok_or_else(lost))
    }
}

impl Launch {
    /// Once it has finished.
    fn read_report(&self) -> Option<Outcome> {
        if self.shared.card.resets() != Ok(self.resets) {
            return None;
        }
        // SAFETY: the card is done with it, and the host never writes it again.
        let Report { started, ended, fault: [site, code] } =
            bytemuck::pod_read_unaligned(unsafe { self.report.bytes() }.ok()?);
        let object = || (code < u32::MAX - 1).then(|| Object::from_u32((code >> 1) - 1));
        let fault = (code > 1).then(|| Fault { object: object(), site, writes: code & 1 != 0 });
        Some(Outcome { started: self.shared.nanoseconds(started), ended: self.shared.nanoseconds(ended), fault })
    }
}
