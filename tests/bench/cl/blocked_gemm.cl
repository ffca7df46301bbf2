__kernel void gemm(int n, __global const float *a, __global const float *b, __global float *c)
{
    __local float tile_a[8][32], tile_b[8][32];
    const int tx = get_local_id(0), ty = get_local_id(1);
    const int col = get_group_id(0) * 32 + tx, row = get_group_id(1) * 32 + ty;
    a += row * n + tx;
    b += ty * n + col;

    float sums[4][4] = {{0.0f}};
    for (int base = 0; base < n; base += 8, a += 8, b += 8 * n) {
        for (int i = 0; i < 4; i++) {
            tile_a[tx][ty + 8 * i] = a[8 * i * n];
            tile_b[ty][tx + 8 * i] = b[8 * i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 8; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += tile_a[k][ty + 8 * i] * tile_b[k][tx + 8 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[(row + 8 * i) * n + col + 8 * j] = sums[i][j];
}
