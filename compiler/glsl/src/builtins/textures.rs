//! The functions that read textures. Their names and parameters follow rules, so there is no table.

use tepui_ir::{Dimension, Lookup as Kind, Op, TextureOp};

use crate::math::{Operand, Scalars, scalar};
use crate::types::Type;
use crate::version::{Availability, LEGACY, MODERN};
use crate::{BasicType, Extensions, SamplerDim, SamplerType, Scalar, Stage};

/// What a function's name says about it.
#[derive(Clone, Copy)]
pub struct Form {
    pub availability: Availability,
    /// Never `Bias`, which is an extra argument to `Sample`.
    kind: Kind,
    projective: bool,
    offset: bool,
    /// The one type that a legacy function takes.
    sampler: Option<SamplerType>,
}

/// A call, resolved. Its arguments are the sampler, the coordinates, any level or gradients, any offset and any bias.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    sampler: SamplerType,
    kind: Kind,
    projective: bool,
    offset: bool,
}

/// Takes `prefix` from the front of `rest`, if it is there.
fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

impl Form {
    pub fn named(name: &str) -> Option<Self> {
        let rest = &mut { name };
        let modern = Availability::of(MODERN);
        let mut form =
            Self { availability: modern, kind: Kind::Sample, projective: false, offset: false, sampler: None };
        if eat(rest, "textureSize") {
            return rest.is_empty().then_some(Self { kind: Kind::Size, ..form });
        }
        if eat(rest, "texelFetch") {
            form.kind = Kind::Fetch;
        } else {
            let shadow = eat(rest, "shadow");
            if !shadow && !eat(rest, "texture") {
                return None;
            }
            let dims = [("2D", SamplerDim::D2), ("3D", SamplerDim::D3), ("Cube", SamplerDim::Cube)];
            let dim = dims.into_iter().find(|(text, _)| eat(rest, text));
            form.sampler = dim.map(|(_, dim)| SamplerType { dim, scalar: Scalar::Float, shadow });
            form.projective = eat(rest, "Proj");
            let kinds = [("Lod", Kind::Lod), ("Grad", Kind::Gradient)];
            form.kind = kinds.into_iter().find(|(text, _)| eat(rest, text)).map_or(Kind::Sample, |(_, kind)| kind);
            if shadow || form.sampler.is_some() {
                return Some(Self { availability: form.legacy_availability(rest)?, ..form });
            }
        }
        form.offset = eat(rest, "Offset");
        rest.is_empty().then_some(form)
    }

    fn legacy_availability(self, suffix: &str) -> Option<Availability> {
        let SamplerType { dim, shadow, .. } = self.sampler?;
        let core = Availability::of(LEGACY);
        let plain = if dim == SamplerDim::D3 { core.with(Extensions::OES_texture_3D) } else { core };
        let explicit = core.with(Extensions::EXT_shader_texture_lod);
        match (self.kind, suffix, dim, shadow) {
            (_, _, SamplerDim::Cube, _) if self.projective => None,
            (Kind::Sample, "EXT", SamplerDim::D2, true) => Some(core.with(Extensions::EXT_shadow_samplers)),
            (Kind::Sample, "", _, false) => Some(plain),
            (Kind::Lod, "", _, false) => Some(plain.only_in(Stage::Vertex)),
            (Kind::Lod, "EXT", SamplerDim::D2 | SamplerDim::Cube, false) => Some(explicit.only_in(Stage::Fragment)),
            (Kind::Gradient, "EXT", SamplerDim::D2 | SamplerDim::Cube, false) => Some(explicit),
            _ => None,
        }
    }

