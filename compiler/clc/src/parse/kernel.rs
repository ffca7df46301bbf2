//! A kernel's parameters: which types they may have, and how a dispatch passes them.

use tepui_syntax::{Result, bail};

use super::Parser;
use super::declarator::{Parameter, Signature};
use crate::types::{Flags, Kind};
use crate::{AddressSpace, Param, Passing, limits};

impl Parser<'_> {
    /// Returns the size of all the values too.
    pub(super) fn kernel_interface(&self, signature: &Signature) -> Result<(Vec<Param>, u32)> {
        let (mut params, mut bindings, mut images, mut values) = (Vec::new(), 0, 0, 0usize);
        let next = |count: &mut u32| std::mem::replace(count, *count + 1);
        for param in &signature.params {
            let (ty, span) = (param.ty, param.span);
            let pointee = self.tree.types.pointee(ty.kind);
            let passing = match (ty.kind, pointee) {
                (_, Some(to)) if to.space() == AddressSpace::Private => {
                    bail!(span, "a kernel's pointer must point to `global`, `constant` or `local` memory");
                }
                (_, Some(to)) if to.kind.is_pointer() && self.options.version() < 200 => {
                    bail!(span, "a kernel cannot take a pointer to a pointer");
                }
                (_, Some(to)) => Passing::Pointer { binding: next(&mut bindings), space: to.space() },
                (Kind::Image(kind, access), _) => Passing::Image { index: next(&mut images), kind, access },
                _ if self.holds(ty).contains(Flags::ADDRESS_SIZED) => {
                    bail!(span, "a kernel cannot take a `bool`, an event, or a `size_t` or its like, even as a member");
                }
                (kind, _) => {
                    let layout = self.complete(ty, span)?;
                    let offset = values.next_multiple_of(layout.align as usize);
                    values = offset + layout.size as usize;
                    limits::TYPE_SIZE.check(values, span)?;
                    match kind {
                        Kind::Sampler => Passing::Sampler { offset: offset as u32 },
                        _ => Passing::Value { offset: offset as u32, size: layout.size },
                    }
                }
            };
            params.push(Param {
                name: param.name.map_or("", |name| self.text(name)).into(),
                type_name: self.type_name_of(param, ty.kind),
                is_const: pointee.is_some_and(|to| to.is_read_only()),
                is_volatile: pointee.is_some_and(|to| to.flags.contains(Flags::VOLATILE)),
                is_restrict: pointee.is_some() && ty.flags.contains(Flags::RESTRICT),
                passing,
            });
        }
        Ok((params, values as u32))
    }

    fn type_name_of(&self, param: &Parameter, kind: Kind) -> String {
        match (param.alias, self.tree.types.pointee(kind)) {
            (Some((keyword, name)), _) if kind == param.base => [keyword, self.text(name)].concat(),
            (_, Some(to)) => self.type_name_of(param, to.kind) + "*",
            _ => self.tree.types.spell(kind),
        }
    }
}
