//! The functions that read textures. Their names and parameters follow rules, so there is no table.

use tepui_ir::Lookup as Kind;

use super::textures::{Lookup, Offsets};
use super::{Callee, Resolved};
use crate::SamplerDim::{self, Buffer, Cube, D1, D1Array, D2, D2Array, D3, Rectangle};
use crate::types::{Type, TypeList, Types};
use crate::version::{self, Availability, DESKTOP, ES100, GPU_SHADER5, Language};
use crate::{BasicType, Extensions, SamplerType, Scalar, Stage};

/// What a function's name says about it.
#[derive(Clone, Copy)]
pub struct Form {
    availability: Availability,
    /// Never `Bias`, which is an extra argument to `Sample`.
    kind: Kind,
    projective: bool,
    offsets: Offsets,
    /// The one type that a legacy function takes.
    sampler: Option<SamplerType>,
}

/// Takes `prefix` from the front of `rest`, if it is there.
fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

impl Form {
    pub fn named(name: &str, language: &Language) -> Option<Self> {
        Self::parse(name, language).filter(|form| language.offers(form.availability))
    }

    fn parse(name: &str, language: &Language) -> Option<Self> {
        let rest = &mut { name };
        let availability = Availability::of(version::MODERN);
        let mut form =
            Self { availability, kind: Kind::Sample, projective: false, offsets: Offsets::None, sampler: None };
        if eat(rest, "textureSize") {
            return rest.is_empty().then_some(Self { kind: Kind::Size, ..form });
        }
        if eat(rest, "texelFetch") {
            form.kind = Kind::Fetch;
        } else if eat(rest, "textureGather") {
            if *rest == "Offsets" {
                return Some(Self { availability: GPU_SHADER5, kind: Kind::Gather, offsets: Offsets::Four, ..form });
            }
            let extensions = Extensions::ARB_texture_gather | Extensions::ARB_gpu_shader5;
            (form.kind, form.availability) = (Kind::Gather, Availability::of(DESKTOP).with(extensions));
        } else {
            let shadow = eat(rest, "shadow");
            if !shadow && !eat(rest, "texture") {
                return None;
            }
            let dim = SamplerDim::ALL.into_iter().find(|(_, text)| eat(rest, text));
            form.sampler = dim.map(|(dim, _)| SamplerType { dim, scalar: Scalar::Float, shadow });
            form.projective = eat(rest, "Proj");
            let kinds = [("Lod", Kind::Lod), ("Grad", Kind::Gradient)];
            form.kind = kinds.into_iter().find(|(text, _)| eat(rest, text)).map_or(Kind::Sample, |(_, kind)| kind);
            if shadow || form.sampler.is_some() {
                let is_es = language.version.is_in(version::ES);
                let availability = if is_es { form.in_es(rest) } else { form.in_desktop(rest, language) }?;
                return form.takes(form.sampler?, language).then_some(Self { availability, ..form });
            }
        }
        if eat(rest, "Offset") {
            form.offsets = Offsets::One;
        }
        rest.is_empty().then_some(form)
    }

    /// Where a legacy name with this suffix exists.
    fn in_es(self, suffix: &str) -> Option<Availability> {
        let SamplerType { dim, shadow, .. } = self.sampler?;
        let core = Availability::of(ES100);
        let plain = if dim == D3 { core.with(Extensions::OES_texture_3D) } else { core };
        let explicit = core.with(Extensions::EXT_shader_texture_lod);
        match (self.kind, suffix, dim, shadow) {
            (Kind::Sample, "EXT", D2, true) => Some(core.with(Extensions::EXT_shadow_samplers)),
            (Kind::Sample, "", D2 | D3 | Cube, false) => Some(plain),
            (Kind::Lod, "", D2 | D3 | Cube, false) => Some(plain.only_in(Stage::Vertex)),
            (Kind::Lod, "EXT", D2 | Cube, false) => Some(explicit.only_in(Stage::Fragment)),
            (Kind::Gradient, "EXT", D2 | Cube, false) => Some(explicit),
            _ => None,
        }
    }

