//! Tests of the flags, and the forms that use them.

use super::*;

macro_rules! conditions {
    ($($name:ident, $opposite:ident, $mirror:ident => $jump:ident, $set:ident, $move32:ident, $move64:ident;)*) => {
        /// A test of the flags. `Below` and `Above` are unsigned.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Condition {
            $($name,)*
        }

        impl std::ops::Not for Condition {
            type Output = Self;

            fn not(self) -> Self {
                match self {
                    $(Self::$name => Self::$opposite,)*
                }
            }
        }

        impl Condition {
            /// The same test of a comparison whose operands were exchanged.
            pub fn mirrored(self) -> Self {
                match self {
                    $(Self::$name => Self::$mirror,)*
                }
            }

            /// Sets a byte to 0 or 1.
            pub fn set(self) -> Form {
                match self {
                    $(Self::$name => Form { codes: [Code::$set; 2], shape: GENERAL },)*
                }
            }

            /// Gives its second source if the condition holds, and otherwise its first.
            pub fn select(self) -> Form {
                match self {
                    $(Self::$name => Form { codes: [Code::$move32, Code::$move64], shape: GENERAL | BINARY | TIED },)*
                }
            }

            pub(crate) fn jump(self) -> Code {
                match self {
                    $(Self::$name => Code::$jump,)*
                }
            }
        }
    };
}

conditions! {
    Equal, NotEqual, Equal => Je_rel32_64, Sete_rm8, Cmove_r32_rm32, Cmove_r64_rm64;
    NotEqual, Equal, NotEqual => Jne_rel32_64, Setne_rm8, Cmovne_r32_rm32, Cmovne_r64_rm64;
    Less, GreaterOrEqual, Greater => Jl_rel32_64, Setl_rm8, Cmovl_r32_rm32, Cmovl_r64_rm64;
    LessOrEqual, Greater, GreaterOrEqual => Jle_rel32_64, Setle_rm8, Cmovle_r32_rm32, Cmovle_r64_rm64;
    Greater, LessOrEqual, Less => Jg_rel32_64, Setg_rm8, Cmovg_r32_rm32, Cmovg_r64_rm64;
    GreaterOrEqual, Less, LessOrEqual => Jge_rel32_64, Setge_rm8, Cmovge_r32_rm32, Cmovge_r64_rm64;
    Below, AboveOrEqual, Above => Jb_rel32_64, Setb_rm8, Cmovb_r32_rm32, Cmovb_r64_rm64;
    BelowOrEqual, Above, AboveOrEqual => Jbe_rel32_64, Setbe_rm8, Cmovbe_r32_rm32, Cmovbe_r64_rm64;
    Above, BelowOrEqual, Below => Ja_rel32_64, Seta_rm8, Cmova_r32_rm32, Cmova_r64_rm64;
    AboveOrEqual, Below, BelowOrEqual => Jae_rel32_64, Setae_rm8, Cmovae_r32_rm32, Cmovae_r64_rm64;
}
