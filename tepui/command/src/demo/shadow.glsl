void main() {
#ifdef VERTEX
    gl_Position = vec4(seenFromSun(vertexPosition), 1.0);
#endif
}
