__kernel void sobel(__global const uchar *in, __global uchar *out, int width, int height)
{
    const int id = get_global_id(0), x = id % width, y = id / width;
    if (y >= height || x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return;

    const int weights[3] = {1, 2, 1};
    int across = 0, down = 0;
    for (int i = -1; i <= 1; i++) {
        across += weights[i + 1] * (in[(y + i) * width + x + 1] - in[(y + i) * width + x - 1]);
        down += weights[i + 1] * (in[(y + 1) * width + x + i] - in[(y - 1) * width + x + i]);
    }
    out[id] = convert_uchar_sat(hypot((float)across, (float)down));
}
