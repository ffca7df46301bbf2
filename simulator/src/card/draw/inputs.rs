//! What a pixel shader finds in its registers. Before Evergreen its inputs come interpolated; later it gets
//! barycentric coordinates, and does that itself.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::quad::{Quad, pixel_at};
use super::require;
use super::samples::{SamplePattern, centre};
use super::shape::{SUBPIXELS, Spot};
use crate::card::{Fault, Registers};
use crate::shader::Wavefront;

/// The channel of the facing's register that has the covered samples, from Evergreen on.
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
    provides_z: bool,
    provides_coverage: bool,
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

    #[inline]
    fn spot(self, quad: &Quad, pixel: usize, pattern: &SamplePattern) -> Spot {
        let at = pixel_at(quad.origin, pixel);
        match (self, quad.sample) {
            (Self::Sample | Self::Centroid, Some(sample)) => pattern.spot(at, sample),
            (Self::Centroid, None) => pattern.centroid(at, quad.covered[pixel]),
            _ => centre(at),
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
        let interpolated = (0..count).map(interpolated).collect::<Result<Vec<_>, Fault>>()?;
        for interpolator in interpolated.iter().flatten().chain(&barycentrics) {
            let gradients = if interpolator.linear { LINEAR_GRADIENT_ENA } else { PERSP_GRADIENT_ENA };
            if !registers.flag(gradients)? {
                return Err(Fault::Invalid(format!("an input needs {gradients}, which is off")));
            }
        }
        Ok(Self {
            interpolated,
            provides_z: registers.flag(SPI_INPUT_Z::PROVIDE_Z_TO_SPI)?,
            provides_coverage: registers.generation() >= Generation::Evergreen,
            barycentrics,
            position: gpr(POSITION_ENA, POSITION_ADDR)?.map(|gpr| (gpr, location)),
            facing: gpr(FRONT_FACE_ENA, FRONT_FACE_ADDR)?.map(|gpr| Facing { gpr, channel, values }),
            fixed_position: gpr(FIXED_PT_POSITION_ENA, FIXED_PT_POSITION_ADDR)?,
        })
    }

    pub fn load(
        &self,
        wave: &mut Wavefront,
        first_lane: usize,
        quad: &Quad,
        pattern: &SamplePattern,
    ) -> Result<(), Fault> {
        let (primitive, planes) = (&*quad.primitive, &quad.primitive.planes);
        let spots = |location: Location| each_pixel(|pixel| location.spot(quad, pixel, pattern));
        let weights = |by: Interpolator| {
            let spots = spots(by.location);
            each_pixel(|pixel| planes.weights(spots[pixel], by.linear))
        };
        let mut set = |gpr, channel, values: [u32; 4]| wave.set_lanes(gpr, channel, first_lane, &values);
        for (index, &interpolator) in (0..).zip(&self.barycentrics) {
            let weights = weights(interpolator);
            for part in 0..2 {
                set(index / 2, index % 2 * 2 + part, each_pixel(|pixel| weights[pixel][usize::from(part)].to_bits()))?;
            }
        }
        for ((gpr, interpolator), parameter) in (0..).zip(&self.interpolated).zip(&primitive.parameters) {
            let weights = interpolator.map(weights);
            for (channel, &first) in parameter[0].iter().enumerate() {
                let part = |part: usize| f32::from_bits(parameter[part][channel]);
                let value = |[i, j]: [f32; 2]| (part(0) + i * part(1) + j * part(2)).to_bits();
                set(
                    gpr,
                    channel as u8,
                    weights.map_or([first; 4], |weights| each_pixel(|pixel| value(weights[pixel]))),
                )?;
            }
        }
        if let Some((gpr, location)) = self.position {
            let spots = spots(location);
            for axis in 0..2 {
                set(gpr, axis as u8, spots.map(|spot| (spot[axis] as f32 / SUBPIXELS as f32).to_bits()))?;
            }
            if self.provides_z {
                set(gpr, 2, spots.map(|spot| planes.z(spot).to_bits()))?;
            }
            set(gpr, 3, spots.map(|spot| planes.w(spot).to_bits()))?;
        }
        let at = |pixel| pixel_at(quad.origin, pixel);
        if let Some(Facing { gpr, channel, values }) = self.facing {
            if self.provides_coverage {
                set(gpr, COVERAGE_CHANNEL, each_pixel(|pixel| quad.covered[pixel] & pattern.mask(at(pixel))))?;
            }
            set(gpr, channel, [values[usize::from(primitive.front)]; 4])?;
        }
        if let Some(gpr) = self.fixed_position {
            (0..2).try_for_each(|axis| set(gpr, axis as u8, each_pixel(|pixel| at(pixel)[axis] as u32)))?;
            set(gpr, 3, [quad.sample.unwrap_or(0) as u32; 4])?;
        }
        Ok(())
    }
}

/// Unlike `std::array::from_fn`, it is always inlined.
#[inline(always)]
fn each_pixel<T>(value: impl Fn(usize) -> T) -> [T; 4] {
    [value(0), value(1), value(2), value(3)]
}
