//! Primitives that wait for their vertices to be shaded.

use std::collections::HashMap;

use super::assembly::Assembled;
use crate::card::Fault;
use crate::shader::{Shader, Wavefront};

/// Where in the draw a primitive comes from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    pub instance: u32,
    /// Counted within the instance.
    pub primitive: u32,
}

/// The work of one lane.
pub struct Thread {
    vertex: u32,
    source: Source,
}

#[derive(Default)]
pub struct Batch {
    pub threads: Vec<Thread>,
    /// Their vertices are numbered by thread.
    pub primitives: Vec<(Assembled, Source)>,
    /// By vertex and instance.
    shared: HashMap<(u32, u32), u32>,
}

impl Batch {
    /// With `reuse`, a vertex that already has a thread gets no other.
    pub fn push(&mut self, primitive: Assembled, source: Source, reuse: bool) {
        let primitive = primitive.renumbered(|vertex| {
            let mut add = || {
                self.threads.push(Thread { vertex, source });
                self.threads.len() as u32 - 1
            };
            if reuse { *self.shared.entry((vertex, source.instance)).or_insert_with(add) } else { add() }
        });
        self.primitives.push((primitive, source));
    }

    pub fn clear(&mut self) {
        self.threads.clear();
        self.primitives.clear();
        self.shared.clear();
    }
}

/// R0 has the vertex's number in x, the primitive's in z if it is asked for, and the instance's in w.
pub fn launch<'a>(shader: &'a Shader, threads: &[Thread], primitive_ids: bool) -> Result<Wavefront<'a>, Fault> {
    let mut wave = Wavefront::new(shader, threads.len());
    for (lane, thread) in threads.iter().enumerate() {
        wave.set(0, 0, lane, thread.vertex)?;
        wave.set(0, 3, lane, thread.source.instance)?;
        if primitive_ids {
            wave.set(0, 2, lane, thread.source.primitive)?;
        }
    }
    Ok(wave)
}
