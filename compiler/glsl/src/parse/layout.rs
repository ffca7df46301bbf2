//! Layout qualifiers.

use tepui_ir::Primitive;
use tepui_syntax::{Punct, Result, Span, TokenKind, bail};

use super::Parser;
use crate::tree::{Conventions, Packing};
use crate::version::Feature;

bitflags::bitflags! {
    /// What a layout speaks of.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Topics: u16 {
        const LOCATION = 1 << 0;
        const INDEX = 1 << 1;
        const PACKING = 1 << 2;
        const MAJORITY = 1 << 3;
        const CONVENTIONS = 1 << 4;
        /// Which can be read and made.
        const POINTS = 1 << 5;
        const INPUT_PRIMITIVE = 1 << 6;
        const OUTPUT_PRIMITIVE = 1 << 7;
        const MAX_VERTICES = 1 << 8;
        const INVOCATIONS = 1 << 9;
        const STREAM = 1 << 10;
    }
}

impl Topics {
    const NUMBERED: Self =
        Self::LOCATION.union(Self::INDEX).union(Self::MAX_VERTICES).union(Self::INVOCATIONS).union(Self::STREAM);
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    pub topics: Topics,
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub packing: Option<Packing>,
    pub row_major: Option<bool>,
    pub conventions: Conventions,
    pub primitive: Option<Primitive>,
    pub max_vertices: Option<u32>,
    pub invocations: Option<u32>,
    pub stream: Option<u32>,
}

impl Layout {
    /// Itself, with `outer` for whatever it leaves open.
    pub fn within(self, outer: Layout) -> Layout {
        Layout { packing: self.packing.or(outer.packing), row_major: self.row_major.or(outer.row_major), ..self }
    }

    pub fn allow(&self, allowed: Topics, what: &str, span: Span) -> Result<()> {
        if !allowed.contains(self.topics) {
            bail!(span, "{what} cannot have this layout qualifier");
        }
        Ok(())
    }
}

const PRIMITIVES: [(&str, Primitive, Topics); 7] = [
    ("points", Primitive::Point, Topics::POINTS),
    ("lines", Primitive::Line, Topics::INPUT_PRIMITIVE),
    ("lines_adjacency", Primitive::LineWithAdjacency, Topics::INPUT_PRIMITIVE),
    ("triangles", Primitive::Triangle, Topics::INPUT_PRIMITIVE),
    ("triangles_adjacency", Primitive::TriangleWithAdjacency, Topics::INPUT_PRIMITIVE),
    ("line_strip", Primitive::Line, Topics::OUTPUT_PRIMITIVE),
    ("triangle_strip", Primitive::Triangle, Topics::OUTPUT_PRIMITIVE),
];

impl Parser<'_> {
    /// What follows `layout`.
    pub(super) fn layout(&mut self) -> Result<Layout> {
        let mut layout = Layout::default();
        self.expect(Punct::LeftParen)?;
        loop {
            let (topic, feature, span) = self.layout_item(&mut layout)?;
            self.require(feature, span)?;
            if (layout.topics & topic).intersects(Topics::NUMBERED) {
                bail!(span, "this layout gives that number twice");
            }
            layout.topics |= topic;
            if !self.eat(Punct::Comma) {
                self.expect(Punct::RightParen)?;
                return Ok(layout);
            }
        }
    }

    fn layout_item(&mut self, layout: &mut Layout) -> Result<(Topics, Feature, Span)> {
        let TokenKind::Word(symbol) = self.peek().kind else { return Err(self.expected("a name")) };
        let (span, written) = (self.advance(), self.symbols.text(symbol));
        let lowered = self.has(Feature::LOOSE_LAYOUTS).then(|| written.to_ascii_lowercase());
        let (topic, feature) = match lowered.as_deref().unwrap_or(written) {
            name @ ("shared" | "packed" | "std140") => {
                layout.packing = Some(match name {
                    "shared" => Packing::Shared,
                    "packed" => Packing::Packed,
                    _ => Packing::Std140,
                });
                (Topics::PACKING, Feature::BLOCKS)
            }
            name @ ("row_major" | "column_major") => {
                layout.row_major = Some(name == "row_major");
                (Topics::MAJORITY, Feature::BLOCKS)
            }
            name @ ("origin_upper_left" | "pixel_center_integer") => {
                layout.conventions.origin_upper_left |= name == "origin_upper_left";
                layout.conventions.pixel_center_integer |= name == "pixel_center_integer";
                (Topics::CONVENTIONS, Feature::COORDINATE_CONVENTIONS)
            }
            "location" => {
                layout.location = self.layout_number("a location", 0, u32::MAX)?;
                (Topics::LOCATION, Feature::LOCATIONS)
            }
            "index" => {
                layout.index = self.layout_number("an index", 0, 1)?;
                (Topics::INDEX, Feature::DUAL_SOURCE)
            }
            "max_vertices" => {
                layout.max_vertices =
                    self.layout_number("`max_vertices`", 0, self.limits.max_geometry_output_vertices)?;
                (Topics::MAX_VERTICES, Feature::GEOMETRY_LAYOUTS)
            }
            "invocations" => {
                layout.invocations =
                    self.layout_number("`invocations`", 1, self.limits.max_geometry_shader_invocations)?;
                (Topics::INVOCATIONS, Feature::STREAMS)
            }
            "stream" => {
                layout.stream = self.layout_number("a stream", 0, self.limits.max_vertex_streams - 1)?;
                (Topics::STREAM, Feature::STREAMS)
            }
            name => {
                let Some(&(_, primitive, topic)) = PRIMITIVES.iter().find(|(known, ..)| *known == name) else {
                    bail!(span, "there is no layout qualifier `{written}`");
                };
                if layout.primitive.replace(primitive).is_some() {
                    bail!(span, "this layout names two primitives");
                }
                (topic, Feature::GEOMETRY_LAYOUTS)
            }
        };
        Ok((topic, feature, span))
    }

    /// An `=` and a literal.
    fn layout_number(&mut self, what: &str, least: u32, most: u32) -> Result<Option<u32>> {
        self.expect(Punct::Assign)?;
        let TokenKind::Number(symbol) = self.peek().kind else { return Err(self.expected("an integer")) };
        let number = self.number(symbol)?;
        let value = self.natural_number(number, what)?;
        if !(least..=most).contains(&value) {
            bail!(self.span(number), "{what} must be from {least} to {most}");
        }
        Ok(Some(value))
    }
}
