//! The `TEPUI_CARD*` variables.

use std::env;
use std::path::PathBuf;

use tepui_simulator::card::Board;

use crate::injection::Injection;

pub struct Settings {
    pub board: Board,
    /// Where the files that stand for `/dev` and `/sys` are kept.
    pub folder: PathBuf,
    pub injection: Injection,
    pub report: Option<PathBuf>,
    pub save: Option<PathBuf>,
}

impl Settings {
    pub fn from_environment() -> Result<Self, String> {
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let text = |name| env::var_os(name).unwrap_or_default().to_string_lossy().into_owned();
        let chip = text("TEPUI_CARD");
        let board = chip.parse().ok().and_then(Board::of).ok_or_else(|| {
            format!(
                "there is no simulated `{chip}`; the chips are {}",
                Board::ALL.map(|board| board.chip.name()).join(", ")
            )
        })?;
        Ok(Self {
            board,
            folder: path("TEPUI_CARD_FOLDER").ok_or("TEPUI_CARD_FOLDER is not set")?,
            injection: text("TEPUI_CARD_INJECT").parse()?,
            report: path("TEPUI_CARD_REPORT"),
            save: path("TEPUI_CARD_SAVE"),
        })
    }
}
