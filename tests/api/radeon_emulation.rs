//! The parts of `ARB_gpu_shader5` that some chips lack, with the CPU driver as the judge.

use std::ffi::CStr;

use tepui_tests::desktop::*;
use tepui_tests::loader::card_setting;
use tepui_tests::{Context, assert_no_error, attach, buffer, child, compile, draw_quad, framebuffer, generate, link};
use tepui_tests::{clear, parameters, program, read_pixels, texture, uniform};

const CHIPS: [&str; 4] = ["rv670", "rv770", "barts", "cayman"];
const HEADER: &str = "#version 330\n#extension GL_ARB_gpu_shader5 : require\n";
const VERTEX: &str = "#version 330\nin vec4 position; out vec2 uv; flat out int number;
    void main() { gl_Position = position; uv = position.xy; number = gl_VertexID + 100 * gl_InstanceID; }";
const SIDE: i32 = 24;

/// `body` gives named lists of numbers, from a context with a target of floats.
fn matches_the_cpu(body: impl FnOnce() -> Vec<(String, Vec<f32>)>) {
    let cards = CHIPS.iter().filter(|_| !child::is_child()).map(|chip| card_setting(chip, ""));
    let results = child::results(&Vec::from_iter([Vec::new()].into_iter().chain(cards)), || {
        let _context = Context::compatibility();
        framebuffer([SIDE; 2], 0, &[(COLOR_ATTACHMENT0, RGBA32F)]);
        body()
    });
    for (chip, found) in CHIPS.iter().zip(&results[1..]) {
        for ((name, expected), (_, found)) in results[0].iter().zip(found) {
            assert!(expected.iter().any(|&value| value != expected[0]), "{name} shows nothing");
            let is_near = |a: &f32, b: &f32| (a - b).abs() < 1e-3;
            let wrong = expected.iter().zip(found).enumerate().find(|(_, (a, b))| !is_near(a, b));
            assert_eq!((found.len(), wrong), (expected.len(), None), "{name} on {chip}");
        }
    }
}

fn picture() -> Vec<f32> {
    read_pixels::<f32>([0, 0, SIDE, SIDE]).into_flattened()
}

/// Levels of noise from 1 on, which filters would blend and skip.
fn noise(target: u32, [internal, format]: [u32; 2]) {
    let mut random = fastrand::Rng::with_seed(1);
    texture(target);
    let levels = if target == TEXTURE_RECTANGLE { 0..1 } else { 1..4 };
    parameters(target, &[(TEXTURE_BASE_LEVEL, levels.start), (TEXTURE_SWIZZLE_B, RED)]);
    for level in levels.clone() {
        let shift = level - levels.start;
        let [width, height] = [6, if target == TEXTURE_CUBE_MAP { 6 } else { 5 }].map(|size| size >> shift);
        let (level, internal) = (level as i32, internal as i32);
        for face in 0..if target == TEXTURE_CUBE_MAP { 6 } else { 1 } {
            let texels = Vec::from_iter((0..512).map(|_| random.u8(..)));
            let (face, data) =
                (if target == TEXTURE_CUBE_MAP { TEXTURE_CUBE_MAP_POSITIVE_X + face } else { target }, texels.as_ptr());
            match target {
                TEXTURE_2D_ARRAY => unsafe {
                    TexImage3D(face, level, internal, width, height, 3, 0, format, UNSIGNED_BYTE, data.cast())
                },
                _ => unsafe { TexImage2D(face, level, internal, width, height, 0, format, UNSIGNED_BYTE, data.cast()) },
            }
        }
    }
    unsafe {
        match format {
            RGBA_INTEGER => TexParameterIuiv(target, TEXTURE_BORDER_COLOR, [7; 4].as_ptr()),
            _ => TexParameterfv(target, TEXTURE_BORDER_COLOR, [0.2, 0.4, 0.6, 0.8].as_ptr()),
        }
        if format != RGBA_INTEGER && levels.len() > 1 {
            parameters(target, &[(TEXTURE_MIN_FILTER, LINEAR_MIPMAP_LINEAR), (TEXTURE_MAG_FILTER, LINEAR)]);
            parameters(target, &[(TEXTURE_MIN_LOD, 2)]);
        }
    }
    if format == DEPTH_COMPONENT {
        parameters(target, &[(TEXTURE_COMPARE_MODE, COMPARE_REF_TO_TEXTURE)]);
    }
}

