//! The level of detail, from the size of a pixel's footprint in the texture.

use std::mem::offset_of;

use tepui_ir::{Lookup, TextureArgs, TextureOp, Val};
use tepui_pipe::TextureKind;

use super::Sampler;
use crate::abi::TextureData;
use crate::codegen::block::lane_position;

/// The change in each coordinate along window x and along y, each up to its sign.
pub type Gradients<'b> = Option<[[Val<'b>; 3]; 2]>;

pub struct Footprint<'b> {
    pub lod: Val<'b>,
    /// For anisotropic filtering: how many probes, and the change in s and t along their line.
    pub probes: Option<(Val<'b>, [Val<'b>; 2])>,
}

pub fn gradients<'b>(op: TextureOp, args: &TextureArgs<'_, Val<'b>>, has_derivatives: bool) -> Gradients<'b> {
    let b = args.slot.builder();
    let each_axis = |change: &dyn Fn(usize) -> Val<'b>| {
        [0, 1, 2].map(|axis| if axis < op.axes() { change(axis) } else { b.f32(0.0) })
    };
    match op.lookup {
        Lookup::Gradient => Some([0, op.axes()].map(|first| each_axis(&|axis| args.detail[first + axis]))),
        Lookup::Sample | Lookup::Bias if has_derivatives => {
            let beside = lane_position(b)[0] ^ 1;
            let coords = args.coords;
            Some([
                each_axis(&|axis| coords[axis].permute_row(beside) - coords[axis]),
                each_axis(&|axis| coords[axis].swap_rows() - coords[axis]),
            ])
        }
        _ => None,
    }
}

/// Exact at powers of two and within 0.001 between them. Zero gives -127.
fn rough_log2(x: Val<'_>) -> Val<'_> {
    let linear = x.bits().to_f32().fma(1.0 / (1 << 23) as f32, -127.0);
    let mantissa = linear.fract();
    (-mantissa).fma(mantissa, mantissa).fma(mantissa.fma(-0.159_220_14, 0.422_865_36), linear)
}

impl<'b> Sampler<'b> {
    pub(super) fn footprint(
        &self,
        op: TextureOp,
        args: &TextureArgs<'_, Val<'b>>,
        gradients: Gradients<'b>,
    ) -> Footprint<'b> {
        let bias = self.data.f32(offset_of!(TextureData, lod_bias));
        let mut footprint = match gradients {
            Some(gradients) => self.measure(gradients, bias),
            None => Footprint { lod: bias, probes: None },
        };
        if matches!(op.lookup, Lookup::Bias | Lookup::Lod) {
            footprint.lod = footprint.lod + args.detail[0];
        }
        let [least, greatest] =
            [offset_of!(TextureData, min_lod), offset_of!(TextureData, max_lod)].map(|field| self.data.f32(field));
        Footprint { lod: footprint.lod.clamp(least, greatest), ..footprint }
    }

    fn measure(&self, gradients: [[Val<'b>; 3]; 2], bias: Val<'b>) -> Footprint<'b> {
        let level = self.first_level();
        let size = [0, 1, 2].map(|axis| self.scale(&level, axis));
        let axes = if self.key.kind == TextureKind::D3 { 3 } else { 2 };
        let [across, down] = gradients.map(|gradient| {
            let texels = [0, 1, 2].map(|axis| gradient[axis] * size[axis]);
            texels[1..axes].iter().fold(texels[0] * texels[0], |square, &side| side.fma(side, square))
        });
        let longer = across.max(down);
        if !self.key.anisotropic {
            return Footprint { lod: rough_log2(longer).fma(0.5, bias), probes: None };
        }
        // Probes closer together than a texel would only blur. The margin keeps a round footprint at one.
        let ratio = (longer / across.min(down).max(1.0)).sqrt();
        let probes = (ratio - 0.05).clamp(1.0, self.data.f32(offset_of!(TextureData, max_anisotropy))).ceil();
        let axis = [0, 1].map(|axis| across.gt(down).select(gradients[0][axis], gradients[1][axis]));
        Footprint { lod: rough_log2(longer / (probes * probes)).fma(0.5, bias), probes: Some((probes.to_i32(), axis)) }
    }
}
