typedef struct { ulong state; } generator;

float uniform_number(generator *random)
{
    random->state = random->state * 6364136223846793005ul + 1442695040888963407ul;
    return (random->state >> 40) / 16777216.0f;
}

__kernel void count_hits(__global const ulong *seeds, __global uint *hits, int points)
{
    generator random = {seeds[get_global_id(0)]};
    uint inside = 0;
    for (int i = 0; i < points; i++) {
        const float x = uniform_number(&random), y = uniform_number(&random);
        if (x * x + y * y < 1.0f)
            inside++;
    }
    atomic_add(hits, inside);
}
