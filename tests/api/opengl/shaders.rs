//! Shader sources, logs and uniforms, and the extensions of GLSL ES 1.00.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

fn compiles(source: &[u8]) -> bool {
    parameter(GetShaderiv, compile(FRAGMENT_SHADER, source), COMPILE_STATUS) == 1
}

/// What a GLSL ES 1.00 fragment shader paints.
fn painted_by_es2(fragment: &str) -> [u8; 4] {
    program(
        "#version 100\nattribute vec4 position; void main() { gl_Position = position; }",
        &format!("#version 100\n{fragment}"),
    );
    tepui_tests::draw_quad();
    corner()
}

#[test]
fn a_log_points_at_the_fault_whatever_the_line_ends() {
    promises(|_| {
        let source = "#version 300 es\nvoid main() {\n    int n = missing;\n}\n";
        let logs = [source.to_owned(), source.replace('\n', "\r\n"), format!("\u{feff}{source}")].map(|source| {
            let shader = compile(VERTEX_SHADER, source.as_bytes());
            let log = info_log(GetShaderInfoLog, shader);
            assert_eq!(
                [COMPILE_STATUS, INFO_LOG_LENGTH].map(|name| parameter(GetShaderiv, shader, name)),
                [0, log.len() as u32 + 1]
            );
            log
        });
        assert!(logs[0].contains("0:3:13") && logs[0].contains("int n = missing;"), "{}", logs[0]);
        assert_eq!([&logs[1], &logs[2]], [&logs[0]; 2]);
    });
}

#[test]
fn sources_compile_as_people_save_and_pass_them() {
    promises(|_| {
        let clean = es3("#define GREEN vec4(0, 1, \\\n 0, 1)\nout vec4 color; void main() { color = GREEN; }");
        for source in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), format!("{clean}\0")] {
            let program = unsafe { CreateProgram() };
            for (stage, source) in [(VERTEX_SHADER, &es3(COVER)), (FRAGMENT_SHADER, &source)] {
                unsafe { AttachShader(program, compile(stage, source.as_bytes())) };
            }
            unsafe { UseProgram(tepui_tests::link(program).unwrap()) };
            clear_to(RED_PIXEL);
            assert_eq!(painted(), GREEN_PIXEL);
        }
        assert!(compiles(&[clean.as_bytes(), b"// caf\xe9 \xff\n/* \x00\x80 */"].concat()));
        assert!(!compiles(&[clean.as_bytes(), b"\xff"].concat()));
    });
}

#[test]
fn source_strings_are_joined_by_their_lengths() {
    conforms(|_| unsafe {
        let (shader, parts) = (CreateShader(VERTEX_SHADER), [c"void maXXX", c"in() {}"].map(|part| part.as_ptr()));
        ShaderSource(shader, 2, parts.as_ptr(), [7, -1].as_ptr());
        CompileShader(shader);
        assert_eq!(info_log(GetShaderSource, shader), "void main() {}");
        assert_eq!([SHADER_SOURCE_LENGTH, COMPILE_STATUS].map(|name| parameter(GetShaderiv, shader, name)), [15, 1]);
    });
}

#[test]
fn a_failed_link_names_the_cause() {
    conforms(|_| unsafe {
        let program = CreateProgram();
        AttachShader(program, compile(VERTEX_SHADER, es3(COVER).as_bytes()));
        let fragment = es3("in vec4 unwritten; out vec4 color; void main() { color = unwritten; }");
        AttachShader(program, compile(FRAGMENT_SHADER, fragment.as_bytes()));
        LinkProgram(program);
        assert_eq!(parameter(GetProgramiv, program, LINK_STATUS), 0);
        assert!(info_log(GetProgramInfoLog, program).contains("unwritten"));
        raises!(INVALID_OPERATION, GetUniformLocation(program, c"color".as_ptr()));
    });
}

#[test]
fn uniforms_are_set_by_element_and_reset_by_linking() {
    promises(|_| unsafe {
        let fragment =
            "struct Light { bool on; float level[3]; }; uniform Light lights[2]; uniform mat2x3 m; out vec4 o;
            void main() { o = vec4(lights[1].on, lights[1].level[2], m[1][0], 1); }";
        let program = program(COVER, fragment);
        let location = |name: &std::ffi::CStr| GetUniformLocation(program, name.as_ptr());
        assert_eq!([c"lights", c"lights[2].on", c"lights[1].level[3]", c"m[0]"].map(location), [-1; 4]);
        Uniform1f(location(c"lights[1].on"), -0.5);
        Uniform1fv(location(c"lights[1].level[1]"), 4, [0.2, 0.4, 0.6, 0.8].as_ptr());
        UniformMatrix2x3fv(location(c"m"), 1, TRUE, [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].as_ptr());
        assert_eq!(painted(), [255, 102, 51, 255]);
        let mut columns = [0.0; 6];
        GetUniformfv(program, location(c"m"), columns.as_mut_ptr());
        assert_eq!(columns, [0.0, 0.4, 0.8, 0.2, 0.6, 1.0]);
        LinkProgram(program);
        assert_eq!(painted(), BLACK_PIXEL);
    });
}

#[test]
fn an_es2_fragment_shader_can_choose_its_level() {
    promises(|_| unsafe {
        texture(RED_PIXEL);
        load_level(TEXTURE_2D, 1, 2, GREEN_PIXEL);
        load_level(TEXTURE_2D, 2, 1, BLUE_PIXEL);
        TexParameteri(TEXTURE_2D, TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST as i32);
        let lookups =
            [("LodEXT(s, vec2(0), 1.0)", GREEN_PIXEL), ("GradEXT(s, vec2(0), vec2(1, 0), vec2(0, 1))", BLUE_PIXEL)];
        for (lookup, expected) in lookups {
            let header = "#extension GL_EXT_shader_texture_lod : require\nuniform sampler2D s;";
            assert_eq!(
                painted_by_es2(&format!("{header} void main() {{ gl_FragColor = texture2D{lookup}; }}")),
                expected
            );
        }
    });
}

#[test]
fn an_es2_shader_can_compare_depths() {
    promises(|_| unsafe {
        empty_texture(TEXTURE_2D);
        TexImage2D(
            TEXTURE_2D,
            0,
            DEPTH_COMPONENT as i32,
            1,
            1,
            0,
            DEPTH_COMPONENT,
            UNSIGNED_SHORT,
            ptr::from_ref(&0x8000u16).cast(),
        );
        TexParameteri(TEXTURE_2D, TEXTURE_COMPARE_MODE, COMPARE_REF_TO_TEXTURE as i32);
        let fragment = "#extension GL_EXT_shadow_samplers : require
            uniform lowp sampler2DShadow s;
            void main() { gl_FragColor = vec4(shadow2DEXT(s, vec3(0.75)), shadow2DEXT(s, vec3(0.25)), 0, 1); }";
        assert_eq!(painted_by_es2(fragment), GREEN_PIXEL);
    });
}

#[test]
fn outputs_without_a_location_take_the_free_ones_in_order() {
    promises(|_| unsafe {
        let program = program(
            COVER,
            "out vec4 a; layout(location = 0) out vec4 b; out vec4 c; void main() { a = b = c = vec4(1); }",
        );
        assert_eq!([c"a", c"b", c"c"].map(|name| GetFragDataLocation(program, name.as_ptr())), [1, 0, 2]);
    });
}
