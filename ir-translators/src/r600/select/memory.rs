//! Constant buffers, the pool of a kernel's buffers, the local data share, and writes to images.

use tepui_ir::{Access, Action, Atomic, InstData, MemoryOp, Op, Storage};
use tepui_r600::backend::{Src, Store};
use tepui_r600::{AluOp, Fetch, FetchType, Format, Generation, NumFormat, Rat, RatOp, RatPath, Vtx};

use super::{Selector, vector};
use crate::r600::{DRIVER_BUFFER, DriverWord, MAX_CONSTANT_BUFFER_SIZE, POOL_RAT, POOL_RESOURCE, RETURN_RESOURCE};
use crate::r600::{MAX_WRITTEN_IMAGES, RING_RESOURCE, check_limit, intern};
use crate::translator::{Error, Result};

fn constant(buffer: u8, word: usize) -> Src {
    Src::constant(buffer, (word / 4) as u16, (word % 4) as u8)
}

/// Without a result and with one: in the local data share, and then in a RAT.
fn atomic_forms(op: Atomic) -> ([AluOp; 2], [RatOp; 2]) {
    use AluOp::*;
    match op {
        Atomic::Add => ([LdsAdd, LdsAddRet], [RatOp::Add, RatOp::AddRtn]),
        Atomic::And => ([LdsAnd, LdsAndRet], [RatOp::And, RatOp::AndRtn]),
        Atomic::Or => ([LdsOr, LdsOrRet], [RatOp::Or, RatOp::OrRtn]),
        Atomic::Xor => ([LdsXor, LdsXorRet], [RatOp::Xor, RatOp::XorRtn]),
        Atomic::SMin => ([LdsMinInt, LdsMinIntRet], [RatOp::MinInt, RatOp::MinIntRtn]),
        Atomic::SMax => ([LdsMaxInt, LdsMaxIntRet], [RatOp::MaxInt, RatOp::MaxIntRtn]),
        Atomic::UMin => ([LdsMinUint, LdsMinUintRet], [RatOp::MinUint, RatOp::MinUintRtn]),
        Atomic::UMax => ([LdsMaxUint, LdsMaxUintRet], [RatOp::MaxUint, RatOp::MaxUintRtn]),
        Atomic::Exchange => ([LdsWrite, LdsXchgRet], [RatOp::XchgRtn; 2]),
        Atomic::CompareExchange => ([LdsCmpStore, LdsCmpXchgRet], [RatOp::CmpxchgInt, RatOp::CmpxchgIntRtn]),
    }
}

