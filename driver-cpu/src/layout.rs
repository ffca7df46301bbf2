//! Where a shaded vertex and a primitive keep each output.

use std::ops::Range;

use tepui_ir::{Input, Interpolation, Output, Shader};

use crate::abi::{Primitive, Vertex};

/// The words that follow a [`Vertex`]: the smooth varyings and clip distances, the flat varyings, and what
/// only Rust code reads. Each group is padded to a multiple of four.
pub struct VaryingLayout {
    pub outputs: Vec<Option<Output>>,
    pub smooth: usize,
    pub flat: usize,
    /// The smooth ones that are linear in the window. They are kept times w, which makes them like the others.
    pub linear: Range<usize>,
    /// Among the flat ones. Rust code fills in the ID.
    pub primitive_id: Option<usize>,
    pub layer: Option<usize>,
    pub point_size: Option<usize>,
}

impl VaryingLayout {
    /// `last` is the stage before rasterisation. If that is a geometry shader, one last word is left free.
    pub fn new(last: &Shader, fragment: &Shader, captured: &[Output]) -> Self {
        let varyings = |is_wanted: fn(Interpolation) -> bool| {
            fragment.inputs.iter().filter_map(move |input| match *input {
                Input::Varying { slot, interpolation } if is_wanted(interpolation) => Some(Some(Output::Varying(slot))),
                _ => None,
            })
        };
        let written = |is_wanted: fn(&Output) -> bool| last.outputs.iter().copied().filter(is_wanted).map(Some);
        let pad = |outputs: &mut Vec<_>| {
            outputs.resize(outputs.len().next_multiple_of(4), None);
            outputs.len()
        };
        let mut outputs: Vec<_> = varyings(|how| matches!(how, Interpolation::Linear(_))).collect();
        let linear = 0..outputs.len();
        outputs.extend(varyings(|how| matches!(how, Interpolation::Perspective(_))));
        outputs.extend(written(|output| matches!(output, Output::ClipDistance(_))));
        let smooth = pad(&mut outputs);
        outputs.extend(varyings(|how| how == Interpolation::Flat).chain(written(|output| *output == Output::Layer)));
        let primitive_id = fragment.inputs.contains(&Input::PrimitiveId).then_some(outputs.len());
        outputs.extend(primitive_id.map(|_| None));
        let flat = pad(&mut outputs) - smooth;
        outputs.extend(written(|output| matches!(output, Output::PointSize | Output::EdgeFlag)));
        outputs.extend(captured.iter().copied().map(Some));
        outputs.extend((last.stage == tepui_ir::Stage::Geometry).then_some(None));
        pad(&mut outputs);
        let [layer, point_size] =
            [Output::Layer, Output::PointSize].map(|wanted| outputs.iter().position(|&each| each == Some(wanted)));
        Self { outputs, smooth, flat, linear, primitive_id, layer, point_size }
    }

    pub fn vertex_words(&self) -> usize {
        Vertex::WORDS + self.outputs.len()
    }

    pub fn primitive_words(&self) -> usize {
        Primitive::WORDS + 3 * self.smooth + self.flat
    }

    pub fn index(&self, output: Output) -> Option<usize> {
        self.outputs.iter().position(|&each| each == Some(output))
    }

    /// The index of a varying that the fragment shader reads, which it may do in several ways.
    pub fn find(&self, slot: u16, interpolation: Interpolation) -> usize {
        let start = match interpolation {
            Interpolation::Linear(_) => 0,
            Interpolation::Perspective(_) => self.linear.end,
            Interpolation::Flat => self.smooth,
        };
        start
            + self.outputs[start..]
                .iter()
                .position(|&each| each == Some(Output::Varying(slot)))
                .expect("the layout has every varying")
    }

    /// The word after a [`Primitive`] at which it has the flat varying with this index.
    pub fn flat_word(&self, index: usize) -> usize {
        2 * self.smooth + index
    }
}
