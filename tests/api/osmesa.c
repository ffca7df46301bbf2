/* Draws through OSMesa in each order of colours, and prints what lands in memory. */
#include <GL/osmesa.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 4, HEIGHT = 2 };

static void draw(void) {
    glViewport(0, 0, WIDTH, HEIGHT);
    glClearColor(1, 0.2f, 0, 0.6f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glColor4f(0, 0.4f, 1, 1);
    glPushMatrix();
    glTranslatef(0, 0, -1);
    glRectf(-1, -1, 0, 0);
    glPopMatrix();
    glFinish();
}

static void show(const char *title, const void *memory, int size) {
    printf("%s:", title);
    for (int i = 0; i < size; i++)
        printf(" %02x", ((const unsigned char *)memory)[i]);
    printf("\n");
}

int main(void) {
    const GLenum kinds[][2] = {
        {OSMESA_RGBA, GL_UNSIGNED_BYTE}, {OSMESA_BGRA, GL_UNSIGNED_BYTE},  {OSMESA_ARGB, GL_UNSIGNED_BYTE},
        {OSMESA_RGBA, GL_FLOAT},         {OSMESA_RGBA, GL_UNSIGNED_SHORT}, {OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5},
    };
    _Alignas(16) unsigned char memory[WIDTH * HEIGHT * 16];
    for (unsigned i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        memset(memory, 0x77, sizeof memory);
        OSMesaContext context = OSMesaCreateContextExt(kinds[i][0], 16, 0, 0, NULL);
        int is_current = OSMesaMakeCurrent(context, memory, kinds[i][1], WIDTH, HEIGHT);
        printf("current: %d %d\n", is_current, OSMesaGetCurrentContext() == context);
        draw();
        show("colours", memory, sizeof memory);
        OSMesaDestroyContext(context);
    }

    const int attributes[] = {OSMESA_DEPTH_BITS, 24, OSMESA_STENCIL_BITS, 8, 0};
    OSMesaContext context = OSMesaCreateContextAttribs(attributes, NULL);
    printf("refused: %d\n", OSMesaMakeCurrent(context, memory, GL_UNSIGNED_BYTE, 0, HEIGHT));
    OSMesaMakeCurrent(context, memory, GL_UNSIGNED_BYTE, 1, 1);
    OSMesaMakeCurrent(context, memory, GL_UNSIGNED_BYTE, WIDTH, HEIGHT);
    memset(memory, 0x77, sizeof memory);
    draw();
    GLint width, height, bytes, value;
    void *depths;
    OSMesaGetDepthBuffer(context, &width, &height, &bytes, &depths);
    printf("depths: %dx%d of %d\n", width, height, bytes);
    show("depths", depths, width * height * bytes);

    memset(memory, 0x77, sizeof memory);
    OSMesaPixelStore(OSMESA_Y_UP, 0);
    OSMesaPixelStore(OSMESA_ROW_LENGTH, WIDTH + 3);
    draw();
    show("flipped, in wider rows", memory, sizeof memory);
    const GLint names[] = {OSMESA_WIDTH, OSMESA_HEIGHT, OSMESA_FORMAT, OSMESA_TYPE, OSMESA_ROW_LENGTH, OSMESA_Y_UP};
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++) {
        OSMesaGetIntegerv(names[i], &value);
        printf("parameter: %#x\n", value);
    }
    const GLubyte *(*get_string)(GLenum) = (const GLubyte *(*)(GLenum))OSMesaGetProcAddress("glGetString");
    printf("renderer: %s\n", get_string(GL_RENDERER));
    OSMesaDestroyContext(context);
}
