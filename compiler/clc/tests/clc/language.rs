//! Programs that check themselves. Any OpenCL implementation should pass them.

use crate::rig::{built, target, words};

const ITEMS: u32 = 4;
const HEADER: &str = include_str!("programs/check.h");
pub const PROGRAMS: [(&str, &str); 6] = [
    ("aggregates", include_str!("programs/aggregates.cl")),
    ("extensions", include_str!("programs/extensions.cl")),
    ("library", include_str!("programs/library.cl")),
    ("pointers", include_str!("programs/pointers.cl")),
    ("scalars", include_str!("programs/scalars.cl")),
    ("vectors", include_str!("programs/vectors.cl")),
];

pub fn whole(program: &str) -> String {
    format!("{HEADER}#line 1\n{program}")
}

#[test]
fn every_check_holds() {
    for (name, text) in PROGRAMS {
        for kernel in &built(&whole(text), "-cl-std=CL3.0").kernels {
            let [failed, passed, ..] = words(kernel, ITEMS, 64)[..] else { unreachable!() };
            assert!(failed == 0 && passed > 0, "{name}.cl:{failed} in {}", kernel.name);
        }
    }
}

#[test]
fn addresses_can_have_32_bits() {
    for (_, text) in PROGRAMS {
        let source = whole(text) + "_Static_assert(sizeof(size_t) == 4 && sizeof(global int*) == 4, \"\");";
        let unit = tepui_clc::compile(source.as_bytes(), &Default::default(), &target(32), &mut |_| None).unwrap();
        for kernel in tepui_clc::link(&[&unit]).unwrap().kernels {
            assert_eq!(kernel.shader.address, tepui_ir::Type::I32);
            tepui_ir::validate(&kernel.shader.module).unwrap();
        }
    }
}