#[test]
fn gathers_ignore_filters_and_follow_wraps() {
    const COLORS: [u32; 2] = [RGBA8, RGBA];
    const INTEGERS: [u32; 2] = [RGBA8UI, RGBA_INTEGER];
    const DEPTHS: [u32; 2] = [DEPTH_COMPONENT16, DEPTH_COMPONENT];
    // No point is so near the edge of a footprint or a face that a card would round it across.
    let start = "vec2 p = uv * 1.373 + 0.511; ivec2 o = ivec2(uv * 7.3); vec3 d = vec3(uv * vec2(1.913, 1.875), side);
        d = side < 0 ? d.zxy : int(gl_FragCoord.x) % 2 == 0 ? d.yzx : d;";
    let cases = [
        (TEXTURE_2D, COLORS, "sampler2D", "textureGather(s, p, 2) + texture(s, vec2(0.5))"),
        (TEXTURE_2D, INTEGERS, "usampler2D", "textureGatherOffset(s, p, o, 1)"),
        (TEXTURE_2D_ARRAY, COLORS, "sampler2DArray", "textureGatherOffset(s, vec3(p, p.x), ivec2(-3, 2), 3)"),
        (TEXTURE_2D_ARRAY, DEPTHS, "sampler2DArrayShadow", "textureGather(s, vec3(p, p.y * 2), 0.5)"),
        (TEXTURE_RECTANGLE, COLORS, "sampler2DRect", "textureGatherOffset(s, p * 5, o)"),
        (TEXTURE_CUBE_MAP, COLORS, "samplerCube", "textureGather(s, d, 1)"),
        (TEXTURE_CUBE_MAP, DEPTHS, "samplerCubeShadow", "textureGather(s, d, 0.5)"),
    ];
    matches_the_cpu(|| unsafe {
        let mut pictures = Vec::new();
        for (target, format, sampler, lookup) in cases {
            noise(target, format);
            let declarations = format!("uniform {sampler} s; uniform float side; in vec2 uv; out vec4 c;");
            program(VERTEX, &format!("{HEADER}{declarations} void main() {{ {start} c = vec4({lookup}) + side; }}"));
            let wraps = [CLAMP_TO_EDGE, CLAMP_TO_BORDER, CLAMP, REPEAT, MIRRORED_REPEAT];
            let wraps = &wraps[..if target == TEXTURE_RECTANGLE { 3 } else { 5 }];
            for (&wrap, is_seamless) in wraps.iter().zip([true, false, false, false, true]) {
                parameters(target, &[(TEXTURE_WRAP_S, wrap), (TEXTURE_WRAP_T, wrap)]);
                [Disable, Enable][usize::from(is_seamless)](TEXTURE_CUBE_MAP_SEAMLESS);
                Uniform1f(uniform("side"), if wrap == MIRRORED_REPEAT { -1.0 } else { 1.0 });
                draw_quad();
                pictures.push((format!("{sampler} with wrap {wrap:#x}"), picture()));
            }
        }
        pictures
    });
}

/// The two queries' counts, what each varying recorded, and the picture.
fn record(geometry: &str, varyings: &[&CStr], draw: impl Fn()) -> Vec<f32> {
    const WORDS: usize = 2048;
    let program = attach(VERTEX, "#version 330\nin float a; out vec4 c; void main() { c = vec4(a); }");
    let names = Vec::from_iter(varyings.iter().map(|name| name.as_ptr()));
    unsafe {
        let source = format!("{HEADER}flat in int number[]; {geometry}");
        AttachShader(program, compile(GEOMETRY_SHADER, &source).unwrap());
        TransformFeedbackVaryings(program, names.len() as i32, names.as_ptr(), SEPARATE_ATTRIBS);
        UseProgram(link(program).unwrap());
        let buffers = Vec::from_iter(names.iter().map(|_| buffer(TRANSFORM_FEEDBACK_BUFFER, &[-1f32; WORDS])));
        (0..).zip(&buffers).for_each(|(index, &name)| BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, index, name));
        let queries =
            [PRIMITIVES_GENERATED, TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN].map(|kind| (kind, generate(GenQueries)));
        clear([0.0; 4]);
        queries.iter().for_each(|&(kind, name)| BeginQuery(kind, name));
        BeginTransformFeedback(if geometry.contains("line_strip") { LINES } else { POINTS });
        draw();
        EndTransformFeedback();
        let counts = queries.map(|(kind, name)| {
            let mut count = 0;
            EndQuery(kind);
            GetQueryObjectuiv(name, QUERY_RESULT, &mut count);
            count as f32
        });
        let recorded = buffers.iter().flat_map(|&name| {
            let mut words = [0f32; WORDS];
            BindBuffer(TRANSFORM_FEEDBACK_BUFFER, name);
            GetBufferSubData(TRANSFORM_FEEDBACK_BUFFER, 0, 4 * WORDS as isize, words.as_mut_ptr().cast());
            words
        });
        assert_no_error();
        counts.into_iter().chain(recorded).chain(picture()).collect()
    }
}

