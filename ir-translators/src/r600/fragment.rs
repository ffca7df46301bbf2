//! A fragment shader's inputs and exports.
//!
//! Before Evergreen, the hardware interpolates each parameter into a register. From then on it gives barycentric
//! coordinates, and the shader does the rest.

use rustc_hash::FxHashMap;
use tepui_ir::{Input, Interpolation, Op, Output, Place, Shader};
use tepui_r600::backend::{Builder, Src};
use tepui_r600::{AluOp, ExportKind};

use super::select::Selector;
use super::varyings::PRIMITIVE_ID_SLOT;
use super::{Chip, CompiledShader, Options, Parameter, check_limit, is_evergreen, lower, not_built};
use crate::translator::Result;

const DEPTH_EXPORT: u16 = 61;
const MAX_COLOR_TARGETS: u8 = 8;
const MAX_INTERPOLANTS: usize = 32;
/// The channel of the facing's register that has the covered samples.
const COVERAGE: u8 = 2;
/// The channel of its own register in which the sample's number arrives.
const SAMPLE: u8 = 3;

#[derive(Clone, Debug, Default)]
pub struct FragmentShader {
    /// One for each `SPI_PS_INPUT_CNTL`. Before Evergreen, each arrives in the register of its index.
    pub interpolants: Vec<Interpolant>,
    /// From Evergreen on: the pairs of coordinates that arrive from R0 on, two channels each.
    pub barycentrics: Vec<Interpolation>,
    /// Where the window position arrives.
    pub position_gpr: Option<u8>,
    /// Where the facing arrives, in x, as a float that is positive for the front. From Evergreen on, the covered
    /// samples are in z.
    pub face_gpr: Option<u8>,
    /// Where the fixed-point position arrives, for the sample's number in it.
    pub sample_gpr: Option<u8>,
    /// Whether it must run once for each sample.
    pub shades_samples: bool,
    /// Whether an input is evaluated at each sample, as the position then is.
    pub interpolates_at_samples: bool,
    /// Four bits for each colour target that is exported: `CB_SHADER_MASK`.
    pub color_mask: u32,
    /// A bit for each of those that gets a colour. The others' exports are empty.
    pub written_targets: u8,
    /// Whether target 1 is exported as the second source of blending.
    pub writes_second_color: bool,
    pub writes_depth: bool,
    pub writes_stencil: bool,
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
        let places = [Place::Sample, Place::Center, Place::Centroid];
        let kinds = [places.map(Interpolation::Perspective), places.map(Interpolation::Linear)];
        let barycentrics: Vec<_> = kinds.into_iter().flatten().filter(is_needed).collect();
        let interpolates_at_samples =
            interpolants.iter().any(|each| kinds.iter().any(|kind| each.interpolation == kind[0]));
        let reads_mask = inputs.contains(&Input::SampleMask);
        // Earlier chips do not say which samples are covered, but a run for one sample has just that one.
        let shades_samples = interpolates_at_samples || reads_mask && !is_evergreen(chip);
        let reads_face = inputs.contains(&Input::FrontFacing) || reads_mask && is_evergreen(chip);
        let mut free = if is_evergreen(chip) { barycentrics.len().div_ceil(2) } else { interpolants.len() } as u8..;
        let position_gpr = inputs.iter().find(|input| matches!(input, Input::FragCoord(_))).and_then(|_| free.next());
        let face_gpr = reads_face.then(|| free.next()).flatten();
        let sample_gpr = (reads_mask && shades_samples).then(|| free.next()).flatten();
        Self {
            interpolants,
            barycentrics,
            position_gpr,
            face_gpr,
            sample_gpr,
            shades_samples,
            interpolates_at_samples,
            ..Self::default()
        }
    }

    fn receive(&self, b: &mut Builder, chip: Chip) -> FxHashMap<Input, Src> {
        let pair = |pair: usize| [0, 1].map(|chan| Src::from(b.input(pair as u8 / 2, pair as u8 % 2 * 2 + chan)));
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
        let covered = self.face_gpr.filter(|_| is_evergreen(chip)).map(|gpr| b.input(gpr, COVERAGE));
        let sample = self.sample_gpr.map(|gpr| b.input(gpr, SAMPLE).into());
        let own = sample.map(|sample| b.alu(AluOp::LshlInt, &[Src::literal(1), sample]));
        let mask = covered.into_iter().chain(own).reduce(|all, own| b.alu(AluOp::AndInt, &[all.into(), own.into()]));
        sources.extend(mask.map(|mask| (Input::SampleMask, mask.into())));
        let primitive = Input::Varying { slot: PRIMITIVE_ID_SLOT, interpolation: Interpolation::Flat };
        sources.extend(sources.get(&primitive).map(|&number| (Input::PrimitiveId, number)));
        sources
    }
}

