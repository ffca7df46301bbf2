//! Matches the stages of a program, numbers their resources, and lowers each to IR.

mod attributes;
mod blocks;
mod capture;
mod matching;
mod outputs;
mod uniforms;
mod varyings;

use tepui_ir::Shader;
use tepui_syntax::{Diagnostic, Result, bail};

use crate::lower::{self, Interface};
use crate::{LinkOptions, Program, Reflection, Stage, Unit};

/// A unit, and what has been decided for it so far.
struct Linked<'a> {
    unit: &'a Unit,
    name: &'static str,
    interface: Interface,
}

impl<'a> Linked<'a> {
    fn new(units: &[&'a Unit], stage: Stage, name: &'static str) -> Result<Self> {
        let mut candidates = units.iter().filter(|unit| unit.stage() == stage);
        let (Some(&unit), None) = (candidates.next(), candidates.next()) else {
            bail!(None, "a program needs exactly one {name} shader");
        };
        Ok(Self { unit, name, interface: Interface::default() })
    }

    fn lower(&self) -> Result<Shader> {
        lower::lower(self.unit, &self.interface)
            .map_err(|error| Diagnostic::error(None, format_args!("in the {} shader: {}", self.name, error.message)))
    }
}

/// Checks a count against one of the API's limits.
fn check_limit(needed: u64, most: u32, what: impl std::fmt::Display) -> Result<()> {
    if needed > most.into() {
        bail!(None, "the program needs {needed} {what}, but the limit is {most}");
    }
    Ok(())
}

pub fn link(units: &[&Unit], options: &LinkOptions) -> Result<Program> {
    let mut stages = [Linked::new(units, Stage::Vertex, "vertex")?, Linked::new(units, Stage::Fragment, "fragment")?];
    let [first, second] = stages.each_ref().map(|stage| stage.unit.language.version);
    if first != second {
        bail!(None, "the vertex shader is {}, but the fragment shader is {}", first.name, second.name);
    }
    let mut reflection = Reflection::default();
    let mut lister = uniforms::Lister { reflection: &mut reflection, name_bytes: 0 };
    uniforms::link(&mut stages, &options.limits, &mut lister)?;
    blocks::link(&mut stages, &options.limits, &mut lister)?;
    let [vertex, fragment] = &mut stages;
    reflection.attributes = attributes::link(vertex, options)?;
    let mut varyings = varyings::link(vertex, fragment, &options.limits)?;
    capture::link(vertex, &mut varyings, options, &mut reflection)?;
    reflection.fragment_outputs = outputs::link(fragment, &options.limits)?;
    Ok(Program { vertex: vertex.lower()?, fragment: fragment.lower()?, reflection })
}
