/* The ways to give a draw its vertices, and the kinds of primitive. */
#include "features.h"

enum { MOST_SIDE = 256 };
struct Vertex { float position[3], normal[3]; };
/* A hilly square of side x side cells. */
static struct Vertex terrain[(MOST_SIDE + 1) * (MOST_SIDE + 1)];
static GLuint corners[MOST_SIDE * MOST_SIDE * 6], buffers[2], list, mover;
static int side;

static void make_terrain(int cells) {
    side = sqrt(cells);
    GLuint *index = corners;
    for (int row = 0; row <= side; row++)
        for (int column = 0; column <= side; column++) {
            float x = 1.8f * column / side - 0.9f, y = 1.8f * row / side - 0.9f;
            int at = row * (side + 1) + column;
            terrain[at] = (struct Vertex){{x, y, 0.1f * sinf(9 * x) * sinf(7 * y)}, {-cosf(9 * x) * sinf(7 * y), -sinf(9 * x) * cosf(7 * y), 1}};
            for (int k = 0; k < 6 && row < side && column < side; k++)
                *index++ = at + (50 >> k & 1) + (44 >> k & 1) * (side + 1);
        }
    glEnable(GL_LIGHTING), glEnable(GL_LIGHT0), glEnable(GL_NORMALIZE), glEnable(GL_COLOR_MATERIAL);
    glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, (float[]){0.3f, 0.3f, 0.3f, 1});
    glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, 20);
    glColor3f(0.7f, 0.5f, 0.3f);
    glRotatef(30, 1, 0.2f, 0);
}

static void point_arrays(const struct Vertex *first) {
    glEnableClientState(GL_VERTEX_ARRAY), glEnableClientState(GL_NORMAL_ARRAY);
    glVertexPointer(3, GL_FLOAT, sizeof *first, first);
    glNormalPointer(GL_FLOAT, sizeof *first, (const char *)first + sizeof first->position);
}

static void buffer_terrain(int cells) {
    make_terrain(cells);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]), glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, sizeof terrain, terrain, GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    point_arrays(NULL);
}

static void fine_terrain(void) { make_terrain(scaled(MOST_SIDE * MOST_SIDE)), point_arrays(terrain); }
static void fine_buffers(void) { buffer_terrain(scaled(MOST_SIDE * MOST_SIDE)); }
static void wire_buffers(void) { buffer_terrain(scaled(6400)), glPolygonMode(GL_FRONT_AND_BACK, GL_LINE); }
static void draw_client(void) { glDrawElements(GL_TRIANGLES, side * side * 6, GL_UNSIGNED_INT, corners); }
static void draw_buffers(void) { glDrawElements(GL_TRIANGLES, side * side * 6, GL_UNSIGNED_INT, NULL); }

static void draw_immediate(void) {
    for (int row = 0; row < side; row++) {
        glBegin(GL_QUAD_STRIP);
        for (int k = 0; k < 2 * (side + 1); k++) {
            const struct Vertex *vertex = &terrain[(row + 1 - k % 2) * (side + 1) + k / 2];
            glNormal3fv(vertex->normal), glVertex3fv(vertex->position);
        }
        glEnd();
    }
}

static void make_list(void) {
    make_terrain(36);
    glNewList(list = glGenLists(1), GL_COMPILE), draw_immediate(), glEndList();
}

static void draw_lists(void) {
    for (int i = 0; i < scaled(1000); i++) {
        glPushMatrix();
        glTranslatef(1.8f * noise(3 * i) - 0.9f, 1.8f * noise(3 * i + 1) - 0.9f, 0.4f * noise(3 * i + 2));
        glScalef(40.0f / width, 40.0f / height, 0.02f);
        glColor3f(noise(i), 0.5f, 0.3f);
        glCallList(list);
        glPopMatrix();
    }
}

static void draw_instances(void) { glDrawArraysInstanced(GL_TRIANGLES, 0, 6, scaled(50000)); }
static void draw_points(void) { glDrawArrays(GL_POINTS, 0, scaled(50000)); }
static void draw_lines(void) { glDrawArrays(GL_LINES, 0, scaled(60000)); }
static void draw_wide_lines(void) { glLineWidth(4), glDrawArrays(GL_LINES, 0, scaled(20000)); }

#define POINTS "gl_PointSize = 3.0; gl_Position = vec4(noise(gl_VertexID) * 1.9 - 0.95, 1.0);"

static void use_geometry_shader(void) {
    link_program(POINTS "next = vec4(tint, zoom);",
                 "layout(points) in; layout(triangle_strip, max_vertices = 4) out; in vec4 next[]; out vec2 uv; out vec3 tint;\n"
                 "void main() { for (int k = 0; k < 4; k++) { uv = vec2(k & 1, k >> 1); tint = next[0].rgb;\n"
                 "  gl_Position = gl_in[0].gl_Position + vec4(uv * 0.01 * next[0].w, 0, 0); EmitVertex(); } }",
                 TINT, NULL);
}

