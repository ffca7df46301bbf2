//! Walks shapes in quads of two by two pixels, and shades those a wavefront at a time.

use std::rc::Rc;

use tepui_r600::ExportKind;

use super::inputs::Inputs;
use super::lines::Stipple;
use super::quad::{Primitive, Quad, pixel_at};
use super::routing::Routing;
use super::samples::SamplePattern;
use super::shape::Shape;
use crate::card::output::{Exports, Output};
use crate::card::{Fault, Gpu, Launcher, Stage, StageKind};
use crate::shader::{self, Lanes, Parameter, Wavefront};

const DEPTH_TARGET: u16 = 61;
const NO_EXPORTS: Exports = Exports { colors: [None; _], depth: None };

pub struct PixelStage {
    pattern: SamplePattern,
    routing: Routing,
    /// `None` if the output does not depend on it.
    shader: Option<(Stage, Inputs)>,
    waiting: Waiting,
    output: Output,
}

/// The next wavefront.
struct Waiting(Vec<Quad>);

impl Launcher for Waiting {
    fn parameter(&mut self, index: u32, lane: usize) -> Result<Parameter, shader::Fault> {
        let parameter = self.0[lane / 4].primitive.parameters.get(index as usize);
        parameter.copied().ok_or(shader::Fault::OutOfBounds("SPI_PS_IN_CONTROL_0.NUM_INTERP", index.into()))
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
                let (origin, mut covered, mut written) = ([x, y], [0; 4], [0; 4]);
                for pixel in 0..4 {
                    let at = pixel_at(origin, pixel);
                    if shape.bounds.contains(at) && stipple.is_none_or(|stipple| stipple.keeps(at)) {
                        covered[pixel] = self.pattern.coverage(shape, at);
                        written[pixel] = covered[pixel] & self.pattern.mask(at);
                    }
                }
                let quad = Quad { primitive: primitive.clone(), origin, covered, written, sample: None };
                match self.pattern.shades_samples {
                    true => (0..self.pattern.count).try_for_each(|sample| self.push(gpu, quad.at_sample(sample)))?,
                    false => self.push(gpu, quad)?,
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, gpu: &mut Gpu, quad: Quad) -> Result<(), Fault> {
        for pixel in (0..4).filter(|&pixel| quad.written[pixel] != 0) {
            let fragment = quad.fragment(pixel, &self.pattern);
            if self.shader.is_none() {
                self.output.write(&mut gpu.memory, &fragment, &NO_EXPORTS)?;
            } else if self.output.may_pass(&gpu.memory, &fragment)? {
                self.waiting.0.push(quad);
                let is_full = 4 * self.waiting.0.len() == gpu.board.chip.wavefront_size();
                return if is_full { self.shade(gpu) } else { Ok(()) };
            }
        }
        Ok(())
    }

    fn shade(&mut self, gpu: &mut Gpu) -> Result<(), Fault> {
        let Some((stage, inputs)) = self.shader.as_mut().filter(|_| !self.waiting.0.is_empty()) else { return Ok(()) };
        let shader = stage.shader();
        let mut wave = Wavefront::new(&shader, 4 * self.waiting.0.len());
        let mut covered: Lanes = 0;
        for (number, quad) in self.waiting.0.iter().enumerate() {
            inputs.load(&mut wave, 4 * number, quad, &self.pattern)?;
            (0..4).for_each(|pixel| covered |= Lanes::from(quad.written[pixel] != 0) << (4 * number + pixel));
        }
        wave.set_coverage(covered);
        gpu.counters.pixel_invocations += u64::from(covered.count_ones());
        stage.run(gpu, std::slice::from_mut(&mut wave), &mut self.waiting)?;

        let exported = |target| wave.exported_by_all(ExportKind::Pixel, target);
        let (mut exports, depths) = (NO_EXPORTS, exported(DEPTH_TARGET));
        let colors = (0..exports.colors.len()).filter_map(|target| Some((target, exported(target as u16)?)));
        let colors: Vec<_> = colors.collect();
        for lane in (0..4 * self.waiting.0.len()).filter(|lane| wave.valid() >> lane & 1 != 0) {
            for (target, lanes) in &colors {
                exports.colors[*target] = Some(lanes[lane]);
            }
            exports.depth = depths.map(|lanes| lanes[lane]);
            self.output.write(
                &mut gpu.memory,
                &self.waiting.0[lane / 4].fragment(lane % 4, &self.pattern),
                &exports,
            )?;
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
