//! State that is known to hang a card, though each unit finds its own part of it valid.

use tepui_r600::registers::*;

use crate::card::{Fault, Registers};

/// Mesa brings its workaround up to date only when it sets `DB_RENDER_OVERRIDE` for another reason, and cards mostly
/// survive that. So a draw is held to the rule only if that register was set for it.
pub fn check(registers: &Registers) -> Result<(), Fault> {
    let is_set = |field: Field| registers.find(field).is_some_and(|value| value != 0);
    let has_hyper_z = is_set(DB_Z_INFO::FORMAT) && is_set(DB_Z_INFO::TILE_SURFACE_ENABLE);
    let (alpha_test, order) = (SX_ALPHA_TEST_CONTROL::ALPHA_TEST_ENABLE, DB_RENDER_OVERRIDE::FORCE_SHADER_Z_ORDER);
    if has_hyper_z && is_set(DB_DEPTH_CONTROL::Z_ENABLE) && is_set(alpha_test) && !is_set(order) {
        return Err(Fault::hang(format_args!("{alpha_test} meets HyperZ without {order}")));
    }
    Ok(())
}
