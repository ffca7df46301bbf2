//! Random-access targets: colour buffers that a shader reads and writes where it likes.

use tepui_r600::registers::*;

use crate::card::surface::{ColorSurface, Place};
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};
use crate::shader::{Element, ElementFormat, Word};

const TARGETS: u32 = 8;

const BUFFER: u32 = 0;
const TEXTURE_1D: u32 = 1;
const TEXTURE_1D_ARRAY: u32 = 2;
const TEXTURE_2D: u32 = 3;

pub struct Rat {
    span: Span,
    color: ColorSurface,
    kind: u32,
    /// The highest x and y.
    last: [u32; 2],
}

impl Rat {
    pub fn new(board: &Board, registers: &Registers, memory: &Memory, index: u32) -> Result<Self, Fault> {
        if index >= TARGETS {
            return Err(Fault::not_modelled(format_args!("RATs after the first {TARGETS}")));
        }
        let get = |field: Field| registers.get(field.at(index));
        if get(CB_COLOR_INFO::RAT)? == 0 {
            return Err(Fault::invalid(CB_COLOR_INFO::RAT.at(index), 0));
        }
        let kind = get(CB_COLOR_INFO::RESOURCE_TYPE)?;
        let last = match kind {
            BUFFER => [get(CB_COLOR_DIM.into())?, 0],
            _ => [get(CB_COLOR_DIM::WIDTH_MAX)?, get(CB_COLOR_DIM::HEIGHT_MAX)?],
        };
        // Drivers read what a shader stored without a flush of the colour cache.
        let span = memory.open_at(registers, CB_COLOR_BASE.at(index), Cache::Direct)?;
        Ok(Self { span, color: ColorSurface::new(board, registers, index, 1)?, kind, last })
    }

    /// `None` outside the target.
    pub fn element<'a>(&'a self, memory: &'a mut Memory, [x, y, z]: [Word; 3]) -> Result<Option<Element<'a>>, Fault> {
        let (x, y, layer) = match self.kind {
            BUFFER | TEXTURE_1D => (x.get()?, 0, 0),
            TEXTURE_1D_ARRAY => (x.get()?, 0, z.get()?),
            TEXTURE_2D => (x.get()?, y.get()?, 0),
            _ => (x.get()?, y.get()?, z.get()?),
        };
        let (surface, slice) = (&self.color.surface, self.color.first_slice.saturating_add(layer));
        if x > self.last[0] || y > self.last[1] || slice > self.color.last_slice {
            return Ok(None);
        }
        let bytes = surface.bytes as usize;
        let offset = if self.kind == BUFFER { x as usize * bytes } else { surface.offset(Place { x, y, slice }, 0) };
        Ok(Some(Element { bytes: memory.write(self.span, offset, bytes)?, format: &self.color }))
    }
}

impl ElementFormat for ColorSurface {
    fn has_component(&self, component: usize) -> bool {
        self.components.contains(&component)
    }

    fn pack(&self, value: [u32; 4]) -> [u8; 16] {
        self.encode(value).to_le_bytes()
    }
}