static void make_particles(void) {
    mover = link_program("next = vec4(noise(gl_VertexID) * 1.8 - 0.9, 1); next.xy += 0.05 * sin(7.0 * next.yx);", NULL, "", "next");
    glGenBuffers(1, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, scaled(500000) * 16, NULL, GL_DYNAMIC_COPY);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[0]);
    glVertexPointer(4, GL_FLOAT, 25 * 16, NULL);
}

/* One in 25 is shown. */
static void move_particles(void) {
    glUseProgram(mover), glEnable(GL_RASTERIZER_DISCARD), glDisableClientState(GL_VERTEX_ARRAY);
    glBeginTransformFeedback(GL_POINTS), glDrawArrays(GL_POINTS, 0, scaled(500000)), glEndTransformFeedback();
    glUseProgram(program), glDisable(GL_RASTERIZER_DISCARD), glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_POINTS, 0, scaled(20000));
}

/* Upright quads of so many pixels, each showing as many texels. */
#define SPRITES(w, h) \
    "vec2 size = vec2(" w ", " h "), picture = vec2(1280, 720) / zoom; uv = (floor(tint.xy * 300.0) + corner * size) / 512.0;" \
    "gl_Position = vec4((floor(noise(quad).xy * (picture - size)) + corner * size) / picture * 2.0 - 1.0, 0, 1);"

static void no_mipmaps(void) { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR); }

static void draw_widgets(void) {
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < scaled(500); i++) {
        glScissor(i % 16, i % 9, width - 20, height - 20);
        glDrawArrays(GL_TRIANGLES, 6 * i, 6);
    }
    glDisable(GL_SCISSOR_TEST);
}

/* Stencil, then cover. */
static void fill_paths(void) {
    glEnable(GL_STENCIL_TEST);
    for (int i = 0; i < 8; i++) {
        glColorMask(0, 0, 0, 0), glStencilFunc(GL_ALWAYS, 0, 1), glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
        glDrawArrays(GL_TRIANGLE_FAN, 6 + 20 * i, 20);
        glColorMask(1, 1, 1, 1), glStencilFunc(GL_EQUAL, 1, 1), glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
        glDrawArrays(GL_TRIANGLES, 0, 6);
    }
}

const struct Case DRAWS[] = {
    {"small-triangles", SCATTER("0.01"), TINT, 300000, .scales = 1},
    {"instances", SCATTER("0.01"), TINT, .draw = draw_instances},
    {"indexed-uniforms", "int i = (gl_VertexID * 7) % 124;" SCATTER("0.01")
     "gl_Position.xy += (mat4(table[i], table[i + 1], table[i + 2], table[i + 3]) * gl_Position).xy * 0.1 * zoom;", TINT, 300000, .scales = 1},
    {"mesh", .prepare = fine_buffers, .draw = draw_buffers},
    {"client-arrays", .prepare = fine_terrain, .draw = draw_client},
    {"immediate", .prepare = fine_terrain, .draw = draw_immediate},
    {"display-lists", .prepare = make_list, .draw = draw_lists},
    {"wireframe", .prepare = wire_buffers, .draw = draw_buffers},
    {"points", POINTS, "color = vec4(tint, 1.0);", .draw = draw_points},
    {"lines", SCATTER("0.05"), TINT, .draw = draw_lines},
    {"wide-lines", SCATTER("0.05"), TINT, .draw = draw_wide_lines},
    {"geometry-shader", .prepare = use_geometry_shader, .draw = draw_points},
    {"transform-feedback", "gl_PointSize = 2.0; gl_Position = gl_Vertex;", "color = vec4(tint, 1.0);", .prepare = make_particles, .draw = move_particles},
    {"particles", SCATTER("0.15"), "color = texture(image, uv * 0.1) * vec4(tint, 0.4);", 6000, .scales = 1, .blends = 1},
    {"widgets", SPRITES("120", "40"), TEXTURE, .blends = 1, .prepare = no_mipmaps, .draw = draw_widgets},
    {"glyphs", SPRITES("9", "14"), "color = vec4(tint, texture(image, uv).r);", 60000, .scales = 1, .blends = 1, .format = GL_R8, .prepare = no_mipmaps},
    {"paths", "gl_Position = vec4((gl_VertexID < 6 ? corner : noise(gl_VertexID).xy) * 2.0 - 1.0, 0, 1);", TINT, .blends = 1, .draw = fill_paths},
    {"front-to-back", LAYERS("float(quad) / 40.0"), TINT, 6 * 32},
    {"back-to-front", LAYERS("-float(quad) / 40.0"), TINT, 6 * 8},
    {"discard", LAYERS("tint.z"), TEXTURE "if (color.r < 0.5) discard;", 6 * 4},
    {"loops", LAYERS("0.0"), "vec2 z = vec2(0.0); int i = 0; for (; i < 100 && dot(z, z) < 4.0; i++)"
     "z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + uv * 3.0 - vec2(2.0, 1.5); color = vec4(float(i) / 100.0);", 6},
    {0},
};
