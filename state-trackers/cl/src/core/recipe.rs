//! All that one compilation read, with which it can be repeated anywhere.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::sync::Arc;

use tepui_clc::{self as clc, Failure, Options, Target, Unit};
use tepui_pipe::heap;

/// Contents, by the path that the front end asks for.
pub type Headers = BTreeMap<String, Arc<[u8]>>;

pub struct Recipe {
    pub source: Arc<[u8]>,
    pub options: String,
    pub headers: Headers,
}

/// Only a plain file is a header: a device or a pipe might never end.
pub fn read_header(path: &str) -> Option<Vec<u8>> {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| fs::File::open(path).ok())?;
    let mut header = Vec::new();
    file.take(clc::LONGEST_FILE as u64 + 1).read_to_end(&mut header).ok().map(|_| header)
}

impl Recipe {
    /// Compiles for the first time. An `embedded` header hides a file of the same name.
    pub fn record(
        source: Arc<[u8]>,
        options: &str,
        embedded: &Headers,
        target: &Target,
    ) -> Result<(Self, Unit), Failure> {
        let mut headers = Headers::new();
        let unit = compile(&source, options, target, &mut |path| {
            let known = headers.get(path).or_else(|| embedded.get(path)).cloned();
            let header = known.or_else(|| read_header(path).map(Arc::from))?;
            headers.insert(path.to_owned(), header.clone());
            Some(header.to_vec())
        })?;
        Ok((Self { source, options: options.to_owned(), headers }, unit))
    }

    pub fn size(&self) -> usize {
        self.source.len() + self.headers.values().map(|header| header.len()).sum::<usize>()
    }

    /// Compiles again, and touches no file.
    pub fn replay(&self, target: &Target) -> Result<Unit, Failure> {
        compile(&self.source, &self.options, target, &mut |path| self.headers.get(path).map(|header| header.to_vec()))
    }
}

fn compile(source: &[u8], options: &str, target: &Target, read: &mut clc::ReadFile<'_>) -> Result<Unit, Failure> {
    heap::check_for_compiling(source.len()).map_err(|error| Failure { log: format!("error: {error}\n") })?;
    clc::compile(source, &Options::parse(options).map_err(|log| Failure { log })?, target, read)
}
