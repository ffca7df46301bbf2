//! Built-in functions, variables and constants. Nothing here is built until a shader names it.

mod formulas;
pub mod functions;
pub mod signature;
pub mod textures;
pub mod variables;

use crate::types::Type;
use crate::version::{Availability, Language};

pub enum Callee {
    Function(&'static signature::Overload),
    Texture(textures::Lookup),
}

pub fn is_function(name: &str, language: &Language) -> bool {
    functions::overloads(name).iter().any(|overload| language.offers(overload.availability))
        || textures::Form::named(name).is_some_and(|form| language.offers(form.availability))
}

/// The built-in function that takes these arguments, with the type of its result.
pub fn resolve(name: &str, arguments: &[Type], language: &Language) -> Option<(Callee, Type, Availability)> {
    if let Some(form) = textures::Form::named(name).filter(|form| language.offers(form.availability)) {
        let (lookup, ty) = form.resolve(arguments, language.stage)?;
        return Some((Callee::Texture(lookup), ty, form.availability));
    }
    let mut offered = functions::overloads(name).iter().filter(|overload| language.offers(overload.availability));
    offered.find_map(|overload| Some((Callee::Function(overload), overload.result(arguments)?, overload.availability)))
}
