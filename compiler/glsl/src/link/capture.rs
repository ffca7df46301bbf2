//! Finds the vertex outputs that transform feedback records.

use rustc_hash::FxHashSet;
use tepui_ir::Output;
use tepui_syntax::{Result, bail};

use super::varyings::Varyings;
use super::{Linked, check_limit};
use crate::tree::{Storage, Tree, VariableId};
use crate::types::Type;
use crate::{CaptureMode, CapturedVarying, LinkOptions, Reflection, Scalar};
use tepui_ir::Capture;

/// The variable, first scalar and type that a name such as `a`, `a[2]` or `s.b` stands for.
fn resolve(tree: &Tree, name: &str) -> Option<(VariableId, u32, Type)> {
    let end_of_name = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
    let (base, mut rest) = name.split_at(end_of_name(name));
    let (id, variable) = tree.stored_in(Storage::Output).find(|(_, variable)| &*variable.name == base)?;
    let (mut first, mut ty) = (0, variable.ty);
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

pub fn link(
    vertex: &mut Linked,
    varyings: &mut Varyings,
    options: &LinkOptions,
    reflection: &mut Reflection,
) -> Result<()> {
    let (tree, limits) = (&vertex.unit.tree, &options.limits);
    let mut seen = FxHashSet::default();
    for name in options.captured_varyings {
        let (source, ty) = match &**name {
            "gl_Position" => (None, Type::vector(Scalar::Float, 4)),
            "gl_PointSize" => (None, Type::FLOAT),
            _ => match resolve(tree, name).filter(|&(id, ..)| tree.variables[id].special.is_none()) {
                Some((id, first, ty)) => (Some((id, first)), ty),
                None => bail!(None, "the vertex shader has no output {name:?} to capture"),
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

        for scalar in 0..scalars {
            let output = match source {
                Some((id, first)) => Output::Varying(varyings.slot(vertex, id, first + scalar)),
                None if ty == Type::FLOAT => Output::PointSize,
                None => Output::Position(scalar as u8),
            };
            if !seen.insert(output) {
                bail!(None, "`{name}` is captured twice");
            }
            reflection.captures.push(Capture { output, stream: 0, buffer: buffer as u32, offset: strides[buffer] });
            strides[buffer] += 4;
        }
        reflection.captured_varyings.push(CapturedVarying { name: name.clone(), ty: basic, size: length.unwrap_or(1) });
    }
    let outputs = &mut vertex.interface.outputs;
    if seen.contains(&Output::PointSize) && outputs.iter().all(|&(output, _)| output != Output::PointSize) {
        outputs.push((Output::PointSize, None));
    }
    check_limit(varyings.count(), 4 * limits.max_vertex_output_vectors, "components of vertex outputs")
}
