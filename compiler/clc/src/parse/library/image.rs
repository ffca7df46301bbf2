//! Reading, writing and asking about images.

use tepui_builtins::Scalar;
use tepui_ir::{ImageOp, sampler};
use tepui_syntax::{Result, bail};

use super::{Call, Parser};
use crate::tree::{ExprId, Intrinsic, Node};
use crate::types::Kind;
use crate::{ImageAccess, ImageKind};

/// Which of a coordinate's components gives x, y, and z or the layer, and how many it has.
fn axes(kind: ImageKind) -> ([Option<u64>; 3], u8) {
    match kind {
        ImageKind::D1 | ImageKind::D1Buffer => ([Some(0), None, None], 1),
        ImageKind::D1Array => ([Some(0), None, Some(1)], 2),
        ImageKind::D2 => ([Some(0), Some(1), None], 2),
        ImageKind::D2Array | ImageKind::D3 => ([Some(0), Some(1), Some(2)], 4),
    }
}

fn color(suffix: &str) -> Option<Scalar> {
    let suffixes = [("f", Scalar::Float), ("h", Scalar::Half), ("i", Scalar::Int), ("ui", Scalar::UInt)];
    suffixes.iter().find(|each| each.0 == suffix).map(|each| each.1)
}

/// The IR's colours have 32 bits.
fn wide_color(scalar: Scalar) -> Kind {
    Kind::vector(if scalar.is_float() { Scalar::Float } else { scalar }, 4)
}

impl Parser<'_> {
    pub(super) fn image_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        if let Some(scalar) = call.name.strip_prefix("read_image").and_then(color) {
            return self.read_image(call, scalar).map(Some);
        }
        if let Some(scalar) = call.name.strip_prefix("write_image").and_then(color) {
            return self.write_image(call, scalar).map(Some);
        }
        match call.name.strip_prefix("get_image_") {
            Some(
                what @ ("width" | "height" | "depth" | "dim" | "array_size" | "channel_order" | "channel_data_type"),
            ) => self.query_image(call, what).map(Some),
            _ => Ok(None),
        }
    }

    /// Of the first argument.
    fn image_kind(&self, call: Call, refused: Option<ImageAccess>) -> Result<ImageKind> {
        match call.args.first().map(|&image| self.tree.kind(image)) {
            Some(Kind::Image(kind, access)) if Some(access) != refused => Ok(kind),
            _ => Err(self.misuse(call)),
        }
    }

    /// As a vector of three.
    fn coordinates(&mut self, given: ExprId, kind: ImageKind, may_be_float: bool) -> Result<ExprId> {
        let ((axes, width), span) = (axes(kind), self.span(given));
        let is_real = may_be_float && self.tree.kind(given).shape().is_some_and(|shape| shape.scalar.is_float());
        let scalar = if is_real { Scalar::Float } else { Scalar::Int };
        let given = self.assignable(given, Kind::vector(scalar, width))?;
        let (held, mut parts) = (self.held(given, 0)?, Vec::new());
        for axis in axes {
            parts.push(self.push(
                axis.map_or(Node::Constant(0), |axis| Node::Swizzle(held, axis)),
                Kind::scalar(scalar),
                span,
            )?);
        }
        let list = self.list_of(&parts);
        let vector = self.push(Node::Vector(list), Kind::vector(scalar, 3), span)?;
        self.hold(given, vector)
    }

    fn read_image(&mut self, call: Call, scalar: Scalar) -> Result<ExprId> {
        let kind = self.image_kind(call, Some(ImageAccess::WriteOnly))?;
        let args = match *call.args {
            [image, at] => [image, self.integer(sampler::NEAREST, call.span)?, self.coordinates(at, kind, false)?],
            [image, ..]
                if self.tree.kind(image) != Kind::Image(kind, ImageAccess::ReadOnly) || kind == ImageKind::D1Buffer =>
            {
                bail!(call.span, "{} is read without a sampler", self.describe(self.tree.kind(image)));
            }
            [image, how, at] => [image, self.assignable(how, Kind::Sampler)?, self.coordinates(at, kind, true)?],
            _ => return Err(self.misuse(call)),
        };
        let color = self.intrinsic(Intrinsic::Image(ImageOp::Read), &args, wide_color(scalar), call.span)?;
        self.convert(color, Kind::vector(scalar, 4))
    }

    fn write_image(&mut self, call: Call, scalar: Scalar) -> Result<ExprId> {
        let ([image, at, color], kind) = (self.exactly(call)?, self.image_kind(call, Some(ImageAccess::ReadOnly))?);
        let color = self.assignable(color, Kind::vector(scalar, 4))?;
        let args = [image, self.coordinates(at, kind, false)?, self.convert(color, wide_color(scalar))?];
        self.intrinsic(Intrinsic::Image(ImageOp::Write), &args, Kind::Void, call.span)
    }

    fn query_image(&mut self, call: Call, what: &str) -> Result<ExprId> {
        use ImageKind::{D1Array, D2, D2Array, D3};
        let ([image], kind) = (self.exactly(call)?, self.image_kind(call, None)?);
        // A swizzle of the answers, in which those after the fifth are zero.
        let (lanes, width) = match (what, kind) {
            ("width", _) => (0, 1),
            ("height", D2 | D2Array | D3) => (1, 1),
            ("depth", D3) | ("array_size", D1Array | D2Array) => (2, 1),
            ("channel_order", _) => (3, 1),
            ("channel_data_type", _) => (4, 1),
            ("dim", D2 | D2Array) => (0x10, 2),
            ("dim", D3) => (0x5210, 4),
            _ => return Err(self.misuse(call)),
        };
        let answers =
            self.intrinsic(Intrinsic::Image(ImageOp::Query), &[image], Kind::vector(Scalar::Int, 8), call.span)?;
        let answer = self.push(Node::Swizzle(answers, lanes), Kind::vector(Scalar::Int, width), call.span)?;
        if what == "array_size" { self.convert(answer, self.size_kind()) } else { Ok(answer) }
    }
}
