//! What a submission did, for reports and saved streams.

use std::fmt;

use super::StageKind;
use crate::shader::Statistics;

#[derive(Debug, Default)]
pub struct Record {
    pub work: Vec<Work>,
    /// Each distinct binary, with where it was first used.
    pub shaders: Vec<(String, Vec<u8>)>,
    /// Whether to fill `shaders`.
    pub keeps_shaders: bool,
}

/// A draw or a dispatch.
#[derive(Clone, Debug)]
pub struct Work {
    pub at: usize,
    pub packet: &'static str,
    /// In the order of [`StageKind::ALL`].
    stages: [Statistics; 5],
}

impl Record {
    pub(super) fn begin(&mut self, at: usize, packet: &'static str) {
        self.work.push(Work { at, packet, stages: Default::default() });
    }

    pub(super) fn count(&mut self, kind: StageKind, done: Statistics) {
        if let Some(work) = self.work.last_mut() {
            let sum = &mut work.stages[kind as usize];
            sum.control_flow += done.control_flow;
            sum.groups += done.groups;
            sum.fetches += done.fetches;
        }
    }

    pub(super) fn note_shader(&mut self, register: &str, binary: &[u8]) {
        if self.keeps_shaders && self.shaders.iter().all(|(_, known)| known != binary) {
            let at = self.work.last().map_or(0, |work| work.at);
            self.shaders.push((format!("{register}, first used at dword {at}"), binary.to_vec()));
        }
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at dword {}", self.packet, self.at)?;
        for (kind, Statistics { control_flow, groups, fetches }) in StageKind::ALL.into_iter().zip(self.stages) {
            if control_flow != 0 {
                write!(f, "; {}: {groups} groups, {fetches} fetches", kind.name())?;
            }
        }
        Ok(())
    }
}
