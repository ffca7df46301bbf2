//! Appends to one function, keeping its control flow well formed.

use crate::{Alu, Block, Exit, Function, If, Loop, Node, Op, Precision, Type, Value, Values};

/// What an unfinished block belongs to.
#[derive(Default)]
enum Owner {
    #[default]
    Function,
    Then(Value),
    Else(Value, Block),
    Loop {
        inits: Values,
        params: Values,
    },
}

#[derive(Default)]
struct Open {
    owner: Owner,
    block: Block,
    /// The block has its exit, so whatever else is appended to it is dropped.
    closed: bool,
    /// Some block around this one is closed.
    dead: bool,
}

/// Code after an exit is accepted and dropped, so callers need not track reachability.
#[derive(Default)]
pub struct FunctionBuilder {
    pub function: Function,
    current: Open,
    outer: Vec<Open>,
}

impl FunctionBuilder {
    pub fn param(&mut self, ty: Type) -> Value {
        let value = self.function.join(ty);
        self.function.params.push(value);
        value
    }

    pub fn is_reachable(&self) -> bool {
        !self.current.closed && !self.current.dead
    }

    /// How many blocks are open around the current one.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    pub fn inst(&mut self, op: Op, precision: Precision, args: &[Value], results: &[Type]) -> Values {
        let inst = self.function.create(op, precision, args, results);
        if !self.current.closed {
            self.current.block.nodes.push(Node::Inst(inst));
        }
        self.function.insts[inst].results().collect()
    }

    /// The result of `op`, if constant operands decide it.
    pub fn fold(&mut self, op: Alu, ty: Type, args: &[Value]) -> Option<Value> {
        if op == Alu::Select {
            return Some(args[if self.function.constant_of(args[0])? != 0 { 1 } else { 2 }]);
        }
        let mut operands = [0; 3];
        for (operand, &arg) in operands.iter_mut().zip(args) {
            *operand = self.function.constant_of(arg)?;
        }
        let bits = op.evaluate(self.function.ty(args[0]), ty, operands);
        Some(self.function.constant(ty, bits))
    }

    /// Ends the current block.
    pub fn exit(&mut self, exit: Exit, args: &[Value]) {
        if !self.current.closed {
            self.current.closed = true;
            self.current.block.exit = exit;
            self.current.block.args = Values::from_slice(args);
        }
    }

    fn open(&mut self, owner: Owner) {
        let open = Open { owner, dead: !self.is_reachable(), ..Open::default() };
        self.outer.push(std::mem::replace(&mut self.current, open));
    }

    fn close(&mut self, exit: Exit, args: &[Value]) -> (Owner, Block) {
        self.exit(exit, args);
        let done = std::mem::replace(&mut self.current, self.outer.pop().expect("a block is open"));
        (done.owner, done.block)
    }

    fn append(&mut self, node: Node) {
        let finishes = node.finishes();
        if !self.current.closed {
            self.current.block.nodes.push(node);
        }
        if !finishes {
            self.exit(Exit::Unreachable, &[]);
        }
    }

    fn joins(&mut self, types: &[Type]) -> Values {
        types.iter().map(|&ty| self.function.join(ty)).collect()
    }

    pub fn begin_if(&mut self, condition: Value) {
        self.open(Owner::Then(condition));
    }

    /// Ends the first branch, with `yielded` unless it has another exit.
    pub fn begin_else(&mut self, yielded: &[Value]) {
        let (Owner::Then(condition), then) = self.close(Exit::Yield, yielded) else { panic!("no `if` is open") };
        self.open(Owner::Else(condition, then));
    }

    pub fn end_if(&mut self, yielded: &[Value], types: &[Type]) -> Values {
        let (Owner::Else(condition, then), other) = self.close(Exit::Yield, yielded) else {
            panic!("no `else` is open")
        };
        let results = self.joins(types);
        self.append(Node::If(Box::new(If { condition, branches: [then, other], results: results.clone() })));
        results
    }

    /// Returns the loop's parameters.
    pub fn begin_loop(&mut self, inits: &[Value]) -> Values {
        let params = self.joins(&self.function.types_of(inits.iter().copied()));
        self.open(Owner::Loop { inits: Values::from_slice(inits), params: params.clone() });
        params
    }

    /// Ends the body, continuing with `next` unless it has another exit.
    pub fn end_loop(&mut self, next: &[Value], types: &[Type]) -> Values {
        let (Owner::Loop { inits, params }, body) = self.close(Exit::Continue, next) else { panic!("no loop is open") };
        let results = self.joins(types);
        self.append(Node::Loop(Box::new(Loop { inits, params, body, results: results.clone() })));
        results
    }

    /// Ends the function. If its end is reachable, it returns zeros there.
    pub fn finish(mut self, result_types: &[Type]) -> Function {
        assert!(self.outer.is_empty(), "a block is still open");
        let zeros: Values = result_types.iter().map(|&ty| self.function.constant(ty, 0)).collect();
        self.exit(Exit::Return, &zeros);
        self.function.body = self.current.block;
        self.function.result_types = result_types.to_vec();
        self.function
    }
}
