//! A shader's results: a vertex for the next stage, the rasteriser and transform feedback, or a fragment.

use std::mem::offset_of;

use rspirv::spirv::StorageClass::Output as OUTPUT;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, GlslStd450Op as Glsl, Op, Word};
use rustc_hash::FxHashMap;
use tepui_ir::{Output, Stage, Type, Value};

use super::shader::{Item, ShaderTranslator};
use super::varyings::Vector;
use super::writer::Writer;
use super::{DriverWords, Scalar};

type Written = FxHashMap<Output, Value>;

impl<'a> ShaderTranslator<'a> {
    fn written(&self, values: &[Value]) -> Written {
        self.shader.outputs.iter().copied().zip(values.iter().copied()).collect()
    }

    /// The bits of a value as a `ty`, or zero.
    fn output(&mut self, value: Option<&Value>, ty: Word) -> Word {
        let (id, from) = match value {
            Some(&value) => (self.core.id(value), self.core.type_of(value)),
            None => (self.core.w.float(0.0), self.core.w.ty(Type::F32)),
        };
        self.core.w.cast(id, from, ty)
    }

    fn feeds_geometry(&self) -> bool {
        self.shader.stage == Stage::Vertex && self.program.geometry.is_some()
    }

    /// With their locations.
    fn vectors(&self) -> impl Iterator<Item = (usize, &'a Vector)> + use<'a> {
        let vectors = if self.feeds_geometry() { &self.program.corners } else { &self.program.varyings };
        let captures = self.key.captures;
        vectors.iter().enumerate().filter(move |(_, vector)| captures || vector.interpolation.is_some())
    }

    fn declare_vector(&mut self, location: usize, vector: &Vector) -> Word {
        self.once(Item::Output(location), |this| {
            let w = &mut this.core.w;
            let scalar = w.ty(vector.ty());
            let whole = w.vector(scalar, vector.outputs.len());
            let variable = w.global(OUTPUT, whole, None);
            w.decorate(variable, Decoration::Location, &[location as u32]);
            if let Some(capture) = vector.capture.filter(|_| this.key.captures) {
                w.decorate(variable, Decoration::XfbBuffer, &[capture.buffer]);
                w.decorate(variable, Decoration::XfbStride, &[this.program.capture_strides[capture.buffer as usize]]);
                w.decorate(variable, Decoration::Offset, &[capture.offset]);
            }
            if vector.stream() != 0 {
                w.require(Capability::GeometryStreams);
                w.decorate(variable, Decoration::Stream, &[vector.stream().into()]);
            }
            variable
        })
    }

    /// The next stage's inputs must be matched, even by a geometry shader that never emits.
    pub fn complete_outputs(&mut self) {
        self.vectors().for_each(|(location, vector)| _ = self.declare_vector(location, vector));
        if self.key.captures && self.vectors().any(|(_, vector)| vector.capture.is_some()) {
            self.core.w.require(Capability::TransformFeedback);
            self.core.w.mode(ExecutionMode::Xfb, &[]);
        }
    }

    pub fn write_vertex(&mut self, values: &[Value], stream: u8) {
        let written = self.written(values);
        for (location, vector) in self.vectors().filter(|(_, vector)| vector.stream() == stream) {
            let scalar = self.core.w.ty(vector.ty());
            let parts: Vec<Word> = vector.outputs.iter().map(|it| self.output(written.get(it), scalar)).collect();
            let args = [self.declare_vector(location, vector), self.core.w.compose(scalar, &parts)];
            self.core.w.effect(Op::Store, &args);
        }
        if stream == 0 && !self.feeds_geometry() {
            self.write_position(&written);
            self.write_clip_distances(&written);
            self.write_point_size(written.get(&Output::PointSize));
            if let Some(&layer) = written.get(&Output::Layer).filter(|_| self.key.is_layered) {
                let (ty, layer) = (self.core.type_of(layer), self.core.id(layer));
                self.write_built_in(BuiltIn::Layer, ty, layer);
            }
        }
    }

    fn declare_built_in(&mut self, meaning: BuiltIn, ty: impl FnOnce(&mut Writer) -> Word) -> Word {
        self.once(Item::BuiltIn(OUTPUT, meaning), |this| {
            let w = &mut this.core.w;
            let ty = ty(w);
            let variable = w.built_in(OUTPUT, ty, meaning);
            if meaning == BuiltIn::Position {
                w.decorate(variable, Decoration::Invariant, &[]);
            }
            variable
        })
    }

    fn write_built_in(&mut self, meaning: BuiltIn, ty: Word, value: Word) {
        let variable = self.declare_built_in(meaning, |_| ty);
        self.core.w.effect(Op::Store, &[variable, value]);
    }

    fn write_position(&mut self, written: &Written) {
        let float = self.core.w.ty(Type::F32);
        let mut position = [0, 1, 2, 3].map(|axis| self.output(written.get(&Output::Position(axis)), float));
        let w = &mut self.core.w;
        if !self.key.has_positive_z {
            let args = [w.op(Op::FAdd, float, &position[2..]), w.float(0.5)];
            position[2] = w.op(Op::FMul, float, &args);
            w.decorate(args[0], Decoration::NoContraction, &[]);
            w.decorate(position[2], Decoration::NoContraction, &[]);
        }
        let (ty, position) = (w.vector(float, 4), w.compose(float, &position));
        self.write_built_in(BuiltIn::Position, ty, position);
    }

    /// Vulkan clips to every distance that is declared.
    fn write_clip_distances(&mut self, written: &Written) {
        let planes = (0..8).filter(|plane| self.key.clip_planes >> plane & 1 != 0);
        let distances: Vec<_> = planes.filter_map(|plane| written.get(&Output::ClipDistance(plane))).collect();
        let float = self.core.w.ty(Type::F32);
        for (index, &&distance) in (0..).zip(&distances) {
            let variable = self.declare_built_in(BuiltIn::ClipDistance, |w| w.array(float, distances.len() as u32));
            let (distance, w) = (self.core.id(distance), &mut self.core.w);
            let index = w.uint(index);
            let pointer = w.element(OUTPUT, float, variable, &[index]);
            w.require(Capability::ClipDistance);
            w.effect(Op::Store, &[pointer, distance]);
        }
    }

    fn write_point_size(&mut self, written: Option<&Value>) {
        if !self.key.draws_points {
            return;
        }
        if self.shader.stage == Stage::Geometry {
            self.core.w.require(Capability::GeometryPointSize);
        }
        let float = self.core.w.ty(Type::F32);
        let size = match written.filter(|_| !self.key.forces_point_size) {
            Some(&size) => self.core.id(size),
            None => self.driver_word(offset_of!(DriverWords, point_size), float),
        };
        self.write_built_in(BuiltIn::PointSize, float, size);
    }

    pub fn write_fragment(&mut self, values: &[Value]) {
        let (written, key) = (self.written(values), self.key);
        // Alpha to coverage reads the first colour, even if it has no attachment.
        let first = key.targets[0].or(Some(Scalar::Float));
        let others = key.targets[1..].iter().copied().filter(|_| !key.dual_source);
        for (target, scalar) in (0..).zip([first].into_iter().chain(others)) {
            let color = [0, 1, 2, 3].map(|component| {
                written.get(&Output::Color { target, component }).or(written.get(&Output::BroadcastColor(component)))
            });
            if let Some(scalar) = scalar.filter(|_| color != [None; 4]) {
                self.write_color(color, scalar, target);
            }
        }
        if key.dual_source {
            let color = [0, 1, 2, 3].map(|component| written.get(&Output::SecondColor(component)));
            let variable = self.write_color(color, Scalar::Float, 0);
            self.core.w.decorate(variable, Decoration::Index, &[1]);
        }
        if let Some(&depth) = written.get(&Output::Depth) {
            let (depth, w) = (self.core.id(depth), &mut self.core.w);
            let (float, args) = (w.ty(Type::F32), [depth, w.float(0.0), w.float(1.0)]);
            let depth = w.glsl(Glsl::NClamp, float, &args);
            w.mode(ExecutionMode::DepthReplacing, &[]);
            self.write_built_in(BuiltIn::FragDepth, float, depth);
        }
    }

    fn write_color(&mut self, color: [Option<&Value>; 4], scalar: Scalar, target: u8) -> Word {
        let ty = self.scalar_type(scalar);
        let mut parts = color.map(|value| self.output(value, ty));
        let w = &mut self.core.w;
        if scalar == Scalar::Float && (self.key.alpha_to_one || color[3].is_none()) {
            parts[3] = w.float(1.0);
        }
        let (vector, color) = (w.vector(ty, 4), w.compose(ty, &parts));
        let variable = w.global(OUTPUT, vector, None);
        w.decorate(variable, Decoration::Location, &[target.into()]);
        w.effect(Op::Store, &[variable, color]);
        variable
    }
}
