//! A program's fetch shaders, one for each way that its attributes have been stored.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_pipe::{Result, VertexConversion, VertexFormat, VertexType};
use tepui_radeon::Memory;
use tepui_translators::r600::{AttributePlace, Conversion, Element, Encoding, compile_fetch};

use super::compile_error;
use crate::device::Shared;
use crate::lock;

const MOST_KEPT: usize = 64;

/// The format and the divisor of each attribute that is read, in the shader's order. The `n`th is in buffer `n`.
pub type FetchKey = SmallVec<[(VertexFormat, u32); 8]>;

#[derive(Default)]
pub struct FetchShaders(Mutex<FxHashMap<FetchKey, Arc<Memory>>>);

impl FetchShaders {
    pub fn get(&self, shared: &Shared, attributes: &[AttributePlace], key: &FetchKey) -> Result<Arc<Memory>> {
        let shaders = &mut lock(&self.0);
        if let Some(code) = shaders.get(key) {
            return Ok(code.clone());
        }
        let place = |(place, (format, _)): (&AttributePlace, &(VertexFormat, u32))| {
            let stored =
                |component: u8| if format.is_bgra && component.is_multiple_of(2) { 2 - component } else { component };
            AttributePlace { components: place.components.map(|component| component.map(stored)), ..*place }
        };
        let places: Vec<_> = attributes.iter().zip(key).map(place).collect();
        let element_at = |location| {
            let buffer = places.iter().position(|place| place.location == location).expect("it asks for one of them");
            let (format, divisor) = key[buffer];
            Element {
                buffer: buffer as u8,
                offset: 0,
                divisor,
                encoding: encoding(format),
                components: format.components,
            }
        };
        let code =
            shared.store(&compile_fetch(&places, element_at, shared.hardware.chip).map_err(compile_error)?.bytes)?;
        if shaders.len() == MOST_KEPT {
            shaders.clear();
        }
        shaders.insert(key.clone(), code.clone());
        Ok(code)
    }
}

fn encoding(format: VertexFormat) -> Encoding {
    let conversion = match format.conversion {
        VertexConversion::Float => Conversion::Float,
        VertexConversion::Normalized => Conversion::Normalized,
        VertexConversion::Integer => Conversion::Integer,
    };
    let (bits, signed) = match format.kind {
        VertexType::F16 => return Encoding::Half,
        VertexType::F32 => return Encoding::Float,
        VertexType::F64 => unreachable!("the host converts doubles"),
        VertexType::Fixed => return Encoding::Fixed,
        VertexType::I8 => (8, true),
        VertexType::U8 => (8, false),
        VertexType::I16 => (16, true),
        VertexType::U16 => (16, false),
        VertexType::I32 => (32, true),
        VertexType::U32 => (32, false),
        VertexType::I2_10_10_10 => (10, true),
        VertexType::U2_10_10_10 => (10, false),
    };
    Encoding::Integer { bits, signed, conversion }
}
