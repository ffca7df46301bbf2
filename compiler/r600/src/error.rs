//! What can be wrong with a program.

use std::fmt;

/// The kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The bytes are no instruction, or the instruction has no bytes on this generation.
    Encoding,
    /// The chip lacks the instruction.
    Unsupported,
    Slot,
    ReadPort,
    Constants,
    Kcache,
    Literals,
    /// PV and PS.
    Forwarding,
    /// Two writes to one place in a group.
    WriteConflict,
    ClauseTemporary,
    ClauseLength,
    /// A fetch in the wrong kind of clause, or in the same clause as one that it depends on.
    FetchClause,
    AddressRegister,
    LdsQueue,
    ControlFlow,
    Stack,
    GprCount,
    Erratum,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// In bytes from the start of the binary.
    pub offset: usize,
    pub rule: Rule,
    pub message: String,
}

impl Error {
    pub(crate) fn new(offset: usize, rule: Rule, message: impl Into<String>) -> Self {
        Self { offset, rule, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "at offset {:#x}: {}", self.offset, self.message)
    }
}

impl std::error::Error for Error {}
