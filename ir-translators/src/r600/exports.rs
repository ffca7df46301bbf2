//! What the hardware's vertex stage hands to stream-out, the clipper and the parameter cache.

use tepui_ir::{Capture, Output};
use tepui_r600::backend::{Builder, Src};
use tepui_r600::{AluOp, ExportKind};

use super::select::Outputs;
use super::varyings::{CLIP_POSITION_SLOTS, PRIMITIVE_ID_SLOT, has_primitive_id};
use super::{Chip, Parameter, VertexShader, stream_out};
use crate::translator::Result;

const FIRST_POSITION: u16 = 60;
/// The channel of R0 in which the primitive's number arrives, if the driver asks for it.
const PRIMITIVE_ID: u8 = 2;
const NOTHING: [Src; 4] = [Src::UNDEFINED; 4];

impl VertexShader {
    /// `VS_OUT_MISC_VEC_ENA`.
    pub fn exports_misc(&self) -> bool {
        self.writes_point_size || self.writes_edge_flag || self.writes_layer
    }

    /// Writes the first stream's captures and the exports, and describes all but the attributes.
    pub(super) fn export(
        b: &mut Builder,
        outputs: &Outputs,
        parameters: &[Parameter],
        captures: &[Capture],
        chip: Chip,
    ) -> Result<Self> {
        stream_out::write(b, outputs, captures, 0, chip)?;
        let writes = |output| outputs.get(output).is_some();
        let interface = Self {
            attributes: Vec::new(),
            parameters: parameters.into(),
            writes_point_size: writes(Output::PointSize),
            writes_edge_flag: writes(Output::EdgeFlag),
            writes_layer: writes(Output::Layer),
            clip_distances: (0..8).map(|plane| u8::from(writes(Output::ClipDistance(plane))) << plane).sum(),
            stream_buffers: stream_out::buffers(captures)?,
            reads_primitive_id: has_primitive_id(parameters),
        };

        let edge = outputs.get(Output::EdgeFlag).map(|flag| {
            let is_set = b.alu(AluOp::SetneDx10, &[flag, Src::ZERO]);
            b.alu(AluOp::AndInt, &[is_set.into(), Src::literal(1)]).into()
        });
        let misc = [outputs.get(Output::PointSize), edge, outputs.get(Output::Layer), None];
        let vectors = [
            Some(outputs.vector(|chan| Some(Output::Position(chan))).unwrap_or(NOTHING)),
            interface.exports_misc().then(|| misc.map(|lane| lane.unwrap_or(Src::UNDEFINED))),
            outputs.vector(|chan| Some(Output::ClipDistance(chan))),
            outputs.vector(|chan| Some(Output::ClipDistance(4 + chan))),
        ];
        for (base, vector) in (FIRST_POSITION..).zip(vectors.into_iter().flatten()) {
            b.export(ExportKind::Position, base, vector);
        }
        for index in 0..parameters.len().max(1) {
            let mut lanes = NOTHING;
            for (lane, &slot) in lanes.iter_mut().zip(parameters.get(index).iter().flat_map(|each| &each.slots)) {
                *lane = varying(b, outputs, slot).unwrap_or(Src::UNDEFINED);
            }
            b.export(ExportKind::Param, index as u16, lanes);
        }
        Ok(interface)
    }
}

fn varying(b: &mut Builder, outputs: &Outputs, slot: u16) -> Option<Src> {
    match CLIP_POSITION_SLOTS.iter().position(|&each| each == slot) {
        Some(index) => outputs.get(Output::Position([0, 1, 3][index])),
        None if slot == PRIMITIVE_ID_SLOT => Some(b.input(0, PRIMITIVE_ID).into()),
        None => outputs.get(Output::Varying(slot)),
    }
}
