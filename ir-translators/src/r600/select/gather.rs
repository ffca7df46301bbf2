//! Gathers of floats, which came with Evergreen.

use tepui_ir::{TextureArgs, TextureOp, Value};
use tepui_r600::{Fetch, Generation, Select, Swizzled, Tex, TexOp};

use super::textures::Steps;
use super::{Selector, vector};

impl Selector<'_> {
    pub(super) fn gather(&mut self, op: TextureOp, args: &TextureArgs<'_, Value>, tex: Tex) -> Steps {
        let order = match self.chip.generation() {
            Generation::Cayman => Select::XYZW,
            _ => [Select::Y, Select::Z, Select::X, Select::W],
        };
        let (opcode, lanes) = self.operands_of_lookup(op, args);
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
}
