//! A linked program: its layout, and its pipelines for each state that it has been drawn with.

mod layout;
mod pipeline;

use std::any::Any;
use std::sync::{Arc, Mutex};

pub use layout::{DefaultBlockLayouts, Layout, descriptor_type};
pub use pipeline::{Lines, Pipeline, PipelineKey, ShaderModule};
use rustc_hash::FxHashMap;
use tepui_pipe::{self as pipe, Error, ProgramDesc, ProgramRef, Result, float_mode};
use tepui_translators::spirv::{Interface, Key, Linked, Modules, link};

use crate::device::Shared;
use crate::gpu::Gpu;
use crate::lock;

const MOST_PIPELINES: usize = 256;

#[derive(Default)]
struct Variants {
    modules: FxHashMap<Key, Modules>,
    pipelines: FxHashMap<PipelineKey, Arc<Pipeline>>,
}

pub struct Program {
    linked: Linked,
    pub layout: Arc<Layout>,
    pub capture_strides: Vec<u32>,
    /// The first buffer of the first stream.
    pub counted_buffer: Option<usize>,
    variants: Mutex<Variants>,
}

impl Program {
    pub fn new(shared: &Shared, desc: ProgramDesc) -> Result<Self> {
        let ProgramDesc { vertex, geometry, fragment, captures, capture_strides } = desc;
        let linked = link(vertex, geometry, fragment, &captures, &capture_strides).map_err(compile_error)?;
        let (needed, most) = (linked.interface().locations, shared.gpu.limits().max_vertex_output_components / 4);
        if needed > most {
            return Err(Error::Compile(format!("the varyings need {needed} vectors, and the device has {most}")));
        }
        let counted_buffer = captures.iter().find(|capture| capture.stream == 0).map(|capture| capture.buffer as usize);
        let layout = Arc::new(Layout::new(shared, linked.interface())?);
        Ok(Self { linked, layout, capture_strides, counted_buffer, variants: Mutex::default() })
    }

    #[inline]
    pub fn of(program: &ProgramRef) -> &Self {
        (&**program as &dyn Any).downcast_ref().expect("the program is of this device")
    }

    #[inline]
    pub fn interface(&self) -> &Interface {
        self.linked.interface()
    }

    pub fn pipeline(&self, gpu: &'static Gpu, key: &PipelineKey) -> Result<Arc<Pipeline>> {
        let variants = &mut *lock(&self.variants);
        if let Some(pipeline) = variants.pipelines.get(key) {
            return Ok(pipeline.clone());
        }
        if variants.pipelines.len() == MOST_PIPELINES {
            *variants = Variants::default();
        }
        let _mode = float_mode::Guard::new();
        if !variants.modules.contains_key(&key.shaders) {
            variants.modules.insert(key.shaders.clone(), self.linked.compile(&key.shaders).map_err(compile_error)?);
        }
        let pipeline = Arc::new(Pipeline::new(gpu, &self.layout, &variants.modules[&key.shaders], key)?);
        variants.pipelines.insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }
}

impl pipe::Program for Program {}

pub fn compile_error(error: tepui_translators::Error) -> Error {
    Error::Compile(error.to_string())
}
