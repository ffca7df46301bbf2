/* The families of textures. */
#include "features.h"

static GLuint shadow_pass, caster;

static void anisotropic(void) { glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 8); }

static void make_cube(void) {
    new_texture(GL_TEXTURE_CUBE_MAP);
    for (int face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, TEXELS, TEXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void make_layers(void) {
    new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, TEXELS, TEXELS, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
}

static void make_volume(GLenum format) {
    enum { SIDE = 96 };
    for (int i = 0; i < SIDE * SIDE * SIDE * 4; i++) {
        int at = i / 4;
        bytes[i] = 128 + 127 * sinf(at % SIDE * 0.13f + i % 4) * sinf(at / SIDE % SIDE * 0.2f) * sinf(at / SIDE / SIDE * 0.1f);
    }
    new_texture(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, format, SIDE, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
}
static void colour_volume(void) { make_volume(GL_RGBA8); }
static void scalar_volume(void) { make_volume(GL_R16); }

/* Moves the new 2D texture to another unit. */
static GLuint texture_at(int unit, GLenum filter) {
    GLuint name = new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glBindTexture(GL_TEXTURE_2D, 0), glActiveTexture(GL_TEXTURE0 + unit), glBindTexture(GL_TEXTURE_2D, name);
    return name;
}

static void make_numbers(void) {
    texture_at(5, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16UI, TEXELS, TEXELS, 0, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, bytes);
}

/* Any bytes are valid blocks. */
static void make_blocks(GLenum format, int block_bytes) {
    static unsigned char blocks[TEXELS * TEXELS];
    for (int i = 0; i < (int)sizeof blocks; i++)
        blocks[i] = 255 * noise(i % block_bytes + i / (16 * block_bytes) % 8 * 16);
    new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, TEXELS, TEXELS, 0, TEXELS * TEXELS / 16 * block_bytes, blocks);
}
static void s3tc(void) { make_blocks(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16); }
static void rgtc(void) { make_blocks(GL_COMPRESSED_RG_RGTC2, 16); }
static void etc2(void) { make_blocks(GL_COMPRESSED_RGB8_ETC2, 8); }

static void make_shadow_map(void) {
    GLuint map = texture_at(4, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 2 * width, 2 * width, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glGenFramebuffers(1, &shadow_pass);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_pass);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, map, 0);
    glDrawBuffer(GL_NONE);
    caster = link_program(SCATTER("0.1 / zoom"), NULL, "", NULL);
}

static void draw_shadows(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_pass), glViewport(0, 0, 2 * width, 2 * width), glUseProgram(caster);
    glClear(GL_DEPTH_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 6 * 400);
    glBindFramebuffer(GL_FRAMEBUFFER, screen), glViewport(0, 0, width, height), glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

#define NEAR_FLOOR FLOOR "uv *= 0.2;"

const struct Case TEXTURES[] = {
    {"trilinear", FLOOR, TEXTURE, 6},
    {"anisotropic", FLOOR, TEXTURE, 6, .prepare = anisotropic},
    {"half-float", FLOOR, TEXTURE, 6, .format = GL_RGBA16F},
    {"float", FLOOR, TEXTURE, 6, .format = GL_RGBA32F},
    {"srgb", FLOOR, TEXTURE, 6, .format = GL_SRGB8_ALPHA8},
    {"integer", NEAR_FLOOR, "color = vec4(texture(numbers, uv)) / 255.0;", 6, .prepare = make_numbers},
    {"s3tc", NEAR_FLOOR, TEXTURE, 6, .prepare = s3tc},
    {"rgtc", NEAR_FLOOR, TEXTURE, 6, .prepare = rgtc},
    {"etc2", NEAR_FLOOR, TEXTURE, 6, .prepare = etc2},
    {"cube", FLOOR, "color = texture(cube, vec3(uv - 1.5, 1.0));", 6, .prepare = make_cube},
    {"array", NEAR_FLOOR, "color = texture(layers, vec3(uv, uv.y));", 6, .prepare = make_layers},
    {"3d", NEAR_FLOOR, "color = texture(volume, vec3(uv, uv.x + 0.3 * uv.y));", 6, .prepare = colour_volume},
    {"ray-cast", LAYERS("0.0"), "color = vec4(0); for (float t = 0.0; t < 1.0 && color.a < 0.95; t += 0.03) {"
     "float v = texture(volume, vec3(uv + 0.2 * t * (uv - 0.5), t)).r; color += (1.0 - color.a) * vec4(v, v * v, t, 1) * v * 0.1; }",
     6, .prepare = scalar_volume},
    {"shadow", LAYERS("0.0"), "color = vec4(0.1); for (int k = 0; k < 4; k++) color += 0.2 * texture(shadow, vec3(uv + 0.001 * vec2(k & 1, k >> 1), 0.6));",
     .prepare = make_shadow_map, .draw = draw_shadows},
    {0},
};
