//! The registry's enums, without their `GL_` prefix.

#![allow(dead_code, non_upper_case_globals)]

use std::fmt;

use crate::name_list::NameList;

include!(concat!(env!("OUT_DIR"), "/enums.rs"));

/// Displays an enum by its name.
#[derive(Clone, Copy)]
pub struct Named(pub u32);

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMED_VALUES.binary_search(&self.0) {
            Ok(index) => f.write_str(NAMES.get(index)),
            Err(_) => write!(f, "{:#x}", self.0),
        }
    }
}
