//! Generates the two shaders for a key.

mod fragment;
mod lighting;
mod vertex;

use std::array::from_fn;
use std::cell::RefCell;

use tepui_ir::{Access, Builder, Input, Interpolation, Output, Precision, Shader, Stage, Type, Val};
use tepui_pipe::{Device, ProgramDesc, ProgramRef, float_mode};

use super::key::Key;
use super::numbers::Number;
use crate::error::Result;

pub struct Generated {
    pub program: ProgramRef,
    /// The default uniform block, in order.
    pub numbers: Vec<Number>,
    pub attribute_mask: u32,
}

pub fn generate(device: &dyn Device, key: &Key) -> Result<Generated> {
    let _mode = float_mode::Guard::new();
    let numbers = RefCell::default();
    let vertex = Writer::new(&numbers).write(Stage::Vertex, |writer| vertex::outputs(writer, key));
    let fragment = Writer::new(&numbers).write(Stage::Fragment, |writer| fragment::outputs(writer, key));
    let attribute_mask = vertex.inputs.iter().fold(0, |mask, input| match input {
        Input::Attribute { location, .. } => mask | 1 << location,
        _ => mask,
    });
    let desc = ProgramDesc { vertex, geometry: None, fragment, captures: Vec::new(), capture_strides: Vec::new() };
    Ok(Generated { program: device.create_program(desc)?, numbers: numbers.take(), attribute_mask })
}

/// What passes from one stage to the other, with up to four components.
#[derive(Clone, Copy)]
enum Varying {
    /// For the front face or the back.
    Color(usize),
    EyeDepth,
    /// The size at which the point is rasterised, and the factor by which it fades.
    Point,
    TextureCoords(usize),
}

impl Varying {
    fn slot(self, component: usize) -> u16 {
        let vector = match self {
            Self::Color(face) => face,
            Self::EyeDepth => 2,
            Self::Point => 3,
            Self::TextureCoords(unit) => 4 + unit,
        };
        (4 * vector + component) as u16
    }
}

type Outputs<'b> = Vec<(Output, Val<'b>)>;

/// A builder that declares inputs and numbers as they are first read.
struct Writer<'n> {
    b: Builder,
    inputs: RefCell<Vec<Input>>,
    numbers: &'n RefCell<Vec<Number>>,
}

/// Where `item` is in `list`, and whether it had to be added.
fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> (usize, bool) {
    let known = list.iter().position(|each| *each == item);
    list.extend(known.is_none().then_some(item));
    (known.unwrap_or(list.len() - 1), known.is_none())
}

impl<'n> Writer<'n> {
    fn new(numbers: &'n RefCell<Vec<Number>>) -> Self {
        Self { b: Builder::new(), inputs: RefCell::default(), numbers }
    }

    fn write(&self, stage: Stage, body: impl for<'b> FnOnce(&'b Self) -> Outputs<'b>) -> Shader {
        self.b.set_precision(Precision::Relaxed);
        let (outputs, results): (Vec<_>, Vec<_>) = body(self).into_iter().unzip();
        Shader { stage, inputs: self.inputs.take(), outputs, module: self.b.finish(&results) }
    }

    fn input(&self, input: Input, ty: Type) -> Val<'_> {
        match intern(&mut self.inputs.borrow_mut(), input) {
            (_, true) => self.b.param(ty),
            (index, false) => self.b.val(self.b.raw().function.params[index]),
        }
    }

    fn attribute<const N: usize>(&self, location: usize) -> [Val<'_>; N] {
        from_fn(|i| self.input(Input::Attribute { location: location as u8, component: i as u8 }, Type::F32))
    }

    fn varying(&self, varying: Varying, component: usize, is_flat: bool) -> Val<'_> {
        let interpolation = if is_flat { Interpolation::Flat } else { Interpolation::SMOOTH };
        self.input(Input::Varying { slot: varying.slot(component), interpolation }, Type::F32)
    }

    /// All of a number's vectors.
    fn number<const N: usize>(&self, number: Number) -> [[Val<'_>; 4]; N] {
        assert_eq!(N, number.vectors());
        let mut numbers = self.numbers.borrow_mut();
        let (index, _) = intern(&mut numbers, number);
        let first: usize = numbers[..index].iter().map(|earlier| earlier.vectors()).sum();
        from_fn(|vector| {
            let offset = self.b.i32(16 * (first + vector) as i32);
            let values = self.b.load(Access::uniform(4), Type::F32, self.b.i32(0), offset);
            from_fn(|component| values[component])
        })
    }
}

type Vec3<'b> = [Val<'b>; 3];
type Vec4<'b> = [Val<'b>; 4];

fn xyz([x, y, z, _]: Vec4<'_>) -> Vec3<'_> {
    [x, y, z]
}

fn dot<'b, const N: usize>(a: [Val<'b>; N], b: [Val<'b>; N]) -> Val<'b> {
    (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

/// A zero vector stays as it is.
fn normalized(vector: Vec3<'_>) -> Vec3<'_> {
    let scale = dot(vector, vector).max(f32::MIN_POSITIVE).rsqrt();
    vector.map(|part| part * scale)
}

/// The constant, linear and quadratic terms of an attenuation, at a distance that is given squared.
fn attenuation<'b>([constant, linear, quadratic]: Vec3<'b>, square: Val<'b>) -> Val<'b> {
    constant + linear * square.sqrt() + quadratic * square
}
