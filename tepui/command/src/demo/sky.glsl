VARYING vec3 ray;

void main() {
#ifdef VERTEX
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    ray = camera() * vec3(corner / LENS, -1.0);
    gl_Position = vec4(corner, 0.99999, 1.0);
#else
    vec3 direction = normalize(ray);
    float height = max(direction.y, 0.0);
    vec3 light = mix(vec3(0.05, 0.16, 0.5), horizon(direction), exp2(-12.0 * height));
    float cirrus = texture(noise, direction.xz / (height + 0.08) * vec2(0.03, 0.08)).g;
    light = mix(light, vec3(1.6, 0.95, 0.7), smoothstep(0.5, 1.0, cirrus) * min(6.0 * height, 0.7));
    color = vec4(develop(light), 1.0);
#endif
}
