#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// out[0] gets a line that failed, and out[1] one that passed. The rest of `out` is zeros.
#define TEST(name) kernel void name(global int *out)
#define CHECK(...) (out[(__VA_ARGS__) ? 1 : 0] = __LINE__)
#define SAME(a, ...) CHECK(all((a) == (__VA_ARGS__)))
// A number that the compiler cannot know.
#define HIDE(n) (out[2] + (n))
