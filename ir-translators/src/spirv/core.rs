//! What shaders and kernels share: values, variables and control flow. `arithmetic.rs` adds the rest.
//!
//! The IR's joins become `OpPhi`s, and its `if`s and loops SPIR-V's constructs of the same shape.

use cranelift_entity::{EntitySet, SecondaryMap};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{LoopControl, Op, SelectionControl, StorageClass, Word};
use smallvec::SmallVec;
use tepui_ir::{Exit, Function, If, Loop, Module, Value, Variable};

use super::writer::{Writer, ids};

pub(super) type Words = SmallVec<[Word; 4]>;

/// A block that exits lead to, and the label and arguments of each that has so far.
pub(super) struct Join {
    label: Word,
    arrivals: Vec<(Word, Words)>,
}

struct OpenLoop {
    header: Word,
    continues: Join,
    /// What the header's `OpPhi`s take from the continue block.
    next: Words,
    breaks: Join,
}

pub(super) struct Core<'a> {
    pub w: Writer,
    pub function: &'a Function,
    module: &'a Module,
    ids: SecondaryMap<Value, Word>,
    variables: SecondaryMap<Variable, Word>,
    /// The variables that start as zeros.
    pub cleared: EntitySet<Variable>,
    ifs: Vec<Join>,
    loops: Vec<OpenLoop>,
}

/// The methods of `Translator` that a type with a field `core` leaves to it.
macro_rules! core_methods {
    () => {
        fn alu(&mut self, op: tepui_ir::Alu, inst: &tepui_ir::InstData) -> $crate::translator::Result {
            self.core.alu(op, inst)
        }

        fn get(
            &mut self,
            variable: tepui_ir::Variable,
            index: tepui_ir::Value,
            result: tepui_ir::Value,
        ) -> $crate::translator::Result {
            self.core.get(variable, index, result);
            Ok(())
        }

        fn set(
            &mut self,
            variable: tepui_ir::Variable,
            index: tepui_ir::Value,
            value: tepui_ir::Value,
        ) -> $crate::translator::Result {
            self.core.set(variable, index, value);
            Ok(())
        }

        fn branch(&mut self, node: &tepui_ir::If) -> $crate::translator::Result {
            let function = self.core.function;
            for (label, branch) in self.core.begin_if(node).into_iter().zip(&node.branches) {
                self.core.w.begin_block(label);
                $crate::translator::walk(self, function, branch)?;
            }
            self.core.end_if(node);
            Ok(())
        }

        fn repeat(&mut self, node: &tepui_ir::Loop) -> $crate::translator::Result {
            let function = self.core.function;
            self.core.begin_loop(node);
            $crate::translator::walk(self, function, &node.body)?;
            self.core.end_loop(node);
            Ok(())
        }

        fn exit(&mut self, exit: tepui_ir::Exit, args: &[tepui_ir::Value]) -> $crate::translator::Result {
            self.core.exit(exit, args);
            Ok(())
        }
    };
}
pub(super) use core_methods;

impl<'a> Core<'a> {
    /// The module is inlined and expanded, and its variables' indices are in range. After the walk over its body a
    /// block is still open, for whatever follows the return.
    pub fn new(module: &'a Module) -> Self {
        let function = module.main();
        let cleared = module.read_unwritten(function, |_| true);
        let (ids, variables, ifs, loops) = Default::default();
        Self { w: Writer::new(), function, module, ids, variables, cleared, ifs, loops }
    }

    pub fn id(&mut self, value: Value) -> Word {
        match self.function.constant_of(value) {
            Some(bits) => self.w.constant(self.function.ty(value), bits),
            None => self.ids[value],
        }
    }

