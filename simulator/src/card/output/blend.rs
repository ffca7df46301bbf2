//! Blending, and the logic operations.

use tepui_pipe::format::Numeric;
use tepui_r600::Generation;
use tepui_r600::registers::*;

use crate::card::{Fault, Registers};

type Color = [f32; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Zero,
    Source,
    Destination,
    Constant,
    SecondSource,
    Saturated,
}

#[derive(Clone, Copy)]
struct Factor {
    operand: Operand,
    alpha: bool,
    inverted: bool,
}

impl Factor {
    fn new(code: u32) -> Result<Self, Fault> {
        use blend_factor::*;
        let (operand, alpha, plain) = match code {
            ZERO | ONE => (Operand::Zero, false, ZERO),
            SRC_COLOR | ONE_MINUS_SRC_COLOR => (Operand::Source, false, SRC_COLOR),
            SRC_ALPHA | ONE_MINUS_SRC_ALPHA => (Operand::Source, true, SRC_ALPHA),
            DST_ALPHA | ONE_MINUS_DST_ALPHA => (Operand::Destination, true, DST_ALPHA),
            DST_COLOR | ONE_MINUS_DST_COLOR => (Operand::Destination, false, DST_COLOR),
            CONST_COLOR | ONE_MINUS_CONST_COLOR => (Operand::Constant, false, CONST_COLOR),
            CONST_ALPHA | ONE_MINUS_CONST_ALPHA => (Operand::Constant, true, CONST_ALPHA),
            SRC1_COLOR | ONE_MINUS_SRC1_COLOR => (Operand::SecondSource, false, SRC1_COLOR),
            SRC1_ALPHA | ONE_MINUS_SRC1_ALPHA => (Operand::SecondSource, true, SRC1_ALPHA),
            SRC_ALPHA_SATURATE => (Operand::Saturated, false, code),
            _ => return Err(Fault::not_modelled(format_args!("blend factor {code}"))),
        };
        Ok(Self { operand, alpha, inverted: code != plain })
    }

    /// The operands are in the order of their names.
    #[inline]
    fn of(self, operands: &[Color; 6], component: usize) -> f32 {
        let value = operands[self.operand as usize][if self.alpha { 3 } else { component }];
        if self.inverted { 1.0 - value } else { value }
    }
}

#[derive(Clone, Copy)]
struct Equation {
    source: Factor,
    destination: Factor,
    function: u32,
}

impl Equation {
    fn new([source, function, destination]: [u32; 3]) -> Result<Self, Fault> {
        if function > blend_function::DST_MINUS_SRC {
            return Err(Fault::invalid("a function of CB_BLEND_CONTROL", function));
        }
        Ok(Self { source: Factor::new(source)?, destination: Factor::new(destination)?, function })
    }

    #[inline]
    fn apply(&self, operands: &[Color; 6], component: usize) -> f32 {
        let [source, destination] = [Operand::Source, Operand::Destination].map(|of| operands[of as usize][component]);
        // A factor of zero drops even an infinity.
        let scaled = |value: f32, factor: Factor| match factor.of(operands, component) {
            0.0 => 0.0,
            weight => value * weight,
        };
        match self.function {
            blend_function::ADD => scaled(source, self.source) + scaled(destination, self.destination),
            blend_function::SRC_MINUS_DST => scaled(source, self.source) - scaled(destination, self.destination),
            blend_function::MIN => source.min(destination),
            blend_function::MAX => source.max(destination),
            _ => scaled(destination, self.destination) - scaled(source, self.source),
        }
    }
}

pub struct Blend {
    color: Equation,
    alpha: Equation,
    constant: Color,
    range: [f32; 2],
    opaque_destination: bool,
}

impl Blend {
    /// `None` if this target does not blend.
    pub fn new(registers: &Registers, target: u32, numeric: Numeric) -> Result<Option<Self>, Fault> {
        let generation = registers.generation();
        let enabled = if generation < Generation::Evergreen {
            registers.get(CB_COLOR_CONTROL::TARGET_BLEND_ENABLE)? >> target & 1 != 0
        } else {
            registers.flag(CB_BLEND_CONTROL::ENABLE.at(target))?
        };
        if !enabled || registers.flag(CB_COLOR_INFO::BLEND_BYPASS.at(target))? {
            return Ok(None);
        }
        if matches!(numeric, Numeric::Uint | Numeric::Sint) {
            return Err(Fault::Invalid(format!("{} blends integers", CB_COLOR_INFO.at(target))));
        }
        let shared = generation < Generation::Evergreen && !registers.flag(CB_COLOR_CONTROL::PER_MRT_BLEND)?;
        let control = registers.get(if shared { CB_COMMON_BLEND_CONTROL } else { CB_BLEND_CONTROL.at(target) })?;
        let equation = |fields: [Field; 3]| Equation::new(fields.map(|field| field.of(generation, control)));
        use CB_BLEND_CONTROL::*;
        let color = equation([COLOR_SRCBLEND, COLOR_COMB_FCN, COLOR_DESTBLEND])?;
        let separate = SEPARATE_ALPHA_BLEND.of(generation, control) != 0;
        let alpha = if separate { equation([ALPHA_SRCBLEND, ALPHA_COMB_FCN, ALPHA_DESTBLEND])? } else { color };
        let range = match numeric {
            _ if !registers.flag(CB_COLOR_INFO::BLEND_CLAMP.at(target))? => [f32::NEG_INFINITY, f32::INFINITY],
            Numeric::Snorm => [-1.0, 1.0],
            _ => [0.0, 1.0],
        };
        let opaque_destination = registers.flag(CB_COLOR_ATTRIB::FORCE_DST_ALPHA_1.at(target))?;
        let mut blend = Self { color, alpha, constant: [0.0; 4], range, opaque_destination };
        if blend.reads(Operand::Constant) {
            for (index, value) in (0..).zip(&mut blend.constant) {
                *value = registers.float(CB_BLEND_CONSTANT.at(index))?.clamp(range[0], range[1]);
            }
        }
        Ok(Some(blend))
    }

    fn reads(&self, operand: Operand) -> bool {
        let factors = [self.color.source, self.color.destination, self.alpha.source, self.alpha.destination];
        factors.iter().any(|factor| factor.operand == operand)
    }

    pub fn has_two_sources(&self) -> bool {
        self.reads(Operand::SecondSource)
    }

    #[inline]
    pub fn apply(&self, sources: &[[u32; 4]; 2], destination: [u32; 4]) -> [u32; 4] {
        let [source, second] =
            sources.map(|color| color.map(|bits| f32::from_bits(bits).clamp(self.range[0], self.range[1])));
        let mut destination = destination.map(f32::from_bits);
        if self.opaque_destination {
            destination[3] = 1.0;
        }
        let room = source[3].min(1.0 - destination[3]);
        let operands = [[0.0; 4], source, destination, self.constant, second, [room, room, room, 1.0]];
        std::array::from_fn(|at| if at < 3 { &self.color } else { &self.alpha }.apply(&operands, at).to_bits())
    }
}

/// `rop` is a table of truth, with the destination as the lowest bit of its index and the source as the next.
pub fn logic_op(rop: u32, source: u128, destination: u128) -> u128 {
    let terms = [!source & !destination, !source & destination, source & !destination, source & destination];
    (0..4).filter(|term| rop >> term & 1 != 0).fold(0, |result, term| result | terms[term])
}
