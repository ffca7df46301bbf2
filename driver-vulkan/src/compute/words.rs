//! Gathers the words that a kernel asks for, and the memory that they point to.

use std::sync::Arc;

use bytemuck::Zeroable;
use smallvec::SmallVec;
use tepui_ir::Storage;
use tepui_pipe::codegen::image;
use tepui_pipe::{Binding, Dispatch, Result};
use tepui_translators::spirv::{KernelLong, KernelWord, PUSHED_WORDS, Report};

use super::Prepared;
use super::pipeline::Pipeline;
use crate::batch::Use;
use crate::buffer::Buffer;
use crate::memory::Memory;
use crate::upload::Uploads;

/// That of the largest type.
const VALUE_ALIGNMENT: usize = 128;

pub struct Inputs {
    /// With zero for each first group.
    pub pushed: [u32; PUSHED_WORDS],
    pub report: (Arc<Memory>, usize),
    pub held: SmallVec<[(Arc<Memory>, Use); 8]>,
}

impl Inputs {
    pub fn new(
        uploads: &mut Uploads,
        pipeline: &Pipeline,
        kernel: Option<&Prepared>,
        dispatch: &Dispatch<'_>,
    ) -> Result<Self> {
        let mut values = SmallVec::<[u8; 128]>::from_slice(dispatch.values);
        values.resize(values.len().next_multiple_of(4), 0);
        dispatch.images.iter().for_each(|each| values.extend_from_slice(bytemuck::bytes_of(&image::words(each))));
        let report = uploads.copy(bytemuck::bytes_of(&Report::zeroed()))?;
        let mut held: SmallVec<_> =
            kernel.and_then(|kernel| Some((kernel.constants.clone()?, Use::Read))).into_iter().collect();
        held.push((report.0.clone(), Use::Write));

        let bindings = dispatch
            .bindings
            .iter()
            .map(|binding| if let Binding::Buffer(range) = binding { range.as_ref() } else { None });
        let mut buffers = SmallVec::<[(u64, u32); 8]>::new();
        for range in bindings.chain(dispatch.images.iter().map(|image| Some(&image.range))) {
            buffers.push(range.map_or((0, 0), |range| {
                let memory = Buffer::of(&range.buffer).memory_for_kernel();
                let start = memory.address() + range.offset as u64;
                held.push((memory, Use::Write));
                (start, range.size as u32)
            }));
        }

        let mut upload = |bytes: &[u8]| -> Result<u64> {
            let (memory, at) = uploads.add(bytes.len(), VALUE_ALIGNMENT, |room| room.copy_from_slice(bytes))?;
            held.push((memory.clone(), Use::Read));
            Ok(memory.address() + at as u64)
        };
        let is_pointed_to = pipeline.words.iter().any(|word| matches!(word, KernelWord::Long(KernelLong::Values, _)));
        let values_address = if is_pointed_to { upload(&values)? } else { 0 };
        let long = |long, rest| match long {
            KernelLong::GlobalOffset(axis) => dispatch.offset[usize::from(axis)],
            KernelLong::Start(object) => match pipeline.objects[object].storage {
                Storage::Bound { index, .. } => buffers[index as usize].0,
                _ => kernel.map_or(0, |kernel| kernel.addresses[object]),
            },
            KernelLong::Values => values_address,
            KernelLong::Report => report.0.address() + report.1 as u64,
            KernelLong::Rest => rest,
        };
        let word = |word, rest| match word {
            KernelWord::FirstGroup(_) | KernelWord::Zero => 0,
            KernelWord::Long(number, is_high) => (long(number, rest) >> (32 * u32::from(is_high))) as u32,
            KernelWord::GroupCount(axis) => dispatch.groups[usize::from(axis)],
            KernelWord::Dimensions => dispatch.dimensions,
            KernelWord::Size(index) => buffers[index as usize].1,
            KernelWord::Value(offset) => {
                values.get(offset as usize..offset as usize + 4).map_or(0, bytemuck::pod_read_unaligned)
            }
        };
        let rest: Vec<u32> = pipeline.words.iter().skip(PUSHED_WORDS).map(|&each| word(each, 0)).collect();
        let rest = if rest.is_empty() { 0 } else { upload(bytemuck::cast_slice(&rest))? };
        let pushed = std::array::from_fn(|index| pipeline.words.get(index).map_or(0, |&each| word(each, rest)));
        Ok(Self { pushed, report, held })
    }
}
