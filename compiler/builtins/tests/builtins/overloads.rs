//! Names, and the overloads that calls resolve to.

use tepui_builtins::{Builtin, Scalar, Shape};

fn shape(name: &str) -> Shape {
    let widths = |scalar| [1, 2, 3, 4, 8, 16].map(|width| Shape { scalar, width });
    Scalar::ALL.into_iter().flat_map(widths).find(|shape| shape.to_string() == name).unwrap()
}

fn resolve(call: &str) -> String {
    let (name, args) = call.split_once(' ').unwrap();
    match Builtin::named(name).unwrap().resolve(&args.split(' ').map(shape).collect::<Vec<_>>()) {
        Ok(overload) => {
            let list = |shapes: &[Shape]| shapes.iter().map(Shape::to_string).collect::<Vec<_>>().join(" ");
            let results: Vec<Shape> = [overload.result].into_iter().chain(overload.output).collect();
            format!("{} -> {}", list(&overload.params), list(&results))
        }
        Err(error) => error,
    }
}

#[test]
fn calls() {
    for (call, wanted) in [
        ("max uint int", "uint uint -> uint"),
        ("max uchar uchar", "uchar uchar -> uchar"),
        ("max uchar short", "int int -> int"),
        ("min ulong int", "ulong ulong -> ulong"),
        ("min char4 int", "char4 char4 -> char4"),
        ("pow float int", "float float -> float"),
        ("fmax float double", "double double -> double"),
        ("fmax float4 double", "float4 float4 -> float4"),
        ("clamp half3 int int", "half3 half3 half3 -> half3"),
        ("step float float8", "float8 float8 -> float8"),
        ("sqrt int", "float -> float"),
        ("native_exp double", "float -> float"),
        ("ldexp double2 long", "double2 int2 -> double2"),
        ("frexp half4", "half4 -> half4 int4"),
        ("abs char2", "char2 -> uchar2"),
        ("mul24 short uchar", "int int -> int"),
        ("mad24 ulong int int", "uint uint uint -> uint"),
        ("upsample short int", "short ushort -> int"),
        ("nan ulong2", "ulong2 -> double2"),
        ("isnan double", "double -> int"),
        ("isnan double2", "double2 -> long2"),
        ("any short8", "short8 -> int"),
        ("dot float3 float3", "float3 float3 -> float"),
        ("select double double int", "double double int -> double"),
        ("select double double uint4", "float4 float4 uint4 -> float4"),
        ("select short2 int int", "short2 short2 short2 -> short2"),
        ("shuffle2 float4 float4 uint16", "float4 float4 uint16 -> float16"),
        ("convert_uchar4_sat_rte float4", "float4 -> uchar4"),
        ("sin float float", "it takes 1 argument, not 2"),
        ("remquo float", "it takes 3 arguments, not 2"),
    ] {
        assert_eq!(resolve(call), wanted, "{call}");
    }
}

#[test]
fn calls_that_fit_nothing() {
    for call in [
        "abs float",
        "sin int4",
        "max int4 uint4",
        "max float2 float4",
        "cross float2 float2",
        "length float8",
        "upsample long ulong",
        "select double2 double2 int2",
        "select float2 float2 float2",
        "shuffle float3 uint4",
        "shuffle float4 int4",
        "convert_int float2",
    ] {
        let args = call.split_once(' ').unwrap().1.replace(' ', ", ");
        assert_eq!(resolve(call), format!("no overload takes ({args})"), "{call}");
    }
}

#[test]
fn names_that_are_not_built_in() {
    for name in ["", "sine", "convert_", "convert_int5", "convert_int1", "convert_float_sat", "convert_int_rte_sat"] {
        assert_eq!(Builtin::named(name), None, "{name}");
    }
}
