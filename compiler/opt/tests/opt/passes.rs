//! What the passes make of small programs.

use insta::assert_snapshot;
use tepui_ir::{Builder, Input, Interpolation, Module, Op, Output, Shader, Stage};
use tepui_opt::{Class, Uniformity};

fn shader(stage: Stage, inputs: Vec<Input>, outputs: Vec<Output>, text: &str) -> Shader {
    Shader { stage, inputs, outputs, module: text.parse().unwrap() }
}

fn optimized(text: &str) -> Module {
    let mut shader = shader(Stage::Vertex, Vec::new(), Vec::new(), text);
    tepui_opt::optimize_shader(&mut shader).unwrap();
    shader.module
}

#[test]
fn an_early_return_becomes_a_select() {
    assert_snapshot!(optimized(
        "function f0(%x: f32) -> (f32) {
           %negative: bool = flt (%x, f32 0.0)
           if %negative { return (f32 0.0) } else { yield () }
           %double: f32 = fadd (%x, %x)
           return (%double)
         }
         entry f1(%x: f32) -> (f32) { %y: f32 = call f0 (%x) return (%y) }"
    ));
}

#[test]
fn a_counted_loop_over_an_array_becomes_straight_code() {
    assert_snapshot!(optimized(
        "variable v0: f32 x 8
         entry f0(%x: f32) -> (f32) {
           set v0 (i32 0, %x)
           loop (%i: i32) = (i32 0) {
             %done: bool = sle (i32 3, %i)
             if %done { break () } else { yield () }
             %old: f32 = get v0 (%i)
             %new: f32 = fmul (%old, %x)
             %next: i32 = iadd (%i, i32 1)
             set v0 (%next, %new)
             continue (%next)
           }
           %y: f32 = get v0 (i32 3)
           return (%y)
         }"
    ));
}

#[test]
fn only_inexact_arithmetic_is_contracted() {
    assert_snapshot!(optimized(
        "entry f0(%a: f32, %b: f32, %c: f32) -> (f32, f32) {
           %p: f32 = fmul (%a, %b)
           %exact: f32 = fadd (%p, %c)
           %q: f32 = contract fmul (%a, %b)
           %fused: f32 = contract fadd (%q, %c)
           return (%exact, %fused)
         }"
    ));
}

#[test]
fn invariants_leave_a_loop_and_dead_cycles_go() {
    let mut module: Module = "entry f0(%n: i32, %x: f32) -> (f32) {
           %total: f32 = loop (%i: i32, %sum: f32, %unused: f32) = (i32 0, f32 0.0, %x) {
             %done: bool = sle (%n, %i)
             if %done { break (%sum) } else { yield () }
             %root: f32 = sqrt (%x)
             %more: f32 = fadd (%sum, %root)
             %waste: f32 = fmul (%unused, %more)
             %next: i32 = iadd (%i, i32 1)
             continue (%next, %more, %waste)
           }
           return (%total)
         }"
    .parse()
    .unwrap();
    tepui_opt::optimize(&mut module);
    assert_snapshot!(module);
}

#[test]
fn invariants_from_different_branches_become_one() {
    let branch = |name: &str| {
        format!(
            "%is_{name}: bool = slt (%i, %{name})
             if %is_{name} {{
               %root_{name}: f32 = sqrt (%x)
               %twice_{name}: f32 = sqrt (%root_{name})
               store host 4 x 1 at 0 (%to, %i, %twice_{name})
               yield ()
             }} else {{ yield () }}"
        )
    };
    let text = format!(
        "entry f0(%to: i64, %a: i32, %b: i32, %x: f32) -> () {{
           loop (%i: i32) = (i32 0) {{
             {} {}
             if %is_a {{ yield () }} else {{ break () }}
             %next: i32 = iadd (%i, i32 4)
             continue (%next)
           }}
           return ()
         }}",
        branch("a"),
        branch("b")
    );
    let mut module: Module = text.parse().unwrap();
    tepui_opt::finish(&mut module);
    tepui_ir::validate(&module).unwrap();
    let text = module.to_string();
    let (before, inside) = text.split_once("loop").unwrap();
    assert_eq!(
        (before.matches("sqrt").count(), inside.matches("sqrt").count(), inside.matches("store").count()),
        (2, 0, 2)
    );
}

