//! Built-in functions, variables and constants. Nothing here is built until a shader names it.

mod bits;
mod formulas;
pub mod functions;
pub mod signature;
pub mod state;
pub mod texture_names;
pub mod textures;
pub mod variables;

use crate::Stage;
use crate::types::{Type, TypeList, Types};
use crate::version::{self, Availability, Language};
use texture_names::Form;

/// A function that reaches into its stage, so that the parser has to build its calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Intrinsic {
    Transform,
    Emit { ends_strip: bool },
    AtCentroid,
    AtOffset,
    AtSample,
}

pub enum Callee {
    Function(&'static signature::Overload),
    Texture(textures::Lookup),
    Intrinsic(Intrinsic),
}

/// The form of a built-in function that a call means.
pub struct Resolved {
    pub callee: Callee,
    pub parameters: TypeList,
    pub result: Type,
    pub availability: Availability,
}

impl Resolved {
    /// How many of the arguments have to be converted.
    pub fn conversions(&self, arguments: &[Type]) -> usize {
        self.parameters.iter().zip(arguments).filter(|(parameter, argument)| parameter != argument).count()
    }

    fn takes(&self, arguments: &[Type], language: &Language) -> bool {
        let inputs = if let Callee::Function(overload) = self.callee { overload.inputs() } else { arguments.len() };
        let fits =
            |(at, (&given, &wanted))| if at < inputs { language.converts(given, wanted) } else { given == wanted };
        self.parameters.len() == arguments.len() && arguments.iter().zip(&self.parameters).enumerate().all(fits)
    }
}

fn intrinsic(name: &str, arguments: &[Type]) -> Option<Resolved> {
    let input = arguments.first().map_or(Type::FLOAT, |ty| ty.made_of(crate::Scalar::Float));
    let input = Some(input).filter(|ty| ty.shape().is_some_and(|shape| !shape.is_matrix())).unwrap_or(Type::FLOAT);
    let geometry = Availability::of(version::DESKTOP).only_in(Stage::Geometry);
    let [streams, fragment] = [Stage::Geometry, Stage::Fragment].map(|stage| version::GPU_SHADER5.only_in(stage));
    let emit = Intrinsic::Emit { ends_strip: name.starts_with("End") };
    let (intrinsic, availability, parameters, result): (_, _, &[Type], _) = match name {
        "ftransform" => (Intrinsic::Transform, version::COMPATIBILITY.only_in(Stage::Vertex), &[], Type::VEC4),
        "EmitVertex" | "EndPrimitive" => (emit, geometry, &[], Type::Void),
        "EmitStreamVertex" | "EndStreamPrimitive" => (emit, streams, &[Type::INT], Type::Void),
        "interpolateAtCentroid" => (Intrinsic::AtCentroid, fragment, &[input], input),
        "interpolateAtOffset" => (Intrinsic::AtOffset, fragment, &[input, Type::VEC2], input),
        "interpolateAtSample" => (Intrinsic::AtSample, fragment, &[input, Type::INT], input),
        _ => return None,
    };
    Some(Resolved { callee: Callee::Intrinsic(intrinsic), parameters: parameters.into(), result, availability })
}

pub fn is_function(name: &str, language: &Language) -> bool {
    functions::overloads(name).iter().any(|overload| language.offers(overload.availability))
        || Form::named(name, language).is_some()
        || intrinsic(name, &[]).is_some_and(|intrinsic| language.offers(intrinsic.availability))
}

/// The form of a built-in function that takes these arguments with the fewest conversions.
pub fn resolve(name: &str, arguments: &[Type], types: &Types, language: &Language) -> Option<Resolved> {
    let mut best: Option<Resolved> = None;
    for overload in functions::overloads(name).iter().filter(|overload| language.offers(overload.availability)) {
        for form in overload.forms(arguments).filter(|form| form.takes(arguments, language)) {
            match form.conversions(arguments) {
                0 => return Some(form),
                count if best.as_ref().is_none_or(|best| count < best.conversions(arguments)) => best = Some(form),
                _ => {}
            }
        }
    }
    let other = || match Form::named(name, language) {
        Some(form) => form.resolve(arguments, types, language),
        None => intrinsic(name, arguments).filter(|intrinsic| language.offers(intrinsic.availability)),
    };
    best.or_else(|| other().filter(|form| form.takes(arguments, language)))
}
