constant float4 table[] = {(float4)(1, 2, 3, 4), (float4)(0.5f), {5, 6, 7, 8}, (float4)((float2)(1, 2), 3, 4) * 2};

TEST(literals) {
    int2 two = (int2)(HIDE(1), 2);
    int8 eight = (int8)(two, 3, (int3)(4, 5, 6), two.yx);
    SAME(eight, (int8)(1, 2, 3, 4, 5, 6, 2, 1));
    SAME((float3)HIDE(2), (float3)(2.0f, 2, 2));
    SAME((uchar4)true, (uchar4)255);
    SAME(table[HIDE(3)] + table[1] + table[2], (float4)(7.5f, 10.5f, 13.5f, 16.5f));
    CHECK((int4)(1, 2, 3, 4).z == 3 && sizeof(char3) == 4 && vec_step(short3) == 4 && vec_step(two) == 2);
}

TEST(swizzles) {
    int4 v = (int4)(1, 2, 3, 4) + HIDE(0);
    int16 wide = (int16)(v, v + 4, v + 8, v + 12);
    SAME(wide.sFa01, (int4)(16, 11, 1, 2));
    SAME(wide.hi.odd.lo, (int2)(10, 12));
    v.xy = v.yx;
    v.hi.y += 10;
    v.x++;
    SAME(v, (int4)(3, 1, 3, 14));
    v[HIDE(2)] = v[HIDE(3)] + v[0];
    CHECK(v.b == 17);
    int3 three = v.wzy;
    three.hi = (int2)(8, 9);
    SAME(three, (int3)(14, 17, 8));
}

TEST(in_memory) {
    short8 list[2] = {0};
    short8 *p = list + HIDE(1);
    p->s721 = (short3)(7, 2, 1);
    p->even.hi -= (short)3;
    (*p)[HIDE(5)] = 5;
    SAME(list[1], (short8)(0, 1, 2, 0, -3, 5, -3, 7));
    SAME(p->s7171, (short4)(7, 1, 7, 1));
}

TEST(operators) {
    char4 c = (char4)(100, -100, 0, 1) + (char)HIDE(0);
    float4 f = (float4)(0, -0.0f, NAN, 2) + HIDE(0);
    SAME(c + c, (char4)(-56, 56, 0, 2));
    SAME(c << 9, c + c);
    SAME(c > (char)0, (char4)(-1, 0, 0, -1));
    SAME(!c, (char4)(0, 0, -1, 0));
    SAME(f != f || f > 1, (int4)(0, 0, -1, -1));
    SAME((double2)(1, 2) < 2, (long2)(-1, 0));
    SAME((int4)(-1, 1, 0, INT_MIN) ? (float4)1 : 2.0f, (float4)(1, 2, 2, 1));
    c--;
    SAME(-c, (char4)(-99, 101, 1, 0));
}

TEST(reinterpreting) {
    uint word = HIDE(0x04030201);
    SAME(as_uchar4(word), (uchar4)(1, 2, 3, 4));
    SAME(as_ushort4((uint2)(word, 5)), (ushort4)(0x201, 0x403, 5, 0));
    SAME(as_int3((float4)(1.0f)), (int3)0x3f800000);
    CHECK(as_ulong((uint2)(word, 1)) == 0x104030201 && as_float((half2)(0, 1.875h)) == 1.0f);
}
