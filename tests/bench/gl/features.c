/* The speed of one OpenGL ES 3.0 feature, on a surfaceless context; desktop OpenGL where the
 * driver has no ES.
 *
 *   features CASE PICTURE.ppm
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

enum { WIDTH = 1280, HEIGHT = 720, TEXELS = 512, MAX_ANISOTROPY = 0x84FE };
static unsigned char pixels[WIDTH * HEIGHT * 4];
static GLuint screen, multisampled, other;

static void open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL), "eglInitialize");
    int es = strstr(eglQueryString(display, EGL_CLIENT_APIS), "OpenGL_ES") != NULL;
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "eglMakeCurrent");
    if (!es) /* What ES always has: program point sizes and seamless cubes. */
        glEnable(0x8642), glEnable(0x884F);
}

static GLuint framebuffer(int samples) {
    GLuint name, buffers[2];
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, i ? GL_DEPTH24_STENCIL8 : GL_RGBA8, WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    return name;
}

/* Vertices come from their numbers. `corner` walks the two triangles of quad `quad`. */
static void use_program(const char *vertex, const char *fragment) {
    static const char *const heads[] = {
        "#version 300 es\nout vec2 uv; out vec3 tint; uniform vec4 table[128];\n"
        "vec3 noise(int i) { uint h = uint(i) * 2654435761u; h = (h ^ h >> 15) * 2246822519u;\n"
        "  return vec3(uvec3(h, h >> 11, h >> 22) & 1023u) / 1023.0; }\n"
        "void main() { int quad = gl_VertexID / 6 + gl_InstanceID, k = gl_VertexID % 6;\n"
        "  vec2 corner = vec2(50 >> k & 1, 44 >> k & 1); uv = corner; tint = noise(quad + 7);\n",
        "#version 300 es\nprecision highp float; in vec2 uv; in vec3 tint; out vec4 color;\n"
        "uniform highp sampler2D image; uniform highp samplerCube cube;\nvoid main() {\n"};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 3, (const char *[]){heads[i], i ? fragment : vertex, "}"}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "cube"), 1);
    float table[128 * 4];
    for (int i = 0; i < 128 * 4; i++)
        table[i] = (i * 37 % 101) / 5000.0f;
    glUniform4fv(glGetUniformLocation(program, "table"), 128, table);
}

static void fill_pixels(void) {
    for (int i = 0; i < (int)sizeof pixels; i++)
        pixels[i] = abs((i / 4 % TEXELS * (1 + i % 4) + i / 4 / TEXELS * (4 - i % 4)) % 512 - 256) * 255 / 256;
}

static void make_texture(GLenum target, GLenum format) {
    GLuint name;
    glGenTextures(1, &name);
    glActiveTexture(target == GL_TEXTURE_2D ? GL_TEXTURE0 : GL_TEXTURE1);
    glBindTexture(target, name);
    static float floats[TEXELS * TEXELS * 4];
    for (int i = 0; i < TEXELS * TEXELS * 4; i++)
        floats[i] = pixels[i] / 255.0f;
    for (int face = 0; face < (target == GL_TEXTURE_2D ? 1 : 6); face++)
        glTexImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, format, TEXELS,
                     TEXELS, 0, GL_RGBA, format == GL_RGBA16F ? GL_FLOAT : GL_UNSIGNED_BYTE,
                     format == GL_RGBA16F ? (void *)floats : pixels);
    glGenerateMipmap(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void blit(GLuint from, GLuint to, int width, int height) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

static void upload(void) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TEXELS, TEXELS, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
static void upload_and_shrink(void) { upload(), glGenerateMipmap(GL_TEXTURE_2D); }
static void read_back(void) { glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels); }
static void enlarge(void) { blit(screen, other, 700, 500), blit(other, screen, WIDTH, HEIGHT); }

#define SCATTER(size) "gl_Position = vec4(noise(quad) * 1.9 - 0.98 + vec3(corner * " size ", 0.0), 1.0);"
#define FLOOR "float w = 1.0 + 7.0 * corner.y; uv *= vec2(3.0, 12.0); gl_Position = vec4((corner * 2.0 - 1.0) * w, 0.0, w);"
#define LAYERS(z) "gl_Position = vec4((corner * 2.0 - 1.0) * (1.0 - 0.3 * tint.xy), " z ", 1.0);"
#define TINT "color = vec4(tint * (0.5 + 0.5 * uv.x), 0.3);"
#define TEXTURE "color = texture(image, uv);"

