//! Copies the parts of the state that changed into the open pass, and finds the variants for them.

use std::sync::Arc;

use smallvec::SmallVec;
use tepui_pipe::{Attribute, BufferRange, Changed, DrawState, TargetBlend, TextureKind};

use super::fixed::fixed_data;
use crate::abi::{Address, AttributeData, BufferData, DepthClip, DrawData, FixedData, LevelData, TextureData};
use crate::arena::Held;
use crate::buffer::Buffer;
use crate::codegen::fragment::{self, ColorKey, DepthStencilKey, FragmentKey};
use crate::codegen::vertex::{self, AttributeKey, VertexKey};
use crate::codegen::{SamplerKey, geometry};
use crate::command::FragmentStage;
use crate::device::Shared;
use crate::own;
use crate::pass::OpenPass;
use crate::program::{Program, Stages};
use crate::query::Query;
use crate::raster::Nearer;
use crate::texture::{BufferView, Texture};
use crate::variant::Variant;

/// What an attribute with no element inside its buffer reads.
static ZEROS: [u32; 4] = [0; 4];

#[derive(Default)]
pub struct Bound {
    pub data: DrawData,
    pub fixed: Option<Held<FixedData>>,
    pub stages: Option<Held<Stages>>,
    pub vertex: Option<Held<Variant>>,
    pub geometry: Option<Held<Variant>>,
    pub fragment: Option<FragmentStage>,
    pub samples_buffers: bool,
    vertex_key: VertexKey,
    fragment_key: FragmentKey,
    blend_constant: [f32; 4],
}

pub struct Binder<'a> {
    pub shared: &'a Shared,
    pub pass: &'a mut OpenPass,
    pub bound: &'a mut Bound,
    pub state: &'a DrawState,
    pub counting: Option<&'a Arc<Query>>,
}

