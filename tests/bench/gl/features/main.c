/* The speed of one feature of OpenGL 3.3.
 *
 *   features CASE small|large|fewer|narrower PICTURE.ppm
 *
 * The last two have a tenth of the large size's things, or of its pixels.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <X11/Xlib.h>

#include "features.h"

enum { WIDTH = 1280, HEIGHT = 720 };
static const struct Size { const char *name; int width, height, divisor; } SIZES[] = {
    {"small", 256, 144, 25}, {"large", WIDTH, HEIGHT, 1}, {"fewer", WIDTH, HEIGHT, 10}, {"narrower", 404, 228, 1}, {0},
}, *size = SIZES;
int width, height;
GLuint screen, program;
unsigned char bytes[WIDTH * HEIGHT * 4];
float floats[WIDTH * HEIGHT * 4];

/* In the order of their units. */
static const struct { GLenum target; const char *name; } SAMPLERS[] = {
    {GL_TEXTURE_2D, "image"}, {GL_TEXTURE_CUBE_MAP, "cube"}, {GL_TEXTURE_3D, "volume"}, {GL_TEXTURE_2D_ARRAY, "layers"},
    {GL_TEXTURE_2D, "shadow"}, {GL_TEXTURE_2D, "numbers"},
};

static void open_context(int has_window) {
    Display *server = has_window ? XOpenDisplay(NULL) : NULL;
    require(server || !has_window, "XOpenDisplay");
    EGLDisplay display = eglGetPlatformDisplay(server ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA, server, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "eglInitialize");
    EGLConfig config = EGL_NO_CONFIG_KHR;
    EGLSurface surface = EGL_NO_SURFACE;
    if (server) {
        EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE}, count;
        require(eglChooseConfig(display, wanted, &config, 1, &count) && count, "eglChooseConfig");
        Window window = XCreateSimpleWindow(server, DefaultRootWindow(server), 0, 0, width, height, 0, 0, 0);
        XMapWindow(server, window);
        surface = eglCreateWindowSurface(display, config, window, NULL);
    }
    require(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL)), "eglMakeCurrent");
    eglSwapInterval(display, 0);
    glEnable(GL_PROGRAM_POINT_SIZE), glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

int scaled(int count) { return count / size->divisor; }

float noise(unsigned seed) {
    seed *= 2654435761u;
    return ((seed ^ seed >> 15) * 2246822519u >> 12) / 1048576.0f;
}

GLuint framebuffer(GLenum format, int samples) {
    GLuint name, buffers[2];
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, i ? GL_DEPTH24_STENCIL8 : format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    return name;
}

GLuint new_texture(GLenum target) {
    GLuint name, unit = 0;
    while (SAMPLERS[unit].target != target)
        unit++;
    glGenTextures(1, &name);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, name);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return name;
}

