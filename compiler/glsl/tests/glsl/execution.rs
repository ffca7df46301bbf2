//! What programs compute.

use crate::machine::{Machine, bits, color, shade};
use crate::{es3, link};

/// Runs `body`, which leaves an `int` in `r`. The uniforms `one` and `two` keep it from being folded.
#[track_caller]
fn check(globals: &str, body: &str, expected: i32) {
    let shader = format!("uniform int one, two; out int o; {globals} void main() {{ int r = 0; {body} o = r; }}");
    assert_eq!(shade(&shader, &[("one", &[1]), ("two", &[2])]), [[expected as u32]; 2], "{body}");
}

#[test]
fn operators() {
    let cases = [
        ("1 + two * 3 - 8 / two % 3", 6),
        ("-7 / two", -3),
        ("int(uint(-one) / 0x10000000u) + int(uint(-one) % 7u)", 18),
        ("(-16 >> two) + int(0x80000000u >> 30 + one) + (one << 4u)", 13),
        ("6 & 3 | two << 3 ^ ~-2", 19),
        ("int(uint(-one) > 1u) + 2 * int(-one > 1) + 4 * int(two >= 2 ^^ one == 1)", 1),
        ("010 + 0x1E+one", 39),
        ("one > 1 ? 5 : two > 1 ? 6 : 7", 6),
        ("int(-2.9 * float(one)) + int(uint(3e9 * float(one)) / 1000000000u)", 1),
        ("int(dot(mat3x2(one, 2, 3, 4, 5, 6) * vec3(1, 10, 100), vec2(1, 1000)))", 642_531),
        ("int((vec2(one, 10) * mat3x2(1, 2, 3, 4, 5, 6)).z)", 65),
        ("int((mat3x2(one, 2, 3, 4, 5, 6) * mat2x3(1, 0, 0, 1, 2, 3))[1][1])", 28),
        ("int(dot(mat3(mat2(two, 3, 4, 5)) * vec3(1), vec3(100, 10, 1)))", 681),
        ("int(mat2(two) == mat2(2, 0, 0, 2)) + 2 * int(vec2(one) != vec2(1, 2))", 3),
        ("ivec4(one, 2, 3, 4).wzy.yx[one]", 4),
    ];
    for (expression, expected) in cases {
        check("", &format!("r = {expression};"), expected);
    }
}

#[test]
fn side_effects_happen_once_and_in_order() {
    let log = "int seen = 0; bool note(int digit, bool result) { seen = seen * 10 + digit; return result; }";
    check(log, "note(1, false) && note(2, true) || note(3, true) || note(4, true); r = seen;", 13);
    check(log, "note(1, false) ? note(2, true) : note(3, true), note(4, true); r = seen;", 134);
    check("", "int a[3] = int[](1, 2, 3), i = one; a[i++] += 10; r = a[1] * 10 + i;", 122);
    check("", "int i = one; r = i++ * 10; r += --i;", 11);
    check(
        "int n = 0; int[2] f() { n++; return int[](7, 8); }",
        "r = f().length() * 10; r += f()[one] * 100; r += n;",
        822,
    );
}

#[test]
fn parts_of_variables() {
    check("", "ivec4 v = ivec4(0); v.wx = ivec2(one, two); v.zyx[one] = 5; r = v.x * 100 + v.y * 10 + v.w;", 251);
    check("", "mat3 m = mat3(0); m[two][one] = 4.0; m[one].zx = vec2(5, 6); r = int(m[2].y * 10.0 + m[1][0]);", 46);
    let mixed = "struct S { bool b; float f[2]; ivec2 i; };";
    let body = "S s[3]; s[two] = S(true, float[](1.5, 2.5), ivec2(3, 4)); s[two].f[one] *= 2.0;";
    check(mixed, &format!("{body} r = int(s[2] == S(true, float[](1.5, 5.0), ivec2(3, 4)));"), 1);
    check(
        "const ivec2 t[] = ivec2[](ivec2(1, 2), ivec2(3, 4)); int f(int i) { return t[i].y; }",
        "r = f(one) + t[one - 1].x;",
        5,
    );
}

#[test]
fn functions() {
    check(
        "void f(int a, out int b, inout int c) { a++; b = a; c += a; }",
        "int a = one, b, c = 5; f(a, b, c); r = a * 100 + b * 10 + c;",
        127,
    );
    check("int f(float x) { return 1; } int f(int x); int f(int x) { return 2; }", "r = f(1.0) * 10 + f(1);", 12);
    check(
        "int f(int n, out int k) { for (k = 0;; k++) if (k * k > n) return -k; }",
        "int k; r = f(two * 5, k); r = r * 10 + k;",
        -36,
    );
    check("int g = 3; void f() { g += 10; } void h() { f(); g *= 2; }", "g += one; h(); r = g;", 28);
    check("", "o = 9; if (one == 1) return;", 9);
}