    fn in_desktop(self, suffix: &str, language: &Language) -> Option<Availability> {
        let SamplerType { dim, shadow, .. } = self.sampler?;
        let core = Availability::of(DESKTOP);
        let plain = match dim {
            D3 | Cube if shadow => return None,
            D1Array | D2Array => core.with(Extensions::EXT_texture_array),
            Rectangle => Availability::of(version::FROM_140).or(Extensions::ARB_texture_rectangle),
            _ => core,
        };
        let explicit = Availability::of(version::FROM_130).or(Extensions::ARB_shader_texture_lod);
        match (self.kind, suffix) {
            (Kind::Sample, "") => Some(plain),
            (Kind::Lod, "") => Some(if language.offers(explicit) { plain } else { plain.only_in(Stage::Vertex) }),
            (Kind::Gradient, "ARB") if !dim.is_array() => Some(core.with(Extensions::ARB_shader_texture_lod)),
            _ => None,
        }
    }

    fn takes(self, sampler: SamplerType, language: &Language) -> bool {
        let SamplerType { dim, shadow, .. } = sampler;
        let has_offset = self.offsets != Offsets::None;
        let has_kind = match self.kind {
            Kind::Size => true,
            Kind::Fetch => dim != Cube && !shadow && (dim.is_filtered() || !has_offset),
            _ if !dim.is_filtered() => false,
            Kind::Lod => dim != Rectangle && !(shadow && matches!(dim, Cube | D2Array)),
            Kind::Sample => !(shadow && dim == D2Array && has_offset && language.version.is_in(version::ES)),
            Kind::Gather if shadow || dim == Rectangle => !matches!(dim, D1 | D1Array) && language.offers(GPU_SHADER5),
            Kind::Gather => matches!(dim, D2 | D2Array | Cube),
            _ => true,
        };
        let lacks_variant = self.projective && (dim == Cube || dim.is_array()) || has_offset && dim == Cube;
        has_kind && !lacks_variant && self.sampler.is_none_or(|only| only == sampler)
    }

    /// The form that these arguments come closest to, if the function takes their sampler.
    pub fn resolve(self, arguments: &[Type], types: &Types, language: &Language) -> Option<Resolved> {
        let &Type::Basic(BasicType::Sampler(sampler)) = arguments.first()? else { return None };
        let SamplerType { dim, scalar, shadow } = Some(sampler).filter(|&sampler| self.takes(sampler, language))?;
        let is_wide = self.sampler.is_some() && shadow && language.version.is_in(DESKTOP);
        let mut lookup =
            Lookup { sampler, kind: self.kind, projective: self.projective, offsets: self.offsets, is_wide };
        let mut parameters = TypeList::from_slice(&arguments[..1]);
        let resolved = |lookup, parameters, result| {
            Some(Resolved { callee: Callee::Texture(lookup), parameters, result, availability: self.availability })
        };
        if self.kind == Kind::Size {
            parameters.extend((dim.is_filtered() && dim != Rectangle).then_some(Type::INT));
            return resolved(lookup, parameters, Type::vector(Scalar::Int, dim.coordinates() - u8::from(dim == Cube)));
        }

        let unit = if self.kind == Kind::Fetch { Scalar::Int } else { Scalar::Float };
        let is_longest = self.projective && arguments.get(1)?.shape()?.rows == 4;
        let length = lookup.reference_component().map_or(dim.coordinates(), |at| at + 1) + u8::from(self.projective);
        parameters.push(Type::vector(unit, if is_longest { 4 } else { length }));
        match self.kind {
            Kind::Fetch if matches!(dim, Rectangle | Buffer) => {}
            Kind::Lod | Kind::Fetch => parameters.push(Type::vector(unit, 1)),
            Kind::Gradient => parameters.extend([Type::vector(unit, dim.axes()); 2]),
            Kind::Gather if shadow => parameters.push(Type::FLOAT),
            _ => {}
        }
        let offset = Type::vector(Scalar::Int, dim.axes());
        parameters.extend(match self.offsets {
            Offsets::None => None,
            Offsets::One => Some(offset),
            Offsets::Four => {
                Some(*arguments.get(parameters.len()).filter(|&&ty| types.split_array(ty) == (offset, Some(4)))?)
            }
        });
        let unbiased = dim == Rectangle || shadow && (dim == D2Array || self.sampler.is_some() && !is_wide);
        match self.kind {
            _ if arguments.len() <= parameters.len() => {}
            Kind::Sample if language.stage == Stage::Fragment && !unbiased => {
                lookup.kind = Kind::Bias;
                parameters.push(Type::FLOAT);
            }
            Kind::Gather if !shadow && language.offers(GPU_SHADER5) => parameters.push(Type::INT),
            _ => {}
        }
        let is_scalar = shadow && !is_wide && self.kind != Kind::Gather;
        resolved(lookup, parameters, Type::vector(scalar, if is_scalar { 1 } else { 4 }))
    }
}