/* Vertices may come from their numbers: `corner` walks the two triangles of quad `quad`. */
GLuint link_program(const char *vertex, const char *geometry, const char *fragment, const char *captured) {
    const char *sources[3][3] = {
        {"#version 330 compatibility\nout vec2 uv; out vec3 tint; out vec4 next; uniform vec4 table[128]; uniform float zoom;\n"
         "vec3 noise(int i) { uint h = uint(i) * 2654435761u; h = (h ^ h >> 15) * 2246822519u;\n"
         "  return vec3(uvec3(h, h >> 11, h >> 22) & 1023u) / 1023.0; }\n"
         "void main() { int quad = gl_VertexID / 6 + gl_InstanceID, k = gl_VertexID % 6;\n"
         "  vec2 corner = vec2(50 >> k & 1, 44 >> k & 1); uv = corner; tint = noise(quad + 7);\n", vertex, "}"},
        {"#version 330 compatibility\n", geometry, ""},
        {"#version 330 compatibility\nin vec2 uv; in vec3 tint; layout(location = 0) out vec4 colors[3];\n"
         "#define color colors[0]\nuniform sampler2D image; uniform samplerCube cube; uniform sampler3D volume;\n"
         "uniform sampler2DArray layers; uniform sampler2DShadow shadow; uniform usampler2D numbers;\n"
         "void main() {\n", fragment, "}"}};
    GLuint name = glCreateProgram();
    for (int i = 0; i < 3; i++) {
        if (!sources[i][1])
            continue;
        GLuint shader = glCreateShader((GLenum[]){GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER}[i]);
        glShaderSource(shader, 3, sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(name, shader);
    }
    glTransformFeedbackVaryings(name, captured != NULL, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(name);
    glUseProgram(name);
    for (unsigned unit = 0; unit < sizeof SAMPLERS / sizeof *SAMPLERS; unit++)
        glUniform1i(glGetUniformLocation(name, SAMPLERS[unit].name), unit);
    float table[128 * 4];
    for (int i = 0; i < 128 * 4; i++)
        table[i] = (i * 37 % 101) / 5000.0f;
    glUniform4fv(glGetUniformLocation(name, "table"), 128, table);
    glUniform1f(glGetUniformLocation(name, "zoom"), (float)WIDTH / width);
    require(glGetError() == GL_NO_ERROR, "linking");
    return name;
}

void blit(GLuint from, GLuint to, int source_width, int source_height) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, source_width, source_height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

static const struct Case *find_case(const char *name) {
    for (int i = 0; i < 3; i++)
        for (const struct Case *c = (const struct Case *[]){DRAWS, TEXTURES, PIXELS}[i]; c->name; c++)
            if (!strcmp(c->name, name))
                return c;
    require(0, "finding the case");
    return NULL;
}

static void make_image(GLenum format) {
    for (int i = 0; i < (int)sizeof bytes; i++) {
        bytes[i] = abs((i / 4 % TEXELS * (1 + i % 4) + i / 4 / TEXELS * (4 - i % 4)) % 512 - 256) * 255 / 256;
        floats[i] = bytes[i] / 255.0f;
    }
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format, TEXELS, TEXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void draw_frame(const struct Case *c, GLuint target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    c->draw ? c->draw() : glDrawArrays(GL_TRIANGLES, 0, c->scales ? scaled(c->vertices) : c->vertices);
    if (target != screen)
        blit(target, screen, width, height);
    if (c->after)
        c->after();
}

static void show_frame(const struct Case *c, GLuint target) {
    draw_frame(c, target);
    screen ? glFinish() : (void)eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

static void save_picture(const char *path) {
    glBindFramebuffer(GL_FRAMEBUFFER, screen);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, bytes);
    require(glGetError() == GL_NO_ERROR, "a GL call");
    FILE *file = fopen(path, "wb");
    require(file && fprintf(file, "P6 %d %d 255\n", width, height) > 0 && fwrite(bytes, 3 * width, height, file) && !fclose(file),
            "saving the picture");
}

int main(int argc, char **argv) {
    require(argc == 4, "reading the arguments");
    const struct Case *c = find_case(argv[1]);
    while (strcmp(size->name, argv[2]))
        require((++size)->name != NULL, "finding the size");
    width = size->width, height = size->height;
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    int has_window = !strcmp(c->name, "window");
    open_context(has_window);
    screen = has_window ? 0 : framebuffer(GL_RGBA8, 0);
    GLuint target = c->samples ? framebuffer(GL_RGBA8, c->samples) : screen;
    make_image(c->format ? c->format : GL_RGBA8);
    if (c->vertex)
        program = link_program(c->vertex, NULL, c->fragment, NULL);
    glViewport(0, 0, width, height);
    glEnable(c->blends ? GL_BLEND : GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (c->prepare)
        c->prepare();

    /* The first frame compiles. */
    show_frame(c, target);
    int frames = 0;
    double start = now();
    for (; now() - start < 0.5; frames++)
        show_frame(c, target);
    printf("score %.3f\n", frames / (now() - start));
    draw_frame(c, target);
    save_picture(argv[3]);
}
