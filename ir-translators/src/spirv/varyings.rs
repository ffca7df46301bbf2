//! Packs the scalars that leave a stage into vectors, one at each location.

use rustc_hash::FxHashSet;
use tepui_ir::{Capture, Input, Interpolation, Output, Shader, Type};
use tepui_opt::CLIP_POSITION_SLOTS;

#[derive(Clone, Debug)]
pub(super) struct Vector {
    pub outputs: Vec<Output>,
    /// `None` if the next stage does not read it.
    pub interpolation: Option<Interpolation>,
    /// That of its first component, which the others follow.
    pub capture: Option<Capture>,
}

impl Vector {
    /// What is not interpolated passes as bits.
    pub fn ty(&self) -> Type {
        if matches!(self.interpolation, None | Some(Interpolation::Flat)) { Type::I32 } else { Type::F32 }
    }

    pub fn stream(&self) -> u8 {
        self.capture.map_or(0, |capture| capture.stream)
    }
}

/// The output of the stage before that an input receives, and how.
pub(super) fn source(input: Input) -> Option<(Output, Interpolation)> {
    match input {
        Input::Corner { output, .. } => Some((output, Interpolation::Flat)),
        Input::Varying { slot, interpolation } => {
            let axis = CLIP_POSITION_SLOTS.iter().zip([0, 1, 3]).find(|&(&each, _)| each == slot);
            Some((axis.map_or(Output::Varying(slot), |(_, axis)| Output::Position(axis)), interpolation))
        }
        _ => None,
    }
}

/// Captured vectors come first, and serve the consumer too where they can, since locations are few.
pub(super) fn lay_out(consumer: &Shader, captures: &[Capture]) -> Vec<Vector> {
    let mut seen = FxHashSet::default();
    let mut wanted: Vec<_> = consumer.inputs.iter().copied().filter_map(source).filter(|&it| seen.insert(it)).collect();
    let mut vectors = Vec::new();
    let runs = captures.chunk_by(|a, b| a.buffer == b.buffer && a.offset.checked_add(4) == Some(b.offset));
    for run in runs.flat_map(|run| run.chunks(4)) {
        let outputs: Vec<Output> = run.iter().map(|capture| capture.output).collect();
        let read = wanted.iter().find(|(output, _)| run[0].stream == 0 && outputs.contains(output));
        let interpolation = read.map(|&(_, interpolation)| interpolation);
        wanted.retain(|(output, how)| Some(*how) != interpolation || !outputs.contains(output));
        vectors.push(Vector { outputs, interpolation, capture: Some(run[0]) });
    }
    for (output, interpolation) in wanted {
        let interpolation = Some(interpolation);
        let has_room =
            |it: &&mut Vector| it.capture.is_none() && it.interpolation == interpolation && it.outputs.len() < 4;
        match vectors.iter_mut().find(has_room) {
            Some(vector) => vector.outputs.push(output),
            None => vectors.push(Vector { outputs: vec![output], interpolation, capture: None }),
        }
    }
    vectors
}

/// The location and the component.
pub(super) fn find(vectors: &[Vector], input: Input) -> Option<(usize, usize)> {
    let (output, interpolation) = source(input)?;
    let mut alike = vectors.iter().enumerate().filter(|(_, vector)| vector.interpolation == Some(interpolation));
    alike.find_map(|(location, vector)| Some((location, vector.outputs.iter().position(|&each| each == output)?)))
}
