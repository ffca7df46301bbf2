//! Calls of the built-in functions that reach into their stage.

use tepui_ir::{Interpolation, Place};
use tepui_syntax::{Result, Span, bail};

use super::Parser;
use crate::builtins::variables::{self, Special};
use crate::builtins::{Intrinsic, state};
use crate::tree::{BinaryOp, ExprId, ExprKind, Storage, Variable};
use crate::types::Type;
use crate::{Stage, limits};

impl Parser<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[ExprId], span: Span) -> Result<ExprId> {
        match intrinsic {
            Intrinsic::Transform => {
                let found = variables::find("gl_Vertex", Stage::Vertex, self.limits).expect("it is built in");
                let (matrix, vertex) =
                    (self.state_named("gl_ModelViewProjectionMatrix")?, self.built_in("gl_Vertex", found, span)?);
                let (matrix, vertex) = (self.use_variable(matrix, span)?, self.use_variable(vertex, span)?);
                self.add(ExprKind::Binary(BinaryOp::Mul, matrix, vertex), Type::VEC4, span)
            }
            Intrinsic::Emit { ends_strip } => {
                let Some(stream) = arguments.first().map_or(Some(0), |&stream| self.integer(stream)) else {
                    bail!(span, "a stream must be a constant expression");
                };
                self.tree.geometry.last_stream = self.tree.geometry.last_stream.max(stream as u32);
                self.add(ExprKind::Emit { stream: stream as u32, ends_strip }, Type::Void, span)
            }
            Intrinsic::AtCentroid => self.resample(arguments[0], None),
            Intrinsic::AtOffset => self.resample(arguments[0], Some(arguments[1])),
            Intrinsic::AtSample => {
                let positions = self.state_named(state::SAMPLE_POSITION)?;
                let positions = self.use_variable(positions, span)?;
                let position = self.add(ExprKind::Index(positions, arguments[1]), Type::VEC2, span)?;
                let half = self.literal(Type::FLOAT, 0.5f32.to_bits(), span)?;
                let offset = self.add(ExprKind::Binary(BinaryOp::Sub, position, half), Type::VEC2, span)?;
                self.resample(arguments[0], Some(offset))
            }
        }
    }

    /// Makes `part` pick from its input as that is at an offset, or else at the centroid.
    fn resample(&mut self, part: ExprId, offset: Option<ExprId>) -> Result<ExprId> {
        let (span, whole) = (self.span(part), self.tree.innermost(part));
        let is_varying = |input: &Variable| {
            input.storage == Storage::Input
                && matches!(input.special, None | Some(Special::Varying(_) | Special::ClipDistance))
        };
        let input = self.tree.root(part).filter(|&id| is_varying(&self.tree.variables[id]));
        let Some(input) = input.filter(|_| !matches!(self.tree.exprs[part].kind, ExprKind::Swizzle(..))) else {
            bail!(span, "only an input, or a member or an element of one, can be interpolated");
        };
        let (original, place) = (&self.tree.variables[input], offset.map_or(Place::Centroid, |_| Place::Center));
        let interpolation = match original.interpolation {
            Interpolation::Flat => {
                return self.add(ExprKind::Construct([part].into_iter().collect()), self.ty(part), span);
            }
            Interpolation::Linear(_) => Interpolation::Linear(place),
            Interpolation::Perspective(_) => Interpolation::Perspective(place),
        };
        let copy = Variable::new("", original.ty, Storage::Resampled(input));
        let copy = Variable { interpolation, read_only: true, needs_memory: true, ..copy };
        let copy = *self.resampled.entry((input, place)).or_insert_with(|| self.tree.variables.push(copy));
        self.uses().globals.push(copy);
        self.tree.exprs[whole].kind =
            offset.map_or(ExprKind::Variable(copy), |offset| ExprKind::Interpolate(copy, offset));
        let depth =
            [Some(part), offset].iter().flatten().map(|&id| usize::from(self.tree.exprs[id].depth)).sum::<usize>();
        limits::NESTING.check(self.depth + depth, span)?;
        self.tree.exprs[part].depth = depth as u8;
        Ok(part)
    }
}
