//! Reflection, and programs that must not link.

use tepui_glsl::{CaptureMode, LinkOptions, Stage, UniformStorage};
use tepui_ir::{Input, Interpolation, Output};

use crate::{compile, es3, link, link_with};

const EMPTY: &str = "void main() {}";

fn failure(vertex: &str, fragment: &str, options: &LinkOptions) -> String {
    link_with(&es3(vertex), &es3(fragment), options).err().map_or("it links".into(), |failure| failure.log)
}

#[test]
fn mismatches_and_excesses_fail() {
    let cases = [
        ("void f() {}", EMPTY, "no `main`"),
        ("void f(); void main() { f(); }", EMPTY, "never defined"),
        (EMPTY, "in float v; void main() { v; }", "does not declare"),
        ("out vec2 v; void main() {}", "in vec3 v; void main() {}", "`vec2` in the vertex shader and `vec3`"),
        ("flat out float v; void main() {}", "in float v; void main() {}", "`flat` in one"),
        ("out vec4 v[16]; void main() {}", "in vec4 v[16]; void main() { v; }", "64 components of varyings"),
        ("uniform lowp float u; void main() {}", "uniform float u; void main() {}", "precision"),
        (
            "uniform struct S { int a; } u; void main() {}",
            "uniform struct S { int b; } u; void main() {}",
            "define `S` differently",
        ),
        ("uniform vec4 u[257]; void main() { u; }", EMPTY, "1028 components of uniforms"),
        (EMPTY, "uniform sampler2D s[17]; void main() { s[0]; }", "17 samplers"),
        (
            "uniform B { mat2 m; }; void main() {}",
            "layout(row_major) uniform B { mat2 m; }; void main() {}",
            "block `B`",
        ),
        ("uniform B { int a; }; void main() {}", "uniform int a; void main() {}", "different block"),
        ("layout(std140) uniform B { float a[1025]; }; void main() {}", EMPTY, "16400 bytes"),
        ("uniform B { int a; } b[13]; void main() { b[0].a; }", EMPTY, "13 uniform blocks"),
        ("layout(location = 13) in mat4 m; void main() { m; }", EMPTY, "does not fit"),
        (
            "layout(location = 0) in mat2 m; layout(location = 1) in float f; void main() { m; f; }",
            EMPTY,
            "shares location",
        ),
        ("layout(location = 1) in float a; layout(location = 1) in float b; void main() {}", EMPTY, "shares location"),
        (EMPTY, "out vec4 a[3]; layout(location = 1) out vec4 b; void main() {}", "does not fit"),
        (EMPTY, "layout(location = 3) out vec4 a[2]; void main() {}", "does not fit"),
        (EMPTY, "layout(location = 0) out vec4 a[2]; layout(location = 1) out int b; void main() {}", "shares"),
    ];
    for (vertex, fragment, expected) in cases {
        let log = failure(vertex, fragment, &LinkOptions::default());
        assert!(log.contains(expected), "{vertex}\n{fragment}\n{log}");
    }
    assert!(link(EMPTY, &es3(EMPTY)).unwrap_err().log.contains("GLSL ES 1.00"));
    assert!(tepui_glsl::link(&[], &LinkOptions::default()).unwrap_err().log.contains("exactly one vertex"));
}

#[test]
fn attributes_take_their_layout_then_their_binding_then_a_gap() {
    let vertex = "in float a, idle; layout(location = 1) in float b; in vec2 c; in mat2 m;
        void uncalled() { idle; } void main() { a; b; c; m; gl_VertexID; }";
    let bindings = [("b".into(), 9), ("c".into(), 7), ("c".into(), 3)];
    let options = LinkOptions { attribute_bindings: &bindings, ..LinkOptions::default() };
    let program = link_with(&es3(vertex), &es3(EMPTY), &options).unwrap();
    let placed: Vec<_> = program.reflection.attributes.iter().map(|each| (&*each.name, each.location)).collect();
    assert_eq!(placed, [("a", Some(0)), ("b", Some(1)), ("c", Some(3)), ("m", Some(4)), ("gl_VertexID", None)]);
    assert_eq!(
        program.vertex.as_ref().unwrap().inputs[7..],
        [Input::Attribute { location: 5, component: 1 }, Input::VertexId]
    );
}

#[test]
fn the_default_block_is_packed_and_shared() {
    let vertex = "uniform vec3 shared, idle; void main() { shared; gl_DepthRange.far; }";
    let fragment =
        "struct S { sampler2D t; mat2 m[2]; }; uniform S s[2]; uniform vec3 shared; void main() { s[1]; shared; }";
    let reflection = link(&es3(vertex), &es3(fragment)).unwrap().reflection;
    let listed: Vec<_> =
        reflection.uniforms.iter().map(|u| (&*u.name, u.ty.gl_enum(), u.array_size, u.storage)).collect();
    let (word, slot) = (|word| UniformStorage::Default { word }, |slot| UniformStorage::Sampler { slot });
    let expected = [
        ("shared", 0x8B51, None, word(0)),
        ("s[0].t", 0x8B5E, None, slot(0)),
        ("s[0].m", 0x8B5A, Some(2), word(6)),
        ("s[1].t", 0x8B5E, None, slot(1)),
        ("s[1].m", 0x8B5A, Some(2), word(14)),
        ("gl_DepthRange.near", 0x1406, None, word(3)),
        ("gl_DepthRange.far", 0x1406, None, word(4)),
        ("gl_DepthRange.diff", 0x1406, None, word(5)),
    ];
    assert_eq!(listed, expected);
    assert_eq!(
        (
            reflection.default_block_words,
            reflection.state.first().map(|state| state.word),
            reflection.texture_slots.len()
        ),
        (22, Some(4), 2)
    );
}

