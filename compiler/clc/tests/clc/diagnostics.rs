//! The logs of wrong and doubtful programs, to the letter.

use crate::rig::{build, unit};

const WRONG_FILES: &[&str] = &[
    "#include \"missing.h\"",
    "#define J(a, b) a ## b\nJ(+, /)",
    "int counter;",
    "constant int unset;",
    "int f(); constant int x = f();",
    "kernel int k() { return 0; }",
    "kernel void k(int *p) {}",
    "kernel void k(global int *global *p) {}",
    "kernel void k(size_t n) {}",
    "struct s { bool b; }; kernel void k(struct s x) {}",
    "kernel void k(global int x) {}",
    "void f(int a, int a) {}",
    "void f(int, ...);",
    "void (*f)(void);",
    "struct s { int a : 3; };",
    "struct s { struct s inner; };",
    "void f() { local int x; }",
    "void f(int); void f(float) {}",
    "int f(int n) { return n ? f(n - 1) : 0; }",
    "void f(); kernel void k() { f(); }",
    "extern constant int x; kernel void k(global int *p) { *p = x; }",
    "kernel void k(read_only image2d_t i) { write_imagef(i, (int2)0, (float4)0); }",
    "kernel void k(read_only image2d_t i, sampler_t s) { read_imagef(i, s, (int4)0); }",
    "flaot f() {}",
    "void f() {",
];

/// Inside a kernel that has `global int *p`, `constant int *c`, `int n` and `float4 v`.
const WRONG_STATEMENTS: &[&str] = &[
    "n = m;",
    "n = 1 n = 2;",
    "n = 08;",
    "*c = 1;",
    "const int k = 1; k++;",
    "n + 1 = 2;",
    "if (n) int a;",
    "restrict int a;",
    "int a[n];",
    "int a[2] = {[2] = 1};",
    "static int s;",
    "local int l = 1;",
    "{ local int l; }",
    "local int *l = p;",
    "(local int *)p;",
    "int4 i = v;",
    "(int4)v;",
    "v + (float2)1;",
    "(int4)1 * 0.5f;",
    "v = (float4)(1, 2, 3);",
    "v.xx = 1;",
    "v.s4;",
    "&v.x;",
    "v % 2;",
    "if (v) {}",
    "as_int(v);",
    "sin(v, v);",
    "atomic_add(&v, 1);",
    "nothing();",
    "goto nowhere;",
    "a: a: ;",
    "break;",
    "switch (n) { case 1: case 2 - 1: ; }",
    "for (;;) ({ continue; });",
    "return 1;",
];

const DOUBTFUL_STATEMENTS: &[&str] = &[
    "global float *f = p;",
    "n = p;",
    "const global int *k = p; p = k;",
    "int a[1] = {1, 2};",
    "int __attribute__((shiny)) s;",
    "_Pragma(\"OPENCL EXTENSION cl_none : enable\")",
];

fn in_kernel(statement: &&str) -> String {
    format!("kernel void k(global int *p, constant int *c, int n, float4 v) {{\n{statement}\n}}")
}

#[test]
fn errors() {
    let sources = WRONG_FILES.iter().map(|&text| text.to_owned()).chain(WRONG_STATEMENTS.iter().map(in_kernel));
    let log = |source: String| build(&source, "").err().unwrap_or_else(|| panic!("this builds: {source}"));
    insta::assert_snapshot!(sources.map(log).collect::<String>());
}

#[test]
fn warnings() {
    let log = |source: String| unit(&source, "", &[]).unwrap().log().to_owned();
    insta::assert_snapshot!(DOUBTFUL_STATEMENTS.iter().map(in_kernel).map(log).collect::<String>());
}
