//! R600 binaries and listings from Debian's clang-15 and llc-15: code that others wrote, and that has run on cards.

pub mod piglit_file;
mod tool;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, thread};

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind};

pub const PIGLIT: &str = "/usr/lib/x86_64-linux-gnu/piglit";

/// One source file, compiled for one processor.
pub struct Module {
    pub name: String,
    /// The whole code section. Kernels fetch their constant data from it, through resource 2.
    pub text: Vec<u8>,
    pub kernels: Vec<Kernel>,
    cpu: String,
    ir: Vec<u8>,
}

pub struct Kernel {
    pub name: String,
    pub code: Vec<u8>,
    pub gprs: u32,
    pub stack_entries: u32,
    pub lds_bytes: u32,
}

impl Module {
    /// Compiles LLVM IR. The error is what llc printed.
    pub fn from_ir(cpu: &str, ir: impl Into<Vec<u8>>) -> Result<Self, String> {
        let ir = ir.into();
        let elf = llc(cpu, "-filetype=obj", &ir)?;
        let file = object::File::parse(&*elf).unwrap();
        let section = |name| file.section_by_name(name).map_or(&[][..], |section| section.data().unwrap());
        let mut text = section(".text").to_vec();
        // Literals hold the addresses of constant data, counted from the start of the section.
        for (offset, relocation) in file.section_by_name(".text").unwrap().relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { panic!("{relocation:?} has no symbol") };
            let literal = text[offset as usize..].first_chunk_mut().unwrap();
            let address = file.symbol_by_index(symbol).unwrap().address() as u32;
            *literal = address.wrapping_add(u32::from_le_bytes(*literal)).to_le_bytes();
        }

        let mut symbols: Vec<_> =
            file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.is_definition()).collect();
        symbols.sort_by_key(ObjectSymbol::address);
        // Each function has three registers with their values, of which the last is for kernels only.
        let mut config =
            section(".AMDGPU.config").as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).peekable();
        let source = String::from_utf8_lossy(&ir);
        let entry_points = Vec::from_iter(source.lines().filter(|line| line.contains(" amdgpu_")));
        let mut kernels = Vec::new();
        for symbol in symbols {
            let resources = config.nth(1).unwrap();
            config.nth(1);
            let lds_dwords = config.next_if_eq(&SQ_LDS_ALLOC).and_then(|_| config.next());
            let name = symbol.name().unwrap();
            // Other functions are inlined, and what llc also emits for them is no program.
            if !entry_points.iter().any(|line| line.contains(&format!("@{name}("))) {
                continue;
            }
            kernels.push(Kernel {
                name: name.into(),
                code: text[symbol.address() as usize..][..symbol.size() as usize].to_vec(),
                gprs: resources & 0xff,
                stack_entries: resources >> 8 & 0xff,
                lds_bytes: lds_dwords.unwrap_or(0) * 4,
            });
        }
        Ok(Self { name: "IR".into(), text, kernels, cpu: cpu.into(), ir })
    }

    /// Compiles OpenCL C, with libclc. The error is what clang or llc printed.
    pub fn from_opencl(cpu: &str, source: &[u8], options: &str) -> Result<Self, String> {
        let arguments = format!(
            "-target r600-- -mcpu={cpu} -O2 -cl-std=CL1.1 -cl-no-stdinc -include clc/clc.h -I/usr/include -w \
             -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/{cpu}-r600--.bc {options} -S -emit-llvm -x cl"
        );
        Self::from_ir(cpu, tool::run("clang-15", &arguments, source)?)
    }

    /// Compiles the program of one of piglit's `.cl` or `.program_test` files.
    pub fn from_piglit(cpu: &str, path: &Path) -> Result<Self, String> {
        let test = fs::read_to_string(path).unwrap();
        let setting = |key| test.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let source = setting("program_source_file:").map_or(path.into(), |file| path.with_file_name(file));
        let module = Self::from_opencl(cpu, &fs::read(source).unwrap(), setting("build_options:").unwrap_or(""))?;
        Ok(Self { name: path.file_name().unwrap().to_string_lossy().into(), ..module })
    }

    /// llc's assembly, with the encoding of each instruction.
    pub fn listing(&self) -> String {
        String::from_utf8(llc(&self.cpu, "-show-mc-encoding", &self.ir).unwrap()).unwrap()
    }
}

const SQ_LDS_ALLOC: u32 = 0x288e8;

fn llc(cpu: &str, output: &str, ir: &[u8]) -> Result<Vec<u8>, String> {
    tool::run("llc-15", &format!("-march=r600 -mcpu={cpu} {output}"), ir)
}

/// The tests in one of piglit's folders, in order of name.
pub fn piglit_files(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(Path::new(PIGLIT).join(folder))
        .expect("piglit is installed")
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "cl" || extension == "program_test"))
        .collect();
    files.sort();
    files
}

/// Those of the files that LLVM can compile, in the same order.
pub fn compile_piglit(cpu: &str, files: &[PathBuf]) -> Vec<(PathBuf, Module)> {
    let queue = Mutex::new(files.iter());
    let next = || queue.lock().unwrap().next();
    let modules = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(path) = next() {
                    if let Ok(module) = Module::from_piglit(cpu, path) {
                        modules.lock().unwrap().push((path.clone(), module));
                    }
                }
            });
        }
    });
    let mut modules = modules.into_inner().unwrap();
    modules.sort_by(|a, b| a.0.cmp(&b.0));
    modules
}

/// Those of piglit's hand-written `cl/program/execute` files that LLVM can compile.
pub fn piglit_modules(cpu: &str) -> Vec<Module> {
    compile_piglit(cpu, &piglit_files("tests/cl/program/execute")).into_iter().map(|(_, module)| module).collect()
}
