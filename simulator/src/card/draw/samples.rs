//! Where the samples of a quad's four pixels lie, and which of them a shape covers.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::shape::{SUBPIXELS, Shape, Spot};
use super::{not_modelled, try_array};
use crate::card::{Fault, Registers};

pub const MAX_SAMPLES: usize = 8;

pub struct SamplePattern {
    pub count: usize,
    /// If not, a pixel's centre stands for all its samples.
    pub multisampled: bool,
    /// Whether the pixel shader runs for each sample.
    pub shades_samples: bool,
    /// By pixel of the quad and sample, from the pixel's centre.
    offsets: [[Spot; MAX_SAMPLES]; 4],
    masks: [u32; 4],
}

#[inline]
pub fn centre([x, y]: [i64; 2]) -> Spot {
    [x * SUBPIXELS + SUBPIXELS / 2, y * SUBPIXELS + SUBPIXELS / 2]
}

fn place_in_quad([x, y]: [i64; 2]) -> usize {
    (x & 1 | (y & 1) << 1) as usize
}

impl SamplePattern {
    pub fn new(registers: &Registers) -> Result<Self, Fault> {
        let generation = registers.generation();
        let exponent = registers.get(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES)?;
        let count = 1 << exponent;
        if count > MAX_SAMPLES {
            return Err(not_modelled(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES, exponent));
        }
        let multisampled = count > 1 && registers.flag(PA_SC_MODE_CNTL::MSAA_ENABLE)?;
        let offset = |pixel: usize, sample: usize| {
            if !multisampled || sample >= count {
                return Ok([0; 2]);
            }
            let (pixel, word) = (pixel as u32, sample as u32 / 4);
            let register = PA_SC_AA_SAMPLE_LOCS.at(match generation {
                Generation::R600 | Generation::R700 => word,
                Generation::Evergreen => pixel * count.div_ceil(4) as u32 + word,
                Generation::Cayman => pixel * 4 + word,
            });
            // Two signed nibbles, in sixteenths of a pixel.
            let both = (registers.get(register)? >> (sample % 4 * 8)) as i8;
            Ok([both << 4 >> 4, both >> 4].map(|sixteenths| i64::from(sixteenths) * SUBPIXELS / 16))
        };
        let mask = |pixel: usize| {
            let first_bit = pixel as u32 * if generation == Generation::Cayman { 16 } else { 8 };
            Ok(registers.get(PA_SC_AA_MASK.at(first_bit / 32))? >> (first_bit % 32) & ((1 << count) - 1))
        };
        let iterates = || -> Result<bool, Fault> {
            Ok(registers.flag(PA_SC_MODE_CNTL::PS_ITER_SAMPLE)? || registers.flag(PA_SC_MODE_CNTL_1::PS_ITER_SAMPLE)?)
        };
        Ok(Self {
            count,
            multisampled,
            shades_samples: multisampled && iterates()?,
            offsets: try_array(|pixel| try_array(|sample| offset(pixel, sample)))?,
            masks: try_array(mask)?,
        })
    }

    #[inline]
    pub fn spot(&self, pixel: [i64; 2], sample: usize) -> Spot {
        let ([x, y], [across, down]) = (centre(pixel), self.offsets[place_in_quad(pixel)][sample]);
        [x + across, y + down]
    }

    /// A bit for each sample.
    fn all(&self) -> u32 {
        (1 << self.count) - 1
    }

    #[inline]
    pub fn coverage(&self, shape: &Shape, pixel: [i64; 2]) -> u32 {
        match self.multisampled {
            true => (0..self.count).map(|sample| u32::from(shape.covers(self.spot(pixel, sample))) << sample).sum(),
            false => self.all() * u32::from(shape.covers(centre(pixel))),
        }
    }

    /// The samples that may be written.
    pub fn mask(&self, pixel: [i64; 2]) -> u32 {
        self.masks[place_in_quad(pixel)]
    }

    /// The first covered sample of a pixel that is covered in part, and otherwise its centre.
    pub fn centroid(&self, pixel: [i64; 2], coverage: u32) -> Spot {
        match coverage == 0 || coverage == self.all() {
            true => centre(pixel),
            false => self.spot(pixel, coverage.trailing_zeros() as usize),
        }
    }
}
