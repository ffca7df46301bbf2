VARYING vec3 position;
VARYING vec3 normal;

void main() {
#ifdef VERTEX
    position = vertexPosition;
    normal = normalize(vertexNormal);
    gl_Position = project(position);
#else
    vec4 canopy = texture(noise, position.xz * 0.9 + position.y * 0.4);
    vec4 streaks = texture(noise, vec2(position.x + 0.6 * position.z, 0.12 * position.y) * 0.7);
    vec4 strata = texture(noise, vec2(0.06 * (position.x + position.z), 0.8 * position.y));
    float forest = smoothstep(0.42, 0.58, normal.y + 0.5 * (canopy.a - 0.5));

    vec3 rock = mix(vec3(0.07, 0.06, 0.06), vec3(0.5, 0.3, 0.19), smoothstep(0.2, 0.65, streaks.r)) * (0.45 + strata.g);
    vec3 trees = mix(vec3(0.012, 0.04, 0.012), vec3(0.1, 0.17, 0.03), canopy.g);
    vec3 bumped = normalize(normal + mix(0.5 * (streaks.gba + strata.bar) - 0.5, canopy.rbg - 0.5, forest) * 1.4);

    float sun = max(dot(bumped, SUN), 0.0) * sunshine(position + 0.07 * normal);
    vec3 light = mix(rock, trees, forest) * (SUNLIGHT * sun + SKYLIGHT * (0.8 + 0.5 * bumped.y));
    float mist = smoothstep(0.95, 0.1, position.y + 0.3 * canopy.b - 0.15);
    color = vec4(develop(throughHaze(mix(light, vec3(0.6, 0.55, 0.62), mist * mist), position)), 1.0);
#endif
}
