//! What desktop programs give the API, where piglit's files cannot see it.

use tepui_glsl::Stage::{Fragment, Geometry, Vertex};
use tepui_glsl::conventional::slot;
use tepui_glsl::{LinkOptions, OutputBinding, Profile, Program, Stage};
use tepui_ir::{Input, Output};

use crate::link_desktop;
use crate::machine::{Machine, bits, color};

const POSITION: (Stage, &str) = (Vertex, "void main() { gl_Position = vec4(0.0); }");

fn link(sources: &[(Stage, &str)]) -> Program {
    link_desktop(Profile::Compatibility, sources, &LinkOptions::default()).unwrap_or_else(|failure| panic!("{failure}"))
}

fn log(sources: &[(Stage, &str)]) -> String {
    link_desktop(Profile::Compatibility, sources, &LinkOptions::default()).unwrap_err().log
}

#[test]
fn opengl_es_refuses_what_only_desktop_gl_has() {
    for source in [
        "#version 110\nvoid main() {}",
        "#extension GL_ARB_texture_rectangle : require\nvoid main() {}",
        "void main() { gl_Position = gl_Vertex; }",
        "void main() { gl_Position = ftransform(); }",
        "void main() { float x = 1; }",
        "float a[]; void main() {}",
        "uniform float x = 1.0; void main() {}",
        "#version 300 es\nout Block { vec4 v; }; void main() {}",
        "#version 300 es\nnoperspective out vec4 v; void main() {}",
        "#version 300 es\nuniform highp sampler2DMS s; void main() {}",
    ] {
        assert!(crate::compile(Vertex, source).is_err(), "{source}");
    }
    assert!(crate::compile(Geometry, "#version 300 es\nvoid main() {}").is_err());
}

#[test]
fn only_the_state_that_may_be_read_is_listed() {
    let program = link(&[(
        Vertex,
        "uniform int n; void main() {
            gl_Position = gl_LightSource[2].position + gl_TextureMatrix[1][n] + gl_FrontLightProduct[n].diffuse;
        }",
    )]);
    let listed: Vec<_> =
        program.reflection.state.iter().map(|state| (state.name, state.element, state.member)).collect();
    let mut expected = vec![("gl_LightSource", 2, "position"), ("gl_TextureMatrix", 1, "")];
    expected.extend((0..8).map(|light| ("gl_FrontLightProduct", light, "diffuse")));
    assert_eq!(listed, expected);
}

#[test]
fn state_is_read_from_where_it_is_listed() {
    let fragment = "void main() { gl_FragColor = vec4(gl_LightSource[3].spotDirection, gl_Fog.end); }";
    let program = link(&[POSITION, (Fragment, fragment)]);
    let mut machine = Machine::new(&program);
    for (state, values) in program.reflection.state.iter().zip([&[1.0, 2.0, 3.0][..], &[4.0]]) {
        machine.buffer(0)[state.word as usize..][..values.len()].copy_from_slice(&bits(values));
    }
    assert_eq!(color(&machine.run(true).unwrap()), bits(&[1.0, 2.0, 3.0, 4.0]));
}

