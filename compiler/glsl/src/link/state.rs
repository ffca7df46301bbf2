//! Lists those parts of the built-in uniforms that a program reads.

use rustc_hash::FxHashSet;

use super::Linked;
use crate::builtins::state::{self, Element};
use crate::lower::StateReads;
use crate::tree::Storage;
use crate::types::Type;
use crate::{Reflection, Scalar, StateUniform, Uniform, UniformStorage};

pub fn list(stages: &[Linked], reads: &StateReads, reflection: &mut Reflection) {
    let mut listed = FxHashSet::default();
    for Linked { tree, interface, .. } in stages {
        let built_ins =
            tree.stored_in(Storage::Uniform).filter(|(_, uniform)| uniform.active && uniform.special.is_some());
        for (id, uniform) in built_ins.filter(|(_, uniform)| listed.insert(&uniform.name)) {
            let found = state::find(&uniform.name).expect("the uniform is built in");
            let (element, length) = tree.types.split_array(uniform.ty);
            let members = match found.element {
                Element::Basic(ty) => vec![("", ty)],
                Element::Struct(_, members) => {
                    members.iter().map(|&(name, rows)| (name, Type::vector(Scalar::Float, rows))).collect()
                }
            };
            let is_visible = !found.is_hidden();
            let (first, stride) = (interface.uniforms[id].word, tree.types.scalars(element));
            let mut start = first;
            for (member, ty) in members {
                let Type::Basic(basic) = ty else { unreachable!("the members are numeric") };
                let word = |index: u32| start + index * stride;
                let is_read = |index: &u32| reads.contains(&(start, true)) || reads.contains(&(word(*index), false));
                let read: Vec<u32> = (0..length.unwrap_or(1)).filter(is_read).collect();
                let state = |&element: &u32| StateUniform { name: found.name, element, member, word: word(element) };
                reflection.state.extend(read.iter().map(state));

                let mut show = |name: String, array_size, word| {
                    reflection.uniforms.push(Uniform {
                        name,
                        ty: basic,
                        array_size,
                        storage: UniformStorage::Default { word },
                    });
                };
                match (member, length) {
                    _ if !is_visible => {}
                    ("", _) => show(found.name.into(), length, start),
                    (_, None) => show(format!("{}.{member}", found.name), None, start),
                    _ => read
                        .iter()
                        .for_each(|&index| show(format!("{}[{index}].{member}", found.name), None, word(index))),
                }
                start += basic.components();
            }
        }
    }
}
