//! Why the core refuses a program.

use tepui_r600::Rule;

use super::Origin;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at offset {offset:#x}{}: {fault}", if *.in_fetch_shader { " of the fetch shader" } else { "" })]
pub struct Error {
    /// In bytes from the start of the binary.
    pub offset: usize,
    pub in_fetch_shader: bool,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// From the decoder or the checker, or one of their rules that shows only at run time.
    #[error("{1}")]
    Rule(Rule, String),
    #[error("the outcome depends on {0}")]
    Undefined(Origin),
    #[error("{0} has no place {1}")]
    OutOfBounds(&'static str, i64),
    #[error("address {0:#x} is not aligned")]
    Unaligned(u32),
    #[error("{0} {1} is not bound")]
    Unbound(&'static str, u32),
    #[error("scratch memory is read before its write was acknowledged")]
    Unacknowledged,
    #[error("the hardware has no room for {0}")]
    TooLarge(&'static str),
    #[error("the simulator does not model {0}")]
    NotModelled(String),
    #[error("the program ran past its budget of steps")]
    Budget,
    /// What lies behind the bus refused.
    #[error("{0}")]
    Bus(String),
}

impl Fault {
    pub(super) fn rule(rule: Rule, message: &str) -> Self {
        Self::Rule(rule, message.into())
    }

    pub(super) fn not_modelled(what: impl ToString) -> Self {
        Self::NotModelled(what.to_string())
    }

    pub(super) fn at_start(self) -> Error {
        Error { offset: 0, in_fetch_shader: false, fault: self }
    }
}

impl From<tepui_r600::Error> for Error {
    fn from(error: tepui_r600::Error) -> Self {
        Self { offset: error.offset, in_fetch_shader: false, fault: Fault::Rule(error.rule, error.message) }
    }
}
