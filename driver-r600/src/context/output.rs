//! The targets, blending, and the depth and stencil tests.

use tepui_pipe::{BlendFactor, BlendOp, Compare, StencilFace};
use tepui_r600::registers::*;
use tepui_r600::{Chip, Generation};

use super::Context;
use super::draw::Call;
use crate::emit::Emit;
use crate::image;

fn has_dual_source(call: &Call<'_>) -> bool {
    call.pixel.interface.writes_second_color && call.state.blend.targets[0].reads_second_color()
}

impl Context {
    pub(super) fn bind_targets(&mut self, call: &Call<'_>) {
        let (framebuffer, dual_source) = (&call.state.framebuffer, has_dual_source(call));
        let is_new =
            self.stale.contains(tepui_pipe::Changed::FRAMEBUFFER) && self.bound.targets.as_ref() != Some(framebuffer);
        if is_new {
            self.barrier();
            self.bound.targets = Some(framebuffer.clone());
        }
        let was_dual = std::mem::replace(&mut self.bound.has_dual_source, dual_source);
        if std::mem::take(&mut self.must_retarget) || is_new || was_dual != dual_source {
            image::emit_targets(&mut self.commands, &self.shared.hardware, framebuffer, dual_source);
        }
    }

    pub(super) fn bind_blending(&mut self, call: &Call<'_>) {
        let (out, blend, pixel) = (&mut self.commands, &call.state.blend, &call.pixel.interface);
        let (mut target_mask, mut blended, mut rop) = (0, 0, rop3::COPY);
        let special_mode = call.special.and_then(|special| special.color_mode);
        for (index, (image, target)) in (0..).zip(call.state.framebuffer.colors.iter().zip(&blend.targets)) {
            let Some(format) = image.as_ref().map(|image| image.format()) else { continue };
            // Reading a second colour that is not exported hangs the card.
            let is_possible = !target.reads_second_color() || (index == 0 && has_dual_source(call));
            let control = target.functions_for(format).filter(|_| is_possible).map_or(0, |[color, alpha]| {
                fields!(
                    out.generation(),
                    CB_BLEND_CONTROL {
                        COLOR_SRCBLEND: factor(color.source),
                        COLOR_COMB_FCN: operation(color.op),
                        COLOR_DESTBLEND: factor(color.target),
                        ALPHA_SRCBLEND: factor(alpha.source),
                        ALPHA_COMB_FCN: operation(alpha.op),
                        ALPHA_DESTBLEND: factor(alpha.target),
                        SEPARATE_ALPHA_BLEND: 1,
                        ENABLE: 1
                    }
                )
            });
            // The very first chip has one function for all targets.
            if self.shared.hardware.chip != Chip::R600 {
                out.update(CB_BLEND_CONTROL.at(index), control);
            }
            if control != 0 && blended == 0 {
                out.update(CB_COMMON_BLEND_CONTROL, control);
            }
            blended |= u32::from(control != 0) << index;
            if pixel.written_targets >> index & 1 != 0 || special_mode.is_some() {
                target_mask |= u32::from(target.write_mask) << (4 * index);
            }
            if let Some(op) = target.logic_op_for(format, call.state.framebuffer.ignores_srgb) {
                rop = u32::from(op.0.reverse_bits() >> 4) * 0x11;
            }
        }
        let [normal, disabled] = match self.shared.hardware.is_evergreen() {
            true => [cb_mode::NORMAL, cb_mode::DISABLE],
            false => [special_op::NORMAL, special_op::DISABLE],
        };
        let mode = special_mode.unwrap_or(if target_mask == 0 { disabled } else { normal });
        update!(
            out,
            CB_COLOR_CONTROL {
                SPECIAL_OP: mode,
                MODE: mode,
                PER_MRT_BLEND: self.shared.hardware.chip != Chip::R600,
                TARGET_BLEND_ENABLE: blended,
                ROP3: rop
            }
        );
        out.update(CB_TARGET_MASK, target_mask);
        out.update(CB_SHADER_MASK, pixel.color_mask);
        self.bound.target_mask = target_mask;
        (0..).zip(blend.constant).for_each(|(index, value)| out.update_float(CB_BLEND_CONSTANT.at(index), value));
    }

