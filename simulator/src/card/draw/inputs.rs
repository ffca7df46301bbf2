//! What a pixel shader finds in its registers. Before Evergreen its inputs come interpolated; later it gets
//! barycentric coordinates, and does that itself.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::pixel::Pixel;
use super::require;
use super::samples::{SamplePattern, centre};
use super::shape::{SUBPIXELS, Spot};
use crate::card::{Fault, Registers};
use crate::shader::Wavefront;

/// The channel of the facing's register that has the covered samples.
const COVERAGE_CHANNEL: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Location {
    Centre,
    Centroid,
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Interpolator {
    location: Location,
    linear: bool,
}

pub struct Inputs {
    /// For each GPR from R0 on. `None` is flat.
    interpolated: Vec<Option<Interpolator>>,
    /// Two to a GPR, from R0 on.
    barycentrics: Vec<Interpolator>,
    position: Option<(u8, Location)>,
    facing: Option<Facing>,
    /// The pixel's position in integers, with the sample's number in w.
    fixed_position: Option<u8>,
}

#[derive(Clone, Copy)]
struct Facing {
    gpr: u8,
    channel: u8,
    /// For the back and for the front.
    values: [u32; 2],
}

impl Location {
    fn new(registers: &Registers, centroid: Field, sample: Field) -> Result<Self, Fault> {
        Ok(match (registers.flag(sample)?, registers.flag(centroid)?) {
            (true, _) => Self::Sample,
            (false, true) => Self::Centroid,
            (false, false) => Self::Centre,
        })
    }

    fn spot(self, pixel: &Pixel, pattern: &SamplePattern) -> Spot {
        match (self, pixel.sample) {
            (Self::Sample | Self::Centroid, Some(sample)) => pattern.spot(pixel.at, sample),
            (Self::Centroid, None) => pattern.centroid(pixel.at, pixel.covered),
            _ => centre(pixel.at),
        }
    }
}

impl Inputs {
    pub fn new(registers: &Registers) -> Result<Self, Fault> {
        use {SPI_BARYC_CNTL::*, SPI_PS_IN_CONTROL_0::*, SPI_PS_IN_CONTROL_1::*, SPI_PS_INPUT_CNTL::*};
        let unmodelled =
            [PARAM_GEN, GEN_INDEX_PIX, PERSP_PULL_MODEL_ENA, SPI_PS_IN_CONTROL_2.into(), SPI_FOG_CNTL.into()];
        require(registers, &unmodelled.map(|field| (field, 0)))?;
        let interpolated = |index| {
            let location = Location::new(registers, SEL_CENTROID.at(index), SEL_SAMPLE.at(index))?;
            let flat = registers.flag(FLAT_SHADE.at(index))?
                && registers.flag(SPI_INTERP_CONTROL_0::FLAT_SHADE_ENA)?
                && !registers.flag(PT_SPRITE_TEX.at(index))?;
            Ok((!flat).then_some(Interpolator { location, linear: registers.flag(SEL_LINEAR.at(index))? }))
        };
        let count = if registers.generation() < Generation::Evergreen { registers.get(NUM_INTERP)? } else { 0 };
        let mut barycentrics = Vec::new();
        for (linear, enables) in [
            (false, [PERSP_SAMPLE_ENA, PERSP_CENTER_ENA, PERSP_CENTROID_ENA]),
            (true, [LINEAR_SAMPLE_ENA, LINEAR_CENTER_ENA, LINEAR_CENTROID_ENA]),
        ] {
            for (enable, location) in enables.into_iter().zip([Location::Sample, Location::Centre, Location::Centroid])
            {
                barycentrics.extend(registers.flag(enable)?.then_some(Interpolator { location, linear }));
            }
        }
        let gpr = |enable, address| -> Result<_, Fault> {
            Ok(registers.flag(enable)?.then_some(registers.get(address)? as u8))
        };
        let location = Location::new(registers, POSITION_CENTROID, POSITION_SAMPLE)?;
        let channel = registers.get(FRONT_FACE_CHAN)? as u8;
        let values = if registers.flag(FRONT_FACE_ALL_BITS)? { [0, 1] } else { [-1.0, 1.0].map(f32::to_bits) };
        Ok(Self {
            interpolated: (0..count).map(interpolated).collect::<Result<_, Fault>>()?,
            barycentrics,
            position: gpr(POSITION_ENA, POSITION_ADDR)?.map(|gpr| (gpr, location)),
            facing: gpr(FRONT_FACE_ENA, FRONT_FACE_ADDR)?.map(|gpr| Facing { gpr, channel, values }),
            fixed_position: gpr(FIXED_PT_POSITION_ENA, FIXED_PT_POSITION_ADDR)?,
        })
    }

    pub fn load(&self, wave: &mut Wavefront, lane: usize, pixel: &Pixel, pattern: &SamplePattern) -> Result<(), Fault> {
        let primitive = &*pixel.primitive;
        let weights = |by: Interpolator| primitive.planes.weights(by.location.spot(pixel, pattern), by.linear);
        let mut set = |gpr, first_channel: u8, values: &[u32]| {
            (first_channel..).zip(values).try_for_each(|(channel, &bits)| wave.set(gpr, channel, lane, bits))
        };
        for (index, &interpolator) in (0..).zip(&self.barycentrics) {
            set(index / 2, index % 2 * 2, &weights(interpolator).map(f32::to_bits))?;
        }
        for ((gpr, interpolator), parameter) in (0..).zip(&self.interpolated).zip(&primitive.parameters) {
            let value = interpolator.map(weights).map_or(parameter[0], |[i, j]| {
                [0, 1, 2, 3].map(|channel| {
                    let [first, to_second, to_third] = parameter.map(|vector| f32::from_bits(vector[channel]));
                    (first + i * to_second + j * to_third).to_bits()
                })
            });
            set(gpr, 0, &value)?;
        }
        if let Some((gpr, location)) = self.position {
            let spot = location.spot(pixel, pattern);
            let [x, y] = spot.map(|at| at as f32 / SUBPIXELS as f32);
            set(gpr, 0, &[x, y, primitive.planes.z(spot), primitive.planes.w(spot)].map(f32::to_bits))?;
        }
        if let Some(Facing { gpr, channel, values }) = self.facing {
            set(gpr, COVERAGE_CHANNEL, &[pixel.covered & pattern.mask(pixel.at)])?;
            set(gpr, channel, &[values[usize::from(primitive.front)]])?;
        }
        if let Some(gpr) = self.fixed_position {
            set(gpr, 0, &pixel.at.map(|at| at as u32))?;
            set(gpr, 3, &[pixel.sample.unwrap_or(0) as u32])?;
        }
        Ok(())
    }
}
