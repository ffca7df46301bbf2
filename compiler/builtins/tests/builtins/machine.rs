//! Runs a built-in function over rows of arguments. Every component is the bits of a `u64`.

use tepui_builtins::{Builtin, Overload, Scalar, Shape};
use tepui_ir::{Access, Alu, Builder, Exit, Lanes, Module, Op, Precision, Type, Val, Vals};
use tepui_translators::{Target, compile};

pub const FLOATS: [Scalar; 3] = [Scalar::Half, Scalar::Float, Scalar::Double];

pub fn one(scalar: Scalar) -> Shape {
    Shape { scalar, width: 1 }
}

#[repr(C, align(64))]
#[derive(Clone)]
struct Line([u8; 64]);

pub struct Machine {
    name: String,
    pub overload: Overload,
    module: Module,
    result_types: Vec<Type>,
}

fn integer_type(ty: Type) -> Type {
    *Type::ALL.iter().find(|each| each.is_int() && each.bits() == ty.bits()).unwrap()
}

fn component_types<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<Type> {
    shapes.into_iter().flat_map(|shape| vec![shape.scalar.ty(); shape.width.into()]).collect()
}

impl Machine {
    pub fn new(name: &str, args: &[Shape]) -> Self {
        Self::with(name, args, Precision::Contract, None)
    }

    /// A `constant` takes the place of the last argument.
    pub fn with(name: &str, args: &[Shape], precision: Precision, constant: Option<f64>) -> Self {
        let builtin = Builtin::named(name).unwrap_or_else(|| panic!("{name} is missing"));
        let overload = builtin.resolve(args).unwrap_or_else(|error| panic!("{name}: {error}"));
        let result_types = component_types([&overload.result].into_iter().chain(&overload.output));
        let b = Builder::new();
        let (input, output, rows) = (b.param(Type::I64), b.param(Type::I64), b.param(Type::I32));
        let (step, lane) = (b.param(Type::I32), b.inst(Op::Lanes(Lanes::Index), &[], &[Type::I32])[0]);
        let first = b.begin_loop(&[b.i32(0)])[0];
        b.exit_if(first.ge(rows), Exit::Break, &[]);
        let place = |row_length: usize, at: usize| ((first + lane) * row_length as u32 + at as u32) * 8;

        let param_types = component_types(&overload.params);
        let mut loaded = param_types.iter().enumerate().map(|(at, &ty)| {
            let bits = b.load(Access::host(8, 1), Type::I64, input, place(param_types.len(), at))[0];
            bits.convert(Alu::UResize, integer_type(ty)).bitcast(ty)
        });
        let mut args: Vec<Vals<'_>> =
            overload.params.iter().map(|param| loaded.by_ref().take(param.width.into()).collect()).collect();
        if let Some(constant) = constant {
            args.last_mut().unwrap().iter_mut().for_each(|arg: &mut Val<'_>| *arg = arg.like(constant));
        }
        b.set_precision(precision);
        let results = builtin.emit(&b, &overload, &args);
        assert_eq!(results.iter().map(|result| result.ty()).collect::<Vec<_>>(), result_types, "{name}");
        for (at, result) in results.iter().enumerate() {
            let bits = result.bitcast(integer_type(result.ty())).convert(Alu::UResize, Type::I64);
            b.store(Access::host(8, 1), output, place(results.len(), at), &[bits]);
        }
        b.end_loop(&[first + step], &[]);
        let mut module = b.finish(&[]);
        tepui_opt::optimize(&mut module);
        Self { name: name.into(), overload, module, result_types }
    }

    /// The rows of results, one after another.
    pub fn run_on(&self, target: Target, input: &[u64]) -> Vec<u64> {
        let row_length = component_types(&self.overload.params).len();
        let rows = input.len() / row_length;
        let padded_rows = rows.next_multiple_of(target.lanes());
        let (mut input, mut output) = (input.to_vec(), vec![0; padded_rows * self.result_types.len()]);
        input.resize(padded_rows * row_length, 0);
        let kernel = compile(&self.module, target).unwrap();
        let mut arena = vec![Line([0; 64]); kernel.arena_size().div_ceil(64)];
        let addresses = [input.as_ptr().expose_provenance(), output.as_mut_ptr().expose_provenance()];
        let args = [addresses[0], addresses[1], rows, target.lanes()].map(|arg| arg as u64);
        // SAFETY: the arena is aligned and large enough, and both buffers hold whole vectors of rows.
        unsafe { kernel.call(args, arena.as_mut_ptr().cast()) };
        output.truncate(rows * self.result_types.len());
        output
    }

    /// The interpreter's results, which every JIT that runs here must match.
    pub fn run(&self, input: &[u64]) -> Vec<u64> {
        let (results, count) = (self.run_on(Target::Interpreter, input), self.result_types.len());
        for target in Target::ALL.into_iter().skip(1).filter(|target| target.is_supported()) {
            for (at, (got, &wanted)) in self.run_on(target, input).into_iter().zip(&results).enumerate() {
                assert!(
                    alike(self.result_types[at % count], got, wanted),
                    "{target:?}: {} {:?} gives {got:x}, not {wanted:x}, in row {}",
                    self.name,
                    self.overload,
                    at / count
                );
            }
        }
        results
    }

    /// Compares every row's results with `wanted` of its arguments. Any NaN is as good as another.
    pub fn check(&self, input: &[u64], wanted: impl Fn(&[u64]) -> Vec<u64>) {
        let rows = input.chunks(component_types(&self.overload.params).len());
        for (args, got) in rows.zip(self.run(input).chunks(self.result_types.len())) {
            let wanted = wanted(args);
            let agrees = |(at, &ty): (usize, &Type)| alike(ty, got[at], wanted[at] & ty.mask());
            assert!(
                self.result_types.iter().enumerate().all(agrees),
                "{} of {} {args:x?} is {got:x?}, not {wanted:x?}",
                self.name,
                self.overload.params[0]
            );
        }
    }
}

fn alike(ty: Type, a: u64, b: u64) -> bool {
    a == b || ty.is_float() && ty.float(a).is_nan() && ty.float(b).is_nan()
}
