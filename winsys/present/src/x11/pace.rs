//! Holding frames to the screen's refresh rate. `PutImage` knows no vertical blank, so a clock does it.

use std::thread;
use std::time::{Duration, Instant};

use x11rb::protocol::randr::ConnectionExt as _;

use super::Connection;
use crate::Result;

/// For a screen that has no timings, such as a virtual one.
const USUAL_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(super) struct Pace {
    period: Duration,
    last_frame: Option<Instant>,
}

impl Pace {
    pub fn new(connection: &Connection) -> Self {
        Self { period: shortest_period(connection).ok().flatten().unwrap_or(USUAL_PERIOD), last_frame: None }
    }

    /// A frame that is late goes at once.
    pub fn wait(&mut self, interval: u32) {
        let now = Instant::now();
        let due = self.last_frame.map_or(now, |last| (last + self.period * interval).max(now));
        thread::sleep(due - now);
        self.last_frame = Some(due);
    }
}

/// Of the screen's monitors.
fn shortest_period(connection: &Connection) -> Result<Option<Duration>> {
    let xcb = &connection.xcb;
    let resources = xcb.randr_get_screen_resources_current(connection.screen().root)?.reply()?;
    let mut periods = Vec::new();
    for &crtc in &resources.crtcs {
        let current = xcb.randr_get_crtc_info(crtc, resources.config_timestamp)?.reply()?.mode;
        periods.extend(resources.modes.iter().filter(|mode| mode.id == current).filter_map(|mode| {
            (Duration::from_secs(mode.htotal.into()) * mode.vtotal.into()).checked_div(mode.dot_clock)
        }));
    }
    Ok(periods.into_iter().filter(|period| !period.is_zero()).min())
}
