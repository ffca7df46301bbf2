//! Runs a compiler, and remembers its answer beside the test programs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::NamedTempFile;

/// What `tool` makes of `input`, or else its complaint.
pub fn run(tool: &str, arguments: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    let tool = Path::new("/usr/bin").join(tool);
    let installed = tool.metadata().unwrap_or_else(|error| panic!("{}: {error}; see tests/run", tool.display()));
    let mut key = DefaultHasher::new();
    (&tool, installed.modified().unwrap(), arguments, input).hash(&mut key);

    let cache = env::current_exe().unwrap().with_file_name("r600-llvm");
    let made = cache.join(format!("{:016x}", key.finish()));
    let refused = made.with_extension("error");
    if !made.exists() && !refused.exists() {
        fs::create_dir_all(&cache).unwrap();
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).unwrap();
        stdin.rewind().unwrap();
        let output = Command::new(&tool)
            .args(arguments.split_whitespace())
            .args(["-", "-o", "-"])
            // LLVM aborts on much that it cannot compile, and naming the frames takes longer than compiling.
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .stdin(stdin)
            .output()
            .unwrap();
        let (path, answer) = if output.status.success() { (&made, output.stdout) } else { (&refused, output.stderr) };
        // Tests run side by side, so a file appears whole or not at all.
        let mut file = NamedTempFile::new_in(&cache).unwrap();
        file.write_all(&answer).unwrap();
        file.persist(path).unwrap();
    }
    fs::read(made).map_err(|_| String::from_utf8_lossy(&fs::read(refused).unwrap()).into())
}
