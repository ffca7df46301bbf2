struct node { int value; constant struct node *next; };
extern constant int later[];
constant struct node last = {2, 0}, first = {1, &last};
constant struct node ring = {3, &ring};
constant char *constant names[] = {"zero", "one" + 1};
constant int *constant inside = &later[3] - 1;
constant int later[] = {10, 11, 12, 13};

TEST(constants) {
    int total = 0;
    for (constant struct node *at = &first; at; at = at->next) total += at->value;
    CHECK(total == 3);
    CHECK(ring.next->next->value == 3);
    CHECK(names[HIDE(1)][0] == 'n' && *inside == 12);
}

void advance(int **p, int by) { *p += by; }
int corner(int rows[][3]) { return rows[1][2]; }

TEST(arithmetic) {
    int grid[2][3] = {1, 2, 3, 4, 5, 6}, *p = grid[0], (*row)[3] = grid;
    advance(&p, HIDE(4));
    CHECK(*p == 5 && p[HIDE(-1)] == 4 && 1[p] == 6 && *(p - HIDE(2u)) == 3 && *(p + (char)HIDE(-4)) == 1);
    CHECK(p - *grid == 4 && *grid - p == -4 && p > *row && (*++row)[1] == 5 && corner(grid) == 6);
    CHECK(*(int *)((uintptr_t)p + 4) == 6 && (size_t)p % 4 == 0 && sizeof *row == 12 && &*p == p);
    CHECK(*p++ == 5 && *p-- == 6 && *--p == 4);
    int *maybe = get_local_id(0) & 1 ? p : NULL;
    CHECK(!maybe == !(get_local_id(0) & 1) && (maybe == 0 || *maybe == 4));
}

TEST(spaces) {
    local int shared[4], single;
    constant int offsets[] = {3, 2, 1, 0};
    size_t me = get_local_id(0);
    local int *mine = shared + me;
    *mine = 10 * me;
    if (me == 0) single = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    global void *untyped = out + 8;
    ((global int *)untyped)[me] = shared[offsets[me]] + single;
    CHECK(out[8 + me] == 37 - 10 * me);
}