impl Binder<'_> {
    pub fn bind(mut self, stale: Changed) {
        let state = self.state;
        if stale != Changed::UNIFORMS && !stale.is_empty() {
            self.bind_program(own(&**state.program.as_ref().expect("a draw has a program")), stale);
        }
        if stale.intersects(Changed::PROGRAM | Changed::UNIFORMS) {
            let least = self.bound.stages.and_then(|stages| stages.uniform_sizes.first().copied()).unwrap_or(0);
            let copy = self.pass.arena().put_padded(bytemuck::cast_slice(&state.uniforms), least as usize);
            self.bound.data.uniforms = BufferData { base: copy.address(), size: copy.len() as u32 };
        }
    }

    fn bind_program(&mut self, program: &Program, stale: Changed) {
        let (state, stages) = (self.state, &*program.stages);
        let affected = |parts: Changed| stale.intersects(parts | Changed::PROGRAM);
        if affected(Changed::empty()) {
            self.bound.stages = Some(self.pass.hold(&program.stages));
        }
        let numbers =
            Changed::FRAMEBUFFER | Changed::VIEWPORT | Changed::SCISSOR | Changed::RASTER | Changed::DEPTH_STENCIL;
        if stale.intersects(numbers)
            || stale.contains(Changed::BLEND) && self.bound.blend_constant != state.blend.constant
        {
            let fixed = self.pass.arena().put(fixed_data(state));
            (self.bound.fixed, self.bound.data.fixed, self.bound.blend_constant) =
                (Some(fixed), fixed.address(), state.blend.constant);
        }
        if affected(Changed::ATTRIBUTES) {
            self.bind_attributes(stages);
        }
        if affected(Changed::UNIFORM_BUFFERS) && stages.uniform_sizes.len() > 1 {
            let range = |index: usize| state.uniform_buffers.get(index).and_then(Option::as_ref);
            let sizes = stages.uniform_sizes[1..].iter().enumerate();
            let buffers: SmallVec<[_; 8]> =
                sizes.map(|(index, &least)| self.uniform_buffer(range(index), least)).collect();
            self.bound.data.buffers = self.pass.arena().put_all(buffers.iter().copied()).address();
        }
        if affected(Changed::TEXTURES) {
            self.bind_textures(stages);
        }
        let depth_clip = DepthClip::of(&state.viewport);
        let clips_anew = std::mem::replace(&mut self.bound.vertex_key.depth_clip, depth_clip) != depth_clip;
        if affected(Changed::ATTRIBUTES)
            || clips_anew
            || stale.contains(Changed::TEXTURES) && stages.texture_slots[0] != 0
        {
            let key = &self.bound.vertex_key;
            let create = || start(self.shared, "vertex", &program.stages, key, vertex::build);
            self.bound.vertex = Some(program.vertex_variants.with(key, create, |variant| self.pass.hold(variant)));
            self.bound.geometry = stages.geometry.as_ref().map(|_| {
                let key = &VertexKey { attributes: SmallVec::new(), ..key.clone() };
                let create = || start(self.shared, "geometry", &program.stages, key, geometry::build);
                program.geometry_variants.with(key, create, |variant| self.pass.hold(variant))
            });
        }
        if clips_anew
            || affected(
                Changed::TEXTURES | Changed::FRAMEBUFFER | Changed::RASTER | Changed::DEPTH_STENCIL | Changed::BLEND,
            )
        {
            self.bound.fragment = self.fragment_stage(program);
        }
    }

    fn bind_attributes(&mut self, stages: &Stages) {
        let keys = &mut self.bound.vertex_key.attributes;
        keys.clear();
        let attribute = |&location: &u8| match self.state.attributes[usize::from(location)] {
            Attribute::Constant(constant) => {
                keys.push(AttributeKey::Constant);
                AttributeData { constant, ..AttributeData::default() }
            }
            Attribute::Array { ref buffer, offset, stride, divisor, format } => {
                keys.push(if divisor == 0 {
                    AttributeKey::PerVertex(format)
                } else {
                    AttributeKey::PerInstance(format)
                });
                let Some((first, start, span)) = elements_inside(offset, stride, format.bytes(), buffer.size()) else {
                    return AttributeData { base: Address::of(&ZEROS), divisor, ..AttributeData::default() };
                };
                let mut storage = Buffer::storage(buffer);
                storage.feeds_vertices = true;
                self.pass.hold_memory(&storage.memory, true);
                AttributeData {
                    base: storage.memory.address().plus(start),
                    stride,
                    first,
                    span,
                    divisor,
                    constant: [0; 4],
                }
            }
        };
        let attributes: SmallVec<[_; 8]> = stages.locations.iter().map(attribute).collect();
        self.bound.data.attributes = self.pass.arena().put_all(attributes.iter().copied()).address();
    }

    fn uniform_buffer(&mut self, range: Option<&BufferRange>, least: u32) -> BufferData {
        let padded = |pass: &mut OpenPass, bytes| BufferData {
            base: pass.arena().put_padded(bytes, least as usize).address(),
            size: least,
        };
        let Some(range) = range.filter(|_| least > 0) else { return padded(self.pass, &[]) };
        let mut storage = Buffer::storage(&range.buffer);
        storage.note_uniforms(range.offset..range.offset + range.size);
        // Held even if it is copied, so that a write moves the buffer and the copy is renewed.
        self.pass.hold_memory(&storage.memory, false);
        if range.size < least as usize {
            // SAFETY: nothing writes a buffer during a call on its context.
            return padded(self.pass, unsafe { storage.memory.bytes(range.offset, range.size) });
        }
        BufferData { base: storage.memory.address().plus(range.offset), size: range.size as u32 }
    }

    fn bind_textures(&mut self, stages: &Stages) {
        let mut keys = [&mut self.bound.vertex_key.samplers, &mut self.bound.fragment_key.samplers];
        keys.iter_mut().for_each(|keys| keys.clear());
        self.bound.samples_buffers = false;
        let mut textures = SmallVec::<[TextureData; 4]>::new();
        for (slot, view) in self.state.textures.iter().enumerate() {
            let used = stages.texture_slots.map(|slots| slots.unbounded_shr(slot as u32) & 1 != 0);
            let Some(view) = view.as_ref().filter(|_| used != [false; 2]) else {
                textures.push(TextureData::default());
                continue;
            };
            let desc = view.texture.desc();
            let key = SamplerKey::new(view);
            for (keys, _) in keys.iter_mut().zip(used).filter(|(_, used)| *used) {
                keys.resize(slot, None);
                keys.push(Some(key));
            }
            if desc.kind == TextureKind::Buffer {
                self.bound.samples_buffers = true;
                textures.push(hold_buffer_view(self.pass, own(&*view.texture)));
                continue;
            }
            let texture = Texture::of(&view.texture);
            self.pass.hold_texture(texture);
            self.pass.geometry_waits |= used[0];
            textures.push(TextureData {
                last_level: view.last_level.min(texture.desc.levels - 1).saturating_sub(view.first_level),
                lod_bias: view.sampler.lod_bias,
                border: view.sampler.border,
                min_lod: view.sampler.min_lod,
                max_lod: view.sampler.max_lod,
                max_anisotropy: view.sampler.max_anisotropy.min(16.0),
                ..texture.data(view.first_level)
            });
        }
        self.bound.data.textures = self.pass.arena().put_all(textures.iter().copied()).address();
    }

    fn fragment_stage(&mut self, program: &Program) -> Option<FragmentStage> {
        let (DrawState { framebuffer, raster, blend, .. }, key) = (self.state, &mut self.bound.fragment_key);
        key.colors.clear();
        let mut targets = 0;
        for (target, (image, blend)) in framebuffer.colors.iter().zip(&blend.targets).enumerate() {
            if let Some(image) =
                image.as_ref().filter(|_| blend.write_mask != 0 && program.stages.color_targets >> target & 1 != 0)
            {
                let format = if framebuffer.ignores_srgb { image.format().without_srgb() } else { image.format() };
                let blend = TargetBlend { functions: blend.functions.filter(|_| !format.is_integer()), ..*blend };
                key.colors.push(ColorKey { target: target as u8, format, blend });
                targets |= 1 << target;
            }
        }
        key.depth_stencil = DepthStencilKey::new(framebuffer, &self.state.depth_stencil);
        key.samples = framebuffer.samples.max(1);
        let has_alpha =
            key.samples > 1 && !framebuffer.colors[0].as_ref().is_some_and(|image| image.format().is_integer());
        (key.alpha_to_coverage, key.alpha_to_one) =
            (raster.alpha_to_coverage && has_alpha, raster.alpha_to_one && has_alpha);
        key.single_sample = raster.single_sample && key.samples > 1;
        key.clip_planes = raster.clip_planes;
        key.clamps_depth = self.state.viewport.clamps_depth;
        key.counts_samples = self.counting.is_some();
        let (writes_depth, writes_stencil) = (key.depth_stencil.writes_depth(), key.depth_stencil.writes_stencil());
        if raster.discard || targets == 0 && !writes_depth && !writes_stencil && !key.counts_samples {
            return None;
        }
        let create = || start(self.shared, "fragment", &program.stages, key, fragment::build);
        Some(FragmentStage {
            variant: program.fragment_variants.with(key, create, |variant| self.pass.hold(variant)),
            targets: key.depth_stencil.targets().fold(targets, |targets, target| targets | 1 << target),
            writes_depth,
            writes_stencil,
            nearer: Nearer::of(self.state.depth_stencil.depth_compare).filter(|_| framebuffer.depth.is_some()),
            culls: !writes_stencil && !program.stages.writes_depth && !key.clamps_depth,
            is_per_sample: key.is_per_sample(&program.stages),
            takes_strips: key.takes_strips(&program.stages),
            query: self.counting.map(|query| self.pass.hold(query)),
        })
    }
}