    pub fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.id(value)).collect()
    }

    pub fn define(&mut self, value: Value, id: Word) {
        self.ids[value] = id;
    }

    pub fn type_of(&mut self, value: Value) -> Word {
        self.w.ty(self.function.ty(value))
    }

    fn element(&mut self, variable: Variable, index: Value) -> Word {
        let data = self.module.variables[variable];
        let (ty, index) = (self.w.ty(data.ty), self.id(index));
        if self.variables[variable] == 0 {
            let array = self.w.array(ty, data.len);
            let zeros = self.cleared.contains(variable).then(|| self.w.b.constant_null(array));
            self.variables[variable] = self.w.global(StorageClass::Private, array, zeros);
        }
        self.w.element(StorageClass::Private, ty, self.variables[variable], &[index])
    }

    pub fn get(&mut self, variable: Variable, index: Value, result: Value) {
        let pointer = self.element(variable, index);
        self.ids[result] = self.w.scalar(Op::Load, self.function.ty(result), &[pointer]);
    }

    pub fn set(&mut self, variable: Variable, index: Value, value: Value) {
        let args = [self.element(variable, index), self.id(value)];
        self.w.effect(Op::Store, &args);
    }

    fn join(&mut self) -> Join {
        Join { label: self.w.b.id(), arrivals: Vec::new() }
    }

    /// Opens the join's block, where `results` receive arguments of the types of `like`.
    fn arrive(&mut self, join: Join, like: &[Value], results: &[Word]) {
        self.w.begin_block(join.label);
        for (index, (&value, &result)) in like.iter().zip(results).enumerate() {
            let pairs: Vec<Word> = join.arrivals.iter().flat_map(|(label, args)| [args[index], *label]).collect();
            let (op, ty) = (if pairs.is_empty() { Op::Undef } else { Op::Phi }, self.type_of(value));
            self.w.push(Instruction::new(op, Some(ty), Some(result), ids(&pairs)));
        }
    }

    fn merge(&mut self, join: Join, results: &[Value]) {
        results.iter().for_each(|&result| self.ids[result] = self.w.b.id());
        let ids = self.ids(results);
        self.arrive(join, results, &ids);
    }

    fn choose(&mut self, condition: Word, merge: Word, [then, other]: [Word; 2]) {
        let operands = vec![Operand::IdRef(merge), Operand::SelectionControl(SelectionControl::NONE)];
        self.w.push(Instruction::new(Op::SelectionMerge, None, None, operands));
        self.w.end_block(Op::BranchConditional, &[condition, then, other]);
    }

    /// A branch that is not in the IR.
    pub fn only_if(&mut self, condition: Word, then: impl FnOnce(&mut Self)) {
        let (inside, after) = (self.w.b.id(), self.w.b.id());
        self.choose(condition, after, [inside, after]);
        self.w.begin_block(inside);
        then(self);
        self.w.end_block(Op::Branch, &[after]);
        self.w.begin_block(after);
    }

    /// Gives the labels of the branches.
    pub fn begin_if(&mut self, node: &If) -> [Word; 2] {
        let (condition, labels, merge) = (self.id(node.condition), [self.w.b.id(), self.w.b.id()], self.join());
        self.choose(condition, merge.label, labels);
        self.ifs.push(merge);
        labels
    }

    pub fn end_if(&mut self, node: &If) {
        let merge = self.ifs.pop().expect("an `if` is open");
        self.merge(merge, &node.results);
    }

    pub fn begin_loop(&mut self, node: &Loop) {
        let (before, header, body) = (self.w.label, self.w.b.id(), self.w.b.id());
        let (continues, breaks) = (self.join(), self.join());
        let next: Words = node.params.iter().map(|_| self.w.b.id()).collect();
        self.w.end_block(Op::Branch, &[header]);
        self.w.begin_block(header);
        for ((&param, &init), &next) in node.params.iter().zip(&node.inits).zip(&next) {
            let pairs = [self.id(init), before, next, continues.label];
            self.ids[param] = self.w.scalar(Op::Phi, self.function.ty(param), &pairs);
        }
        let mut operands = ids(&[breaks.label, continues.label]);
        operands.push(Operand::LoopControl(LoopControl::NONE));
        self.w.push(Instruction::new(Op::LoopMerge, None, None, operands));
        self.w.end_block(Op::Branch, &[body]);
        self.w.begin_block(body);
        self.loops.push(OpenLoop { header, continues, next, breaks });
    }

    pub fn end_loop(&mut self, node: &Loop) {
        let OpenLoop { header, continues, next, breaks } = self.loops.pop().expect("a loop is open");
        self.arrive(continues, &node.params, &next);
        self.w.end_block(Op::Branch, &[header]);
        self.merge(breaks, &node.results);
    }

    pub fn exit(&mut self, exit: Exit, args: &[Value]) {
        let (args, is_outermost) = (self.ids(args), self.ifs.is_empty() && self.loops.is_empty());
        let join = match exit {
            _ if is_outermost => return,
            Exit::Yield => self.ifs.last_mut(),
            Exit::Break => self.loops.last_mut().map(|open| &mut open.breaks),
            Exit::Continue => self.loops.last_mut().map(|open| &mut open.continues),
            Exit::Return => return self.w.end_block(Op::Return, &[]),
            Exit::Unreachable => return self.w.end_block(Op::Unreachable, &[]),
        };
        let join = join.expect("the module is valid");
        join.arrivals.push((self.w.label, args));
        self.w.end_block(Op::Branch, &[join.label]);
    }
}
