//! Shader and program objects. They share one namespace, and keep their names while in use.

use std::sync::Arc;

use tepui_glsl::{self as glsl, CaptureMode, CompileOptions, Extensions, LinkOptions, Profile, Stage, Unit};
use tepui_pipe::{Changed, ProgramDesc, float_mode};

use super::Context;
use super::executable::Executable;
use super::names::Names;
use crate::error::Result;
use crate::gl;

pub struct Shader {
    pub stage: Stage,
    pub sources: Arc<[Vec<u8>]>,
    /// `None` unless the last compilation succeeded.
    pub unit: Option<Arc<Unit>>,
    pub log: String,
}

/// What the next link reads besides the shaders.
#[derive(Clone, Default)]
pub struct LinkInputs {
    pub attribute_bindings: Vec<(String, u32)>,
    pub captured_varyings: Vec<String>,
    pub capture_mode: CaptureMode,
}

#[derive(Default)]
pub struct Program {
    pub shaders: Vec<u32>,
    pub inputs: LinkInputs,
    /// `None` unless the last link succeeded.
    pub executable: Option<Arc<Executable>>,
    pub log: String,
    pub is_validated: bool,
    pub binary_hint: bool,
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

    pub fn compile_shader(&mut self, name: u32) -> Result {
        let (stage, sources) = self.shared.programs.lock().shader(name).map(|s| (s.stage, s.sources.clone()))?;
        let extensions = Extensions::from_gl_names(self.features.extension_names().filter_map(|n| n.to_str().ok()));
        let sources: Vec<&[u8]> = sources.iter().map(Vec::as_slice).collect();
        let compiled = {
            let _mode = float_mode::Guard::new();
            glsl::compile(stage, &sources, &CompileOptions { profile: self.profile(), limits: self.limits, extensions })
        };
        let (log, unit) = match compiled {
            Ok(unit) => (unit.log().to_owned(), Some(Arc::new(unit))),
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
        let (inputs, units) = {
            let mut programs = self.shared.programs.lock();
            let (inputs, shaders) = programs.program(name).map(|p| (p.inputs.clone(), p.shaders.clone()))?;
            let unit = |shader| {
                let unit = programs.shader(shader).ok().and_then(|shader| shader.unit.clone());
                unit.ok_or_else(|| format!("error: shader {shader} has not been compiled successfully\n"))
            };
            (inputs, shaders.into_iter().map(unit).collect::<std::result::Result<Vec<_>, _>>())
        };
        let (executable, log) = match units.and_then(|units| self.link(&units, &inputs)) {
            Ok(executable) => (Some(Arc::new(executable)), String::new()),
            Err(log) => {
                self.report_compiler_error(format!("program {name} did not link:\n{log}"));
                (None, log)
            }
        };
        if name == self.program && executable.is_some() {
            self.set_executable(executable.clone());
        }
        let mut programs = self.shared.programs.lock();
        let program = programs.program(name)?;
        (program.executable, program.log, program.is_validated) = (executable, log, false);
        Ok(())
    }

    /// Fails with the info log.
    fn link(&self, units: &[Arc<Unit>], inputs: &LinkInputs) -> std::result::Result<Executable, String> {
        let _mode = float_mode::Guard::new();
        let options = LinkOptions {
            profile: self.profile(),
            limits: self.limits,
            attribute_bindings: &inputs.attribute_bindings,
            captured_varyings: &inputs.captured_varyings,
            capture_mode: inputs.capture_mode,
            ..Default::default()
        };
        let units: Vec<&Unit> = units.iter().map(Arc::as_ref).collect();
        let glsl::Program { vertex, geometry, fragment, reflection } =
            glsl::link(&units, &options).map_err(|f| f.log)?;
        let (vertex, fragment) = vertex.zip(fragment).ok_or("error: a stage is missing\n")?;
        let (captures, capture_strides) = (reflection.captures.clone(), reflection.capture_strides.clone());
        let desc = ProgramDesc { vertex, geometry, fragment, captures, capture_strides };
        let program = self.gpu.device.create_program(desc).map_err(|error| format!("error: {error}\n"))?;
        Ok(Executable::new(program, reflection, inputs.capture_mode))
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
