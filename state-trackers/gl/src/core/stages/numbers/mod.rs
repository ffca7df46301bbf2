//! The values of state that programs read from the default uniform block.

mod built_in;
mod values;

use std::sync::atomic::Ordering::Relaxed;

use tepui_arb::Parameter;
use tepui_arb::state::{MatrixName, State};
use tepui_glsl::Reflection;
use tepui_pipe::{Changed, float_mode};

use crate::core::Context;
use crate::core::fixed_function::FogMode;
use crate::error::Result;

bitflags::bitflags! {
    /// Parts of the state that go stale separately.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Group: u16 {
        const MODELVIEW = 1 << 0;
        const PROJECTION = 1 << 1;
        const LIGHTS = 1 << 2;
        const MATERIALS = 1 << 3;
        /// Texture matrices, planes and environments.
        const TEXTURING = 1 << 4;
        /// ARB programs' parameters and matrices.
        const PARAMETERS = 1 << 5;
        const FRAMEBUFFER = 1 << 6;
        const RECTANGLE = 1 << 7;
        const OTHER = 1 << 8;
    }
}

/// Each is some floats, and a matrix is its columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    State(State),
    /// Three by three.
    NormalMatrix {
        may_rescale: bool,
    },
    NormalScale,
    /// A clip plane in clip coordinates.
    ProjectedPlane(u8),
    /// Ambient, diffuse and specular; the position, or the unit direction to the light; the spot's unit
    /// direction and the cosine of its cutoff; the attenuation, with the spot's exponent; and the half vector.
    Light(u8),
    SpotCutoff(u8),
    /// All of a face's properties, as they are stored.
    Material(u8),
    /// A unit's four planes, in object coordinates.
    TexGenPlanes(u8),
    /// The size that was set, and the greatest one.
    SmoothPoints,
    /// What the distance is multiplied by, and what is added to that.
    Fog(FogMode),
    AlphaReference,
    /// The rows of the polygon stipple, or of the bitmap being drawn. They are integers.
    Stipple,
    FramebufferHeight,
    SamplePosition(u8),
    /// The sides of a rectangle, its two colours, and its fog coordinate.
    Rectangle,
    RasterCoords(u8),
    /// A rectangle's placement and limits.
    Image,
    /// All those of one target of ARB programs.
    Env(u8),
    Locals(u8),
    Constant([u32; 4]),
    /// The texture coordinates of a rectangle's sides.
    Crop(u8),
}

impl From<State> for Number {
    fn from(state: State) -> Self {
        Self::State(state)
    }
}

impl Number {
    pub fn matrix(name: MatrixName) -> Self {
        State::Matrix { name, is_inverse: false, is_transposed: false }.into()
    }

    fn groups(self) -> Group {
        match self {
            Self::State(State::Matrix { name, .. }) => match name {
                MatrixName::Modelview => Group::MODELVIEW,
                MatrixName::Projection => Group::PROJECTION,
                MatrixName::ModelviewProjection => Group::MODELVIEW | Group::PROJECTION,
                MatrixName::Texture(_) => Group::TEXTURING,
                MatrixName::Program(_) => Group::PARAMETERS,
            },
            Self::NormalMatrix { .. } | Self::NormalScale => Group::MODELVIEW,
            Self::ProjectedPlane(_) => Group::PROJECTION | Group::OTHER,
            Self::State(State::Light { .. } | State::SceneAmbient) | Self::Light(_) | Self::SpotCutoff(_) => {
                Group::LIGHTS
            }
            Self::State(State::Material { .. }) | Self::Material(_) => Group::MATERIALS,
            Self::State(State::SceneColor { .. } | State::LightProduct { .. }) => Group::LIGHTS | Group::MATERIALS,
            Self::TexGenPlanes(_) => Group::TEXTURING | Group::MODELVIEW,
            Self::State(State::TexGenPlane { .. }) => Group::TEXTURING,
            Self::State(State::EnvColor { .. }) => Group::TEXTURING | Group::FRAMEBUFFER,
            Self::State(State::FogColor) => Group::OTHER | Group::FRAMEBUFFER,
            Self::FramebufferHeight | Self::SamplePosition(_) => Group::FRAMEBUFFER,
            Self::Rectangle | Self::RasterCoords(_) | Self::Image | Self::Crop(_) => Group::RECTANGLE,
            Self::Stipple => Group::RECTANGLE | Group::OTHER,
            Self::Env(_) | Self::Locals(_) => Group::PARAMETERS,
            _ => Group::OTHER,
        }
    }
}

