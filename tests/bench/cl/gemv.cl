__kernel void gemv(__global const float *matrix, __global const float *x, __global float *y, uint width)
{
    const size_t row = get_global_id(0);
    const __global float *line = matrix + row * width;
    float sum = 0.0f;
    for (size_t column = 0; column < width; column++)
        sum += line[column] * x[column];
    y[row] = sum;
}
