//! Lists a saved stream, as `tepui disasm` does, without a build of the whole stack.

use std::error::Error;
use std::{env, fs};

use tepui_r600::stream::SavedStream;

fn main() -> Result<(), Box<dyn Error>> {
    for path in env::args_os().skip(1) {
        print!("{}", SavedStream::from_bytes(&fs::read(path)?).ok_or("this is no saved stream")?);
    }
    Ok(())
}
