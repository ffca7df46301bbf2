//! Where the compatibility profile's built-in attributes and varyings are, so that a stage that does
//! not come from GLSL can meet one that does.

/// Of lights, of texture units and of their coordinates.
pub const UNITS: u32 = 8;

/// Attribute locations. Only the position shares one with a generic attribute.
pub mod location {
    pub const POSITION: usize = 0;
    pub const GENERIC_COUNT: usize = 16;
    pub const NORMAL: usize = 17;
    pub const COLOR: usize = 18;
    pub const SECONDARY_COLOR: usize = 19;
    pub const FOG_COORD: usize = 20;
    pub const POINT_SIZE: usize = 21;
    pub const COLOR_INDEX: usize = 22;
    pub const EDGE_FLAG: usize = 23;
    /// Of the first of eight units.
    pub const TEXTURE_COORDS: usize = 24;
}

/// The first of each varying's four slots.
///
/// A fragment shader reads only the front colours, and the API picks the face. Those that it
/// declares with no interpolation qualifier follow the shade model.
pub mod slot {
    /// Primary, then secondary.
    pub const FRONT_COLORS: [u16; 2] = [0, 4];
    pub const BACK_COLORS: [u16; 2] = [8, 12];
    pub const FOG_COORD: u16 = 16;
    pub const CLIP_VERTEX: u16 = 20;
    /// Of the first of eight units.
    pub const TEXTURE_COORDS: u16 = 24;
    /// Up to [`FIRST_USER`], for what the API adds.
    pub const FIRST_SPARE: u16 = 56;
    pub const FIRST_USER: u16 = 64;
}