    pub(super) fn bind_depth_stencil(&mut self, call: &Call<'_>) {
        let (out, framebuffer, tests) = (&mut self.commands, &call.state.framebuffer, &call.state.depth_stencil);
        let tests_depth = framebuffer.depth.is_some() && (tests.depth_compare != Compare::Always || tests.depth_write);
        let stencil = tests.stencil.filter(|_| framebuffer.stencil.is_some());
        // The card numbers comparisons and stencil operations as `pipe` does.
        let [front, back] = stencil.unwrap_or_default();
        update!(
            out,
            DB_DEPTH_CONTROL {
                Z_ENABLE: tests_depth,
                Z_WRITE_ENABLE: tests_depth && tests.depth_write,
                ZFUNC: tests.depth_compare,
                STENCIL_ENABLE: stencil.is_some(),
                BACKFACE_ENABLE: stencil.is_some(),
                STENCILFUNC: front.compare,
                STENCILFAIL: front.fail,
                STENCILZPASS: front.pass,
                STENCILZFAIL: front.depth_fail,
                STENCILFUNC_BF: back.compare,
                STENCILFAIL_BF: back.fail,
                STENCILZPASS_BF: back.pass,
                STENCILZFAIL_BF: back.depth_fail
            }
        );
        for (index, StencilFace { reference, read_mask, write_mask, .. }) in (0..).zip([front, back]) {
            update!(out, DB_STENCILREFMASK[index] { STENCILREF: reference, STENCILMASK: read_mask, STENCILWRITEMASK: write_mask });
        }

        let (generation, special) = (out.generation(), call.special.unwrap_or_default());
        let counts = call.special.is_none() && self.queries.count_samples();
        let control =
            fields!(generation, DB_RENDER_CONTROL { ZPASS_INCREMENT_DISABLE: !counts, PERFECT_ZPASS_COUNTS: counts });
        out.update(DB_RENDER_CONTROL, control | special.render_control);
        update!(
            out,
            DB_COUNT_CONTROL {
                ZPASS_INCREMENT_DISABLE: !counts,
                PERFECT_ZPASS_COUNTS: counts,
                SAMPLE_RATE: if counts { framebuffer.samples.max(1).ilog2() } else { 0 }
            }
        );
        // R600 chips hang if they shade samples with it.
        let has_hiz = image::has_htile(framebuffer) && (generation > Generation::R600 || framebuffer.samples == 1);
        // RV770 hangs with eight samples unless fewer tiles are in flight.
        let is_crowded = self.shared.hardware.chip == Chip::Rv770 && framebuffer.samples == 8;
        let overrides = fields!(
            generation,
            DB_RENDER_OVERRIDE {
                FORCE_HIZ_ENABLE: if self.shared.hardware.is_evergreen() || has_hiz {
                    force::OFF
                } else {
                    force::DISABLE
                },
                FORCE_HIS_ENABLE0: force::DISABLE,
                FORCE_HIS_ENABLE1: force::DISABLE,
                NOOP_CULL_DISABLE: counts,
                MAX_TILES_IN_DTT: if is_crowded { 6 } else { 0 }
            }
        );
        out.update(DB_RENDER_OVERRIDE, overrides | special.render_override);
    }
}

fn operation(op: BlendOp) -> u32 {
    match op {
        BlendOp::Add => blend_function::ADD,
        BlendOp::Subtract => blend_function::SRC_MINUS_DST,
        BlendOp::ReverseSubtract => blend_function::DST_MINUS_SRC,
        BlendOp::Min => blend_function::MIN,
        BlendOp::Max => blend_function::MAX,
    }
}

fn factor(factor: BlendFactor) -> u32 {
    use BlendFactor::*;
    use blend_factor::*;
    match factor {
        Zero => ZERO,
        One => ONE,
        SrcColor => SRC_COLOR,
        OneMinusSrcColor => ONE_MINUS_SRC_COLOR,
        SrcAlpha => SRC_ALPHA,
        OneMinusSrcAlpha => ONE_MINUS_SRC_ALPHA,
        DstColor => DST_COLOR,
        OneMinusDstColor => ONE_MINUS_DST_COLOR,
        DstAlpha => DST_ALPHA,
        OneMinusDstAlpha => ONE_MINUS_DST_ALPHA,
        ConstantColor => CONST_COLOR,
        OneMinusConstantColor => ONE_MINUS_CONST_COLOR,
        ConstantAlpha => CONST_ALPHA,
        OneMinusConstantAlpha => ONE_MINUS_CONST_ALPHA,
        SrcAlphaSaturate => SRC_ALPHA_SATURATE,
        SecondColor => SRC1_COLOR,
        OneMinusSecondColor => ONE_MINUS_SRC1_COLOR,
        SecondAlpha => SRC1_ALPHA,
        OneMinusSecondAlpha => ONE_MINUS_SRC1_ALPHA,
    }
}
