//! The back end's input: machine instructions over scalar virtual registers, each written once.
//!
//! Any [`Src`] may stand anywhere, and what nothing needs costs nothing. `flow.rs` has the control flow.

use std::array;

use super::allocate::FIRST_TEMPORARY;
use super::flow::Frame;
use super::inst::{Inst, Kind, Modifiers, Role, Store};
use super::operand::{Array, Reg, Src, Value};
use super::shader::{ArrayData, Block, Input, Shader};
use super::{CompileError, Compiled};
use crate::{AluOp, Chip, ExportKind, Fetch, Flow, FlowOp};

/// A sum reads all its operands at once as far as spilling is concerned, so it must be short.
pub const MAX_TERMS: usize = 16;

pub struct Builder {
    pub(super) shader: Shader,
    pub(super) frames: Vec<Frame>,
}

impl Builder {
    pub fn new(chip: Chip) -> Self {
        let shader = Shader {
            chip,
            blocks: vec![Block::default()],
            regs: 0,
            inputs: Vec::new(),
            input_gprs: 0,
            gpr_limit: FIRST_TEMPORARY,
            calls_fetch_shader: false,
            arrays: Vec::new(),
            scratch_slots: 0,
            spill_slots: 0,
            spilled: 0,
        };
        Self { shader, frames: Vec::new() }
    }

    /// What does not fit in so many GPRs goes to scratch memory.
    pub fn limit_gprs(&mut self, limit: u32) {
        self.shader.gpr_limit = limit.min(FIRST_TEMPORARY.into()) as u8;
    }

    /// Schedules the shader and allocates its registers.
    pub fn finish(self) -> Result<Compiled, CompileError> {
        assert!(self.frames.is_empty(), "an `if` or a loop is still open");
        super::compile(self.shader)
    }

    pub(super) fn push(&mut self, inst: Inst) {
        self.block().insts.push(inst);
    }

    pub(super) fn block(&mut self) -> &mut Block {
        self.shader.blocks.last_mut().expect("there is always an open block")
    }

    fn define<const N: usize>(&mut self, kind: Kind, srcs: &[Src]) -> [Reg; N] {
        let dsts = array::from_fn(|_| self.shader.reg());
        self.push(Inst::new(kind, srcs, &dsts.map(Some)));
        dsts
    }

    /// What a channel of a GPR holds at the start. The GPR counts as used even if nothing reads it.
    pub fn input(&mut self, gpr: u8, chan: u8) -> Reg {
        self.shader.input_gprs = self.shader.input_gprs.max(u32::from(gpr) + 1);
        if let Some(input) = self.shader.inputs.iter().find(|input| (input.gpr, input.chan) == (gpr, chan)) {
            return input.reg;
        }
        let reg = self.shader.reg();
        self.shader.inputs.push(Input { reg, gpr, chan });
        reg
    }

    /// Starts the program with `CALL_FS`, after which the inputs are in place.
    pub fn call_fetch_shader(&mut self) {
        self.shader.calls_fetch_shader = true;
    }

    /// An operation with one result, however many slots it takes on this chip.
    pub fn alu(&mut self, op: AluOp, srcs: &[Src]) -> Reg {
        self.alu_with(op, srcs, Modifiers::default())
    }

    pub fn alu_with(&mut self, op: AluOp, srcs: &[Src], modifiers: Modifiers) -> Reg {
        assert_eq!(srcs.len(), op.operands(), "the operands of {op:?}");
        self.define::<1>(Kind::Alu { op, modifiers }, srcs)[0]
    }

    /// A sum of products, by the rules of `Dot4` or `Dot4Ieee`; a plain addend is `[x, Src::ONE]`. With `may_split`
    /// there may be up to [`MAX_TERMS`], added in whatever way packs best, so the rounding may differ from one shader
    /// to another. Without it, two to four terms make one instruction.
    pub fn dot(&mut self, op: AluOp, terms: &[[Src; 2]], modifiers: Modifiers, may_split: bool) -> Reg {
        assert!(
            (2..=if may_split { MAX_TERMS } else { 4 }).contains(&terms.len())
                && matches!(op, AluOp::Dot4 | AluOp::Dot4Ieee)
        );
        self.define::<1>(Kind::Dot { op, modifiers, may_split }, terms.as_flattened())[0]
    }

    /// For a direction: t, s, twice the major axis, and the face.
    pub fn cube(&mut self, [x, y, z]: [Src; 3]) -> [Reg; 4] {
        self.define(Kind::Slots { op: AluOp::Cube, first: 0 }, &[z, y, z, x, x, z, y, z])
    }

