//! What the API needs to know about a kernel.

use tepui_ir::ComputeShader;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private,
    Global,
    Constant,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    D1,
    D1Buffer,
    D1Array,
    D2,
    D2Array,
    D3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// Where an argument goes in a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Bytes among the values.
    Value {
        offset: u32,
        size: u32,
    },
    /// Four bytes of [`tepui_ir::sampler`] bits among the values.
    Sampler {
        offset: u32,
    },
    /// Bindings count from zero, in the order of the parameters. So do images.
    Pointer {
        binding: u32,
        space: AddressSpace,
    },
    Image {
        index: u32,
        kind: ImageKind,
        access: ImageAccess,
    },
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    /// As `CL_KERNEL_ARG_TYPE_NAME` spells it.
    pub type_name: String,
    /// Of what a pointer points to, as is `is_volatile`.
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub passing: Passing,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub name: String,
    pub params: Vec<Param>,
    /// As `CL_KERNEL_ATTRIBUTES` spells them.
    pub attributes: String,
    pub required_group_size: Option<[u32; 3]>,
    /// Of all the values together.
    pub values_size: u32,
    /// Of the variables that it declares; arguments add to this.
    pub local_size: u64,
    pub private_size: u64,
    /// If it calls `printf`: the binding, after the parameters', of a zeroed buffer for [`crate::Program::printed`].
    pub print_binding: Option<u32>,
    pub shader: ComputeShader,
}
