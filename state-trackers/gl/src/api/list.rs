//! Display lists.

use super::unsigned;
use crate::core::Context;
use crate::error::Result;
use crate::gl;
use crate::memory::In;

pub fn gen_lists(context: &mut Context, count: i32) -> Result<u32> {
    let count: u32 = unsigned(count, "the range")?;
    ensure!(count <= 1 << 24, OUT_OF_MEMORY, "{count} lists are too many to make at once");
    // Each has an empty list, and a place in a tree that is half full.
    tepui_pipe::heap::check_for(count as usize * 128)?;
    let mut lists = context.shared.lists.lock();
    // After the last name if there is room, or else in the first gap that is wide enough.
    let (last, names) = (lists.keys().next_back().copied(), || lists.keys().copied());
    let mut gaps = [(last.unwrap_or(0), u32::MAX)].into_iter().chain([0].into_iter().chain(names()).zip(names()));
    let Some((before, _)) = gaps.find(|&(before, after)| count > 0 && after - before > count) else { return Ok(0) };

    lists.extend((before + 1..=before + count).map(|name| (name, Default::default())));
    Ok(before + 1)
}

pub fn delete_lists(context: &mut Context, first: u32, count: i32) -> Result {
    if let Some(more) = unsigned::<u32, _>(count, "the range")?.checked_sub(1) {
        context.shared.lists.lock().extract_if(first..=first.saturating_add(more), |_, _| true).for_each(drop);
    }
    Ok(())
}

pub fn is_list(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.lists.lock().contains_key(&name))
}

pub fn new_list(context: &mut Context, name: u32, mode: u32) -> Result {
    ensure!(name != 0, INVALID_VALUE, "a list cannot be named 0");
    if !matches!(mode, gl::COMPILE | gl::COMPILE_AND_EXECUTE) {
        bad_enum!(mode, "a way to compile a list");
    }
    ensure!(!context.lists.is_compiling(), INVALID_OPERATION, "another list is being compiled");
    context.open_list(name, mode == gl::COMPILE_AND_EXECUTE);
    Ok(())
}

pub fn end_list(context: &mut Context) -> Result {
    context.close_list()
}

pub fn list_base(context: &mut Context, base: u32) -> Result {
    context.lists.base = base;
    Ok(())
}

pub fn call_list(context: &mut Context, name: u32) -> Result {
    context.run_list(name);
    Ok(())
}

/// The bytes of one name, for `glCallLists`.
pub(super) fn name_size(kind: u32) -> Option<usize> {
    Some(match kind {
        gl::BYTE | gl::UNSIGNED_BYTE => 1,
        gl::SHORT | gl::UNSIGNED_SHORT | gl::_2_BYTES => 2,
        gl::_3_BYTES => 3,
        gl::INT | gl::UNSIGNED_INT | gl::FLOAT | gl::_4_BYTES => 4,
        _ => return None,
    })
}

pub fn call_lists(context: &mut Context, count: i32, kind: u32, names: In<u8>) -> Result {
    let Some(size) = name_size(kind) else { bad_enum!(kind, "a type of list names") };
    let (count, base) = (unsigned::<usize, _>(count, "the count")?, context.lists.base);
    for bytes in names.bytes(0..count * size)?.chunks(size) {
        let big_endian = bytes.iter().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let word = big_endian.swap_bytes() >> (32 - 8 * size);
        let offset = match kind {
            gl::BYTE => word as i8 as u32,
            gl::SHORT => word as i16 as u32,
            gl::FLOAT => f32::from_bits(word) as i32 as u32,
            gl::_2_BYTES | gl::_3_BYTES | gl::_4_BYTES => big_endian,
            _ => word,
        };
        context.run_list(base.wrapping_add(offset));
    }
    Ok(())
}
