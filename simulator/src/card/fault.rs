//! Why the card refuses a submission.

use std::fmt::Display;

use tepui_r600::stream::Malformed;

use crate::shader;

/// A fault, with the packet that met it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} at dword {at}: {fault}", .packet.unwrap_or("the stream"))]
pub struct Refusal {
    pub at: usize,
    pub packet: Option<&'static str>,
    pub fault: Fault,
}

impl From<Malformed> for Refusal {
    fn from(Malformed { at, reason }: Malformed) -> Self {
        Self { at, packet: None, fault: Fault::Invalid(reason) }
    }
}

/// What went wrong. The command processor adds the packet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0} was not set")]
    Unset(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Outside(String),
    #[error("{0}")]
    Stale(String),
    #[error("a card would hang: {0}")]
    Hang(String),
    #[error("the simulator does not model {0}")]
    NotModelled(String),
    #[error("{0}")]
    Shader(String),
}

impl Fault {
    /// A register, a field or a packet holds what means nothing to the hardware.
    #[cold]
    pub(super) fn invalid(what: impl Display, value: u32) -> Self {
        Self::Invalid(format!("{what} cannot be {value:#x}"))
    }

    #[cold]
    pub(super) fn not_modelled(what: impl Display) -> Self {
        Self::NotModelled(what.to_string())
    }

    #[cold]
    pub(super) fn hang(why: impl Display) -> Self {
        Self::Hang(why.to_string())
    }
}

impl From<shader::Fault> for Fault {
    fn from(fault: shader::Fault) -> Self {
        Self::Shader(fault.to_string())
    }
}

impl From<Fault> for shader::Fault {
    fn from(fault: Fault) -> Self {
        Self::Bus(fault.to_string())
    }
}
