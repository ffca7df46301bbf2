//! A submission as a file.
//!
//! After the magic come the chip's name, the ring's, the dwords, and a name and a binary for each shader. Each of
//! these has its length in bytes before it, as a little-endian dword.

use super::Ring;
use crate::Chip;

const MAGIC: &[u8] = b"Tepui stream 1\n\0";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedStream {
    pub chip: Chip,
    pub ring: Ring,
    /// As the driver wrote them, before relocation.
    pub words: Vec<u32>,
    /// Each with a line that says where it was first used.
    pub shaders: Vec<(String, Vec<u8>)>,
}

impl SavedStream {
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let words: Vec<u8> = self.words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let ring: &[u8] = if self.ring == Ring::Dma { b"dma" } else { b"graphics" };
        let shaders = self.shaders.iter().flat_map(|(name, binary)| [name.as_bytes(), binary]);
        let mut bytes = MAGIC.to_vec();
        for part in [self.chip.name().as_bytes(), ring, &words].into_iter().chain(shaders) {
            bytes.extend((part.len() as u32).to_le_bytes());
            bytes.extend(part);
        }
        bytes
    }

    /// `None` if the file is cut short or is something else.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let mut parts = Vec::new();
        while !rest.is_empty() {
            let (length, after) = rest.split_first_chunk()?;
            let (part, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            parts.push(part);
            rest = after;
        }
        let (&[chip, ring, words], shaders) = parts.split_first_chunk()?;
        let ((words, []), (shaders, [])) = (words.as_chunks(), shaders.as_chunks()) else { return None };
        Some(Self {
            chip: str::from_utf8(chip).ok()?.parse().ok()?,
            ring: match ring {
                b"graphics" => Ring::Graphics,
                b"dma" => Ring::Dma,
                _ => return None,
            },
            words: words.iter().map(|&word| u32::from_le_bytes(word)).collect(),
            shaders: shaders.iter().map(|[name, code]| (String::from_utf8_lossy(name).into(), code.to_vec())).collect(),
        })
    }
}
