//! The OpenGL state that a program can bind. A face is 0 for the front and 1 for the back.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterialProperty {
    Ambient,
    Diffuse,
    Specular,
    Emission,
    /// In x.
    Shininess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LightProperty {
    Ambient,
    Diffuse,
    Specular,
    Position,
    /// Constant, linear and quadratic, and then the spot's exponent.
    Attenuation,
    /// With the cosine of the cutoff.
    SpotDirection,
    /// The unit vector between the light and a viewer at infinity.
    Half,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixName {
    Modelview,
    Projection,
    ModelviewProjection,
    Texture(u8),
    Program(u8),
}

/// One vector, unless it is a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Material {
        face: u8,
        property: MaterialProperty,
    },
    Light {
        light: u8,
        property: LightProperty,
    },
    SceneAmbient,
    SceneColor {
        face: u8,
    },
    /// Of an ambient, diffuse or specular colour.
    LightProduct {
        light: u8,
        face: u8,
        property: MaterialProperty,
    },
    TexGenPlane {
        unit: u8,
        is_eye: bool,
        coord: u8,
    },
    EnvColor {
        unit: u8,
    },
    FogColor,
    /// Density, start, end, and 1 / (end - start).
    FogParameters,
    ClipPlane(u8),
    /// The size, its least and greatest value, and the threshold for fading.
    PointSize,
    PointAttenuation,
    /// Near, far, and far - near.
    DepthRange,
    /// Its four columns.
    Matrix {
        name: MatrixName,
        is_inverse: bool,
        is_transposed: bool,
    },
}
