//! Transformation, texture coordinates and point size: OpenGL 3.3, sections 2.12 and 3.4.

use std::array::from_fn;

use tepui_arb::math::{Vec3, Vec4, dot, projected};
use tepui_arb::state::{MatrixName, State};
use tepui_glsl::conventional::slot;
use tepui_ir::{Input, Output, Type, Val};

use super::{attenuation, lighting, normalized};
use crate::core::fixed_function::texturing::TexGen;
use crate::core::fixed_function::{FogSource, MAX_UNITS, location};
use crate::core::stages::key::{CoordsKey, PointKey, PointStyle, Variant, Varyings, VertexKey, coords_slot};
use crate::core::stages::numbers::Number;
use crate::core::stages::rectangle::Fill;
use crate::core::stages::variant::POINT_FADE;
use crate::core::stages::writer::{Outputs, Writer, transformed};

/// A vertex in eye coordinates. Only what is asked for is read.
#[derive(Clone, Copy)]
pub struct Eye<'b> {
    pub writer: &'b Writer<'b>,
    pub key: &'b VertexKey,
}

impl<'b> Eye<'b> {
    /// The product of a matrix with an attribute, whose w is a constant where it can be.
    fn product(self, name: MatrixName, vector: Vec4<'b>, has_unit_w: bool) -> Vec4<'b> {
        let [x, y, z, w] = transformed(self.writer.vectors(Number::matrix(name)), vector);
        [x, y, z, if has_unit_w { w.like(1.0) } else { w }]
    }

    fn object(self) -> Vec4<'b> {
        self.writer.attribute(location::POSITION)
    }

    fn has_unit_w(self, matrices: usize) -> bool {
        self.key.is_affine[matrices - 1] && self.key.inputs.is_simple(location::POSITION)
    }

    fn homogeneous(self) -> Vec4<'b> {
        self.product(MatrixName::Modelview, self.object(), self.has_unit_w(1))
    }

    pub fn position(self) -> Vec3<'b> {
        projected(self.homogeneous())
    }

    pub fn normal(self) -> Vec3<'b> {
        let matrix: [_; 9] = self.writer.number(Number::NormalMatrix { may_rescale: true });
        let given = self.writer.attribute::<3>(location::NORMAL);
        let normal = from_fn(|row| dot(from_fn(|column| matrix[3 * column + row]), given));
        if self.key.normalize { normalized(normal) } else { normal }
    }

    fn reflection(self) -> Vec3<'b> {
        let (normal, sight) = (self.normal(), normalized(self.position()));
        from_fn(|axis| sight[axis] - 2.0 * dot(normal, sight) * normal[axis])
    }
}

pub fn vertex<'b>(writer: &'b Writer, key: &'b VertexKey, variant: &Variant) -> Outputs<'b> {
    let (mut outputs, eye) = (Outputs::default(), Eye { writer, key });
    outputs
        .set_vector(Output::Position, &eye.product(MatrixName::ModelviewProjection, eye.object(), eye.has_unit_w(2)));
    if variant.clip_planes != 0 {
        outputs.set_varying(slot::CLIP_VERTEX, &eye.homogeneous());
    }
    if let Some(key) = &key.lighting {
        let faces = [slot::FRONT_COLORS, slot::BACK_COLORS];
        for (slots, colors) in faces.into_iter().zip(lighting::colors(eye, key, variant.two_sided)) {
            slots.into_iter().zip(colors).for_each(|(slot, color)| outputs.set_varying(slot, &color));
        }
    } else if key.has_colors {
        outputs.set_varying(slot::FRONT_COLORS[0], &writer.attribute::<4>(location::COLOR));
        outputs.set_varying(slot::FRONT_COLORS[1], &writer.attribute::<4>(location::SECONDARY_COLOR));
    }
    if let Some(source) = key.fog {
        let coordinate = match source {
            FogSource::Coordinate => writer.component(location::FOG_COORD, 0),
            FogSource::Depth if variant.has_signed_fog => eye.position()[2],
            FogSource::Depth => eye.position()[2].abs(),
        };
        outputs.set_varying(slot::FOG_COORD, &[coordinate]);
    }
    if let Some(points) = key.points {
        size_point(eye, points, &mut outputs);
    }
    for (unit, coords) in key.coords.iter().enumerate() {
        if let Some(coords) = coords {
            outputs.set_varying(coords_slot(unit), &texture_coords(eye, unit, coords));
        }
    }
    outputs
}

