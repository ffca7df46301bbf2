//! A connection to an X server, and its visuals.

use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::process;
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

use libloading::Library;
use x11rb::connection::{Connection as _, RequestConnection as _};
use x11rb::protocol::xproto::{ConnectionExt as _, ImageOrder, Screen, VisualClass, Visualid};
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};

use crate::{PixelFormat, Result};

/// How an application names an X server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    /// The one in `DISPLAY`.
    Default,
    /// The address of a `Display`.
    Xlib(usize),
    /// The address of an `xcb_connection_t`.
    Xcb(usize),
}

/// A true-colour visual that frames can be made for.
#[derive(Clone, Copy)]
pub(super) struct Visual {
    pub id: Visualid,
    pub depth: u8,
    pub format: PixelFormat,
    bits_per_pixel: u8,
    row_alignment_bits: u8,
}

impl Visual {
    pub fn pixel_bytes(&self) -> usize {
        usize::from(self.bits_per_pixel) / 8
    }

    pub fn row_stride(&self, width: u16) -> usize {
        (usize::from(width) * usize::from(self.bits_per_pixel)).next_multiple_of(self.row_alignment_bits.into()) / 8
    }
}

pub struct Connection {
    pub(super) xcb: ManuallyDrop<XCBConnection>,
    server: Server,
    screen: usize,
    process: u32,
}

impl Connection {
    /// # Safety
    ///
    /// An address in `server` is that of an open connection, which stays open while its windows exist.
    pub unsafe fn open(server: Server, screen: Option<usize>) -> Result<Arc<Self>> {
        load_libxcb()?;
        // SAFETY: the caller vouches for the addresses, and the functions have these signatures.
        let (xcb, default_screen) = unsafe {
            match server {
                Server::Default => XCBConnection::connect(None)?,
                Server::Xcb(address) => {
                    (XCBConnection::from_raw_xcb_connection(with_exposed_provenance_mut(address), false)?, 0)
                }
                Server::Xlib(display) => {
                    let xcb = ask_xlib::<*mut c_void>("libX11-xcb.so.1", "XGetXCBConnection", display)?;
                    let screen = ask_xlib::<c_int>("libX11.so.6", "XDefaultScreen", display)?;
                    (XCBConnection::from_raw_xcb_connection(xcb, false)?, screen as usize)
                }
            }
        };
        let screen = screen.unwrap_or(default_screen);
        if screen >= xcb.setup().roots.len() {
            return Err(format!("the X server has no screen {screen}").into());
        }
        Ok(Arc::new(Self { xcb: ManuallyDrop::new(xcb), server, screen, process: process::id() }))
    }

    /// A connection to the same server that is good to use now. A forked child cannot talk on its
    /// parent's, and an application may have opened a new `Display` at the address of a closed one.
    ///
    /// # Safety
    ///
    /// As for [`Self::open`].
    pub unsafe fn renew(self: &Arc<Self>) -> Result<Arc<Self>> {
        if self.server == Server::Default && !self.is_inherited() {
            return Ok(self.clone());
        }
        // SAFETY: the caller vouches for the server.
        unsafe { Self::open(self.server, Some(self.screen)) }
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.process != process::id()
    }

    /// The visual for ordinary windows: the screen's default, if it will do.
    pub fn opaque_visual(&self) -> Option<u32> {
        let opaque = self.visuals().filter(|visual| visual.format != PixelFormat::Bgra8);
        opaque.min_by_key(|visual| visual.id != self.screen().root_visual).map(|visual| visual.id)
    }

    /// The visual whose alpha a compositor blends with.
    pub fn translucent_visual(&self) -> Option<u32> {
        self.visuals().find(|visual| visual.format == PixelFormat::Bgra8).map(|visual| visual.id)
    }

    pub fn format_of(&self, visual: u32) -> Option<PixelFormat> {
        self.visuals().find(|known| known.id == visual).map(|known| known.format)
    }

    /// Every visual that is as good as `visual`, which comes first.
    pub fn visuals_like(&self, visual: u32) -> Vec<u32> {
        let format = self.format_of(visual);
        let others = self.visuals().filter(|other| Some(other.format) == format && other.id != visual);
        [visual].into_iter().chain(others.map(|other| other.id)).collect()
    }

    pub fn visual_of(&self, window: u32) -> Result<u32> {
        Ok(self.xcb.get_window_attributes(window)?.reply()?.visual)
    }

    pub fn screen_count(&self) -> usize {
        self.xcb.setup().roots.len()
    }

    /// An id that no resource of any client has.
    pub fn unused_id(&self) -> Result<u32> {
        Ok(self.xcb.generate_id()?)
    }

    /// An extension's major opcode and first error.
    pub fn extension_codes(&self, name: &'static str) -> Option<(u8, u8)> {
        self.xcb.extension_information(name).ok()?.map(|codes| (codes.major_opcode, codes.first_error))
    }

    pub fn is_open(&self) -> bool {
        self.xcb.has_error().is_none()
    }

    pub(super) fn screen(&self) -> &Screen {
        &self.xcb.setup().roots[self.screen]
    }

    pub(super) fn visuals(&self) -> impl Iterator<Item = Visual> {
        let setup = self.xcb.setup();
        let depths = self.screen().allowed_depths.iter().filter(|_| setup.image_byte_order == ImageOrder::LSB_FIRST);
        depths.flat_map(|depth| {
            depth.visuals.iter().filter_map(|visual| {
                let layout = setup.pixmap_formats.iter().find(|layout| layout.depth == depth.depth)?;
                let format = match (depth.depth, layout.bits_per_pixel, visual.red_mask, visual.blue_mask) {
                    (24, 32, 0xff_0000, 0xff) => PixelFormat::Bgrx8,
                    (32, 32, 0xff_0000, 0xff) => PixelFormat::Bgra8,
                    (16, 16, 0xf800, 0x1f) => PixelFormat::B5G6R5,
                    _ => return None,
                };
                (visual.class == VisualClass::TRUE_COLOR).then_some(Visual {
                    id: visual.visual_id,
                    depth: depth.depth,
                    format,
                    bits_per_pixel: layout.bits_per_pixel,
                    row_alignment_bits: layout.scanline_pad,
                })
            })
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Disconnecting shuts the socket down, for a forked child's parent too.
        if !self.is_inherited() {
            // SAFETY: nothing uses the field after this.
            unsafe { ManuallyDrop::drop(&mut self.xcb) };
        }
    }
}

/// # Safety
///
/// The function takes an open `Display`, which `display` is, and returns an `R`.
unsafe fn ask_xlib<R>(library: &str, function: &str, display: usize) -> Result<R> {
    // SAFETY: Xlib is safe to load, and the caller vouches for the rest.
    unsafe { Ok(Library::new(library)?.get::<unsafe extern "C" fn(usize) -> R>(function)?(display)) }
}
