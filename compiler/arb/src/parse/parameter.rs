//! Parameter bindings: constants, the program's own, and OpenGL's state.

use std::array::from_fn;
use std::ops::RangeInclusive;

use tepui_glsl::conventional::UNITS;
use tepui_ir::{Access, Type, Val};

use super::{Array, Parser, Result, Symbol};
use crate::math::Vec4;
use crate::state::{LightProperty, MaterialProperty, MatrixName, State};
use crate::{LIMITS, MAX_ENV_PARAMETERS, MAX_LOCAL_PARAMETERS, MAX_MATRICES, Parameter};

/// Of lights, clip planes and texture units alike.
const COUNT: usize = UNITS as usize;
const MATERIAL_NAMES: [&str; 5] = ["ambient", "diffuse", "specular", "emission", "shininess"];

impl<'b> Parser<'b, '_> {
    pub(super) fn single_parameter(&mut self) -> Result<Parameter> {
        Ok(self.parameters(false)?[0])
    }

    /// After the opening bracket of its declaration.
    pub(super) fn array(&mut self) -> Result<Symbol<'b>> {
        let start = self.lexer.start;
        let size = (self.lexer.token() != "]").then(|| self.integer_below(LIMITS.parameters + 1)).transpose()?;
        ["]", "=", "{"].into_iter().try_for_each(|token| self.expect(token))?;
        let mut elements = self.parameters(true)?;
        while elements.len() <= LIMITS.parameters && self.eat(",") {
            elements.extend(self.parameters(true)?);
        }
        if elements.len() > LIMITS.parameters || size.is_some_and(|size| size != elements.len()) {
            let size = size.unwrap_or(LIMITS.parameters);
            return Err(self.error_at(start, format_args!("{} bindings do not fit an array of {size}", elements.len())));
        }
        self.expect("}")?;
        self.array_elements += elements.len();
        self.arrays.push(Array { elements, first: None });
        Ok(Symbol::Array(self.arrays.len() - 1))
    }

    /// One binding, which stands for one vector unless it is `in_array`.
    fn parameters(&mut self, in_array: bool) -> Result<Vec<Parameter>> {
        let parameters = if self.eat("program") {
            let (index, _) = self.member(&["env", "local"])?;
            let range = self.range([MAX_ENV_PARAMETERS, MAX_LOCAL_PARAMETERS][index], in_array)?;
            range.map(|number| [Parameter::Env, Parameter::Local][index](number as u16)).collect()
        } else if !self.eat("state") {
            vec![Parameter::Constant(self.constant()?.map(f32::to_bits))]
        } else if self.eat_member(&["matrix"]).is_some() {
            self.matrix_rows(in_array)?
        } else {
            vec![Parameter::State(self.state()?, 0)]
        };
        for &parameter in &parameters {
            self.bound.entry(parameter).or_default();
        }
        Ok(parameters)
    }

    fn range(&mut self, limit: usize, in_array: bool) -> Result<RangeInclusive<usize>> {
        self.expect("[")?;
        let (start, first) = (self.lexer.start, self.integer_below(limit)?);
        let last = if in_array && self.eat("..") { self.integer_below(limit)? } else { first };
        if last < first {
            return Err(self.error_at(start, "the range ends before it starts"));
        }
        self.expect("]").map(|()| first..=last)
    }

    fn constant(&mut self) -> Result<[f32; 4]> {
        if !self.eat("{") {
            return Ok([self.float()?; 4]);
        }
        let mut vector = [self.float()?, 0.0, 0.0, 1.0];
        for component in &mut vector[1..] {
            if self.eat(",") {
                *component = self.float()?;
            }
        }
        self.expect("}").map(|()| vector)
    }

    fn matrix_rows(&mut self, in_array: bool) -> Result<Vec<Parameter>> {
        let name = match self.member(&["modelview", "projection", "mvp", "texture", "program"])?.1 {
            "modelview" => self.optional_subscript(1).map(|_| MatrixName::Modelview)?,
            "projection" => MatrixName::Projection,
            "mvp" => MatrixName::ModelviewProjection,
            "texture" => MatrixName::Texture(self.optional_subscript(COUNT)? as u8),
            _ => MatrixName::Program(self.subscript(MAX_MATRICES)? as u8),
        };
        let modifier = self.eat_member(&["inverse", "transpose", "invtrans"]);
        // A row is a column of the transpose.
        let matrix = State::Matrix {
            name,
            is_inverse: matches!(modifier, Some(0 | 2)),
            is_transposed: matches!(modifier, None | Some(0)),
        };
        let rows = if in_array && self.lexer.token() != "." {
            0..=3
        } else {
            self.member(&["row"]).and_then(|_| self.range(4, in_array))?
        };
        Ok(rows.map(|row| Parameter::State(matrix, row as u8)).collect())
    }

    pub(super) fn face(&mut self) -> usize {
        self.eat_member(&["front", "back"]).unwrap_or(0)
    }

    /// One of the first `count`.
    fn material_property(&mut self, count: usize) -> Result<MaterialProperty> {
        use MaterialProperty::{Ambient, Diffuse, Emission, Shininess, Specular};
        Ok([Ambient, Diffuse, Specular, Emission, Shininess][self.member(&MATERIAL_NAMES[..count])?.0])
    }

    fn light_property(&mut self) -> Result<LightProperty> {
        use LightProperty::{Ambient, Attenuation, Diffuse, Half, Position, Specular, SpotDirection};
        let (index, name) =
            self.member(&["ambient", "diffuse", "specular", "position", "attenuation", "spot", "half"])?;
        if name == "spot" {
            self.member(&["direction"])?;
        }
        Ok([Ambient, Diffuse, Specular, Position, Attenuation, SpotDirection, Half][index])
    }

    fn state(&mut self) -> Result<State> {
        let groups: &[_] = match self.is_vertex() {
            true => &["material", "light", "lightmodel", "lightprod", "texgen", "fog", "clip", "point", "matrix"],
            false => &["material", "light", "lightmodel", "lightprod", "texenv", "fog", "depth", "matrix"],
        };
        Ok(match self.member(groups)?.1 {
            "material" => State::Material { face: self.face() as u8, property: self.material_property(5)? },
            "light" => State::Light { light: self.subscript(COUNT)? as u8, property: self.light_property()? },
            "lightmodel" if self.eat_member(&["ambient"]).is_some() => State::SceneAmbient,
            "lightmodel" => {
                let face = self.face() as u8;
                self.member(&["scenecolor"]).map(|_| State::SceneColor { face })?
            }
            "lightprod" => State::LightProduct {
                light: self.subscript(COUNT)? as u8,
                face: self.face() as u8,
                property: self.material_property(3)?,
            },
            "texgen" => State::TexGenPlane {
                unit: self.optional_subscript(COUNT)? as u8,
                is_eye: self.member(&["eye", "object"])?.0 == 0,
                coord: self.member(&["s", "t", "r", "q"])?.0 as u8,
            },
            "texenv" => {
                let unit = self.optional_subscript(COUNT)? as u8;
                self.member(&["color"]).map(|_| State::EnvColor { unit })?
            }
            "fog" => [State::FogColor, State::FogParameters][self.member(&["color", "params"])?.0],
            "clip" => {
                let plane = self.subscript(COUNT)? as u8;
                self.member(&["plane"]).map(|_| State::ClipPlane(plane))?
            }
            "point" => [State::PointSize, State::PointAttenuation][self.member(&["size", "attenuation"])?.0],
            _ => self.member(&["range"]).map(|_| State::DepthRange)?,
        })
    }

    fn load(&self, index: Val<'b>) -> Vec4<'b> {
        let values = self.b.load(Access::uniform(4), Type::F32, self.b.i32(0), index * 16);
        from_fn(|component| values[component])
    }

    pub(super) fn read_parameter(&mut self, parameter: Parameter) -> Vec4<'b> {
        if let Parameter::Constant(bits) = parameter {
            return bits.map(|bits| self.b.f32(f32::from_bits(bits)));
        }
        let index = *self.bound.entry(parameter).or_default().get_or_insert_with(|| {
            self.parameters.push(parameter);
            self.parameters.len() - 1
        });
        self.load(self.b.i32(index as i32))
    }

    /// An index outside the array reads its nearest end.
    pub(super) fn read_relative(&mut self, array: usize, index: Val<'b>) -> Result<Vec4<'b>> {
        let Array { elements, first } = &mut self.arrays[array];
        let (is_new, last) = (first.is_none(), elements.len() as i32 - 1);
        let first = *first.get_or_insert(self.parameters.len());
        if is_new {
            self.parameters.extend(&*elements);
            self.relative_count += elements.len();
            if !elements.iter().all(|&each| matches!(each, Parameter::Constant(_)) || self.relative.insert(each)) {
                return Err(
                    self.error_at(self.lexer.text.len(), "arrays that are addressed relatively bind a vector twice")
                );
            }
        }
        Ok(self.load(index.clamp(0, last) + first as i32))
    }
}