/// For `ARB_position_invariant`.
pub fn invariant_position<'b>(writer: &'b Writer, variant: &Variant, outputs: &mut Outputs<'b>) {
    let product = |name| transformed(writer.vectors(Number::matrix(name)), writer.attribute(location::POSITION));
    outputs.set_vector(Output::Position, &product(MatrixName::ModelviewProjection));
    if variant.clip_planes != 0 {
        outputs.set_varying(slot::CLIP_VERTEX, &product(MatrixName::Modelview));
    }
}

fn texture_coords<'b>(eye: Eye<'b>, unit: usize, key: &CoordsKey) -> Vec4<'b> {
    let (writer, location) = (eye.writer, location::TEXTURE_COORDS + unit);
    let has_unit_q = eye.key.inputs.is_simple(location);
    let coords = from_fn(|coord| match key.generated[coord] {
        None if coord == 3 && has_unit_q => writer.b.f32(1.0),
        None => writer.component(location, coord),
        Some(TexGen::ObjectLinear | TexGen::EyeLinear) => {
            dot(writer.vectors::<4>(Number::TexGenPlanes(unit as u8))[coord], eye.object())
        }
        Some(TexGen::NormalMap) => eye.normal()[coord],
        Some(TexGen::ReflectionMap) => eye.reflection()[coord],
        Some(TexGen::SphereMap) => {
            let [x, y, z] = eye.reflection();
            normalized([x, y, z + 1.0])[coord] * 0.5 + 0.5
        }
    });
    if key.has_matrix {
        eye.product(MatrixName::Texture(unit as u8), coords, has_unit_q && key.is_affine)
    } else {
        coords
    }
}

fn size_point<'b>(eye: Eye<'b>, key: PointKey, outputs: &mut Outputs<'b>) {
    let [mut size, least, greatest, threshold] = eye.writer.number(State::PointSize);
    if !eye.key.inputs.is_simple(location::POINT_SIZE) {
        size = eye.writer.component(location::POINT_SIZE, 0);
    }
    if key.is_attenuated {
        let position @ [.., z] = eye.position();
        let square = if key.goes_by_depth { z * z } else { dot(position, position) };
        size = size * attenuation(eye.writer.number(State::PointAttenuation), square).rsqrt();
    }
    let size = size.clamp(least, greatest);
    let drawn = match key.style {
        PointStyle::Aliased => (size + 0.5).floor(),
        PointStyle::Exact => size,
        PointStyle::Fading => {
            let ratio = size / threshold;
            outputs.set(Output::Varying(POINT_FADE), size.lt(threshold).select(ratio * ratio, 1.0));
            size.max(threshold)
        }
    };
    outputs.set(Output::PointSize, drawn);
}

/// What the application's vertex stage leaves undefined is the vertex's own, as programs expect of other drivers.
pub fn pass_unwritten<'b>(writer: &'b Writer, reads: Varyings, outputs: &mut Outputs<'b>) {
    let colors = slot::FRONT_COLORS.into_iter().zip([location::COLOR, location::SECONDARY_COLOR]);
    let coords = (0..MAX_UNITS).map(|unit| (coords_slot(unit), location::TEXTURE_COORDS + unit));
    for (slot, location) in colors.chain(coords) {
        if reads.has(slot) && outputs.get(Output::Varying(slot)).is_none() {
            outputs.set_varying(slot, &writer.attribute::<4>(location));
        }
    }
}

/// The four corners of a strip.
pub fn rectangle<'b>(writer: &'b Writer, fill: Fill, reads: Varyings) -> Outputs<'b> {
    let (id, zero) = (writer.input(Input::VertexId, Type::I32), writer.b.f32(0.0));
    let corner = |sides: Vec4<'b>| -> [Val<'b>; 4] {
        let [x, y] = [0, 1].map(|axis| (id & (1i32 << axis)).equals(0).select(sides[axis], sides[axis + 2]));
        [x, y, zero, zero.like(1.0)]
    };
    let (mut outputs, [sides, primary, secondary, [distance, ..]]) =
        (Outputs::default(), writer.vectors(Number::Rectangle));
    outputs.set_vector(Output::Position, &corner(sides));
    outputs.set_varying(slot::FRONT_COLORS[0], &primary);
    outputs.set_varying(slot::FRONT_COLORS[1], &secondary);
    outputs.set_varying(slot::FOG_COORD, &[distance]);
    for unit in (0..MAX_UNITS).filter(|&unit| reads.has(coords_slot(unit))) {
        let coords = match fill {
            Fill::Crop => corner(writer.number(Number::Crop(unit as u8))),
            _ => writer.number(Number::RasterCoords(unit as u8)),
        };
        outputs.set_varying(coords_slot(unit), &coords);
    }
    outputs
}
