//! Leaves lookups whose slot is a constant and whose operands fit the hardware's four.
//!
//! Afterwards a layer is a whole number, a fetch has no offsets, a cube's gradients are those on its face, and a
//! buffer is only fetched from.

use tepui_ir::{Dimension, Lookup, Op, TextureOp, Type, Val, Vals};

use super::cube::Face;
use super::{driver_word, gathers};
use crate::r600::{Bindings, Chip, DriverWord, is_evergreen};

pub(super) fn lower<'b>(
    op: TextureOp,
    args: &[Val<'b>],
    types: &[Type],
    bindings: &mut Bindings,
    chip: Chip,
) -> Vals<'b> {
    let (b, slot) = (args[0].builder(), args[0]);
    tepui_opt::for_each_slot(slot, |slot| {
        let look_up = || at_fixed_slot(op, &[&[b.i32(slot as i32)], &args[1..]].concat(), types);
        match (op.dimension, op.lookup) {
            (Dimension::Buffer, Lookup::Size) => [driver_word(b, bindings, DriverWord::BufferTexels(slot))][..].into(),
            (Dimension::Buffer, _) if !is_evergreen(chip) => swizzled(&look_up(), slot, bindings),
            (Dimension::Cube, _) if op.array => look_up(),
            (_, Lookup::Gather) if !is_evergreen(chip) || types[0] == Type::I32 => {
                gathers::lower(op, args, types[0], slot, bindings)
            }
            _ => look_up(),
        }
    })
}

/// Before Evergreen, a buffer's resource has no swizzle.
fn swizzled<'b>(stored: &[Val<'b>], slot: u32, bindings: &mut Bindings) -> Vals<'b> {
    let channel = |channel| {
        let choice = driver_word(stored[0].builder(), bindings, DriverWord::BufferSwizzle { slot, channel });
        let choices = (0..).zip(stored.iter().copied().chain([stored[0].like(0)]));
        choices.fold(stored[0].like(1), |others, (number, value): (i32, _)| choice.equals(number).select(value, others))
    };
    (0..4).map(channel).collect()
}

fn at_fixed_slot<'b>(mut op: TextureOp, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
    let (b, parts) = (args[0].builder(), op.split(args).expect("the module is valid"));
    let (mut coords, mut detail, mut offsets) = (parts.coords.to_vec(), parts.detail.to_vec(), parts.offsets);
    if op.lookup == Lookup::Fetch {
        coords.iter_mut().zip(offsets).for_each(|(coord, &offset)| *coord = *coord + offset);
        (op.offset, offsets) = (false, &[]);
    } else if op.array && op.lookup != Lookup::Size {
        coords[op.axes()] = (coords[op.axes()] + 0.5).floor();
    }
    // Three coordinates and a reference leave no room for a bias.
    if op.lookup == Lookup::Bias && op.shadow && coords.len() == 3 {
        let scale = detail[0].exp2();
        let along =
            |axis| coords[..op.axes()].iter().map(move |&coord| b.inst(axis, &[coord], &[Type::F32])[0] * scale);
        (detail, op.lookup) = (along(Op::DerivativeX).chain(along(Op::DerivativeY)).collect(), Lookup::Gradient);
    }
    if op.lookup == Lookup::Gradient && op.dimension == Dimension::Cube {
        detail = detail.chunks(3).flat_map(|gradient| Face::of(&coords).gradient(&coords, gradient)).collect();
    }
    // Nor is there room for a level, so it becomes gradients of as many texels.
    if op.lookup == Lookup::Lod && op.shadow && coords.len() == 3 && detail[0].constant() != Some(0) {
        let query = TextureOp { lookup: Lookup::Size, offset: false, ..op };
        let size = b.inst(Op::Texture(query), &[parts.slot, b.i32(0)], &[Type::I32; 3][..query.result_count()]);
        let step = |axis: usize, along| if axis == along { detail[0].exp2() / size[axis].to_f32() } else { b.f32(0.0) };
        let gradients = (0..2).flat_map(|along| (0..op.axes()).map(move |axis| (axis, along)));
        (detail, op.lookup) = (gradients.map(|(axis, along)| step(axis, along)).collect(), Lookup::Gradient);
    }
    b.inst(Op::Texture(op), &[&[parts.slot], &coords[..], parts.reference.as_slice(), &detail, offsets].concat(), types)
}
