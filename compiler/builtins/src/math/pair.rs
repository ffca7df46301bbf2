//! Numbers kept as the sum of two floats, for about twice the precision (Dekker, "A floating-point
//! technique for extending the available precision").

use tepui_ir::Val;

#[derive(Clone, Copy)]
pub struct Pair<'b> {
    pub high: Val<'b>,
    pub low: Val<'b>,
}

impl<'b> Pair<'b> {
    /// The exact sum.
    pub fn sum(x: Val<'b>, y: Val<'b>) -> Self {
        let high = x + y;
        let from_y = high - x;
        Self { high, low: (x - (high - from_y)) + (y - from_y) }
    }
}
