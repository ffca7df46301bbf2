//! What the pipeline counts. Events copy these to memory, and they last from one submission to the next.

#[derive(Clone, Debug, Default)]
pub struct Counters {
    /// Whether `PIPELINESTAT_STOP` holds the statistics of the pipeline and of the streams.
    pub stopped: bool,
    /// For occlusion queries.
    pub samples_passed: u64,
    pub streams: [StreamCounters; 4],
    /// How many bytes of each stream-out buffer are filled, which is where the next vertex goes.
    pub filled_bytes: [u32; 4],
    pub input_vertices: u64,
    pub input_primitives: u64,
    pub vertex_invocations: u64,
    pub geometry_invocations: u64,
    pub geometry_primitives: u64,
    pub clipper_invocations: u64,
    pub clipper_primitives: u64,
    pub pixel_invocations: u64,
    pub compute_invocations: u64,
}

/// In primitives.
#[derive(Clone, Copy, Debug, Default)]
pub struct StreamCounters {
    pub written: u64,
    pub needed: u64,
}
