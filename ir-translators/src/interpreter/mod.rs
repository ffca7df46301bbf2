//! The reference target: translates to a tree of steps over slots, which `run` carries out.
//!
//! It computes every lane by itself. The uniformity analysis decides only what inactive lanes hold,
//! so a mistake in that analysis shows up as a difference from the other targets.

mod run;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use tepui_ir::{Access, Alu, Atomic, Exit, Function, If, InstData, Lanes, Loop, Module, Type, Value, Variable};
use tepui_opt::{Class, Uniformity};

use crate::divergence::{params_are_mixed, results_are_mixed};
use crate::legalize::legalize;
use crate::translator::{Result, Translator, branch_order, walk};

/// The place in the arena of one `u64` for each lane.
type Slot = usize;
type Slots = SmallVec<[Slot; 4]>;

/// Where the exits of one kind leave their arguments.
#[derive(Debug)]
struct Join {
    slots: Slots,
    /// See [`crate::divergence`].
    mixed: bool,
}

#[derive(Debug)]
enum Step {
    Alu { op: Alu, from: Type, to: Type, args: [Slot; 3], result: Slot },
    Get { elements: Slot, last: usize, index: Slot, result: Slot },
    Set { elements: Slot, last: usize, index: Slot, value: Slot },
    Load { place: Place, results: Slots },
    Store { place: Place, values: Slots },
    Atomic { op: Atomic, once: bool, place: Place, operands: Slots, results: Slots },
    Fence,
    Lanes { op: Lanes, args: Slots, result: Slot },
    ReadLane { lane: usize, value: Slot, result: Slot },
    If { condition: Slot, branches: [(bool, Vec<Step>); 2], results: Join },
    Loop { inits: Slots, params: Slots, next: Join, body: Vec<Step>, results: Join },
    Exit { exit: Exit, args: Slots },
}

/// The memory that a load or store touches.
#[derive(Debug)]
struct Place {
    access: Access,
    base: Slot,
    /// One that has each lane's offset, or one for each row.
    offsets: Slots,
    masked: bool,
}

#[derive(Debug)]
pub(crate) struct Program {
    lanes: usize,
    /// The variables take this many slots at the start.
    variable_slots: usize,
    slots: usize,
    constants: Vec<(Slot, u64)>,
    params: Vec<(Slot, Type)>,
    steps: Vec<Step>,
}

impl Program {
    pub fn new(module: &Module, lanes: usize) -> Result<Self> {
        let function = &legalize::<Interpreter<'_>>(module, lanes)?;
        let (mut variables, mut slots) = (SecondaryMap::new(), 0);
        for (variable, data) in &module.variables {
            variables[variable] = (slots, data.len as usize - 1);
            slots += data.len as usize;
        }
        let program =
            Self { lanes, variable_slots: slots, slots, constants: Vec::new(), params: Vec::new(), steps: Vec::new() };
        let uniformity = Uniformity::analyze(function, &[Class::Constant; 4]);
        let mut interpreter = Interpreter { function, uniformity, variables, slots: SecondaryMap::new(), program };
        interpreter.program.params =
            function.params.iter().map(|&param| (interpreter.slot(param), function.ty(param))).collect();
        walk(&mut interpreter, function, &function.body)?;
        Ok(interpreter.program)
    }

    pub fn arena_words(&self) -> usize {
        self.slots * self.lanes
    }
}

struct Interpreter<'a> {
    function: &'a Function,
    uniformity: Uniformity,
    /// Each one's first slot and last index.
    variables: SecondaryMap<Variable, (Slot, usize)>,
    slots: SecondaryMap<Value, Option<Slot>>,
    program: Program,
}

