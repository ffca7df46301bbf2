TEST(work_items) {
    CHECK(get_global_size(HIDE(0)) == 4 && get_local_size(1) == 1 && get_num_groups(HIDE(2)) == 1);
    CHECK(get_global_linear_id() == get_local_id(HIDE(0)) && get_local_linear_id() == get_global_id(0));
    CHECK(get_global_id(HIDE(7)) == 0 && get_local_size(HIDE(3)) == 1 && get_global_offset(0) == 0);
}

TEST(transfers) {
    int numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    SAME(vload3(HIDE(1), numbers + 1), (int3)(4, 5, 6));
    vstore3((int3)9, 1, numbers);
    SAME(vload8(0, numbers), (int8)(0, 1, 2, 9, 9, 9, 6, 7));
    ushort8 bits = 0;
    half *halves = (half *)&bits;
    vstore_half_rtp(HIDE(1.0001f), 0, halves);
    vstore_half2_rtz((double2)(1e9, -1.9999), 0, halves + 1);
    vstorea_half3_rtn((float3)(-1.0001f, 2, 3), 1, halves);
    SAME(bits.s0123, (ushort4)(0x3c01, 0x7bff, 0xbfff, 0));
    SAME(vloada_half3(1, halves), (float3)(-1 - 0x1p-10f, 2, 3));
    int exponent;
    float whole;
    CHECK(modf(HIDE(2.5), &whole) == 0.5f && whole == 2);
    CHECK(vload_half(HIDE(5), halves) == 2 && frexp(HIDE(8.0f), &exponent) == 0.5f && exponent == 4);
}

TEST(atomics) {
    local uint counter, largest;
    local long wide;
    local atomic_int modern;
    local atomic_flag flag;
    local atomic_float real;
    if (get_local_id(0) == 0) {
        counter = 10, largest = 1, wide = 0;
        atomic_init(&modern, 5);
        atomic_flag_clear_explicit(&flag, memory_order_relaxed, memory_scope_work_group);
        atomic_store_explicit(&real, 1.5f, memory_order_relaxed, memory_scope_work_group);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_sub(&counter, 2), atomic_max(&largest, -get_local_id(0)), atom_dec(&wide);
    int seen = 0;
    while (!atomic_compare_exchange_strong_explicit(&modern, &seen, 2 * seen, memory_order_relaxed, memory_order_relaxed, memory_scope_work_group)) {}
    if (!atomic_flag_test_and_set_explicit(&flag, memory_order_relaxed, memory_scope_work_group)) atomic_inc(out + 3);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    CHECK(counter == 2 && largest == UINT_MAX && wide == -4 && out[3] == 1 && atomic_cmpxchg(&counter, 3, 9) == 2);
    CHECK(atomic_load_explicit(&modern, memory_order_relaxed, memory_scope_work_group) == 80);
    CHECK(atomic_load_explicit(&real, memory_order_relaxed, memory_scope_work_group) == 1.5f);
}

TEST(copies) {
    local int from[7], back[7];
    for (int i = get_local_id(0); i < 7; i += 4) from[i] = 100 + i;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = async_work_group_strided_copy(out + 8, from, 7, 2, 0);
    wait_group_events(1, &event);
    prefetch(out + 8, 7);
    event = async_work_group_copy(back, out + 8, 7, 0);
    wait_group_events(1, &event);
    CHECK(out[20] == 106 && back[5] == 0 && back[6] == 103);
}
