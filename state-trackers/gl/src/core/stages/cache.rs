//! The programs that a context has put together lately.

use std::any::Any;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::assemble::Assembled;
use super::key::Key;
use crate::core::Context;
use crate::error::Result;

const MAX_PROGRAMS: usize = 512;

struct Entry {
    program: Arc<Assembled>,
    /// The number of the switch that last chose it.
    used: u64,
    /// What the key names by address. This keeps the addresses from being used again.
    sources: Vec<Weak<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub struct Cache {
    entries: FxHashMap<Key, Entry>,
    switches: u64,
}

impl Context {
    /// `key` is that of the current state.
    pub(super) fn program_for(&mut self, key: &Key) -> Result<Arc<Assembled>> {
        let cache = &mut self.derived.choice.cache;
        cache.switches += 1;
        if let Some(entry) = cache.entries.get_mut(key) {
            entry.used = cache.switches;
            return Ok(entry.program.clone());
        }
        let (glsl, assemblies) = (self.executable.as_ref(), self.active_assemblies()?);
        let (source, codes) =
            (glsl.map(|glsl| &glsl.stages.source), assemblies.map(|code| code.map(|code| &code.program)));
        let program = Arc::new(Assembled::new(&*self.gpu.device, key, source, codes)?);
        let sources = assemblies.into_iter().flatten().map(|code| Arc::downgrade(code) as _);
        let sources = sources.chain(glsl.map(|glsl| Arc::downgrade(glsl) as _)).collect();

        let Cache { entries, switches } = &mut self.derived.choice.cache;
        entries.retain(|_, entry| entry.sources.iter().all(|source| source.strong_count() > 0));
        if entries.len() == MAX_PROGRAMS {
            let oldest = entries.values().map(|entry| entry.used).min();
            entries.retain(|_, entry| Some(entry.used) != oldest);
        }
        entries.insert(key.clone(), Entry { program: program.clone(), used: *switches, sources });
        Ok(program)
    }
}
