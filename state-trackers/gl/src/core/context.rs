//! One context's state.

use std::cell::OnceCell;
use std::ffi::CString;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tepui_glsl::Limits;
use tepui_pipe::upload::Uploader;
use tepui_pipe::{self as pipe, Caps, DeviceRef, Format, MAX_ATTRIBUTES, Usage};

use super::assembly::Assemblies;
use super::attachment::Renderbuffer;
use super::buffer::BufferBindings;
use super::debug::{Debug, Message};
use super::evaluators::Evaluators;
use super::executable::Executable;
use super::feedback::Feedback;
use super::fixed::FixedState;
use super::fixed_function::texturing::TexGen;
use super::fixed_function::{FixedFunction, MAX_UNITS, location};
use super::framebuffer::Framebuffer;
use super::names::Names;
use super::pixels::{PixelStore, PixelTransfer};
use super::query::Queries;
use super::raster_position::RasterPosition;
use super::render_mode::{Diversion, FeedbackBuffer, Selection};
use super::sampler::SamplerState;
use super::saved::Stacks;
use super::texture::{Shape, Target, Texture, TextureRef};
use super::validate::Derived;
use super::vertex_array::{ClientArrays, CurrentValue, VertexArray};
use super::vertices::{Batch, Detours, Lists};
use super::window_buffers::WindowBuffers;
use super::{Object, Ref, Shared, limits};
use crate::error::Error;
use crate::features::{Features, Version};
use crate::{ContextDesc, gl};

/// The device and this context's command stream.
pub struct Gpu {
    pub device: DeviceRef,
    pub pipe: Box<dyn pipe::Context>,
    uploader: Uploader,
}

impl Gpu {
    pub fn new(device: DeviceRef) -> pipe::Result<Self> {
        Ok(Self { pipe: device.create_context()?, device, uploader: Uploader::default() })
    }

    /// The first format on the way from `format` through its fallbacks that the device has.
    pub fn storage_format(&self, format: Format, usage: Usage) -> Option<Format> {
        std::iter::successors(Some(format), |format| format.fallback()).find(|&f| self.device.supports(f, usage))
    }

    /// A texture to fill and sample once.
    pub fn scratch_image(&self, format: Format, [width, height]: [u32; 2]) -> pipe::Result<pipe::TextureRef> {
        let format = self.storage_format(format, Usage::Sample).unwrap_or(format);
        self.device.create_texture(&pipe::TextureDesc::image(format, width, height, 1))
    }

    pub fn upload(&mut self, data: &[u8]) -> pipe::Result<(pipe::BufferRef, usize)> {
        self.uploader.upload(&*self.device, &mut *self.pipe, data)
    }
}

#[derive(Clone, Default)]
pub struct TextureUnit {
    /// By target. `None` is the default texture.
    pub textures: [Option<TextureRef>; Target::ALL.len()],
    pub sampler: Option<Ref<SamplerState>>,
    pub lod_bias: f32,
}

/// Strings that the application may keep pointers to.
#[derive(Default)]
pub struct Strings {
    pub renderer: OnceCell<CString>,
    pub version: OnceCell<CString>,
    pub extensions: OnceCell<CString>,
}

pub struct Context {
    pub features: Features,
    pub knows_of_reset: bool,
    pub version: &'static Version,
    pub desc: ContextDesc,
    pub caps: Caps,
    pub limits: Limits,
    pub shader_extensions: OnceCell<tepui_glsl::Extensions>,
    pub strings: Strings,
    pub shared: Arc<Shared>,
    pub gpu: Gpu,
    pub derived: Derived,
    pub error: u32,
    pub debug: Debug,
    pub fixed: FixedState,
    pub fixed_function: Box<FixedFunction>,
    pub pack: PixelStore,
    pub unpack: PixelStore,
    pub pixel_transfer: Box<PixelTransfer>,
    /// `GL_TRUE`, `GL_FALSE` or `GL_FIXED_ONLY`.
    pub clamps_read_color: u32,
    pub buffers: BufferBindings,
    pub vertex_arrays: Names<Box<VertexArray>>,
    pub vertex_array: u32,
    pub client: ClientArrays,
    pub detours: Detours,
    pub batch: Batch,
    pub lists: Lists,
    pub evaluators: Box<Evaluators>,
    pub saved: Stacks,
    /// The program behind `glAccum`, once that has been used.
    pub accumulator: Option<pipe::ProgramRef>,
    pub current_values: [CurrentValue; MAX_ATTRIBUTES],
    pub units: Vec<TextureUnit>,
    pub active_unit: usize,
    pub default_textures: [TextureRef; Target::ALL.len()],
    /// The images that the proxy targets last accepted, by level.
    pub proxies: FxHashMap<(Target, u32), Shape>,
    pub program: u32,
    /// What `program` last linked to. A link that fails leaves it in use.
    pub executable: Option<Arc<Executable>>,
    pub assemblies: Box<Assemblies>,
    pub raster_position: RasterPosition,
    pub pixel_zoom: [f32; 2],
    /// What draws do in place of rendering.
    pub diversion: Option<Diversion>,
    pub selection: Selection,
    pub feedback_buffer: Option<FeedbackBuffer>,
    pub framebuffers: Names<Box<Framebuffer>>,
    pub draw_framebuffer: u32,
    pub read_framebuffer: u32,
    pub renderbuffer: Option<Ref<Renderbuffer>>,
    pub window: WindowBuffers,
    pub feedbacks: Names<Feedback>,
    pub feedback: u32,
    /// Whether `feedback` is active and not paused.
    pub is_capturing: bool,
    pub queries: Queries,
    /// Between `glBeginConditionalRender` and its end: the query, and whether that lets rendering happen.
    pub condition: Option<(u32, bool)>,
}