/// Some of a number's floats, and the first word that they go to.
#[derive(Clone)]
struct Fill {
    number: Number,
    groups: Group,
    first: u16,
    count: u16,
    word: u32,
}

/// A default uniform block.
#[derive(Clone, Default)]
pub struct Layout {
    fills: Vec<Fill>,
    words: usize,
}

impl Layout {
    pub fn of_glsl(reflection: &Reflection) -> Self {
        let mut layout = Self { fills: Vec::new(), words: reflection.default_block_words as usize };
        for uniform in &reflection.state {
            let (number, floats) = built_in::find(uniform).expect("each built-in uniform has a value");
            layout.fill(number, floats, uniform.word as usize);
        }
        layout
    }

    /// Adds an ARB program's parameters, and gives their first word.
    pub fn append(&mut self, target: usize, parameters: &[Parameter]) -> usize {
        let first = self.words.next_multiple_of(4);
        for (index, &parameter) in parameters.iter().enumerate() {
            let (number, vector) = match parameter {
                Parameter::Constant(bits) => (Number::Constant(bits), 0),
                Parameter::Env(index) => (Number::Env(target as u8), index.into()),
                Parameter::Local(index) => (Number::Locals(target as u8), index.into()),
                Parameter::State(state, column) => (state.into(), usize::from(column)),
                Parameter::FramebufferHeight => (Number::FramebufferHeight, 0),
            };
            self.fill(number, 4 * vector..4 * vector + 4, first + 4 * index);
        }
        self.words = first + 4 * parameters.len();
        first
    }

    fn fill(&mut self, number: Number, floats: std::ops::Range<usize>, word: usize) {
        let (first, count, word) = (floats.start as u16, floats.len() as u16, word as u32);
        match self.fills.last_mut() {
            Some(last)
                if (last.number, last.first + last.count, last.word + u32::from(last.count))
                    == (number, first, word) =>
            {
                last.count += count;
            }
            _ => self.fills.push(Fill { number, groups: number.groups(), first, count, word }),
        }
    }

    /// The word from which the first `count` floats of a number are, once they have been added if need be.
    pub fn place(&mut self, number: Number, count: usize) -> usize {
        let known =
            self.fills.iter().find(|fill| fill.number == number && fill.first == 0 && usize::from(fill.count) >= count);
        known.map(|fill| fill.word as usize).unwrap_or_else(|| {
            self.fill(number, 0..count, self.words);
            self.words += count;
            self.words - count
        })
    }
}

impl Context {
    #[inline]
    pub(in crate::core) fn derive_uniforms(&mut self) -> Result {
        let mut stale = std::mem::replace(&mut self.derived.choice.stale_numbers, Group::empty());
        let mut words = std::mem::take(&mut self.derived.state.uniforms);
        let (layout, mut differs) = (&self.chosen().layout, false);
        if self.derived.stale.contains(Changed::UNIFORMS) {
            words.clear();
            if let Some(glsl) = &self.executable {
                words.extend(glsl.words.iter().map(|word| word.load(Relaxed)));
            }
            words.resize(layout.words, 0);
            (stale, differs) = (Group::all(), true);
        }
        if !layout.fills.is_empty() {
            let _mode = float_mode::Guard::new();
            for fill in layout.fills.iter().filter(|fill| fill.groups.intersects(stale)) {
                let words = &mut words[fill.word as usize..][..fill.count.into()];
                fill.number.evaluate(self, &mut |floats| {
                    let pairs = words.iter_mut().zip(&floats[fill.first.into()..]);
                    differs |=
                        pairs.fold(0, |any, (word, new)| any | (std::mem::replace(word, new.to_bits()) ^ *word)) != 0;
                });
            }
        }
        self.derived.state.uniforms = words;
        if differs {
            self.derived.changed |= Changed::UNIFORMS;
        }
        Ok(())
    }
}