#[cold]
fn hold_buffer_view(pass: &mut OpenPass, BufferView { desc, range }: &BufferView) -> TextureData {
    let mut storage = Buffer::storage(&range.buffer);
    storage.note_uniforms(range.offset..range.offset + range.size);
    pass.hold_memory(&storage.memory, false);
    let level = LevelData { width: desc.width, height: 1, layers: 1, samples: 1, ..LevelData::default() };
    let (base, levels) = (storage.memory.address().plus(range.offset), pass.arena().put(level).address());
    TextureData { base, levels, ..TextureData::default() }
}

/// Makes a variant, and has a worker start compiling it while recording goes on.
#[cold]
fn start<K: Clone + Send + Sync + 'static>(
    shared: &Shared,
    name: &'static str,
    stages: &Arc<Stages>,
    key: &K,
    build: fn(&Stages, &K, usize) -> tepui_ir::Module,
) -> Arc<Variant> {
    let (stages, key) = (stages.clone(), key.clone());
    let variant = Arc::new(Variant::new(name, shared.backend, move |lanes| build(&stages, &key, lanes)));
    for variant in [&variant, &shared.setup].map(Arc::clone) {
        variant.compile_early(shared.pool);
    }
    variant
}

/// The number and the byte offset of an array's first element that is wholly inside its buffer, and
/// how many more follow.
fn elements_inside(offset: i64, stride: u32, bytes: usize, size: usize) -> Option<(u32, usize, u32)> {
    let first = if offset < 0 { offset.unsigned_abs().div_ceil(stride.max(1).into()) } else { 0 };
    let start = usize::try_from(offset.checked_add_unsigned(first * u64::from(stride))?).ok()?;
    let spare = size.checked_sub(start.checked_add(bytes)?)? as u32;
    Some((first as u32, start, spare.checked_div(stride).unwrap_or(0)))
}
