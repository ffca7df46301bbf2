__kernel void sort_step(__global uint *keys, uint block, uint distance)
{
    const uint id = get_global_id(0);
    const uint left = 2 * id - (id & (distance - 1)), right = left + distance;
    const uint a = keys[left], b = keys[right];
    const bool ascends = (left & block) == 0;
    keys[left] = ascends ? min(a, b) : max(a, b);
    keys[right] = ascends ? max(a, b) : min(a, b);
}
