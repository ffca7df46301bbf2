//! A geometry shader that draws what Vulkan cannot: the outlines of quads and polygons, edge flags, and wide lines on
//! a device that has none.

use std::mem::offset_of;

use tepui_ir::{Builder, GeometryShader, Input, Interpolation, Op, Output, Primitive, Shader, Stage, Type, Val};

use tepui_opt::CLIP_POSITION_SLOTS;

use super::lower::{driver_word, expand};
use super::varyings::{lay_out, source};
use super::{DriverWords, Linked, Redraw, Shape};

/// Slots that no program has.
const FACING_SLOT: u16 = u16::MAX - 4;
const PRIMITIVE_SLOT: u16 = u16::MAX - 5;
/// In place of [`CLIP_POSITION_SLOTS`], since a band's corners lie beside its axis.
const AXIS_SLOTS: [u16; 3] = [u16::MAX - 8, u16::MAX - 7, u16::MAX - 6];

/// The same program, with that shader between its two.
pub(super) fn insert(program: &Linked, redraw: Redraw) -> Linked {
    let mut fragment = program.fragment.clone();
    let flat = |slot| [(Input::Varying { slot, interpolation: Interpolation::Flat }, Type::I32)];
    if fragment.inputs.contains(&Input::FrontFacing) {
        tepui_opt::replace_input(&mut fragment, Input::FrontFacing, flat(FACING_SLOT), |[facing]| facing.differs(0));
    }
    if fragment.inputs.contains(&Input::PrimitiveId) {
        tepui_opt::replace_input(&mut fragment, Input::PrimitiveId, flat(PRIMITIVE_SLOT), |[number]| number);
    }
    for input in &mut fragment.inputs {
        if let Input::Varying { slot, .. } = input
            && let Some(axis) = CLIP_POSITION_SLOTS.iter().position(|each| each == slot)
        {
            *slot = AXIS_SLOTS[axis];
        }
    }
    let geometry = build(&program.vertex, &fragment, redraw);
    let (corners, varyings) = (lay_out(&geometry.shader, &[]), lay_out(&fragment, &[]));
    Linked { geometry: Some(geometry), fragment, corners, varyings, ..program.clone() }
}

#[derive(Clone)]
struct Corner<'b> {
    position: [Val<'b>; 4],
    /// The vertex shader's other outputs.
    rest: Vec<Val<'b>>,
    edge_flag: Option<Val<'b>>,
}

/// What the shader is given.
struct Receiver<'b> {
    b: &'b Builder,
    vertex: &'b Shader,
    inputs: Vec<Input>,
}

impl<'b> Receiver<'b> {
    fn output(&mut self, corner: u8, output: Output) -> Option<Val<'b>> {
        let function = self.vertex.module.main();
        let index = self.vertex.outputs.iter().position(|&each| each == output)?;
        self.inputs.push(Input::Corner { corner, output });
        Some(self.b.param(function.ty(function.body.args[index])))
    }

    fn position(&mut self, corner: u8) -> [Val<'b>; 4] {
        [0, 1, 2, 3].map(|axis| self.output(corner, Output::Position(axis)).unwrap_or(self.b.f32(0.0)))
    }

    /// Each of `passed` is an output, and the corner that provides it if that is always the same.
    fn corner(&mut self, corner: u8, passed: &[(Output, Option<u8>)]) -> Corner<'b> {
        Corner {
            position: self.position(corner),
            rest: passed.iter().filter_map(|&(output, from)| self.output(from.unwrap_or(corner), output)).collect(),
            edge_flag: self.output(corner, Output::EdgeFlag),
        }
    }
}

fn build(vertex: &Shader, fragment: &Shader, Redraw { outlines, shape }: Redraw) -> GeometryShader {
    let (b, places): (_, &[u8]) = (&Builder::new(), if outlines { &[0, 2, 4] } else { &[0, 1] });
    let is_flat = |output| fragment.inputs.iter().any(|&input| source(input) == Some((output, Interpolation::Flat)));
    let passed = vertex.outputs.iter().filter(|output| !matches!(output, Output::Position(_) | Output::EdgeFlag));
    let passed: Vec<_> = passed.map(|&output| (output, places.last().copied().filter(|_| is_flat(output)))).collect();

    let mut receiver = Receiver { b, vertex, inputs: vec![Input::PrimitiveId] };
    let number = b.param(Type::I32);
    let corners: Vec<_> = places.iter().map(|&place| receiver.corner(place, &passed)).collect();
    if outlines {
        let marks = [1, 3, 5].map(|place| receiver.position(place));
        outline(corners, marks, shape, number);
    } else {
        Pen { shape, facing: b.i32(1), number }.edge(&corners[0], &corners[1], b.bool(true));
    }

    let own = [FACING_SLOT, PRIMITIVE_SLOT].into_iter().chain(AXIS_SLOTS).map(Output::Varying);
    let outputs = (0..4).map(Output::Position).chain(own).chain(passed.iter().map(|&(output, _)| output)).collect();
    let mut module = b.finish(&[]);
    expand(&mut module);
    let edges = if outlines { 3 } else { 1 };
    GeometryShader {
        shader: Shader { stage: Stage::Geometry, inputs: receiver.inputs, outputs, module },
        input: if outlines { Primitive::TriangleWithAdjacency } else { Primitive::Line },
        output: shape.primitive(),
        max_vertices: edges * [1, 2, 4][shape as usize],
        invocations: 1,
    }
}

