enum color { RED, GREEN = 5, BLUE, };
enum { BELOW = -2, ABOVE = BELOW + 3 };
typedef unsigned int uint;
constant int folded = (3 << 4 | 1) * (sizeof(long) == 8 ? 2 : 1 / 0);

TEST(literals) {
    CHECK(sizeof(2147483647) == 4 && sizeof(2147483648) == 8 && sizeof(0xffffffff) == 4 && sizeof(1ul) == 8);
    CHECK(0xffffffff > 0 && -1 > 0u && -1L < 0u && 017 == 15 && 0b101 == 5);
    CHECK('a' == 97 && '\n' == 10 && '\x7f' == 127 && '\377' == -1 && '\0' == 0 && '\'' == 39);
    CHECK(sizeof(1.0) == 8 && sizeof(1.f) == 4 && sizeof(1.0h) == 2 && 1e2 == 100 && .5f == 0.5);
    CHECK(as_int(0x1.8p1f) == 0x40400000 && as_int(0x1p-149f) == 1 && as_long(0x1p-1074) == 1);
    CHECK(as_int(0x1.000001p0f) == 0x3f800000 && as_int(0x1.0000010000000000001p0f) == 0x3f800001);
    CHECK(as_long(0x1.00000000000008p0) == as_long(1.0) && as_long(0x1.00000000000018p0) == as_long(1.0) + 2);
    CHECK(as_int(FLT_MAX) == 0x7f7fffff && as_long(DBL_MIN) == 1L << 52 && as_short(HALF_MAX) == 0x7bff);
    CHECK(as_int(M_PI_F) == 0x40490fdb && as_long(M_E) == 0x4005bf0a8b145769 && NAN != NAN && INFINITY > FLT_MAX);
    CHECK(BLUE == 6 && ABOVE == 1 && (enum color)-1 > 0 && folded == 98 && sizeof("a" "bc") == 4);
}

TEST(conversions) {
    char c = HIDE(200);
    uchar u = HIDE(200);
    bool b = HIDE(256), tiny = HIDE(0.25f);
    CHECK(c == -56 && u == 200 && b == 1 && tiny + b == 2 && sizeof(c + u) == 4 && u + u == 400 && ~u == -201);
    CHECK((ulong)c == -56ul && (long)u == 200 && (int)HIDE(-2.9f) == -2 && (uint)HIDE(3e9) == 3000000000u);
    u += 100, c *= 2.5f;
    CHECK(u == 44 && (half)HIDE(2049) == 2048);
    b++;
    CHECK(b == 1 && !--b && (bool)NAN);
}

int bump(int *x) { return ++*x; }

TEST(operators) {
    int x = HIDE(7), y = HIDE(-2), n = 0;
    CHECK(x / y == -3 && x % y == 1 && y >> 1 == -1 && (uint)y >> 31 == 1 && x << HIDE(33) == 14);
    CHECK(1L << HIDE(33) == 0x200000000 && (x & 3 ^ 1 | 8) == 10 && (x > y) + (x <= y) == 1);
    CHECK(x++ == 7 && ++x == 9 && x-- == 9 && (x -= 3) == 5 && (x = y = 4, x + y) == 8);
    CHECK((x || bump(&n)) && !(HIDE(0) && bump(&n)) && (x ? 1 : bump(&n)) && sizeof(bump(&n)) && n == 0);
    int a[3] = {0}, i = 0;
    a[i++] += 5, a[i++]--;
    CHECK(i == 2 && a[0] == 5 && a[1] == -1);
    const int length = 2 + 1;
    float sized[length];
    CHECK(sizeof sized == 12 && sizeof(x ? 1 : 2.0) == 8);
}

typedef int number;

TEST(scopes) {
    number x = 1;
    {
        int number = 5, x = number * 2;
        CHECK(x == 10);
    }
    for (int x = 0; x < 3; x++) {
        int x = 9;
        CHECK(x == 9);
    }
    CHECK((number)x == 1);
}

TEST(duff) {
    int count = HIDE(5) + get_local_id(0), rounds = (count + 3) / 4, done = 0;
    switch (count % 4) {
    case 0: do { done++;
    case 3: done++;
    case 2: done++;
    case 1: done++;
            } while (--rounds > 0);
    }
    CHECK(done == count);
}

TEST(contraction) {
#pragma OPENCL FP_CONTRACT OFF
    float a = HIDE(1.0f) + 0x1p-12f;
    CHECK(a * a - 1 == 0x1p-11f);
}
