//! The card's registers and their fields, with their names, for all four generations.
//!
//! Each block has a file with one `registers!` table:
//!
//! ```text
//! DB_DEPTH_CONTROL all(0x28800) { Z_ENABLE all(1); ZFUNC all(4, 6); }
//! CB_COLOR_INFO old(0x280a0, 8, 4) new(0x28c70, 8, 0x3c) { BLEND_CLAMP old(20) new(19); }
//! ```
//!
//! A register has its offset, and if it is an array the count and the step in bytes. A field has its bit, or its
//! lowest and highest. Each is given for one of the sets in [`generations`], and a later set overrides an earlier one.
//! `DB_DEPTH_CONTROL` is then a [`Register`], and `DB_DEPTH_CONTROL::ZFUNC` a [`Field`].

mod layout;

pub use layout::{Entry, Field, Register, generations};

macro_rules! registers {
    ($($name:ident $($set:ident($($place:expr),+))+ {
        $($field:ident $($field_set:ident($($bit:expr),+))+;)*
    })*) => {
        $(
            pub const $name: $crate::registers::Register = $crate::registers::Register::new(stringify!($name))
                $(.placed($crate::registers::generations::$set, &[$($place),+]))+;

            #[allow(non_snake_case)]
            pub mod $name {
                $(pub const $field: $crate::registers::Field =
                    $crate::registers::Field::new(&super::$name, stringify!($field))
                        $(.placed($crate::registers::generations::$field_set, &[$($bit),+]))+;)*
            }
        )*

        pub(super) const TABLE: &[$crate::registers::Entry] =
            &[$($crate::registers::Entry { register: $name, fields: &[$($name::$field),*] }),*];
    };
}

/// Modules of the values that fields take.
macro_rules! values {
    ($($(#[$doc:meta])* $module:ident { $($name:ident = $value:expr),+ })*) => {
        $($(#[$doc])* pub mod $module { $(pub const $name: u32 = $value;)+ })*
    };
}

macro_rules! blocks {
    ($($block:ident)*) => {
        $(mod $block; pub use $block::*;)*

        const BLOCKS: &[&[Entry]] = &[$($block::TABLE),*];
    };
}

blocks! {
    cb
    cp
    db
    pa
    spi
    sq
    texture
    vgt
}

/// Every register of the table.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    BLOCKS.iter().copied().flatten()
}
