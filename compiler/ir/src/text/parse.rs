//! Reads the text form. `;` starts a comment, and values may have any names.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::{
    Access, Action, Alu, Atomic, Block, Dimension, Exit, Function, FunctionId, If, ImageOp, Lanes, Lookup, Loop,
    MemoryOp, Module, Node, Object, Op, Precision, Space, TextureOp, Type, Value, Values, Variable, VariableData,
    validate,
};

const MAX_DEPTH: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}

type Result<T> = std::result::Result<T, ParseError>;

impl FromStr for Module {
    type Err = ParseError;

    /// The result is valid.
    fn from_str(text: &str) -> Result<Self> {
        let tokens = tokenize(text.trim_start_matches('\u{feff}'));
        let mut parser = Parser { tokens, at: 0, function: Function::default(), names: FxHashMap::default() };
        let mut module = Module::default();
        while !parser.peek().is_empty() {
            parser.item(&mut module)?;
        }
        validate(&module).map_err(|message| parser.error(message))?;
        Ok(module)
    }
}

fn tokenize(text: &str) -> Vec<(usize, &str)> {
    let punctuation = |c: char| "(){},:=".contains(c);
    let mut tokens = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let code = line.split(';').next().unwrap_or_default();
        for piece in code.split_whitespace().flat_map(|word| word.split_inclusive(punctuation)) {
            let (word, mark) = piece.split_at(piece.trim_end_matches(punctuation).len());
            tokens.extend([word, mark].into_iter().filter(|token| !token.is_empty()).map(|token| (index + 1, token)));
        }
    }
    tokens
}

struct Parser<'a> {
    tokens: Vec<(usize, &'a str)>,
    at: usize,
    function: Function,
    names: FxHashMap<&'a str, Value>,
}

impl<'a> Parser<'a> {
    fn error(&self, message: String) -> ParseError {
        ParseError { line: self.tokens.get(self.at).or(self.tokens.last()).map_or(1, |token| token.0), message }
    }

