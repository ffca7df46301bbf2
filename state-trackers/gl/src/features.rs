//! The versions and extensions that a context can have. `build/supported.rs` lists them.

use std::ffi::CStr;
use std::ops::BitOr;

use tepui_pipe::{Device, Format, Usage};

use crate::error::{Error, Result};
use crate::name_list::NameList;
use crate::{Api, ContextDesc};

/// A set of versions and extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features([u64; WORDS]);

impl Features {
    pub const NONE: Self = Self([0; WORDS]);

    const fn bit(index: usize) -> Self {
        let mut words = [0; WORDS];
        words[index / 64] = 1 << (index % 64);
        Self(words)
    }

    pub const fn union(mut self, other: Self) -> Self {
        let mut word = 0;
        while word < WORDS {
            self.0[word] |= other.0[word];
            word += 1;
        }
        self
    }

    #[inline(always)]
    pub fn any_of(&self, other: Self) -> bool {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        a & e != 0 || b & f != 0 || c & g != 0 || d & h != 0
    }

    /// Without the extensions that a device cannot have.
    pub fn on_device(mut self, device: &dyn Device) -> Self {
        if ![Format::Rgba8Snorm, Format::Rgba16Snorm].into_iter().all(|format| device.supports(format, Usage::Render)) {
            self.0.iter_mut().zip(Self::EXT_render_snorm.0).for_each(|(word, lacking)| *word &= !lacking);
        }
        self
    }

    pub fn extension_names(self) -> impl Iterator<Item = &'static CStr> {
        let indices = (0..EXTENSIONS.bounds.len() - 1).filter(move |i| self.any_of(Self::bit(FIRST_EXTENSION + i)));
        indices.filter_map(|index| CStr::from_bytes_with_nul(EXTENSIONS.get(index).as_bytes()).ok())
    }
}

impl BitOr for Features {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

include!(concat!(env!("OUT_DIR"), "/features.rs"));

/// A kind of context.
pub struct Version {
    pub api: Api,
    pub number: (u32, u32),
    /// The requests that it satisfies.
    serves: &'static [(u32, u32)],
    pub features: Features,
    enums: &'static EnumSet,
    /// The start of `GL_VERSION`.
    pub name: &'static str,
    pub shading_language: &'static CStr,
}

static VERSIONS: &[Version] = &[
    Version {
        api: Api::Gles,
        number: (1, 1),
        serves: &[(1, 0), (1, 1)],
        features: GLES1,
        enums: &GLES1_ENUMS,
        name: "OpenGL ES-CM 1.1",
        shading_language: c"",
    },
    Version {
        api: Api::Gles,
        number: (3, 0),
        serves: &[(2, 0), (3, 0)],
        features: GLES2,
        enums: &GLES2_ENUMS,
        name: "OpenGL ES 3.0",
        shading_language: c"OpenGL ES GLSL ES 3.00",
    },
    Version {
        api: Api::GlCore,
        number: (3, 3),
        serves: &[(3, 0), (3, 1), (3, 2), (3, 3)],
        features: GLCORE,
        enums: &GLCORE_ENUMS,
        name: "3.3 (Core Profile)",
        shading_language: c"3.30",
    },
    Version {
        api: Api::GlCompatibility,
        number: (3, 3),
        serves: &[(1, 0), (1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 0), (2, 1), (3, 0), (3, 1), (3, 2), (3, 3)],
        features: GL,
        enums: &GL_ENUMS,
        name: "3.3 (Compatibility Profile)",
        shading_language: c"3.30",
    },
];

impl Version {
    pub fn compatible_with(desc: &ContextDesc) -> Option<&'static Self> {
        let api = match desc.api {
            Api::Gles => Api::Gles,
            _ if desc.forward_compatible => Api::GlCore,
            // Earlier versions have no profiles.
            _ if desc.version < (3, 2) => Api::GlCompatibility,
            profile => profile,
        };
        VERSIONS.iter().find(|version| version.api == api && version.serves.contains(&desc.version))
    }

    /// Fails if no enum of this API has the value.
    #[inline(always)]
    pub fn check_enum(&self, value: u32) -> Result {
        let is_known = self.enums.get(value as usize / 32).is_some_and(|word| word >> (value % 32) & 1 != 0);
        if is_known { Ok(()) } else { Err(Error::bad_enum(value, "an enum of this kind of context")) }
    }
}
