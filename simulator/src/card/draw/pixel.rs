//! Walks shapes in quads of two by two pixels, and shades those a wavefront at a time.

use std::rc::Rc;

use tepui_r600::ExportKind;

use super::inputs::Inputs;
use super::lines::Stipple;
use super::planes::Planes;
use super::routing::Routing;
use super::samples::SamplePattern;
use super::shape::Shape;
use crate::card::output::{Exports, Fragment, Output};
use crate::card::{Fault, Gpu, Launcher, Stage, StageKind};
use crate::shader::{self, Lanes, Parameter, Wavefront};

const DEPTH_TARGET: u16 = 61;

pub struct Primitive {
    pub planes: Planes,
    pub parameters: Vec<Parameter>,
    pub front: bool,
    pub layer: u32,
    pub depth_range: [f32; 2],
}

/// The work of one lane.
#[derive(Clone)]
pub struct Pixel {
    pub primitive: Rc<Primitive>,
    pub at: [i64; 2],
    /// The samples that the shape covers.
    pub covered: u32,
    /// The one that is shaded, if each is.
    pub sample: Option<usize>,
    /// The samples that the lane writes. A helper has none.
    written: u32,
}

pub struct PixelStage {
    pattern: SamplePattern,
    routing: Routing,
    /// `None` if the output does not depend on it.
    shader: Option<(Stage, Inputs)>,
    waiting: Waiting,
    output: Output,
}

/// Whole quads.
struct Waiting(Vec<Pixel>);

impl Launcher for Waiting {
    fn parameter(&mut self, index: u32, lane: usize) -> Result<Parameter, shader::Fault> {
        let parameter = self.0[lane].primitive.parameters.get(index as usize);
        parameter.copied().ok_or(shader::Fault::OutOfBounds("SPI_PS_IN_CONTROL_0.NUM_INTERP", index.into()))
    }
}

impl Pixel {
    #[inline]
    fn fragment(&self, pattern: &SamplePattern) -> Fragment {
        let Primitive { ref planes, front, layer, depth_range, .. } = *self.primitive;
        let mut depth = [0.0; _];
        for (sample, depth) in depth.iter_mut().enumerate().take(pattern.count) {
            *depth = planes.z(pattern.spot(self.at, sample));
        }
        let [x, y] = self.at.map(|at| at as u32);
        Fragment { x, y, layer, front, coverage: self.written, depth, depth_range }
    }
}

impl PixelStage {
    pub fn new(gpu: &mut Gpu) -> Result<Self, Fault> {
        let output = Output::new(&gpu.board, &gpu.registers, &gpu.memory)?;
        let (routing, shader) = match output.needs_shader() {
            true => {
                let shader = (Stage::new(gpu, StageKind::Pixel)?, Inputs::new(&gpu.registers)?);
                (Routing::new(&gpu.registers)?, Some(shader))
            }
            false => (Routing::default(), None),
        };
        Ok(Self { pattern: SamplePattern::new(&gpu.registers)?, routing, shader, waiting: Waiting(Vec::new()), output })
    }

    pub fn multisampled(&self) -> bool {
        self.pattern.multisampled
    }

    pub fn routing(&self) -> &Routing {
        &self.routing
    }

    pub fn scan(
        &mut self,
        gpu: &mut Gpu,
        shape: &Shape,
        stipple: Option<Stipple>,
        primitive: Rc<Primitive>,
    ) -> Result<(), Fault> {
        let [columns, rows] = &shape.bounds.0;
        for y in (rows.start & !1..rows.end).step_by(2) {
            let span = shape.span(y, columns);
            for x in (span.start & !1..span.end).step_by(2) {
                let quad = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|at| {
                    let kept = shape.bounds.contains(at) && stipple.is_none_or(|stipple| stipple.keeps(at));
                    let covered = if kept { self.pattern.coverage(shape, at) } else { 0 };
                    let written = covered & self.pattern.mask(at);
                    Pixel { primitive: primitive.clone(), at, covered, sample: None, written }
                });
                if !self.pattern.shades_samples {
                    self.push(gpu, quad)?;
                    continue;
                }
                for sample in 0..self.pattern.count {
                    let only =
                        |pixel: Pixel| Pixel { sample: Some(sample), written: pixel.written & 1 << sample, ..pixel };
                    self.push(gpu, quad.clone().map(only))?;
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, gpu: &mut Gpu, quad: [Pixel; 4]) -> Result<(), Fault> {
        let mut fragments = quad.iter().filter(|pixel| pixel.written != 0).map(|pixel| pixel.fragment(&self.pattern));
        if self.shader.is_none() {
            return fragments
                .try_for_each(|fragment| self.output.write(&mut gpu.memory, &fragment, &Exports::default()));
        }
        // The early test cannot know what a quad that waits at the same place will write.
        let overlaps = self.waiting.0.iter().step_by(4).any(|pixel| pixel.at == quad[0].at);
        let matters = fragments.try_fold(false, |matters, fragment| -> Result<_, Fault> {
            Ok(matters || overlaps || self.output.may_pass(&gpu.memory, &fragment)?)
        })?;
        if matters {
            self.waiting.0.extend(quad);
        }
        if self.waiting.0.len() == gpu.board.chip.wavefront_size() { self.shade(gpu) } else { Ok(()) }
    }

    fn shade(&mut self, gpu: &mut Gpu) -> Result<(), Fault> {
        let Some((stage, inputs)) = self.shader.as_mut().filter(|_| !self.waiting.0.is_empty()) else { return Ok(()) };
        let shader = stage.shader();
        let mut wave = Wavefront::new(&shader, self.waiting.0.len());
        let mut covered: Lanes = 0;
        for (lane, pixel) in self.waiting.0.iter().enumerate() {
            inputs.load(&mut wave, lane, pixel, &self.pattern)?;
            covered |= Lanes::from(pixel.written != 0) << lane;
        }
        wave.set_coverage(covered);
        gpu.counters.pixel_invocations += u64::from(covered.count_ones());
        stage.run(gpu, std::slice::from_mut(&mut wave), &mut self.waiting)?;
        let exported = |target| wave.exported_by_all(ExportKind::Pixel, target);
        let (mut exports, depths) = (Exports::default(), exported(DEPTH_TARGET));
        let colors = (0..exports.colors.len()).filter_map(|target| Some((target, exported(target as u16)?)));
        let colors: Vec<_> = colors.collect();
        for (lane, pixel) in self.waiting.0.iter().enumerate().filter(|(lane, _)| wave.valid() >> lane & 1 != 0) {
            for (target, lanes) in &colors {
                exports.colors[*target] = Some(lanes[lane]);
            }
            exports.depth = depths.map(|lanes| lanes[lane]);
            self.output.write(&mut gpu.memory, &pixel.fragment(&self.pattern), &exports)?;
        }
        self.waiting.0.clear();
        Ok(())
    }

    pub fn finish(mut self, gpu: &mut Gpu) -> Result<(), Fault> {
        self.shade(gpu)?;
        gpu.counters.samples_passed += self.output.finish(&mut gpu.memory)?;
        Ok(())
    }
}
