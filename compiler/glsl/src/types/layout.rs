//! Where the parts of a value lie: in its list of scalars, in the default uniform block, and under std140.

use super::{BasicType, Field, Type, Types};

/// The bytes of a `vec4`, to which std140 rounds arrays, matrices and structures.
pub const VEC4_BYTES: u32 = 16;

/// A distance, in each of the measures that a value is laid out by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset {
    pub scalars: u32,
    pub samplers: u32,
    /// std140 bytes, if matrices are column-major and if they are row-major.
    bytes: [u32; 2],
}

impl Offset {
    /// In the default block, where samplers take no room.
    pub fn words(self) -> u32 {
        self.scalars - self.samplers
    }

    pub fn bytes(self, row_major: bool) -> u32 {
        self.bytes[usize::from(row_major)]
    }
}

impl Types {
    pub fn size(&self, ty: Type) -> Offset {
        let bytes = match ty {
            Type::Void | Type::Basic(BasicType::Sampler(_)) => [0; 2],
            Type::Basic(BasicType::Numeric { columns: 1, rows, .. }) => [4 * u32::from(rows); 2],
            Type::Basic(BasicType::Numeric { columns, rows, .. }) => [columns, rows].map(|n| VEC4_BYTES * u32::from(n)),
            Type::Struct(id) => return self.structs[id].size,
            Type::Array(id) => self.stride(self.arrays[id].element).bytes.map(|bytes| bytes * self.arrays[id].length),
        };
        let summary = self.summary(ty);
        Offset { scalars: summary.scalars, samplers: summary.samplers, bytes }
    }

    /// From one element of an array to the next.
    pub fn stride(&self, element: Type) -> Offset {
        let size = self.size(element);
        Offset { bytes: size.bytes.map(|bytes| bytes.next_multiple_of(VEC4_BYTES)), ..size }
    }

    /// Gives each member its offset, and returns the size of them all.
    pub(super) fn lay_out(&self, fields: &mut [Field]) -> Offset {
        let mut end = Offset::default();
        for field in fields {
            let alignment = match field.ty {
                Type::Basic(BasicType::Numeric { columns: 1, rows, .. }) => 4 * u32::from(rows).next_power_of_two(),
                _ => VEC4_BYTES,
            };
            field.offset = Offset { bytes: end.bytes.map(|bytes| bytes.next_multiple_of(alignment)), ..end };
            let size = self.size(field.ty);
            end = Offset {
                scalars: end.scalars + size.scalars,
                samplers: end.samplers + size.samplers,
                bytes: [false, true].map(|outer| field.offset.bytes(outer) + size.bytes(outer || field.row_major)),
            };
        }
        Offset { bytes: end.bytes.map(|bytes| bytes.next_multiple_of(VEC4_BYTES)), ..end }
    }
}
