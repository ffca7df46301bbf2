/* What the cases of `features` share. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>
#include <string.h>

#include "../common.h"

enum { TEXELS = 512 };

/* A frame clears, draws, resolves, calls `after` and finishes. */
struct Case {
    const char *name;
    /* The bodies of the shaders. A case with none uses the fixed functions. */
    const char *vertex, *fragment;
    /* Unless `draw` is given, so many vertices of triangles. */
    int vertices;
    /* The count is `scaled`. */
    int scales;
    int samples, blends;
    /* Of the texture `image`. */
    GLenum format;
    void (*prepare)(void), (*draw)(void), (*after)(void);
};

extern const struct Case DRAWS[], TEXTURES[], PIXELS[];
extern int width, height;
extern GLuint screen, program;
/* Smooth ramps: four bytes or floats for each pixel of the large picture. */
extern unsigned char bytes[];
extern float floats[];

/* `count` is for the large size. */
int scaled(int count);
/* From 0 to 1, and the same for the same seed. */
float noise(unsigned seed);
GLuint framebuffer(GLenum format, int samples);
/* Binds a new texture to the unit of the sampler of that kind. */
GLuint new_texture(GLenum target);
/* The geometry shader is whole, or null. */
GLuint link_program(const char *vertex, const char *geometry, const char *fragment, const char *captured);
void blit(GLuint from, GLuint to, int source_width, int source_height);

#define SCATTER(size) "gl_Position = vec4(noise(quad) * 1.9 - 0.98 + vec3(corner * " size " * zoom, 0.0), 1.0);"
#define FLOOR "float w = 1.0 + 7.0 * corner.y; uv *= vec2(3.0, 12.0); gl_Position = vec4((corner * 2.0 - 1.0) * w, 0.0, w);"
#define LAYERS(z) "gl_Position = vec4((corner * 2.0 - 1.0) * (1.0 - 0.3 * tint.xy), " z ", 1.0);"
#define TINT "color = vec4(tint * (0.5 + 0.5 * uv.x), 0.3);"
#define TEXTURE "color = texture(image, uv);"
