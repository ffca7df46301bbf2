//! Shader and program objects. They share one namespace, and keep their names while in use.

use std::sync::Arc;

use tepui_glsl::{
    self as glsl, CaptureMode, CompileOptions, Extensions, Failure, LinkOptions, OutputBinding, Profile, Stage, Unit,
};
use tepui_pipe::{Changed, heap};

use super::Context;
use super::binary::Recipe;
use super::executable::Executable;
use super::names::Names;
use crate::error::Result;
use crate::gl;

pub type Sources = Arc<[Vec<u8>]>;

pub struct Shader {
    pub stage: Stage,
    pub sources: Sources,
    /// With what it was compiled from. `None` unless the last compilation succeeded.
    pub unit: Option<(Arc<Unit>, Sources)>,
    pub log: String,
}

/// What the next link reads besides the shaders.
#[derive(Clone, Default)]
pub struct LinkInputs {
    pub attribute_bindings: Vec<(String, u32)>,
    pub output_bindings: Vec<OutputBinding>,
    pub captured_varyings: Vec<String>,
    pub capture_mode: CaptureMode,
}

#[derive(Default)]
pub struct Program {
    pub shaders: Vec<u32>,
    pub inputs: LinkInputs,
    /// `None` unless the last link succeeded.
    pub executable: Option<Arc<Executable>>,
    /// Of `executable`.
    pub recipe: Option<Recipe>,
    pub log: String,
    pub is_validated: bool,
    pub binary_hint: bool,
    /// What `binary_hint` was at the last link.
    pub linked_hint: bool,
}

impl Program {
    /// `None` if it is not linked, or the API has no binaries.
    pub fn binary(&self) -> Option<Vec<u8>> {
        Some(self.recipe.as_ref()?.encode(&self.executable.as_ref()?.reflection))
    }
}

pub enum Body {
    Shader(Shader),
    Program(Program),
}

pub struct Entry {
    pub body: Body,
    /// The programs that a shader is attached to, or the contexts that a program is current in.
    users: u32,
    pub is_deleted: bool,
}

#[derive(Default)]
pub struct Programs {
    pub names: Names<Entry>,
}

impl Programs {
    pub fn create(&mut self, body: Body) -> u32 {
        self.names.generate(Some(Entry { body, users: 0, is_deleted: false }))
    }

    pub fn shader(&mut self, name: u32) -> Result<&mut Shader> {
        match self.names.get_mut(name).map(|entry| &mut entry.body) {
            Some(Body::Shader(shader)) => Ok(shader),
            Some(Body::Program(_)) => bail!(INVALID_OPERATION, "{name} names a program, not a shader"),
            None => bail!(INVALID_VALUE, "there is no shader {name}"),
        }
    }

    #[inline]
    pub fn program(&mut self, name: u32) -> Result<&mut Program> {
        match self.names.get_mut(name).map(|entry| &mut entry.body) {
            Some(Body::Program(program)) => Ok(program),
            Some(Body::Shader(_)) => bail!(INVALID_OPERATION, "{name} names a shader, not a program"),
            None => bail!(INVALID_VALUE, "there is no program {name}"),
        }
    }

    #[inline]
    pub fn linked(&mut self, name: u32) -> Result<&Arc<Executable>> {
        let executable = self.program(name)?.executable.as_ref();
        executable.ok_or_else(|| error!(INVALID_OPERATION, "program {name} has not been linked successfully"))
    }

    #[inline]
    pub fn start_using(&mut self, name: u32) {
        if let Some(entry) = self.names.get_mut(name) {
            entry.users += 1;
        }
    }

    #[inline]
    pub fn stop_using(&mut self, name: u32) {
        if let Some(entry) = self.names.get_mut(name) {
            entry.users -= 1;
            if entry.is_deleted {
                self.delete(name);
            }
        }
    }

    /// Deletes now, or when the last user lets go.
    #[cold]
    pub fn delete(&mut self, name: u32) {
        let entry = &mut self.names[name];
        entry.is_deleted = true;
        if entry.users == 0
            && let Some(Entry { body: Body::Program(program), .. }) = self.names.remove(name)
        {
            program.shaders.into_iter().for_each(|shader| self.stop_using(shader));
        }
    }
}

// The namespace is unlocked while the compiler runs, so other threads can go on drawing.
impl Context {
    fn profile(&self) -> Profile {
        match (self.is_desktop(), self.is_compatibility()) {
            (false, _) => Profile::Es,
            (_, false) => Profile::Core,
            _ => Profile::Compatibility,
        }
    }

    fn compile(&self, stage: Stage, sources: &Sources) -> std::result::Result<Arc<Unit>, Failure> {
        let names = || self.features.extension_names().filter_map(|name| name.to_str().ok());
        let extensions = *self.shader_extensions.get_or_init(|| Extensions::from_gl_names(names()));
        let sources: Vec<&[u8]> = sources.iter().map(Vec::as_slice).collect();
        glsl::compile(stage, &sources, &CompileOptions { profile: self.profile(), limits: self.limits, extensions })
            .map(Arc::new)
    }

