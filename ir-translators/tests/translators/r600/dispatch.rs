//! A driver's part for kernels, as `docs/r600.md` describes it.

use std::ops::Range;

use tepui_clc::{Kernel, Options, Target};
use tepui_simulator::shader::{BufferView, Core, Tables, TargetView};
use tepui_translators::r600::{self, CompiledKernel, DriverWord};

use super::card::{self, bind_constants};

pub fn kernels(source: &[u8], options: &str) -> Result<Vec<Kernel>, String> {
    let atomics = ["global_int32_base", "global_int32_extended", "local_int32_base", "local_int32_extended"];
    let others = ["cl_khr_byte_addressable_store", "__opencl_c_images", "__opencl_c_int64"].map(String::from);
    let features = atomics.iter().map(|kind| format!("cl_khr_{kind}_atomics")).chain(others).collect();
    let unit =
        tepui_clc::compile(source, &Options::parse(options)?, &Target { address_bits: 32, features }, &mut |_| None);
    Ok(tepui_clc::link(&[&unit.map_err(|failure| failure.log)?]).map_err(|failure| failure.log)?.kernels)
}

pub struct Dispatch<'a> {
    pub tables: Tables<'a>,
    pub values: Vec<u8>,
    pub groups: [u32; 3],
    pub size: [u32; 3],
    pub offset: [u32; 3],
    pub dimensions: u32,
    /// The answers to each one's query, and whether it is an array.
    pub images: Vec<([u32; 5], bool)>,
    kernel: &'a CompiledKernel,
    bindings: Vec<Range<usize>>,
    local_bytes: usize,
    report: Range<usize>,
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks(4).map(|word| word.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte))).collect()
}

impl<'a> Dispatch<'a> {
    pub fn new(kernel: &'a CompiledKernel, groups: [u32; 3], size: [u32; 3]) -> Self {
        let mut tables = Tables::default();
        let (report, local_bytes) = (tables.allocate(&[0; 8]), kernel.local_bytes as usize);
        let (values, images, bindings) = Default::default();
        Self {
            tables,
            values,
            groups,
            size,
            offset: [0; 3],
            dimensions: 1,
            images,
            kernel,
            bindings,
            local_bytes,
            report,
        }
    }

    /// The next binding.
    pub fn bind(&mut self, contents: &[u8]) -> Range<usize> {
        self.bindings.push(self.tables.allocate(contents));
        self.bindings[self.bindings.len() - 1].clone()
    }

    pub fn bind_local(&mut self, bytes: usize) {
        let start = self.local_bytes.next_multiple_of(128);
        self.local_bytes = start + bytes;
        self.bindings.push(start..self.local_bytes);
    }

    pub fn words(&self, range: Range<usize>) -> Vec<u32> {
        words(&self.tables.memory[range])
    }

    pub fn fault_report(&self) -> Vec<u32> {
        self.words(self.report.clone())
    }

    fn word(&self, word: DriverWord) -> u32 {
        match word {
            DriverWord::LocalSize(axis) => self.size[usize::from(axis)],
            DriverWord::GroupCount(axis) => self.groups[usize::from(axis)],
            DriverWord::GlobalOffset(axis) => self.offset[usize::from(axis)],
            DriverWord::Dimensions => self.dimensions,
            DriverWord::BindingStart(index) => self.bindings[index as usize].start as u32,
            DriverWord::BindingSize(index) => self.bindings[index as usize].len() as u32,
            DriverWord::FaultReport => self.report.start as u32,
            DriverWord::ImageQuery { image, answer } => self.images[image as usize].0[usize::from(answer)],
            DriverWord::ImageIsArray(image) => self.images[image as usize].1.into(),
            _ => panic!("a kernel asks for {word:?}"),
        }
    }

    pub fn run(&mut self) -> Result<(), String> {
        let driver_words = self.kernel.bindings.driver_words.iter().map(|&word| self.word(word)).collect();
        let (kernel, tables) = (self.kernel, &mut self.tables);
        let items: u32 = self.groups.iter().chain(&self.size).product();
        let returns = tables.allocate(&vec![0; if kernel.returns_atomics { 4 * items as usize } else { 0 }]);
        let pool = 0..returns.start;
        tables.buffers.insert(r600::POOL_RESOURCE.into(), BufferView::new(pool.clone(), 1));
        tables.buffers.insert(r600::RETURN_RESOURCE.into(), BufferView::new(returns.clone(), 4));
        tables.rats.insert(r600::POOL_RAT.into(), TargetView { returns, ..TargetView::dwords(pool) });
        bind_constants(tables, 0, &words(&self.values));
        bind_constants(tables, 1, &words(&kernel.data));
        tables.constants.insert(r600::DRIVER_BUFFER.into(), driver_words);
        let shader = card::load(&kernel.binary, self.local_bytes as u32);
        Core::new(card::BUDGET).dispatch(&shader, self.groups, self.size, tables).map_err(|error| error.to_string())
    }
}
