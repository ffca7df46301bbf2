//! All that the rest of the state asks of a program, so that a change of programs binds only what differs.

use smallvec::SmallVec;
use tepui_pipe::Changed;
use tepui_translators::r600::{AttributePlace, Bindings, CompiledShader, FragmentShader};

use super::Program;

#[derive(Clone, Default)]
pub struct Signature {
    attributes: Vec<AttributePlace>,
    /// For each stage: how many units it has, their traits, and their slots.
    textures: SmallVec<[u32; 16]>,
    /// What blending, the rasteriser and stream-out depend on.
    effects: [u32; 13],
}

impl Signature {
    pub(super) fn new(program: &Program, pixel: &CompiledShader<FragmentShader>) -> Self {
        let units = |bindings: &Bindings| {
            let traits =
                [bindings.textures.len() as u32, bindings.raw_comparisons, bindings.buffer_textures, bindings.gathered];
            [&traits, &bindings.textures[..]].concat()
        };
        let stages = program.needs.iter().map(|needs| &needs.bindings).chain([&pixel.bindings]);
        let (exporter, pixel) = (&program.exporter, &pixel.interface);
        Self {
            attributes: program.attributes.clone(),
            textures: stages.flat_map(units).collect(),
            effects: [
                program.amplifies_to.map_or(0, |primitive| primitive.corners() as u32),
                exporter.clip_distances.into(),
                exporter.stream_buffers.into(),
                exporter.writes_point_size.into(),
                exporter.writes_edge_flag.into(),
                exporter.writes_layer.into(),
                exporter.exports_misc().into(),
                pixel.color_mask,
                pixel.written_targets.into(),
                pixel.writes_second_color.into(),
                u32::from(pixel.writes_depth) | u32::from(pixel.writes_stencil) << 1,
                pixel.kills.into(),
                pixel.shades_samples.into(),
            ],
        }
    }

    /// Becomes `next`, and says which state must be bound again for it.
    #[inline]
    pub fn change_to(&mut self, next: &Self) -> Changed {
        fn changes<T: Clone + PartialEq>(own: &mut T, next: &T, parts: Changed) -> Changed {
            if own == next {
                return Changed::empty();
            }
            own.clone_from(next);
            parts
        }
        changes(&mut self.attributes, &next.attributes, Changed::ATTRIBUTES)
            | changes(&mut self.textures, &next.textures, Changed::TEXTURES)
            | changes(&mut self.effects, &next.effects, Changed::BLEND | Changed::RASTER | Changed::CAPTURE)
    }
}
