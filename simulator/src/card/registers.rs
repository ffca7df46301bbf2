//! The register file. It knows which registers were never set.

use tepui_r600::Generation;
use tepui_r600::registers::{Field, Register};

use super::Fault;

/// Every register that a packet can set lies below this offset.
pub const REGISTER_BYTES: u32 = 0x40000;

#[derive(Clone)]
pub struct Registers {
    generation: Generation,
    values: Vec<Option<u32>>,
}

/// A register or a field that the generation lacks reads as zero, so that one piece of code serves them all.
impl Registers {
    pub fn new(generation: Generation) -> Self {
        Self { generation, values: vec![None; REGISTER_BYTES as usize / 4] }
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
    }
}

#[cold]
fn unset(register: Register) -> Fault {
    Fault::Unset(register.to_string())
}