    /// Empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).map_or("", |token| token.1)
    }

    fn accept<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        read(self.peek()).inspect(|_| self.at += 1)
    }

    fn take<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.accept(read).ok_or_else(|| self.error(format!("expected {what}, found `{}`", self.peek())))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.accept(|token| (token == word).then_some(())).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        self.take(word, |token| (token == word).then_some(()))
    }

    fn number<T: FromStr>(&mut self) -> Result<T> {
        self.take("a number", |token| token.parse().ok())
    }

    fn ty(&mut self) -> Result<Type> {
        self.take("a type", Type::from_name)
    }

    fn numbered(&mut self, prefix: char) -> Result<u32> {
        let read = |token: &str| token.strip_prefix(prefix)?.parse().ok().filter(|&number| number < u32::MAX);
        self.take(&format!("{prefix} and a number"), read)
    }

    fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let mut elements = Vec::new();
        while !self.eat(")") {
            if !elements.is_empty() {
                self.expect(",")?;
            }
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn item(&mut self, module: &mut Module) -> Result<()> {
        if self.eat("variable") {
            self.expect(&module.variables.next_key().to_string())?;
            self.expect(":")?;
            let ty = self.ty()?;
            self.expect("x")?;
            module.variables.push(VariableData { ty, len: self.number()? });
            return Ok(());
        }
        if self.eat("entry") {
            module.entry = module.functions.next_key();
        } else {
            self.expect("function")?;
        }
        self.expect(&module.functions.next_key().to_string())?;
        self.names.clear();
        let params = self.list(Self::declaration)?;
        self.function.params = self.joins(&params).into_vec();
        self.expect("->")?;
        self.function.result_types = self.list(Self::ty)?;
        self.function.body = self.block(0)?;
        module.functions.push(std::mem::take(&mut self.function));
        Ok(())
    }

    fn declaration(&mut self) -> Result<(&'a str, Type)> {
        let name = self.take("a value", |token| token.starts_with('%').then_some(token))?;
        self.expect(":")?;
        Ok((name, self.ty()?))
    }

    fn joins(&mut self, declarations: &[(&'a str, Type)]) -> Values {
        let values: Values = declarations.iter().map(|&(_, ty)| self.function.join(ty)).collect();
        self.names.extend(declarations.iter().map(|declaration| declaration.0).zip(values.iter().copied()));
        values
    }

    fn operand(&mut self) -> Result<Value> {
        let Some(ty) = self.accept(Type::from_name) else {
            let known = self.names.get(self.peek()).copied();
            return self.take("a defined value or a constant", |_| known);
        };
        let bits = self.take("a constant", |token| match (token.strip_prefix("0x"), ty) {
            (Some(digits), _) => u64::from_str_radix(digits, 16).ok(),
            (None, Type::F32) => token.parse().ok().map(|value: f32| value.to_bits().into()),
            (None, Type::F16 | Type::F64) => token.parse().ok().map(|value| ty.round(value)),
            (None, _) => token.parse().ok().map(|value: i64| value as u64),
        })?;
        Ok(self.function.constant(ty, bits))
    }

    fn operands(&mut self) -> Result<Values> {
        self.list(Self::operand).map(Values::from_vec)
    }

    fn block(&mut self, depth: usize) -> Result<Block> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("blocks nest more than {MAX_DEPTH} deep")));
        }
        self.expect("{")?;
        let mut nodes = Vec::new();
        loop {
            if let Some(exit) = self.accept(Exit::from_name) {
                let args = self.operands()?;
                self.expect("}")?;
                return Ok(Block { nodes, exit, args });
            }
            nodes.push(self.node(depth)?);
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node> {
        let mut results = Vec::new();
        while self.peek().starts_with('%') {
            results.push(self.declaration()?);
            if !self.eat(",") {
                self.expect("=")?;
            }
        }
        if self.eat("if") {
            let (condition, then) = (self.operand()?, self.block(depth + 1)?);
            self.expect("else")?;
            let branches = [then, self.block(depth + 1)?];
            return Ok(Node::If(Box::new(If { condition, branches, results: self.joins(&results) })));
        }
        if self.eat("loop") {
            let params = self.list(Self::declaration)?;
            self.expect("=")?;
            let (inits, params) = (self.operands()?, self.joins(&params));
            let body = self.block(depth + 1)?;
            return Ok(Node::Loop(Box::new(Loop { inits, params, body, results: self.joins(&results) })));
        }
        let precision = self.accept(Precision::from_name).unwrap_or(Precision::Exact);
        let (op, args) = (self.op()?, self.operands()?);
        let (names, types): (Vec<&str>, Vec<Type>) = results.into_iter().unzip();
        let inst = self.function.create(op, precision, &args, &types);
        self.names.extend(names.into_iter().zip(self.function.insts[inst].results()));
        Ok(Node::Inst(inst))
    }

    fn access(&mut self) -> Result<Access> {
        let (space, bytes) = (self.take("an address space", Space::from_name)?, self.number()?);
        self.expect("x")?;
        let count = self.number()?;
        self.expect("at")?;
        Ok(Access { space, bytes, count, displacement: self.number()?, invariant: self.eat("invariant") })
    }

    fn object(&mut self) -> Result<Object> {
        self.numbered('o').map(Object::from_u32)
    }

    fn memory(&mut self) -> Result<MemoryOp> {
        let action = self.take("an action", |name| match name {
            "read" => Some(Action::Read),
            "write" => Some(Action::Write),
            _ => Atomic::from_name(name).map(Action::Atomic),
        })?;
        self.expect("at")?;
        Ok(MemoryOp { action, site: self.number()?, object: self.eat("in").then(|| self.object()).transpose()? })
    }

    fn op(&mut self) -> Result<Op> {
        let plain = |name| Alu::from_name(name).map(Op::Alu).or(Lanes::from_name(name).map(Op::Lanes));
        if let Some(op) = self.accept(|name| plain(name).or(ImageOp::from_name(name).map(Op::Image))) {
            return Ok(op);
        }
        Ok(match self.take("an operation", Some)? {
            "get" => Op::Get(Variable::from_u32(self.numbered('v')?)),
            "set" => Op::Set(Variable::from_u32(self.numbered('v')?)),
            "load" => Op::Load(self.access()?),
            "store" => Op::Store(self.access()?),
            "load_rows" => Op::LoadRows(self.access()?),
            "store_rows" => Op::StoreRows(self.access()?),
            "buffer_size" => Op::BufferSize(self.take("an address space", Space::from_name)?),
            "read_lane" => Op::ReadLane(self.number()?),
            "texture" => Op::Texture(TextureOp {
                lookup: self.take("a lookup", Lookup::from_name)?,
                dimension: self.take("a dimension", Dimension::from_name)?,
                array: self.eat("array"),
                shadow: self.eat("shadow"),
                offset: self.eat("offset"),
            }),
            "ddx" => Op::DerivativeX,
            "ddy" => Op::DerivativeY,
            "discard" => Op::Discard,
            "emit" => Op::Emit(self.take("a stream", |word| word.parse().ok())?),
            "end_strip" => Op::EndStrip(self.take("a stream", |word| word.parse().ok())?),
            "atomic" => Op::Atomic {
                op: self.take("an update", Atomic::from_name)?,
                shared: self.eat("shared"),
                once: self.eat("once"),
            },
            "address_of" => Op::AddressOf(self.object()?),
            "size_of" => Op::SizeOf(self.object()?),
            "memory" => Op::Memory(self.memory()?),
            "fault" => Op::Fault(self.memory()?),
            "barrier" => Op::Barrier,
            "fence" => Op::Fence,
            "prefetch" => Op::Prefetch,
            "call" => Op::Call(FunctionId::from_u32(self.numbered('f')?)),
            name => {
                self.at -= 1;
                return Err(self.error(format!("`{name}` is not an operation")));
            }
        })
    }
}
