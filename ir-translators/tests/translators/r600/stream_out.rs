//! Captured outputs reach their places in the stream-out buffers.

use std::collections::BTreeMap;

use tepui_ir::{Capture, Output};
use tepui_r600::MemWriteOp;
use tepui_simulator::shader::{Bus, Core, Fault, Wavefront, Word};
use tepui_translators::r600::{self, Options};

use super::graphics::link;
use super::{CHIPS, card};

/// By buffer and word.
#[derive(Default)]
struct Streams(BTreeMap<(u32, u32), f32>);

impl Bus for Streams {
    fn stream(&mut self, op: MemWriteOp, _: usize, word: u32, value: Word) -> Result<(), Fault> {
        let buffer = op.name().chars().last().and_then(|digit| digit.to_digit(10)).unwrap();
        self.0.insert((buffer, word), value.get_float()?);
        Ok(())
    }
}

#[test]
fn each_word_lands_at_its_offset() {
    let source = link(
        "#version 300 es\nout vec2 v; void main() { float n = float(gl_VertexID); gl_Position = vec4(n, 2.0 * n, 0, 1); v = vec2(-n, 9); }",
        "#version 300 es\nin highp vec2 v; out highp vec2 color; void main() { color = v; }",
    );
    let first = [1, 0, 2, 3].map(Output::Position).into_iter().chain([Output::Varying(1)]).zip(1..);
    let captures: Vec<_> = (first.map(|(output, word)| Capture { output, stream: 0, buffer: 0, offset: 4 * word }))
        .chain([Capture { output: Output::Varying(0), stream: 0, buffer: 2, offset: 24 }])
        .collect();
    for chip in CHIPS {
        let program = r600::compile_program(
            source.vertex.clone().unwrap(),
            source.fragment.clone().unwrap(),
            &captures,
            Options::new(chip),
        );
        let (shader, mut streams) = (card::load(&program.unwrap().vertex.binary, 0), Streams::default());
        let mut wave = Wavefront::new(&shader, 1);
        wave.set(0, 0, 0, 3).unwrap();
        Core::new(card::BUDGET).run(&mut [wave], &mut streams).unwrap();
        let expected = [((0, 1), 6.0), ((0, 2), 3.0), ((0, 3), 0.0), ((0, 4), 1.0), ((0, 5), 9.0), ((2, 6), -3.0)];
        assert_eq!(streams.0, expected.into(), "on {chip}");
    }
}
