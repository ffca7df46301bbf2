//! Calls of any desktop command.
//!
//! Client memory is the one thing that a driver cannot check, so all sizes and indices that lead into it are small.

use super::Choices;
use crate::desktop as gl;

const ROOM: usize = 1 << 18;

/// A context may keep pointers into it.
pub struct Calls {
    pub choices: Choices,
    /// Small as indices, and terminated as text.
    input: Vec<u32>,
    pointers: Vec<*const u32>,
    output: Vec<u64>,
}

impl Default for Calls {
    fn default() -> Self {
        let input: Vec<u32> = (0..ROOM as u32).map(|index| index % 3).collect();
        Self { choices: Choices::seeded(0), pointers: vec![input.as_ptr(); 16], input, output: vec![0; ROOM] }
    }
}

impl Calls {
    /// Calls one command in the current context, and gives its name.
    pub fn call_any(&mut self) -> &'static str {
        // Without these, most calls would be refused, or only compiled.
        let (name, call): (_, Call) = match self.choices.below(256) {
            0 => ("CallList", Self::call_list),
            1..=5 => ("End", |_| unsafe { gl::End() }),
            _ => self.choices.pick(table::CALLS),
        };
        call(self);
        name
    }

    /// Never into a list, since one that calls itself twice never ends.
    fn call_list(&mut self) {
        unsafe {
            gl::End();
            gl::EndList();
            gl::CallList(self.choices.below(5) as u32);
        }
    }

    fn symbol(&mut self, group: &[u32]) -> u32 {
        let is_stray = group.is_empty() || self.choices.one_in(8);
        self.choices.pick(if is_stray { table::ENUMS } else { group })
    }

    fn small(&mut self) -> i64 {
        self.choices.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 4, 4, 8, -1])
    }

    fn integer(&mut self) -> i64 {
        const EXTREMES: &[i64] = &[65537, 1 << 30, i32::MAX as i64, i32::MIN as i64, i64::MAX];
        if self.choices.one_in(8) { self.choices.pick(EXTREMES) } else { self.small() }
    }

    fn real(&mut self) -> f64 {
        self.choices.pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 0.5, 3.0, 1e30, -1e30, f64::NAN])
    }
}

type Call = fn(&mut Calls);

#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
mod table {
    use super::{Call, gl};

    include!(concat!(env!("OUT_DIR"), "/desktop_calls.rs"));
}
