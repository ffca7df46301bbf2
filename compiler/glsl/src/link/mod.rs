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
use crate::{Limits, LinkOptions, Program, Reflection, Stage, Unit};

/// A unit, and what has been decided for it so far.
struct Linked<'a> {
    unit: &'a Unit,
    name: &'static str,
    interface: Interface,
}

fn stage_name(stage: Stage) -> &'static str {
    if stage == Stage::Vertex { "vertex" } else { "fragment" }
}

impl<'a> Linked<'a> {
    fn new(unit: &'a Unit) -> Self {
        Self { unit, name: stage_name(unit.stage()), interface: Interface::default() }
    }

    fn find(units: &[&'a Unit], stage: Stage) -> Result<Self> {
        let mut candidates = units.iter().filter(|unit| unit.stage() == stage);
        let (Some(unit), None) = (candidates.next(), candidates.next()) else {
            bail!(None, "a program needs exactly one {} shader", stage_name(stage));
        };
        Ok(Self::new(unit))
    }

    /// Whichever of two limits is this stage's.
    fn limit(&self, vertex: u32, fragment: u32) -> u32 {
        if self.unit.stage() == Stage::Vertex { vertex } else { fragment }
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
    let mut stages = [Linked::find(units, Stage::Vertex)?, Linked::find(units, Stage::Fragment)?];
    let [first, second] = stages.each_ref().map(|stage| stage.unit.language.version);
    if first != second {
        bail!(None, "the vertex shader is {}, but the fragment shader is {}", first.name, second.name);
    }
    uniforms::check_agreement(&stages)?;
    blocks::check_agreement(stages.each_ref().map(|stage| &stage.unit.tree))?;
    let mut reflection = number_uniforms(&mut stages, &options.limits)?;
    let [vertex, fragment] = &mut stages;
    reflection.attributes = attributes::link(vertex, options)?;
    let mut varyings = varyings::link(vertex, fragment, &options.limits)?;
    capture::link(vertex, &mut varyings, options, &mut reflection)?;
    reflection.fragment_outputs = outputs::link(fragment, &options.limits)?;
    Ok(Program { vertex: Some(vertex.lower()?), geometry: None, fragment: Some(fragment.lower()?), reflection })
}

pub fn link_alone(unit: &Unit, limits: &Limits) -> Result<Shader> {
    let mut stage = Linked::new(unit);
    number_uniforms(std::slice::from_mut(&mut stage), limits)?;
    if unit.stage() == Stage::Vertex {
        attributes::link(&mut stage, &LinkOptions { limits: *limits, ..LinkOptions::default() })?;
        varyings::keep_outputs(&mut stage, limits)?;
    } else {
        varyings::assume_inputs(&mut stage, limits)?;
        outputs::link(&mut stage, limits)?;
    }
    stage.lower()
}

fn number_uniforms(stages: &mut [Linked], limits: &Limits) -> Result<Reflection> {
    let mut lister = uniforms::Lister::default();
    uniforms::link(stages, limits, &mut lister)?;
    blocks::link(stages, limits, &mut lister)?;
    Ok(lister.reflection)
}
