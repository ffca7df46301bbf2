//! Gathers the numbers of the fixed-function stages.

use tepui_pipe::format::Numeric;
use tepui_pipe::{DrawState, PolygonMode, Raster, Rect, float_mode, sample_positions};

use crate::abi::{DepthClip, FixedData, SUBPIXELS, StencilData};
use crate::geometry::MAX_LINE_WIDTH;

pub fn fixed_data(state: &DrawState) -> FixedData {
    let _mode = float_mode::Guard::new();
    let DrawState { framebuffer, viewport, raster, .. } = state;
    let whole = Rect::of_size(framebuffer.width, framebuffer.height);
    let wide_bounds = state.scissor.map_or(whole, |scissor| whole.intersect(scissor));
    // Cropping to the viewport stands in for clipping to the sides of the view volume.
    let [x0, y0, x1, y1] =
        [viewport.x, viewport.y, viewport.x + viewport.width, viewport.y + viewport.height].map(|side| side as i32);
    let bounds = wide_bounds.intersect(Rect { x0, y0, x1, y1 });
    let (half_width, half_height) = (viewport.width / 2.0, viewport.height / 2.0);
    let subpixels = SUBPIXELS as f32;
    let raster_samples = if raster.single_sample { 1 } else { framebuffer.samples };
    let coordinates = sample_positions(raster_samples).as_flattened().iter().copied();
    let depth = framebuffer.depth.as_ref().map(|image| image.format().info());
    let depth_is_float = depth.is_some_and(|info| info.numeric == Numeric::Float);
    // A float has 24 bits, so at least two steps of the last are needed to tell depths apart.
    let resolution_bits = depth.and_then(|info| info.depth).map_or(23, |channel| channel.bits.min(23));
    let keeps = [!raster.cull_front, !raster.cull_back].map(u32::from);
    let (near, far) = (viewport.near, viewport.far);
    let depth = if viewport.has_positive_z { [far - near, near] } else { [(far - near) / 2.0, (far + near) / 2.0] };
    let offset = |amount: f32| if raster.offsets[PolygonMode::Fill as usize] { amount } else { 0.0 };
    let units = raster.offset_units / ((1 << resolution_bits) - 1) as f32;
    FixedData {
        scale: [half_width * subpixels, half_height * if viewport.flips_y { -subpixels } else { subpixels }, depth[0]],
        translate: [(viewport.x + half_width) * subpixels, (viewport.y + half_height) * subpixels, depth[1]],
        bounds: [bounds.x0, bounds.y0, bounds.x1.saturating_sub(1), bounds.y1.saturating_sub(1)],
        wide_bounds,
        sample_range: [coordinates.clone().fold(SUBPIXELS, i32::min), coordinates.fold(0, i32::max)],
        keeps: if raster.front_is_clockwise { [keeps[1], keeps[0]] } else { keeps },
        front_is_clockwise: raster.front_is_clockwise.into(),
        offset_factor: offset(raster.offset_factor),
        offset_units: offset(units),
        depth_is_float: depth_is_float.into(),
        line_width: if raster.line_width > 1.0 { raster.line_width.min(MAX_LINE_WIDTH) } else { 1.0 },
        masked_samples: raster.masked_samples,
        raster_samples,
        depth_bounds: [near.min(far), near.max(far)],
        raster: Raster { offset_units: units, round_points: raster.round_points && raster_samples > 1, ..*raster },
        depth_clip: DepthClip::of(viewport),
        blend_constant: state.blend.constant,
        stencil: state.depth_stencil.stencil.unwrap_or_default().map(|face| StencilData {
            reference: face.reference.into(),
            read_mask: face.read_mask.into(),
            write_mask: face.write_mask.into(),
        }),
    }
}
