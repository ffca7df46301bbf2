//! Build options.

use tepui_ir::Precision;

/// The options of `clBuildProgram` and `clCompileProgram`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-D` and `-U`, as directives.
    pub(crate) preamble: String,
    pub(crate) folders: Vec<String>,
    version: Option<u32>,
    pub(crate) quiet: bool,
    pub(crate) warnings_are_errors: bool,
    pub(crate) single_precision_constants: bool,
    unsafe_math: bool,
    pub(crate) finite_math: bool,
    pub(crate) fast_math: bool,
}

/// These only permit something, or ask for what is always so.
const WITHOUT_EFFECT: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-g",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
];

/// Splits at white space outside double quotes. Unlike a shell, it gives `'`, `#` and most backslashes
/// no meaning, since they belong to the values of macros.
fn words(text: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            '\\' => word.get_or_insert_default().push(letters.next_if(|next| "\" ".contains(*next)).unwrap_or('\\')),
            _ if letter.is_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    if quoted { Err("a quotation mark in the options is not closed".into()) } else { Ok(words) }
}

impl Options {
    /// The error names the option that is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut options = Self::default();
        let mut words = words(text)?.into_iter();
        while let Some(word) = words.next() {
            match word.split_at_checked(2) {
                Some((flag @ ("-D" | "-U" | "-I"), joined)) => {
                    let value = if joined.is_empty() { words.next() } else { Some(joined.into()) };
                    options.set(flag, &value.ok_or_else(|| format!("the option `{flag}` needs a value"))?);
                }
                _ => options.switch(&word)?,
            }
        }
        Ok(options)
    }

    fn set(&mut self, flag: &str, value: &str) {
        let line = value.replace(['\n', '\r'], " ");
        let (name, body) = line.split_once('=').unwrap_or((&line, "1"));
        // The blank line keeps a last backslash from joining two directives.
        match flag {
            "-D" => self.preamble += &format!("#define {name} {body}\n\n"),
            "-U" => self.preamble += &format!("#undef {name}\n\n"),
            _ => self.folders.push(value.into()),
        }
    }

    fn switch(&mut self, word: &str) -> Result<(), String> {
        match word {
            "-w" => self.quiet = true,
            "-Werror" => self.warnings_are_errors = true,
            "-cl-single-precision-constant" => self.single_precision_constants = true,
            "-cl-unsafe-math-optimizations" => self.unsafe_math = true,
            "-cl-finite-math-only" => self.finite_math = true,
            "-cl-fast-relaxed-math" => (self.fast_math, self.unsafe_math, self.finite_math) = (true, true, true),
            "-cl-std=CL1.0" | "-cl-std=cl1.0" => self.version = Some(100),
            "-cl-std=CL1.1" | "-cl-std=cl1.1" => self.version = Some(110),
            "-cl-std=CL1.2" | "-cl-std=cl1.2" => self.version = Some(120),
            "-cl-std=CL2.0" | "-cl-std=cl2.0" => self.version = Some(200),
            "-cl-std=CL3.0" | "-cl-std=cl3.0" => self.version = Some(300),
            _ if WITHOUT_EFFECT.contains(&word) || word.starts_with("-W") => {}
            _ => return Err(format!("there is no option `{}`", word.escape_debug())),
        }
        Ok(())
    }

    pub(crate) fn precision(&self) -> Precision {
        if self.unsafe_math { Precision::Relaxed } else { Precision::Contract }
    }

    /// The language's, as `__OPENCL_C_VERSION__` gives it.
    pub fn version(&self) -> u32 {
        self.version.unwrap_or(120)
    }
}