#[test]
fn a_rare_branch_stays_a_branch_and_leaves_a_loop() {
    let mut module: Module = "entry f0(%x: f32) -> (f32) {
           %total: f32 = loop (%sum: f32) = (f32 0.0) {
             %negative: bool = flt (%x, f32 0.0)
             %seldom: bool = rare (%negative)
             %step: f32 = if %seldom { %root: f32 = sqrt (%x) yield (%root) } else { yield (%x) }
             %more: f32 = fadd (%sum, %step)
             %done: bool = flt (%x, %more)
             if %done { break (%more) } else { yield () }
             continue (%more)
           }
           return (%total)
         }"
    .parse()
    .unwrap();
    tepui_opt::optimize(&mut module);
    let text = module.to_string();
    assert!(text.find("= if").unwrap() < text.find("= loop").unwrap(), "{text}");
}

#[test]
fn only_varyings_that_carry_something_are_passed() {
    let attribute = |location| Input::Attribute { location, component: 0 };
    let varying = |slot| Input::Varying { slot, interpolation: Interpolation::SMOOTH };
    let mut vertex = shader(
        Stage::Vertex,
        vec![attribute(0), attribute(1), attribute(2)],
        (0..5).map(Output::Varying).collect(),
        "entry f0(%a: f32, %b: f32, %c: f32) -> (f32, f32, f32, f32, f32) { return (%a, %a, f32 2.0, %b, %c) }",
    );
    let mut fragment = shader(
        Stage::Fragment,
        (0..5).map(varying).collect(),
        vec![Output::BroadcastColor(0)],
        "entry f0(%a: f32, %same: f32, %two: f32, %b: f32, %c: f32) -> (f32) {
           %x: f32 = fma (%a, %same, %two)
           return (%x)
         }",
    );
    tepui_opt::link_stages(&mut vertex, &mut fragment, &[Output::Varying(4)]).unwrap();
    assert_eq!(vertex.inputs, [attribute(0), attribute(2)]);
    assert_eq!(vertex.outputs, [Output::Varying(0), Output::Varying(4)]);
    assert_eq!(fragment.inputs, [varying(0)]);
    assert_snapshot!(fragment.module);
}

#[test]
fn discard_ends_a_loop_that_has_no_other_exit() {
    let mut module = optimized(
        "entry f0(%x: f32) -> (f32) {
           loop (%y: f32) = (%x) {
             %large: bool = flt (f32 9.0, %y)
             discard (%large)
             %next: f32 = fadd (%y, %y)
             continue (%next)
           }
           unreachable ()
         }",
    );
    assert!(tepui_opt::lower_discard(&mut module));
    tepui_opt::optimize(&mut module);
    assert_snapshot!(module);
}

#[test]
fn indices_and_offsets_are_clamped() {
    let mut module: Module = "variable v0: i32 x 10
         entry f0(%i: i32) -> (i32, f32, f32, f32) {
           %a: i32 = get v0 (%i)
           %b: f32 = load uniform 4 x 1 at 0 invariant (i32 0, i32 40)
           %c: f32, %d: f32 = load uniform 4 x 2 at 0 invariant (i32 2, %i)
           return (%a, %b, %c, %d)
         }"
    .parse()
    .unwrap();
    assert_eq!(tepui_opt::check_bounds(&mut module, 1024), [44, 0, 8]);
    assert_snapshot!(module);
}

