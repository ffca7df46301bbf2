//! The sized colour formats of OpenGL ES 3.0 (tables 3.2 and 3.13) and of the extensions that add some.

use fastrand::Rng;
use tepui_tests::*;

use super::scene::*;

/// It is set for a device that cannot render to signed normalised formats, so that the reference leaves them out too.
pub const WITHOUT_SNORM: &str = "TEPUI_TEST_WITHOUT_SNORM";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unorm,
    Snorm,
    Srgb,
    Float,
    Uint,
    Int,
}

#[derive(Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    pub internal: u32,
    pub layout: u32,
    /// What it can be uploaded from. The first needs no conversion.
    pub types: &'static [u32],
    pub kind: Kind,
    /// Of the narrowest colour channel, or of a float's significand.
    pub bits: i32,
    pub renderable: bool,
}

macro_rules! table {
    ($($internal:ident $layout:ident [$($type:ident)*] $kind:ident $bits:literal $renderable:literal;)*) => {
        pub const FORMATS: &[Format] = &[$(Format {
            name: stringify!($internal),
            internal: gl::$internal,
            layout: gl::$layout,
            types: &[$(gl::$type),*],
            kind: Kind::$kind,
            bits: $bits,
            renderable: $renderable,
        }),*];
    };
}

table! {
    R8 RED [UNSIGNED_BYTE] Unorm 8 true;
    RG8 RG [UNSIGNED_BYTE] Unorm 8 true;
    RGB8 RGB [UNSIGNED_BYTE] Unorm 8 true;
    RGBA8 RGBA [UNSIGNED_BYTE] Unorm 8 true;
    R16_EXT RED [UNSIGNED_SHORT] Unorm 16 true;
    RG16_EXT RG [UNSIGNED_SHORT] Unorm 16 true;
    RGB16_EXT RGB [UNSIGNED_SHORT] Unorm 16 false;
    RGBA16_EXT RGBA [UNSIGNED_SHORT] Unorm 16 true;
    RGB565 RGB [UNSIGNED_SHORT_5_6_5 UNSIGNED_BYTE] Unorm 5 true;
    RGBA4 RGBA [UNSIGNED_SHORT_4_4_4_4 UNSIGNED_BYTE] Unorm 4 true;
    RGB5_A1 RGBA [UNSIGNED_SHORT_5_5_5_1 UNSIGNED_BYTE UNSIGNED_INT_2_10_10_10_REV] Unorm 5 true;
    RGB10_A2 RGBA [UNSIGNED_INT_2_10_10_10_REV] Unorm 10 true;
    SRGB8 RGB [UNSIGNED_BYTE] Srgb 8 false;
    SRGB8_ALPHA8 RGBA [UNSIGNED_BYTE] Srgb 8 true;
    R8_SNORM RED [BYTE] Snorm 7 true;
    RG8_SNORM RG [BYTE] Snorm 7 true;
    RGB8_SNORM RGB [BYTE] Snorm 7 false;
    RGBA8_SNORM RGBA [BYTE] Snorm 7 true;
    R16_SNORM_EXT RED [SHORT] Snorm 15 true;
    RG16_SNORM_EXT RG [SHORT] Snorm 15 true;
    RGB16_SNORM_EXT RGB [SHORT] Snorm 15 false;
    RGBA16_SNORM_EXT RGBA [SHORT] Snorm 15 true;
    R16F RED [HALF_FLOAT FLOAT] Float 10 true;
    RG16F RG [HALF_FLOAT FLOAT] Float 10 true;
    RGB16F RGB [HALF_FLOAT FLOAT] Float 10 false;
    RGBA16F RGBA [HALF_FLOAT FLOAT] Float 10 true;
    R32F RED [FLOAT] Float 23 true;
    RG32F RG [FLOAT] Float 23 true;
    RGB32F RGB [FLOAT] Float 23 false;
    RGBA32F RGBA [FLOAT] Float 23 true;
    R11F_G11F_B10F RGB [UNSIGNED_INT_10F_11F_11F_REV HALF_FLOAT FLOAT] Float 5 true;
    RGB9_E5 RGB [UNSIGNED_INT_5_9_9_9_REV HALF_FLOAT FLOAT] Float 8 false;
    R8UI RED_INTEGER [UNSIGNED_BYTE] Uint 8 true;
    RG8UI RG_INTEGER [UNSIGNED_BYTE] Uint 8 true;
    RGB8UI RGB_INTEGER [UNSIGNED_BYTE] Uint 8 false;
    RGBA8UI RGBA_INTEGER [UNSIGNED_BYTE] Uint 8 true;
    R16UI RED_INTEGER [UNSIGNED_SHORT] Uint 16 true;
    RG16UI RG_INTEGER [UNSIGNED_SHORT] Uint 16 true;
    RGB16UI RGB_INTEGER [UNSIGNED_SHORT] Uint 16 false;
    RGBA16UI RGBA_INTEGER [UNSIGNED_SHORT] Uint 16 true;
    R32UI RED_INTEGER [UNSIGNED_INT] Uint 32 true;
    RG32UI RG_INTEGER [UNSIGNED_INT] Uint 32 true;
    RGB32UI RGB_INTEGER [UNSIGNED_INT] Uint 32 false;
    RGBA32UI RGBA_INTEGER [UNSIGNED_INT] Uint 32 true;
    RGB10_A2UI RGBA_INTEGER [UNSIGNED_INT_2_10_10_10_REV] Uint 10 true;
    R8I RED_INTEGER [BYTE] Int 8 true;
    RG8I RG_INTEGER [BYTE] Int 8 true;
    RGB8I RGB_INTEGER [BYTE] Int 8 false;
    RGBA8I RGBA_INTEGER [BYTE] Int 8 true;
    R16I RED_INTEGER [SHORT] Int 16 true;
    RG16I RG_INTEGER [SHORT] Int 16 true;
    RGB16I RGB_INTEGER [SHORT] Int 16 false;
    RGBA16I RGBA_INTEGER [SHORT] Int 16 true;
    R32I RED_INTEGER [INT] Int 32 true;
    RG32I RG_INTEGER [INT] Int 32 true;
    RGB32I RGB_INTEGER [INT] Int 32 false;
    RGBA32I RGBA_INTEGER [INT] Int 32 true;
}