#[test]
fn conventional_varyings_stay_at_their_slots_whatever_reads_them() {
    let vertex =
        "varying float own; void main() { gl_Position = gl_BackColor = gl_TexCoord[2] = gl_Vertex; own = 1.0; }";
    let program = link(&[
        (Vertex, vertex),
        (Fragment, "varying float own; void main() { gl_FragColor = gl_TexCoord[1] * own; }"),
    ]);
    let four = |first: u16| first..first + 4;
    let written = program.vertex.unwrap().outputs.into_iter().filter_map(|output| match output {
        Output::Varying(slot) => Some(slot),
        _ => None,
    });
    let expected =
        [slot::FIRST_USER].into_iter().chain(four(slot::BACK_COLORS[0])).chain(four(slot::TEXTURE_COORDS + 8));
    assert_eq!(Vec::from_iter(written), Vec::from_iter(expected));
    let read = program.fragment.unwrap().inputs.into_iter().filter_map(|input| match input {
        Input::Varying { slot, .. } => Some(slot),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(read),
        Vec::from_iter([slot::FIRST_USER].into_iter().chain(four(slot::TEXTURE_COORDS + 4)))
    );
}

#[test]
fn units_share_globals_structures_and_sizes() {
    let shared = "#version 120\nstruct S { float x; }; uniform float a[]; float total;";
    let main = format!(
        "{shared} float first = a[0]; S add(S s); void main() {{ gl_FragColor = vec4(add(S(1)).x, total, first, 0); }}"
    );
    let library = format!("{shared} S add(S s) {{ total = a[2]; return S(s.x + total); }}");
    let program = link(&[POSITION, (Fragment, &main), (Fragment, &library)]);
    assert_eq!(program.reflection.uniforms[0].array_size, Some(3));
    let mut machine = Machine::new(&program);
    machine.set("a", &bits(&[5.0, 6.0, 7.0]));
    assert_eq!(color(&machine.run(true).unwrap()), bits(&[8.0, 7.0, 5.0, 0.0]));

    let other = library.replace("float x; };", "float x, y; };").replace("total); }", "total, 0); }");
    assert!(log(&[(Fragment, &main), (Fragment, &other)]).contains("`add` is not defined as"));
    assert!(log(&[(Fragment, &main), (Fragment, &library), (Fragment, &library)]).contains("two shaders define `add`"));
    let recursive = "void f(); void g() { f(); } void main() { g(); }";
    assert!(log(&[(Fragment, recursive), (Fragment, "void g(); void f() { g(); }")]).contains("recursive"));
}

#[test]
fn a_uniform_gets_the_initialiser_and_the_size_of_either_stage() {
    let vertex =
        "#version 120\nuniform float a[]; uniform ivec2 b = ivec2(3, 4); void main() { gl_Position = vec4(a[1]); }";
    let fragment =
        "#version 120\nuniform float a[]; uniform ivec2 b; void main() { gl_FragColor = vec4(a[4] * b, 0, 0); }";
    let reflection = link(&[(Vertex, vertex), (Fragment, fragment)]).reflection;
    assert_eq!((reflection.uniforms[0].array_size, reflection.initial_words), (Some(5), vec![(5, 3), (6, 4)]));
}

#[test]
fn the_shader_places_outputs_before_the_api_does() {
    let fragment = "#version 330\nlayout(location = 2) out vec4 a; out vec4 b, c; void main() { a = b = c = vec4(1); }";
    let bind = |name: &str, location, index| OutputBinding { name: name.into(), location, index };
    let link = |output_bindings: &[_]| {
        link_desktop(Profile::Core, &[(Fragment, fragment)], &LinkOptions { output_bindings, ..Default::default() })
    };
    let program = link(&[bind("a", 0, 0), bind("c", 0, 1)]).unwrap();
    let placed: Vec<_> = program.reflection.fragment_outputs.iter().map(|o| (&*o.name, o.location, o.index)).collect();
    assert_eq!(placed, [("a", 2, 0), ("c", 0, 1), ("b", 0, 0)]);
    assert!(program.fragment.unwrap().outputs.contains(&Output::SecondColor(3)));
    assert!(link(&[bind("b", 2, 0)]).unwrap_err().log.contains("shares a location"));
}

#[test]
fn captures_name_members_by_their_block_and_keep_to_one_stream() {
    let geometry = "#version 150\n#extension GL_ARB_gpu_shader5 : require
        layout(points) in; layout(points, max_vertices = 1) out;
        out Block { float x; vec2 y[2]; } blocks[2]; layout(stream = 1) out float z;
        void main() { blocks[1].y[1] = vec2(z = 1.0); EmitVertex(); }";
    let capture = |names: &[&str]| {
        let captured_varyings = &names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
        let options = LinkOptions { captured_varyings, ..Default::default() };
        link_desktop(Profile::Core, &[POSITION, (Geometry, geometry)], &options).map(|program| program.reflection)
    };
    assert_eq!(capture(&["Block[1].y", "Block[0].y[1]"]).unwrap().capture_strides, [24]);
    assert_eq!(capture(&["z"]).unwrap().captures[0].stream, 1);
    for names in [&["blocks[1].x"][..], &["Block.x"], &["x"], &["Block[2].x"], &["Block[0].x", "z"]] {
        assert!(capture(names).is_err(), "{names:?}");
    }
}

#[test]
fn huge_implicit_sizes_are_refused() {
    for source in [
        "float a[]; void main() { a[2147483647] = 1.0; }",
        "#version 130\nout mat4 a[]; void main() { a[4294967295u] = mat4(1); }",
    ] {
        assert!(log(&[(Vertex, source)]).contains("over the limit"), "{source}");
    }
}

#[test]
fn min_and_max_drop_a_nan() {
    let fragment = "uniform vec2 u; void main() { gl_FragColor = vec4(min(u.x, u.y), max(u.y, u.x), max(0.5, u.y), min(u.y, 3.0)); }";
    let program = link(&[POSITION, (Fragment, fragment)]);
    let mut machine = Machine::new(&program);
    machine.set("u", &bits(&[2.0, f32::NAN]));
    assert_eq!(color(&machine.run(true).unwrap()), bits(&[2.0, 2.0, 0.5, 3.0]));
}

#[test]
fn an_array_of_uniforms_ends_at_the_last_element_that_any_stage_uses() {
    let declarations = "uniform float a[9], b[9], c[9]; uniform int n;";
    let vertex = format!("{declarations} void main() {{ gl_Position = vec4(a[1], b[1], c[0], 0); }}");
    let fragment = format!("{declarations} void main() {{ gl_FragColor = vec4(a[4], b[n], 0, 0); }}");
    let uniforms = link(&[(Vertex, &vertex), (Fragment, &fragment)]).reflection.uniforms;
    assert_eq!(Vec::from_iter(uniforms.iter().map(|uniform| uniform.array_size)), [Some(5), Some(9), Some(1), None]);
}

#[test]
fn a_layout_gives_each_number_once() {
    let fragment = "#version 330\nlayout(location = 0, index = 0, location = 1) out vec4 a; void main() {}";
    assert!(log(&[POSITION, (Fragment, fragment)]).contains("gives that number twice"));
}
