//! The shaders of clears and blits. Each draws the rectangle of the viewport.

use std::sync::{Mutex, PoisonError};

use tepui_ir::{Access, Builder, Dimension, Input, Lookup, Op, Output, Shader, Stage, TextureOp, Type, Val};

use crate::{MAX_COLOR_TARGETS, ProgramDesc, ProgramRef, Result, float_mode};

/// What a device makes of three vertices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It adds the fourth corner.
    Rectangle,
    Triangle,
}

/// How a pixel gets its value from the array in texture slot 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Read {
    /// One lookup, through the sampler.
    Filtered,
    /// Between this layer and the next.
    BetweenLayers,
    /// One lookup in a 3D texture, for a device that cannot take that for an array.
    Volume,
    /// The mean of so many samples.
    Samples(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Write {
    Color,
    Depth,
    /// In place of the depth.
    Stencil,
    /// Nothing, but a pixel is discarded unless its value has [`Uniforms::stencil_bit`].
    StencilBit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Gives each of so many targets its own vector of the uniforms.
    Fill(u8),
    Copy(Read, Write),
}

/// What a [`Kind::Copy`] is told. Points are fractions of the source's size, or texels if it has samples.
#[derive(Clone, Copy, Default, bytemuck::NoUninit)]
#[repr(C)]
pub struct Uniforms {
    /// From a pixel's centre to its point.
    pub scale: [f32; 2],
    pub translate: [f32; 2],
    /// The centres of the source's outermost texels, since its padding must not be filtered in.
    pub low: [f32; 2],
    pub high: [f32; 2],
    /// With [`Read::BetweenLayers`] it has a fraction, and with [`Read::Volume`] it is one.
    pub layer: f32,
    pub first_sample: u32,
    pub stencil_bit: u32,
}

/// Each is compiled when it is first needed.
#[derive(Default)]
pub struct Programs(Mutex<Vec<(Kind, ProgramRef)>>);

impl Programs {
    pub fn get(
        &self,
        kind: Kind,
        shape: Shape,
        create: impl FnOnce(ProgramDesc) -> Result<ProgramRef>,
    ) -> Result<ProgramRef> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, program)) = known.iter().find(|(other, _)| *other == kind) {
            return Ok(program.clone());
        }
        let _mode = float_mode::Guard::new();
        let fragment = match kind {
            Kind::Fill(targets) => fill(targets),
            Kind::Copy(read, write) => copy(read, write),
        };
        let (vertex, captures, capture_strides) = (corners(shape), Vec::new(), Vec::new());
        let program = create(ProgramDesc { vertex, geometry: None, fragment, captures, capture_strides })?;
        known.push((kind, program.clone()));
        Ok(program)
    }
}

/// The first corner, the one above it and the one beside it.
fn corners(shape: Shape) -> Shader {
    let far = if shape == Shape::Rectangle { 1.0 } else { 3.0 };
    let b = Builder::new();
    let vertex = b.param(Type::I32);
    let [x, y] = [2, 1].map(|corner| vertex.equals(corner).select(b.f32(far), -1.0));
    let module = b.finish(&[x, y, b.f32(0.0), b.f32(1.0)]);
    Shader {
        stage: Stage::Vertex,
        inputs: vec![Input::VertexId],
        outputs: (0..4).map(Output::Position).collect(),
        module,
    }
}

fn uniform(b: &Builder, ty: Type, offset: usize) -> Val<'_> {
    b.load(Access::uniform(1), ty, b.i32(0), b.i32(offset as i32))[0]
}

fn colors(targets: u8) -> Vec<Output> {
    debug_assert!(usize::from(targets) <= MAX_COLOR_TARGETS);
    (0..4 * targets).map(|word| Output::Color { target: word / 4, component: word % 4 }).collect()
}

fn fill(targets: u8) -> Shader {
    let (b, outputs) = (Builder::new(), colors(targets));
    let words: Vec<_> = (0..outputs.len()).map(|word| uniform(&b, Type::I32, 4 * word)).collect();
    Shader { stage: Stage::Fragment, inputs: Vec::new(), outputs, module: b.finish(&words) }
}

fn copy(read: Read, write: Write) -> Shader {
    let b = &Builder::new();
    b.set_precision(tepui_ir::Precision::Contract);
    macro_rules! told {
        ($ty:ident $field:ident $([$axis:expr])?) => {
            uniform(b, Type::$ty, std::mem::offset_of!(Uniforms, $field) $(+ 4 * $axis)?)
        };
    }
    let centre = [b.param(Type::F32), b.param(Type::F32)];
    let [x, y] = [0, 1].map(|axis| {
        let point = centre[axis] * told!(F32 scale[axis]) + told!(F32 translate[axis]);
        point.clamp(told!(F32 low[axis]), told!(F32 high[axis]))
    });
    // A colour that is only passed on may be floats or integers.
    let is_passed_on = matches!(read, Read::Filtered | Read::Volume | Read::Samples(1))
        && matches!(write, Write::Color | Write::StencilBit);
    let look_up = |lookup, dimension, operands: [Val<'_>; 4]| {
        let op = TextureOp { lookup, dimension, array: dimension != Dimension::D3, shadow: false, offset: false };
        let args = [b.i32(0), operands[0], operands[1], operands[2], operands[3]];
        let results = b.inst(Op::Texture(op), &args, &[if is_passed_on { Type::I32 } else { Type::F32 }; 4]);
        [0, 1, 2, 3].map(|component| results[component])
    };
    let (layer, filtered) = (told!(F32 layer), |layer| look_up(Lookup::Lod, Dimension::D2, [x, y, layer, b.f32(0.0)]));
    let value = match read {
        Read::Filtered => filtered(layer),
        Read::Volume => look_up(Lookup::Lod, Dimension::D3, [x, y, layer, b.f32(0.0)]),
        Read::BetweenLayers => {
            let (near, far, weight) = (filtered(layer.floor()), filtered(layer.ceil()), layer.fract());
            [0, 1, 2, 3].map(|component| near[component] * (1.0 - weight) + far[component] * weight)
        }
        Read::Samples(count) => {
            let ([x, y, layer], first) = ([x, y, layer].map(Val::to_i32), told!(I32 first_sample));
            let samples = (0..count).map(|step| {
                let sample = look_up(Lookup::Fetch, Dimension::Multisample, [x, y, layer, first + step]);
                if count == 1 { sample } else { sample.map(|value| value * (1.0 / count as f32)) }
            });
            let sum = samples.reduce(|sum, sample| [0, 1, 2, 3].map(|component| sum[component] + sample[component]));
            sum.expect("there is a sample")
        }
    };
    let outputs = match write {
        Write::Color => colors(1),
        Write::Depth | Write::Stencil => vec![Output::Depth],
        Write::StencilBit => {
            b.inst(Op::Discard, &[(value[0] & told!(I32 stencil_bit)).equals(0)], &[]);
            Vec::new()
        }
    };
    let module = b.finish(&value[..outputs.len()]);
    Shader { stage: Stage::Fragment, inputs: vec![Input::FragCoord(0), Input::FragCoord(1)], outputs, module }
}