#[test]
fn std140_offsets() {
    let vertex = "struct F { int d; bvec2 e; }; struct O { uvec3 j; vec2 k; float l[2]; vec2 m; mat3 n[2]; };
        layout(std140) uniform Example { float a; vec2 b; vec3 c; F f; float g; float h[2]; mat2x3 i; O o[2]; };
        void main() {}";
    let reflection = link(&es3(vertex), &es3(EMPTY)).unwrap().reflection;
    let offset = |storage| if let UniformStorage::Block { offset, .. } = storage { offset } else { panic!() };
    let offsets: Vec<u32> = reflection.uniforms.iter().map(|uniform| offset(uniform.storage)).collect();
    assert_eq!(offsets, [0, 8, 16, 32, 40, 48, 64, 96, 128, 144, 160, 192, 208, 304, 320, 336, 368, 384]);
    assert_eq!(reflection.blocks[0].size, 480);
    let last = UniformStorage::Block { block: 0, offset: 384, array_stride: 48, matrix_stride: 16, row_major: false };
    assert_eq!((&*reflection.uniforms[17].name, reflection.uniforms[17].storage), ("o[1].n", last));
}

#[test]
fn blocks_say_who_reads_them() {
    let both = "uniform A { int a; } x[2]; layout(packed) uniform Idle { int b; }; uniform C { int c; };";
    let program = link(&es3(&format!("{both} {EMPTY}")), &es3(&format!("{both} void main() {{ x[1].a; }}"))).unwrap();
    let blocks = program.reflection.blocks.iter();
    let listed: Vec<_> =
        blocks.map(|b| (&*b.name, &b.uniforms[..], b.referenced_by_vertex, b.referenced_by_fragment)).collect();
    assert_eq!(listed, [("A[0]", &[0][..], false, true), ("A[1]", &[0], false, true), ("C", &[1], false, false)]);
    assert_eq!(program.reflection.uniforms[0].name, "A.a");
}

#[test]
fn transform_feedback() {
    let vertex = "struct S { float a; vec2 b; }; out S s; out float v[5]; out float read; void main() {}";
    let fragment = "centroid in float read; void main() { read; }";
    let names = |names: &[&str]| names.iter().map(|&name| name.into()).collect::<Vec<String>>();
    let captured = names(&["s.b", "gl_PointSize", "read", "v[3]"]);
    let options = LinkOptions { captured_varyings: &captured, ..LinkOptions::default() };
    let program = link_with(&es3(vertex), &es3(fragment), &options).unwrap();
    let records: Vec<_> = program.reflection.captures.iter().map(|capture| (capture.output, capture.offset)).collect();
    let varying = Output::Varying;
    assert_eq!(records, [(varying(1), 0), (varying(2), 4), (Output::PointSize, 8), (varying(0), 12), (varying(3), 16)]);
    assert!(records.iter().all(|(output, _)| program.vertex.as_ref().unwrap().outputs.contains(output)));
    assert_eq!(
        program.fragment.as_ref().unwrap().inputs,
        [Input::Varying { slot: 0, interpolation: Interpolation::Perspective(tepui_ir::Place::Centroid) }]
    );

    let separate = LinkOptions { capture_mode: CaptureMode::Separate, ..options };
    assert_eq!(link_with(&es3(vertex), &es3(fragment), &separate).unwrap().reflection.capture_strides, [8, 4, 4, 4]);
    let wrong: [(&[&str], _); 5] = [
        (&["s"], "member by member"),
        (&["v[5]"], "no output"),
        (&["v[1]", "v[1]"], "twice"),
        (&["v"], "5 components"),
        (&["\0["], "no output"),
    ];
    for (captured, expected) in wrong {
        let log = failure(vertex, fragment, &LinkOptions { captured_varyings: &names(captured), ..separate });
        assert!(log.contains(expected), "{log}");
    }
}

#[test]
fn only_written_targets_are_outputs() {
    let outputs = |body: &str| {
        link(EMPTY, &format!("uniform int i; void main() {{ {body} }}")).unwrap().fragment.unwrap().outputs
    };
    assert_eq!(
        outputs("gl_FragData[2].y = 1.0;"),
        [0, 1, 2, 3].map(|component| Output::Color { target: 2, component })
    );
    assert_eq!(outputs("gl_FragData[i] = vec4(1);").len(), 16);
    assert_eq!(outputs("gl_FragColor[2] = 1.0;"), [0, 1, 2, 3].map(Output::BroadcastColor));
    assert_eq!(
        link(&es3(EMPTY), &es3("void main() { gl_FragDepth = 0.5; }")).unwrap().fragment.as_ref().unwrap().outputs,
        [Output::Depth]
    );
}

#[test]
fn a_unit_lowers_by_itself() {
    let lower = |stage, text| tepui_glsl::lower(&compile(stage, es3(text)).unwrap(), &Default::default()).unwrap();
    let vertex =
        lower(Stage::Vertex, "in float a; uniform B { vec2 u; }; out vec2 idle, v; void main() { v = a * u; }");
    assert_eq!(vertex.outputs[4..], [Output::Varying(0), Output::Varying(1)]);
    let fragment =
        lower(Stage::Fragment, "flat in int a, b; out int o; void main() { if (gl_FrontFacing) o = a + b; }");
    let flat = |slot| Input::Varying { slot, interpolation: Interpolation::Flat };
    assert_eq!(fragment.inputs, [flat(0), flat(1), Input::FrontFacing]);
    assert_eq!([vertex, fragment].map(|shader| tepui_ir::validate(&shader.module)), [Ok(()), Ok(())]);
}
