//! Shaders that must not compile, and their logs.

use insta::assert_snapshot;
use tepui_glsl::{CompileOptions, Stage};

use crate::{compile, es3};

/// Each line is `text => part of its log`, or a text that compiles. The text is the body of `main`,
/// or a whole shader if it starts with `@`.
#[track_caller]
fn check(stage: Stage, prelude: &str, table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (text, expected) = line.split_once(" => ").map_or((line, None), |(text, part)| (text, Some(part)));
        let text = text
            .strip_prefix('@')
            .map_or_else(|| format!("void main() {{ {text} }}"), |text| text.replace("\\n", "\n"));
        let log = compile(stage, format!("{prelude}{text}")).err().map(|failure| failure.log);
        let message = log.as_deref().and_then(|log| log.lines().next());
        assert!(
            message.zip(expected).map_or(message == expected, |(message, part)| message.contains(part)),
            "{line}\n{log:?}"
        );
    }
}

#[test]
fn es100_vertex() {
    check(
        Stage::Vertex,
        "",
        "
        int uint, layout, smooth, mat2x3, sample;
        int switch; => `switch` is reserved
        float f = 1.0f; => a suffix
        int i = 5 % 2; => does not allow `%`
        float a[2], b[2]; a == b; => to be used as a whole
        float a[2]; a.length(); => `length()`
        discard; => only a fragment shader
        @struct S { float a[2]; }; S f(S s) { return s; } => to be used as a whole
        @attribute int a; => to be an integer
        @attribute vec2 a[2]; => cannot have the type `vec2[2]`
        @struct S { float f; }; varying S s; => to be a structure
        @in vec4 a; => `in` and `out`
        @float sin(int x) { return 0.0; } float f() { return sin(1) + sin(1.0); }
        @float sin(float x) { return x; } => cannot be redefined
        @void f(int a) { int a; }
        @void f(); void f(); => declared twice
        @uniform sampler2D s; vec4 f() { return texture2D(s, vec2(0), 1.0); } => no form of `texture2D`
        @void f() { gl_Position.x = 1.0; } invariant gl_Position; => before it is used
        @int f() { return gl_InstanceIDEXT; } => not declared
        @#extension GL_EXT_draw_instanced : enable\\n int f() { return gl_InstanceIDEXT; }
        @// not continued \\\\n int a; int f() { return a; }
    ",
    );
}

