//! `TEPUI_LOG`'s lines.

use env_filter::{Builder, FilteredLog};
use log::{Log, Metadata, Record};

/// A logger that locks standard error could leave it locked in a forked child.
struct Unlocked;

impl Log for Unlocked {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        tepui_pipe::write_error_line(format_args!("[{:5} {}] {}", record.level(), record.target(), record.args()));
    }

    fn flush(&self) {}
}

pub fn start(filter: &str) -> Result<(), String> {
    let filter = Builder::new().try_parse(filter).map_err(|error| format!("TEPUI_LOG is {filter:?}: {error}"))?.build();
    log::set_max_level(filter.filter());
    log::set_logger(Box::leak(Box::new(FilteredLog::new(Unlocked, filter)))).map_err(|error| error.to_string())
}
