//! Commands that set the stencil test.

use std::ops::Range;

use tepui_pipe::{Changed, Compare, StencilOp};

use super::state::{changed, faces};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed::Stencil;
use crate::error::Result;
use crate::gl;

/// The states that a command with no face sets.
fn active(context: &Context) -> Range<usize> {
    if context.fixed.active_stencil == 0 { 0..2 } else { 2..3 }
}

pub fn active_stencil_face(context: &mut Context, face: u32) -> Result {
    context.fixed.active_stencil = match face {
        gl::FRONT => 0,
        gl::BACK => 2,
        _ => bad_enum!(face, "GL_FRONT or GL_BACK"),
    };
    Ok(())
}

fn update(context: &mut Context, states: Range<usize>, update: impl FnMut(&mut Stencil)) -> Result {
    context.fixed.stencil[states].iter_mut().for_each(update);
    changed(context, Changed::DEPTH_STENCIL)
}

fn set_test(context: &mut Context, states: Range<usize>, compare: u32, reference: i32, read_mask: u32) -> Result {
    let compare = Compare::from_gl(compare)?;
    update(context, states, |stencil| *stencil = Stencil { compare, reference, read_mask, ..*stencil })
}

pub fn stencil_func(context: &mut Context, compare: u32, reference: i32, mask: u32) -> Result {
    set_test(context, active(context), compare, reference, mask)
}

pub fn stencil_func_separate(context: &mut Context, face: u32, compare: u32, reference: i32, mask: u32) -> Result {
    set_test(context, faces(face)?, compare, reference, mask)
}

pub fn stencil_func_separate_ati(context: &mut Context, front: u32, back: u32, reference: i32, mask: u32) -> Result {
    Compare::from_gl(back)?;
    set_test(context, 0..1, front, reference, mask)?;
    set_test(context, 1..2, back, reference, mask)
}

fn set_ops(context: &mut Context, states: Range<usize>, [fail, depth_fail, pass]: [u32; 3]) -> Result {
    let ops = [StencilOp::from_gl(fail)?, StencilOp::from_gl(depth_fail)?, StencilOp::from_gl(pass)?];
    update(context, states, |stencil| stencil.ops = ops)
}

pub fn stencil_op(context: &mut Context, fail: u32, depth_fail: u32, pass: u32) -> Result {
    set_ops(context, active(context), [fail, depth_fail, pass])
}

pub fn stencil_op_separate(context: &mut Context, face: u32, fail: u32, depth_fail: u32, pass: u32) -> Result {
    set_ops(context, faces(face)?, [fail, depth_fail, pass])
}

pub fn stencil_mask(context: &mut Context, mask: u32) -> Result {
    update(context, active(context), |stencil| stencil.write_mask = mask)
}

pub fn stencil_mask_separate(context: &mut Context, face: u32, mask: u32) -> Result {
    update(context, faces(face)?, |stencil| stencil.write_mask = mask)
}
