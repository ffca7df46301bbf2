//! The predefined macros. Each is looked up when its name is first met, so that the rest cost nothing.

use tepui_syntax::Host;

use crate::{Options, ReadFile, Target, parse};

pub struct Environment<'a, 'r> {
    pub options: &'a Options,
    pub target: &'a Target,
    pub read: &'a mut ReadFile<'r>,
}

impl Host for Environment<'_, '_> {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        (self.read)(path)
    }

    fn folders(&self) -> &[String] {
        &self.options.folders
    }

    fn predefined(&self, name: &str) -> Option<&'static str> {
        let defined = match name {
            "__OPENCL_C_VERSION__" => {
                let versions = [(100, " 100"), (110, " 110"), (120, " 120"), (200, " 200"), (300, " 300")];
                return versions.iter().find(|each| each.0 == self.options.version()).map(|each| each.1);
            }
            "generic" | "__generic" if self.options.version() == 200 => return Some(""),
            "__FINITE_MATH_ONLY__" if !self.options.finite_math => return Some(" 0"),
            "__FINITE_MATH_ONLY__" => true,
            "__FAST_RELAXED_MATH__" => self.options.fast_math,
            "__IMAGE_SUPPORT__" => self.target.offers("__opencl_c_images"),
            _ if name.starts_with("__opencl_c_") => self.options.version() >= 200 && self.target.offers(name),
            _ => self.target.offers(name),
        };
        if defined { Some(" 1") } else { fixed(name) }
    }

    fn has(&self, name: &str) -> bool {
        parse::knows(name)
    }
}

/// A number as a double, and under the suffixes `_F` and `_H` as a float and a half.
macro_rules! numbers {
    ($name:expr; $($base:literal $digits:literal,)*) => {
        match $name {
            $(
                concat!("M_", $base) => Some(concat!(" ", $digits)),
                concat!("M_", $base, "_F") => Some(concat!(" ", $digits, "f")),
                concat!("M_", $base, "_H") => Some(concat!(" ", $digits, "h")),
            )*
            _ => None,
        }
    };
}

fn mathematical(name: &str) -> Option<&'static str> {
    numbers! { name;
        "E" "2.718281828459045",
        "LOG2E" "1.4426950408889634",
        "LOG10E" "0.4342944819032518",
        "LN2" "0.6931471805599453",
        "LN10" "2.302585092994046",
        "PI" "3.141592653589793",
        "PI_2" "1.5707963267948966",
        "PI_4" "0.7853981633974483",
        "1_PI" "0.3183098861837907",
        "2_PI" "0.6366197723675814",
        "2_SQRTPI" "1.1283791670955126",
        "SQRT2" "1.4142135623730951",
        "SQRT1_2" "0.7071067811865476",
    }
}

