//! Running compute kernels.

use std::any::Any;
use std::sync::Arc;

use tepui_ir::Object;

use crate::{BufferRange, Fence, Format, Result};

pub type KernelRef = Arc<dyn Kernel>;
pub type LaunchRef = Arc<dyn Launch>;

/// A compute shader, ready to dispatch.
pub trait Kernel: Any + Send + Sync {
    /// The most work-items in a group, if this kernel allows fewer than the device does.
    fn max_group_size(&self) -> Option<u32> {
        None
    }
}

/// A device's limits for kernels.
#[derive(Clone, Debug)]
pub struct ComputeCaps {
    pub is_cpu: bool,
    /// Work-groups that run at once.
    pub units: u32,
    /// Work-items that run in step.
    pub lanes: u32,
    /// 32 or 64.
    pub address_bits: u32,
    /// In all, and along any axis.
    pub max_group_size: u32,
    /// Work-items along one axis of a dispatch.
    pub max_range: u64,
    /// Bytes for one work-group.
    pub local_memory: u32,
    /// Bytes for one work-item.
    pub private_memory: u32,
    pub global_memory: u64,
    pub max_buffer_size: u64,
    /// In pixels, for an image of one row that is made over a buffer.
    pub max_buffer_image_width: usize,
    /// For one kernel, as are the images.
    pub max_samplers: u32,
    pub max_written_images: u32,
    /// The device computes with doubles, halves and 64-bit atomics, and a kernel can read what it wrote to an image.
    pub wide_types: bool,
    /// Singles keep their denormals, and their quotients and square roots are correctly rounded.
    pub exact_singles: bool,
}

/// Pixels in a buffer.
#[derive(Clone)]
pub struct ImageBinding {
    /// It holds every pixel.
    pub range: BufferRange,
    /// An uncompressed colour format that needs no fallback.
    pub format: Format,
    /// 1 to 3: how many coordinates are filtered. The third, if it is not among them, is the layer.
    pub axes: u8,
    /// Along each coordinate; 1 along one that the image lacks.
    pub size: [u32; 3],
    /// Bytes from one row to the next, and from one slice or layer to the next.
    pub pitches: [u32; 2],
    /// For the kernel to ask for; the driver gives them no meaning.
    pub tags: [u32; 2],
}

/// What [`tepui_ir::Storage::Bound`] refers to.
#[derive(Clone)]
pub enum Binding {
    /// `None` is a null pointer.
    Buffer(Option<BufferRange>),
    /// This many bytes for each work-group.
    Local(u32),
}

impl Binding {
    /// In bytes.
    pub fn size(&self) -> u32 {
        match self {
            Self::Buffer(range) => range.as_ref().map_or(0, |range| range.size as u32),
            Self::Local(size) => *size,
        }
    }
}

/// One run of a kernel over a range of work-items. No count or size is zero.
#[derive(Clone)]
pub struct Dispatch<'a> {
    pub kernel: &'a KernelRef,
    pub dimensions: u32,
    pub offset: [u64; 3],
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    /// What [`tepui_ir::Storage::Value`] refers to.
    pub values: &'a [u8],
    pub bindings: &'a [Binding],
    pub images: &'a [ImageBinding],
    /// Otherwise the times in its [`Outcome`] may be any.
    pub is_timed: bool,
}

/// An access that lay outside its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// `None` if the pointer could not be traced to one.
    pub object: Option<Object>,
    pub site: u32,
    pub writes: bool,
}

/// What a finished dispatch has to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Both by [`crate::Device::timestamp`].
    pub started: u64,
    pub ended: u64,
    /// One of them, if there were any.
    pub fault: Option<Fault>,
}

/// A dispatch that has started, and is a fence just after it.
pub trait Launch: Fence {
    /// `None` until it has finished. It is an error if the device lost it, or did not run all of it.
    fn outcome(&self) -> Option<Result<Outcome>>;
}
