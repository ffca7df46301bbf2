//! The disassembler.

impl std::fmt::Display for crate::Program {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        todo!()
    }
}
