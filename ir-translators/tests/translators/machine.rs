//! The targets as the tests see them. A test's kernel takes the addresses of its input and its output.

use tepui_ir::{Builder, Lanes, Module, Op, Type, Val};
use tepui_translators::{Kernel, Target, compile, interpret};

pub const LANE_COUNTS: [usize; 2] = [8, 16];

#[repr(C, align(64))]
#[derive(Clone, Copy)]
struct Line([u8; 64]);

pub struct Machine {
    pub target: Target,
    kernel: Kernel,
    arena: Vec<Line>,
}

impl Machine {
    /// The interpreter, then the JIT with as many lanes. One that cannot run here must still compile.
    pub fn all(module: &Module, lanes: usize) -> Vec<Self> {
        let mut machines = vec![Self::interpreter(module, lanes)];
        for target in Target::ALL.into_iter().skip(1).filter(|target| target.lanes() == lanes) {
            let kernel = compile(module, target).unwrap_or_else(|error| panic!("{error}\n{module}"));
            machines.extend(target.is_supported().then(|| Self::new(target, kernel)));
        }
        machines
    }

    pub fn interpreter(module: &Module, lanes: usize) -> Self {
        Self::new(Target::Interpreter, interpret(module, lanes).unwrap())
    }

    /// The arena starts dirty, and has a line to spare that must stay as it is.
    fn new(target: Target, kernel: Kernel) -> Self {
        Self { target, arena: vec![Line([0xa5; 64]); kernel.arena_size().div_ceil(64) + 1], kernel }
    }

    pub fn run(&mut self, input: &[u32], output: &mut [u32], [a, b]: [u64; 2]) -> u32 {
        self.call([input.as_ptr().expose_provenance() as u64, output.as_mut_ptr().expose_provenance() as u64, a, b])
    }

    pub fn call(&mut self, args: [u64; 4]) -> u32 {
        // SAFETY: the arena is aligned and large enough, and each test's kernel stays inside its buffers.
        let result = unsafe { self.kernel.call(args, self.arena.as_mut_ptr().cast()) };
        assert_eq!(self.arena.last().unwrap().0, [0xa5; 64], "{:?} wrote past its arena", self.target);
        result
    }
}

pub fn lane_index(b: &Builder) -> Val<'_> {
    b.inst(Op::Lanes(Lanes::Index), &[], &[Type::I32])[0]
}

/// Equal to the bit, or both NaNs.
pub fn alike(ty: Type, a: u64, b: u64) -> bool {
    a == b || ty.is_float() && ty.float(a).is_nan() && ty.float(b).is_nan()
}
