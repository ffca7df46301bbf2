struct padded { char a; long b; short c; float3 d; bool e; };
struct __attribute__((packed)) tight { char a; int b; short c __attribute__((aligned(2))); };
typedef struct { char a; } __attribute__((aligned(32))) spaced;
typedef struct { int x, y; } point;
typedef struct { point from, to; char name[4]; } line;
typedef union { struct { char a; int b; } parts; uchar bytes[8]; } overlay;
struct outer { int first; union { float real; struct { short low, high; }; }; int last; };
typedef struct { int items[200]; } large;

#define OFFSET(type, member) ((size_t)&((type *)0)->member)

TEST(layout) {
    CHECK(sizeof(struct padded) == 64 && OFFSET(struct padded, d) == 32 && OFFSET(struct padded, e) == 48);
    CHECK(sizeof(struct tight) == 8 && OFFSET(struct tight, b) == 1 && OFFSET(struct tight, c) == 6);
    CHECK(sizeof(spaced[2]) == 64 && sizeof(overlay) == 8 && OFFSET(struct outer, high) == 6);
}

constant line lines[] = {{{1, 2}, {3, 4}, "ab"}, 5, 6, 7, 8, "cdef", [3].to.y = 9, "g"};
constant int sparse[] = {[4] = 1, 2, [1] = 3};

TEST(initialisers) {
    CHECK(sizeof lines == 4 * sizeof(line) && lines[HIDE(1)].to.x == 7 && lines[1].name[3] == 'f');
    CHECK(lines[0].name[2] == 0 && lines[2].from.x == 0 && lines[3].to.y == 9 && lines[3].name[0] == 'g');
    CHECK(sizeof sparse == 24 && sparse[HIDE(5)] == 2 && sparse[1] == 3 && sparse[2] == 0);
    for (int trip = 0; trip < 2; trip++) {
        int grid[2][3] = {{HIDE(1)}, 2, 3};
        large big = {{1, [150] = trip}};
        CHECK(grid[0][0] == 1 && grid[0][2] == 0 && grid[1][1] == 3 && big.items[HIDE(199)] == 0);
        grid[0][2] = big.items[199] = 7;
    }
    point p = {.y = HIDE(2)};
    line l = {p, .name = {'x'}, .to = (point){3, 4}};
    struct outer o = {1, .high = 2, 3};
    char text[] = "hi", room[8] = {"hi"};
    const short fixed[] = {10, 20, 30};
    CHECK(l.from.x == 0 && l.from.y == 2 && l.to.y == 4 && l.name[0] == 'x' && o.low == 0 && o.last == 3);
    CHECK(sizeof text == 3 && text[HIDE(1)] == 'i' && room[HIDE(7)] == 0 && fixed[HIDE(2)] == 30);
    CHECK((int[]){1, 2, 3}[HIDE(1)] == 2);
}

point swapped(point p) { return (point){p.y, p.x}; }
point sum(point a, point b) { a.x += b.x, a.y += b.y; return a; }
large doubled(large l) { for (int i = 0; i < 200; i++) l.items[i] *= 2; return l; }

TEST(copies) {
    point p = {HIDE(1), 2}, q;
    q = p = swapped(p);
    CHECK(q.x == 2 && p.y == 1 && sum(swapped(p), swapped(sum(p, q))).y == 6 && p.x == 2);
    CHECK((get_local_id(0) & 1 ? p : swapped(p)).x == 1 + (get_local_id(0) & 1));
    large a = {{[199] = HIDE(4)}}, b = doubled(a);
    CHECK(a.items[199] == 4 && b.items[199] == 8 && doubled(b).items[HIDE(199)] == 16);
    overlay from = {.bytes = {1, 2, 3, 4, 5}}, to = from;
    CHECK(to.bytes[HIDE(2)] == 3 && to.parts.b == 5);
    struct tight t[2] = {{1, 0x01020304, 5}};
    t[HIDE(1)] = t[0];
    CHECK(t[1].b == 0x01020304 && ((char *)t)[9] == 4);
}
