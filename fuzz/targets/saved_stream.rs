//! A saved command stream: read, listed as `tepui disasm` does, and saved again.

#![no_main]

use tepui_r600::stream::SavedStream;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(stream) = SavedStream::from_bytes(bytes) {
        assert!(stream.to_string().lines().count() > stream.shaders.len());
        assert_eq!(SavedStream::from_bytes(&stream.to_bytes()), Some(stream));
    }
});
