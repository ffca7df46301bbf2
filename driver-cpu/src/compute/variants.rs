//! Picks the code for a dispatch, by its shape and by which of its accesses are proven safe.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use smallvec::SmallVec;
use tepui_ir::WorkItem;
use tepui_opt::{Facts, Interval};
use tepui_pipe::{Dispatch, Error, Result};

use super::contention::Contention;
use super::{MAX_FRAMES, Prepared};
use crate::codegen::compute::{self, Key};
use crate::variant::{Backend, MAX_VARIANTS};

/// A proof costs about as much as running this many work-items.
const CHEAPER_THAN_PROOF: u64 = 1 << 14;
/// After this many proofs, small dispatches whose arguments keep changing go without.
const FREE_PROOFS: u32 = 16;

pub struct Variant {
    pub code: tepui_translators::Kernel,
    pub key: Key,
    /// The accesses that it does not check.
    unchecked: Vec<bool>,
    pub frames_size: usize,
    /// Tasks start at multiples of it.
    pub unit: [u32; 2],
    /// For one work-item on one thread, as lately measured.
    pub picoseconds: AtomicU64,
}

/// All that a proof depends on.
type Evidence = SmallVec<[u64; 32]>;

pub struct Variants {
    pub kernel: Arc<Prepared>,
    /// Most recently used first.
    compiled: Vec<Arc<Variant>>,
    /// Of the dispatch that last used the first.
    evidence: Evidence,
    proofs: u32,
    pub contention: Contention,
}

impl Variants {
    pub fn new(kernel: Prepared) -> Self {
        Self {
            kernel: Arc::new(kernel),
            compiled: Vec::new(),
            evidence: Evidence::new(),
            proofs: 0,
            contention: Contention::new(0),
        }
    }

    pub fn select(&mut self, backend: Backend, key: Key, dispatch: &Dispatch<'_>) -> Result<Arc<Variant>> {
        let evidence = self.evidence_of(dispatch);
        if let Some(last) = self.compiled.first().filter(|last| last.key == key && self.evidence == evidence) {
            return Ok(last.clone());
        }
        self.proofs = self.proofs.saturating_add(1);
        let mut proven = if self.proofs > FREE_PROOFS && work_items(dispatch) < CHEAPER_THAN_PROOF {
            vec![false; self.kernel.prover.accesses()]
        } else {
            prove(&self.kernel, dispatch)
        };
        let alike = || self.compiled.iter().enumerate().filter(|(_, variant)| variant.key == key);
        let usable =
            alike().filter(|(_, variant)| variant.unchecked.iter().zip(&proven).all(|(needs, has)| needs <= has));
        let best = usable.max_by_key(|(_, variant)| variant.unchecked.iter().filter(|&&unchecked| unchecked).count());
        let variant = match best {
            Some((index, _)) => self.compiled.remove(index),
            None => {
                // Each new variant serves all the dispatches before it, so that few are made.
                for (_, variant) in alike() {
                    proven.iter_mut().zip(&variant.unchecked).for_each(|(proven, unchecked)| *proven &= unchecked);
                }
                Arc::new(compile(&self.kernel, backend, key, proven)?)
            }
        };
        self.compiled.truncate(MAX_VARIANTS - 1);
        self.compiled.insert(0, variant.clone());
        self.evidence = evidence;
        Ok(variant)
    }

    fn evidence_of(&self, dispatch: &Dispatch<'_>) -> Evidence {
        let mut evidence = Evidence::from_slice(&dispatch.offset);
        evidence
            .extend(dispatch.groups.into_iter().chain(dispatch.group_size).chain([dispatch.dimensions]).map(u64::from));
        evidence.extend(self.kernel.shared.iter().map(|&object| self.kernel.size_of(object, dispatch).into()));
        let values = self.kernel.prover.relevant_values().iter().filter_map(|range| dispatch.values.get(range.clone()));
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        evidence.extend(values.flat_map(|bytes| bytes.chunks(8)).map(word));
        evidence
    }
}

pub fn work_items(dispatch: &Dispatch<'_>) -> u64 {
    dispatch.groups.into_iter().chain(dispatch.group_size).fold(1, |items, factor| items.saturating_mul(factor.into()))
}

fn prove(kernel: &Prepared, dispatch: &Dispatch<'_>) -> Vec<bool> {
    let [groups, size] =
        [dispatch.groups, dispatch.group_size].map(|sides| move |axis: u8| i128::from(sides[usize::from(axis)]));
    let offset = |axis: u8| i128::from(dispatch.offset[usize::from(axis)]);
    let interval = |&input: &WorkItem| match input {
        WorkItem::GlobalId(axis) => Interval::new(offset(axis), offset(axis) + groups(axis) * size(axis) - 1),
        WorkItem::LocalId(axis) => Interval::new(0, size(axis) - 1),
        WorkItem::GroupId(axis) => Interval::new(0, groups(axis) - 1),
        WorkItem::LocalSize(axis) => Interval::exactly(size(axis)),
        WorkItem::GroupCount(axis) => Interval::exactly(groups(axis)),
        WorkItem::GlobalOffset(axis) => Interval::exactly(offset(axis)),
        WorkItem::Dimensions => Interval::exactly(dispatch.dimensions.into()),
    };
    let inputs: Vec<Interval> = kernel.shader.inputs.iter().map(interval).collect();
    kernel.prover.prove(&Facts {
        inputs: &inputs,
        values: dispatch.values,
        size_of: &|object| kernel.size_of(object, dispatch),
    })
}

fn compile(kernel: &Prepared, backend: Backend, key: Key, unchecked: Vec<bool>) -> Result<Variant> {
    let built = compute::build(kernel, &key, &unchecked, backend.target);
    if built.frames_size > MAX_FRAMES {
        return Err(Error::OutOfMemory);
    }

    let code = Backend { target: built.target, ..backend }
        .compile(&kernel.shader.name, built.module)
        .map_err(Error::Compile)?;
    // Without loops, the time cannot be far from what the length suggests.
    let picoseconds = if kernel.has_loops { u64::MAX } else { 20 * code.stats().ir_instructions as u64 }.into();
    Ok(Variant { code, key, unchecked, frames_size: built.frames_size as usize, unit: built.unit, picoseconds })
}
