//! Blends a fragment's colour with what the target holds.

use tepui_ir::Val;
use tepui_pipe::format::Numeric;
use tepui_pipe::{BlendFactor, BlendFunction, BlendOp, Format, LogicOp};

use crate::codegen::pixel::{Rgba, ones};

struct Inputs<'b> {
    second: Rgba<'b>,
    source: Rgba<'b>,
    target: Rgba<'b>,
    constant: Rgba<'b>,
}

pub fn blend<'b>(
    format: Format,
    functions: [BlendFunction; 2],
    [source, second]: [Rgba<'b>; 2],
    target: Rgba<'b>,
    constant: Rgba<'b>,
) -> Rgba<'b> {
    let clamp = |value: Val<'b>| match format.info().numeric {
        Numeric::Unorm | Numeric::Srgb => value.saturate(),
        Numeric::Snorm => value.clamp(-1.0, 1.0),
        _ => value,
    };
    let inputs = Inputs { source: source.map(clamp), second: second.map(clamp), target, constant: constant.map(clamp) };
    std::array::from_fn(|component| inputs.combine(functions[component / 3], component))
}

/// Applies a logical operation to the channels of a packed pixel that are written.
pub fn combine_bits<'b>(format: Format, LogicOp(table): LogicOp, write_mask: u8, new: &mut [Val<'b>], old: &[Val<'b>]) {
    let info = format.info();
    if matches!(info.numeric, Numeric::Float | Numeric::SharedExponent | Numeric::Srgb) {
        return;
    }
    let mut written = [0u32; 4];
    for (index, channel) in info.channels.iter().enumerate() {
        if info.component_of(index).is_some_and(|component| write_mask >> component & 1 != 0) {
            written[usize::from(channel.shift / 32)] |= ones(channel.bits) << (channel.shift % 32);
        }
    }
    for ((word, &target), written) in new.iter_mut().zip(old).zip(written) {
        let source = *word;
        let terms = [source & target, source & !target, !source & target, !(source | target)];
        let result = (0..4).filter(|bit| table >> bit & 1 != 0).fold(source.like(0), |all, bit| all | terms[bit]);
        *word = (result & written) | (source & !written);
    }
}

impl<'b> Inputs<'b> {
    fn combine(&self, function: BlendFunction, component: usize) -> Val<'b> {
        let source = (self.source[component], function.source);
        let target = (self.target[component], function.target);
        let ((first, first_factor), (second, second_factor)) = match function.op {
            BlendOp::Min => return source.0.min(target.0),
            BlendOp::Max => return source.0.max(target.0),
            BlendOp::Add => (source, target),
            BlendOp::Subtract => (source, (-target.0, target.1)),
            BlendOp::ReverseSubtract => ((-source.0, source.1), target),
        };
        // A term whose factor is zero drops out, even if it is infinite.
        match (self.factor(first_factor, component), self.factor(second_factor, component)) {
            (Some(first_factor), Some(second_factor)) => second.fma(second_factor, first * first_factor),
            (Some(factor), None) => first * factor,
            (None, Some(factor)) => second * factor,
            (None, None) => first.like(0.0),
        }
    }

    fn factor(&self, factor: BlendFactor, component: usize) -> Option<Val<'b>> {
        let Self { source, second, target, constant } = self;
        Some(match factor {
            BlendFactor::Zero => return None,
            BlendFactor::SrcAlphaSaturate if component < 3 => source[3].min(1.0 - target[3]),
            BlendFactor::One | BlendFactor::SrcAlphaSaturate => source[0].like(1.0),
            BlendFactor::SrcColor => source[component],
            BlendFactor::OneMinusSrcColor => 1.0 - source[component],
            BlendFactor::SrcAlpha => source[3],
            BlendFactor::OneMinusSrcAlpha => 1.0 - source[3],
            BlendFactor::DstColor => target[component],
            BlendFactor::OneMinusDstColor => 1.0 - target[component],
            BlendFactor::DstAlpha => target[3],
            BlendFactor::OneMinusDstAlpha => 1.0 - target[3],
            BlendFactor::ConstantColor => constant[component],
            BlendFactor::OneMinusConstantColor => 1.0 - constant[component],
            BlendFactor::ConstantAlpha => constant[3],
            BlendFactor::OneMinusConstantAlpha => 1.0 - constant[3],
            BlendFactor::SecondColor => second[component],
            BlendFactor::OneMinusSecondColor => 1.0 - second[component],
            BlendFactor::SecondAlpha => second[3],
            BlendFactor::OneMinusSecondAlpha => 1.0 - second[3],
        })
    }
}
