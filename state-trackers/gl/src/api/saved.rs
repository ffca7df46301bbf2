//! The attribute stacks.

use crate::core::Context;
use crate::core::saved::MAX_DEPTH;
use crate::error::Result;

pub fn push_attrib(context: &mut Context, mask: u32) -> Result {
    ensure!(context.saved.server.len() < MAX_DEPTH, STACK_OVERFLOW, "the attribute stack is full");
    let groups = context.save_groups(mask);
    context.saved.server.push(groups);
    Ok(())
}

pub fn pop_attrib(context: &mut Context) -> Result {
    let Some(groups) = context.saved.server.pop() else { bail!(STACK_UNDERFLOW, "the attribute stack is empty") };
    context.restore_groups(groups);
    Ok(())
}

pub fn push_client_attrib(context: &mut Context, mask: u32) -> Result {
    ensure!(context.saved.client.len() < MAX_DEPTH, STACK_OVERFLOW, "the client attribute stack is full");
    context.saved.client.push(context.save_client_groups(mask));
    Ok(())
}

pub fn pop_client_attrib(context: &mut Context) -> Result {
    let Some(groups) = context.saved.client.pop() else {
        bail!(STACK_UNDERFLOW, "the client attribute stack is empty")
    };
    context.restore_client_groups(groups);
    Ok(())
}
