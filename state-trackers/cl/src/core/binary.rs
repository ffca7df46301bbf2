//! Program binaries, in the format that docs/opencl.md describes. Every release must load every version.

use std::sync::Arc;

use opencl_sys::*;

use super::recipe::Recipe;
use crate::error::{Result, check_memory_for};

const MAGIC: &[u8; 8] = b"TEPUI-CL";
const VERSION: u32 = 1;

/// The binary type, and each unit's source, options and headers.
type Body<'a> = (u32, Vec<(&'a [u8], &'a str, Vec<(&'a str, &'a [u8])>)>);

#[derive(Clone)]
pub struct Binary {
    pub kind: cl_program_binary_type,
    pub recipes: Vec<Arc<Recipe>>,
}

impl Binary {
    pub fn encode(&self) -> Result<Vec<u8>> {
        check_memory_for(self.recipes.iter().map(|recipe| 4 * recipe.size()).sum())?;
        let units = self.recipes.iter().map(|recipe| {
            let headers = recipe.headers.iter().map(|(path, header)| (path.as_str(), &**header));
            (&*recipe.source, recipe.options.as_str(), headers.collect())
        });
        let body: Body<'_> = (self.kind, units.collect());
        let body = postcard::to_allocvec(&body).expect("lists of bytes can be written");
        Ok([MAGIC.as_slice(), &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat())
    }

    /// `None` if it is damaged, or not a binary that this release knows.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (checksum, body) = bytes.strip_prefix(MAGIC)?.strip_prefix(&VERSION.to_le_bytes())?.split_first_chunk()?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let ((kind, units), rest): (Body<'_>, _) = postcard::take_from_bytes(body).ok()?;
        let recipes = units.into_iter().map(|(source, options, headers)| {
            let headers = headers.into_iter().map(|(path, header)| (path.to_owned(), header.into())).collect();
            Arc::new(Recipe { source: source.into(), options: options.to_owned(), headers })
        });
        let is_known = matches!(
            kind,
            CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY | CL_PROGRAM_BINARY_TYPE_EXECUTABLE
        );
        (is_known && rest.is_empty()).then(|| Self { kind, recipes: recipes.collect() })
    }
}
