//! Options, declarations, and the program as a whole.

mod instruction;
mod interface;
mod operand;
mod parameter;
mod tokens;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Builder, Input, Output, Precision, Shader, Stage, Val};

use self::interface::Destination;
use crate::lex::{Kind, Lexer};
use crate::math::Vec4;
use crate::{Counts, Error, FogMode, LIMITS, MAX_ARRAY_ELEMENTS, MAX_TEXT_BYTES, Parameter, Program, Texture, opcodes};

type Result<T> = std::result::Result<T, Error>;

/// An index is one in the parser's list of that kind.
#[derive(Clone, Copy)]
enum Symbol<'b> {
    Attribute(Vec4<'b>),
    Parameter(Parameter),
    Array(usize),
    Temporary(usize),
    Address(usize),
    Output(Destination),
}

struct Array {
    elements: Vec<Parameter>,
    /// Its place among the program's parameters, once it has been addressed relatively.
    first: Option<usize>,
}

struct Temporary<'b> {
    value: Vec4<'b>,
    /// The last indirection in which any instruction wrote it, and in which arithmetic touched it.
    written_in: usize,
    computed_in: usize,
}

#[derive(Default)]
struct Options {
    is_position_invariant: bool,
    fog: Option<FogMode>,
    wants_nicest: Option<bool>,
    has_shadows: bool,
    has_draw_buffers: bool,
    origin_is_upper: bool,
    has_integer_centers: bool,
}

