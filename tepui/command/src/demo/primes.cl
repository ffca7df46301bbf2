// Each work-item tries one number, and each work-group adds its count of primes to the total.
kernel void count_primes(global uint *total)
{
    local uint found;
    if (get_local_id(0) == 0)
        found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Floats hold every number here exactly, and divide faster than integers.
    const float n = get_global_id(0);
    bool is_prime = n >= 2;
    for (float divisor = 2; is_prime && divisor * divisor <= n; divisor += 1)
        is_prime = divisor * rint(n / divisor) != n;
    if (is_prime)
        atomic_inc(&found);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0)
        atomic_add(total, found);
}
