//! OpenCL's built-in functions that only compute on values, built as scalar IR when they are called.
//!
//! The code runs with one work-item in each lane, so it indexes no tables and branches only around
//! rare work. `docs/opencl-builtins.md` gives the accuracy of each function.

#![forbid(unsafe_code)]

mod bits;
mod common;
mod convert;
mod geometric;
mod integer;
mod math;
mod overload;
mod relational;
mod shape;
mod table;

use smallvec::SmallVec;
use tepui_ir::{Alu, Builder, Precision, Type, Val, Vals};

use convert::Conversion;
pub use convert::{Rounding, convert};
pub use shape::{Scalar, Shape};
use table::{Body, Call, FUNCTIONS, Function};

/// The caller converts each argument to its parameter's shape, spreading a scalar over a vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Overload {
    pub params: Vec<Shape>,
    pub result: Shape,
    /// A second result, which the caller stores through one more argument, a pointer.
    pub output: Option<Shape>,
}

/// All the overloads of one name, `convert_*` among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Builtin(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Function(usize),
    Conversion(Conversion),
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Some(Self(match name.strip_prefix("convert_") {
            Some(rest) => Kind::Conversion(Conversion::named(rest)?),
            None => Kind::Function(FUNCTIONS.iter().position(|function| function.name == name)?),
        }))
    }

    /// Whether its last argument is a pointer for [`Overload::output`].
    pub fn has_output(self) -> bool {
        matches!(self.0, Kind::Function(index) if FUNCTIONS[index].form.output.is_some())
    }

    /// `args` leave out the pointer. The error says why none fits.
    pub fn resolve(self, args: &[Shape]) -> Result<Overload, String> {
        match self.0 {
            Kind::Function(index) => FUNCTIONS[index].form.resolve(args),
            Kind::Conversion(conversion) => conversion.resolve(args),
        }
    }

    /// Gives the result's components and then the output's. Under [`tepui_ir::Precision::Relaxed`], the
    /// builder's precision allows the accuracy of `-cl-fast-relaxed-math`.
    pub fn emit<'b>(self, b: &'b Builder, overload: &Overload, args: &[Vals<'b>]) -> Vals<'b> {
        // A rewrite that holds for real numbers would cancel the error terms.
        let precision = b.set_precision(Precision::Exact);
        let call = Call { scalar: overload.params[0].scalar, relaxed: precision == Precision::Relaxed };
        let results = match self.0 {
            Kind::Function(index) => emit_function(&FUNCTIONS[index], call, overload, args),
            Kind::Conversion(conversion) => args[0].iter().map(|&x| conversion.emit(x, call.scalar)).collect(),
        };
        b.set_precision(precision);
        results
    }
}

fn emit_function<'b>(function: &Function, call: Call, overload: &Overload, args: &[Vals<'b>]) -> Vals<'b> {
    let widen = |x: &Val<'b>| match x.ty() {
        Type::F16 if function.widens_halves => x.convert(Alu::FResize, Type::F32),
        _ => *x,
    };
    let args: SmallVec<[Vals<'b>; 3]> = args.iter().map(|arg| arg.iter().map(widen).collect()).collect();
    match function.body {
        Body::Whole(body) => {
            let args: SmallVec<[&[Val<'b>]; 3]> = args.iter().map(|arg| &arg[..]).collect();
            body(call, &args).into_iter().map(|x| fit(x, overload.result)).collect()
        }
        Body::Each(body) => {
            let (mut results, mut outputs) = (Vals::new(), Vals::new());
            for index in 0..overload.result.width.into() {
                let values = body(call, &args.iter().map(|arg| arg[index]).collect::<Vals<'b>>());
                results.push(fit(values[0], overload.result));
                outputs.extend(overload.output.map(|shape| fit(values[1], shape)));
            }
            results.extend(outputs);
            results
        }
    }
}

/// Narrows what was computed in place of a half, and makes truth 1 in a scalar and -1 in a vector.
fn fit(x: Val<'_>, shape: Shape) -> Val<'_> {
    let ty = shape.scalar.ty();
    match x.ty() {
        Type::Bool => x.select(x.builder().constant(ty, if shape.width == 1 { 1 } else { ty.mask() }), 0),
        computed if computed == ty => x,
        _ => x.convert(Alu::FResize, ty),
    }
}