#[test]
fn es100_fragment() {
    check(Stage::Fragment, "", "
        float f; => needs a precision
        gl_FragColor = gl_FragData[0] = vec4(0); => both
        gl_FragCoord.x = 1.0; => read-only
        dFdx(1.0); => not declared
        @attribute lowp vec4 a; => only a vertex shader
        @invariant gl_FrontFacing; => cannot be invariant
        @uniform sampler3D s; => reserved
        @#extension GL_OES_texture_3D : require\\n uniform sampler3D s; void f() { texture3DProj(s, vec4(1), 1.0); }
        @uniform sampler2D s; void f() { texture2DLod(s, vec2(0), 1.0); } => not declared
        @#extension GL_EXT_shader_texture_lod : enable\\n uniform samplerCube s; void f() { textureCubeLodEXT(s, vec3(0), 1.0); }
        @#extension GL_EXT_shadow_samplers : enable\\n uniform sampler2DShadow s; void f() { shadow2DProjEXT(s, vec4(1)); }
        @#extension GL_EXT_frag_depth : enable\\n#extension all : disable\\n void f() { gl_FragDepthEXT; } => not declared
        @#extension GL_none : require => not supported
        @#extension all : enable => only `warn` or `disable`
        @int a;\\n#extension GL_EXT_frag_depth : enable => must precede
        @int a;\\n#version 100 => can precede `#version`
    ");
}

#[test]
fn es300_vertex() {
    check(
        Stage::Vertex,
        &es3(""),
        "
        float f = 1; => its initialiser is `int`
        1u + 1; => does not apply
        mat2x3(1) * mat2x3(1); => does not apply
        int i = 4294967296; => 32 bits
        int i = 09; => 32 bits
        int gl_a; => reserved
        int a[0]; => cannot be zero
        int a[-1]; => cannot be negative
        int n = 2; int a[n]; => must be a constant integer
        int[2] a[2]; => arrays of arrays
        int a[2]; a[2]; => outside `int[2]`
        vec2 v; v.xx = v; => repeats
        vec2 v; v.z; => has no `.z`
        vec2 v; v.xg; => has no `.xg`
        const int c = 1; c++; => not a variable
        vec3(1, 2); => needs 3 components
        vec2(1, 2, 3); => no room
        mat2(mat2(1), 1); => no other argument
        int[3](1, 2); => takes 3
        for (int i;;) { int i; } => already declared
        if (1) {} => must be `bool`
        break; => no loop
        switch (1) { case 1: continue; } => no loop
        switch (1) { case 1: case 1: break; } => already in
        switch (1) { case 1u: break; } => constant `int`
        switch (1) { case 1: { case 2: break; } } => directly inside
        switch (1) { default: } => needs a statement
        return 1; => returns `int`
        void f(); => inside another
        @int main() { return 0; } => `void main()`
        @int f() {} => no `return`
        @void f(int a) { int a; } => already declared
        @void f(); void g() { f(); } void f() { g(); } => recursive
        @void f(in int a); void f(out int a) {} => other qualifiers
        @void f(out int a) {} void g() { f(1); } => not a variable
        @void f(const int n) { int a[n]; } => must be a constant integer
        @void f(out sampler2D s); => cannot be `out`
        @float sin(int x); => overloaded
        @uniform int u = 1; => a uniform to have an initialiser
        @sampler2D s; => only a uniform or a parameter
        @uniform sampler3D s; => needs a precision
        @uniform sampler2D s[2]; void f(int i) { s[i]; } => not constant
        @uniform sampler2D s; void f(ivec2 o) { textureOffset(s, vec2(0), o); } => must be constant
        @uniform sampler2D s; void f() { textureOffset(s, vec2(0), ivec2(8)); } => from -8 to 7
        @uniform samplerCube s; void f() { texelFetch(s, ivec3(0), 0); } => no form
        @out int i; => must be `flat`
        @out bool b; => cannot have the type
        @flat in float f; => interpolation qualifier
        @out flat float f; => in the order
        @invariant in float f; => cannot be invariant
        @layout(location = 0) out float f; => layout qualifier
        @struct S { float a[2]; }; out S s; => cannot have the type
        @layout(row_major) uniform mat2 m; => outside a block
        @uniform B { sampler2D s; }; => cannot hold a sampler
        @uniform B { float f; }; int B; => already declared
        @uniform B { float f; } b; void g() { b; } => through its members
        @uniform B { float f; }; void g() { f = 1.0; } => read-only
        @// continued \\\\n int a;\\n int f() { return a; } => not declared
    ",
    );
}

#[test]
fn es300_fragment() {
    check(
        Stage::Fragment,
        &es3(""),
        "
        gl_FragColor; => not declared
        @varying float f; => reserved
        @invariant in float f; => invariant inputs
        @out mat2 m; => cannot have the type
        @out vec4 o[2]; void f(int i) { o[i]; } => index that is not constant
        @layout(location = 0) out vec4 a, b; => one variable only
    ",
    );
}

fn log(strings: &[&str]) -> String {
    let strings: Vec<&[u8]> = strings.iter().map(|string| string.as_bytes()).collect();
    let result = tepui_glsl::compile(Stage::Vertex, &strings, &CompileOptions::default());
    result.map_or_else(|failure| failure.log, |unit| unit.log().into())
}

#[test]
fn logs_show_the_place() {
    assert_snapshot!(log(&["void main() {\r\n    vec3 v = vec2(1.0, 2.0);\r\n}"]), @"
    error: `v` is `vec3`, but its initialiser is `vec2`
     --> 0:2:14
      |
    2 |     vec3 v = vec2(1.0, 2.0);
      |              ^^^^^^^^^^^^^^
    ");
    assert_snapshot!(log(&["#version 300 es\n", "#define HALF(x) x / 2\nfloat f = \\\n  HALF(1.0);"]), @"
    error: `/` does not apply to `float` and `int`
     --> 1:3:3
      |
    3 |   HALF(1.0);
      |   ^^^^
    ");
    assert_snapshot!(log(&["#line 40 7\n/* é */ int a = 1 $"]), @"
    error: the character '$' is not allowed outside comments
      --> 7:40:19
       |
    40 | /* é */ int a = 1 $
       |                   ^
    ");
    assert_snapshot!(log(&["#extension GL_none : warn\nvoid main() {\n"]), @"
    warning: the extension `GL_none` is not supported
     --> 0:1:1
      |
    1 | #extension GL_none : warn
      | ^^^^^^^^^^^^^^^^^^^^^^^^^
    error: expected an expression before the end of the shader
     --> 0:2:13
      |
    2 | void main() {
      |             ^
    ");
    assert_snapshot!(log(&["#version 330 core"]), @"
    error: the version `330 core` is not one of `100`, `300 es`
     --> 0:1:1
      |
    1 | #version 330 core
      | ^^^^^^^^
    ");
}