    /// A parameter at the barycentric coordinates `[i, j]`, from Evergreen on.
    pub fn interpolate(&mut self, index: u8, [i, j]: [Src; 2]) -> [Reg; 4] {
        let parameter = |chan| Src::new(Value::Parameter { index, chan });
        let srcs = [j, parameter(0), i, parameter(1), j, parameter(2), i, parameter(3)];
        let results = array::from_fn(|_| self.shader.reg());
        let [x, y, z, w] = results.map(Some);
        self.push(Inst::new(Kind::Slots { op: AluOp::InterpXy, first: 0 }, &srcs, &[x, y, None, None]));
        self.push(Inst::new(Kind::Slots { op: AluOp::InterpZw, first: 0 }, &srcs, &[None, None, z, w]));
        results
    }

    /// A channel of a parameter at the provoking vertex, from Evergreen on.
    pub fn flat(&mut self, index: u8, chan: u8) -> Reg {
        // The slot, not the operand, is known to choose the channel.
        let kind = Kind::Slots { op: AluOp::InterpLoadP0, first: chan };
        self.define::<1>(kind, &[Src::new(Value::Parameter { index, chan })])[0]
    }

    /// Discards the pixel if the `KILL*` comparison holds.
    pub fn kill(&mut self, op: AluOp, a: Src, b: Src) {
        self.push(Inst::alu(op, None, &[a, b]).with_role(Role::Kill));
    }

    /// Waits for earlier stores, and then for the rest of the work-group.
    pub fn barrier(&mut self) {
        self.push(Inst::alu(AluOp::GroupBarrier, None, &[]).with_role(Role::Barrier));
    }

    /// Waits for earlier stores, and keeps every access on its side.
    pub fn fence(&mut self) {
        self.push(Inst::alu(AluOp::Nop, None, &[]).with_role(Role::Barrier));
    }

    /// An operation on the local data share, and its answer if it has one. None may have two.
    pub fn lds(&mut self, op: AluOp, srcs: &[Src]) -> Option<Reg> {
        assert!(op.is_lds() && op.lds_results() < 2 && srcs.len() == op.operands());
        self.push(Inst::alu(op, None, srcs).with_role(Role::Local));
        (op.lds_results() == 1).then(|| {
            let answer = self.shader.reg();
            self.push(Inst::copy(answer, Src::new(Value::Queue)).with_role(Role::Pop));
            answer
        })
    }

    /// The results of the last step; those before it set gradients or offsets. The back end fills in the registers
    /// and the sources' swizzles, and result `n` is the part that the step's `dst.select[n]` names. A vertex fetch has
    /// its index in the first lane. An `ordered` fetch reads memory that the shader may write.
    pub fn fetch(&mut self, steps: &[(Fetch, [Src; 4])], ordered: bool) -> [Reg; 4] {
        let srcs: Vec<_> = steps.iter().flat_map(|step| step.1).collect();
        self.define(Kind::Fetch { steps: steps.iter().map(|step| step.0).collect(), ordered }, &srcs)
    }

    /// Every lane of a wavefront must reach it once, or none reach any. The last export of each kind is marked as done.
    pub fn export(&mut self, kind: ExportKind, base: u16, lanes: [Src; 4]) {
        self.push(Inst::new(Kind::Export { kind, base }, &lanes, &[]));
    }

    /// It is indexed if any lane of `index` is defined. A mask of zero stands for the defined lanes of `data`.
    pub fn store(&mut self, store: Store, data: [Src; 4], index: [Src; 4]) {
        self.push(Inst::new(Kind::Store(store), [data, index].as_flattened(), &[]));
    }

    /// Tells a geometry shader's stream of a new vertex or of a strip's end, after the stores before it.
    pub fn signal(&mut self, op: FlowOp, stream: u8) {
        self.push(Inst::new(Kind::Signal(Flow { count: stream, ..Flow::new(op) }), &[], &[]));
    }

    /// Its elements start undefined, and no index may be out of range.
    pub fn array(&mut self, len: u32) -> Array {
        self.shader.arrays.push(ArrayData { len, chan: 0 });
        Array(self.shader.arrays.len() - 1)
    }

    pub fn get(&mut self, array: Array, index: Src) -> Reg {
        let (offset, index) = self.element(index);
        self.define::<1>(Kind::Get { array, offset }, index.as_slice())[0]
    }

    pub fn set(&mut self, array: Array, index: Src, value: Src) {
        let (offset, index) = self.element(index);
        let mut inst = Inst::new(Kind::Set { array, offset }, &[value], &[]);
        inst.srcs.extend(index);
        self.push(inst);
    }

    fn element(&mut self, index: Src) -> (u32, Option<Src>) {
        match index.value {
            Value::Literal(offset) if index == Src::literal(offset) => (offset, None),
            _ if index.plain_reg().is_some() => (0, Some(index)),
            _ => (0, Some(self.alu(AluOp::Mov, &[index]).into())),
        }
    }
}
