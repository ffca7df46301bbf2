//! Mutates text by whole words and lines, since few changes of bytes get past a parser.

const EXTREMES: &[&str] =
    &["0", "1", "-1", "31", "32", "64", "65536", "2147483647", "0x80000000", "4294967295u", "0.0", "1e39", "-0.0"];

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_%".contains(&byte)
}

/// For `fuzz_mutator!`. A quarter of the mutations are libFuzzer's own.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let (text, kind) = (&data[..size], random.u8(..8));
    let mut pieces: Vec<&[u8]> = match kind {
        0 | 1 => return libfuzzer_sys::fuzzer_mutate(data, size, max_size),
        2 | 3 => text.split_inclusive(|byte| b";\n".contains(byte)).collect(),
        _ => text.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)).collect(),
    };
    if kind >= 4 {
        let words: Vec<usize> = (0..pieces.len()).filter(|&at| is_in_word(pieces[at][0])).collect();
        let (Some(&at), Some(&from)) = (random.choice(&words), random.choice(&words)) else { return size };
        let is_extreme = pieces[at][0].is_ascii_digit() && random.bool();
        pieces[at] = if is_extreme { EXTREMES[random.usize(..EXTREMES.len())].as_bytes() } else { pieces[from] };
    } else if let Some(&line) = random.choice(&pieces) {
        let at = random.usize(..pieces.len());
        if random.u8(..3) == 0 { _ = pieces.remove(at) } else { pieces.insert(at, line) }
    }
    let mutant = pieces.concat();
    let size = mutant.len().min(max_size);
    data[..size].copy_from_slice(&mutant[..size]);
    size
}