    fn takes(self, sampler: SamplerType) -> bool {
        let SamplerType { dim, shadow, .. } = sampler;
        let (cube, array) = (dim == SamplerDim::Cube, dim == SamplerDim::D2Array);
        let lacks_kind = match self.kind {
            Kind::Fetch => cube || shadow,
            Kind::Lod => shadow && (cube || array),
            Kind::Sample => shadow && array && self.offset,
            _ => false,
        };
        let lacks_variant = self.projective && (cube || array) || self.offset && cube;
        !lacks_kind && !lacks_variant && self.sampler.is_none_or(|only| only == sampler)
    }

    /// The call and the type of its result, if the function takes these arguments.
    pub fn resolve(self, arguments: &[Type], stage: Stage) -> Option<(Lookup, Type)> {
        let &[Type::Basic(BasicType::Sampler(sampler)), point, ref rest @ ..] = arguments else { return None };
        let SamplerType { dim, scalar, shadow } = Some(sampler).filter(|&sampler| self.takes(sampler))?;
        let mut lookup = Lookup { sampler, kind: self.kind, projective: self.projective, offset: self.offset };
        if self.kind == Kind::Size {
            let size = Type::vector(Scalar::Int, lookup.op().result_count() as u8);
            return (point == Type::INT && rest.is_empty()).then_some((lookup, size));
        }
        let unit = if self.kind == Kind::Fetch { Scalar::Int } else { Scalar::Float };
        let length = dim.coordinates() + u8::from(shadow) + u8::from(self.projective);
        if point != Type::vector(unit, length) && !(self.projective && point == Type::vector(unit, 4)) {
            return None;
        }
        let mut rest = match self.kind {
            Kind::Lod | Kind::Fetch => rest.strip_prefix(&[Type::vector(unit, 1)])?,
            Kind::Gradient => rest.strip_prefix(&[Type::vector(unit, dim.axes()); 2])?,
            _ => rest,
        };
        if self.offset {
            rest = rest.strip_prefix(&[Type::vector(Scalar::Int, dim.axes())])?;
        }
        let unbiased = shadow && (dim == SamplerDim::D2Array || self.sampler.is_some());
        match rest {
            [] => {}
            [Type::FLOAT] if self.kind == Kind::Sample && stage == Stage::Fragment && !unbiased => {
                lookup.kind = Kind::Bias
            }
            _ => return None,
        }
        Some((lookup, if shadow { Type::FLOAT } else { Type::vector(scalar, 4) }))
    }
}

impl Lookup {
    fn op(self) -> TextureOp {
        let dimension = match self.sampler.dim {
            SamplerDim::D3 => Dimension::D3,
            SamplerDim::Cube => Dimension::Cube,
            _ => Dimension::D2,
        };
        let array = self.sampler.dim == SamplerDim::D2Array;
        TextureOp { lookup: self.kind, dimension, array, shadow: self.sampler.shadow, offset: self.offset }
    }

    /// Which argument is the offset, if any.
    pub fn offset_argument(self) -> Option<usize> {
        self.offset.then_some(match self.kind {
            Kind::Lod | Kind::Fetch => 3,
            Kind::Gradient => 4,
            _ => 2,
        })
    }

    pub fn apply<'b>(self, arguments: &[Operand<'b>]) -> Scalars<'b> {
        let (slot, point) = (arguments[0][0], &arguments[1]);
        let mut operands = vec![slot];
        if self.projective {
            let scale = 1.0 / point[point.len() - 1];
            let count = usize::from(self.sampler.dim.coordinates()) + usize::from(self.sampler.shadow);
            operands.extend(point[..count].iter().map(|&coordinate| coordinate * scale));
        } else {
            operands.extend_from_slice(point);
        }
        let details = (2..arguments.len()).filter(|&at| Some(at) != self.offset_argument());
        for at in details.chain(self.offset_argument()) {
            operands.extend_from_slice(&arguments[at]);
        }
        let ty = scalar::ir_type(if self.kind == Kind::Size { Scalar::Int } else { self.sampler.scalar });
        slot.builder().inst(Op::Texture(self.op()), &operands, &[ty; 4][..self.op().result_count()]).to_vec()
    }
}
