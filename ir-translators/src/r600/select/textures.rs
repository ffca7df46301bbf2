//! Texture lookups, derivatives and reads of images.

use tepui_ir::{Dimension, InstData, Lookup, Op, TextureArgs, TextureOp, Value};
use tepui_r600::backend::Src;
use tepui_r600::{AluOp, Fetch, Tex, TexOp, Vtx};

use super::{Selector, vector};
use crate::r600::lower::{ARRAY_READ, GATHERED, NORMALIZED_READ};
use crate::r600::{Bindings, FIRST_TEXTURE_RESOURCE, check_limit, intern, is_evergreen, not_built};
use crate::translator::Result;

const MAX_TEXTURES: usize = 18;
const MAX_READ_IMAGES: usize = 128;
/// In texels.
const OFFSETS: std::ops::Range<i32> = -8..8;

/// Fetches that must be neighbours, each with its operands.
pub(super) type Steps = Vec<(Fetch, [Src; 4])>;

impl Selector<'_> {
    pub(super) fn look_up(&mut self, op: TextureOp, inst: &InstData) -> Result {
        let args = op.split(&inst.args).expect("the module is valid");
        if op.array && op.dimension == Dimension::Cube {
            return Err(not_built(self.chip, "arrays of cube maps"));
        }
        let slot = self.function.constant_of(args.slot).expect("lowering fixes the slot");
        let unit = self.unit_of(slot as u32 & !GATHERED, slot as u32 & GATHERED != 0)?;
        let compares = args.reference.is_some() && (inst.results().len() == 1 || op.lookup == Lookup::Gather);
        self.bindings.raw_comparisons |= u32::from(compares) << unit;
        let is_scaled = op.dimension != Dimension::Rectangle;
        let is_layered = op.array || op.dimension == Dimension::Cube;
        let tex = Tex {
            resource: FIRST_TEXTURE_RESOURCE + unit as u8,
            sampler: unit as u8,
            normalized: [is_scaled, is_scaled, !is_layered, true],
            ..Tex::default()
        };
        let steps = match op.lookup {
            _ if op.dimension == Dimension::Buffer => {
                self.bindings.buffer_textures |= 1 << unit;
                let vtx = Vtx { use_const_fields: true, ..self.buffer_fetch(tex.resource, 16) };
                vec![(Fetch::Vtx(vtx), vector(&self.sources(args.coords)))]
            }
            Lookup::Gather => self.gather(op, &args, tex),
            _ => self.sample(op, &args, tex)?,
        };
        let results = self.b.fetch(&steps, false);
        self.define(inst.results(), results);
        Ok(())
    }

    fn unit_of(&mut self, slot: u32, is_gathered: bool) -> Result<usize> {
        let Bindings { textures, gathered, .. } = &mut self.bindings;
        let is_own = |&unit: &usize| textures[unit] == slot && (*gathered >> unit & 1 != 0) == is_gathered;
        if let Some(unit) = (0..textures.len()).find(is_own) {
            return Ok(unit);
        }
        check_limit(textures.len() + 1, MAX_TEXTURES, "samplers in one stage")?;
        *gathered |= u32::from(is_gathered) << textures.len();
        textures.push(slot);
        Ok(textures.len() - 1)
    }

    fn sample(&mut self, op: TextureOp, args: &TextureArgs<'_, Value>, tex: Tex) -> Result<Steps> {
        let (opcode, mut lanes) = self.operands_of_lookup(op, args);
        let mut steps = Vec::new();
        if op.lookup == Lookup::Gradient {
            for (op, gradient) in
                [TexOp::SetGradientsH, TexOp::SetGradientsV].into_iter().zip(args.detail.chunks(op.axes()))
            {
                steps.push((Fetch::Tex(Tex { op, ..tex }), vector(&self.sources(gradient))));
            }
        }
        if (op.dimension, op.lookup) == (Dimension::Multisample, Lookup::Fetch) && is_evergreen(self.chip) {
            lanes[3] = self.stored_sample(tex, lanes);
        }
        let offset = self.half_texels(args.offsets);
        let offset = offset.ok_or_else(|| not_built(self.chip, "texel offsets other than constants from -8 to 7"))?;
        steps.push((Fetch::Tex(Tex { op: opcode, offset, ..tex }), lanes));
        Ok(steps)
    }

    /// FMASK has a nibble for each sample, which says where it is stored.
    fn stored_sample(&mut self, tex: Tex, lanes: [Src; 4]) -> Src {
        let [places, ..] = self.b.fetch(&[(Fetch::Tex(Tex { op: TexOp::Ld, modifier: 1, ..tex }), lanes)], false);
        let shift = self.op(AluOp::LshlInt, &[lanes[3], Src::literal(2)]);
        let shifted = self.op(AluOp::LshrInt, &[places.into(), shift]);
        self.op(AluOp::AndInt, &[shifted, Src::literal(0xf)])
    }

    /// The level or bias goes in w. So does the reference, unless that is taken, when it goes in z.
    pub(super) fn operands_of_lookup(&mut self, op: TextureOp, args: &TextureArgs<'_, Value>) -> (TexOp, [Src; 4]) {
        let mut lanes = vector(&self.sources(args.coords));
        if op.dimension == Dimension::Cube && op.lookup != Lookup::Size {
            lanes = self.on_cube([lanes[0], lanes[1], lanes[2]]);
        }
        let detail = args.detail.first().map(|&detail| self.source(detail));
        let ([plain, compared], detail) = match op.lookup {
            Lookup::Bias if self.has_derivatives => ([TexOp::SampleLb, TexOp::SampleCLb], detail),
            Lookup::Sample if self.has_derivatives => ([TexOp::Sample, TexOp::SampleC], None),
            Lookup::Sample | Lookup::Bias | Lookup::Lod if detail.is_none_or(|level| level == Src::ZERO) => {
                ([TexOp::SampleLz, TexOp::SampleCLz], None)
            }
            Lookup::Sample | Lookup::Bias | Lookup::Lod => ([TexOp::SampleL, TexOp::SampleCL], detail),
            Lookup::Gradient => ([TexOp::SampleG, TexOp::SampleCG], None),
            Lookup::Fetch => ([TexOp::Ld; 2], detail),
            Lookup::Gather => ([TexOp::Gather4, TexOp::Gather4C], None),
            Lookup::Size => return (TexOp::GetTextureResinfo, [self.source(args.detail[0]); 4]),
        };
        lanes[3] = detail.unwrap_or(Src::UNDEFINED);
        let Some(reference) = args.reference else { return (plain, lanes) };
        lanes[if detail.is_some() { 2 } else { 3 }] = self.source(reference);
        (compared, lanes)
    }

    /// A face's coordinates run from 1 to 2.
    fn on_cube(&mut self, direction: [Src; 3]) -> [Src; 4] {
        let [t, s, major, face] = self.b.cube(direction).map(Src::from);
        let scale = self.op(AluOp::RecipIeee, &[major.abs()]);
        let [s, t] = [s, t].map(|coord| self.op(AluOp::MuladdIeee, &[coord, scale, Src::float(1.5)]));
        vector(&[s, t, face])
    }

    /// `None` if an instruction cannot hold them.
    pub(super) fn half_texels(&self, offsets: &[Value]) -> Option<[i8; 3]> {
        let mut halves = [0; 3];
        for (half, &offset) in halves.iter_mut().zip(offsets) {
            let texels = self.function.constant_of(offset).map(|bits| bits as i32);
            *half = 2 * texels.filter(|texels| OFFSETS.contains(texels))? as i8;
        }
        Some(halves)
    }

    pub(super) fn differentiate(&mut self, inst: &InstData) {
        let op = if inst.op == Op::DerivativeX { TexOp::GetGradientsH } else { TexOp::GetGradientsV };
        // From Evergreen on, each row or column of a quad can have its own difference.
        let modifier = is_evergreen(self.chip).into();
        let tex = Tex { op, modifier, resource: FIRST_TEXTURE_RESOURCE, normalized: [true; 4], ..Tex::default() };
        let results = self.b.fetch(&[(Fetch::Tex(tex), vector(&self.sources(&inst.args)))], false);
        self.define(inst.results(), results);
    }

    pub(super) fn read_image(&mut self, inst: &InstData) -> Result {
        let [image, how] = [0, 1].map(|at| self.function.constant_of(inst.args[at]).expect("lowering fixes it") as u32);
        let unit = intern(&mut self.bindings.textures, image);
        check_limit(unit + 1, MAX_READ_IMAGES, "images to read")?;
        let normalized = how & NORMALIZED_READ != 0;
        let tex = Tex {
            op: TexOp::SampleLz,
            resource: FIRST_TEXTURE_RESOURCE + unit as u8,
            sampler: how as u8,
            normalized: [normalized, normalized, normalized && how & ARRAY_READ == 0, true],
            ..Tex::default()
        };
        let results = self.b.fetch(&[(Fetch::Tex(tex), vector(&self.sources(&inst.args[2..])))], false);
        self.define(inst.results(), results);
        Ok(())
    }
}
