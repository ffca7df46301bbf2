//! A fragment shader's inputs and exports.
//!
//! Before Evergreen, the hardware interpolates each parameter into a register. From then on it gives barycentric
//! coordinates, and the shader does the rest.

use rustc_hash::FxHashMap;
use tepui_ir::{Input, Interpolation, Op, Output, Shader};
use tepui_r600::backend::{Builder, Src};
use tepui_r600::{AluOp, ExportKind};

use super::select::Selector;
use super::{Chip, CompiledShader, Options, Parameter, check_limit, is_evergreen, lower, not_built};
use crate::translator::Result;

const DEPTH_EXPORT: u16 = 61;
const MAX_COLOR_TARGETS: u8 = 8;
const MAX_INTERPOLANTS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct FragmentShader {
    /// One for each `SPI_PS_INPUT_CNTL`. Before Evergreen, each arrives in the register of its index.
    pub interpolants: Vec<Interpolant>,
    /// From Evergreen on: the pairs of coordinates that arrive in R0, two channels each.
    pub barycentrics: Vec<Interpolation>,
    /// Where the window position arrives.
    pub position_gpr: Option<u8>,
    /// Where the facing arrives, in x, as a float that is positive for the front.
    pub face_gpr: Option<u8>,
    /// Four bits for each colour target that is exported: `CB_SHADER_MASK`.
    pub color_mask: u32,
    /// A bit for each of those that gets a colour. The others' exports are empty.
    pub written_targets: u8,
    pub writes_depth: bool,
    pub kills: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interpolant {
    pub source: ParameterSource,
    pub interpolation: Interpolation,
    /// What each channel holds.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterSource {
    /// The vertex shader's parameter with this index.
    Vertex(u8),
    PointSprite,
}

impl FragmentShader {
    fn with_inputs(inputs: &[Input], parameters: &[Parameter], chip: Chip) -> Self {
        let varyings = (0..).zip(parameters).filter_map(|(index, parameter)| {
            let interpolation = parameter.interpolation?;
            let inputs = parameter.slots.iter().map(|&slot| Input::Varying { slot, interpolation }).collect();
            Some(Interpolant { source: ParameterSource::Vertex(index), interpolation, inputs })
        });
        let sprite = inputs.iter().any(|input| matches!(input, Input::PointCoord(_))).then(|| Interpolant {
            source: ParameterSource::PointSprite,
            interpolation: Interpolation::SMOOTH,
            inputs: vec![Input::PointCoord(0), Input::PointCoord(1)],
        });
        let interpolants: Vec<_> = varyings.chain(sprite).collect();
        let is_needed = |kind: &_| is_evergreen(chip) && interpolants.iter().any(|each| each.interpolation == *kind);
        let barycentrics: Vec<_> = [Interpolation::SMOOTH, Interpolation::Perspective(tepui_ir::Place::Centroid)]
            .into_iter()
            .filter(is_needed)
            .collect();
        let mut free = if is_evergreen(chip) { barycentrics.len().div_ceil(2) } else { interpolants.len() } as u8..;
        let position_gpr = inputs.iter().find(|input| matches!(input, Input::FragCoord(_))).and_then(|_| free.next());
        let face_gpr = inputs.iter().find(|&&input| input == Input::FrontFacing).and_then(|_| free.next());
        Self { interpolants, barycentrics, position_gpr, face_gpr, ..Self::default() }
    }

    fn receive(&self, b: &mut Builder, chip: Chip) -> FxHashMap<Input, Src> {
        let pair = |pair: usize| [0, 1].map(|chan| Src::from(b.input(0, 2 * pair as u8 + chan)));
        let pairs: FxHashMap<_, _> = self.barycentrics.iter().zip((0..self.barycentrics.len()).map(pair)).collect();
        let mut sources = FxHashMap::default();
        for (index, interpolant) in (0..).zip(&self.interpolants) {
            let smooth = pairs.get(&interpolant.interpolation).map(|&pair| b.interpolate(index, pair));
            for (chan, &input) in (0..).zip(&interpolant.inputs) {
                let reg = match smooth {
                    Some(channels) => channels[usize::from(chan)],
                    None if is_evergreen(chip) => b.flat(index, chan),
                    None => b.input(index, chan),
                };
                sources.insert(input, reg.into());
            }
        }
        if let Some(gpr) = self.position_gpr {
            let [x, y, z, w] = [0, 1, 2, 3].map(|chan| b.input(gpr, chan));
            let coords = [x, y, z, b.alu(AluOp::RecipIeee, &[w.into()])];
            sources.extend((0..).map(Input::FragCoord).zip(coords.map(Src::from)));
        }
        if let Some(gpr) = self.face_gpr {
            let face = b.input(gpr, 0).into();
            sources.insert(Input::FrontFacing, b.alu(AluOp::SetgtDx10, &[face, Src::float(0.0)]).into());
        }
        sources
    }
}

pub(super) fn compile(
    mut shader: Shader,
    parameters: &[Parameter],
    options: Options,
) -> Result<CompiledShader<FragmentShader>> {
    let (chip, bindings) = (options.chip, lower::shader(&mut shader, options)?);
    let mut interface = FragmentShader::with_inputs(&shader.inputs, parameters, chip);
    check_limit(interface.interpolants.len(), MAX_INTERPOLANTS, "vectors of varyings")?;
    let mut selector = Selector::for_shader(&shader, bindings, chip);
    let sources = interface.receive(&mut selector.b, chip);
    let source = |input| {
        sources.get(input).copied().ok_or_else(|| not_built(chip, &format!("a fragment shader that reads {input:?}")))
    };
    let inputs = shader.inputs.iter().map(source).collect::<Result<Vec<_>>>()?;
    let outputs = selector.translate(&inputs)?.named(&shader.outputs);

    let broadcast = outputs.vector(|chan| Some(Output::BroadcastColor(chan)));
    let color = |target| {
        let own = outputs.vector(|component| Some(Output::Color { target, component }));
        own.or(broadcast.filter(|_| target < options.color_targets))
    };
    // The card hangs if there is no colour, or a gap below the last.
    for target in 0..=(0..MAX_COLOR_TARGETS).rfind(|&target| color(target).is_some()).unwrap_or(0) {
        selector.export(ExportKind::Pixel, target.into(), color(target));
        interface.color_mask |= 0xf << (4 * target);
        interface.written_targets |= u8::from(color(target).is_some()) << target;
    }
    let depth = outputs.vector(|chan| Some(Output::Depth).filter(|_| chan == 0));
    if depth.is_some() {
        selector.export(ExportKind::Pixel, DEPTH_EXPORT, depth);
    }

    interface.writes_depth = depth.is_some();
    let function = shader.module.main();
    function.body.for_each_inst(|inst| interface.kills |= function.insts[inst].op == Op::Discard);
    let (binary, bindings) = selector.finish()?;
    Ok(CompiledShader { binary, bindings, interface })
}
