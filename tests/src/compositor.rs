//! A private Wayland compositor.

use std::fs::{self, File};
use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use crate::child;

const SOCKET: &str = "weston";

/// A headless Weston, which shows one window in the middle of a black screen. It ends when this is dropped.
pub struct Compositor {
    process: Child,
    folder: TempDir,
}

impl Compositor {
    pub const SIZE: [usize; 2] = [320, 240];

    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("weston");
        // Only with `--debug` may anyone take a screenshot.
        command.args([
            "--no-config",
            "--backend=headless-backend.so",
            "--use-pixman",
            "--shell=fullscreen-shell.so",
            "--debug",
        ]);
        command.args([
            format!("--socket={SOCKET}"),
            format!("--width={}", Self::SIZE[0]),
            format!("--height={}", Self::SIZE[1]),
        ]);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        let process = command.env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null()).spawn();
        let mut compositor = Self { process: process.expect("weston is installed"), folder };
        while UnixStream::connect(compositor.folder.path().join(SOCKET)).is_err() {
            assert!(compositor.process.try_wait().unwrap().is_none(), "weston did not start");
            thread::sleep(Duration::from_millis(10));
        }
        compositor
    }

    pub fn connect(&self) -> UnixStream {
        UnixStream::connect(self.folder.path().join(SOCKET)).unwrap()
    }

    /// RGB, top row first.
    pub fn screenshot(&self) -> Vec<[u8; 3]> {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("weston-screenshooter");
        command.current_dir(folder.path()).env_remove("XDG_PICTURES_DIR");
        assert!(child::finish(command.env("WAYLAND_DISPLAY", self.folder.path().join(SOCKET))).status.success());
        let file = File::open(fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path()).unwrap();
        let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let channels = reader.next_frame(&mut bytes).unwrap().color_type.samples();
        bytes.chunks(channels).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
    }
}

impl Drop for Compositor {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
