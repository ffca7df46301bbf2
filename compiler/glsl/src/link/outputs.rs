//! Sends the fragment shader's outputs to their targets.

use rustc_hash::FxHashMap;
use tepui_ir::Output;
use tepui_syntax::{Result, bail};

use super::Linked;
use crate::builtins::variables::Special;
use crate::tree::{Storage, Variable};
use crate::{FragmentOutput, LinkOptions};

pub fn link(fragment: &mut Linked, options: &LinkOptions) -> Result<Vec<FragmentOutput>> {
    let tree = fragment.tree;
    let bindings: FxHashMap<&str, _> =
        options.output_bindings.iter().map(|each| (&*each.name, (each.location, each.index))).collect();
    let placement = |output: &Variable| match output.location {
        Some(location) => Some((location, output.index.unwrap_or(0))),
        None if bindings.is_empty() => None,
        None => bindings.get(&*output.name).or_else(|| bindings.get(&*format!("{}[0]", output.name))).copied(),
    };
    // One draw buffer can have a second source.
    let mut taken = [vec![false; options.limits.max_draw_buffers as usize], vec![false]];
    let mut reflected = Vec::new();
    let mut outputs: Vec<_> =
        tree.stored_in(Storage::Output).map(|(id, output)| (id, output, placement(output))).collect();
    outputs.sort_by_key(|(_, output, placement)| (placement.is_none(), placement.is_none() && !output.active));
    for (id, variable, placement) in outputs {
        let (element, array_size) = tree.types.split_array(variable.ty);
        let shape = element.shape().expect("an output is numeric");
        let (name, mut location, length) = (&variable.name, 0, array_size.unwrap_or(1));
        let source = placement.map_or(0, |(_, index)| index);
        if variable.special.is_none() {
            let taken = &mut taken[usize::from(source != 0)];
            let most = taken.len();
            // GLSL ES wants a location on each of several outputs, but programs written on Mesa leave them out.
            let gap = || taken.windows(length as usize).position(|window| !window.contains(&true));
            location = placement.map_or_else(|| gap().unwrap_or(most) as u32, |(location, _)| location);
            let Some(claimed) = taken.get_mut(location as usize..).and_then(|rest| rest.get_mut(..length as usize))
            else {
                bail!(None, "the output `{name}` does not fit in the {most} draw buffers");
            };
            if claimed.contains(&true) {
                bail!(None, "the output `{name}` shares a location with another");
            }
            claimed.fill(true);
            reflected.push(FragmentOutput {
                name: name.to_string(),
                ty: shape.into(),
                array_size,
                location,
                index: source,
            });
        }
        for index in (0..length).filter(|&index| variable.active && variable.writes_element(index)) {
            fragment.interface.outputs.extend((0..shape.rows).map(|component| {
                let output = match variable.special {
                    Some(Special::FragDepth) => Output::Depth,
                    Some(Special::FragColor) => Output::BroadcastColor(component),
                    _ if source != 0 => Output::SecondColor(component),
                    _ => Output::Color { target: (location + index) as u8, component },
                };
                (output, Some((id, index * u32::from(shape.rows) + u32::from(component))))
            }));
        }
    }
    Ok(reflected)
}
