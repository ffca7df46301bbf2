//! The node's ioctls. A submission runs to its end within its ioctl, so buffers are always idle.

use std::ffi::c_void;

use bytemuck::Pod;
use tepui_simulator::card::Card;

use crate::buffers::{Buffers, HEAP_BYTES};
use crate::settings::Settings;
use crate::uapi::{self, *};

/// That of Linux 6.1.
const DRM_VERSION: [u32; 4] = [2, 50, 0, 0];
const VISIBLE_VRAM_BYTES: u64 = 256 << 20;

pub struct Device {
    pub settings: &'static Settings,
    pub card: Card,
    pub buffers: Buffers,
    pub submissions: u64,
    pub resets: u32,
    /// Until the next call that waits for the card finds out.
    pub is_hung: bool,
    ioctls: u64,
}

/// Copies an argument in and out as the kernel does: as far as the request's size and direction say.
unsafe fn with<T: Pod>(request: u32, address: u64, work: impl FnOnce(&mut T) -> Outcome) -> Outcome {
    let size = (request as usize >> 16 & 0x3fff).min(size_of::<T>());
    let mut argument = T::zeroed();
    // SAFETY: the caller's promise.
    bytemuck::bytes_of_mut(&mut argument)[..size].copy_from_slice(&unsafe { uapi::read(address, size) }?);
    work(&mut argument)?;
    // SAFETY: the caller's promise.
    unsafe { uapi::write(address, &bytemuck::bytes_of(&argument)[..if request >> 31 != 0 { size } else { 0 }]) }
}

impl Device {
    pub fn new(settings: &'static Settings) -> Outcome<Self> {
        let limit = settings.injection.memory.map(|mebibytes| mebibytes.saturating_mul(1 << 20));
        let buffers = Buffers::new(limit).map_err(|error| error.raw_os_error().unwrap_or(libc::ENOMEM))?;
        let card = Card::new(settings.board);
        Ok(Self { settings, card, buffers, submissions: 0, resets: 0, is_hung: false, ioctls: 0 })
    }

    /// # Safety
    ///
    /// `argument`, and every address in it, is null or points to what the request takes.
    pub unsafe fn ioctl(&mut self, request: u32, argument: *mut c_void) -> Outcome {
        self.interrupt()?;
        let (number, at) = (request & 0xff, argument as u64);
        if matches!(number, CS | GEM_WAIT_IDLE | GEM_BUSY | GEM_SET_DOMAIN) && std::mem::take(&mut self.is_hung) {
            // The kernel resets the card, and asks for the call to be made again.
            self.resets += 1;
            return Err(libc::EAGAIN);
        }
        // SAFETY: the caller's promise.
        unsafe {
            match number {
                VERSION => with(request, at, |version| describe(version)),
                INFO => with(request, at, |info| self.info(info)),
                CS => with(request, at, |submit| self.submit(submit)),
                GET_CAP => with(request, at, |capability: &mut Capability| {
                    capability.value = 0;
                    Ok(())
                }),
                GEM_INFO => with(request, at, |info| {
                    *info = MemoryInfo { gart: HEAP_BYTES, vram: HEAP_BYTES, visible_vram: VISIBLE_VRAM_BYTES };
                    Ok(())
                }),
                _ => self.buffer_ioctl(request, at),
            }
        }
    }

    fn interrupt(&mut self) -> Outcome {
        self.ioctls += 1;
        let injection = self.settings.injection;
        let faults = [(injection.eintr, libc::EINTR), (injection.eagain, libc::EAGAIN)];
        let due =
            faults.into_iter().find(|(period, _)| period.is_some_and(|period| self.ioctls.is_multiple_of(period)));
        due.map_or(Ok(()), |(_, error)| Err(error))
    }

    unsafe fn buffer_ioctl(&mut self, request: u32, at: u64) -> Outcome {
        let buffers = &mut self.buffers;
        // SAFETY: the caller's promise.
        unsafe {
            match request & 0xff {
                GEM_CREATE => with(request, at, |create: &mut Create| {
                    buffers.create(create.size, create.domain).map(|handle| create.handle = handle)
                }),
                GEM_CLOSE => with(request, at, |close: &mut Handle| buffers.close(close.handle)),
                GEM_MMAP => {
                    with(request, at, |map: &mut Map| buffers.get(map.handle).map(|it| map.address = it.offset))
                }
                GEM_WAIT_IDLE | GEM_SET_DOMAIN => {
                    with(request, at, |wait: &mut Handle| buffers.get(wait.handle).map(drop))
                }
                GEM_BUSY => {
                    with(request, at, |busy: &mut Handle| buffers.get(busy.handle).map(|it| busy.value = it.domain))
                }
                GEM_SET_TILING => with(request, at, |tiling: &mut Tiling| {
                    buffers.get(tiling.handle).map(|buffer| buffer.tiling = (tiling.flags, tiling.pitch))
                }),
                GEM_GET_TILING => with(request, at, |tiling: &mut Tiling| {
                    buffers.get(tiling.handle).map(|buffer| (tiling.flags, tiling.pitch) = buffer.tiling)
                }),
                // Only the operation that asks for the first domain.
                GEM_OP => with(request, at, |query: &mut Operation| {
                    query.value = buffers.get(query.handle)?.domain.into();
                    if query.operation == 0 { Ok(()) } else { Err(libc::EINVAL) }
                }),
                _ => Err(libc::EINVAL),
            }
        }
    }
}

unsafe fn describe(version: &mut Version) -> Outcome {
    version.numbers = DRM_VERSION;
    for (place, text) in version.texts.iter_mut().zip(["radeon", "20080528", "ATI Radeon, simulated by Tepui"]) {
        let room = if place.address == 0 { 0 } else { text.len().min(place.length as usize) };
        // SAFETY: the caller's promise.
        unsafe { uapi::write(place.address, &text.as_bytes()[..room]) }?;
        place.length = text.len() as u64;
    }
    Ok(())
}
