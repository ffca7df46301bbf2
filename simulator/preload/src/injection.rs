//! Faults that a driver must survive, made to happen on purpose.

use std::str::FromStr;

/// Each counts from 1, within one process.
#[derive(Clone, Copy, Default)]
pub struct Injection {
    /// Every so many ioctls fail with this error, and do nothing.
    pub eintr: Option<u64>,
    pub eagain: Option<u64>,
    /// The submission that is refused.
    pub refuse: Option<u64>,
    /// The submission that hangs the card, so that it is reset.
    pub reset: Option<u64>,
    /// The MiB that all buffers may take together.
    pub memory: Option<u64>,
}

impl FromStr for Injection {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut injection = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (name, number) = item.split_once('=').unwrap_or((item, ""));
            let (slot, least) = match name {
                // A driver retries these, and must get through at some time.
                "eintr" => (&mut injection.eintr, 2),
                "eagain" => (&mut injection.eagain, 2),
                "refuse" => (&mut injection.refuse, 1),
                "reset" => (&mut injection.reset, 1),
                "memory" => (&mut injection.memory, 0),
                _ => {
                    return Err(format!(
                        "cannot inject `{name}`; the faults are eintr, eagain, refuse, reset and memory"
                    ));
                }
            };
            let number = number.parse().ok().filter(|&number| number >= least);
            *slot =
                Some(number.ok_or_else(|| format!("cannot inject `{item}`; write {name}=N, with N at least {least}"))?);
        }
        Ok(injection)
    }
}
