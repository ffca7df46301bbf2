//! Constant expressions. They are lowered like any others, and the builder folds them.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use tepui_ir::{Alu, Builder, Function, Object, Op, Type, Val, Vals, Value};

use super::{Lowerer, Tables};
use crate::link::Exports;
use crate::print::little_endian;
use crate::tree::{Data, ExprId, Home, Initializer, Node, Tree, VariableId};
use crate::types::Kind;

fn with_lowerer<T>(tree: &Tree, run: impl FnOnce(&mut Lowerer) -> T) -> T {
    run(&mut Lowerer {
        only_folds: true,
        ..Lowerer::new(&Builder::new(), &Exports::none(&[tree]), 0, &mut Tables::default())
    })
}

/// The bits of each component of a value, if it is a constant that holds no address.
pub fn components(tree: &Tree, id: ExprId) -> Option<SmallVec<[u64; 4]>> {
    let expr = Some(&tree.exprs[id]).filter(|expr| expr.is_constant && !expr.is_lvalue)?;
    match (expr.node, expr.ty.kind) {
        (_, Kind::Void | Kind::Array(..) | Kind::Record(_)) => None,
        (Node::Constant(bits), kind) => Some(SmallVec::from_elem(bits, kind.width().into())),
        _ => with_lowerer(tree, |lowerer| lowerer.values(id).iter().map(|value| value.constant()).collect()),
    }
}

/// A value as a number, to which an object's address may have to be added.
fn relocation(function: &Function, mut value: Value) -> Option<(u64, Option<Object>)> {
    let mut sum = 0u64;
    loop {
        if let Some(bits) = function.constant_of(value) {
            return Some((sum.wrapping_add(bits), None));
        }
        let inst = function.inst_of(value)?;
        match inst.op {
            Op::AddressOf(object) => return Some((sum, Some(object))),
            Op::Alu(Alu::IAdd) => (value, sum) = (inst.args[0], sum.wrapping_add(function.constant_of(inst.args[1])?)),
            _ => return None,
        }
    }
}

/// The data of a constant that is used whole, or of the start of a string.
fn whole(tree: &Tree, mut id: ExprId) -> Option<&Data> {
    while let Node::Member(inner, 0) = tree.exprs[id].node {
        id = inner;
    }
    let Node::Variable(variable) = tree.exprs[id].node else { return None };
    if let Home::Constant(data) = &tree.variables[variable].home { data.as_ref() } else { None }
}

impl<'b> Lowerer<'_, 'b> {
    /// Only constants are given objects here, so the two lists are in step.
    fn variable_in(&self, object: Object) -> Option<VariableId> {
        self.unfinished.get(object.index()).map(|&(_, (_, variable))| variable)
    }

    /// Numbers at a known place in a constant.
    pub(super) fn load_constant(&self, address: Val<'b>, ty: Type, count: usize) -> Option<Vals<'b>> {
        let (offset, object) = relocation(&self.b.raw().function, address.value)?;
        let Home::Constant(Some(data)) = &self.tree.variables[self.variable_in(object?)?].home else { return None };
        let bytes = data.bytes.get(offset as usize..)?.get(..count * ty.bytes() as usize)?;
        let number = |bytes| self.b.constant(ty, little_endian(bytes));
        data.pointers.is_empty().then(|| bytes.chunks(ty.bytes() as usize).map(number).collect())
    }

    fn store_constant(
        &mut self,
        id: ExprId,
        offset: u32,
        image: &mut [u8],
        pointers: &mut Vec<(u32, VariableId)>,
    ) -> Option<()> {
        let (kind, image) = (self.tree.kind(id), &mut image[offset as usize..]);
        if kind.is_aggregate() {
            let (data, size) = (whole(self.tree, id)?, self.tree.types.size_of(kind));
            image[..size as usize].copy_from_slice(&data.bytes[..size as usize]);
            pointers.extend(data.pointers.iter().filter(|each| each.0 < size).map(|&(at, to)| (offset + at, to)));
            return Some(());
        }
        let size = self.tree.types.component(kind).ty().bytes() as usize;
        let mut store =
            |lane: usize, bits: u64| image[lane * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        if let Node::Constant(bits) = self.tree.exprs[id].node {
            (0..kind.width().into()).for_each(|lane| store(lane, bits));
            return Some(());
        }
        for (lane, value) in self.values(id).into_iter().enumerate() {
            let (bits, object) = relocation(&self.b.raw().function, value.value)?;
            store(lane, bits);
            if let Some(object) = object {
                pointers.push((offset + (lane * size) as u32, self.variable_in(object)?));
            }
        }
        Some(())
    }
}

/// The error is a part that turns out to be no constant.
pub fn data(tree: &Tree, initializer: &Initializer, size: u32) -> Result<Data, ExprId> {
    let (mut image, mut pointers) = (vec![0; size as usize], Vec::new());
    // By offset, so that a later part can replace a pointer.
    let mut kept = std::collections::BTreeMap::new();
    with_lowerer(tree, |lowerer| {
        initializer.parts.iter().try_for_each(|&(offset, id)| {
            if !kept.is_empty() {
                kept.extract_if(offset..offset + tree.types.size_of(tree.kind(id)), |_, _| true).for_each(drop);
            }
            lowerer.store_constant(id, offset, &mut image, &mut pointers).ok_or(id)?;
            kept.extend(pointers.drain(..));
            Ok(())
        })
    })?;
    Ok(Data { bytes: image.into(), pointers: kept.into_iter().collect() })
}
