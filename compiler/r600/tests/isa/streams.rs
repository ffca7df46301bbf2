//! Saved streams of any contents.

use tepui_r600::Chip;
use tepui_r600::stream::{Ring, SavedStream};

#[test]
fn a_damaged_stream_is_refused_or_listed() {
    let (mut random, mut lines) = (fastrand::Rng::with_seed(600), 0);
    for _ in 0..2000 {
        let mut words = Vec::new();
        for _ in 0..8 {
            // A packet of type 3 that mostly sets registers, near the start of their range.
            let (count, opcode) = (random.u32(..10), random.u32(0x68..0x70));
            words.extend([3 << 30 | count << 16 | opcode << 8, random.u32(..0x300)]);
            words.extend((0..count).map(|_| random.u32(..)));
        }
        let (chip, ring) = (*random.choice(Chip::ALL).unwrap(), [Ring::Graphics, Ring::Dma][random.usize(..2)]);
        let shader = std::iter::repeat_with(|| random.u8(..) & random.u8(..)).take(32).collect();
        let mut bytes = SavedStream { chip, ring, words, shaders: vec![("pixel".into(), shader)] }.to_bytes();
        (0..random.u8(..4)).for_each(|_| *random.choice(&mut bytes).unwrap() = random.u8(..));
        if let Some(stream) = SavedStream::from_bytes(&bytes) {
            lines += stream.to_string().lines().count();
            assert_eq!(SavedStream::from_bytes(&stream.to_bytes()), Some(stream));
        }
    }
    assert!(lines > 15_000, "only {lines} lines were listed");
}
