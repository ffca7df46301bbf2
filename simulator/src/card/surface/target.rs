//! The surface that one set of `CB_COLOR_*` registers describes.

use tepui_pipe::format::Numeric;
use tepui_r600::registers::*;

use super::{Banking, Channel, Codec, Order, Surface, Tiling};
use crate::card::{Board, Fault, Registers};

/// For formats of one to four channels and each `COMP_SWAP`, the component that each channel holds.
const SWAPS: [[&[usize]; 4]; 4] = [
    [&[0], &[1], &[2], &[3]],
    [&[0, 1], &[0, 3], &[1, 0], &[3, 0]],
    [&[0, 1, 2], &[0, 1, 3], &[2, 1, 0], &[3, 1, 0]],
    [&[0, 1, 2, 3], &[2, 1, 0, 3], &[3, 2, 1, 0], &[3, 0, 1, 2]],
];

pub struct ColorSurface {
    pub surface: Surface,
    pub codec: Codec,
    /// Which of red, green, blue and alpha each channel holds.
    pub components: &'static [usize],
    pub banking: Banking,
    pub first_slice: u32,
    pub last_slice: u32,
}

impl ColorSurface {
    pub fn new(board: &Board, registers: &Registers, index: u32, samples: u32) -> Result<Self, Fault> {
        let get = |field: Field| registers.get(field.at(index));
        if get(CB_COLOR_INFO::ENDIAN)? != 0 {
            return Err(Fault::not_modelled(CB_COLOR_INFO::ENDIAN.at(index)));
        }
        let format = get(CB_COLOR_INFO::FORMAT)?;
        let numeric = match get(CB_COLOR_INFO::NUMBER_TYPE)? {
            number_type::UNORM | number_type::FLOAT => Numeric::Unorm,
            number_type::SNORM => Numeric::Snorm,
            number_type::UINT => Numeric::Uint,
            number_type::SINT => Numeric::Sint,
            number_type::SRGB => Numeric::Srgb,
            _ => return Err(Fault::not_modelled("colour buffers of scaled integers")),
        };
        let swap = get(CB_COLOR_INFO::COMP_SWAP)? as usize;
        let codec = Codec::new(format, |channel, bits, count| match numeric {
            _ if Codec::is_depth_stencil(format) && bits == 8 => Numeric::Uint,
            _ if Codec::is_depth_stencil(format) => Numeric::Unorm,
            Numeric::Srgb if SWAPS[count - 1][swap][channel] == 3 => Numeric::Unorm,
            _ => numeric,
        })?;

        let non_display = get(CB_COLOR_ATTRIB::NON_DISP_TILING_ORDER)? != 0;
        let banking = Banking {
            banks: get(CB_COLOR_ATTRIB::NUM_BANKS)?,
            width: get(CB_COLOR_ATTRIB::BANK_WIDTH)?,
            height: get(CB_COLOR_ATTRIB::BANK_HEIGHT)?,
            aspect: get(CB_COLOR_ATTRIB::MACRO_TILE_ASPECT)?,
            split: get(CB_COLOR_ATTRIB::TILE_SPLIT)?,
        };
        let pitch = (get(CB_COLOR_PITCH::PITCH_TILE_MAX)? + 1) * 8;
        let tiles = get(CB_COLOR_PITCH::SLICE_TILE_MAX)? + get(CB_COLOR_SLICE::SLICE_TILE_MAX)? + 1;
        let surface = Surface {
            pitch,
            height: tiles * 64 / pitch,
            bytes: codec.bytes,
            samples,
            order: if non_display { Order::NonDisplay } else { Order::Display },
            tiling: Tiling::new(board, get(CB_COLOR_INFO::ARRAY_MODE)?, banking)?,
        };
        Ok(Self {
            surface: surface.checked(CB_COLOR_BASE.at(index))?,
            components: SWAPS[codec.channels.len() - 1][swap],
            codec,
            banking,
            first_slice: get(CB_COLOR_VIEW::SLICE_START)?,
            last_slice: get(CB_COLOR_VIEW::SLICE_MAX)?,
        })
    }

    /// Red, green, blue and alpha, as floats' bits or integers.
    #[inline]
    pub fn decode(&self, element: u128) -> [u32; 4] {
        let mut color = [0, 0, 0, self.codec.channels[0].numeric.one()];
        for (channel, &component) in self.codec.channels.iter().zip(self.components) {
            color[component] = channel.get(element);
        }
        color
    }

    #[inline]
    pub fn encode(&self, color: [u32; 4]) -> u128 {
        if let (true, &[x, y, z, w]) = (self.codec.is_rgba8, self.components) {
            let byte = |component: usize| Channel::new(8, Numeric::Unorm).pack(color[component]);
            return (byte(x) | byte(y) << 8 | byte(z) << 16 | byte(w) << 24).into();
        }
        let channels = self.codec.channels.iter().zip(self.components);
        channels.fold(0, |element, (channel, &from)| element | u128::from(channel.pack(color[from])) << channel.shift)
    }

    /// The bits of an element that hold these components, of which red is the lowest bit.
    pub fn mask(&self, components: u32) -> u128 {
        let channels = self.codec.channels.iter().zip(self.components);
        channels.filter(|(_, component)| components >> **component & 1 != 0).map(|(channel, _)| channel.mask()).sum()
    }
}
