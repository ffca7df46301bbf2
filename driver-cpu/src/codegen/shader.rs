//! Splices a shader into a stage, giving its uniforms, textures and derivatives their CPU meaning.

use std::mem::offset_of;

use tepui_ir::{Access, Builder, Lookup, Module, Op, Space, TextureOp, Type, Val, Vals};

use super::block::lane_position;
use super::record::Record;
use super::sample::{Sampler, SamplerKey, unbound};
use crate::abi::{BufferData, DrawData, TextureData};

pub struct Environment<'a, 'b> {
    pub draw: Record<'b>,
    /// The address of the word that ends its loops.
    pub stop: Val<'b>,
    pub samplers: &'a [Option<SamplerKey>],
    pub lanes: usize,
    /// Whether neighbouring lanes are neighbouring pixels.
    pub has_derivatives: bool,
}

impl<'b> Environment<'_, 'b> {
    pub fn run(&self, module: &Module, inputs: &[Val<'b>]) -> Vals<'b> {
        self.run_with(module, inputs, |_, _| unreachable!("only a geometry shader emits"))
    }

    /// `output` builds each [`Op::Emit`] and [`Op::EndStrip`].
    pub fn run_with(&self, module: &Module, inputs: &[Val<'b>], output: impl Fn(Op, &[Val<'b>])) -> Vals<'b> {
        let b = self.stop.builder();
        b.splice(module, &[inputs, &[self.stop]].concat(), |op, args, types| {
            let single = |value| Some([value].into_iter().collect());
            match op {
                Op::Load(access) if access.space == Space::Uniform => Some(self.load_uniform(access, args, types)),
                Op::BufferSize(_) => single(self.buffer(args[0]).i32(offset_of!(BufferData, size))),
                Op::Texture(op) => Some(self.texture(b, op, args, types)),
                Op::Emit(_) | Op::EndStrip(_) => {
                    output(op, args);
                    Some(Vals::new())
                }
                Op::DerivativeX => {
                    let [x, _] = lane_position(b);
                    single(args[0].permute_row(x | 1) - args[0].permute_row(x & 2))
                }
                Op::DerivativeY => {
                    let [_, y] = lane_position(b);
                    single((args[0].swap_rows() - args[0]) * (1 - (y & 1) * 2).to_f32())
                }
                _ => None,
            }
        })
    }

    fn buffer(&self, number: Val<'b>) -> Record<'b> {
        match number.constant().expect("the bounds pass leaves constant buffers") as usize {
            0 => self.draw.part(offset_of!(DrawData, uniforms)),
            number => self.draw.follow(offset_of!(DrawData, buffers)).part((number - 1) * size_of::<BufferData>()),
        }
    }

    fn load_uniform(&self, access: Access, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
        let base = self.buffer(args[0]).address(offset_of!(BufferData, base));
        let field = access.displacement as usize;
        match args[1].constant() {
            // Apart, so that each is loaded only where it is needed.
            Some(offset) => {
                let record = Record::new(base).part(field + offset as usize);
                types.iter().enumerate().map(|(index, &ty)| record.word(4 * index, ty)).collect()
            }
            None => Record::at(base, args[1]).load(field, types[0], 4, types.len()),
        }
    }

    fn texture(&self, b: &'b Builder, op: TextureOp, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
        let args = op.split(args).expect("the IR is valid");
        let sample = |slot: usize, key: SamplerKey| -> Vals<'b> {
            let data = self.draw.follow(offset_of!(DrawData, textures)).part(slot * size_of::<TextureData>());
            let sampler = Sampler { key: key.for_op(op), data, lanes: self.lanes };
            let results = match op.lookup {
                Lookup::Size => sampler.size(args.detail[0]),
                Lookup::Fetch => sampler.fetch(op, &args).into(),
                Lookup::Gather => sampler.gather_component(op, &args).into(),
                _ => sampler.sample(op, &args, self.has_derivatives, types.len()).into(),
            };
            results.iter().zip(types).map(|(result, &ty)| result.bitcast(ty)).collect()
        };
        // A slot that unrolling did not settle is tested against each texture that could serve.
        let slots = self.samplers.iter().enumerate();
        let candidates = slots.filter_map(|(slot, key)| Some((slot, key.filter(|key| key.serves(op))?)));
        candidates.fold(unbound(b, op, types), |others, (slot, key)| {
            b.if_else(args.slot.equals(slot as i32), || sample(slot, key), || others)
        })
    }
}
