//! Geometry shaders. The export shader leaves its vertices in one ring, and the geometry shader leaves its own in
//! another, from which the copy shader fetches them. Each is told where its input lies, in dwords.

use tepui_r600::registers::*;
use tepui_r600::{FlowOp, Generation, MemWriteOp};

use super::assembly::{Assembled, Topology};
use super::batch::{Batch, Source, launch};
use super::vertex::VertexStage;
use super::{not_modelled, provoking, try_array};
use crate::card::{Cache, Fault, Gpu, Launcher, Memory, Registers, Span, Stage, StageKind};
use crate::shader::{self, Lanes, Wavefront, Word};

/// The GPR and the channel that say where each vertex of the primitive lies.
const VERTEX_INPUTS: [(u8, u8); 6] = [(0, 0), (0, 1), (0, 3), (1, 0), (1, 1), (1, 2)];
const PRIMITIVE_INPUT: (u8, u8) = (0, 2);
const INVOCATION_INPUT: (u8, u8) = (1, 3);
/// The copy shader finds the stream above this bit of its vertex's place.
const STREAM_SHIFT: u32 = 30;
/// What selects a real export shader, the geometry shader and the copy shader.
const STAGES: [(Field, u32); 3] =
    [(VGT_SHADER_STAGES_EN::ES_EN, 2), (VGT_SHADER_STAGES_EN::GS_EN, 1), (VGT_SHADER_STAGES_EN::VS_EN, 2)];

pub fn is_on(registers: &Registers) -> Result<bool, Fault> {
    match registers.get(VGT_GS_MODE::MODE)? {
        // Scenario A only gives the vertex shader the primitive's number.
        0 | 1 => Ok(false),
        3 => Ok(true),
        mode => Err(not_modelled(VGT_GS_MODE::MODE, mode)),
    }
}

pub struct GeometryStage {
    export_stage: Stage,
    stage: Stage,
    batch: Batch,
    input: Ring,
    output: Emitter,
    invocations: u32,
    topology: Topology,
}

/// It has an item for each thread that writes to it.
struct Ring {
    span: Span,
    item_dwords: u32,
    items: usize,
    first_item: usize,
}

struct Emitter {
    ring: Ring,
    /// For each stream: where it starts in an item, and the size of its vertices.
    starts: [u32; 4],
    vertex_dwords: [u32; 4],
    most_vertices: u32,
    /// By lane and stream, the length of each strip. The last is still open.
    strips: Vec<[Vec<u32>; 4]>,
}

impl GeometryStage {
    pub fn new(gpu: &mut Gpu) -> Result<Option<Self>, Fault> {
        let registers = &gpu.registers;
        let on = is_on(registers)?;
        for (field, if_on) in STAGES {
            if registers.generation() >= Generation::Evergreen && registers.get(field)? != if_on * u32::from(on) {
                return Err(Fault::hang(format_args!("VGT_GS_MODE and {field} disagree on the geometry shader")));
            }
        }
        if !on {
            return Ok(None);
        }
        let topology = match registers.get(VGT_GS_OUT_PRIM_TYPE::OUTPRIM_TYPE)? {
            0 => Topology::Points,
            1 => Topology::LineStrip,
            2 => Topology::TriangleStrip,
            code => return Err(Fault::invalid(VGT_GS_OUT_PRIM_TYPE, code)),
        };
        let instanced = registers.flag(VGT_GS_INSTANCE_CNT::ENABLE)?;
        let input = Ring::new(gpu, SQ_ESGS_RING_BASE, SQ_ESGS_RING_SIZE, SQ_ESGS_RING_ITEMSIZE::ITEMSIZE, 6)?;
        let ring = Ring::new(gpu, SQ_GSVS_RING_BASE, SQ_GSVS_RING_SIZE, SQ_GSVS_RING_ITEMSIZE::ITEMSIZE, 1)?;
        let vertex_dwords: [u32; 4] = try_array(|n| registers.get(SQ_GS_VERT_ITEMSIZE::ITEMSIZE.at(n as u32)))?;
        let most_vertices = match registers.generation() {
            Generation::R600 => ring.item_dwords / vertex_dwords[0].max(1),
            _ => registers.get(VGT_GS_MAX_VERT_OUT::MAX_VERT_OUT)?,
        };
        let starts = try_array(|n| if n == 0 { Ok(0) } else { registers.get(SQ_GSVS_RING_OFFSET.at(n as u32 - 1)) })?;
        Ok(Some(Self {
            invocations: if instanced { registers.get(VGT_GS_INSTANCE_CNT::CNT)?.max(1) } else { 1 },
            export_stage: Stage::new(gpu, StageKind::Export)?,
            stage: Stage::new(gpu, StageKind::Geometry)?,
            batch: Batch::default(),
            input,
            output: Emitter { ring, starts, vertex_dwords, most_vertices, strips: Vec::new() },
            topology,
        }))
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    pub fn push(
        &mut self,
        gpu: &mut Gpu,
        primitive: Assembled,
        source: Source,
        next: &mut VertexStage,
    ) -> Result<(), Fault> {
        if self.batch.threads.len() + primitive.vertices().len() > self.input.items
            || self.batch.primitives.len() == gpu.board.chip.wavefront_size()
        {
            self.flush(gpu, next)?;
        }
        self.batch.push(primitive, source, true);
        Ok(())
    }

    pub fn flush(&mut self, gpu: &mut Gpu, next: &mut VertexStage) -> Result<(), Fault> {
        let (shader, width) = (self.export_stage.shader(), gpu.board.chip.wavefront_size());
        for (number, threads) in self.batch.threads.chunks(width).enumerate() {
            self.input.first_item = number * width;
            self.export_stage.run(gpu, &mut [launch(&shader, threads, false)?], &mut self.input)?;
        }
        let invocations = |&(primitive, source)| (0..self.invocations).map(move |number| (primitive, source, number));
        let threads: Vec<_> = self.batch.primitives.iter().flat_map(invocations).collect();
        gpu.counters.vertex_invocations += self.batch.threads.len() as u64;
        gpu.counters.geometry_invocations += threads.len() as u64;
        for threads in threads.chunks(width.min(self.output.ring.items)) {
            self.shade(gpu, threads)?;
            self.hand_on(gpu, next)?;
        }
        self.batch.clear();
        Ok(())
    }

    fn shade(&mut self, gpu: &mut Gpu, threads: &[(Assembled, Source, u32)]) -> Result<(), Fault> {
        let shader = self.stage.shader();
        let mut wave = Wavefront::new(&shader, threads.len());
        let has_invocations = gpu.registers.generation() >= Generation::Evergreen;
        for (lane, (primitive, source, invocation)) in threads.iter().enumerate() {
            let places = primitive.vertices().iter().map(|thread| thread * self.input.item_dwords);
            let numbers = [(PRIMITIVE_INPUT, source.primitive), (INVOCATION_INPUT, *invocation)];
            let numbers = numbers.into_iter().take(1 + usize::from(has_invocations));
            for ((gpr, channel), value) in VERTEX_INPUTS.into_iter().zip(places).chain(numbers) {
                if u32::from(gpr) < shader.declared().gprs {
                    wave.set(gpr, channel, lane, value)?;
                }
            }
        }
        self.output.strips = vec![[(); 4].map(|()| vec![0]); threads.len()];
        self.stage.run(gpu, &mut [wave], &mut self.output)
    }

    /// Runs the copy shader on all that was emitted, before the ring is used again.
    fn hand_on(&self, gpu: &mut Gpu, next: &mut VertexStage) -> Result<(), Fault> {
        let (output, provoking) = (&self.output, provoking(&gpu.registers)?);
        for stream in 0..4 {
            let step = output.vertex_dwords[stream];
            for (lane, strips) in (0..).zip(&output.strips) {
                let mut start = (lane * output.ring.item_dwords).wrapping_add(output.starts[stream]);
                for &length in &strips[stream] {
                    for primitive in self.topology.assemble(length, provoking) {
                        gpu.counters.geometry_primitives += 1;
                        let place = |vertex| start.wrapping_add(vertex * step) | (stream as u32) << STREAM_SHIFT;
                        if next.takes(stream) {
                            next.push(gpu, primitive.renumbered(place), Source::default(), stream)?;
                        }
                    }
                    start = start.wrapping_add(length * step);
                }
            }
        }
        next.flush(gpu)
    }
}

impl Ring {
    fn new(gpu: &Gpu, base: Register, size: Register, item: Field, fewest_items: usize) -> Result<Self, Fault> {
        let item_dwords = gpu.registers.get(item)?;
        let items = gpu.registers.get(size)? as usize * 64 / item_dwords.max(1) as usize;
        if items < fewest_items {
            return Err(Fault::hang(format_args!("{size} has no room for a primitive")));
        }
        Ok(Self { span: gpu.memory.open_at(&gpu.registers, base, Cache::Direct)?, item_dwords, items, first_item: 0 })
    }

