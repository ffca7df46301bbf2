//! The versions and extensions that a context can have. `build/supported.rs` lists them.

use std::ffi::CStr;
use std::ops::BitOr;

use crate::Api;

/// A set of versions and extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(u128);

impl Features {
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub fn any_of(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn extension_names(self) -> impl Iterator<Item = &'static CStr> {
        EXTENSIONS.iter().filter(move |extension| self.any_of(extension.flag)).map(|extension| extension.name)
    }
}

impl BitOr for Features {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

struct Extension {
    name: &'static CStr,
    flag: Features,
    /// As the registry names them.
    apis: &'static [&'static str],
}

include!(concat!(env!("OUT_DIR"), "/features.rs"));

/// A kind of context.
pub struct Version {
    pub api: Api,
    registry_api: &'static str,
    pub number: (u32, u32),
    /// The requests that it satisfies.
    serves: &'static [(u32, u32)],
    core: Features,
    /// The start of `GL_VERSION`.
    pub name: &'static str,
    pub shading_language: &'static CStr,
}

static VERSIONS: &[Version] = &[
    Version {
        api: Api::Gles,
        registry_api: "gles1",
        number: (1, 1),
        serves: &[(1, 0), (1, 1)],
        core: Features::VERSION_ES_CM_1_0,
        name: "OpenGL ES-CM 1.1",
        shading_language: c"",
    },
    Version {
        api: Api::Gles,
        registry_api: "gles2",
        number: (3, 0),
        serves: &[(2, 0), (3, 0)],
        core: Features::ES_VERSION_2_0.union(Features::ES_VERSION_3_0),
        name: "OpenGL ES 3.0",
        shading_language: c"OpenGL ES GLSL ES 3.00",
    },
];

impl Version {
    pub fn compatible_with(api: Api, number: (u32, u32)) -> Option<&'static Self> {
        VERSIONS.iter().find(|version| version.api == api && version.serves.contains(&number))
    }

    pub fn features(&self) -> Features {
        let extensions = EXTENSIONS.iter().filter(|extension| extension.apis.contains(&self.registry_api));
        extensions.fold(self.core, |features, extension| features | extension.flag)
    }
}
