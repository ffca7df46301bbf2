//! Where things are, and reading and writing scalars and vectors there.

use smallvec::SmallVec;
use tepui_ir::{Action, Alu, MemoryOp, Op, Type, Val, Vals, Variable};
use tepui_syntax::Span;

use super::{Lowerer, registers};
use crate::tree::{Home, VariableId};
use crate::types::Kind;

type Lanes = SmallVec<[u8; 16]>;

/// What an expression comes to.
#[derive(Clone)]
pub enum Operand<'b> {
    Values(Vals<'b>),
    /// An address, and the site of accesses through it.
    Memory(Val<'b>, u32),
    /// Components of a vector in memory.
    Scattered(Val<'b>, u32, Lanes),
    /// Elements of a variable of the given length. One past its end is the fourth of a vector of three.
    Registers(Variable, u8, Lanes),
    /// The one component of a vector of this kind that an index picks.
    Picked(Box<Operand<'b>>, Kind, Val<'b>),
}

impl<'b> Lowerer<'_, 'b> {
    pub(super) fn variable(&mut self, id: VariableId, span: Span) -> Operand<'b> {
        let variable = &self.tree.variables[id];
        let kind = variable.ty.kind;
        match self.locals.get(&id) {
            Some(&Operand::Memory(address, _)) => Operand::Memory(address, self.site(span)),
            Some(known) => known.clone(),
            None if variable.is_addressed || kind.is_aggregate() || !matches!(variable.home, Home::Private) => {
                let object = self.home((self.unit, id));
                Operand::Memory(self.address_of(object), self.site(span))
            }
            None => {
                let storage = self.b.variable(registers(&self.tree.types, kind)[0], kind.width().into());
                let place = Operand::Registers(storage, kind.width(), (0..kind.width()).collect());
                self.locals.entry(id).or_insert(place).clone()
            }
        }
    }

    pub(super) fn displace(&self, address: Val<'b>, offset: u32) -> Val<'b> {
        if offset == 0 { address } else { address + self.size(offset) }
    }

    pub(super) fn index(&self, address: Val<'b>, index: Val<'b>, stride: i32) -> Val<'b> {
        address + if stride == 1 { index } else { index * self.size(stride) }
    }

    pub(super) fn load(&self, address: Val<'b>, site: u32, ty: Type, count: usize) -> Vals<'b> {
        if let Some(values) = self.only_folds.then(|| self.load_constant(address, ty, count)).flatten() {
            return values;
        }
        let op = Op::Memory(MemoryOp { action: Action::Read, object: None, site });
        self.b.inst(op, &[address], &[ty; 16][..count])
    }

    pub(super) fn store(&self, address: Val<'b>, site: u32, values: &[Val<'b>]) {
        let args: SmallVec<[Val<'b>; 17]> = [address].into_iter().chain(values.iter().copied()).collect();
        self.b.inst(Op::Memory(MemoryOp { action: Action::Write, object: None, site }), &args, &[]);
    }

    /// The components `picked` of `whole`, which has the components of `part`.
    pub(super) fn swizzle(&mut self, whole: Operand<'b>, picked: &[u8], part: Kind) -> Operand<'b> {
        let scalar = self.tree.types.component(part);
        let through = |lanes: &[u8]| {
            picked.iter().map(|&lane| lanes.get(usize::from(lane)).map_or(u8::MAX, |&lane| lane)).collect()
        };
        match whole {
            Operand::Values(values) => {
                let zero = || self.b.constant(scalar.ty(), 0);
                Operand::Values(
                    picked.iter().map(|&lane| values.get(usize::from(lane)).copied().unwrap_or_else(zero)).collect(),
                )
            }
            Operand::Memory(address, site) => Operand::Scattered(address, site, picked.into()),
            Operand::Scattered(address, site, lanes) => Operand::Scattered(address, site, through(&lanes)),
            Operand::Registers(variable, length, lanes) => Operand::Registers(variable, length, through(&lanes)),
            Operand::Picked(..) => unreachable!("a scalar has no components"),
        }
    }

    pub(super) fn element(&mut self, whole: Operand<'b>, kind: Kind, index: Val<'b>, part: Kind) -> Operand<'b> {
        match (whole, index.constant()) {
            (Operand::Memory(address, site), _) => {
                Operand::Memory(self.index(address, index, self.tree.types.size_of(part) as i32), site)
            }
            (whole, Some(lane)) => self.swizzle(whole, &[lane.min(u8::MAX.into()) as u8], part),
            (whole, None) => Operand::Picked(Box::new(whole), kind, index),
        }
    }

    /// Each run of consecutive components, with its place among `lanes`.
    fn runs(lanes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
        lanes
            .chunk_by(|a, b| a.checked_add(1) == Some(*b))
            .scan(0, |at, run| Some((std::mem::replace(at, *at + run.len()), run)))
    }

    pub(super) fn read(&mut self, operand: Operand<'b>, kind: Kind) -> Vals<'b> {
        let (b, scalar) = (self.b, self.tree.types.component(kind));
        match operand {
            Operand::Values(values) => values,
            Operand::Memory(address, site) => {
                let mut values = self.load(address, site, scalar.ty(), kind.width().into());
                if kind == Kind::Bool {
                    values[0] = values[0].differs(0);
                }
                values
            }
            Operand::Scattered(address, site, lanes) => {
                let used = || lanes.iter().copied().filter(|&lane| lane != u8::MAX);
                let (first, last) = (used().min().unwrap_or(0), used().max().unwrap_or(0));
                let start = self.displace(address, u32::from(first) * scalar.ty().bytes());
                let values = self.load(start, site, scalar.ty(), usize::from(last - first) + 1);
                lanes.iter().map(|&lane| values[usize::from(lane.min(last) - first)]).collect()
            }
            Operand::Registers(variable, length, lanes) => {
                lanes.iter().map(|&lane| b.get(variable, b.i32(lane.min(length - 1).into()))).collect()
            }
            Operand::Picked(whole, kind, index) => {
                let values = self.read(*whole, kind);
                let pick = |chosen, (lane, &value)| index.equals(lane as u32).select(value, chosen);
                Vals::from_elem(values.iter().enumerate().skip(1).fold(values[0], pick), 1)
            }
        }
    }

    pub(super) fn write(&mut self, place: &Operand<'b>, kind: Kind, values: &[Val<'b>]) {
        let b = self.b;
        match place {
            Operand::Values(_) => unreachable!("only an lvalue is assigned to"),
            &Operand::Memory(address, site) if kind == Kind::Bool => {
                self.store(address, site, &[self.number_of(values[0], Type::I8, 1)]);
            }
            &Operand::Memory(address, site) => self.store(address, site, values),
            Operand::Scattered(address, site, lanes) => {
                for (at, run) in Self::runs(lanes).filter(|(_, run)| run[0] != u8::MAX) {
                    let start =
                        self.displace(*address, u32::from(run[0]) * self.tree.types.component(kind).ty().bytes());
                    self.store(start, *site, &values[at..][..run.len()]);
                }
            }
            Operand::Registers(variable, length, lanes) => {
                for (&lane, &value) in lanes.iter().zip(values).filter(|(lane, _)| *lane < length) {
                    b.set(*variable, b.i32(lane.into()), value);
                }
            }
            Operand::Picked(whole, kind, index) => {
                let old = self.read((**whole).clone(), *kind);
                let pick = |(lane, &old)| index.apply(Alu::IEq, lane as u32).select(values[0], old);
                self.write(whole, *kind, &old.iter().enumerate().map(pick).collect::<Vals<'b>>());
            }
        }
    }
}
