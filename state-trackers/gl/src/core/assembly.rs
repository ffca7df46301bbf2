//! The program objects of `ARB_vertex_program` and `ARB_fragment_program`.

use std::ffi::CString;
use std::sync::Arc;

use tepui_arb::{MAX_ENV_PARAMETERS, Parameter};
use tepui_ir::Stage;
use tepui_pipe::Changed;

use super::fixed_function::matrix::Vector;
use super::stages::{Code, Group};
use super::{Context, Object};
use crate::error::Result;

/// Which of the two targets, as an index.
pub const VERTEX: usize = 0;
pub const FRAGMENT: usize = 1;

#[derive(Default)]
pub struct Assembly {
    pub text: Vec<u8>,
    /// `None` until a text has been loaded.
    pub code: Option<Arc<Code>>,
    /// As many as have been set, or as any of its texts has read. The rest are zero.
    pub locals: Vec<Vector>,
}

impl Assembly {
    pub fn reserve_locals(&mut self, count: usize) {
        self.locals.resize(count.max(self.locals.len()), [0.0; 4]);
    }
}

/// Its kind is its target.
pub type AssemblyRef = Arc<Object<Assembly, usize>>;

/// A context's state for one target.
pub struct AssemblyTarget {
    pub bound: AssemblyRef,
    default: AssemblyRef,
    /// The bound program's, as it was when it was last bound or loaded here.
    pub code: Option<Arc<Code>>,
    pub env: Vec<Vector>,
}

pub struct Assemblies {
    pub targets: [AssemblyTarget; 2],
    /// Of the last text that was given, or -1.
    pub error_position: i32,
    pub error_string: CString,
}

impl Default for Assemblies {
    fn default() -> Self {
        let target = |kind| {
            let default = Object::new(0, kind, Assembly::default());
            AssemblyTarget { bound: default.clone(), default, code: None, env: vec![[0.0; 4]; MAX_ENV_PARAMETERS] }
        };
        Self { targets: [VERTEX, FRAGMENT].map(target), error_position: -1, error_string: CString::default() }
    }
}

impl Context {
    /// `None` binds the default program.
    pub fn bind_assembly(&mut self, target: usize, program: Option<AssemblyRef>) {
        let state = &mut self.assemblies.targets[target];
        state.bound = program.unwrap_or_else(|| state.default.clone());
        let code = state.bound.lock().code.clone();
        if code.as_ref().map(Arc::as_ptr) != state.code.as_ref().map(Arc::as_ptr) {
            state.code = code;
            self.invalidate(Changed::PROGRAM);
        }
        self.renumber(Group::PARAMETERS);
    }

    /// A text with an error leaves the program as it was.
    pub fn load_assembly(&mut self, target: usize, text: &[u8]) -> Result {
        let stage = [Stage::Vertex, Stage::Fragment][target];
        let outcome = tepui_arb::assemble(stage, text, self.limits.max_texture_image_units as usize);
        let (state, error) = (&mut self.assemblies, outcome.as_ref().err());
        state.error_position = error.map_or(-1, |error| error.position as i32);
        state.error_string = error.and_then(|error| CString::new(&*error.message).ok()).unwrap_or_default();
        let assembled = outcome.map_err(|error| error!(INVALID_OPERATION, "{error}"))?;

        let object = state.targets[target].bound.clone();
        let mut program = object.lock();
        for parameter in &assembled.parameters {
            if let &Parameter::Local(index) = parameter {
                program.reserve_locals(usize::from(index) + 1);
            }
        }
        (program.text, program.code) = (text.to_vec(), Some(Arc::new(Code::new(assembled))));
        drop(program);
        self.bind_assembly(target, Some(object));
        Ok(())
    }

    /// The code that a target gives draws, if it is enabled and no GLSL shader has its place.
    #[inline]
    pub fn active_assembly(&self, target: usize) -> Result<Option<&Arc<Code>>> {
        let has_shader = || self.executable.as_ref().is_some_and(|glsl| glsl.stages.has_stages()[target]);
        if !self.fixed_function.programs_enabled[target] || has_shader() {
            return Ok(None);
        }
        let code = self.assemblies.targets[target].code.as_ref();
        ensure!(
            code.is_some(),
            INVALID_OPERATION,
            "the {} program is enabled, and has no valid text",
            ["vertex", "fragment"][target]
        );
        Ok(code)
    }

    pub fn active_assemblies(&self) -> Result<[Option<&Arc<Code>>; 2]> {
        Ok([self.active_assembly(VERTEX)?, self.active_assembly(FRAGMENT)?])
    }
}
