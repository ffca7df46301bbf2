//! Gives the vertex shader's inputs their locations.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::Input;
use tepui_syntax::{Result, bail};

use super::Linked;
use crate::builtins::variables::Special;
use crate::tree::{Storage, Tree, Variable};
use crate::types::Shape;
use crate::version::Feature;
use crate::{Attribute, LinkOptions};

/// Of one element, with the size of the array.
fn shape(tree: &Tree, variable: &Variable) -> (Shape, Option<u32>) {
    let (element, length) = tree.types.split_array(variable.ty);
    (element.shape().expect("an attribute is numeric"), length)
}

/// How many locations it takes.
fn width(tree: &Tree, variable: &Variable) -> u32 {
    let (shape, length) = shape(tree, variable);
    u32::from(shape.columns) * length.unwrap_or(1)
}

/// Declarations decide this, whether or not they are used.
fn check_no_aliases<'a>(tree: &Tree, placed: impl Iterator<Item = (&'a Variable, u32)>) -> Result<()> {
    let mut taken = FxHashSet::default();
    for (variable, first) in placed {
        if !(0..width(tree, variable)).all(|column| taken.insert(u64::from(first) + u64::from(column))) {
            bail!(None, "the attribute `{}` shares location {first} with another", variable.name);
        }
    }
    Ok(())
}

pub fn link(vertex: &mut Linked, options: &LinkOptions) -> Result<Vec<Attribute>> {
    let tree = vertex.tree;
    let bindings: FxHashMap<&str, u32> = options.attribute_bindings.iter().map(|(name, at)| (&**name, *at)).collect();
    let location = |variable: &Variable| match variable.special {
        Some(Special::Attribute(location)) => Some(location.into()),
        Some(_) => None,
        None => variable.location.or(bindings.get(&*variable.name).copied()),
    };
    if !vertex.language.has(Feature::ATTRIBUTE_ALIASES) {
        let declared = tree.stored_in(Storage::Input);
        check_no_aliases(tree, declared.filter_map(|(_, variable)| Some((variable, location(variable)?))))?;
    }
    let active = tree.stored_in(Storage::Input).filter(|(_, variable)| variable.active);
    let mut placed: Vec<_> = active.map(|(id, variable)| (id, variable, location(variable))).collect();

    // Those with a location claim it first; then the widest, which need the longest gaps.
    let mut order: Vec<_> =
        placed.iter_mut().filter(|(_, variable, at)| variable.special.is_none() || *at == Some(0)).collect();
    order.sort_by_key(|(_, variable, location)| (location.is_none(), Reverse(width(tree, variable))));
    let mut taken = vec![false; options.limits.max_vertex_attribs as usize];
    for (_, variable, location) in order {
        let columns = width(tree, variable) as usize;
        let gap = || taken.windows(columns).position(|window| !window.contains(&true));
        let first = location.map(|location| location as usize).or_else(gap);
        let most = taken.len();
        let Some((first, claimed)) = first.and_then(|first| Some((first, taken.get_mut(first..)?.get_mut(..columns)?)))
        else {
            bail!(None, "the attribute `{}` does not fit in the {most} locations", variable.name);
        };
        claimed.fill(true);
        *location = Some(first as u32);
    }

    let mut attributes = Vec::with_capacity(placed.len());
    for (id, variable, location) in placed {
        let (shape, array_size) = shape(tree, variable);
        let inputs = match location {
            Some(first) => (0..tree.types.scalars(variable.ty) as u8)
                .map(|at| {
                    Some(Input::Attribute { location: first as u8 + at / shape.rows, component: at % shape.rows })
                })
                .collect(),
            None if variable.special == Some(Special::VertexId) => vec![Some(Input::VertexId)],
            None => vec![Some(Input::InstanceId)],
        };
        vertex.interface.inputs.push((id, inputs));
        attributes.push(Attribute { name: variable.name.to_string(), ty: shape.into(), array_size, location });
    }
    Ok(attributes)
}
