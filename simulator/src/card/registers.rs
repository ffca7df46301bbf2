//! The register file. It knows which registers were never set.

use tepui_r600::Generation;
use tepui_r600::registers::{Field, Register};

use super::Fault;

/// Every register that a packet can set lies below this offset.
pub const REGISTER_BYTES: u32 = 0x40000;
/// Of each stage.
pub const SAMPLERS: u32 = 18;
/// From Evergreen on, each of six stages has an index here, and then four channels that go where the index says.
const BORDER_PORTS: u32 = 0xa400;
const BORDER_PORT_BYTES: u32 = 20;

#[derive(Clone)]
pub struct Registers {
    generation: Generation,
    values: Vec<Option<u32>>,
    border_colors: Vec<[Option<u32>; 4]>,
}

/// A register or a field that the generation lacks reads as zero, so that one piece of code serves them all.
impl Registers {
    pub fn new(generation: Generation) -> Self {
        Self {
            generation,
            values: vec![None; REGISTER_BYTES as usize / 4],
            border_colors: vec![[None; 4]; 6 * SAMPLERS as usize],
        }
    }

    pub fn generation(&self) -> Generation {
        self.generation
    }

    #[inline]
    pub fn get(&self, field: impl Into<Field>) -> Result<u32, Fault> {
        let field = field.into();
        self.find(field).ok_or_else(|| unset(field.register))
    }

    /// `None` if it was not set.
    #[inline]
    pub fn find(&self, field: impl Into<Field>) -> Option<u32> {
        let field = field.into();
        match field.register.offset(self.generation) {
            Some(offset) if field.width(self.generation) != 0 => Some(field.of(self.generation, self.load(offset)?)),
            _ => Some(0),
        }
    }

    #[inline]
    pub fn flag(&self, field: impl Into<Field>) -> Result<bool, Fault> {
        Ok(self.get(field)? != 0)
    }

    #[inline]
    pub fn float(&self, register: Register) -> Result<f32, Fault> {
        self.get(register).map(f32::from_bits)
    }

    /// A field in two's complement.
    #[inline]
    pub fn signed(&self, field: impl Into<Field>) -> Result<i32, Fault> {
        let field = field.into();
        let unused = 32 - field.width(self.generation).max(1);
        Ok((self.get(field)? << unused) as i32 >> unused)
    }

    /// The address in a register that counts 256 bytes.
    pub fn address(&self, register: Register) -> Result<u64, Fault> {
        Ok(u64::from(self.get(register)?) << 8)
    }

    pub fn set(&mut self, register: Register, value: u32) {
        if let Some(offset) = register.offset(self.generation) {
            self.store(offset, value);
        }
    }

    #[inline]
    pub fn load(&self, offset: u32) -> Option<u32> {
        *self.values.get(offset as usize / 4)?
    }

    pub fn store(&mut self, offset: u32, value: u32) {
        self.values[offset as usize / 4] = Some(value);
        let distance = offset.wrapping_sub(BORDER_PORTS);
        let (stage, place) = (distance / BORDER_PORT_BYTES, distance % BORDER_PORT_BYTES);
        if self.generation >= Generation::Evergreen
            && stage < 6
            && place != 0
            && let Some(index @ ..SAMPLERS) = self.load(offset - place)
        {
            self.border_colors[(stage * SAMPLERS + index) as usize][place as usize / 4 - 1] = Some(value);
        }
    }

    /// The bits of the border colour of a sampler, counted over all stages.
    pub fn border_color(&self, sampler: u32) -> Result<[u32; 4], Fault> {
        let channels = if self.generation >= Generation::Evergreen {
            self.border_colors.get(sampler as usize).copied().unwrap_or_default()
        } else {
            let first = BORDER_PORTS + sampler / SAMPLERS * 0x200 + sampler % SAMPLERS * 16;
            [0, 4, 8, 12].map(|channel| self.load(first + channel))
        };
        match channels {
            [Some(red), Some(green), Some(blue), Some(alpha)] => Ok([red, green, blue, alpha]),
            _ => Err(Fault::Unset(format!("TD_SAMPLER_BORDER_COLOR[{sampler}]"))),
        }
    }
}

#[cold]
fn unset(register: Register) -> Fault {
    Fault::Unset(register.to_string())
}
