__kernel void butterfly(__global const float2 *in, __global float2 *out, int span)
{
    const int i = get_global_id(0), k = i & (span - 1);
    float cosine;
    const float sine = sincos(-M_PI_F * k / span, &cosine);
    const float2 a = in[i], b = in[i + get_global_size(0)];
    const float2 turned = (float2)(b.x * cosine - b.y * sine, b.x * sine + b.y * cosine);
    out[2 * i - k] = a + turned;
    out[2 * i - k + span] = a - turned;
}
