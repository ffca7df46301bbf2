//! Numbers the named uniform blocks.

use rustc_hash::FxHashMap;
use tepui_syntax::Result;

use super::uniforms::{InBlock, Lister};
use super::{Linked, check_limit};
use crate::tree::{Packing, Storage, Tree, Variable};
use crate::types::Type;
use crate::types::layout::VEC4_BYTES;
use crate::{Limits, Stage, UniformBlock};

pub fn block_name<'a>(tree: &'a Tree, block: &Variable) -> &'a str {
    let Type::Struct(id) = tree.types.split_array(block.ty).0 else { unreachable!("a block is a structure") };
    &tree.types.structs[id].name
}

pub fn link(stages: &mut [Linked], limits: &Limits, lister: &mut Lister) -> Result<()> {
    let mut numbers = FxHashMap::<&str, u32>::default();
    let mut all_referenced = 0;
    for stage in stages {
        let tree = stage.tree;
        let mut referenced = 0;
        // The layout of any other block is there to be queried, so it is active even if nothing reads it.
        for (id, block) in
            tree.stored_in(Storage::Block).filter(|(_, block)| block.active || block.packing != Packing::Packed)
        {
            let first = match numbers.get(block_name(tree, block)) {
                Some(&first) => first,
                None => add(tree, block, limits, lister)?,
            };
            numbers.insert(block_name(tree, block), first);
            stage.interface.uniforms[id].buffer = first + 1;
            let length = tree.types.split_array(block.ty).1.unwrap_or(1);
            for element in
                lister.reflection.blocks[first as usize..][..length as usize].iter_mut().filter(|_| block.active)
            {
                referenced += 1;
                match stage.language.stage {
                    Stage::Vertex => element.referenced_by_vertex = true,
                    Stage::Geometry => element.referenced_by_geometry = true,
                    _ => element.referenced_by_fragment = true,
                }
            }
        }
        let most = stage.limit(
            limits.max_vertex_uniform_blocks,
            limits.max_geometry_uniform_blocks,
            limits.max_fragment_uniform_blocks,
        );
        check_limit(referenced, most, format_args!("uniform blocks in its {} shader", stage.name))?;
        all_referenced += referenced;
    }
    check_limit(all_referenced, limits.max_combined_uniform_blocks, "uniform blocks")
}

/// Lists a block, or each element of an array of them, and returns the number of the first.
fn add(tree: &Tree, block: &Variable, limits: &Limits, lister: &mut Lister) -> Result<u32> {
    let (name, (ty, length)) = (block_name(tree, block), tree.types.split_array(block.ty));
    let (first, rules) = (lister.reflection.blocks.len() as u32, block.packing.rules());
    let size = tree.types.size(ty).bytes(rules).next_multiple_of(VEC4_BYTES);
    check_limit((first + length.unwrap_or(1)).into(), limits.max_combined_uniform_blocks, "uniform blocks")?;
    check_limit(size.into(), limits.max_uniform_block_size, format_args!("bytes for the block `{name}`"))?;

    let first_uniform = lister.reflection.uniforms.len() as u32;
    let mut prefix = if block.name.is_empty() { String::new() } else { name.into() };
    lister.list(&tree.types, &mut prefix, ty, Some(InBlock { block: first, offset: 0, rules }))?;
    let uniforms = first_uniform..lister.reflection.uniforms.len() as u32;
    lister.reflection.blocks.extend((0..length.unwrap_or(1)).map(|index| UniformBlock {
        name: length.map_or_else(|| name.into(), |_| format!("{name}[{index}]")),
        size,
        uniforms: uniforms.clone().collect(),
        referenced_by_vertex: false,
        referenced_by_geometry: false,
        referenced_by_fragment: false,
    }));
    Ok(first)
}
