//! Packs varyings into the parameters that pass from the vertex shader to the fragment shader.
//!
//! From Evergreen on, interpolating two channels takes a whole group, so parameters are filled tightly. The
//! exception is an attribute that passes through: by itself, it is exported from the register that it arrived in.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use tepui_ir::{Input, Interpolation, Output, Shader};
pub(super) use tepui_opt::CLIP_POSITION_SLOTS;

use super::check_limit;
use crate::translator::Result;

const MAX_PARAMETERS: usize = 32;
/// A slot that no program has, for the primitive's number, which the hardware does not give a fragment shader.
pub(super) const PRIMITIVE_ID_SLOT: u16 = u16::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// The varying in each channel.
    pub slots: Vec<u16>,
    /// `None` if there is no fragment shader.
    pub interpolation: Option<Interpolation>,
}

pub(super) fn lay_out(vertex: Option<&Shader>, fragment: Option<&Shader>) -> Result<Vec<Parameter>> {
    let read = fragment.into_iter().flat_map(|shader| &shader.inputs).flat_map(|input| -> SmallVec<[_; 3]> {
        match *input {
            Input::Varying { slot, interpolation } => smallvec![(slot, Some(interpolation))],
            Input::PrimitiveId => smallvec![(PRIMITIVE_ID_SLOT, Some(Interpolation::Flat))],
            Input::LineCoverage => CLIP_POSITION_SLOTS.map(|slot| (slot, Some(Interpolation::SMOOTH))).into(),
            _ => SmallVec::new(),
        }
    });
    let written =
        vertex.into_iter().filter(|_| fragment.is_none()).flat_map(|shader| &shader.outputs).filter_map(|output| {
            match *output {
                Output::Varying(slot) => Some((slot, None)),
                _ => None,
            }
        });
    let mut seen = FxHashSet::default();
    let varyings: Vec<_> = read.chain(written).filter(|&varying| seen.insert(varying)).collect();
    let mut parameters = pack(&varyings, &vertex.map(passed_attributes).unwrap_or_default());
    if parameters.len() >= MAX_PARAMETERS {
        parameters = pack(&varyings, &FxHashMap::default());
    }
    check_limit(parameters.len(), MAX_PARAMETERS, "vectors of varyings")?;
    Ok(parameters)
}

pub(super) fn has_primitive_id(parameters: &[Parameter]) -> bool {
    parameters.iter().any(|parameter| parameter.slots.contains(&PRIMITIVE_ID_SLOT))
}

/// The location of the attribute that each varying is a copy of.
fn passed_attributes(vertex: &Shader) -> FxHashMap<u16, u8> {
    let function = vertex.module.main();
    let inputs: FxHashMap<_, _> = function.params.iter().zip(&vertex.inputs).collect();
    let passed = |(output, value): (&Output, _)| match (*output, **inputs.get(value)?) {
        (Output::Varying(slot), Input::Attribute { location, .. }) => Some((slot, location)),
        _ => None,
    };
    vertex.outputs.iter().zip(&function.body.args).filter_map(passed).collect()
}

fn pack(varyings: &[(u16, Option<Interpolation>)], attributes: &FxHashMap<u16, u8>) -> Vec<Parameter> {
    let (mut parameters, mut open) = (Vec::<Parameter>::new(), FxHashMap::default());
    for &(slot, interpolation) in varyings {
        let index = open.entry((interpolation, attributes.get(&slot))).or_insert(usize::MAX);
        if parameters.get(*index).is_none_or(|parameter| parameter.slots.len() == 4) {
            *index = parameters.len();
            parameters.push(Parameter { slots: Vec::new(), interpolation });
        }
        parameters[*index].slots.push(slot);
    }
    parameters
}
