//! Options, headers, linking, and what a kernel tells the API.

use tepui_clc::{AddressSpace, ImageAccess, ImageKind, Options, Passing, Unit, link};
use tepui_ir::{Op, Precision};

use crate::rig::{built, run, unit, words};

fn value_of(expression: &str, options: &str) -> u32 {
    words(&built(&format!("kernel void k(global int *out) {{ *out = {expression}; }}"), options).kernels[0], 1, 1)[0]
}

#[test]
fn options_define_macros() {
    assert_eq!(value_of("A + B + F(3) + C", "-DA -D B=2 -DF(x)=x*x \"-DC=(5 + 5)\""), 22);
    assert_eq!(value_of("sizeof(S) + Q + sizeof(T(a b))", r#"-DS=\"abc\" -DQ='A' -D T(x)=#x -DQ2 -UQ2"#), 73);
    assert_eq!(value_of("__OPENCL_C_VERSION__ + __IMAGE_SUPPORT__ + cl_khr_fp64", ""), 122);
    assert_eq!(value_of("__OPENCL_C_VERSION__ + __opencl_c_images", "-cl-std=CL3.0"), 301);
    assert_eq!(
        value_of("sizeof(1.0) + __FAST_RELAXED_MATH__", "-cl-single-precision-constant -cl-fast-relaxed-math"),
        5
    );
    for wrong in ["-cl-std=CL9.9", "-x", "word", "-D", "-DA=\"b"] {
        assert!(Options::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn options_choose_the_precision() {
    let precision = |options| {
        let program = built("kernel void k(global float *p) { *p += 1; }", options);
        let mut insts =
            program.kernels[0].shader.module.functions.values().flat_map(|function| function.insts.values());
        insts.find(|inst| inst.op == Op::Alu(tepui_ir::Alu::FAdd)).unwrap().precision
    };
    assert_eq!(["", "-cl-unsafe-math-optimizations"].map(precision), [Precision::Contract, Precision::Relaxed]);
}

#[test]
fn warnings_can_be_dropped_or_made_errors() {
    let source = "#warning take care\n";
    assert!(unit(source, "", &[]).unwrap().log().starts_with("warning: #warning take care"));
    assert_eq!(unit(source, "-w -Werror", &[]).unwrap().log(), "");
    assert!(unit(source, "-Werror", &[]).err().unwrap().log.starts_with("error: #warning take care"));
}

#[test]
fn accesses_know_their_lines() {
    let headers = [("my lib/a.h", "#include \"b.h\""), ("my lib/b.h", "\nvoid set(global int *p) { *p = 1; }")];
    let unit = unit("#include <a.h>\nkernel void k(global int *p) {\nset(p);\np[1] = 2; }", "-I \"my lib\"", &headers);
    let program = link(&[&unit.unwrap()]).unwrap();
    let insts = program.kernels[0].shader.module.functions.values().flat_map(|function| function.insts.values());
    let sites =
        insts.filter_map(|inst| if let Op::Memory(op) = inst.op { Some(program.locate(op.site)) } else { None });
    assert_eq!(sites.collect::<Vec<_>>(), ["<source>:4", "my lib/b.h:2"]);
}

#[test]
fn files_as_editors_save_them_are_like_clean_ones() {
    let source =
        b"\xef\xbb\xbf#define A 1 + \\ \r\n 2 // \xff\r\nkernel void k(global int *out) { *out = A + __LINE__; }\r\n\0";
    let unit = tepui_clc::compile(source, &Options::default(), &crate::rig::target(64), &mut |_| None).unwrap();
    assert_eq!(words(&link(&[&unit]).unwrap().kernels[0], 1, 1), [6]);
}

#[test]
fn names_from_the_program_cannot_cut_or_flood_a_log() {
    let source = format!("#line 7 \"a\\0\\33b{}\"\nwrong", "c".repeat(100_000));
    let log = unit(&source, "", &[]).err().unwrap().log;
    assert!(log.contains("--> a\u{fffd}\u{fffd}bccc") && log.contains("c...:7:1") && log.len() < 1000, "{log}");
    assert_eq!(Options::parse("-\0").unwrap_err(), "there is no option `-\\0`");
}

#[test]
fn units_link_by_name() {
    let shared = "typedef struct { int a, b; } pair; inline int one() { return 1; }";
    let [library, main] = [
        "constant int table[] = {5, 6}; static int own() { return 100; } pair make(int a) { return (pair){a, own() + one()}; }",
        "extern constant int table[]; pair make(int); static int own() { return 20; }
         kernel void k(global int *out) { pair p = make(table[1]); *out = p.a + p.b + own() + one(); }",
    ]
    .map(|text| unit(&[shared, text].concat(), "", &[]).unwrap());
    assert_eq!(words(&link(&[&main, &library]).unwrap().kernels[0], 1, 1), [128]);
    let error = |units: &[&Unit]| link(units).err().unwrap().log;
    assert!(error(&[&main]).contains("`make` is not defined"));
    assert!(error(&[&library, &library]).contains("`make` is defined in two units"));
    assert!(error(&[&main, &unit("int make(int a) { return a; }", "", &[]).unwrap()]).contains("with another type"));
    let [ping, pong] =
        ["void b(); void a() { b(); }", "void a(); void b() { a(); }"].map(|text| unit(text, "", &[]).unwrap());
    assert!(error(&[&ping, &pong]).contains("no recursion"));
}

#[test]
fn a_programs_function_hides_the_librarys() {
    let source = "int step(int x) { return x + 1; } float sqrt(float);
        kernel void k(global int *out) { float min = 3; *out = step(1) + step(1.0f, 2.0f) + min(min, sqrt(4.0f)); }";
    assert_eq!(words(&built(source, "").kernels[0], 1, 1), [5]);
}

#[test]
fn kernels_describe_their_parameters() {
    let source = "typedef float real; struct s { char a; long b; }; enum e { E };
        __attribute__((reqd_work_group_size(2, 1, 1), vec_type_hint(uint4)))
        kernel void k(unsigned char a, global const real *restrict b, struct s c, write_only image2d_t d, sampler_t e,
                      local volatile int4 f[], enum e g) { local short tile[3]; tile[a] = 0; }";
    let program = built(source, "");
    let kernel = &program.kernels[0];
    let described: Vec<_> = kernel.params.iter().map(|param| (&*param.type_name, param.passing)).collect();
    let expected = [
        ("uchar", Passing::Value { offset: 0, size: 1 }),
        ("real*", Passing::Pointer { binding: 0, space: AddressSpace::Global }),
        ("struct s", Passing::Value { offset: 8, size: 16 }),
        ("image2d_t", Passing::Image { index: 0, kind: ImageKind::D2, access: ImageAccess::WriteOnly }),
        ("sampler_t", Passing::Sampler { offset: 24 }),
        ("int4*", Passing::Pointer { binding: 1, space: AddressSpace::Local }),
        ("enum e", Passing::Value { offset: 28, size: 4 }),
    ];
    assert_eq!(described, expected);
    assert!(kernel.params[1].is_const && kernel.params[1].is_restrict && kernel.params[5].is_volatile);
    assert_eq!(kernel.attributes, "reqd_work_group_size(2,1,1) vec_type_hint(uint4)");
    assert_eq!((kernel.required_group_size, kernel.values_size, kernel.local_size), (Some([2, 1, 1]), 32, 6));
}

#[test]
fn each_work_item_has_its_own_copy_of_an_argument() {
    let source = "typedef struct { uchar list[2]; } s;
        kernel void k(s read, s changed, global uchar *out) {
            size_t i = get_local_id(0);
            changed.list[0] += i;
            out[i] = read.list[i] + changed.list[0];
        }";
    assert_eq!(run(&built(source, "").kernels[0], 2, &[1, 2, 10, 0], 2), [11, 13]);
}