    pub fn compile_shader(&mut self, name: u32) -> Result {
        let (stage, sources) = self.shared.programs.lock().shader(name).map(|s| (s.stage, s.sources.clone()))?;
        heap::check_for_compiling(sources.iter().map(Vec::len).sum())?;
        let (log, unit) = match self.compile(stage, &sources) {
            Ok(unit) => (unit.log().to_owned(), Some((unit, sources))),
            Err(failure) => {
                self.report_compiler_error(format!("shader {name} did not compile:\n{failure}"));
                (failure.log, None)
            }
        };
        let mut programs = self.shared.programs.lock();
        let shader = programs.shader(name)?;
        (shader.unit, shader.log) = (unit, log);
        Ok(())
    }

    pub fn link_program(&mut self, name: u32) -> Result {
        let (inputs, compiled) = {
            let mut programs = self.shared.programs.lock();
            let (inputs, shaders) = programs.program(name).map(|p| (p.inputs.clone(), p.shaders.clone()))?;
            let unit = |shader| {
                let unit = programs.shader(shader).ok().and_then(|shader| shader.unit.clone());
                let (unit, sources) =
                    unit.ok_or_else(|| format!("error: shader {shader} has not been compiled successfully\n"))?;
                Ok(((unit.stage(), sources), unit))
            };
            (inputs, shaders.into_iter().map(unit).collect::<std::result::Result<(Vec<_>, Vec<_>), String>>())
        };
        let linked =
            compiled.and_then(|(shaders, units)| Ok((self.link(&units, &inputs)?, Recipe { shaders, inputs })));
        self.finish_link(name, linked)
    }

    pub fn load_program_binary(&mut self, name: u32, binary: &[u8]) -> Result {
        let recipe =
            Recipe::decode(binary).ok_or_else(|| "error: the binary is damaged, or is not Tepui's\n".to_owned());
        let linked = recipe.and_then(|recipe| {
            let units = recipe
                .shaders
                .iter()
                .map(|(stage, sources)| self.compile(*stage, sources).map_err(|failure| failure.log));
            let units = units.collect::<std::result::Result<Vec<_>, _>>()?;
            Ok((self.link(&units, &recipe.inputs)?, recipe))
        });
        self.finish_link(name, linked)
    }

    fn finish_link(&mut self, name: u32, linked: std::result::Result<(Executable, Recipe), String>) -> Result {
        let (executable, recipe, log) = match linked {
            Ok((executable, recipe)) => (Some(Arc::new(executable)), Some(recipe), String::new()),
            Err(log) => {
                self.report_compiler_error(format!("program {name} did not link:\n{log}"));
                (None, None, log)
            }
        };
        if name == self.program && executable.is_some() {
            self.set_executable(executable.clone());
        }
        let recipe = recipe.filter(|_| self.is_desktop());
        let mut programs = self.shared.programs.lock();
        let program = programs.program(name)?;
        (program.executable, program.recipe, program.log, program.is_validated) = (executable, recipe, log, false);
        program.linked_hint = program.binary_hint;
        Ok(())
    }

    /// Fails with the info log.
    fn link(&self, units: &[Arc<Unit>], inputs: &LinkInputs) -> std::result::Result<Executable, String> {
        let options = LinkOptions {
            profile: self.profile(),
            limits: self.limits,
            attribute_bindings: &inputs.attribute_bindings,
            output_bindings: &inputs.output_bindings,
            captured_varyings: &inputs.captured_varyings,
            capture_mode: inputs.capture_mode,
        };
        let units: Vec<&Unit> = units.iter().map(Arc::as_ref).collect();
        let program = glsl::link(&units, &options).map_err(|f| f.log)?;
        Executable::new(self, program, inputs.capture_mode).map_err(|error| format!("error: {error}\n"))
    }

    fn report_compiler_error(&mut self, text: String) {
        self.report(gl::DEBUG_SOURCE_SHADER_COMPILER, gl::DEBUG_TYPE_ERROR, 0, text);
    }

    #[inline]
    pub fn use_program(&mut self, name: u32) -> Result {
        let mut programs = self.shared.programs.lock();
        let executable = if name == 0 { None } else { Some(programs.linked(name)?) };
        // Another context may have set uniforms, which binding the program again must bring in.
        if executable.map(Arc::as_ptr) == self.executable.as_ref().map(Arc::as_ptr) && !self.shared.has_peers() {
            return Ok(());
        }
        let executable = executable.cloned();
        programs.start_using(name);
        programs.stop_using(std::mem::replace(&mut self.program, name));
        drop(programs);
        self.set_executable(executable);
        Ok(())
    }

    #[inline]
    fn set_executable(&mut self, executable: Option<Arc<Executable>>) {
        self.executable = executable;
        let bindings = Changed::ATTRIBUTES | Changed::UNIFORMS | Changed::UNIFORM_BUFFERS | Changed::TEXTURES;
        self.invalidate(Changed::PROGRAM | bindings);
    }
}
