//! What a geometry shader declares of itself, and the size that this gives its inputs.

use tepui_syntax::{Result, Span, bail};

use super::Parser;
use super::layout::Topics;
use super::qualifiers::{Kinds, Qualifiers};
use crate::Stage;
use crate::keywords::StorageWord;
use crate::tree::Storage;

/// Sets what can be declared any number of times, but only in one way.
fn settle<T: Copy + PartialEq>(known: &mut Option<T>, new: Option<T>, what: &str, span: Span) -> Result<()> {
    if new.is_some_and(|new| *known.get_or_insert(new) != new) {
        bail!(span, "{what} was already declared differently");
    }
    Ok(())
}

impl Parser<'_> {
    /// A `layout(...) in;` or `layout(...) out;`.
    pub(super) fn geometry_layout(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        let (layout, span) = (qualifiers.layout, qualifiers.span);
        if self.language.stage != Stage::Geometry {
            bail!(span, "only a geometry shader gives a layout to all its inputs or outputs");
        }
        qualifiers.allow(Kinds::LAYOUT | Kinds::STORAGE, "a declaration of nothing")?;
        let geometry = &mut self.tree.geometry;
        if qualifiers.storage == Some(StorageWord::Out) {
            layout.allow(
                Topics::POINTS | Topics::OUTPUT_PRIMITIVE | Topics::MAX_VERTICES | Topics::STREAM,
                "`out`",
                span,
            )?;
            self.stream = layout.stream.unwrap_or(self.stream);
            settle(&mut geometry.output, layout.primitive, "the output primitive", span)?;
            return settle(&mut geometry.max_vertices, layout.max_vertices, "`max_vertices`", span);
        }
        layout.allow(Topics::POINTS | Topics::INPUT_PRIMITIVE | Topics::INVOCATIONS, "`in`", span)?;
        let is_news = geometry.input.is_none();
        settle(&mut geometry.invocations, layout.invocations, "`invocations`", span)?;
        settle(&mut geometry.input, layout.primitive, "the input primitive", span)?;
        match layout.primitive {
            Some(primitive) if is_news => self.size_inputs(primitive.corners() as u32, span),
            _ => Ok(()),
        }
    }

    fn size_inputs(&mut self, corners: u32, span: Span) -> Result<()> {
        for variable in self.tree.variables.values_mut().filter(|variable| variable.storage == Storage::Input) {
            let (element, Some(length)) = self.tree.types.split_array(variable.ty) else { continue };
            if length != corners && (length != 0 || variable.reach(0) > corners) {
                bail!(span, "`{}` does not suit a primitive with {corners} corner(s)", variable.name);
            }
            variable.ty = self.tree.types.array_of(element, corners, span)?;
        }
        let inputs = self.tree.blocks.values_mut().filter(|block| block.storage == Storage::Input);
        inputs.for_each(|block| block.length = Some(corners));
        Ok(())
    }

    /// The size of a geometry shader's input that is declared with this one; 0 if none is known yet.
    pub(super) fn corners(&mut self, declared: Option<u32>, span: Span) -> Result<u32> {
        let known = self.tree.geometry.input.map(|primitive| primitive.corners() as u32);
        match (declared, known.or(self.corners)) {
            (None, _) => bail!(span, "a geometry shader's input must be an array"),
            (Some(0), _) => Ok(known.unwrap_or(0)),
            (Some(length), Some(other)) if length != other => {
                bail!(span, "the shader's inputs have {other} element(s)")
            }
            (Some(length), _) => Ok(*self.corners.insert(length)),
        }
    }
}