/// Enough for `count` pixels of any layout. Floats are from 0 to 2.
pub fn random_pixels(rng: &mut Rng, data_type: u32, count: i32) -> Vec<u8> {
    let values = 0..4 * count;
    match data_type {
        gl::FLOAT => values.flat_map(|_| (rng.f32() * 2.0).to_ne_bytes()).collect(),
        gl::HALF_FLOAT | gl::HALF_FLOAT_OES => {
            values.flat_map(|_| half::f16::from_f32(rng.f32() * 2.0).to_ne_bytes()).collect()
        }
        gl::UNSIGNED_INT_10F_11F_11F_REV => {
            values.flat_map(|_| (rng.u32(..) & !(1 << 31 | 1 << 21 | 1 << 10)).to_ne_bytes()).collect()
        }
        gl::UNSIGNED_INT_5_9_9_9_REV => {
            values.flat_map(|_| (rng.u32(..1 << 27) | rng.u32(10..17) << 27).to_ne_bytes()).collect()
        }
        _ => random_bytes(rng, 16 * count as usize),
    }
}

impl Kind {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Uint | Self::Int)
    }

    /// Of GLSL's vector and sampler types.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Uint => "u",
            Self::Int => "i",
            _ => "",
        }
    }

    /// A renderable format that holds any value of this kind.
    pub fn widest(self) -> u32 {
        match self {
            Self::Uint => gl::RGBA32UI,
            Self::Int => gl::RGBA32I,
            _ => gl::RGBA32F,
        }
    }

    /// Adds a picture from a buffer of [`Self::widest`].
    pub fn add(self, gallery: &mut Gallery, name: impl ToString, tolerance: Tolerance) {
        match self {
            Self::Uint => gallery.add::<u32>(name, Tolerance::EXACT),
            Self::Int => gallery.add::<i32>(name, Tolerance::EXACT),
            _ => gallery.add::<f32>(name, tolerance),
        }
    }
}

impl Format {
    pub fn of(internal: u32) -> Self {
        *FORMATS.iter().find(|format| format.internal == internal).unwrap()
    }

