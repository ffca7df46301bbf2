//! Attribute and result bindings.

use std::array::from_fn;

use tepui_glsl::conventional::{UNITS, location, slot};
use tepui_ir::{Input, Interpolation, Output, Type, Val};

use super::{Parser, Result};
use crate::Parameter;
use crate::math::Vec4;

const DRAW_BUFFERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Position,
    PointSize,
    /// From this slot.
    Varying(u16),
    /// For one draw buffer, or all.
    Color(Option<u8>),
    Depth,
}

impl Destination {
    fn output(self, component: u8) -> Option<Output> {
        match (self, component) {
            (Self::Position, _) => Some(Output::Position(component)),
            (Self::PointSize, 0) => Some(Output::PointSize),
            (Self::Varying(first), _) => Some(Output::Varying(first + u16::from(component))),
            (Self::Color(Some(target)), _) => Some(Output::Color { target, component }),
            (Self::Color(None), _) => Some(Output::BroadcastColor(component)),
            (Self::Depth, 2) => Some(Output::Depth),
            _ => None,
        }
    }
}

impl<'b> Parser<'b, '_> {
    fn input(&mut self, input: Input) -> Val<'b> {
        if let Some(&(_, value)) = self.inputs.iter().find(|(known, _)| *known == input) {
            return value;
        }
        let value = self.b.param(Type::F32);
        self.inputs.push((input, value));
        value
    }

    /// The first `count` components, and then those of (0, 0, 0, 1).
    fn inputs(&mut self, count: usize, input: impl Fn(u8) -> Input) -> Vec4<'b> {
        from_fn(|i| if i < count { self.input(input(i as u8)) } else { self.b.f32(f32::from(i == 3)) })
    }

    /// 0 for the primary colour, or 1.
    fn color_kind(&mut self) -> usize {
        self.eat_member(&["primary", "secondary"]).unwrap_or(0)
    }

    fn coords_slot(&mut self) -> Result<u16> {
        Ok(slot::TEXTURE_COORDS + 4 * self.optional_subscript(UNITS as usize)? as u16)
    }

    pub(super) fn attribute(&mut self) -> Result<Vec4<'b>> {
        if self.is_vertex() { self.vertex_attribute() } else { self.fragment_attribute() }
    }

    fn vertex_attribute(&mut self) -> Result<Vec4<'b>> {
        let start = self.lexer.start;
        self.expect("vertex")?;
        let (_, name) = self.member(&["position", "weight", "normal", "color", "fogcoord", "texcoord", "attrib"])?;
        // The generic attribute that other implementations may store it in, its location, and its size.
        let (alias, location, count) = match name {
            "position" => (0, location::POSITION, 4),
            // There is no vertex blending, and so nothing to read.
            "weight" => (1 + self.optional_subscript(1)?, 0, 0),
            "normal" => (2, location::NORMAL, 3),
            "color" => [(3, location::COLOR, 4), (4, location::SECONDARY_COLOR, 4)][self.color_kind()],
            "fogcoord" => (5, location::FOG_COORD, 1),
            "texcoord" => {
                self.optional_subscript(UNITS as usize).map(|unit| (8 + unit, location::TEXTURE_COORDS + unit, 4))?
            }
            _ => self.subscript(location::GENERIC_COUNT).map(|index| (index, index, 4))?,
        };
        self.attributes[usize::from(name == "attrib")] |= 1 << alias;
        if self.attributes[0] & self.attributes[1] != 0 {
            return Err(self.error_at(start, format_args!("attribute {alias} is bound both by name and by number")));
        }
        Ok(self.inputs(count, |component| Input::Attribute { location: location as u8, component }))
    }

    fn fragment_attribute(&mut self) -> Result<Vec4<'b>> {
        self.expect("fragment")?;
        let (first, count) = match self.member(&["color", "texcoord", "fogcoord", "position"])?.1 {
            "color" => (slot::FRONT_COLORS[self.color_kind()], 4),
            "texcoord" => (self.coords_slot()?, 4),
            "fogcoord" => (slot::FOG_COORD, 1),
            _ => return Ok(self.window_position()),
        };
        self.attributes[0] |= 1 << (first / 4);
        Ok(self.inputs(count, |i| Input::Varying { slot: first + u16::from(i), interpolation: Interpolation::SMOOTH }))
    }

    fn window_position(&mut self) -> Vec4<'b> {
        self.attributes[0] |= 1 << 31;
        let [x, mut y, z, w] = self.inputs(4, Input::FragCoord);
        if self.options.origin_is_upper {
            y = self.read_parameter(Parameter::FramebufferHeight)[0] - y;
        }
        if self.options.has_integer_centers { [x - 0.5, y - 0.5, z, w] } else { [x, y, z, w] }
    }

    pub(super) fn result(&mut self) -> Result<Destination> {
        let start = self.lexer.start;
        self.expect("result")?;
        if !self.is_vertex() {
            return Ok(match self.member(&["color", "depth"])?.1 {
                "depth" => Destination::Depth,
                _ if self.options.has_draw_buffers => {
                    Destination::Color(Some(self.optional_subscript(DRAW_BUFFERS)? as u8))
                }
                _ => Destination::Color(None),
            });
        }
        Ok(match self.member(&["position", "pointsize", "color", "fogcoord", "texcoord"])?.1 {
            "position" if self.options.is_position_invariant => {
                return Err(self.error_at(start, "a position-invariant program cannot write the position"));
            }
            "position" => Destination::Position,
            "pointsize" => Destination::PointSize,
            "color" => Destination::Varying([slot::FRONT_COLORS, slot::BACK_COLORS][self.face()][self.color_kind()]),
            "fogcoord" => Destination::Varying(slot::FOG_COORD),
            _ => Destination::Varying(self.coords_slot()?),
        })
    }

    /// A result starts as (0, 0, 0, 1).
    pub(super) fn result_register(&mut self, destination: Destination) -> &mut Vec4<'b> {
        let index = self.results.iter().position(|(known, _)| *known == destination).unwrap_or_else(|| {
            self.results.push((destination, [0.0, 0.0, 0.0, 1.0].map(|value| self.b.f32(value))));
            self.results.len() - 1
        });
        &mut self.results[index].1
    }

    pub(super) fn outputs(&self) -> Vec<(Output, Val<'b>)> {
        let each = |&(destination, value): &(Destination, Vec4<'b>)| {
            (0..).zip(value).filter_map(move |(component, value)| Some((destination.output(component)?, value)))
        };
        self.results.iter().flat_map(each).collect()
    }
}
