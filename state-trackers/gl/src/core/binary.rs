//! Program binaries, in the format that docs/glsl.md describes. Every release must load every version.

use std::sync::Arc;

use tepui_glsl::{CaptureMode, OutputBinding, Reflection, Stage};

use super::enums::GlEnum;
use super::program::{LinkInputs, Sources};

/// What `GL_PROGRAM_BINARY_FORMATS` lists.
pub const FORMAT: u32 = u32::from_be_bytes(*b"TEPU");
const MAGIC: &[u8; 8] = b"TEPUI-GL";
const VERSION: u32 = 1;

/// Each shader's type and strings; each attribute's location; each output's location and index; the captured
/// varyings; and whether those go to separate buffers.
type Body<'a> = (Vec<(u32, Vec<&'a [u8]>)>, Vec<(&'a str, u32)>, Vec<(&'a str, u32, u32)>, Vec<&'a str>, bool);

/// All that a program was built from.
#[derive(Clone)]
pub struct Recipe {
    pub shaders: Vec<(Stage, Sources)>,
    pub inputs: LinkInputs,
}

impl Recipe {
    /// With the locations that the linker chose, which another release might choose differently.
    pub fn encode(&self, linked: &Reflection) -> Vec<u8> {
        let shaders =
            self.shaders.iter().map(|(stage, sources)| (stage.to_gl(), sources.iter().map(Vec::as_slice).collect()));
        let body: Body<'_> = (
            shaders.collect(),
            linked.attributes.iter().filter_map(|attribute| Some((&*attribute.name, attribute.location?))).collect(),
            linked.fragment_outputs.iter().map(|output| (&*output.name, output.location, output.index)).collect(),
            self.inputs.captured_varyings.iter().map(String::as_str).collect(),
            self.inputs.capture_mode == CaptureMode::Separate,
        );
        let body = postcard::to_allocvec(&body).expect("lists of bytes can be written");
        [MAGIC.as_slice(), &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// `None` if it is damaged, or not a binary that this release knows.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (checksum, body) = bytes.strip_prefix(MAGIC)?.strip_prefix(&VERSION.to_le_bytes())?.split_first_chunk()?;
        let body = Some(body).filter(|body| crc32fast::hash(body) == u32::from_le_bytes(*checksum))?;
        let (shaders, attributes, outputs, captured, is_separate): Body<'_> = postcard::from_bytes(body).ok()?;
        let shader = |(kind, sources): (u32, Vec<&[u8]>)| {
            Some((Stage::from_gl(kind).ok()?, sources.into_iter().map(<[u8]>::to_vec).collect::<Arc<_>>()))
        };
        let output = |(name, location, index): (&str, _, _)| OutputBinding { name: name.into(), location, index };
        let inputs = LinkInputs {
            attribute_bindings: attributes.into_iter().map(|(name, location)| (name.into(), location)).collect(),
            output_bindings: outputs.into_iter().map(output).collect(),
            captured_varyings: captured.into_iter().map(String::from).collect(),
            capture_mode: if is_separate { CaptureMode::Separate } else { CaptureMode::Interleaved },
        };
        Some(Self { shaders: shaders.into_iter().map(shader).collect::<Option<_>>()?, inputs })
    }
}