impl Context {
    pub fn new(shared: Arc<Shared>, version: &'static Version, desc: ContextDesc) -> pipe::Result<Self> {
        let device = shared.device.clone();
        let caps = device.caps().clone();
        let limits = limits::shader_limits(&caps, version.features.any_of(Features::VERSION_3_3));
        let mut context = Self {
            features: version.features.on_device(&*device),
            knows_of_reset: false,
            fixed_function: Box::new(FixedFunction::new(&caps, limits.max_combined_texture_image_units as usize)),
            version,
            desc,
            caps,
            limits,
            shader_extensions: OnceCell::new(),
            strings: Strings::default(),
            shared,
            gpu: Gpu::new(device)?,
            derived: Derived::default(),
            error: gl::NO_ERROR,
            debug: Debug::new(desc.debug),
            fixed: FixedState::default(),
            pack: PixelStore::default(),
            unpack: PixelStore::default(),
            pixel_transfer: Box::default(),
            clamps_read_color: gl::FIXED_ONLY,
            buffers: BufferBindings::new(limits.max_combined_uniform_blocks as usize),
            vertex_arrays: Names::with_default(Box::default()),
            vertex_array: 0,
            client: ClientArrays::default(),
            detours: Detours::empty(),
            batch: Batch::default(),
            lists: Lists::default(),
            evaluators: Box::default(),
            saved: Stacks::default(),
            accumulator: None,
            current_values: Default::default(),
            units: vec![TextureUnit::default(); limits.max_combined_texture_image_units as usize],
            active_unit: 0,
            default_textures: Target::ALL.map(|target| Object::new(0, target, Texture::new(target, version.features))),
            proxies: FxHashMap::default(),
            program: 0,
            executable: None,
            assemblies: Box::default(),
            raster_position: RasterPosition::default(),
            pixel_zoom: [1.0; 2],
            diversion: None,
            selection: Selection::default(),
            feedback_buffer: None,
            framebuffers: Names::with_default(Box::new(Framebuffer::new(gl::BACK))),
            draw_framebuffer: 0,
            read_framebuffer: 0,
            renderbuffer: None,
            window: WindowBuffers::default(),
            feedbacks: Names::with_default(Feedback::default()),
            feedback: 0,
            is_capturing: false,
            queries: Queries::default(),
            condition: None,
        };
        if !context.is_desktop() {
            // OpenGL ES has no such switches.
            let enabled = &mut context.fixed.enabled;
            [enabled.framebuffer_srgb, enabled.program_point_size, enabled.seamless_cubes] = [true; 3];
        }
        if context.is_es1() {
            context.units.truncate(MAX_UNITS);
            context.fixed_function.coordinates.iter_mut().for_each(|unit| unit.modes = [TexGen::ReflectionMap; 4]);
        }
        if context.has_fixed_function() {
            context.current_values[location::COLOR_INDEX] = CurrentValue::Float([1.0, 0.0, 0.0, 1.0]);
            context.current_values[location::EDGE_FLAG] = CurrentValue::Float([1.0, 0.0, 0.0, 1.0]);
            context.fixed.enabled.point_sprite = false;
            context.current_values[location::COLOR] = CurrentValue::Float([1.0; 4]);
            context.current_values[location::NORMAL] = CurrentValue::Float([0.0, 0.0, 1.0, 1.0]);
        }
        Ok(context)
    }

    /// Whether a draw without a program uses fixed-function vertex and fragment processing.
    #[inline]
    pub fn has_fixed_function(&self) -> bool {
        self.features.any_of(Features::VERSION_ES_CM_1_0 | Features::ARB_compatibility)
    }

    #[inline]
    pub fn is_desktop(&self) -> bool {
        self.features.any_of(Features::VERSION_3_3)
    }

    #[inline]
    pub fn is_compatibility(&self) -> bool {
        self.features.any_of(Features::ARB_compatibility)
    }

    #[inline]
    pub fn is_core(&self) -> bool {
        self.is_desktop() && !self.is_compatibility()
    }

    #[inline]
    pub fn is_es1(&self) -> bool {
        self.features.any_of(Features::VERSION_ES_CM_1_0)
    }

    /// The active unit's texture for a target.
    pub fn bound_texture(&self, target: Target) -> &TextureRef {
        self.texture_in(self.active_unit, target)
    }

    pub fn texture_in(&self, unit: usize, target: Target) -> &TextureRef {
        self.units[unit].textures[target as usize].as_ref().unwrap_or(&self.default_textures[target as usize])
    }

    pub fn record_error(&mut self, function: &str, error: &Error) {
        if self.error == gl::NO_ERROR {
            self.error = error.code();
        }
        let text = format!("{} in {function}: {}", gl::Named(error.code()), error.message());
        self.report(gl::DEBUG_SOURCE_API, gl::DEBUG_TYPE_ERROR, error.code(), text);
    }

    /// Tells the application's developer of a fault, through `KHR_debug` and the log.
    #[cold]
    pub fn report(&mut self, source: u32, kind: u32, id: u32, text: String) {
        log::warn!("{text}");
        self.debug.emit(Message { source, kind, id, severity: gl::DEBUG_SEVERITY_HIGH, text: text.into_bytes() });
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.shared.programs.lock().stop_using(self.program);
    }
}
