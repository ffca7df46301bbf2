//! Where the parts of a value lie: in its list of scalars, in the default uniform block, and in a named block.

use super::{BasicType, Field, Shape, Type, Types};

/// The bytes of a `vec4`, to which std140 rounds arrays, matrices and structures.
pub const VEC4_BYTES: u32 = 16;

/// How a value in a named block is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Otherwise std430, which is the same without the rounding.
    pub std140: bool,
    pub row_major: bool,
}

impl Rules {
    fn each(value: impl Fn(Self) -> u32) -> [[u32; 2]; 2] {
        [false, true].map(|std140| [false, true].map(|row_major| value(Self { std140, row_major })))
    }

    fn select(self, values: [[u32; 2]; 2]) -> u32 {
        values[usize::from(self.std140)][usize::from(self.row_major)]
    }

    pub fn within(self, field: &Field) -> Self {
        Self { row_major: self.row_major || field.row_major, ..self }
    }

    /// The alignment of an array, a matrix or a structure whose parts have this one.
    fn compound(self, alignment: u32) -> u32 {
        if self.std140 { VEC4_BYTES } else { alignment }
    }

    /// How many vectors a scalar, vector or matrix is stored as, and how long each is.
    pub fn vectors(self, Shape { columns, rows, .. }: Shape) -> (u8, u8) {
        if self.row_major && columns > 1 { (rows, columns) } else { (columns, rows) }
    }

    /// Also the stride between a matrix's vectors.
    pub fn alignment(self, shape: Shape) -> u32 {
        let alignment = 4 * u32::from(self.vectors(shape).1).next_power_of_two();
        if shape.is_matrix() { self.compound(alignment) } else { alignment }
    }
}

/// A distance, in each of the measures that a value is laid out by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset {
    pub scalars: u32,
    pub samplers: u32,
    /// In a named block, under each of the [`Rules`].
    bytes: [[u32; 2]; 2],
    /// Of a value whose size this is.
    alignment: [[u32; 2]; 2],
}

impl Offset {
    /// In the default block, where samplers take no room.
    pub fn words(self) -> u32 {
        self.scalars - self.samplers
    }

    pub fn bytes(self, rules: Rules) -> u32 {
        rules.select(self.bytes)
    }

    fn alignment(self, rules: Rules) -> u32 {
        rules.select(self.alignment).max(4)
    }

    /// The size and alignment of a compound that holds just this much.
    fn padded(self) -> Self {
        let alignment = Rules::each(|rules| rules.compound(self.alignment(rules)));
        let bytes = Rules::each(|rules| self.bytes(rules).next_multiple_of(rules.select(alignment)));
        Self { bytes, alignment, ..self }
    }
}

impl Types {
    pub fn size(&self, ty: Type) -> Offset {
        let (bytes, alignment) = match ty {
            Type::Void | Type::Basic(BasicType::Sampler(_)) => Default::default(),
            Type::Basic(BasicType::Numeric { scalar, columns, rows }) => {
                let shape = Shape { scalar, columns, rows };
                let bytes = |rules: Rules| match rules.vectors(shape) {
                    (1, length) => 4 * u32::from(length),
                    (count, _) => u32::from(count) * rules.alignment(shape),
                };
                (Rules::each(bytes), Rules::each(|rules| rules.alignment(shape)))
            }
            Type::Struct(id) => return self.structs[id].size,
            Type::Array(id) => {
                let stride = self.stride(self.arrays[id].element);
                (Rules::each(|rules| stride.bytes(rules) * self.arrays[id].length), stride.alignment)
            }
        };
        let summary = self.summary(ty);
        Offset { scalars: summary.scalars, samplers: summary.samplers, bytes, alignment }
    }

    /// From one element of an array to the next.
    pub fn stride(&self, element: Type) -> Offset {
        self.size(element).padded()
    }

    /// Gives each member its offset, and returns the size of them all.
    pub(super) fn lay_out(&self, fields: &mut [Field]) -> Offset {
        let mut end = Offset::default();
        for field in fields {
            let size = self.size(field.ty);
            let start = Rules::each(|rules| end.bytes(rules).next_multiple_of(size.alignment(rules.within(field))));
            field.offset = Offset { bytes: start, ..end };
            end = Offset {
                scalars: end.scalars + size.scalars,
                samplers: end.samplers + size.samplers,
                bytes: Rules::each(|rules| rules.select(start) + size.bytes(rules.within(field))),
                alignment: Rules::each(|rules| end.alignment(rules).max(size.alignment(rules.within(field)))),
            };
        }
        end.padded()
    }
}
