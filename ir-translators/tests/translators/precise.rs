//! A GLSL `precise` expression is computed as written on every target, where the same one without it is not.

use tepui_ir::{Access, Builder, Input, Module, Output, Shader, Type};
use tepui_translators::r600::Options;

use crate::machine::{LANE_COUNTS, Machine, lane_index};
use crate::r600::CHIPS;
use crate::r600::graphics::{compile, link_desktop, shade};

/// Its square has more bits than a float.
const FACTOR: f32 = 1.0 + 1.0 / 4096.0;
const V: [f32; 4] = [FACTOR, FACTOR, -(FACTOR * FACTOR), 1e20];

/// Each rounded product cancels, and the scaled value overflows on its way.
const AS_WRITTEN: [f32; 2] = [0.0, f32::INFINITY];

const REASSOCIATED: f32 = V[3] * (1e30 * 1e-30);

/// Ways to write the same two expressions. `$` is where `precise` goes.
const SHADERS: [&str; 5] = [
    "$ out vec2 c; void main() { c = vec2(v.x * v.y + v.z, v.w * 1e30 * 1e-30); }",
    "out vec2 c; void main() { $ vec2 both = vec2(v.x * v.y + v.z, v.w * 1e30 * 1e-30); c = both; }",
    "$ out vec2 c; void main() { vec2 t = vec2(v.x * v.y, v.w * 1e30); t.x += v.z; t.y *= 1e-30; c = t; }",
    "out vec2 c; $ vec2 f() { return vec2(v.x * v.y + v.z, v.w * 1e30 * 1e-30); } void main() { c = f(); }",
    "out vec2 c; void f($ out vec2 r) { r = vec2(v.x * v.y + v.z, v.w * 1e30 * 1e-30); } void main() { f(c); }",
];

fn program(shader: &str, is_precise: bool) -> tepui_glsl::Program {
    link_desktop("flat", &shader.replace('$', if is_precise { "precise" } else { "" }))
}

fn component(input: Input) -> usize {
    let Input::Varying { slot, .. } = input else { panic!("{input:?} is not part of `v`") };
    usize::from(slot % 4)
}

/// The shader after the passes that the CPU driver runs, as a kernel in which each lane stores its two results.
fn kernel(mut shader: Shader) -> Module {
    tepui_opt::optimize_shader(&mut shader).unwrap();
    let b = Builder::new();
    let [input, output] = [Type::I64; 2].map(|ty| b.param(ty));
    let offset = lane_index(&b) * 16;
    let v = b.load(Access::host(4, 4), Type::F32, input, offset);
    let inputs: Vec<_> = shader.inputs.iter().map(|&input| v[component(input)]).collect();
    b.store(Access::host(4, 2), output, offset, &b.splice(&shader.module, &inputs, |_, _, _| None));
    let mut module = b.finish(&[]);
    tepui_opt::optimize(&mut module);
    module
}

#[test]
fn on_the_cpu() {
    let fused = V[0].mul_add(V[1], V[2]);
    assert_ne!(fused, AS_WRITTEN[0]);
    for shader in SHADERS {
        for (is_precise, expected) in [(true, AS_WRITTEN), (false, [fused, REASSOCIATED])] {
            let module = kernel(program(shader, is_precise).fragment.unwrap());
            for mut machine in LANE_COUNTS.into_iter().flat_map(|lanes| Machine::all(&module, lanes)) {
                let mut output = [0; 64];
                machine.run(&V.map(f32::to_bits).repeat(16), &mut output, [0; 2]);
                assert_eq!([0, 1].map(|at| f32::from_bits(output[at])), expected, "{:?}: {shader}", machine.target);
            }
        }
    }
}

/// The card's multiply-add rounds twice, so only reassociation can change a result.
#[test]
fn on_r600() {
    for (shader, chip) in SHADERS.into_iter().flat_map(|shader| CHIPS.map(|chip| (shader, chip))) {
        let run = |is_precise| {
            let fragment = compile(&program(shader, is_precise), Options::new(chip)).fragment;
            let pixel = shade(&fragment, &[], |input| [V[component(input)]; 3], None).remove(0);
            [0, 1].map(|component| f32::from_bits(pixel[&Output::Color { target: 0, component }]))
        };
        assert_eq!(run(true), AS_WRITTEN, "{chip}: {shader}");
        assert_eq!(run(false), [AS_WRITTEN[0], REASSOCIATED], "{chip}: {shader}");
    }
}