    fn write(&self, memory: &mut Memory, lane: usize, dword: u32, value: Word) -> Result<(), shader::Fault> {
        let place = (self.first_item + lane) * self.item_dwords as usize + dword as usize;
        Ok(memory.write_dword(self.span, place * 4, value.or_garbage())?)
    }
}

impl Launcher for Ring {
    fn stream(
        &mut self,
        memory: &mut Memory,
        op: MemWriteOp,
        lane: usize,
        dword: u32,
        value: Word,
    ) -> Result<(), shader::Fault> {
        match op {
            MemWriteOp::Ring if dword < self.item_dwords => self.write(memory, lane, dword, value),
            MemWriteOp::Ring => Err(shader::Fault::OutOfBounds("an item of SQ_ESGS_RING_ITEMSIZE", dword.into())),
            _ => Err(shader::Fault::Unbound(op.name(), 0)),
        }
    }
}

impl Launcher for Emitter {
    fn stream(
        &mut self,
        memory: &mut Memory,
        op: MemWriteOp,
        lane: usize,
        dword: u32,
        value: Word,
    ) -> Result<(), shader::Fault> {
        let rings = [MemWriteOp::Ring, MemWriteOp::Ring1, MemWriteOp::Ring2, MemWriteOp::Ring3];
        let stream = rings.iter().position(|&ring| ring == op).ok_or(shader::Fault::Unbound(op.name(), 0))?;
        // Vertices past the most that were declared are dropped.
        if dword >= self.most_vertices * self.vertex_dwords[stream] {
            return Ok(());
        }
        match self.starts[stream].saturating_add(dword) {
            dword if dword < self.ring.item_dwords => self.ring.write(memory, lane, dword, value),
            dword => Err(shader::Fault::OutOfBounds("an item of SQ_GSVS_RING_ITEMSIZE", dword.into())),
        }
    }

    fn emit(&mut self, op: FlowOp, stream: u32, lanes: Lanes) -> Result<(), shader::Fault> {
        for (_, streams) in self.strips.iter_mut().enumerate().filter(|(lane, _)| lanes >> lane & 1 != 0) {
            let strips = streams.get_mut(stream as usize).ok_or(shader::Fault::Unbound("geometry stream", stream))?;
            let open = strips.len() - 1;
            if op != FlowOp::CutVertex && strips.iter().sum::<u32>() < self.most_vertices {
                strips[open] += 1;
            }
            if op != FlowOp::EmitVertex && strips[open] != 0 {
                strips.push(0);
            }
        }
        Ok(())
    }
}
