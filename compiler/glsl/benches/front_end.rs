//! The time from text to IR, for a textured program with per-pixel lighting.

use std::hint::black_box;
use std::time::Instant;

use tepui_glsl::{Stage, compile, link};

const VERTEX: &str = "
attribute vec3 position, normal;
attribute vec2 coordinates;
uniform mat4 model_view, projection;
uniform mat3 normal_matrix;
varying vec3 eye_position, eye_normal;
varying vec2 uv;

void main() {
    vec4 eye = model_view * vec4(position, 1.0);
    eye_position = eye.xyz;
    eye_normal = normal_matrix * normal;
    uv = coordinates;
    gl_Position = projection * eye;
}";

const FRAGMENT: &str = "
precision mediump float;
#define LIGHTS 4
struct Light { vec3 position; vec3 color; };
uniform Light lights[LIGHTS];
uniform sampler2D albedo;
uniform float shininess;
varying vec3 eye_position, eye_normal;
varying vec2 uv;

// Blinn and Phong's model.
vec3 shade(Light light, vec3 normal, vec3 view, vec3 base) {
    vec3 to_light = normalize(light.position - eye_position);
    float diffuse = max(dot(normal, to_light), 0.0);
    float specular = pow(max(dot(normal, normalize(to_light + view)), 0.0), shininess);
    return light.color * (base * diffuse + vec3(specular));
}

void main() {
    vec4 texel = texture2D(albedo, uv);
    if (texel.a < 0.5) discard;
    vec3 normal = normalize(eye_normal), view = normalize(-eye_position);
    vec3 sum = 0.1 * texel.rgb;
    for (int i = 0; i < LIGHTS; i++) sum += shade(lights[i], normal, view, texel.rgb);
    gl_FragColor = vec4(sum, texel.a);
}";

/// Prints the first time and the median, and returns a result.
fn measure<T>(name: &str, work: impl Fn() -> T) -> T {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..2001).map(time).collect();
    let first = times[0];
    times.sort();
    println!("{name:<16} first {first:>9.1?}   median {:>9.1?}", times[times.len() / 2]);
    work()
}

fn main() {
    let unit = |stage, text: &str| compile(stage, &[text.as_bytes()], &Default::default()).unwrap();
    let vertex = measure("compile vertex", || unit(Stage::Vertex, VERTEX));
    let fragment = measure("compile fragment", || unit(Stage::Fragment, FRAGMENT));
    measure("link", || link(&[&vertex, &fragment], &Default::default()).unwrap());
}
