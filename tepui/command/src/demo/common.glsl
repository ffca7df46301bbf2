precision highp float;

uniform float seconds;
uniform sampler2D noise;
uniform highp sampler2DShadow shadowMap;

#ifdef VERTEX
#define VARYING out
layout(location = 0) in vec3 vertexPosition;
layout(location = 1) in vec3 vertexNormal;
#else
#define VARYING in
out vec4 color;
#endif

const vec3 SUN = normalize(vec3(-1.0, 0.3, 0.28));
const vec3 SUNLIGHT = vec3(2.9, 1.8, 1.0);
const vec3 SKYLIGHT = vec3(0.24, 0.33, 0.55);
const vec2 LENS = vec2(1.35, 2.4);

// Right, up, and the given direction.
mat3 basis(vec3 back) {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), back));
    return mat3(right, cross(back, right), back);
}

vec3 eye() {
    float angle = 0.3 * sin(0.2 * seconds);
    return vec3(8.8 * sin(angle), 2.7, 8.8 * cos(angle));
}

mat3 camera() {
    return basis(normalize(eye() - vec3(0.0, 1.7, 0.0)));
}

vec4 project(vec3 position) {
    vec3 view = (position - eye()) * camera();
    return vec4(view.xy * LENS, -view.z - 0.4, -view.z);
}

vec3 seenFromSun(vec3 position) {
    return (position - vec3(0.0, 0.0, -6.0)) * basis(SUN) / vec3(16.0, 8.0, -40.0);
}

float sunshine(vec3 position) {
    vec3 point = seenFromSun(position);
    float lit = textureLod(shadowMap, point * 0.5 + 0.5, 0.0);
    return max(abs(point.x), abs(point.y)) < 1.0 ? lit : 1.0;
}

vec3 horizon(vec3 direction) {
    return mix(vec3(0.62, 0.55, 0.66), vec3(2.3, 1.3, 0.62), smoothstep(-0.8, 0.6, dot(direction, SUN)));
}

vec3 throughHaze(vec3 light, vec3 position) {
    vec3 ray = position - eye();
    float distance = length(ray);
    return mix(horizon(ray / distance), light, exp2(-0.03 * max(distance - 6.0, 0.0)));
}

vec3 develop(vec3 light) {
    vec3 exposed = 1.0 - exp2(-1.6 * light);
    return mix(sqrt(exposed), exposed, 0.3);
}
