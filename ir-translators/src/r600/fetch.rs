//! Fetch shaders: the subroutines that load a vertex shader's attributes, and convert them.

use tepui_r600::{
    Alu, AluClause, AluClauseOp, AluOp, Cf, Dst, Fetch, FetchClause, FetchClauseOp, FetchType, Flow, FlowOp, Format,
    Generation, Group, NumFormat, Program, Sel, Select, Slots, Src, Swizzled, TRANS, Vtx,
};

use super::vertex::{INSTANCE_ID, VERTEX_ID};
use super::{AttributePlace, Binary, CLAUSE_TEMPORARIES, Chip, is_evergreen};
use crate::translator::{Error, Result};

/// Before Evergreen, vertex buffers follow the vertex shader's own resources.
const EARLY_FIRST_BUFFER: u8 = 160;
const BUFFERS: u8 = 16;
/// A channel of R0 that no shader reads.
const SPARE: u8 = 1;

/// Where one attribute is, and how it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    /// The vertex buffer, whose resource has the stride.
    pub buffer: u8,
    pub offset: u16,
    /// Instances for each element, or 0 for one element for each vertex.
    pub divisor: u32,
    pub encoding: Encoding,
    pub components: u8,
}

/// Three components of 8 or 16 bits are fetched as four, so their buffer must have room for one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Float,
    Half,
    /// Signed 16.16.
    Fixed,
    /// Of 8, 16 or 32 bits. With 10, four components share a word, and the last has two bits.
    Integer {
        bits: u8,
        signed: bool,
        conversion: Conversion,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    Float,
    Normalized,
    Integer,
}

impl Element {
    fn format(self) -> Option<Format> {
        let (formats, signed, conversion) = match self.encoding {
            Encoding::Float => (Format::FLOATS, false, Conversion::Float),
            Encoding::Half => ([0x06, 0x10, 0x20, 0x20], false, Conversion::Float),
            Encoding::Fixed => (Format::DWORDS, true, Conversion::Integer),
            Encoding::Integer { bits: 8, signed, conversion } => ([Format::BYTE, 0x07, 0x1a, 0x1a], signed, conversion),
            Encoding::Integer { bits: 10, signed, conversion } => ([0x19; 4], signed, conversion),
            Encoding::Integer { bits: 16, signed, conversion } => {
                ([Format::SHORT, 0x0f, 0x1f, 0x1f], signed, conversion)
            }
            Encoding::Integer { bits: 32, signed, .. } => (Format::DWORDS, signed, Conversion::Integer),
            Encoding::Integer { .. } => return None,
        };
        let number = match conversion {
            Conversion::Float => NumFormat::Scaled,
            Conversion::Normalized => NumFormat::Norm,
            Conversion::Integer => NumFormat::Int,
        };
        let data = *formats.get(usize::from(self.components).checked_sub(1)?)?;
        (self.buffer < BUFFERS).then_some(Format { data, number, signed, ..Format::default() })
    }

    /// The fetch unit converts no 32-bit integers: the instruction that does, and the scale that follows it.
    fn conversion(self) -> Option<(AluOp, f32)> {
        let to_float = |signed| if signed { AluOp::IntToFlt } else { AluOp::UintToFlt };
        match self.encoding {
            Encoding::Fixed => Some((AluOp::IntToFlt, 2f32.powi(-16))),
            Encoding::Integer { bits: 32, signed, conversion: Conversion::Float } => Some((to_float(signed), 1.0)),
            Encoding::Integer { bits: 32, signed, conversion: Conversion::Normalized } => {
                Some((to_float(signed), 2f32.powi(i32::from(signed) - 32)))
            }
            _ => None,
        }
    }
}

