//! Calls of any desktop command, with wild arguments.
//!
//! Client memory is the one thing that a driver cannot check, so all sizes and indices are small.

const ROOM: usize = 1 << 18;

pub struct Arguments {
    random: fastrand::Rng,
    /// Small as indices, and terminated as text.
    input: Vec<u32>,
    pointers: Vec<*const u32>,
    output: Vec<u64>,
}

impl Default for Arguments {
    fn default() -> Self {
        let input: Vec<u32> = (0..ROOM as u32).map(|index| index % 3).collect();
        Self { random: fastrand::Rng::with_seed(0), pointers: vec![input.as_ptr(); 16], input, output: vec![0; ROOM] }
    }
}

impl Arguments {
    pub fn seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Calls one command in the current context, which may keep pointers into `self`, and gives its name.
    pub fn call_any(&mut self) -> &'static str {
        let (name, call) = self.pick(table::CALLS);
        call(self);
        name
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn symbol(&mut self, group: &[u32]) -> u32 {
        if group.is_empty() || self.random.u32(..8) == 0 { self.pick(table::ENUMS) } else { self.pick(group) }
    }

    fn integer(&mut self) -> i64 {
        self.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 4, 4, 8, -1])
    }

    fn real(&mut self) -> f64 {
        self.pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 0.5, 3.0, 1e30, -1e30, f64::NAN])
    }
}

type Call = fn(&mut Arguments);

#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
mod table {
    use super::Call;
    use crate::desktop as gl;

    include!(concat!(env!("OUT_DIR"), "/desktop_calls.rs"));
}
