//! The API's internal formats, and the pixel formats and types that they can be loaded from.

mod client;
mod desktop;
mod es;
mod transfers;

use tepui_pipe::{Aspects, Format, Swizzle};

pub use self::client::ClientFormat;
pub use self::transfers::Transfer;
use crate::features::Features;
use crate::gl;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Uses: u8 {
        const TEXTURE = 1;
        const RENDER = 2;
        /// For a buffer texture.
        const BUFFER = 4;
    }
}

/// Whether a format's name fixes its precision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sizing {
    Sized,
    Unsized,
    /// It asks for any compression, and gets none.
    GenericCompressed,
}

/// An internal format. Only desktop OpenGL has rows for the unsized ones.
pub struct InternalFormat {
    pub name: u32,
    pub base: u32,
    /// What it is stored as on a device that has every format.
    pub storage: Format,
    pub uses: Uses,
    pub sizing: Sizing,
    provider: Features,
}

impl PartialEq for InternalFormat {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

const T: Uses = Uses::TEXTURE;
const R: Uses = Uses::RENDER;
const TR: Uses = T.union(R);
const TRB: Uses = TR.union(Uses::BUFFER);

macro_rules! internal_formats {
    (@name $number:literal) => { $number };
    (@name $name:ident) => { gl::$name };
    (@sizing) => { Sizing::Sized };
    (@sizing $sizing:ident) => { Sizing::$sizing };
    (@providers $first:ident $($other:ident)*) => { Features::$first$(.union(Features::$other))* };
    (@group $provider:expr, { $($name:tt, $base:ident, $storage:ident, $uses:ident $(, $sizing:ident)?;)* }) => {
        &[$(InternalFormat {
            name: internal_formats!(@name $name),
            base: gl::$base,
            storage: Format::$storage,
            uses: $uses,
            sizing: internal_formats!(@sizing $($sizing)?),
            provider: $provider,
        },)*]
    };
    ($($($provider:ident)|+ { $($rows:tt)* })*) => {
        pub(super) static GROUPS: &[&[InternalFormat]] =
            &[$(internal_formats!(@group internal_formats!(@providers $($provider)+), { $($rows)* }),)*];
    };
}
use internal_formats;

impl InternalFormat {
    /// Where desktop OpenGL has a row of its own for a format, that one comes first.
    pub fn all(features: Features) -> impl Iterator<Item = &'static Self> {
        let groups = desktop::GROUPS.iter().chain(es::GROUPS);
        groups.filter(move |group| features.any_of(group[0].provider)).copied().flatten()
    }

    pub fn find(features: Features, name: u32, uses: Uses) -> Option<&'static Self> {
        Self::all(features).find(|format| format.name == name && format.uses.contains(uses))
    }

    pub fn is_compressed(&self) -> bool {
        self.storage.info().compressed
    }

    pub fn has_depth(&self) -> bool {
        matches!(self.base, gl::DEPTH_COMPONENT | gl::DEPTH_STENCIL)
    }

    /// Whether its levels can be computed from one another.
    pub fn can_be_shrunk(&self) -> bool {
        !self.storage.is_integer() && !self.storage.aspects().contains(Aspects::STENCIL)
    }
}

/// The bits of red, green, blue, alpha, depth and stencil.
pub fn component_bits(format: Format) -> [u32; 6] {
    let info = format.info();
    let color = |swizzle: Swizzle| info.channels.get(swizzle as usize).copied();
    let [red, green, blue, alpha] = info.swizzle.map(color);
    [red, green, blue, alpha, info.depth, info.stencil].map(|channel| channel.map_or(0, |channel| channel.bits.into()))
}

/// Which of red, green, blue and alpha a base format takes from a framebuffer.
pub fn base_components(base: u32) -> [bool; 4] {
    match base {
        gl::RED | gl::LUMINANCE | gl::INTENSITY => [true, false, false, false],
        gl::RG => [true, true, false, false],
        gl::RGB => [true, true, true, false],
        gl::RGBA => [true; 4],
        gl::ALPHA => [false, false, false, true],
        gl::LUMINANCE_ALPHA => [true, false, false, true],
        _ => [false; 4],
    }
}
