//! Turns scheduled instructions into the hardware's, once their registers have GPRs.

use super::allocate::Allocation;
use super::arrays::INDEXED_SLOTS;
use super::group::{Place, operands};
use super::inst::{Inst, Kind, Scratch, Store};
use super::kcache::selector;
use super::operand::{Array, Reg, Src, Value};
use super::schedule::{Clause, Packed};
use super::shader::Shader;
use crate::{
    Access, Alu, AluClause, AluOp, Cf, Dst, Export, Fetch, Format, Generation, Group, IndexMode, Kcache, MemRead,
    MemReadOp, MemWrite, MemWriteOp, NumFormat, Rat, Select, Swizzled, find_bank_swizzles,
};

pub struct Lowering<'a> {
    pub shader: &'a Shader,
    pub chans: &'a [Option<u8>],
    pub allocation: &'a Allocation,
    /// Whether anything waits for stores.
    pub acknowledges: bool,
}

pub enum Lowered {
    Fetches(Vec<Fetch>),
    Cf(Cf),
}

impl Lowering<'_> {
    fn gpr(&self, reg: Reg) -> u8 {
        self.allocation.gprs[reg.index()]
    }

    fn chan(&self, reg: Reg) -> u8 {
        self.chans[reg.index()].unwrap_or(0)
    }

    fn element(&self, array: Array, offset: u32) -> (u8, u8) {
        let data = self.shader.arrays[array.0];
        (self.allocation.array_bases[array.0] + offset.min(data.len - 1) as u8, data.chan)
    }

    pub fn clause(&self, insts: &[Inst], clause: &Clause) -> AluClause {
        let locks = clause.lines.locks();
        let groups = clause.groups.iter().map(|group| self.group(insts, group, &locks)).collect();
        let kcache = std::array::from_fn(|set| locks.get(set).copied().unwrap_or_default());
        AluClause { kcache, groups, ..AluClause::default() }
    }

    fn group(&self, insts: &[Inst], packed: &Packed, locks: &[Kcache]) -> Group {
        let generation = self.shader.chip.generation();
        let mut group = Group::default();
        if packed.members.is_empty() {
            group.slots[0] = Some(Alu::new(AluOp::Nop, Dst::masked(0), &[]));
        }
        for &(node, seat) in &packed.members {
            let inst = &insts[node as usize];
            let srcs = operands(inst, &packed.forwarded, &mut group.literals, |place| match place {
                Place::Reg(reg) => crate::Src::gpr(self.gpr(reg), self.chan(reg)),
                Place::Constant { buffer, index, chan } => crate::Src::new(selector(locks, buffer, index), chan),
                Place::Element { array, offset, relative } => {
                    let (gpr, chan) = self.element(array, offset);
                    crate::Src { rel: relative, ..crate::Src::gpr(gpr, chan) }
                }
            });
            inst.occupy(inst.footprint(generation), seat, &srcs, &mut group.slots);
            let stored = inst.results(seat).filter(|result| packed.stored >> result.slot & 1 != 0);
            for result in stored {
                let dst = Dst::gpr(self.gpr(result.reg), self.chan(result.reg));
                group.slots[result.slot].iter_mut().for_each(|alu| alu.dst = dst);
            }
            let alu = group.slots[seat.slot()].as_mut().expect("it has just taken its seat");
            if let Kind::Set { array, offset } = inst.kind {
                let (gpr, chan) = self.element(array, offset);
                alu.dst = Dst { rel: inst.address().is_some(), ..Dst::gpr(gpr, chan) };
            } else if alu.op == AluOp::MovaGprInt {
                alu.index_mode = IndexMode::Loop;
            }
        }
        let swizzles = find_bank_swizzles(generation, &group.slots).expect("the scheduler found ports for the group");
        for (slot, swizzle) in group.slots.iter_mut().zip(swizzles) {
            slot.iter_mut().for_each(|alu| alu.bank_swizzle = swizzle);
        }
        group
    }

    fn source(&self, lanes: &[Src], undefined: Select) -> Swizzled {
        let select = |lane: usize| match lanes.get(lane).map(|src| src.value) {
            Some(Value::Reg(reg)) => Select::XYZW[usize::from(self.chan(reg))],
            Some(Value::Literal(0)) => Select::Zero,
            Some(Value::Literal(_)) => Select::One,
            _ => undefined,
        };
        Swizzled::new(self.gpr_of(lanes.iter().filter_map(|src| src.reg())), std::array::from_fn(select))
    }

    fn gpr_of(&self, mut bundled: impl Iterator<Item = Reg>) -> u8 {
        bundled.next().map_or(0, |reg| self.gpr(reg))
    }

    fn fetch(&self, template: Fetch, lanes: &[Src], dsts: &[Option<Reg>]) -> Fetch {
        let src = self.source(lanes, Select::Zero);
        let (src_gpr, src_chan) = (src.gpr, src.select[0].chan().unwrap_or(0));
        let destination = |parts: Swizzled| {
            let mut dst = Swizzled::new(self.gpr_of(dsts.iter().flatten().copied()), [Select::Mask; 4]);
            for (reg, part) in dsts.iter().zip(parts.select) {
                reg.iter().for_each(|&reg| dst.select[usize::from(self.chan(reg))] = part);
            }
            dst
        };
        match template {
            Fetch::Tex(tex) => Fetch::Tex(crate::Tex { src, dst: destination(tex.dst), ..tex }),
            Fetch::Gds(gds) => Fetch::Gds(crate::Gds { src, dst: destination(gds.dst), ..gds }),
            Fetch::Vtx(vtx) => Fetch::Vtx(crate::Vtx { src_gpr, src_chan, dst: destination(vtx.dst), ..vtx }),
            Fetch::Mem(mem) => Fetch::Mem(MemRead { src_gpr, src_chan, dst: destination(mem.dst), ..mem }),
        }
    }

    fn access(&self, template: Access, data: &[Src], index: &[Src]) -> Access {
        let defined =
            (0..).zip(data).filter(|(_, src)| src.reg().is_some()).fold(0, |mask, (lane, _)| mask | 1 << lane);
        Access {
            gpr: self.source(data, Select::Mask).gpr,
            mask: if template.mask == 0 { defined } else { template.mask },
            indexed: index.iter().any(|src| src.reg().is_some()),
            index_gpr: self.source(index, Select::Mask).gpr,
            ..template
        }
    }

    fn scratch(&self, scratch: Scratch, ack: bool, data: &[Src], index: &[Src]) -> MemWrite {
        let array_size = (self.shader.scratch_slots.min(INDEXED_SLOTS) - 1) as u16;
        let access = self.access(Access { ack, elem_size: 3, array_size, ..Access::default() }, data, index);
        MemWrite { op: MemWriteOp::Scratch, array_base: scratch.slot.unwrap_or(0), access }
    }

    pub fn single(&self, inst: &Inst) -> Lowered {
        let generation = self.shader.chip.generation();
        let (data, index) = inst.srcs.split_at(inst.srcs.len().min(4));
        let ack = self.acknowledges;
        let store = |cf: Cf| Lowered::Cf(Cf { mark: ack && generation >= Generation::Evergreen, ..cf });
        match inst.kind {
            Kind::Fetch { ref steps, .. } => {
                let dsts = |step| if step + 1 == steps.len() { &inst.dsts[..] } else { &[] };
                let steps = steps.iter().zip(inst.srcs.chunks(4)).enumerate();
                Lowered::Fetches(
                    steps.map(|(step, (&template, lanes))| self.fetch(template, lanes, dsts(step))).collect(),
                )
            }
            Kind::Export { kind, base } => {
                let src = self.source(data, Select::Mask);
                Lowered::Cf(Export { kind, array_base: base, src, elem_size: 3, ..Export::default() }.into())
            }
            Kind::Store(Store::Rat(rat)) => {
                store(Rat { access: self.access(Access { ack, ..rat.access }, data, index), ..rat }.into())
            }
            Kind::Store(Store::Mem(mem)) => {
                Lowered::Cf(MemWrite { access: self.access(mem.access, data, index), ..mem }.into())
            }
            Kind::Signal(flow) => Lowered::Cf(flow.into()),
            Kind::Spill(to) => store(self.scratch(to, ack, data, index).into()),
            Kind::Reload { from, in_place: true } => {
                let results: Vec<Src> = inst.writes().map(Into::into).collect();
                Lowered::Cf(self.scratch(from, true, &results, data).into())
            }
            Kind::Reload { from, .. } => {
                let MemWrite { array_base, access: Access { indexed, array_size, elem_size, .. }, .. } =
                    self.scratch(from, false, &[], data);
                let format = Format { data: Format::DWORDS[3], number: NumFormat::Int, ..Format::default() };
                let op = MemReadOp::Scratch;
                let read = MemRead {
                    op,
                    indexed,
                    array_base,
                    array_size,
                    elem_size,
                    format,
                    uncached: true,
                    ..MemRead::default()
                };
                Lowered::Fetches(vec![self.fetch(Fetch::Mem(read), data, &inst.dsts)])
            }
            _ => unreachable!("ALU instructions are in clauses"),
        }
    }
}