    pub fn renderable() -> impl Iterator<Item = Self> {
        let has_snorm = std::env::var_os(WITHOUT_SNORM).is_none();
        FORMATS.iter().copied().filter(move |format| format.renderable && (has_snorm || format.kind != Kind::Snorm))
    }

    /// For a stored value as a shader reads it. Mesa decodes sRGB with a polynomial that is good to half a step.
    pub fn decoded(self) -> Tolerance {
        if self.kind == Kind::Srgb { Tolerance::within(0.5 / 255.0) } else { FLOAT }
    }

    /// For a value that was rounded to this format `steps` times, as a shader reads it.
    pub fn rounded(self, steps: f64) -> Tolerance {
        let step = 1.001 / (2f64.powi(self.bits) - 1.0);
        match self.kind {
            // A shared exponent gives every channel the step of the largest, which is below 2 here.
            Kind::Float if self.internal == gl::RGB9_E5 => Tolerance::within(steps * step),
            Kind::Float => Tolerance::within(1e-4).relative(steps * step),
            // The curve's slope is 2.3 at most.
            Kind::Srgb => Tolerance::within((2.3 * steps + 0.5) * step),
            _ => Tolerance::within(steps * step),
        }
    }

    /// Adds a picture from a buffer of this format, to within `steps` of its precision.
    pub fn add(self, gallery: &mut Gallery, name: impl ToString, steps: f64) {
        match (self.kind, self.bits) {
            (Kind::Unorm, 16) => gallery.add::<u16>(name, Tolerance::within(steps)),
            (Kind::Unorm | Kind::Srgb, bits) => {
                gallery.add::<u8>(name, Tolerance::within(steps * (255.0 / (2f64.powi(bits) - 1.0)).ceil()));
            }
            (Kind::Snorm, 15) => self.add_signed::<i16>(gallery, name, steps),
            (Kind::Snorm, _) => self.add_signed::<i8>(gallery, name, steps),
            (kind, _) => kind.add(gallery, name, self.rounded(steps)),
        }
    }

    /// Mesa reads negative values back as zero, so the picture is taken from a copy in floats.
    fn add_signed<T: Component>(self, gallery: &mut Gallery, name: impl ToString, steps: f64) {
        let (own, whole) = (integer(gl::FRAMEBUFFER_BINDING) as u32, [0, 0, SMALL[0], SMALL[1]]);
        let direct = read_pixels::<T>(whole);
        copy(own, target(SMALL, gl::RGBA32F), SMALL, gl::COLOR_BUFFER_BIT);
        gallery.add::<f32>(name, self.rounded(steps));
        let scaled = read_pixels::<f32>(whole)
            .into_iter()
            .flatten()
            .map(|value| f64::from(value) * (2f64.powi(self.bits) - 1.0));
        assert!(
            loader::is_mesa() || direct.into_iter().flatten().map(T::into).eq(scaled.map(f64::round)),
            "{}",
            self.name
        );
        unsafe { gl::BindFramebuffer(gl::FRAMEBUFFER, own) };
    }

    /// Fills the viewport with noise that spans the format's range, and for normalised formats goes beyond it.
    pub fn paint(self, seed: u32) {
        // An alpha of one or two bits would round too coarsely to compare.
        let alpha = if [gl::RGB5_A1, gl::RGB10_A2].contains(&self.internal) { "color.a = step(0.5, n.a);" } else { "" };
        let body = match self.kind {
            Kind::Uint if self.bits == 10 => "color = uvec4(n * vec4(1024, 1024, 1024, 4));".to_owned(),
            Kind::Uint => format!("color = uvec4(n * 4096.0) * 1048583u >> {};", 32 - self.bits),
            Kind::Int => format!("color = ivec4(uvec4(n * 4096.0) * 1048583u) >> {};", 32 - self.bits),
            Kind::Snorm | Kind::Float => "color = n * 2.5 - 1.25;".to_owned(),
            Kind::Unorm | Kind::Srgb => format!("color = n * 1.25 - 0.125; {alpha}"),
        };
        let prefix = self.kind.prefix();
        program(
            QUAD_SHADER,
            &format!("out {prefix}vec4 color; {NOISE} void main() {{ vec4 n = noise({seed}u); {body} }}"),
        );
        draw_quad();
    }
}
