//! The platform, and the handles of it and its device.

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::core::device;
use crate::entry::DISPATCH;
use crate::error::{Error, Result, UNKNOWN_QUERY, require};
use crate::ffi::{Argument, Handle, In, Out, Reply, arguments};

pub const NAME: &str = "Tepui";
pub const PROFILE: &str = "FULL_PROFILE";
pub const VERSION: &str = concat!("OpenCL 3.0 Tepui ", env!("CARGO_PKG_VERSION"));
pub const NUMERIC_VERSION: cl_version = make_version(3, 0, 0);
pub const EXTENSION_VERSION: cl_version = make_version(1, 0, 0);
const EXTENSION: &str = "cl_khr_icd";

/// What the platform's handle and the device's point to.
static HANDLES: [&cl_icd_dispatch; 2] = [&DISPATCH; 2];

pub struct Platform;
pub struct Device(pub &'static device::Device);

arguments! {
    Platform: Handle = Platform::check;
    Device: Handle = Device::check;
}

impl Platform {
    pub fn handle() -> Handle {
        (&raw const HANDLES[0]).cast_mut().cast()
    }

    /// Null stands for the only one.
    fn check(handle: Handle) -> Result<Self> {
        require!(handle.is_null() || handle == Self::handle(), CL_INVALID_PLATFORM, "the platform is not Tepui");
        Ok(Self)
    }
}

impl Device {
    pub fn handle() -> Handle {
        (&raw const HANDLES[1]).cast_mut().cast()
    }

    pub fn check(handle: Handle) -> Result<Self> {
        let device = (handle == Self::handle()).then(device::Device::get).flatten();
        device.map(Self).ok_or(Error(CL_INVALID_DEVICE, "the device is not Tepui's"))
    }

    /// A list that may be empty, and may name the device any number of times.
    pub fn check_all(count: u32, devices: In<Handle>) -> Result<Option<Self>> {
        devices.list(count, CL_INVALID_VALUE)?.iter().try_fold(None, |_, &handle| Self::check(handle).map(Some))
    }

    pub fn check_some(count: u32, devices: In<Handle>) -> Result<Self> {
        Self::check_all(count, devices)?.ok_or(Error(CL_INVALID_VALUE, "the list of devices is empty"))
    }

    pub fn of_type(kinds: cl_device_type) -> Result<Self> {
        let is_known = kinds == CL_DEVICE_TYPE_ALL || (1..2 * CL_DEVICE_TYPE_CUSTOM).contains(&kinds);
        require!(is_known, CL_INVALID_DEVICE_TYPE, "there is no such type of device");
        let device = device::Device::get().filter(|device| kinds & (device.kind() | CL_DEVICE_TYPE_DEFAULT) != 0);
        device.map(Self).ok_or(Error(CL_DEVICE_NOT_FOUND, "there is no device of this type"))
    }
}

fn list_one(room: u32, list: Out<Handle>, count: Out<u32>, find: impl FnOnce() -> Result<Handle>) -> Result<()> {
    require!(room > 0 || list.is_null(), CL_INVALID_VALUE, "the list has no room");
    require!(!list.is_null() || !count.is_null(), CL_INVALID_VALUE, "nothing is asked for");
    let found = find();
    count.set(found.is_ok().into());
    found.map(|handle| list.set(handle))
}

pub fn list(room: u32, platforms: Out<Handle>, count: Out<u32>) -> Result<()> {
    list_one(room, platforms, count, || Ok(Platform::handle()))
}

pub fn list_devices(_: Platform, kinds: u64, room: u32, devices: Out<Handle>, count: Out<u32>) -> Result<()> {
    list_one(room, devices, count, || Device::of_type(kinds).map(|_| Device::handle()))
}

/// A hint, and the compiler holds nothing between builds.
pub fn unload_compiler() -> Result<()> {
    Ok(())
}

pub fn unload_own_compiler(platform: Handle) -> Result<()> {
    require!(platform == Platform::handle(), CL_INVALID_PLATFORM, "the platform is not Tepui");
    unload_compiler()
}

/// An array of `cl_name_version`.
pub fn versioned<'a>(items: impl IntoIterator<Item = (&'a str, cl_version)>) -> Vec<u8> {
    let item = |(name, version): (&str, cl_version)| {
        let mut bytes = [&version.to_ne_bytes(), name.as_bytes()].concat();
        bytes.resize(size_of::<cl_name_version>(), 0);
        bytes
    };
    items.into_iter().flat_map(item).collect()
}

pub fn query(_: Platform, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_PLATFORM_PROFILE => reply.text(PROFILE),
        CL_PLATFORM_VERSION => reply.text(VERSION),
        CL_PLATFORM_NUMERIC_VERSION => reply.value(NUMERIC_VERSION),
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => reply.text(NAME),
        CL_PLATFORM_EXTENSIONS => reply.text(EXTENSION),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => reply.list(&versioned([(EXTENSION, EXTENSION_VERSION)])),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => reply.value(1u64),
        CL_PLATFORM_ICD_SUFFIX_KHR => reply.text("TEPUI"),
        _ => Err(UNKNOWN_QUERY),
    }
}
