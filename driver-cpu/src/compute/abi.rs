//! The records that a kernel's code reads. It takes the addresses of a [`LaunchData`] and a [`TaskData`].

use crate::abi::Address;

#[repr(C)]
pub struct LaunchData {
    /// An [`ObjectRecord`] for each of [`super::Prepared::shared`].
    pub objects: Address,
    pub images: Address,
    pub offset: [u64; 3],
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    pub dimensions: u32,
}

#[repr(C)]
pub struct ObjectRecord {
    /// For local memory, from [`TaskData::locals`].
    pub address: u64,
    pub size: u32,
}

#[repr(C)]
pub struct ImageData {
    pub base: Address,
    pub words: tepui_pipe::codegen::image::Words,
}

/// A rectangle of groups, or of work-items if the kernel has no use for groups.
#[repr(C)]
pub struct TaskData {
    pub locals: Address,
    /// For what work-items keep across barriers.
    pub frames: Address,
    pub start: [u32; 2],
    pub end: [u32; 2],
    pub plane: u32,
    /// The only field that the code writes: a site, and [`fault_code`].
    pub fault: [u32; 2],
}

/// Never zero.
pub fn fault_code(object: Option<tepui_ir::Object>, writes: bool) -> u32 {
    object.map_or(1, |object| object.as_u32() + 2) << 1 | u32::from(writes)
}

pub fn fault_from([site, code]: [u32; 2]) -> Option<tepui_pipe::Fault> {
    let object = (code >> 1).checked_sub(2).map(tepui_ir::Object::from_u32);
    (code != 0).then_some(tepui_pipe::Fault { object, site, writes: code & 1 != 0 })
}
