//! Compares the types of two units.

use rustc_hash::FxHashSet;

use super::{StructId, Type, Types};

pub struct Matcher<'a> {
    types: [&'a Types; 2],
    /// The members of structures must agree in precision too.
    with_precision: bool,
    /// Without this, many variables of one large structure would take quadratic time.
    known_equal: FxHashSet<(StructId, StructId)>,
}

impl<'a> Matcher<'a> {
    pub fn new(types: [&'a Types; 2], with_precision: bool) -> Self {
        Self { types, with_precision, known_equal: FxHashSet::default() }
    }

    pub fn same(&mut self, first: Type, second: Type) -> bool {
        let [left, right] = self.types;
        match (first, second) {
            (Type::Array(a), Type::Array(b)) => {
                let (a, b) = (left.arrays[a], right.arrays[b]);
                a.length == b.length && self.same(a.element, b.element)
            }
            (Type::Struct(a), Type::Struct(b)) if self.known_equal.contains(&(a, b)) => true,
            (Type::Struct(first), Type::Struct(second)) => {
                let (a, b) = (&left.structs[first], &right.structs[second]);
                let same = (&a.name, a.fields.len()) == (&b.name, b.fields.len())
                    && a.fields.iter().zip(&b.fields).all(|(a, b)| {
                        (&a.name, a.row_major) == (&b.name, b.row_major)
                            && (a.precision == b.precision || !self.with_precision)
                            && self.same(a.ty, b.ty)
                    });
                same && self.known_equal.insert((first, second))
            }
            _ => first == second,
        }
    }

    /// For a message about types that are not the same.
    pub fn describe(&self, first: Type, second: Type, [earlier, later]: [&str; 2]) -> String {
        let (first, second) = (self.types[0].name(first), self.types[1].name(second));
        if first == second {
            format!("the two shaders define `{first}` differently")
        } else {
            format!("it is `{first}` in the {earlier} shader and `{second}` in the {later} shader")
        }
    }
}
