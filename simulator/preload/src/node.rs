//! The plain files that stand for the card's entries in `/dev` and `/sys`.

use std::ffi::{CStr, CString, c_int};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use crate::device::Device;
use crate::settings::Settings;

pub const MAJOR: u32 = 226;
pub const MINOR: u32 = 128;
pub const NAME: &str = "renderD128";
const PCI_SLOT: &str = "0000:01:00.0";

pub struct Node {
    pub settings: Settings,
    root: PathBuf,
    /// The file system and the inode of the file that is shown as the node.
    identity: (u64, u64),
    /// Made by the first ioctl.
    device: Mutex<Option<Device>>,
}

impl Node {
    pub fn new(settings: Settings) -> Result<Self, String> {
        let root = settings.folder.join(settings.board.chip.name());
        let file = root.join("dev/dri").join(NAME);
        let status = fs::metadata(&file).or_else(|_| create(&settings, &root).and_then(|()| fs::metadata(&file)));
        let status = status.map_err(|error| format!("cannot make the render node in {}: {error}", root.display()))?;
        Ok(Self { settings, root, identity: (status.dev(), status.ino()), device: Mutex::new(None) })
    }

    /// The path to use instead, if this is one of a card's. Real cards are hidden.
    pub fn redirect(&self, path: &CStr) -> Option<CString> {
        let path = path.to_bytes();
        let is_under = |folder: &[u8]| path.strip_prefix(folder).is_some_and(|rest| matches!(rest, [] | [b'/', ..]));
        let is_cards = is_under(b"/dev/dri") || is_under(b"/sys/class/drm") || path.starts_with(b"/sys/dev/char/226:");
        is_cards.then(|| CString::new([self.root.as_os_str().as_bytes(), path].concat()).ok())?
    }

    pub fn is(&self, file_system: u64, inode: u64) -> bool {
        self.identity == (file_system, inode)
    }

    pub fn has_inode(&self, inode: u64) -> bool {
        self.identity.1 == inode
    }

    pub fn is_open_as(&self, descriptor: c_int) -> bool {
        // SAFETY: any bits are a `stat`, and the kernel fills it. libc's `fstat` would come back to this library.
        unsafe {
            let mut status: libc::stat = std::mem::zeroed();
            libc::syscall(libc::SYS_fstat, descriptor, &raw mut status) == 0 && self.is(status.st_dev, status.st_ino)
        }
    }

    pub fn device(&self) -> MutexGuard<'_, Option<Device>> {
        self.device.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Other processes, doing the same meanwhile, see a whole tree or none.
fn create(settings: &Settings, root: &Path) -> io::Result<()> {
    fs::create_dir_all(&settings.folder)?;
    let draft = tempfile::tempdir_in(&settings.folder)?;
    let (id, device) = (settings.board.pci_id, format!("sys/devices/{PCI_SLOT}"));
    let minor = format!("{device}/drm/{NAME}");
    for (path, text) in [
        (format!("dev/dri/{NAME}"), String::new()),
        (format!("{minor}/dev"), format!("{MAJOR}:{MINOR}\n")),
        (format!("{minor}/uevent"), format!("MAJOR={MAJOR}\nMINOR={MINOR}\nDEVNAME=dri/{NAME}\n")),
        (format!("{device}/uevent"), format!("DRIVER=radeon\nPCI_ID=1002:{id:04X}\nPCI_SLOT_NAME={PCI_SLOT}\n")),
        (format!("{device}/vendor"), "0x1002\n".into()),
        (format!("{device}/device"), format!("{id:#06x}\n")),
        (format!("{device}/subsystem_vendor"), "0x1002\n".into()),
        (format!("{device}/subsystem_device"), format!("{id:#06x}\n")),
        (format!("{device}/revision"), "0x00\n".into()),
    ] {
        fs::write(with_folder(draft.path(), &path)?, text)?;
    }
    fs::create_dir_all(draft.path().join("sys/bus/pci/drivers/radeon"))?;
    for (path, target) in [
        (format!("sys/dev/char/{MAJOR}:{MINOR}"), minor.as_str()),
        (format!("sys/class/drm/{NAME}"), &minor),
        (format!("{minor}/device"), &device),
        (format!("{device}/subsystem"), "sys/bus/pci"),
        (format!("{device}/driver"), "sys/bus/pci/drivers/radeon"),
    ] {
        symlink("../".repeat(path.matches('/').count()) + target, with_folder(draft.path(), &path)?)?;
    }
    if fs::rename(draft.path(), root).is_err() && !root.join("dev/dri").join(NAME).exists() {
        // A cache that was cleaned of its files keeps its folders.
        fs::remove_dir_all(root)?;
        fs::rename(draft.path(), root)?;
    }
    Ok(())
}

fn with_folder(root: &Path, path: &str) -> io::Result<PathBuf> {
    let path = root.join(path);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(path)
}
