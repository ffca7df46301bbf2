//! Transformation, texture coordinates and point size: OpenGL ES 1.1, sections 2.10, 2.11 and 3.3.

use std::array::from_fn;

use tepui_ir::{Input, Output, Precision, Type, Val};

use super::{Outputs, Varying, Vec3, Vec4, Writer, attenuation, dot, lighting, normalized, xyz};
use crate::core::fixed_function::key::{Coords, Key, PointKey, PointStyle, UnitKey};
use crate::core::fixed_function::location;
use crate::core::fixed_function::numbers::Number;
use crate::core::fixed_function::texturing::TexGen;

fn transformed<'b, const N: usize>(columns: [Vec4<'b>; N], vector: [Val<'b>; N]) -> Vec4<'b> {
    from_fn(|row| (1..N).fold(columns[0][row] * vector[0], |sum, i| columns[i][row].fma(vector[i], sum)))
}

fn pass<'b>(outputs: &mut Outputs<'b>, varying: Varying, values: &[Val<'b>]) {
    outputs.extend(values.iter().enumerate().map(|(i, &value)| (Output::Varying(varying.slot(i)), value)));
}

fn positioned(position: Vec4<'_>) -> Outputs<'_> {
    (0..).map(Output::Position).zip(position).collect()
}

/// A vertex in eye coordinates. Only what is asked for is read.
#[derive(Clone, Copy)]
pub struct Eye<'b> {
    writer: &'b Writer<'b>,
    key: &'b Key,
}

impl<'b> Eye<'b> {
    fn homogeneous(self) -> Vec4<'b> {
        transformed::<4>(self.writer.number(Number::Modelview), self.writer.attribute(location::POSITION))
    }

    pub fn position(self) -> Vec3<'b> {
        let eye = self.homogeneous();
        xyz(eye).map(|part| if self.key.has_unit_w[0] { part } else { part / eye[3] })
    }

    pub fn normal(self) -> Vec3<'b> {
        let normal =
            transformed::<3>(self.writer.number(Number::NormalMatrix), self.writer.attribute(location::NORMAL));
        if self.key.normalize { normalized(xyz(normal)) } else { xyz(normal) }
    }
}

pub fn outputs<'b>(writer: &'b Writer<'_>, key: &'b Key) -> Outputs<'b> {
    if key.is_rectangle {
        return rectangle(writer, key);
    }
    // Passes with different state must give the same depths.
    let precision = writer.b.set_precision(Precision::Exact);
    let mut position = transformed::<4>(writer.number(Number::ObjectToClip), writer.attribute(location::POSITION));
    writer.b.set_precision(precision);
    if key.has_unit_w[1] {
        position[3] = writer.b.f32(1.0);
    }

    let (mut outputs, eye) = (positioned(position), Eye { writer, key });
    for plane in (0..key.clip_planes.len()).filter(|&plane| key.clip_planes[plane]) {
        let [equation] = writer.number(Number::ClipPlane(plane));
        outputs.push((Output::ClipDistance(plane as u8), dot(equation, eye.homogeneous())));
    }
    let colors = match &key.lighting {
        Some(lighting) => lighting::colors(writer, lighting, eye),
        None => vec![writer.attribute(location::COLOR)],
    };
    for (face, color) in colors.into_iter().enumerate() {
        pass(&mut outputs, Varying::Color(face), &color.map(Val::saturate));
    }
    if key.fog.is_some() {
        pass(&mut outputs, Varying::EyeDepth, &[eye.position()[2]]);
    }
    if let Some(points) = key.points {
        let [size, fade] = point_size(points, eye);
        outputs.push((Output::PointSize, size));
        pass(&mut outputs, Varying::Point, &[size, fade]);
    }
    for (index, unit) in key.units.iter().enumerate() {
        if let Some(unit) = unit.filter(|unit| unit.coords != Coords::Sprite) {
            pass(&mut outputs, Varying::TextureCoords(index), &texture_coords(index, unit, eye));
        }
    }
    outputs
}

fn texture_coords(index: usize, unit: UnitKey, eye: Eye<'_>) -> Vec4<'_> {
    let mut coords = eye.writer.attribute(location::TEXTURE_COORDS + index);
    if let Coords::Generated(mode) = unit.coords {
        let normal = eye.normal();
        coords[..3].copy_from_slice(&match mode {
            TexGen::NormalMap => normal,
            TexGen::ReflectionMap => {
                let sight = normalized(eye.position());
                from_fn(|axis| sight[axis] - 2.0 * dot(normal, sight) * normal[axis])
            }
        });
    }
    if unit.has_matrix { transformed(eye.writer.number(Number::TextureMatrix(index)), coords) } else { coords }
}

/// The size to rasterise at, and the factor for alpha.
fn point_size(key: PointKey, eye: Eye<'_>) -> [Val<'_>; 2] {
    let [[mut size, least, greatest, threshold], falloff] = eye.writer.number(Number::Points);
    if key.has_size_array {
        [size] = eye.writer.attribute(location::POINT_SIZE);
    }
    if key.is_attenuated {
        size = size * attenuation(xyz(falloff), dot(eye.position(), eye.position())).rsqrt();
    }
    let (size, opaque) = (size.clamp(least, greatest), size.like(1.0));
    match key.style {
        PointStyle::Aliased => [(size + 0.5).floor(), opaque],
        PointStyle::Smooth => [size.clamp(1.0, falloff[3]) + 1.0, opaque],
        PointStyle::Exact => {
            let ratio = size / threshold;
            if key.fades {
                [size.max(threshold), size.lt(threshold).select(ratio * ratio, opaque)]
            } else {
                [size, opaque]
            }
        }
    }
}

/// The four corners of a strip.
fn rectangle<'b>(writer: &'b Writer<'_>, key: &Key) -> Outputs<'b> {
    let (id, zero) = (writer.input(Input::VertexId, Type::I32), writer.b.f32(0.0));
    let corner =
        |sides: Vec4<'b>| [0, 1].map(|axis| (id & (1i32 << axis)).equals(0).select(sides[axis], sides[axis + 2]));
    let [sides, color] = writer.number(Number::Rectangle);
    let [x, y] = corner(sides);
    let mut outputs = positioned([x, y, zero, zero.like(1.0)]);
    pass(&mut outputs, Varying::Color(0), &color.map(Val::saturate));
    pass(&mut outputs, Varying::EyeDepth, &[zero]);
    for unit in (0..key.units.len()).filter(|&unit| key.units[unit].is_some()) {
        let [crop] = writer.number(Number::Crop(unit));
        pass(&mut outputs, Varying::TextureCoords(unit), &corner(crop));
    }
    outputs
}
