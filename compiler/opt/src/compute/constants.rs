//! The bytes of a kernel's constant objects, once a driver has placed them.

use tepui_ir::{Object, ObjectData, Storage, Type};

use super::little_endian;

/// Fills the start of `memory`, if the object is constant. Its pointers are of the type `address`.
pub fn write_constant(data: &ObjectData, memory: &mut [u8], address: Type, address_of: impl Fn(Object) -> u64) {
    let Storage::Constant { bytes, pointers } = &data.storage else { return };
    memory[..bytes.len()].copy_from_slice(bytes);
    for &(at, target) in pointers {
        let pointer = &mut memory[at as usize..][..address.bytes() as usize];
        let sum = little_endian(pointer.iter()).wrapping_add(address_of(target));
        pointer.copy_from_slice(&sum.to_le_bytes()[..address.bytes() as usize]);
    }
}