impl Selector<'_> {
    pub(super) fn read_constants(&mut self, access: Access, inst: &InstData) -> Result {
        let buffer = self.function.constant_of(inst.args[0]).filter(|_| access.bytes == 4);
        let buffer = buffer.ok_or_else(|| Error::unsupported(inst.op))? as u8;
        if buffer == RING_RESOURCE {
            self.fetch_words((buffer, access.displacement as u16), self.source(inst.args[1]), inst, false);
            return Ok(());
        }
        let start = self.function.constant_of(inst.args[1]).map(|offset| offset + access.displacement as u64);
        match start.filter(|start| start + u64::from(access.size()) <= MAX_CONSTANT_BUFFER_SIZE.into()) {
            Some(start) => self.define(inst.results(), (start as usize / 4..).map(|word| constant(buffer, word))),
            None => {
                self.bindings.fetched_buffers |= 1 << buffer;
                let address = self.displaced(self.source(inst.args[1]), access.displacement as u32);
                self.fetch_words((buffer, 0), address, inst, false);
            }
        }
        Ok(())
    }

    fn displaced(&mut self, address: Src, bytes: u32) -> Src {
        if bytes == 0 { address } else { self.op(AluOp::AddInt, &[address, Src::literal(bytes)]) }
    }

    /// A fetch of at most `bytes` from a buffer, at exactly the index that it is given.
    pub(super) fn buffer_fetch(&self, buffer: u8, bytes: u8) -> Vtx {
        let mega_fetch = self.chip.generation() != Generation::Cayman;
        let mega_fetch_count = if mega_fetch { bytes - 1 } else { 0 };
        Vtx { buffer, fetch_type: FetchType::NoIndexOffset, mega_fetch, mega_fetch_count, ..Vtx::default() }
    }

    fn fetch_words(&mut self, (buffer, offset): (u8, u16), index: Src, inst: &InstData, ordered: bool) {
        let count = inst.results().len();
        let format = Format { data: Format::DWORDS[count - 1], number: NumFormat::Int, ..Format::default() };
        let vtx = Vtx { offset, format, ..self.buffer_fetch(buffer, 4 * count as u8) };
        let words = self.b.fetch(&[(Fetch::Vtx(vtx), vector(&[index]))], ordered);
        self.define(inst.results(), words);
    }

    fn is_local(&self, op: MemoryOp) -> bool {
        let data = op.object.and_then(|object| self.objects?.get(object));
        data.is_some_and(|data| matches!(data.storage, Storage::Local | Storage::Bound { local: true, .. }))
    }

    /// Reports of faults do not count, since no kernel reads them.
    pub(super) fn finds_pool_write(&self) -> bool {
        let mut found = false;
        self.function.body.for_each_inst(|inst| {
            if let Op::Memory(op @ MemoryOp { object: Some(object), action, .. }) = self.function.insts[inst].op {
                found |= action != Action::Read
                    && !self.is_local(op)
                    && self.objects.is_some_and(|all| all.is_valid(object));
            }
        });
        found
    }

    pub(super) fn access(&mut self, op: MemoryOp, inst: &InstData) {
        let (address, values) = (self.source(inst.args[0]), self.sources(&inst.args[1..]));
        if self.is_local(op) {
            return self.access_local(op.action, address, &values, inst);
        }
        let is_cayman = self.chip.generation() == Generation::Cayman;
        let (path, op, data) = match op.action {
            Action::Read => return self.fetch_words((POOL_RESOURCE, 0), address, inst, self.writes_pool),
            Action::Write => {
                (RatPath::Cacheless, if is_cayman { RatOp::StoreDword } else { RatOp::StoreRaw }, vector(&values))
            }
            Action::Atomic(op) => {
                let (forms, mut data) = (atomic_forms(op).1, vector(&values[..1]));
                let op = forms[usize::from(self.uses[inst.result()] > 0)];
                data[if is_cayman { 2 } else { 3 }] = vector(&values)[1];
                if op == forms[1] {
                    data[1] = self.return_slot();
                }
                (RatPath::Cached, op, data)
            }
        };
        let word = self.op(AluOp::LshrInt, &[address, Src::literal(2)]);
        // An atomic takes the whole register, and a store only the lanes that it has.
        let access = tepui_r600::Access { mask: if path == RatPath::Cached { 0xf } else { 0 }, ..Default::default() };
        self.b.store(Store::Rat(Rat { path, op, access, id: POOL_RAT, ..Rat::default() }), data, vector(&[word]));
        if inst.results().any(|result| self.uses[result] > 0) {
            self.fetch_words((RETURN_RESOURCE, 0), data[1], inst, true);
        }
    }

    /// The work-item's number in the whole dispatch.
    fn return_slot(&mut self) -> Src {
        self.returns_atomics = true;
        let ids = self.sources(&self.function.params);
        let extents = [DriverWord::LocalSize, DriverWord::GroupCount].into_iter().flat_map(|word| [0, 1, 2].map(word));
        ids[..5].iter().copied().zip(extents.collect::<Vec<_>>()).rfold(ids[5], |outer, (id, extent)| {
            let extent = constant(DRIVER_BUFFER, intern(&mut self.bindings.driver_words, extent));
            let scaled = self.op(AluOp::MulloInt, &[outer, extent]);
            self.op(AluOp::AddInt, &[scaled, id])
        })
    }

    fn access_local(&mut self, action: Action, address: Src, values: &[Src], inst: &InstData) {
        match action {
            Action::Read => {
                for (offset, result) in (0..).step_by(4).zip(inst.results()) {
                    let address = self.displaced(address, offset);
                    self.sources[result] = self.b.lds(AluOp::LdsReadRet, &[address]).map(Src::from);
                }
            }
            Action::Write => {
                for (offset, &value) in (0..).step_by(4).zip(values) {
                    let address = self.displaced(address, offset);
                    self.b.lds(AluOp::LdsWrite, &[address, value]);
                }
            }
            Action::Atomic(op) => {
                let op = atomic_forms(op).0[usize::from(self.uses[inst.result()] > 0)];
                // What is expected comes before what is stored.
                let operands: Vec<Src> = [address].into_iter().chain(values.iter().rev().copied()).collect();
                self.sources[inst.result()] = self.b.lds(op, &operands).map(Src::from);
            }
        }
    }

    pub(super) fn write_image(&mut self, inst: &InstData) -> Result {
        let image = self.function.constant_of(inst.args[0]).expect("lowering fixes it") as u32;
        let index = intern(&mut self.written_images, image);
        check_limit(index + 1, MAX_WRITTEN_IMAGES, "images to write")?;
        let rat =
            Rat { path: RatPath::Cached, op: RatOp::StoreTyped, id: POOL_RAT + 1 + index as u8, ..Rat::default() };
        self.b.store(Store::Rat(rat), vector(&self.sources(&inst.args[4..])), vector(&self.sources(&inst.args[1..4])));
        Ok(())
    }
}
