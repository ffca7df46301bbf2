//! The hardware's vertex stage. It runs the vertex shader, or the copy shader that follows a geometry shader.

use tepui_r600::registers::*;

use super::assembly::{Assembled, Topology};
use super::batch::{Batch, Source, launch};
use super::exports::ExportLayout;
use super::setup::Setup;
use super::stream_out::StreamOut;
use crate::card::{Fault, Gpu, Stage, StageKind};

pub struct VertexStage {
    stage: Stage,
    batch: Batch,
    /// The one that the batch's primitives belong to.
    stream: usize,
    primitive_ids: bool,
    stream_out: StreamOut,
    /// `None` if nothing is rasterised.
    raster: Option<Raster>,
}

struct Raster {
    stream: usize,
    layout: ExportLayout,
    setup: Setup,
}

impl VertexStage {
    pub fn new(gpu: &mut Gpu, topology: Topology) -> Result<Self, Fault> {
        let registers = &gpu.registers;
        let killed = registers.flag(PA_CL_CLIP_CNTL::DX_RASTERIZATION_KILL)? || registers.flag(SX_MISC::MULTIPASS)?;
        let primitive_ids = registers.flag(VGT_PRIMITIVEID_EN::PRIMITIVEID_EN)?;
        let raster = match killed {
            true => None,
            false => Some(Raster {
                stream: registers.get(VGT_STRMOUT_CONFIG::RAST_STREAM)? as usize,
                layout: ExportLayout::new(registers)?,
                setup: Setup::new(gpu, topology)?,
            }),
        };
        let (stream_out, stage) = (StreamOut::new(gpu)?, Stage::new(gpu, StageKind::Vertex)?);
        Ok(Self { stage, batch: Batch::default(), stream: 0, primitive_ids, stream_out, raster })
    }

    pub fn takes(&self, stream: usize) -> bool {
        stream == 0 || self.stream_out.is_on(stream) || self.raster.as_ref().is_some_and(|to| to.stream == stream)
    }

    pub fn push(&mut self, gpu: &mut Gpu, primitive: Assembled, source: Source, stream: usize) -> Result<(), Fault> {
        let vertices = primitive.vertices().len();
        if stream != self.stream || self.batch.threads.len() + vertices > gpu.board.chip.wavefront_size() {
            self.flush(gpu)?;
            self.stream = stream;
        }
        let captured = self.stream_out.is_on(stream);
        if captured {
            self.stream_out.reserve(gpu.counters, stream, vertices);
        }
        self.batch.push(primitive, source, !captured && !self.primitive_ids);
        Ok(())
    }

    pub fn flush(&mut self, gpu: &mut Gpu) -> Result<(), Fault> {
        let threads = &self.batch.threads;
        if threads.is_empty() {
            return Ok(());
        }
        let shader = self.stage.shader();
        let mut waves = [launch(&shader, threads, self.primitive_ids)?];
        self.stage.run(gpu, &mut waves, &mut self.stream_out)?;
        self.stream_out.forget_lanes();
        if let Some(raster) = self.raster.as_mut().filter(|raster| raster.stream == self.stream) {
            let vertices = (0..threads.len()).map(|lane| raster.layout.read(&waves[0], lane));
            let vertices = vertices.collect::<Result<Vec<_>, _>>()?;
            for (primitive, _) in &self.batch.primitives {
                raster.setup.primitive(gpu, primitive, &vertices)?;
            }
        }
        // The copy shader is no stage of the API's.
        if !super::geometry::is_on(&gpu.registers)? {
            gpu.counters.vertex_invocations += threads.len() as u64;
        }
        self.batch.clear();
        Ok(())
    }

    pub fn finish(mut self, gpu: &mut Gpu) -> Result<(), Fault> {
        self.flush(gpu)?;
        self.raster.map_or(Ok(()), |raster| raster.setup.finish(gpu))
    }
}