#[test]
fn control_flow() {
    check("", "for (int i = 0; i < 9; i += one) { if (i == 2) continue; if (i == 5) break; r = r * 10 + i; }", 134);
    check("", "int i = 0; do { if (++i == two) continue; r += i; } while (i < 2);", 1);
    check("", "int i = two; while (bool go = i-- > 0) r += int(go);", 2);
    let cases = "case 0: r += 1; case 1: case 7: r += 10; break; default: r += 100; case 3: if (one == 1) continue;";
    check("", &format!("for (int i = 0; i < 4; i++) {{ switch (i * one) {{ {cases} }} r += 1000; }}"), 2121);
    check(
        "",
        "for (int i = 0; i < 3; i++) { switch (one) { case 1: switch (i) { case 1: continue; } r += 1; } r += 10; }",
        22,
    );
    check("", "switch (two) { case 1: int x = 5; case 2: x = 6; r = x; }", 6);
    let chain: String = (0..300).map(|n| format!("if (r++ + 250 * two == {}) r += 1000; else ", 2 * n + 300)).collect();
    check("", &format!("{chain} r = -1;"), 1201);
}

#[test]
fn scopes() {
    check("int x = 1;", "int x = x + 1; { int x = x * 10; r = x; } r += x;", 22);
    check("struct S { int a; };", "S S = S(two); r = S.a;", 2);
}

#[test]
fn varyings_and_uniforms_arrive() {
    let shared = "struct V { vec2 a; float b; }; struct U { bool on; mat2x3 m; float w[2]; }; uniform U u[2];";
    let vertex = "in mat2 p; uniform int i; out float unread; out V v; flat out int n[2];
        vec2 column() { return p[1]; }
        void main() { v = V(column(), u[i].m[1].z); n[i] = 7; }";
    let fragment =
        "flat in int n[2]; in V v; out vec4 o; void main() { o = vec4(v.a.y, v.b, n[1], u[1].on ? u[1].w[1] : 0.0); }";
    let program = link(&es3(&format!("{shared}{vertex}")), &es3(&format!("{shared}{fragment}"))).unwrap();
    let mut machine = Machine::new(&program);
    machine.set("p", &bits(&[1.0, 2.0, 3.0, 4.0]));
    machine.set("i", &[1]);
    machine.set("u[1].on", &[1]);
    machine.set("u[1].m", &bits(&[0.0, 0.0, 0.0, 0.0, 0.0, 5.0]));
    machine.set("u[1].w", &bits(&[0.0, 6.0]));
    assert_eq!(color(&machine.run(true).unwrap()), bits(&[4.0, 5.0, 7.0, 6.0]));
}

#[test]
fn blocks_are_read_by_std140() {
    let fragment = "struct S { float f; mat2x3 m; }; uniform int i; out vec4 o;
        layout(std140) uniform B { float a[2]; layout(row_major) S s[2]; mat2x3 m; } b[2];
        void main() { S copy = b[1].s[i]; o = vec4(b[1].a[i], copy.m[1].z, b[1].s[0].m[i][0], b[1].m[1].z); }";
    let program = link(&es3("void main() {}"), &es3(fragment)).unwrap();
    let mut machine = Machine::new(&program);
    machine.set("i", &[1]);
    (0u8..100).for_each(|word| machine.buffer(2)[usize::from(word)] = f32::from(word).to_bits());
    assert_eq!(color(&machine.run(false).unwrap()), bits(&[4.0, 37.0, 13.0, 46.0]));
}

#[test]
fn samplers_are_values_that_stay_in_their_array() {
    let fragment = "precision highp float; struct S { float f; sampler2D t[2]; }; uniform S s[2]; uniform int i;
        float slot(sampler2D t) { return texture2D(t, vec2(0)).x; }
        float last(S s) { return slot(s.t[i]); }
        void main() { gl_FragColor = vec4(slot(s[i].t[0]), last(s[1]), slot(s[0].t[i * 99]), slot(s[-i].t[0])); }";
    let program = link("void main() {}", fragment).unwrap();
    let mut machine = Machine::new(&program);
    machine.set("i", &[1]);
    assert_eq!(color(&machine.run(false).unwrap()), bits(&[2.0, 3.0, 1.0, 2.0]));
}

#[test]
fn discard_drops_the_fragment() {
    let fragment = "uniform bool drop; void f() { if (drop) discard; } void main() { f(); gl_FragColor = vec4(1); }";
    let program = link("void main() {}", fragment).unwrap();
    let mut machine = Machine::new(&program);
    assert!(machine.run(true).is_some());
    machine.set("drop", &[1]);
    assert!(machine.run(true).is_none());
}
