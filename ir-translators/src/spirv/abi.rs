//! What a driver and its shaders agree on.

use bytemuck::{Pod, Zeroable};
use tepui_ir::{Dimension, Primitive};
use tepui_opt::TEXTURE_SLOTS;

/// Uniform buffer 0 is binding 0 of set 0. Any other is the binding of its number in set 1, where textures follow.
pub const FIRST_TEXTURE_BINDING: u32 = 64;
/// A buffer that is indexed is declared with this many bytes, and robust buffer access does the rest.
pub const MAX_UNIFORM_BUFFER_SIZE: u32 = 1 << 16;

/// From bit 0, whether the vertex, the geometry and the fragment stage read something.
pub type Stages = u8;

/// The push constants of every stage.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct DriverWords {
    pub point_size: f32,
    pub line_width: f32,
    /// From normalised device coordinates to `FragCoord`.
    pub viewport_scale: [f32; 2],
    pub viewport_offset: [f32; 2],
    /// What the driver took from each vertex's number.
    pub skipped_vertices: i32,
    /// Takes the number of a triangle to that of the quad or polygon that it was cut from.
    pub primitive_shift: u32,
    /// The rest are for a [`Redraw`]. In pixels.
    pub band_width: f32,
    /// That of a front face's area in normalised device coordinates.
    pub front_sign: f32,
    /// The polygon offset's two terms, for z in normalised device coordinates.
    pub offset_factor: f32,
    pub offset: f32,
    pub outline_flags: i32,
}

impl DriverWords {
    pub const DRAWS_FRONT: i32 = 1;
    pub const DRAWS_BACK: i32 = 2;
    pub const OBEYS_EDGE_FLAGS: i32 = 4;
}

/// A geometry shader that is added to a program with none. The last corner provides the flat varyings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Redraw {
    /// It takes triangles with adjacency, and not lines. An edge whose adjacent vertex is its own start is not drawn.
    pub outlines: bool,
    pub shape: Shape,
}

/// What a line or an edge becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Its start.
    Point,
    Line,
    /// Two triangles.
    Band,
}

impl Shape {
    pub fn primitive(self) -> Primitive {
        [Primitive::Point, Primitive::Line, Primitive::Triangle][self as usize]
    }
}

/// What a Vulkan format's components are in a shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scalar {
    #[default]
    Float,
    Uint,
    Sint,
}

/// A texture slot that some stage reads: a uniform texel buffer, or else a combined image sampler. A rectangle is an
/// ordinary 2D image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub slot: u32,
    pub dimension: Dimension,
    pub array: bool,
    pub shadow: bool,
    /// Its comparisons have four components, so its swizzle belongs in [`Key::adjustments`] and not in its view.
    pub swizzles_comparison: bool,
    pub stages: Stages,
}

/// What a program needs and gives, whatever its [`Key`].
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The locations that are read, ascending, and whether as floats. Vulkan's location is the place in this list.
    pub attributes: Vec<(u8, Scalar)>,
    /// The least bytes of each uniform buffer, or 0 if it is not read. It is never empty.
    pub uniform_sizes: Vec<u32>,
    pub uniform_stages: Vec<Stages>,
    pub indexes_default_block: bool,
    /// By ascending slot.
    pub textures: Vec<Binding>,
    /// The most locations that pass from one stage to the next, or to transform feedback.
    pub locations: u32,
    /// A bit for each; all, if it broadcasts.
    pub written_targets: u8,
    pub broadcasts: bool,
    pub writes_second_color: bool,
    pub shades_samples: bool,
    pub writes_edge_flag: bool,
    /// What its geometry shader makes.
    pub amplifies_to: Option<Primitive>,
    /// Besides the point size, which [`Key::draws_points`] decides, and what a [`Redraw`] reads.
    pub reads_driver_words: bool,
    pub reads_line_coverage: bool,
}

/// How fetched integers become floats, where no Vulkan format does it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Conversion {
    #[default]
    None,
    ToFloat,
    Normalize32,
    /// Signed 16.16.
    Fixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributeKey {
    pub fetched: Scalar,
    pub conversion: Conversion,
    /// How many are stored. It matters only with a conversion.
    pub components: u8,
}

/// One component of a lookup's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// That one of Vulkan's result. A comparison has only the first.
    Read(u8),
    Zero,
    One,
}

/// What a slot's lookups do because no view or sampler can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Adjustment {
    /// Without one, a comparison gives itself three times, and one.
    pub swizzle: Option<[Channel; 4]>,
    /// The coordinates to clamp from 0 to 1.
    pub clamps: [bool; 3],
    /// Their derivatives matter, and are taken before that.
    pub keeps_derivatives: bool,
}

/// The state that changes a program's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// By the IR's location.
    pub attributes: [AttributeKey; 32],
    /// By slot.
    pub textures: [Scalar; TEXTURE_SLOTS],
    /// For the slots that have one.
    pub adjustments: Vec<(u32, Adjustment)>,
    /// The colour attachments that exist.
    pub targets: [Option<Scalar>; 8],
    pub dual_source: bool,
    pub alpha_to_one: bool,
    /// A bit for each distance that counts.
    pub clip_planes: u8,
    pub draws_points: bool,
    pub forces_point_size: bool,
    pub is_layered: bool,
    /// Transform feedback is on.
    pub captures: bool,
    /// Clip-space z spans 0 to w already.
    pub has_positive_z: bool,
    pub flips_point_coord: bool,
    /// Never with `captures`.
    pub redraw: Option<Redraw>,
}

impl Default for Key {
    fn default() -> Self {
        Self {
            attributes: Default::default(),
            textures: [Scalar::Float; TEXTURE_SLOTS],
            adjustments: Vec::new(),
            targets: [None; 8],
            dual_source: false,
            alpha_to_one: false,
            clip_planes: 0,
            draws_points: false,
            forces_point_size: false,
            is_layered: false,
            captures: false,
            has_positive_z: false,
            flips_point_coord: false,
            redraw: None,
        }
    }
}

/// Each has one entry point, `main`.
#[derive(Clone, Debug)]
pub struct Modules {
    pub vertex: Vec<u32>,
    pub geometry: Option<Vec<u32>>,
    pub fragment: Vec<u32>,
}
