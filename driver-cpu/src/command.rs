//! A recorded draw.

use std::sync::atomic::AtomicU32;

use tepui_pipe::{IndexType, Topology};

use crate::abi::{Address, DrawData, FixedData};
use crate::arena::Held;
use crate::program::Stages;
use crate::query::Query;
use crate::raster::Nearer;
use crate::recorder::Tally;
use crate::variant::Variant;

/// Everything that it points to belongs to its pass.
pub struct Command {
    pub data: DrawData,
    pub fixed: Held<FixedData>,
    pub stages: Held<Stages>,
    pub vertex: Held<Variant>,
    pub geometry: Option<Held<Variant>>,
    /// `None` if no fragment could have any effect.
    pub fragment: Option<FragmentStage>,
    pub elements: Elements,
    /// Each primitive counts for 2 to this power in a chunk, for what it may turn into.
    pub weight: u8,
    pub tally: Option<Held<Tally>>,
    /// How far a line stipple has got, between pieces that are shaded in turn.
    pub stipple: AtomicU32,
}

#[derive(Clone, Copy)]
pub struct FragmentStage {
    pub variant: Held<Variant>,
    /// A bit for each of [`crate::abi::TileCall::targets`] that it reads.
    pub targets: u16,
    pub writes_depth: bool,
    pub writes_stencil: bool,
    /// Which depths pass, if the test is that simple.
    pub nearer: Option<Nearer>,
    /// Whether a primitive whose own depths fail would change nothing.
    pub culls: bool,
    /// It is called once for each sample.
    pub is_per_sample: bool,
    /// It is given [`crate::abi::Strip`]s, not blocks.
    pub takes_strips: bool,
    pub query: Option<Held<Query>>,
}

/// Which vertices make up a draw's primitives. There is no restart index among them.
#[derive(Clone, Copy)]
pub struct Elements {
    pub topology: Topology,
    pub indices: Option<(Address, IndexType)>,
    pub base_vertex: i32,
    pub count: u32,
    /// The ID of the first primitive.
    pub first_id: u32,
}

/// Some of a draw's primitives, for each of some of its instances.
#[derive(Clone, Copy)]
pub struct Piece {
    pub command: Held<Command>,
    pub first_primitive: u32,
    pub primitives: u32,
    pub first_instance: u32,
    pub instances: u32,
    /// How many primitives the command's earlier pieces have, in all their instances.
    pub number: u64,
}
