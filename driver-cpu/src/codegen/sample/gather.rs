//! One component of each texel under a bilinear filter.

use tepui_ir::{TextureArgs, TextureOp, Val, Vals};
use tepui_pipe::{Filter, Wrap};

use super::filter::Point;
use super::{Sampler, SamplerKey};
use crate::codegen::pixel::Rgba;

/// The column and the row of each result.
const CORNERS: [[usize; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl<'b> Sampler<'b> {
    pub fn gather_component(&self, op: TextureOp, args: &TextureArgs<'_, Val<'b>>) -> Rgba<'b> {
        let wrap = self.key.wrap.map(|wrap| if wrap == Wrap::Clamp { Wrap::ClampToBorder } else { wrap });
        let key =
            SamplerKey { mag_filter: Filter::Nearest, min_filter: Filter::Nearest, mip_filter: None, wrap, ..self.key };
        let (nearest, level, (point, _)) = (Self { key, ..*self }, self.first_level(), self.locate(args, None));
        let component = if op.shadow { 0 } else { args.detail[0].constant().unwrap_or(0).min(3) as usize };
        let pick = |channels: &[Val<'b>]| if op.shadow { channels[0] } else { self.present(channels)[component] };
        if key.seamless {
            let (texels, _) = nearest.across_faces(&level, &point);
            let texels: Vals<'b> = texels.chunks(texels.len() / 4).map(pick).collect();
            return CORNERS.map(|[column, row]| texels[2 * row + column]);
        }
        // The coordinates of the texels' centres, which no rounding takes into a neighbour.
        let [across, down] = [0, 1].map(|axis| {
            let (scale, size) = (self.scale(&level, axis), level.size[axis].to_f32());
            let mut texels = point.coords[axis] * scale;
            if self.key.wrap[axis] == Wrap::Clamp {
                let offset = point.offsets[axis].map_or(size.like(0.0), Val::to_f32);
                texels = texels.clamp(-offset, size - offset);
            }
            let first = (texels - 0.5).floor();
            let first = point.offsets[axis].map_or(first, |offset| first + offset.to_f32());
            [0.5, 1.5].map(|centre| (first + centre) / scale)
        });
        CORNERS.map(|[column, row]| {
            let centre = Point { coords: [across[column], down[row], point.coords[2]], offsets: [None; 3], ..point };
            pick(&nearest.filter(&level, &centre))
        })
    }
}
