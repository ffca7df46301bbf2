//! A shader's parameters: attributes, varyings and built-in values. All are loaded before its body.

use std::mem::offset_of;

use rspirv::spirv::StorageClass::Input as INPUT;
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, Word};
use tepui_ir::{Input, Interpolation, Place, Stage, Type};

use super::shader::{Item, ShaderTranslator};
use super::varyings::{self, Vector};
use super::{AttributeKey, Conversion, DriverWords, Scalar};
use crate::translator::{Error, Result};

impl ShaderTranslator<'_> {
    pub fn input(&mut self, input: Input, ty: Type) -> Result<Word> {
        let unknown = || Error::unsupported(format_args!("a shader that reads {input:?}"));
        Ok(match input {
            Input::Attribute { location, component } => self.attribute(location, component, ty),
            Input::Varying { .. } => self.varying(&self.program.varyings, input, 0, ty).ok_or_else(unknown)?,
            Input::Corner { corner, .. } => {
                self.varying(&self.program.corners, input, corner, ty).ok_or_else(unknown)?
            }
            Input::VertexId => self.adjusted(BuiltIn::VertexIndex, Op::IAdd, offset_of!(DriverWords, skipped_vertices)),
            Input::InstanceId => self.system_value(BuiltIn::InstanceIndex, ty, 1, 0),
            Input::InvocationId => self.system_value(BuiltIn::InvocationId, ty, 1, 0),
            Input::FrontFacing => self.system_value(BuiltIn::FrontFacing, ty, 1, 0),
            Input::SampleMask => self.system_value(BuiltIn::SampleMask, ty, 1, 0),
            Input::FragCoord(axis) => self.system_value(BuiltIn::FragCoord, ty, 4, axis),
            Input::PrimitiveId => {
                self.core.w.require(Capability::Geometry);
                self.adjusted(BuiltIn::PrimitiveId, Op::ShiftRightLogical, offset_of!(DriverWords, primitive_shift))
            }
            Input::PointCoord(1) if self.key.flips_point_coord => {
                let args = [self.core.w.float(1.0), self.system_value(BuiltIn::PointCoord, ty, 2, 1)];
                self.core.w.scalar(Op::FSub, ty, &args)
            }
            Input::PointCoord(axis) => self.system_value(BuiltIn::PointCoord, ty, 2, axis),
            Input::LineCoverage => return Err(unknown()),
        })
    }

    /// An integer of Vulkan's, combined with a word of the driver's.
    fn adjusted(&mut self, meaning: BuiltIn, op: Op, offset: usize) -> Word {
        let word = self.core.w.ty(Type::I32);
        let args = [self.system_value(meaning, Type::I32, 1, 0), self.driver_word(offset, word)];
        self.core.w.op(op, word, &args)
    }

    fn system_value(&mut self, meaning: BuiltIn, ty: Type, count: usize, component: u8) -> Word {
        let (scalar, is_array) = (self.core.w.ty(ty), meaning == BuiltIn::SampleMask);
        let variable = self.once(Item::BuiltIn(INPUT, meaning), |this| {
            let w = &mut this.core.w;
            let whole = if is_array { w.array(scalar, 1) } else { w.vector(scalar, count) };
            let variable = w.built_in(INPUT, whole, meaning);
            if this.shader.stage == Stage::Fragment && ty.is_int() {
                w.decorate(variable, Decoration::Flat, &[]);
            }
            variable
        });
        let w = &mut self.core.w;
        if count == 1 && !is_array {
            return w.op(Op::Load, scalar, &[variable]);
        }
        let index = w.uint(component.into());
        let pointer = w.element(INPUT, scalar, variable, &[index]);
        w.op(Op::Load, scalar, &[pointer])
    }

    fn attribute(&mut self, location: u8, component: u8, ty: Type) -> Word {
        let AttributeKey { fetched, conversion, components } = self.key.attributes[usize::from(location)];
        let rank = self.program.interface.attributes.partition_point(|&(each, _)| each < location);
        let scalar = self.scalar_type(fetched);
        let loaded = self.once(Item::Loaded(rank, 0), |this| {
            let w = &mut this.core.w;
            let vector = w.vector(scalar, 4);
            let variable = w.global(INPUT, vector, None);
            w.decorate(variable, Decoration::Location, &[rank as u32]);
            w.op(Op::Load, vector, &[variable])
        });
        let w = &mut self.core.w;
        let (value, wanted) = (w.extract(scalar, loaded, component.into()), w.ty(ty));
        if conversion == Conversion::None {
            return w.cast(value, scalar, wanted);
        }
        let (float, is_signed) = (w.ty(Type::F32), fetched == Scalar::Sint);
        let whole = w.op(if is_signed { Op::ConvertSToF } else { Op::ConvertUToF }, float, &[value]);
        let one = match conversion {
            // A component that is not stored is 0 or 1 already.
            _ if component >= components => return w.cast(whole, float, wanted),
            Conversion::None | Conversion::ToFloat => return w.cast(whole, float, wanted),
            Conversion::Fixed => 65536.0,
            Conversion::Normalize32 if is_signed => i32::MAX as f32,
            Conversion::Normalize32 => u32::MAX as f32,
        };
        let scale = w.float(1.0 / one);
        let scaled = w.op(Op::FMul, float, &[whole, scale]);
        w.cast(scaled, float, wanted)
    }

    fn varying(&mut self, vectors: &[Vector], input: Input, corner: u8, ty: Type) -> Option<Word> {
        let (location, component) = varyings::find(vectors, input)?;
        let (vector, w) = (&vectors[location], &mut self.core.w);
        let (scalar, wanted) = (w.ty(vector.ty()), w.ty(ty));
        let whole = w.vector(scalar, vector.outputs.len());
        let geometry = self.program.geometry.as_ref().filter(|_| self.shader.stage == Stage::Geometry);
        let variable = self.once(Item::Input(location), |this| {
            let w = &mut this.core.w;
            let declared = geometry.map_or(whole, |geometry| w.array(whole, geometry.input.corners() as u32));
            let variable = w.global(INPUT, declared, None);
            w.decorate(variable, Decoration::Location, &[location as u32]);
            if let (None, Some(interpolation)) = (geometry, vector.interpolation) {
                this.interpolate(variable, interpolation);
            }
            variable
        });
        let loaded = self.once(Item::Loaded(location, corner), |this| {
            let w = &mut this.core.w;
            let corner = geometry.map(|_| w.uint(corner.into()));
            let pointer = corner.map_or(variable, |corner| w.element(INPUT, whole, variable, &[corner]));
            w.op(Op::Load, whole, &[pointer])
        });
        let value = if whole == scalar { loaded } else { self.core.w.extract(scalar, loaded, component) };
        Some(self.core.w.cast(value, scalar, wanted))
    }

    fn interpolate(&mut self, variable: Word, interpolation: Interpolation) {
        let w = &mut self.core.w;
        let place = match interpolation {
            Interpolation::Flat => return w.decorate(variable, Decoration::Flat, &[]),
            Interpolation::Perspective(place) => place,
            Interpolation::Linear(place) => {
                w.decorate(variable, Decoration::NoPerspective, &[]);
                place
            }
        };
        match place {
            Place::Center => {}
            Place::Centroid => w.decorate(variable, Decoration::Centroid, &[]),
            Place::Sample => {
                w.require(Capability::SampleRateShading);
                w.decorate(variable, Decoration::Sample, &[]);
            }
        }
    }
}
