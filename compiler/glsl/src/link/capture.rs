//! Finds the outputs that transform feedback records.

use rustc_hash::FxHashSet;
use tepui_ir::{Capture, Output};
use tepui_syntax::{Result, bail};

use super::{Linked, check_limit};
use crate::tree::{Storage, Tree, Variable, VariableId};
use crate::types::Type;
use crate::{CaptureMode, CapturedVarying, LinkOptions, Reflection};

fn end_of_name(text: &str) -> usize {
    text.find(['.', '[']).unwrap_or(text.len())
}

/// What picks from an output, if `name` starts with it. A block's subscript then follows the member's name.
fn selectors(tree: &Tree, output: &Variable, name: &str) -> Option<String> {
    let (base, rest) = name.split_at(end_of_name(name));
    let Some(block) = output.block.map(|id| &tree.blocks[id]).filter(|block| !block.instance.is_empty()) else {
        return (base == &*output.name).then(|| rest.to_owned());
    };
    let (subscript, rest) = rest.split_once('.')?;
    let (member, rest) = rest.split_at(end_of_name(rest));
    (base == &*block.name && member == &*output.name && subscript.is_empty() == block.length.is_none())
        .then(|| [subscript, rest].concat())
}

/// The variable, first scalar and type that a name such as `a`, `a[2]` or `s.b` stands for.
fn resolve(tree: &Tree, name: &str) -> Option<(VariableId, u32, Type)> {
    let (id, selectors) =
        tree.stored_in(Storage::Output).find_map(|(id, output)| Some((id, selectors(tree, output, name)?)))?;
    let (mut first, mut ty, mut rest) = (0, tree.variables[id].ty, &*selectors);
    while !rest.is_empty() {
        if let (Some(after), Type::Struct(id)) = (rest.strip_prefix('.'), ty) {
            let member;
            (member, rest) = after.split_at(end_of_name(after));
            let field = &tree.types.fields(ty)[tree.types.structs[id].field_number(member)? as usize];
            (first, ty) = (first + field.offset.scalars, field.ty);
        } else {
            let (digits, after) = rest.strip_prefix('[')?.split_once(']')?;
            let (element, length) = tree.types.split_array(ty);
            let index = digits.parse::<u32>().ok().filter(|&index| index < length.unwrap_or(0))?;
            (first, ty, rest) = (first + index * tree.types.scalars(element), element, after);
        }
    }
    Some((id, first, ty))
}

pub fn link(last: &mut Linked, options: &LinkOptions, reflection: &mut Reflection) -> Result<()> {
    let (tree, limits) = (last.tree, &options.limits);
    let mut seen = FxHashSet::default();
    for name in options.captured_varyings {
        let (source, ty) = match &**name {
            "gl_Position" => (None, Type::VEC4),
            "gl_PointSize" => (None, Type::FLOAT),
            _ => match resolve(tree, name) {
                Some((id, first, ty)) => (Some((id, first)), ty),
                None => bail!(None, "the {} shader has no output {name:?} to capture", last.name),
            },
        };
        let (Type::Basic(basic), length) = tree.types.split_array(ty) else {
            bail!(None, "the structure `{name}` can only be captured member by member");
        };

        let strides = &mut reflection.capture_strides;
        let separate = options.capture_mode == CaptureMode::Separate;
        if separate || strides.is_empty() {
            strides.push(0);
        }
        let (buffer, scalars) = (strides.len() - 1, tree.types.scalars(ty));
        let most = if separate {
            check_limit(
                strides.len() as u64,
                limits.max_transform_feedback_separate_attribs,
                "transform feedback buffers",
            )?;
            limits.max_transform_feedback_separate_components
        } else {
            limits.max_transform_feedback_interleaved_components
        };
        check_limit((strides[buffer] / 4 + scalars).into(), most, "components in one transform feedback buffer")?;

        let stream = source.map_or(0, |(id, _)| tree.variables[id].stream) as u8;
        if !separate && reflection.captures.last().is_some_and(|earlier| earlier.stream != stream) {
            bail!(None, "`{name}` is in another stream than the varyings before it in its buffer");
        }

        for scalar in 0..scalars {
            let output = match source {
                Some((id, first)) => Output::Varying(last.slot(id, first + scalar)),
                None if ty == Type::FLOAT => Output::PointSize,
                None => Output::Position(scalar as u8),
            };
            if !seen.insert(output) {
                bail!(None, "`{name}` is captured twice");
            }
            reflection.captures.push(Capture { output, stream, buffer: buffer as u32, offset: strides[buffer] });
            strides[buffer] += 4;
        }
        reflection.captured_varyings.push(CapturedVarying { name: name.clone(), ty: basic, size: length.unwrap_or(1) });
    }
    let outputs = &mut last.interface.outputs;
    if seen.contains(&Output::PointSize) && outputs.iter().all(|&(output, _)| output != Output::PointSize) {
        outputs.push((Output::PointSize, None));
    }
    let most = 4 * last.limit(limits.max_vertex_output_vectors, limits.max_geometry_output_vectors, 0);
    check_limit(last.varyings.count(), most, format_args!("components of {} outputs", last.name))
}
