//! The attribute stacks.

mod client;
mod server;
mod textures;

pub use client::ClientGroups;
pub use server::Groups;

pub const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Stacks {
    pub server: Vec<Groups>,
    pub client: Vec<ClientGroups>,
}
