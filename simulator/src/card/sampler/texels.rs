//! From a resource's elements to the four components that a lookup gives.

use tepui_pipe::format::Numeric;
use tepui_r600::Generation;
use tepui_r600::registers::*;

use crate::card::surface::{Blocks, Channel, Codec, load};
use crate::card::{Fault, Registers};

enum Elements {
    Single(Codec),
    Blocks(Blocks),
}

pub struct Texels {
    elements: Elements,
    /// For each component, a channel, or 4 and 5 for zero and one.
    selects: [usize; 4],
    one: u32,
    /// Evergreen's borders of integers are given as fractions of the channel's range.
    scales_integer_borders: bool,
}

impl Texels {
    pub fn new(registers: &Registers, slot: u32) -> Result<Self, Fault> {
        use SQ_TEX_RESOURCE_WORD4::*;
        let get = |field: Field| registers.get(field.at(slot));
        let signs = [get(FORMAT_COMP_X)?, get(FORMAT_COMP_Y)?, get(FORMAT_COMP_Z)?, get(FORMAT_COMP_W)?];
        let (number_format, degamma) = (get(NUM_FORMAT_ALL)?, get(FORCE_DEGAMMA)? != 0);
        if get(ENDIAN_SWAP)? != 0 || number_format > 1 || signs.iter().any(|&sign| sign > 1) {
            return Err(Fault::not_modelled("textures that are swapped, scaled or biased"));
        }
        let numeric = |channel: usize| match (number_format, signs[channel]) {
            (0, 0) if degamma && channel < 3 => Numeric::Srgb,
            (0, 0) => Numeric::Unorm,
            (0, _) => Numeric::Snorm,
            (_, 0) => Numeric::Uint,
            _ => Numeric::Sint,
        };
        let format = get(SQ_TEX_RESOURCE_WORD1::DATA_FORMAT)? | get(SQ_TEX_RESOURCE_WORD7::DATA_FORMAT)?;
        let elements = match Blocks::new(format, numeric(0)) {
            Some(blocks) => Elements::Blocks(blocks),
            None => Elements::Single(Codec::new(format, |channel, _, _| numeric(channel))?),
        };
        let selects = [get(DST_SEL_X)?, get(DST_SEL_Y)?, get(DST_SEL_Z)?, get(DST_SEL_W)?];
        if let Some(&select) = selects.iter().find(|&&select| select > 5) {
            return Err(Fault::invalid("a DST_SEL of SQ_TEX_RESOURCE_WORD4", select));
        }
        Ok(Self {
            elements,
            selects: selects.map(|select| select as usize),
            one: numeric(0).one(),
            scales_integer_borders: registers.generation() == Generation::Evergreen,
        })
    }

    /// The texels of an element, and its bytes.
    pub fn element(&self) -> ([u32; 2], u32) {
        match &self.elements {
            Elements::Single(codec) => ([1, 1], codec.bytes),
            Elements::Blocks(blocks) => (blocks.size(), blocks.bytes()),
        }
    }

    pub fn is_integer(&self) -> bool {
        self.one == 1
    }

    pub fn is_constant(&self, component: usize) -> bool {
        self.selects[component] >= 4
    }

    /// A depth with the range and the precision of the texels that it is compared with.
    pub fn as_stored(&self, depth: f32) -> f32 {
        let channel = (0..4).find_map(|component| self.channel(component));
        channel.map_or(depth, |channel| f32::from_bits(channel.unpack(channel.pack(depth.to_bits()))))
    }

    /// `None` if the component is a constant.
    fn channel(&self, component: usize) -> Option<Channel> {
        let select = Some(self.selects[component]).filter(|&select| select < 4)?;
        Some(match &self.elements {
            Elements::Single(codec) => codec.channels[select.min(codec.channels.len() - 1)],
            Elements::Blocks(blocks) => blocks.channel(),
        })
    }

    #[inline]
    pub fn select(&self, [x, y, z, w]: [u32; 4]) -> [u32; 4] {
        let choices = [x, y, z, w, 0, self.one];
        let [red, green, blue, alpha] = self.selects;
        [choices[red], choices[green], choices[blue], choices[alpha]]
    }

    /// Of the element that holds the texel at `x` and `y`.
    #[inline]
    pub fn decode(&self, element: &[u8], x: u32, y: u32) -> [u32; 4] {
        self.select(match &self.elements {
            Elements::Single(codec) => codec.decode(load(element)),
            Elements::Blocks(blocks) => blocks.texel(element, x, y),
        })
    }

    /// A border is given as the lookup's result, but takes the format's constants and range. Components that select
    /// the same channel all get the first one's.
    pub fn border(&self, color: [u32; 4]) -> [u32; 4] {
        let constants = self.select([0; 4]);
        std::array::from_fn(|component| {
            let Some(channel) = self.channel(component) else { return constants[component] };
            let first = self.selects.iter().position(|&select| select == self.selects[component]);
            let bits = color[first.unwrap_or(component)];
            let float = f32::from_bits(bits);
            let scaled = |max: u32| (f64::from(float) * f64::from(max)).round();
            match channel.numeric {
                Numeric::Unorm | Numeric::Srgb => float.clamp(0.0, 1.0).to_bits(),
                Numeric::Snorm => float.clamp(-1.0, 1.0).to_bits(),
                Numeric::Uint if self.scales_integer_borders => channel.pack(scaled(channel.max()) as u32),
                Numeric::Sint if self.scales_integer_borders => {
                    channel.unpack(channel.pack(scaled(channel.max() / 2) as i32 as u32))
                }
                _ => bits,
            }
        })
    }
}