fn fixed(name: &str) -> Option<&'static str> {
    Some(match name {
        "CL_VERSION_1_0" => " 100",
        "CL_VERSION_1_1" => " 110",
        "CL_VERSION_1_2" => " 120",
        "CL_VERSION_2_0" => " 200",
        "CL_VERSION_3_0" => " 300",
        "__OPENCL_VERSION__" => " 300",
        "__ENDIAN_LITTLE__" => " 1",
        "__LITTLE_ENDIAN__" => " 1",
        "__STDC__" => " 1",
        "__STDC_VERSION__" => " 199901L",
        "__STDC_HOSTED__" => " 0",
        // A program's binary is built again from its text, and must come out the same.
        "__DATE__" => " \"Jan  1 1970\"",
        "__TIME__" => " \"00:00:00\"",
        "__TEPUI__" => " 1",
        "__ROUNDING_MODE__" => " rte",
        "NULL" => " ((void*)0)",
        "CHAR_BIT" => " 8",
        "CHAR_MAX" => " 127",
        "CHAR_MIN" => " (-128)",
        "SCHAR_MAX" => " 127",
        "SCHAR_MIN" => " (-128)",
        "UCHAR_MAX" => " 255",
        "SHRT_MAX" => " 32767",
        "SHRT_MIN" => " (-32768)",
        "USHRT_MAX" => " 65535",
        "INT_MAX" => " 2147483647",
        "INT_MIN" => " (-2147483647-1)",
        "UINT_MAX" => " 0xffffffff",
        "LONG_MAX" => " 0x7fffffffffffffffL",
        "LONG_MIN" => " (-0x7fffffffffffffffL-1)",
        "ULONG_MAX" => " 0xffffffffffffffffUL",
        "MAXFLOAT" => " 0x1.fffffep127f",
        "HUGE_VALF" => " __builtin_astype(0x7f800000,float)",
        "INFINITY" => " __builtin_astype(0x7f800000,float)",
        "HUGE_VAL" => " __builtin_astype(0x7ff0000000000000,double)",
        "NAN" => " __builtin_astype(0x7fffffff,float)",
        "FP_ILOGB0" => " (-2147483647-1)",
        "FP_ILOGBNAN" => " 2147483647",
        "FP_FAST_FMA" => " 1",
        "FP_FAST_FMAF" => " 1",
        "FLT_DIG" => " 6",
        "FLT_MANT_DIG" => " 24",
        "FLT_MAX_10_EXP" => " 38",
        "FLT_MAX_EXP" => " 128",
        "FLT_MIN_10_EXP" => " (-37)",
        "FLT_MIN_EXP" => " (-125)",
        "FLT_RADIX" => " 2",
        "FLT_MAX" => " 0x1.fffffep127f",
        "FLT_MIN" => " 0x1p-126f",
        "FLT_EPSILON" => " 0x1p-23f",
        "DBL_DIG" => " 15",
        "DBL_MANT_DIG" => " 53",
        "DBL_MAX_10_EXP" => " 308",
        "DBL_MAX_EXP" => " 1024",
        "DBL_MIN_10_EXP" => " (-307)",
        "DBL_MIN_EXP" => " (-1021)",
        "DBL_RADIX" => " 2",
        "DBL_MAX" => " 0x1.fffffffffffffp1023",
        "DBL_MIN" => " 0x1p-1022",
        "DBL_EPSILON" => " 0x1p-52",
        "HALF_DIG" => " 3",
        "HALF_MANT_DIG" => " 11",
        "HALF_MAX_10_EXP" => " 4",
        "HALF_MAX_EXP" => " 16",
        "HALF_MIN_10_EXP" => " (-4)",
        "HALF_MIN_EXP" => " (-13)",
        "HALF_RADIX" => " 2",
        "HALF_MAX" => " 0x1.ffcp15h",
        "HALF_MIN" => " 0x1p-14h",
        "HALF_EPSILON" => " 0x1p-10h",
        "CLK_LOCAL_MEM_FENCE" => " 1",
        "CLK_GLOBAL_MEM_FENCE" => " 2",
        "CLK_IMAGE_MEM_FENCE" => " 4",
        "CLK_NORMALIZED_COORDS_FALSE" => " 0",
        "CLK_NORMALIZED_COORDS_TRUE" => " 1",
        "CLK_ADDRESS_NONE" => " 0",
        "CLK_ADDRESS_CLAMP_TO_EDGE" => " 2",
        "CLK_ADDRESS_CLAMP" => " 4",
        "CLK_ADDRESS_REPEAT" => " 6",
        "CLK_ADDRESS_MIRRORED_REPEAT" => " 8",
        "CLK_FILTER_NEAREST" => " 0x10",
        "CLK_FILTER_LINEAR" => " 0x20",
        "CLK_R" => " 0x10b0",
        "CLK_A" => " 0x10b1",
        "CLK_RG" => " 0x10b2",
        "CLK_RA" => " 0x10b3",
        "CLK_RGB" => " 0x10b4",
        "CLK_RGBA" => " 0x10b5",
        "CLK_BGRA" => " 0x10b6",
        "CLK_ARGB" => " 0x10b7",
        "CLK_INTENSITY" => " 0x10b8",
        "CLK_LUMINANCE" => " 0x10b9",
        "CLK_Rx" => " 0x10ba",
        "CLK_RGx" => " 0x10bb",
        "CLK_RGBx" => " 0x10bc",
        "CLK_DEPTH" => " 0x10bd",
        "CLK_DEPTH_STENCIL" => " 0x10be",
        "CLK_sRGB" => " 0x10bf",
        "CLK_sRGBx" => " 0x10c0",
        "CLK_sRGBA" => " 0x10c1",
        "CLK_sBGRA" => " 0x10c2",
        "CLK_ABGR" => " 0x10c3",
        "CLK_SNORM_INT8" => " 0x10d0",
        "CLK_SNORM_INT16" => " 0x10d1",
        "CLK_UNORM_INT8" => " 0x10d2",
        "CLK_UNORM_INT16" => " 0x10d3",
        "CLK_UNORM_SHORT_565" => " 0x10d4",
        "CLK_UNORM_SHORT_555" => " 0x10d5",
        "CLK_UNORM_INT_101010" => " 0x10d6",
        "CLK_SIGNED_INT8" => " 0x10d7",
        "CLK_SIGNED_INT16" => " 0x10d8",
        "CLK_SIGNED_INT32" => " 0x10d9",
        "CLK_UNSIGNED_INT8" => " 0x10da",
        "CLK_UNSIGNED_INT16" => " 0x10db",
        "CLK_UNSIGNED_INT32" => " 0x10dc",
        "CLK_HALF_FLOAT" => " 0x10dd",
        "CLK_FLOAT" => " 0x10de",
        "CLK_UNORM_INT24" => " 0x10df",
        "CLK_UNORM_INT_101010_2" => " 0x10e0",
        "ATOMIC_FLAG_INIT" => " 0",
        "ATOMIC_VAR_INIT" => "(x) (x)",
        "kernel_exec" | "__kernel_exec" => {
            "(x, t) __kernel __attribute__((work_group_size_hint(x, 1, 1), vec_type_hint(t)))"
        }
        _ => return mathematical(name),
    })
}