/// The fetch shader for a vertex shader's `attributes`, given the element for each one's location.
pub fn compile_fetch(attributes: &[AttributePlace], element_at: impl Fn(u8) -> Element, chip: Chip) -> Result<Binary> {
    let (mut before, mut fetches, mut after) = (Vec::new(), Vec::new(), Vec::new());
    for place in attributes {
        let element = element_at(place.location);
        let format = element.format().ok_or_else(|| Error(format!("{chip} cannot fetch {element:?}")))?;
        let channels = || (0..).zip(place.components).filter_map(|(chan, component)| Some((chan, component?)));
        let (src_gpr, src_chan) = match element.divisor {
            0 => (0, VERTEX_ID),
            1 => (0, INSTANCE_ID),
            divisor => {
                let chan = if place.gpr == 0 { SPARE } else { channels().next().map_or(0, |first| first.0) };
                // Exact while the instance times the divisor fits in 32 bits.
                let (instance, inverse) = (Src::gpr(0, INSTANCE_ID), u32::MAX / divisor + 1);
                before.push(group(chip, AluOp::MulhiUint, Dst::gpr(place.gpr, chan), instance, Some(inverse)));
                (place.gpr, chan)
            }
        };
        let conversion = element.conversion();
        let select = |component: Option<u8>| match component {
            None => Select::Mask,
            Some(stored) if stored < element.components => Select::XYZW[usize::from(stored)],
            Some(3) if conversion.is_none() => Select::One,
            Some(_) => Select::Zero,
        };
        let has_mega_fetch = chip.generation() != Generation::Cayman;
        fetches.push(Fetch::Vtx(Vtx {
            dst: Swizzled::new(place.gpr, place.components.map(select)),
            src_gpr,
            src_chan,
            buffer: element.buffer + if is_evergreen(chip) { 0 } else { EARLY_FIRST_BUFFER },
            fetch_type: if element.divisor == 0 { FetchType::Vertex } else { FetchType::Instance },
            offset: element.offset,
            format,
            mega_fetch: has_mega_fetch,
            mega_fetch_count: if has_mega_fetch { 31 } else { 0 },
            ..Vtx::default()
        }));
        for ((chan, component), (convert, scale)) in channels().filter_map(|channel| Some((channel, conversion?))) {
            let (dst, src) = (Dst::gpr(place.gpr, chan), Src::gpr(place.gpr, chan));
            if component < element.components {
                after.push(group(chip, convert, dst, src, None));
                after.extend((scale != 1.0).then(|| group(chip, AluOp::MulIeee, dst, src, Some(scale.to_bits()))));
            } else if component == 3 {
                after.push(group(chip, AluOp::Mov, dst, Src::new(Sel::One, 0), None));
            }
        }
    }
    let op = if is_evergreen(chip) && !chip.has_vertex_cache() { FetchClauseOp::Tex } else { FetchClauseOp::Vtx };
    let clauses = fetches.chunks(chip.generation().max_fetches_per_clause());
    let loads = clauses.map(|fetches| Cf::from(FetchClause { op, fetches: fetches.into() }));
    let cf = alu_clauses(&before).chain(loads).chain(alu_clauses(&after)).chain([Flow::new(FlowOp::Return).into()]);
    let program = Program::new(chip, cf.collect());
    let gprs = tepui_r600::gprs_used(&program, CLAUSE_TEMPORARIES);
    Binary::new(program, gprs, 0, 0)
}

/// One instruction by itself, whose second operand is a literal if it has one.
fn group(chip: Chip, op: AluOp, dst: Dst, first: Src, second: Option<u32>) -> Group {
    let mut group = Group { literals: second.into_iter().collect(), ..Group::default() };
    let alu = |dst| Some(Alu::new(op, dst, &[first, Src::new(Sel::Literal, 0)][..op.operands()]));
    match op.slots(chip.generation()) {
        Some(Slots::Trans) => group.slots[TRANS] = alu(dst),
        Some(Slots::Four | Slots::Three) => (0..4).for_each(|chan| {
            group.slots[usize::from(chan)] = alu(if chan == dst.chan { dst } else { Dst::masked(chan) })
        }),
        _ => group.slots[usize::from(dst.chan)] = alu(dst),
    }
    group
}

fn alu_clauses(groups: &[Group]) -> impl Iterator<Item = Cf> {
    // No group has more than four instructions and a literal.
    groups
        .chunks(tepui_r600::MAX_ALU_SLOTS / 5)
        .map(|groups| AluClause::new(AluClauseOp::default(), groups.into()).into())
}
