//! Matches the stages of a program, numbers their resources, and lowers each to IR.

mod agreement;
mod attributes;
mod blocks;
mod capture;
mod outputs;
mod stages;
mod state;
mod uniforms;
mod varyings;

use tepui_ir::{GeometryShader, Primitive, Shader};
use tepui_syntax::{Diagnostic, Result, bail};

use crate::lower::{self, Interface, StateReads};
use crate::tree::Tree;
use crate::version::Language;
use crate::{GeometryLayout, Limits, LinkOptions, Program, Reflection, Stage, Unit, conventional};
use varyings::Varyings;

/// A stage, and what has been decided for it so far.
struct Linked<'a> {
    tree: &'a Tree,
    language: Language,
    name: &'static str,
    interface: Interface,
    varyings: Varyings,
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vertex",
        Stage::Geometry => "geometry",
        _ => "fragment",
    }
}

fn in_stage(stage: Stage, error: &Diagnostic) -> Box<Diagnostic> {
    Diagnostic::error(None, format_args!("in the {} shader: {}", stage_name(stage), error.message))
}

impl<'a> Linked<'a> {
    fn new(tree: &'a Tree, language: Language, profile: crate::Profile) -> Self {
        let varyings =
            Varyings::from_slot(if profile == crate::Profile::Es { 0 } else { conventional::slot::FIRST_USER });
        Self { tree, language, name: stage_name(language.stage), interface: Interface::default(), varyings }
    }

    /// Whichever of three limits is this stage's.
    fn limit(&self, vertex: u32, geometry: u32, fragment: u32) -> u32 {
        match self.language.stage {
            Stage::Vertex => vertex,
            Stage::Geometry => geometry,
            _ => fragment,
        }
    }

    fn lower(&self, reads: &mut StateReads) -> Result<Shader> {
        lower::lower(self.tree, &self.language, &self.interface, reads)
            .map_err(|error| in_stage(self.language.stage, &error))
    }

    fn lower_geometry(&self, limits: &Limits, reads: &mut StateReads) -> Result<GeometryShader> {
        let declared = self.tree.geometry;
        let (Some(input), Some(output), Some(max_vertices)) = (declared.input, declared.output, declared.max_vertices)
        else {
            bail!(None, "a geometry shader must declare its input primitive, its output primitive and `max_vertices`");
        };
        if declared.last_stream >= limits.max_vertex_streams {
            bail!(None, "there is no stream {}", declared.last_stream.cast_signed());
        }
        if declared.last_stream > 0 && output != Primitive::Point {
            bail!(None, "only a geometry shader that makes points can use other streams than 0");
        }
        let components = u64::from(max_vertices) * self.varyings.count();
        check_limit(
            components,
            limits.max_geometry_total_output_components,
            "components from one run of its geometry shader",
        )?;
        Ok(GeometryShader {
            shader: self.lower(reads)?,
            input,
            output,
            max_vertices,
            invocations: declared.invocations.unwrap_or(1),
        })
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
    let gathered = stages::gather(units, options.profile)?;
    let mut stages: Vec<Linked> =
        gathered.iter().map(|(tree, language)| Linked::new(tree, *language, options.profile)).collect();
    let mut reflection = number_uniforms(&mut stages, &options.limits)?;
    let mut producer: Option<&mut Linked> = None;
    for stage in &mut stages {
        match stage.language.stage {
            Stage::Vertex => reflection.attributes = attributes::link(stage, options)?,
            _ => varyings::connect(producer.as_deref_mut(), stage, &options.limits)?,
        }
        if stage.language.stage == Stage::Fragment {
            reflection.fragment_outputs = outputs::link(stage, options)?;
            reflection.qualified_colors = varyings::qualified_colors(stage.tree);
        } else {
            varyings::add_built_in_outputs(stage)?;
            producer = Some(stage);
        }
    }
    match producer {
        Some(last) => {
            varyings::keep_conventional_outputs(last);
            capture::link(last, options, &mut reflection)?;
        }
        None if options.captured_varyings.is_empty() => {}
        None => bail!(None, "transform feedback needs a vertex shader"),
    }

    let (mut program, mut reads) =
        (Program { vertex: None, geometry: None, fragment: None, reflection }, StateReads::default());
    for stage in &stages {
        match stage.language.stage {
            Stage::Vertex => program.vertex = Some(stage.lower(&mut reads)?),
            Stage::Geometry => program.geometry = Some(stage.lower_geometry(&options.limits, &mut reads)?),
            _ => program.fragment = Some(stage.lower(&mut reads)?),
        }
    }
    if let Some(GeometryShader { input, output, max_vertices, invocations, .. }) = program.geometry {
        program.reflection.geometry = Some(GeometryLayout { input, output, max_vertices, invocations });
    }
    state::list(&stages, &reads, &mut program.reflection);
    Ok(program)
}

pub fn link_alone(unit: &Unit, limits: &Limits) -> Result<Shader> {
    let mut stage = Linked::new(&unit.tree, unit.language, crate::Profile::Es);
    let options = LinkOptions { limits: *limits, ..LinkOptions::default() };
    if !unit.language.version.is_in(crate::version::ES) {
        stage.varyings = Varyings::from_slot(conventional::slot::FIRST_USER);
    }
    number_uniforms(std::slice::from_mut(&mut stage), limits)?;
    match unit.stage() {
        Stage::Vertex => {
            attributes::link(&mut stage, &options)?;
            varyings::keep_outputs(&mut stage, limits)?;
        }
        Stage::Geometry => bail!(None, "a geometry shader cannot be linked without a vertex shader"),
        _ => {
            varyings::assume_inputs(&mut stage, limits)?;
            outputs::link(&mut stage, &options)?;
        }
    }
    stage.lower(&mut StateReads::default())
}

fn number_uniforms(stages: &mut [Linked], limits: &Limits) -> Result<Reflection> {
    let mut lister = uniforms::Lister::default();
    let declarations = agreement::check_uniforms(stages)?;
    agreement::check_blocks(stages)?;
    uniforms::link(stages, &declarations, limits, &mut lister)?;
    blocks::link(stages, limits, &mut lister)?;
    Ok(lister.reflection)
}
