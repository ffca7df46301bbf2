//! Sends the fragment shader's outputs to their targets.

use tepui_ir::Output;
use tepui_syntax::{Result, bail};

use super::Linked;
use crate::builtins::variables::Special;
use crate::tree::Storage;
use crate::{FragmentOutput, Limits};

pub fn link(fragment: &mut Linked, limits: &Limits) -> Result<Vec<FragmentOutput>> {
    let tree = &fragment.unit.tree;
    let mut taken = vec![false; limits.max_draw_buffers as usize];
    let mut reflected = Vec::new();
    let mut outputs: Vec<_> = tree.stored_in(Storage::Output).collect();
    outputs.sort_by_key(|(_, output)| output.location.is_none());
    for (id, variable) in outputs {
        let (element, array_size) = tree.types.split_array(variable.ty);
        let shape = element.shape().expect("an output is numeric");
        let (name, mut location, length) = (&variable.name, 0, array_size.unwrap_or(1));
        if variable.special.is_none() {
            // The language wants a location on each of several outputs, but programs written on Mesa leave them out.
            let gap = || taken.windows(length as usize).position(|window| !window.contains(&true));
            location = variable.location.unwrap_or_else(|| gap().unwrap_or(taken.len()) as u32);
            let Some(claimed) = taken.get_mut(location as usize..).and_then(|rest| rest.get_mut(..length as usize))
            else {
                bail!(None, "the output `{name}` does not fit in the {} draw buffers", limits.max_draw_buffers);
            };
            if claimed.contains(&true) {
                bail!(None, "the output `{name}` shares a location with another");
            }
            claimed.fill(true);
            reflected.push(FragmentOutput { name: name.to_string(), ty: shape.into(), array_size, location, index: 0 });
        }
        for index in (0..length).filter(|&index| variable.active && variable.writes_element(index)) {
            fragment.interface.outputs.extend((0..shape.rows).map(|component| {
                let output = match variable.special {
                    Some(Special::FragDepth) => Output::Depth,
                    Some(Special::FragColor) => Output::BroadcastColor(component),
                    _ => Output::Color { target: (location + index) as u8, component },
                };
                (output, Some((id, index * u32::from(shape.rows) + u32::from(component))))
            }));
        }
    }
    Ok(reflected)
}
