#define LARGER(a, b) ({ __typeof__(a) x_ = (a), y_ = (b); x_ > y_ ? x_ : y_; })
#define OVERLOAD __attribute__((overloadable))
typedef float pair __attribute__((ext_vector_type(2)));
constant int primes[] = {2, 3, 5}, derived[] = {0, primes[1] + primes[2]};
struct record { char tag; struct { int list[4]; } inner; };

static inline int twice(int x) { return 2 * x; }
int OVERLOAD which(int x) { return 1; }
int OVERLOAD which(float x) { return 2; }
int OVERLOAD which(int4 x) { return 3; }
int OVERLOAD which(global int *x) { return 4; }
int OVERLOAD which(local int *x) { return 5; }
int2 OVERLOAD dot(int2 a, int2 b) { return a * b; }
int checked(int x) { return 1 + ({ if (x < 0) return -1; x; }); }
kernel void inner(global int *out) { CHECK(get_work_dim() == 1); }

TEST(gnu) {
    int n = HIDE(3), step = 2, ranged[] = {[1 ... 3] = 4};
    CHECK(LARGER(n++, twice(1)) == 3 && n == 4 && (n++ ?: 9) == 4 && (HIDE(0) ?: 9) == 9 && n == 5);
    CHECK(checked(HIDE(-5)) == -1 && checked(n) == 6 && ((pair)(1, 2)).y == 2 && ranged[HIDE(2)] == 4);
    CHECK(({ int s = 0; for (int i = 0;; i += step) { if (i > n) break; s += i; } s; }) == 6);
    switch (n) {
    case 1 ... 4: CHECK(0);
    case 5 ... 9: CHECK(__func__[0] == 'g');
    }
    CHECK(__builtin_expect(n, 0) == 5 && __builtin_offsetof(struct record, inner.list[2]) == 12);
    CHECK(__builtin_isnan(HIDE(NAN)) && __builtin_popcount(n) == 2 && __builtin_fabsf(-2.0f) == 2);
    CHECK(__builtin_bswap32(HIDE(0x01020304)) == 0x04030201 && __builtin_bswap16(0x102) == 0x201);
    __builtin_memset(ranged, 1, 5);
    __builtin_memcpy(&n, ranged + 1, sizeof n);
    CHECK(ranged[0] == 0x01010101 && n == 1 && derived[1] == 8);
    inner(out);
}

TEST(overloads) {
    local int shared[1];
    CHECK(which((char)1) == 1 && which(1.0f) == 2 && which((int4)0) == 3 && which(out) == 4 && which(shared) == 5);
    CHECK(dot((int2)2, (int2)3).y == 6 && dot((float2)2, (float2)3) == 12);
}