impl Interpreter<'_> {
    fn new_slot(&mut self) -> Slot {
        self.program.slots += 1;
        self.program.slots - 1
    }

    fn slot(&mut self, value: Value) -> Slot {
        self.slots[value].unwrap_or_else(|| {
            let slot = self.new_slot();
            self.program.constants.extend(self.function.constant_of(value).map(|bits| (slot, bits)));
            *self.slots[value].insert(slot)
        })
    }

    fn slots(&mut self, values: &[Value]) -> Slots {
        values.iter().map(|&value| self.slot(value)).collect()
    }

    fn push(&mut self, step: Step) -> Result {
        self.program.steps.push(step);
        Ok(())
    }

    fn nested(&mut self, block: &tepui_ir::Block) -> Result<Vec<Step>> {
        let outer = std::mem::take(&mut self.program.steps);
        walk(self, self.function, block)?;
        Ok(std::mem::replace(&mut self.program.steps, outer))
    }

    fn place(&mut self, access: Access, address: &[Value], masked: bool) -> Place {
        Place { access, base: self.slot(address[0]), offsets: self.slots(&address[1..]), masked }
    }

    fn read(&mut self, access: Access, inst: &InstData, masked: bool) -> Result {
        let results = inst.results().map(|result| self.slot(result)).collect();
        let place = self.place(access, &inst.args, masked);
        self.push(Step::Load { place, results })
    }

    fn write(&mut self, access: Access, inst: &InstData, masked: bool) -> Result {
        let (address, values) = inst.args.split_at(inst.args.len() - usize::from(access.count));
        let step = Step::Store { place: self.place(access, address, masked), values: self.slots(values) };
        self.push(step)
    }
}

impl Translator for Interpreter<'_> {
    type Features = ();

    fn alu(&mut self, op: Alu, inst: &InstData) -> Result {
        let last = inst.args.len() - 1;
        let (from, to) = (self.function.ty(inst.args[last]), self.function.ty(inst.result()));
        let args = [0, 1, 2].map(|index| self.slot(inst.args[last.min(index)]));
        let result = self.slot(inst.result());
        self.push(Step::Alu { op, from, to, args, result })
    }

    fn get(&mut self, variable: Variable, index: Value, result: Value) -> Result {
        let ((elements, last), index, result) = (self.variables[variable], self.slot(index), self.slot(result));
        self.push(Step::Get { elements, last, index, result })
    }

    fn set(&mut self, variable: Variable, index: Value, value: Value) -> Result {
        let ((elements, last), index, value) = (self.variables[variable], self.slot(index), self.slot(value));
        self.push(Step::Set { elements, last, index, value })
    }

    fn load(&mut self, access: Access, inst: &InstData) -> Result {
        self.read(access, inst, !access.invariant && !self.uniformity.is_uniform(inst.result()))
    }

    fn store(&mut self, access: Access, inst: &InstData) -> Result {
        self.write(access, inst, true)
    }

    fn load_rows(&mut self, access: Access, inst: &InstData) -> Result {
        self.read(access, inst, false)
    }

    fn store_rows(&mut self, access: Access, inst: &InstData) -> Result {
        self.write(access, inst, false)
    }

    fn atomic(&mut self, op: Atomic, _shared: bool, once: bool, inst: &InstData) -> Result {
        let results: Slots = inst.results().map(|result| self.slot(result)).collect();
        let access = Access::host(self.function.ty(inst.result()).bits() as u8 / 8, results.len() as u8);
        let place = self.place(access, &inst.args[..2], true);
        let operands = self.slots(&inst.args[2..]);
        self.push(Step::Atomic { op, once, place, operands, results })
    }

    fn fence(&mut self) -> Result {
        self.push(Step::Fence)
    }

    fn lanes(&mut self, op: Lanes, inst: &InstData) -> Result {
        let step = Step::Lanes { op, args: self.slots(&inst.args), result: self.slot(inst.result()) };
        self.push(step)
    }

    fn read_lane(&mut self, lane: usize, inst: &InstData) -> Result {
        let step = Step::ReadLane { lane, value: self.slot(inst.args[0]), result: self.slot(inst.result()) };
        self.push(step)
    }

    fn branch(&mut self, node: &If) -> Result {
        let [first, second] = branch_order(node).map(|index| Ok((index == 0, self.nested(&node.branches[index])?)));
        let results = Join { slots: self.slots(&node.results), mixed: results_are_mixed(&self.uniformity, node) };
        let condition = self.slot(node.condition);
        self.push(Step::If { condition, branches: [first?, second?], results })
    }

    fn repeat(&mut self, node: &Loop) -> Result {
        let next = node.params.iter().map(|_| self.new_slot()).collect();
        let step = Step::Loop {
            inits: self.slots(&node.inits),
            params: self.slots(&node.params),
            next: Join { slots: next, mixed: params_are_mixed(&self.uniformity, node) },
            body: self.nested(&node.body)?,
            results: Join { slots: self.slots(&node.results), mixed: self.uniformity.is_divergent(node) },
        };
        self.push(step)
    }

    fn exit(&mut self, exit: Exit, args: &[Value]) -> Result {
        let args = self.slots(args);
        self.push(Step::Exit { exit, args })
    }
}
