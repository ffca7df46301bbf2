//! Finds the objects that each pointer may point into.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use tepui_ir::{Alu, Function, InstData, Object, Op, Value};

/// A pointer into one of more objects than this counts as any other number.
const MAX_CHOICES: usize = 8;

#[derive(Clone, PartialEq, Eq)]
enum Origin {
    /// In order. With none it is a constant, or a choice of them, which may be a null pointer to any object.
    Among(SmallVec<[Object; 2]>),
    Unknown,
}

impl Default for Origin {
    fn default() -> Self {
        Self::Among(SmallVec::new())
    }
}

impl Origin {
    fn merge(&self, other: &Self) -> Self {
        let (Self::Among(first), Self::Among(second)) = (self, other) else { return Self::Unknown };
        let mut all: SmallVec<_> = first.iter().chain(second).copied().collect();
        all.sort_unstable();
        all.dedup();
        if all.len() <= MAX_CHOICES { Self::Among(all) } else { Self::Unknown }
    }
}

pub struct Origins(SecondaryMap<Value, Origin>);

impl Origins {
    pub fn new(function: &Function) -> Self {
        let mut origins = Self(SecondaryMap::new());
        function.params.iter().for_each(|&param| origins.0[param] = Origin::Unknown);
        let flows = function.flows();
        function.settle(&flows, |value| {
            let origin = match function.inst_of(value) {
                Some(inst) => origins.of_inst(function, inst),
                None => flows[value].iter().fold(origins.0[value].clone(), |all, &arg| all.merge(&origins.0[arg])),
            };
            let changed = origins.0[value] != origin;
            origins.0[value] = origin;
            changed
        });
        origins
    }

    /// None, unless the value is a pointer that has been traced.
    pub fn of(&self, value: Value) -> &[Object] {
        if let Origin::Among(objects) = &self.0[value] { objects } else { &[] }
    }

    fn of_inst(&self, function: &Function, inst: &InstData) -> Origin {
        // Taking a whole number from a pointer may be the difference of two pointers.
        let is_index = |value: Value| {
            let op = function.inst_of(value).map(|inst| inst.op);
            function.constant_of(value).is_some() || matches!(op, Some(Op::Alu(Alu::SResize | Alu::UResize | Alu::Shl)))
        };
        let aligns =
            |mask| function.constant_of(mask).is_some_and(|bits| (-4096..0).contains(&function.ty(mask).signed(bits)));
        let is_pointer = |value| !self.of(value).is_empty();
        let pointer = match (inst.op, &inst.args[..]) {
            (Op::AddressOf(object), _) => return Origin::Among([object][..].into()),
            (Op::Alu(Alu::Select), &[_, a, b]) => return self.0[a].merge(&self.0[b]),
            (Op::Alu(Alu::IAdd), &[a, b]) if is_pointer(b) && !is_pointer(a) => b,
            (Op::Alu(Alu::IAdd), &[a, b]) if !is_pointer(b) => a,
            (Op::Alu(Alu::ISub), &[a, b]) if is_index(b) => a,
            (Op::Alu(Alu::And), &[a, b]) if aligns(b) && self.of(a).len() == 1 => a,
            _ => return Origin::Unknown,
        };
        if is_pointer(pointer) { self.0[pointer].clone() } else { Origin::Unknown }
    }
}