#[test]
fn a_call_tree_that_would_explode_is_refused() {
    let b = Builder::new();
    let mut callee = None;
    for _ in 0..40 {
        b.begin_function();
        callee.iter().chain(&callee).for_each(|&callee| _ = b.inst(Op::Call(callee), &[], &[]));
        let function = b.end_function(&[]);
        callee = Some(b.module().functions.push(function));
    }
    b.inst(Op::Call(callee.unwrap()), &[], &[]);
    let error = tepui_opt::inline(&mut b.finish(&[])).unwrap_err();
    assert_eq!(error.0, "inlining passes the limit of 1000000 instructions");
}

#[test]
fn varying_spreads_back_along_a_chain_of_loop_parameters() {
    const LINKS: usize = 50_000;
    let list = |item: fn(usize) -> String| (0..LINKS).map(item).collect::<String>();
    let (params, inits) = (list(|at| format!("%a{at}: i32, ")), list(|_| "%n, ".into()));
    let module: Module = format!(
        "entry f0(%n: i32, %lane: i32, %done: bool) -> (i32, i32) {{
           %first: i32, %kept: i32 = loop ({params} %a{LINKS}: i32, %same: i32) = ({inits} %n, %n) {{
             if %done {{ break (%a0, %same) }} else {{ yield () }}
             continue ({} %lane, %same)
           }}
           return (%first, %kept)
         }}",
        list(|at| format!("%a{}, ", at + 1))
    )
    .parse()
    .unwrap();
    let uniformity = Uniformity::analyze(module.main(), &[Class::Constant, Class::Varying, Class::Constant]);
    let classes: Vec<Class> = module.main().body.args.iter().map(|&value| uniformity.class(value)).collect();
    assert_eq!(classes, [Class::Varying, Class::Uniform]);
}

#[test]
fn a_loop_with_many_exits_and_many_variables_stays_in_proportion() {
    let list = |item: fn(usize) -> String| (0..1000).map(item).collect::<String>();
    let text = format!(
        "variable v0: i32 x 1000
         entry f0(%n: i32) -> (i32) {{ loop () = () {{ {} continue () }} %sum: i32 = get v0 (i32 0) {} return (%sum) }}",
        list(|at| format!(
            "%old: i32 = get v0 (i32 {at}) %stop: bool = ieq (%old, %n) if %stop {{ break () }} else {{ yield () }}
             %new: i32 = iadd (%old, i32 {at}) set v0 (i32 {at}, %new)"
        )),
        list(|at| format!("%part: i32 = get v0 (i32 {at}) %sum: i32 = xor (%sum, %part)")),
    );
    assert!(optimized(&text).to_string().len() < 2 * text.len());
}

#[test]
fn values_are_classed_by_how_lanes_differ() {
    let module: Module = "entry f0(%n: i32) -> (i32, i32, i32, i32, i32) {
           %twice: i32 = iadd (%n, %n)
           %lane: i32 = lane_index ()
           %scaled: i32 = imul (%lane, i32 4)
           %address: i32 = iadd (%scaled, %n)
           %together: i32 = loop (%i: i32) = (i32 0) {
             %done: bool = sle (%n, %i)
             if %done { break (%i) } else { yield () }
             %next: i32 = iadd (%i, i32 1)
             continue (%next)
           }
           %apart: i32 = loop (%j: i32) = (i32 0) {
             %stop: bool = sle (%lane, %j)
             if %stop { break (%j) } else { yield () }
             %step: i32 = iadd (%j, i32 1)
             continue (%step)
           }
           return (%twice, %lane, %address, %together, %apart)
         }"
    .parse()
    .unwrap();
    let function = module.main();
    let uniformity = Uniformity::analyze(function, &[Class::Constant]);
    let classes: Vec<Class> = function.body.args.iter().map(|&value| uniformity.class(value)).collect();
    assert_eq!(classes, [Class::Constant, Class::Affine(1), Class::Affine(4), Class::Uniform, Class::Varying]);
}
