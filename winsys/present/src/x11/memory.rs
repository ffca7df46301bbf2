//! The memory that frames are written to: shared with a local server, private otherwise.

use memmap2::MmapMut;
use rustix::net::{AddressFamily, getsockname};
use x11rb::connection::Connection as _;
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::xcb_ffi::XCBConnection;

use crate::{Result, shared_memory};

pub(super) struct Memory {
    pub bytes: MmapMut,
    /// The server's name for the bytes, if it shares them.
    pub segment: Option<shm::Seg>,
}

impl Memory {
    pub fn new(xcb: &XCBConnection, length: usize) -> Result<Self> {
        Self::shared(xcb, length).or_else(|reason| {
            log::info!("frames go through the X connection, without MIT-SHM: {reason}");
            Ok(Self { bytes: MmapMut::map_anon(length)?, segment: None })
        })
    }

    /// Passes a file, since a System V id may name someone else's memory in the server's container.
    fn shared(xcb: &XCBConnection, length: usize) -> Result<Self> {
        if getsockname(xcb)?.address_family() != AddressFamily::UNIX {
            return Err("the server is remote".into());
        }
        let version = xcb.shm_query_version()?.reply()?;
        if (version.major_version, version.minor_version) < (1, 2) {
            return Err("the server's version cannot take a file".into());
        }
        let (file, bytes) = shared_memory(length)?;
        let segment = xcb.generate_id()?;
        xcb.shm_attach_fd(segment, file, true)?.check()?;
        log::info!("frames go through MIT-SHM");
        Ok(Self { bytes, segment: Some(segment) })
    }

    pub fn release(self, xcb: &XCBConnection) {
        if let Some(Ok(request)) = self.segment.map(|segment| xcb.shm_detach(segment)) {
            request.ignore_error();
        }
    }
}
