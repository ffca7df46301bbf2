//! Gathers, which came with Evergreen.

use tepui_ir::{Dimension, TextureArgs, TextureOp, Value};
use tepui_r600::backend::Src;
use tepui_r600::{AluOp, Fetch, Generation, Select, Swizzled, Tex, TexOp};

use super::textures::Steps;
use super::{Selector, vector};

impl Selector<'_> {
    pub(super) fn gather(
        &mut self,
        op: TextureOp,
        args: &TextureArgs<'_, Value>,
        tex: Tex,
        has_integers: bool,
    ) -> Steps {
        let order = match self.chip.generation() {
            Generation::Cayman => Select::XYZW,
            _ => [Select::Y, Select::Z, Select::X, Select::W],
        };
        let (opcode, mut lanes) = self.operands_of_lookup(op, args);
        if has_integers {
            self.step_back(&mut lanes[..2], tex, op.dimension);
        }
        let component = self.function.constant_of(args.detail[0]).expect("the module is valid") as u8;
        let gather = Tex { op: opcode, modifier: component, dst: Swizzled::new(0, order), ..tex };
        if let Some(offset) = self.half_texels(args.offsets) {
            return vec![(Fetch::Tex(Tex { offset, ..gather }), lanes)];
        }
        let opcode = if op.shadow { TexOp::Gather4CO } else { TexOp::Gather4O };
        vec![
            (Fetch::Tex(Tex { op: TexOp::SetTextureOffsets, ..tex }), vector(&self.sources(args.offsets))),
            (Fetch::Tex(Tex { op: opcode, ..gather }), lanes),
        ]
    }

    /// The sampler never filters integers, so it leaves out the half texel by which a linear filter steps back.
    fn step_back(&mut self, coords: &mut [Src], tex: Tex, dimension: Dimension) {
        let query = Fetch::Tex(Tex { op: TexOp::GetTextureResinfo, ..tex });
        for (coord, size) in coords.iter_mut().zip(self.b.fetch(&[(query, [Src::ZERO; 4])], false)) {
            let mut texel = Src::ONE;
            if dimension != Dimension::Rectangle {
                let size = self.op(AluOp::IntToFlt, &[size.into()]);
                texel = self.op(AluOp::RecipIeee, &[size]);
            }
            *coord = self.op(AluOp::MuladdIeee, &[texel, Src::float(-0.5), *coord]);
        }
    }
}
