//! Computes each number from the state.

use std::array::from_fn;
use std::f32::consts::LOG2_E;

use tepui_arb::state::{LightProperty, MaterialProperty, MatrixName, State};
use tepui_pipe::{SAMPLE_GRID, sample_positions};

use super::Number;
use crate::core::Context;
use crate::core::fixed_function::lighting::{Light, material_index};
use crate::core::fixed_function::matrix::{Matrix, Vector, dot, normalized, xyz};
use crate::core::fixed_function::texturing::TexGen;
use crate::core::fixed_function::{FogMode, Matrices, max_smooth_point_size};
use crate::core::stages::Shape;
use crate::core::stages::rectangle::Fill;
use crate::core::texture::Target;

fn with_w([x, y, z]: [f32; 3], w: f32) -> Vector {
    [x, y, z, w]
}

fn light_property(light: &Light, property: LightProperty) -> Vector {
    match property {
        LightProperty::Ambient => light.ambient,
        LightProperty::Diffuse => light.diffuse,
        LightProperty::Specular => light.specular,
        LightProperty::Position => light.position,
        LightProperty::Attenuation => with_w(light.attenuation, light.spot_exponent),
        LightProperty::SpotDirection => with_w(light.spot_direction, light.spot_cutoff.to_radians().cos()),
        LightProperty::Half => {
            let [x, y, z] = normalized(xyz(light.position));
            with_w(normalized([x, y, z + 1.0]), 1.0)
        }
    }
}

fn matrix(matrices: &Matrices, name: MatrixName) -> Matrix {
    match name {
        MatrixName::Modelview => matrices.modelview.top,
        MatrixName::Projection => matrices.projection.top,
        MatrixName::ModelviewProjection => matrices.projection.top * matrices.modelview.top,
        MatrixName::Texture(unit) => matrices.texture[usize::from(unit)].top,
        MatrixName::Program(index) => matrices.program[usize::from(index)].top,
    }
}

/// The factor that makes a transformed unit normal one again, if the scaling is uniform.
fn normal_scale([_, _, z]: [[f32; 3]; 3]) -> f32 {
    dot(z, z).sqrt().recip()
}

fn evaluate_state(value: State, context: &Context, emit: &mut impl FnMut(&[f32])) {
    let state = &*context.fixed_function;
    let (lighting, points, fog) = (&state.lighting, &state.points, &state.fog);
    let material = |face: u8, property| context.material(material_index(face.into(), property));
    emit(&match value {
        State::Matrix { name, is_inverse, is_transposed } => {
            let given = matrix(&state.matrices, name);
            let matrix = if is_inverse { given.inverse_transpose() } else { given };
            return emit(if is_inverse == is_transposed { matrix } else { matrix.transposed() }.0.as_flattened());
        }
        State::Material { face, property } => material(face, property),
        State::Light { light, property } => light_property(&lighting.lights[usize::from(light)], property),
        State::SceneAmbient => lighting.ambient,
        State::SceneColor { face } => {
            let [ambient, emission] =
                [MaterialProperty::Ambient, MaterialProperty::Emission].map(|p| material(face, p));
            with_w(
                from_fn(|i| emission[i] + ambient[i] * lighting.ambient[i]),
                material(face, MaterialProperty::Diffuse)[3],
            )
        }
        State::LightProduct { light, face, property } => {
            let (light, material) = (&lighting.lights[usize::from(light)], material(face, property));
            let color = [light.ambient, light.diffuse, light.specular][property as usize];
            with_w(from_fn(|i| color[i] * material[i]), material[3])
        }
        State::TexGenPlane { unit, is_eye, coord } => {
            let unit = &state.coordinates[usize::from(unit)];
            (if is_eye { &unit.eye_planes } else { &unit.object_planes })[usize::from(coord)]
        }
        State::EnvColor { unit } => context.fragment_color(state.environments[usize::from(unit)].color),
        State::FogColor => context.fragment_color(fog.color),
        State::FogParameters => [fog.density, fog.start, fog.end, (fog.end - fog.start).recip()],
        State::ClipPlane(plane) => state.transform.clip_planes[usize::from(plane)],
        State::PointSize => [points.size, points.min_size, points.max_size, points.fade_threshold],
        State::PointAttenuation => with_w(points.attenuation, 1.0),
        State::DepthRange => {
            let [near, far] = context.fixed.depth_range;
            [near, far, far - near, 1.0]
        }
    });
}

