//! Programs are valid under each kind of state.

use tepui_ir::{Capture, Output, Stage};
use tepui_translators::spirv::{AttributeKey, Conversion, Key, Linked, Redraw, Scalar, Shape, link, listing};

use super::validate;
use crate::r600::graphics::link_desktop_stages;

const VERTEX: &str = "
    in vec4 a; in ivec2 b; out vec4 v; flat out int n; uniform vec4 bones[8]; uniform samplerBuffer table;
    void main() {
        n = b.x + gl_VertexID + gl_InstanceID;
        gl_Position = v = a * bones[b.y] + texelFetch(table, n);
        gl_ClipDistance[1] = gl_PointSize = a.x;
    }";
const GEOMETRY: &str = "
    layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    out vec4 v; flat out int n;
    void main() {
        for (int i = 0; i < 4; i++) { v = gl_Position = gl_in[i % 3].gl_Position; gl_Layer = n = gl_PrimitiveIDIn; EmitVertex(); }
        EndPrimitive();
    }";
const FRAGMENT: &str = "
    in vec4 v; flat in int n; out vec4 colors[2];
    uniform sampler2DArrayShadow depths; uniform isampler3D volume; uniform sampler2DRect rectangle; uniform sampler2DMS samples;
    uniform Block { mat4 turn; float weights[5]; };
    void main() {
        vec4 sum = turn * dFdx(v) + texture(rectangle, gl_PointCoord) + texelFetch(samples, ivec2(gl_FragCoord), n);
        for (int i = 0; i < n; i++) { if (sum.x > weights[i]) discard; sum += texture(depths, sum); }
        colors[0] = gl_FrontFacing ? sum : vec4(textureLodOffset(volume, v.xyz, v.w, ivec3(1, -2, 0)));
        colors[1] = pow(sum, v); gl_FragDepth = sum.z;
    }";

fn linked(stages: &[(Stage, &str)]) -> Linked {
    let program = link_desktop_stages(stages);
    let captures = [0, 1].map(|axis| Capture {
        output: Output::Position(axis),
        stream: 0,
        buffer: 0,
        offset: 4 * u32::from(axis),
    });
    link(program.vertex.unwrap(), program.geometry, program.fragment.unwrap(), &captures, &[8]).unwrap()
}

fn check(program: &Linked, key: &Key) {
    let modules = program.compile(key).unwrap();
    [Some(modules.vertex), modules.geometry, Some(modules.fragment)]
        .iter()
        .flatten()
        .for_each(|code| validate(&format!("{key:?}"), code));
}

fn keys() -> [Key; 3] {
    let converted = AttributeKey { fetched: Scalar::Sint, conversion: Conversion::Fixed, components: 3 };
    let (attributes, targets) = ([converted; 32], [Some(Scalar::Uint); 8]);
    [
        Key::default(),
        Key {
            attributes,
            targets,
            textures: [Scalar::Sint; 64],
            captures: true,
            is_layered: true,
            clip_planes: 3,
            ..Key::default()
        },
        Key {
            dual_source: true,
            alpha_to_one: true,
            draws_points: true,
            flips_point_coord: true,
            has_positive_z: true,
            ..Key::default()
        },
    ]
}

#[test]
fn with_a_geometry_shader_and_without() {
    let all = [(Stage::Vertex, VERTEX), (Stage::Fragment, FRAGMENT), (Stage::Geometry, GEOMETRY)];
    for program in [linked(&all[..2]), linked(&all)] {
        keys().iter().for_each(|key| check(&program, key));
    }
}

#[test]
fn with_each_geometry_shader_of_the_drivers() {
    let program = linked(&[(Stage::Vertex, VERTEX), (Stage::Fragment, FRAGMENT)]);
    for (outlines, shape) in [(true, Shape::Point), (true, Shape::Line), (true, Shape::Band), (false, Shape::Band)] {
        check(
            &program,
            &Key { redraw: Some(Redraw { outlines, shape }), draws_points: shape == Shape::Point, ..Key::default() },
        );
    }
}

#[test]
fn only_precise_arithmetic_is_kept_from_contraction() {
    let marks = |qualifier| {
        let fragment =
            format!("in vec4 v; out float c; void main() {{ {qualifier} float s = v.x * v.y + v.z; c = s; }}");
        let modules =
            linked(&[(Stage::Vertex, VERTEX), (Stage::Fragment, &fragment)]).compile(&Key::default()).unwrap();
        listing(&modules.fragment).matches("NoContraction").count()
    };
    assert_eq!([marks(""), marks("precise")], [0, 2]);
}