#[test]
fn invocations_keep_their_order_however_many_vertices_they_may_emit() {
    matches_the_cpu(|| unsafe {
        buffer(ELEMENT_ARRAY_BUFFER, &[3u16, 1, 4, 5, 2, 6, 7, 8, 9, 0, 2, 7, 1, 8, 3, 4]);
        Enable(PRIMITIVE_RESTART);
        PrimitiveRestartIndex(9);
        let inputs =
            [("triangles", TRIANGLE_STRIP), ("lines", LINE_LOOP), ("triangles_adjacency", TRIANGLE_STRIP_ADJACENCY)];
        let cases = inputs.into_iter().flat_map(|input| [(input, 3), (input, 200)]);
        let run = |((input, mode), most)| {
            let geometry = format!(
                "layout({input}, invocations = 7) in; layout(line_strip, max_vertices = {most}) out; out float a;
                void main() {{
                    for (int i = 0; i <= gl_InvocationID % 3; i++) {{
                        a = number[i % number.length()] + 1000 * gl_InvocationID + 10000 * gl_PrimitiveIDIn;
                        gl_Position = vec4(2, 2, 2, 1); EmitVertex();
                    }}
                }}"
            );
            let draw = || {
                DrawArraysInstanced(mode, 2, 8, 2);
                DrawElements(mode, 16, UNSIGNED_SHORT, std::ptr::null());
            };
            (format!("{input} with {most} vertices"), record(&geometry, &[c"a"], draw))
        };
        cases.map(run).collect()
    });
}

#[test]
fn each_stream_is_recorded_and_only_the_first_is_drawn_and_counted() {
    let geometry = "layout(points, invocations = 2) in; layout(points, max_vertices = 5) out;
        out float a; layout(stream = 1) out float b; layout(stream = 3) out vec2 c;
        void main() {
            float n = number[0] + 0.5 * gl_InvocationID;
            for (int i = 0; i < number[0] % 3; i++) { c = vec2(n, i); gl_Position = vec4(0, 0, 0, 1); EmitStreamVertex(3); }
            a = n; gl_Position = vec4(n / 7 - 0.93, 0.51, 0, 1); EmitStreamVertex(0);
            b = -n; gl_Position = vec4(-0.5, -0.5, 0, 1); EmitStreamVertex(1);
            EmitStreamVertex(2);
        }";
    matches_the_cpu(|| {
        let draw = || [0, 6].into_iter().for_each(|first| unsafe { DrawArrays(POINTS, first, 5) });
        let lists = [&[c"c", c"a", c"b"][..], &[c"b"]];
        lists.map(|varyings| (format!("{varyings:?}"), record(geometry, varyings, draw))).into()
    });
}

#[test]
fn each_covered_sample_is_in_one_runs_mask() {
    matches_the_cpu(|| unsafe {
        let resolved = tepui_tests::integer(DRAW_FRAMEBUFFER_BINDING) as u32;
        framebuffer([SIDE; 2], 4, &[(COLOR_ATTACHMENT0, RGBA16F)]);
        clear([0.0; 4]);
        // Each sample gets a colour that is the same, however many others its run is for.
        let color = "c = vec4(gl_SampleMaskIn[0] != 0 && (gl_SampleMaskIn[0] & ~6) == 0, gl_FragCoord.xy, 1);";
        program(VERTEX, &format!("{HEADER}out vec4 c; void main() {{ {color} }}"));
        Enable(SAMPLE_MASK);
        SampleMaski(0, 6);
        draw_quad();
        BindFramebuffer(DRAW_FRAMEBUFFER, resolved);
        BlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, COLOR_BUFFER_BIT, NEAREST);
        BindFramebuffer(FRAMEBUFFER, resolved);
        assert_eq!(picture()[..4], [0.5, 0.25, 0.25, 0.5]);
        vec![("the resolved picture".into(), picture())]
    });
}