impl Number {
    /// Calls `emit` once, with all its floats.
    pub(super) fn evaluate(self, context: &Context, emit: &mut impl FnMut(&[f32])) {
        let state = &*context.fixed_function;
        let (modelview, framebuffer) = (&state.matrices.modelview.top, &context.derived.state.framebuffer);
        let (rectangle, raster) = (&context.derived.choice.rectangle, &context.raster_position);
        match self {
            Self::State(value) => evaluate_state(value, context, emit),
            Self::NormalMatrix { may_rescale } => {
                let matrix = modelview.for_normals();
                let scale = if may_rescale && state.transform.rescale_normal { normal_scale(matrix) } else { 1.0 };
                emit(matrix.map(|column| column.map(|value| value * scale)).as_flattened());
            }
            Self::NormalScale => emit(&[normal_scale(modelview.for_normals())]),
            Self::ProjectedPlane(plane) => {
                emit(
                    &(state.matrices.projection.top.inverse_transpose()
                        * state.transform.clip_planes[usize::from(plane)]),
                );
            }
            Self::Light(index) => {
                let light = &state.lighting.lights[usize::from(index)];
                let (place, w) = (xyz(light.position), light.position[3]);
                let place = with_w(if w == 0.0 { normalized(place) } else { place.map(|part| part / w) }, 0.0);
                let [spot, falloff, half] =
                    [LightProperty::SpotDirection, LightProperty::Attenuation, LightProperty::Half]
                        .map(|property| light_property(light, property));
                let spot = with_w(normalized(xyz(spot)), spot[3]);
                emit([light.ambient, light.diffuse, light.specular, place, spot, falloff, half].as_flattened());
            }
            Self::SpotCutoff(index) => emit(&[state.lighting.lights[usize::from(index)].spot_cutoff]),
            Self::Material(face) => {
                emit(state.lighting.materials[material_index(face.into(), MaterialProperty::Ambient)..].as_flattened());
            }
            Self::TexGenPlanes(unit) => {
                let unit = &state.coordinates[usize::from(unit)];
                let plane = |coord: usize| match unit.modes[coord] {
                    TexGen::EyeLinear => modelview.0.map(|column| dot(column, unit.eye_planes[coord])),
                    _ => unit.object_planes[coord],
                };
                emit([0, 1, 2, 3].map(plane).as_flattened());
            }
            Self::SmoothPoints => emit(&[state.points.size, max_smooth_point_size(&context.caps)]),
            Self::Fog(FogMode::Linear) => emit(&[-state.fog.scale(), state.fog.end * state.fog.scale()]),
            Self::Fog(FogMode::Exp) => emit(&[-state.fog.density * LOG2_E, 0.0]),
            Self::Fog(FogMode::Exp2) => emit(&[state.fog.density * LOG2_E.sqrt(), 0.0]),
            Self::AlphaReference => emit(&[state.alpha_test.reference]),
            Self::Stipple if context.derived.choice.shape == Shape::Rectangle(Fill::Bitmap) => {
                emit(bytemuck::cast_slice(&rectangle.bitmap))
            }
            Self::Stipple => emit(bytemuck::cast_slice(&state.stipple)),
            Self::FramebufferHeight => emit(&[framebuffer.height as f32]),
            Self::SamplePosition(sample) => {
                let steps = sample_positions(framebuffer.samples).get(usize::from(sample));
                emit(&steps.map_or([0.5; 2], |steps| steps.map(|steps| steps as f32 / SAMPLE_GRID as f32)));
            }
            Self::Rectangle => {
                emit([rectangle.sides, raster.colors[0], raster.colors[1], [raster.distance; 4]].as_flattened())
            }
            Self::RasterCoords(unit) => emit(&raster.coords[usize::from(unit)]),
            Self::Image => emit([rectangle.placement, with_w(rectangle.limits, 0.0)].as_flattened()),
            Self::Env(target) => emit(context.assemblies.targets[usize::from(target)].env.as_flattened()),
            Self::Locals(target) => {
                emit(context.assemblies.targets[usize::from(target)].bound.lock().locals.as_flattened())
            }
            Self::Constant(bits) => emit(&bits.map(f32::from_bits)),
            Self::Crop(unit) => {
                let texture = context.texture_in(unit.into(), Target::D2).lock();
                let size = texture.specified_base_image().map_or([1; 3], |image| image.shape.size);
                let [x, y, width, height] = texture.crop.map(|value| value as f32);
                let sides = [x, y, x + width, y + height];
                emit(&[0, 1, 2, 3].map(|side| sides[side] / size[side % 2] as f32));
            }
        }
    }
}
