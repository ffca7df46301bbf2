//! Pairs a pixel shader's inputs with a vertex shader's parameters, by their semantics.

use tepui_r600::registers::*;

use super::exports::Vertex;
use super::{require, try_array};
use crate::card::{Fault, Registers};
use crate::shader::Parameter;

const ONE: u32 = 1f32.to_bits();
const MINUS_ONE: u32 = (-1f32).to_bits();
/// By `DEFAULT_VAL`.
const DEFAULTS: [[u32; 4]; 4] = [[0; 4], [0, 0, 0, ONE], [ONE, ONE, ONE, 0], [ONE; 4]];

#[derive(Default)]
pub struct Routing {
    inputs: Vec<Input>,
    /// What replaces each channel of a sprite's coordinates: its value at the top left, and its steps across and down.
    sprite: [Option<[u32; 3]>; 4],
}

struct Input {
    parameter: Option<usize>,
    default: [u32; 4],
    flat: bool,
    sprite: bool,
}

impl Routing {
    pub fn new(registers: &Registers) -> Result<Self, Fault> {
        use SPI_INTERP_CONTROL_0::*;
        use SPI_PS_INPUT_CNTL::*;
        let semantic = |index: u32| Ok(registers.get(SPI_VS_OUT_ID.at(index / 4))? >> (index % 4 * 8) & 0xff);
        let semantics = (0..=registers.get(SPI_VS_OUT_CONFIG::VS_EXPORT_COUNT)?).map(semantic);
        let semantics = semantics.collect::<Result<Vec<_>, Fault>>()?;
        let input = |index| {
            require(registers, &[(CYL_WRAP.at(index), 0)])?;
            let wanted = registers.get(SEMANTIC.at(index))?;
            Ok(Input {
                parameter: semantics.iter().position(|&semantic| semantic == wanted),
                default: DEFAULTS[registers.get(DEFAULT_VAL.at(index))? as usize],
                flat: registers.flag(FLAT_SHADE.at(index))? && registers.flag(FLAT_SHADE_ENA)?,
                sprite: registers.flag(PT_SPRITE_TEX.at(index))? && registers.flag(PNT_SPRITE_ENA)?,
            })
        };
        let overrides = [PNT_SPRITE_OVRD_X, PNT_SPRITE_OVRD_Y, PNT_SPRITE_OVRD_Z, PNT_SPRITE_OVRD_W];
        let sprite = try_array(|channel| {
            Ok(match registers.get(overrides[channel])? {
                0 => Some([0, 0, 0]),
                1 => Some([ONE, 0, 0]),
                2 => Some([0, ONE, 0]),
                3 if registers.flag(PNT_SPRITE_TOP_1)? => Some([ONE, 0, MINUS_ONE]),
                3 => Some([0, 0, ONE]),
                _ => None,
            })
        })?;
        let inputs = (0..registers.get(SPI_PS_IN_CONTROL_0::NUM_INTERP)?).map(input).collect::<Result<_, Fault>>()?;
        Ok(Self { inputs, sprite })
    }

    pub fn parameters(&self, vertices: [&Vertex; 3], provoking: &Vertex, is_point: bool) -> Vec<Parameter> {
        let parameter = |input: &Input| {
            let of = |vertex: &Vertex| input.parameter.map_or(input.default, |index| vertex.parameters[index]);
            let [first, second, third] = vertices.map(of);
            let step = |to: [u32; 4]| {
                [0, 1, 2, 3].map(|channel| (f32::from_bits(to[channel]) - f32::from_bits(first[channel])).to_bits())
            };
            let mut parameter = match (input.flat, is_point) {
                (true, _) => [of(provoking), [0; 4], [0; 4]],
                (false, true) => [first, [0; 4], [0; 4]],
                (false, false) => [first, step(second), step(third)],
            };
            for (channel, parts) in self.sprite.iter().enumerate().filter(|_| is_point && input.sprite) {
                for (vector, &part) in parameter.iter_mut().zip(parts.iter().flatten()) {
                    vector[channel] = part;
                }
            }
            parameter
        };
        self.inputs.iter().map(parameter).collect()
    }
}