pub(super) fn compile(
    mut shader: Shader,
    parameters: &[Parameter],
    has_geometry: bool,
    options: Options,
) -> Result<CompiledShader<FragmentShader>> {
    let chip = options.chip;
    let bindings = lower::shader_with(&mut shader, options, |shader, bindings| {
        lower::line_coverage(shader, bindings);
        Ok(())
    })?;
    let mut interface = FragmentShader::with_inputs(&shader.inputs, parameters, chip);
    let in_registers = [interface.position_gpr, interface.face_gpr, interface.sample_gpr]
        .into_iter()
        .flatten()
        .filter(|_| !is_evergreen(chip));
    check_limit(interface.interpolants.len() + in_registers.count(), MAX_INTERPOLANTS, "vectors of varyings")?;
    let mut selector = Selector::for_shader(&shader, bindings, chip, has_geometry);
    let sources = interface.receive(&mut selector.b, chip);
    let source = |input| {
        sources.get(input).copied().ok_or_else(|| not_built(chip, &format!("a fragment shader that reads {input:?}")))
    };
    let inputs = shader.inputs.iter().map(source).collect::<Result<Vec<_>>>()?;
    let outputs = selector.translate(&inputs)?.named(&shader.outputs);

    let broadcast = outputs.vector(|chan| Some(Output::BroadcastColor(chan)));
    let second = outputs.vector(|chan| Some(Output::SecondColor(chan)));
    let own = |target| {
        let own = outputs.vector(|component| Some(Output::Color { target, component }));
        own.or(broadcast.filter(|_| target < options.color_targets)).filter(|_| target != 1 || second.is_none())
    };
    let color = |target| {
        let [red, green, blue, alpha] = own(target).or(second.filter(|_| target == 1))?;
        Some([red, green, blue, if options.alpha_to_one { Src::ONE } else { alpha }])
    };
    // The card hangs if there is no colour, or a gap below the last.
    for target in 0..=(0..MAX_COLOR_TARGETS).rfind(|&target| color(target).is_some()).unwrap_or(0) {
        selector.b.export(ExportKind::Pixel, target.into(), color(target).unwrap_or([Src::UNDEFINED; 4]));
        interface.color_mask |= 0xf << (4 * target);
        interface.written_targets |= u8::from(own(target).is_some()) << target;
    }
    let depth = outputs.vector(|chan| Some(Output::Depth).filter(|_| chan == u8::from(options.depth_is_stencil)));
    if let Some(depth) = depth {
        selector.b.export(ExportKind::Pixel, DEPTH_EXPORT, depth);
    }

    interface.writes_second_color = second.is_some();
    interface.writes_depth = depth.is_some() && !options.depth_is_stencil;
    interface.writes_stencil = depth.is_some() && options.depth_is_stencil;
    let function = shader.module.main();
    function.body.for_each_inst(|inst| interface.kills |= function.insts[inst].op == Op::Discard);
    let (binary, bindings) = selector.finish()?;
    Ok(CompiledShader { binary, bindings, interface })
}