fn float(b: &Builder, offset: usize) -> Val<'_> {
    driver_word(b, Type::F32, offset)
}

fn viewport_scale(b: &Builder) -> [Val<'_>; 2] {
    [0, 4].map(|past| float(b, offset_of!(DriverWords, viewport_scale) + past).abs())
}

/// An edge is hidden if its mark, the vertex that is adjacent to it, is where it starts.
fn outline<'b>(mut corners: Vec<Corner<'b>>, marks: [[Val<'b>; 4]; 3], shape: Shape, number: Val<'b>) {
    let (b, positions) = (number.builder(), [0, 1, 2].map(|corner| corners[corner].position));
    // Minors of the homogeneous coordinates give the facing and the slopes without clipping.
    let minor = |[x, y, w]: [usize; 3]| {
        let term = |first: usize| {
            let [p, q, r] = [0, 1, 2].map(|step| positions[(first + step) % 3]);
            p[w] * (q[x] * r[y] - r[x] * q[y])
        };
        term(0) + term(1) + term(2)
    };
    let (area, [width, height]) = (minor([0, 1, 3]), viewport_scale(b));
    let rise = (minor([2, 1, 3]).abs() / width).max(minor([0, 2, 3]).abs() / height);
    let slope = area.equals(0.0).select(b.f32(0.0), rise / area.abs());
    let offset = slope * float(b, offset_of!(DriverWords, offset_factor)) + float(b, offset_of!(DriverWords, offset));
    for Corner { position: [_, _, z, w], .. } in &mut corners {
        *z = (*z + offset * *w).clamp(z.min(-*w), z.max(*w));
    }

    let is_front = (area * float(b, offset_of!(DriverWords, front_sign))).ge(0.0);
    let flags = driver_word(b, Type::I32, offset_of!(DriverWords, outline_flags));
    let has = |flag: Val<'b>| (flags & flag).differs(0);
    let face = is_front.select(b.i32(DriverWords::DRAWS_FRONT), DriverWords::DRAWS_BACK);
    let pen = Pen { shape, facing: is_front.select(b.i32(1), 0), number };
    b.if_then(has(face), || {
        let mut was_drawn = b.bool(false);
        for (edge, mark) in marks.into_iter().enumerate() {
            let (from, to) = (&corners[edge], &corners[(edge + 1) % 3]);
            let moved = positions[edge].into_iter().zip(mark).map(|(start, mark)| start.bits().differs(mark.bits()));
            let mut is_drawn = moved.fold(b.bool(false), |any, moved| any | moved);
            if let Some(flag) = from.edge_flag {
                is_drawn = is_drawn & (flag.differs(0.0) | !has(b.i32(DriverWords::OBEYS_EDGE_FLAGS)));
            }
            b.if_then(is_drawn, || pen.edge(from, to, !was_drawn));
            was_drawn = is_drawn;
        }
    });
}

struct Pen<'b> {
    shape: Shape,
    facing: Val<'b>,
    number: Val<'b>,
}

impl<'b> Pen<'b> {
    fn emit(&self, corner: &Corner<'b>, position: [Val<'b>; 4]) {
        let [x, y, _, w] = corner.position;
        let values = [&position[..], &[self.facing, self.number, x, y, w], &corner.rest].concat();
        self.number.builder().inst(Op::Emit(0), &values, &[]);
    }

    /// Unless it `starts` a strip it joins the last, so that a stipple runs on.
    fn edge(&self, from: &Corner<'b>, to: &Corner<'b>, starts: Val<'b>) {
        let b = self.number.builder();
        let end_strip = || b.inst(Op::EndStrip(0), &[], &[]);
        match self.shape {
            Shape::Point => self.emit(from, from.position),
            Shape::Line => {
                b.if_then(starts, || {
                    end_strip();
                    self.emit(from, from.position);
                });
                self.emit(to, to.position);
            }
            Shape::Band => {
                let (p, q, scale) = (from.position, to.position, viewport_scale(b));
                let [dx, dy] = [0, 1].map(|axis| ((q[axis] * p[3] - p[axis] * q[3]) * scale[axis]).abs());
                let half = float(b, offset_of!(DriverWords, band_width)) * 0.5;
                // It grows along the minor axis.
                let (is_steep, none) = (dx.lt(dy), b.f32(0.0));
                let step = [is_steep.select(half / scale[0], none), is_steep.select(none, half / scale[1])];
                for (corner, side) in [(from, -1.0), (from, 1.0), (to, -1.0), (to, 1.0)] {
                    let [x, y, z, w] = corner.position;
                    self.emit(corner, [x + step[0] * w * side, y + step[1] * w * side, z, w]);
                }
                end_strip();
            }
        }
    }
}