pub struct Parser<'b, 't> {
    b: &'b Builder,
    stage: Stage,
    lexer: Lexer<'t>,
    texture_units: usize,
    options: Options,
    symbols: FxHashMap<&'t str, Symbol<'b>>,
    arrays: Vec<Array>,
    array_elements: usize,
    temporaries: Vec<Temporary<'b>>,
    addresses: Vec<Val<'b>>,
    inputs: Vec<(Input, Val<'b>)>,
    /// A bit for each attribute that is bound by name, at the generic one that it may alias; then by number.
    attributes: [u32; 2],
    results: Vec<(Destination, Vec4<'b>)>,
    /// Each that the text names, with its place in `parameters` once it has been read.
    bound: FxHashMap<Parameter, Option<usize>>,
    /// Those in arrays that are addressed relatively, but for constants; and the length of all such arrays.
    relative: FxHashSet<Parameter>,
    relative_count: usize,
    parameters: Vec<Parameter>,
    textures: Vec<Texture>,
    counts: Counts,
}

impl<'b, 't> Parser<'b, 't> {
    pub fn new(b: &'b Builder, stage: Stage, text: &'t [u8], texture_units: usize) -> Self {
        b.set_precision(Precision::Relaxed);
        Self {
            b,
            stage,
            lexer: Lexer::new(text, 0),
            texture_units,
            options: Options::default(),
            symbols: FxHashMap::default(),
            arrays: Vec::new(),
            array_elements: 0,
            temporaries: Vec::new(),
            addresses: Vec::new(),
            inputs: Vec::new(),
            attributes: [0; 2],
            results: Vec::new(),
            bound: FxHashMap::default(),
            relative: FxHashSet::default(),
            relative_count: 0,
            parameters: Vec::new(),
            textures: Vec::new(),
            counts: Counts { indirections: 1, ..Counts::default() },
        }
    }

    fn is_vertex(&self) -> bool {
        self.stage == Stage::Vertex
    }

    pub fn program(mut self) -> Result<Program> {
        let (text, header) = (self.lexer.text, if self.is_vertex() { "!!ARBvp1.0" } else { "!!ARBfp1.0" });
        if text.len() > MAX_TEXT_BYTES {
            return Err(self.error_at(0, format_args!("there are more than {MAX_TEXT_BYTES} bytes of text")));
        }
        let body = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).strip_prefix(header.as_bytes());
        let body = body.ok_or_else(|| self.error_at(0, format_args!("the text does not begin with {header}")))?;
        self.lexer = Lexer::new(text, text.len() - body.len());
        while self.eat("OPTION") {
            self.option()?;
            self.expect(";")?;
        }
        while self.lexer.token() != "END" {
            self.statement()?;
            self.expect(";")?;
            self.check_limits()?;
        }
        let (outputs, results): (Vec<Output>, Vec<_>) = self.outputs().into_iter().unzip();
        let inputs = self.inputs.iter().map(|&(input, _)| input).collect();
        Ok(Program {
            shader: Shader { stage: self.stage, inputs, outputs, module: self.b.finish(&results) },
            parameters: self.parameters,
            textures: self.textures,
            fog: self.options.fog,
            is_position_invariant: self.options.is_position_invariant,
            counts: self.counts,
        })
    }

    fn check_limits(&mut self) -> Result<()> {
        self.counts = Counts {
            instructions: self.counts.alu_instructions + self.counts.texture_instructions,
            temporaries: self.temporaries.len(),
            parameters: self.bound.len().max(self.relative_count),
            attributes: (self.attributes[0] | self.attributes[1]).count_ones() as usize,
            address_registers: self.addresses.len(),
            ..self.counts
        };
        let resources = [
            (self.counts.instructions, LIMITS.instructions, "instructions"),
            (self.counts.texture_instructions, LIMITS.texture_instructions, "texture instructions"),
            (self.counts.indirections, LIMITS.indirections, "texture indirections"),
            (self.counts.temporaries, LIMITS.temporaries, "temporaries"),
            (self.counts.parameters, LIMITS.parameters, "parameters"),
            (self.counts.address_registers, LIMITS.address_registers, "address registers"),
            (self.array_elements, MAX_ARRAY_ELEMENTS, "elements in arrays"),
        ];
        match resources.into_iter().find(|(count, limit, _)| count > limit) {
            Some((_, limit, what)) => {
                Err(self.error_at(self.lexer.text.len(), format_args!("there are more than {limit} {what}")))
            }
            None => Ok(()),
        }
    }

    fn option(&mut self) -> Result<()> {
        fn agrees<T: Copy + PartialEq>(option: &mut Option<T>, value: T) -> bool {
            *option.get_or_insert(value) == value
        }
        let (name, is_vertex, options) = (self.lexer.token(), self.is_vertex(), &mut self.options);
        let turn_on = |option: &mut bool| {
            *option = true;
            true
        };
        let is_allowed = match name {
            _ if is_vertex => name == "ARB_position_invariant" && turn_on(&mut options.is_position_invariant),
            "ARB_fog_linear" => agrees(&mut options.fog, FogMode::Linear),
            "ARB_fog_exp" => agrees(&mut options.fog, FogMode::Exp),
            "ARB_fog_exp2" => agrees(&mut options.fog, FogMode::Exp2),
            "ARB_precision_hint_fastest" => agrees(&mut options.wants_nicest, false),
            "ARB_precision_hint_nicest" => agrees(&mut options.wants_nicest, true),
            "ARB_fragment_program_shadow" => turn_on(&mut options.has_shadows),
            "ARB_draw_buffers" | "ATI_draw_buffers" => turn_on(&mut options.has_draw_buffers),
            "ARB_fragment_coord_origin_upper_left" => turn_on(&mut options.origin_is_upper),
            "ARB_fragment_coord_pixel_center_integer" => turn_on(&mut options.has_integer_centers),
            _ => false,
        };
        self.take("a known option that agrees with the others", |_| is_allowed.then_some(()))
    }

    fn statement(&mut self) -> Result<()> {
        let keyword = self.lexer.token();
        if keyword == "TEMP" || (keyword == "ADDRESS" && self.is_vertex()) {
            self.lexer.advance();
            return self.registers(keyword == "TEMP");
        }
        if !matches!(keyword, "ALIAS" | "ATTRIB" | "OUTPUT" | "PARAM") {
            return self.instruction();
        }
        self.lexer.advance();
        let name = self.new_name()?;
        let symbol = if keyword == "PARAM" && self.eat("[") {
            self.array()?
        } else {
            self.expect("=")?;
            match keyword {
                "ALIAS" => self.symbol("a declared name", Some)?,
                "ATTRIB" => Symbol::Attribute(self.attribute()?),
                "OUTPUT" => Symbol::Output(self.result()?),
                _ => Symbol::Parameter(self.single_parameter()?),
            }
        };
        self.symbols.insert(name, symbol);
        Ok(())
    }

    fn registers(&mut self, are_temporaries: bool) -> Result<()> {
        loop {
            let name = self.new_name()?;
            let symbol = if are_temporaries {
                self.temporaries.push(Temporary { value: [self.b.f32(0.0); 4], written_in: 0, computed_in: 0 });
                Symbol::Temporary(self.temporaries.len() - 1)
            } else {
                self.addresses.push(self.b.i32(0));
                Symbol::Address(self.addresses.len() - 1)
            };
            self.symbols.insert(name, symbol);
            self.check_limits()?;
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    fn new_name(&mut self) -> Result<&'t str> {
        let name = self.lexer.token();
        let is_reserved = match name {
            "ALIAS" | "ATTRIB" | "END" | "OPTION" | "OUTPUT" | "PARAM" | "TEMP" | "program" | "result" | "state" => {
                true
            }
            "ADDRESS" | "vertex" => self.is_vertex(),
            "fragment" | "texture" => !self.is_vertex(),
            _ => opcodes::find(self.stage, name).is_some(),
        };
        let is_identifier = self.lexer.kind == Kind::Word && !name.as_bytes()[0].is_ascii_digit();
        let is_free = is_identifier && !is_reserved && !self.symbols.contains_key(name);
        self.take("a name that is not yet in use", |name| is_free.then_some(name))
    }

    /// Takes a declared name, of a kind that `accept` knows.
    fn symbol<T>(&mut self, what: &str, accept: impl FnOnce(Symbol<'b>) -> Option<T>) -> Result<T> {
        let symbol = self.symbols.get(self.lexer.token()).copied();
        self.take(what, |_| accept(symbol?))
    }
}
