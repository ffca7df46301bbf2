//! Why the kernel did not do what was asked.

use std::path::PathBuf;
use std::{fmt, io};

use nix::errno::Errno;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    OutOfMemory,
    /// The card hung, and the kernel reset it or gave up on it.
    Reset,
    Refused(Errno),
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<Errno> for Error {
    fn from(errno: Errno) -> Self {
        match errno {
            Errno::ENOMEM | Errno::ENOSPC => Self::OutOfMemory,
            Errno::EDEADLK | Errno::ECANCELED | Errno::ENODEV => Self::Reset,
            _ => Self::Refused(errno),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfMemory => f.write_str("the card is out of memory"),
            Self::Reset => f.write_str("the card was reset"),
            Self::Refused(errno) => write!(f, "the kernel refused a request ({}); its log says why", errno.desc()),
        }
    }
}

impl std::error::Error for Error {}

#[derive(Debug)]
pub enum OpenError {
    NoCard,
    /// A node that may have been the card's.
    Unopened(PathBuf, io::Error),
    Unusable(PathBuf, String),
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCard => f.write_str("there is no Radeon HD 2000 to HD 6000 card"),
            Self::Unopened(path, error) => write!(f, "cannot open {}: {error}", path.display()),
            Self::Unusable(path, reason) => write!(f, "cannot use {}: {reason}", path.display()),
        }
    }
}

impl std::error::Error for OpenError {}
