//! A private X server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// An Xvfb, which ends when this is dropped.
pub struct XServer {
    process: Child,
    /// The value for `DISPLAY`.
    pub name: String,
}

impl XServer {
    pub fn start(depth: u8, options: &[&str]) -> Self {
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("2400x2000x{depth}"),
        ]);
        // The server would load a GL driver of its own.
        command.args(options).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let server = Self { process, name: format!(":{}", number.trim()) };
        assert!(!number.is_empty(), "Xvfb did not start");
        server
    }

    /// With 24 bits and no GLX, which is slow to start.
    pub fn plain() -> Self {
        Self::start(24, &["-extension", "GLX"])
    }
}

impl Drop for XServer {
    fn drop(&mut self) {
        // Unlike `kill`, this lets it remove its socket.
        unsafe { libc::kill(self.process.id() as i32, libc::SIGTERM) };
        let _ = self.process.wait();
    }
}
