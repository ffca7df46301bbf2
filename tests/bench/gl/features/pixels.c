/* Multisampling, several targets, moving pixels about, and compiling. */
#include "features.h"

static GLuint other, pixel_buffer;
static float landing[1280 * 720 * 4];

static void upload(GLenum format, GLenum type, const void *data) {
    int side = width < TEXELS ? TEXELS / 5 : TEXELS;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, TEXELS);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, format, type, data);
}
static void upload_rgba(void) { upload(GL_RGBA, GL_UNSIGNED_BYTE, bytes); }
static void upload_bgra(void) { upload(GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, bytes); }
static void upload_rgb(void) { upload(GL_RGB, GL_UNSIGNED_BYTE, bytes); }
static void upload_floats(void) { upload(GL_RGBA, GL_FLOAT, floats); }
static void first_level(void) { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR); }

static void shrink(void) {
    int side = width < TEXELS ? TEXELS / 4 : TEXELS;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, TEXELS);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void read_rgba(void) { glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, landing); }
static void read_rgb(void) { glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, landing); }
static void read_depth(void) { glReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, landing); }

static void make_pixel_buffer(void) {
    glGenBuffers(1, &pixel_buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, pixel_buffer);
    glBufferData(GL_PIXEL_PACK_BUFFER, width * height * 4, NULL, GL_STREAM_READ);
}

static void read_to_buffer(void) {
    glReadPixels(0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    require(glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY) && glUnmapBuffer(GL_PIXEL_PACK_BUFFER), "mapping");
}

static void make_other(void) { other = framebuffer(GL_RGBA8, 0); }
static void copy(void) { blit(screen, other, width, height), blit(other, screen, width, height); }
static void enlarge(void) { blit(screen, other, width * 5 / 9, height * 2 / 3), blit(other, screen, width, height); }
static void copy_to_texture(void) { glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, height * 2 / 3, height * 2 / 3); }
static void draw_pixels(void) { glWindowPos2i(0, 0), glDrawPixels(width, height, GL_RGBA, GL_UNSIGNED_BYTE, bytes); }

static void make_targets(void) {
    other = framebuffer(GL_RGBA16F, 0);
    for (int i = 1; i < 3; i++) {
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, new_texture(GL_TEXTURE_2D), 0);
        glTexImage2D(GL_TEXTURE_2D, 0, i == 1 ? GL_RGB10_A2 : GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2});
}

static void draw_targets(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, other);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 6 * 4);
    blit(other, screen, width, height);
}

/* A new program for each frame, with a branch, a lookup and some arithmetic on each of many lines. */
static void compile(void) {
    static char source[1 << 20];
    static int serial;
    char *end = source + sprintf(source, "color = vec4(tint, %d.0e-9);", serial++);
    for (int line = 0; line < scaled(500); line++)
        end += sprintf(end, "if (uv.x > %f) color = mix(color, color.gbar * %f + %s, 0.02);\n", noise(line), noise(line + 1),
                       line % 8 ? "sqrt(abs(color)) * 0.3" : "textureLod(image, uv, 0.0) * 0.5");
    glDeleteProgram(program);
    program = link_program(SCATTER("0.1"), NULL, source, NULL);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

#define STAMP "gl_Position = vec4(corner * 0.3 - 0.5, 0, 1); uv *= 0.19;", TEXTURE, 6
#define SHEET LAYERS("0.0"), TINT, 6

const struct Case PIXELS[] = {
    {"multisample-2", LAYERS("tint.z"), TINT, 6 * 4, .samples = 2},
    {"multisample-4", LAYERS("tint.z"), TINT, 6 * 4, .samples = 4},
    {"multisample-8", LAYERS("tint.z"), TINT, 6 * 4, .samples = 8},
    {"multisample-blend", LAYERS("0.0"), TINT, 6 * 4, .samples = 4, .blends = 1},
    {"multisample-edges", SCATTER("0.02"), TINT, 60000, .scales = 1, .samples = 4},
    {"resolve", SCATTER("0.1"), TINT, 6, .samples = 4},
    {"several-targets", LAYERS("tint.z"), TINT "colors[1] = color.gbra; colors[2] = gl_FragCoord;", .prepare = make_targets, .draw = draw_targets},
    {"upload", STAMP, .prepare = first_level, .after = upload_rgba},
    {"upload-bgra", STAMP, .prepare = first_level, .after = upload_bgra},
    {"upload-rgb", STAMP, .format = GL_RGB8, .prepare = first_level, .after = upload_rgb},
    {"upload-floats", STAMP, .format = GL_RGBA16F, .prepare = first_level, .after = upload_floats},
    {"mipmaps", SCATTER("0.05"), TEXTURE, 6, .after = shrink},
    {"read-back", SHEET, .after = read_rgba},
    {"read-back-rgb", SHEET, .after = read_rgb},
    {"read-back-depth", SHEET, .after = read_depth},
    {"read-to-buffer", SHEET, .prepare = make_pixel_buffer, .after = read_to_buffer},
    {"blit", SHEET, .prepare = make_other, .after = copy},
    {"blit-scaled", SHEET, .prepare = make_other, .after = enlarge},
    {"copy-to-texture", SHEET, .after = copy_to_texture},
    {"draw-pixels", .draw = draw_pixels},
    {"window", SHEET},
    {"compile", .draw = compile},
    {0},
};
