VARYING vec3 position;
flat VARYING float layer;

void main() {
#ifdef VERTEX
    const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(-1, 1), vec2(1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1));
    layer = float(gl_VertexID / 6);
    position = vec3(300.0 * CORNERS[gl_VertexID % 6], 0.15 + 0.17 * layer).xzy;
    gl_Position = project(position);
#else
    vec2 place = (position.xz + vec2(0.1 * seconds, 0.0)) * 0.045;
    float density = texture(noise, place).r;
    float facingSun = clamp(0.45 + 4.0 * (density - texture(noise, place + 0.008 * SUN.xz).r), 0.0, 1.0);
    vec3 light = SKYLIGHT * (1.1 + 0.3 * layer) + 0.1 + SUNLIGHT * (0.3 + 0.14 * layer) * facingSun * sunshine(position);
    float cover = layer == 0.0 ? 1.0 : smoothstep(0.25 + 0.13 * layer, 0.6 + 0.13 * layer, density);
    color = vec4(develop(throughHaze(light, position)), cover);
#endif
}
