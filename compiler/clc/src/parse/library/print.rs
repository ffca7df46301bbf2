//! Decides what a call of `printf` has to record.

use tepui_builtins::{Scalar, Shape};
use tepui_syntax::{Result, bail};

use super::{Call, Parser};
use crate::print::{self, Argument};
use crate::tree::{ExprId, Intrinsic, Node};
use crate::types::Kind;

impl Parser<'_> {
    /// The text of a pointer that is a string literal.
    fn literal_at(&self, pointer: ExprId) -> Option<Vec<u8>> {
        let Node::AddressOf(place) = self.tree.exprs[pointer].node else { return None };
        Some(self.string_of(place)?.split(|&byte| byte == 0).next()?.to_vec())
    }

    pub(super) fn print_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        if call.name != "printf" {
            return Ok(None);
        }
        let types = &self.tree.types;
        let points_to_text = |arg: ExprId| {
            types
                .pointee(self.tree.kind(arg))
                .is_some_and(|to| [Scalar::Char, Scalar::UChar].map(Kind::scalar).contains(&to.kind))
        };
        let Some(&format) = call.args.first().filter(|&&format| points_to_text(format)) else {
            return Err(self.misuse(call));
        };
        let conversions = self.literal_at(format).map(|text| print::conversions(&text)).unwrap_or_default();
        let (mut arguments, mut recorded) = (Vec::new(), Vec::new());
        for (index, &arg) in call.args.iter().enumerate() {
            let kind = self.tree.kind(arg);
            let as_address = index > 0 && conversions.get(index - 1).is_some_and(|&letter| letter != b's');
            let argument = match kind {
                _ if points_to_text(arg) && !as_address => {
                    self.literal_at(arg).map_or(Argument::Text, Argument::Literal)
                }
                Kind::Bool | Kind::Number(_) | Kind::Pointer(_) => {
                    Argument::Number(Shape { scalar: types.component(kind), width: kind.width() })
                }
                _ => bail!(self.span(arg), "`printf` cannot print {}", self.describe(kind)),
            };
            if !matches!(argument, Argument::Literal(_)) {
                recorded.push(arg);
            }
            arguments.push(argument);
        }
        self.tree.prints.push(print::Call { arguments });
        self.intrinsic(Intrinsic::Print(self.tree.prints.len() as u32 - 1), &recorded, Kind::INT, call.span).map(Some)
    }
}
