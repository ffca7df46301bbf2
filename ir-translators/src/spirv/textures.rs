//! Texture instructions, as `lower` leaves them.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Dim, GlslStd450Op, ImageFormat, ImageOperands, Op, StorageClass, Word};
use tepui_ir::{Dimension, InstData, Lookup, Stage, TextureArgs, TextureOp, Type, Value};

use super::core::Words;
use super::shader::{Item, ShaderTranslator};
use super::writer::ids;
use super::{Adjustment, Channel, FIRST_TEXTURE_BINDING, Scalar};
use crate::translator::{Error, Result};

const GREY: [Channel; 4] = [Channel::Read(0), Channel::Read(0), Channel::Read(0), Channel::One];

impl ShaderTranslator<'_> {
    /// Loads a slot's image, with its sampler if the lookup filters.
    fn image(&mut self, slot: u32, filters: bool) -> Word {
        let textures = &self.program.interface.textures;
        let binding = textures[textures.partition_point(|binding| binding.slot < slot)];
        let scalar = self.sampled_type(slot, binding.shadow);
        let dim = match binding.dimension {
            Dimension::D2 | Dimension::Rectangle | Dimension::Multisample => Dim::Dim2D,
            Dimension::D3 => Dim::Dim3D,
            Dimension::Cube => Dim::DimCube,
            Dimension::Buffer => Dim::DimBuffer,
        };
        let [depth, array, samples] = [binding.shadow, binding.array, binding.dimension == Dimension::Multisample];
        let w = &mut self.core.w;
        let image =
            w.b.type_image(scalar, dim, depth.into(), array.into(), samples.into(), 1, ImageFormat::Unknown, None);
        match dim {
            Dim::DimBuffer => w.require(Capability::SampledBuffer),
            Dim::DimCube if array => w.require(Capability::SampledCubeArray),
            _ => {}
        }
        let bound = if dim == Dim::DimBuffer { image } else { w.b.type_sampled_image(image) };
        let variable = self.once(Item::Texture(slot), |this| {
            this.core.w.descriptor(StorageClass::UniformConstant, bound, 1, FIRST_TEXTURE_BINDING + slot)
        });
        let loaded = self.core.w.op(Op::Load, bound, &[variable]);
        if filters || bound == image { loaded } else { self.core.w.op(Op::Image, image, &[loaded]) }
    }

    fn sampled_type(&mut self, slot: u32, shadow: bool) -> Word {
        self.scalar_type(if shadow { Scalar::Float } else { self.key.textures[slot as usize] })
    }

    fn vector_of(&mut self, values: &[Value]) -> Word {
        let (scalar, parts) = (self.core.type_of(values[0]), self.core.ids(values));
        self.core.w.compose(scalar, &parts)
    }

    pub fn look_up(&mut self, op: TextureOp, inst: &InstData) -> Result {
        let args = op.split(&inst.args).expect("the module is valid");
        let slot = self.core.function.constant_of(args.slot).expect("slots have been made constant") as u32;
        let image = self.image(slot, !matches!(op.lookup, Lookup::Size | Lookup::Fetch));
        let adjustment = self.key.adjustments.iter().find(|each| each.0 == slot).map(|each| each.1).unwrap_or_default();
        let (scalar, (opcode, operands)) = match op.lookup {
            Lookup::Size => (self.core.w.ty(Type::I32), self.size(op, image, args.detail[0])),
            _ => (self.sampled_type(slot, op.shadow), self.read(op, image, args, adjustment)?),
        };
        let (w, count) = (&mut self.core.w, op.result_count());
        let ty = w.vector(scalar, count);
        let whole = w.inst(opcode, ty, operands);
        let mut parts: Words = match count {
            1 => [whole][..].into(),
            _ => (0..count).map(|index| w.extract(scalar, whole, index)).collect(),
        };
        let grey = (inst.results().len() > count).then_some(GREY);
        if let Some(swizzle) =
            adjustment.swizzle.or(grey).filter(|_| inst.results().len() == 4 && op.lookup != Lookup::Gather)
        {
            parts = self.swizzle(swizzle, &parts, scalar);
        }
        for (result, part) in inst.results().zip(parts) {
            let ty = self.core.type_of(result);
            let part = self.core.w.cast(part, scalar, ty);
            self.core.define(result, part);
        }
        Ok(())
    }

    fn swizzle(&mut self, swizzle: [Channel; 4], read: &[Word], scalar: Word) -> Words {
        let w = &mut self.core.w;
        let one = if scalar == w.ty(Type::F32) { 1f32.to_bits() } else { 1 };
        let pick = |channel| match channel {
            Channel::Read(index) => read[usize::from(index)],
            Channel::Zero => w.b.constant_bit32(scalar, 0),
            Channel::One => w.b.constant_bit32(scalar, one),
        };
        swizzle.map(pick).into()
    }

    fn clamped(&mut self, coords: &[Value], clamps: [bool; 3]) -> Word {
        let (scalar, mut parts, w) = (self.core.type_of(coords[0]), self.core.ids(coords), &mut self.core.w);
        for (part, _) in parts.iter_mut().zip(clamps).filter(|&(_, clamps)| clamps) {
            let args = [*part, w.float(0.0), w.float(1.0)];
            *part = w.glsl(GlslStd450Op::FClamp, scalar, &args);
        }
        w.compose(scalar, &parts)
    }

    /// The gradients that give the level of a lookup with these coordinates, and with a bias if there is one.
    fn gradients(&mut self, coords: &[Value], bias: Option<Word>) -> Words {
        let (point, w) = (self.vector_of(coords), &mut self.core.w);
        let float = w.ty(Type::F32);
        let (ty, factor) = (w.vector(float, coords.len()), bias.map(|bias| w.glsl(GlslStd450Op::Exp2, float, &[bias])));
        let gradient = |op| {
            let plain = w.op(op, ty, &[point]);
            factor.map_or(plain, |factor| w.op(Op::VectorTimesScalar, ty, &[plain, factor]))
        };
        [Op::DPdx, Op::DPdy].into_iter().map(gradient).collect()
    }

    fn size(&mut self, op: TextureOp, image: Word, level: Value) -> (Op, Vec<Operand>) {
        self.core.w.require(Capability::ImageQuery);
        match op.dimension {
            Dimension::Buffer | Dimension::Multisample => (Op::ImageQuerySize, ids(&[image])),
            _ => (Op::ImageQuerySizeLod, ids(&[image, self.core.id(level)])),
        }
    }

    fn read(
        &mut self,
        op: TextureOp,
        image: Word,
        args: TextureArgs<'_, Value>,
        adjustment: Adjustment,
    ) -> Result<(Op, Vec<Operand>)> {
        let clamps = if op.lookup == Lookup::Fetch { [false; 3] } else { adjustment.clamps };
        let mut operands = vec![image, self.clamped(args.coords, clamps)];
        let component = (op.lookup == Lookup::Gather).then(|| args.detail[0]);
        operands.extend(args.reference.or(component).map(|value| self.core.id(value)));
        let (mut present, mut optional) = self.detail(op, args.detail);
        let is_implicit = matches!(op.lookup, Lookup::Sample | Lookup::Bias) && present != ImageOperands::LOD;
        if adjustment.keeps_derivatives && is_implicit {
            (present, optional) =
                (ImageOperands::GRAD, self.gradients(&args.coords[..op.axes()], optional.first().copied()));
        }
        let is_explicit = present.intersects(ImageOperands::LOD | ImageOperands::GRAD);
        let opcode = match (op.lookup, op.shadow, is_explicit) {
            (Lookup::Fetch, ..) => Op::ImageFetch,
            (Lookup::Gather, false, _) => Op::ImageGather,
            (Lookup::Gather, true, _) => Op::ImageDrefGather,
            (_, false, false) => Op::ImageSampleImplicitLod,
            (_, false, true) => Op::ImageSampleExplicitLod,
            (_, true, false) => Op::ImageSampleDrefImplicitLod,
            (_, true, true) => Op::ImageSampleDrefExplicitLod,
        };
        if op.offset {
            let (kind, offsets) = self.offsets(op, args.offsets)?;
            present |= kind;
            optional.push(offsets);
        }
        let mut operands = ids(&operands);
        if !present.is_empty() {
            operands.push(Operand::ImageOperands(present));
            operands.extend(ids(&optional));
        }
        Ok((opcode, operands))
    }

    /// The optional operands that choose a level or a sample.
    fn detail(&mut self, op: TextureOp, detail: &[Value]) -> (ImageOperands, Words) {
        let has_derivatives = self.shader.stage == Stage::Fragment;
        match (op.lookup, op.dimension) {
            (Lookup::Gather | Lookup::Size, _) | (_, Dimension::Buffer) => (ImageOperands::NONE, Words::new()),
            (_, Dimension::Multisample) => (ImageOperands::SAMPLE, self.core.ids(detail)),
            (Lookup::Sample, _) if has_derivatives => (ImageOperands::NONE, Words::new()),
            (Lookup::Sample, _) => (ImageOperands::LOD, [self.core.w.float(0.0)][..].into()),
            (Lookup::Bias, _) if has_derivatives => (ImageOperands::BIAS, self.core.ids(detail)),
            (Lookup::Bias | Lookup::Lod | Lookup::Fetch, _) => (ImageOperands::LOD, self.core.ids(detail)),
            (Lookup::Gradient, _) => {
                (ImageOperands::GRAD, detail.chunks(op.axes()).map(|it| self.vector_of(it)).collect())
            }
        }
    }

    fn offsets(&mut self, op: TextureOp, offsets: &[Value]) -> Result<(ImageOperands, Word)> {
        let constants: Option<Vec<u64>> =
            offsets.iter().map(|&offset| self.core.function.constant_of(offset)).collect();
        let w = &mut self.core.w;
        let signed = w.signed();
        let ty = w.vector(signed, offsets.len());
        if let Some(constants) = constants {
            let parts: Words = constants.into_iter().map(|offset| w.b.constant_bit32(signed, offset as u32)).collect();
            return Ok((ImageOperands::CONST_OFFSET, w.b.constant_composite(ty, parts)));
        }
        if op.lookup != Lookup::Gather {
            return Err(Error::unsupported("a filtered lookup whose offset is not constant"));
        }
        w.require(Capability::ImageGatherExtended);
        let unsigned = self.vector_of(offsets);
        Ok((ImageOperands::OFFSET, self.core.w.op(Op::Bitcast, ty, &[unsigned])))
    }
}