static const struct Case {
    const char *name, *vertex, *fragment;
    int vertices, instances, samples, blends;
    GLenum mode, format;
    float anisotropy;
    void (*after)(void);
} CASES[] = {
    {"small-triangles", SCATTER("0.01"), TINT, 300000},
    {"instances", SCATTER("0.01"), TINT, 6, 50000},
    {"indexed-uniforms", "int i = (gl_VertexID * 7) % 124;" SCATTER("0.01")
     "gl_Position.xy += (mat4(table[i], table[i + 1], table[i + 2], table[i + 3]) * gl_Position).xy * 0.1;", TINT, 300000},
    {"points", "gl_PointSize = 3.0; gl_Position = vec4(noise(gl_VertexID) * 1.9 - 0.95, 1.0);",
     "color = vec4(tint, 1.0);", 50000, .mode = GL_POINTS},
    {"lines", SCATTER("0.05"), TINT, 60000, .mode = GL_LINES},
    {"particles", SCATTER("0.15"), "color = texture(image, uv * 0.1) * vec4(tint, 0.4);", 6000, .blends = 1},
    {"front-to-back", LAYERS("float(quad) / 40.0"), TINT, 6 * 32},
    {"back-to-front", LAYERS("-float(quad) / 40.0"), TINT, 6 * 8},
    {"discard", LAYERS("tint.z"), TEXTURE "if (color.r < 0.5) discard;", 6 * 4},
    {"multisample-large", LAYERS("tint.z"), TINT, 6 * 4, .samples = 4},
    {"multisample-small", SCATTER("0.02"), TINT, 60000, .samples = 4},
    {"trilinear", FLOOR, TEXTURE, 6},
    {"anisotropic", FLOOR, TEXTURE, 6, .anisotropy = 8},
    {"half-float", FLOOR, TEXTURE, 6, .format = GL_RGBA16F},
    {"srgb", FLOOR, TEXTURE, 6, .format = GL_SRGB8_ALPHA8},
    {"cube", FLOOR, "color = texture(cube, vec3(uv - 1.5, 1.0));", 6},
    {"loops", LAYERS("0.0"), "vec2 z = vec2(0.0); int i = 0; for (; i < 100 && dot(z, z) < 4.0; i++)"
     "z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + uv * 3.0 - vec2(2.0, 1.5); color = vec4(float(i) / 100.0);", 6},
    {"upload", SCATTER("0.3"), TEXTURE, 6, .after = upload},
    {"mipmaps", SCATTER("0.3"), TEXTURE, 6, .after = upload_and_shrink},
    {"read-back", LAYERS("0.0"), TINT, 6, .after = read_back},
    {"blit", LAYERS("0.0"), TINT, 6, .after = enlarge},
};

static void frame(const struct Case *c) {
    glBindFramebuffer(GL_FRAMEBUFFER, c->samples ? multisampled : screen);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    int points = !strcmp(c->name, "points"); /* GL_POINTS is zero. */
    glDrawArraysInstanced(c->mode || points ? c->mode : GL_TRIANGLES, 0, c->vertices, c->instances ? c->instances : 1);
    if (c->samples)
        blit(multisampled, screen, WIDTH, HEIGHT);
    if (c->after)
        c->after();
    glFinish();
}

int main(int argc, char **argv) {
    require(argc == 3, "reading the arguments");
    const struct Case *c = CASES;
    while (strcmp(c->name, argv[1]))
        require(++c < CASES + sizeof CASES / sizeof *CASES, "finding the case");
    open_context();
    screen = framebuffer(0), other = framebuffer(0), multisampled = framebuffer(c->samples);
    fill_pixels();
    make_texture(GL_TEXTURE_CUBE_MAP, GL_RGBA8);
    make_texture(GL_TEXTURE_2D, c->format ? c->format : GL_RGBA8);
    if (c->anisotropy)
        glTexParameterf(GL_TEXTURE_2D, MAX_ANISOTROPY, c->anisotropy);
    use_program(c->vertex, c->fragment);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(c->blends ? GL_BLEND : GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    frame(c);
    int frames = 0;
    double start = now();
    for (; now() - start < 0.5; frames++)
        frame(c);
    printf("score %.2f\n", frames / (now() - start));

    glBindFramebuffer(GL_FRAMEBUFFER, screen);
    read_back();
    require(glGetError() == GL_NO_ERROR, "a GL call");
    FILE *file = fopen(argv[2], "wb");
    require(file != NULL, "fopen");
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        fwrite(pixels + 4 * i, 1, 3, file);
    return fclose(file) != 0;
}
