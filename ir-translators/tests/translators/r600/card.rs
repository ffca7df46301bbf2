//! A driver's part, as `docs/r600.md` describes it, for one wavefront.

use std::collections::HashMap;

use tepui_ir::{Input, Module, Output, Shader, Stage};
use tepui_r600::{ExportKind, Generation};
use tepui_simulator::shader::{self as sim, BufferView, Core, Declared, Tables, Wavefront};
use tepui_translators::r600::{
    self, AnyStage, Binary, Bindings, Chip, DriverWord, Element, Encoding, Options, VertexShader,
};

use super::reference;

pub const BUDGET: u64 = 50_000_000;

pub fn load(binary: &Binary, lds_bytes: u32) -> sim::Shader {
    let &Binary { gprs, stack_entries, scratch_vec4s, .. } = binary;
    let declared =
        Declared { gprs, stack_entries, scratch_vec4s, lds_bytes, clause_temporaries: r600::CLAUSE_TEMPORARIES };
    sim::Shader::load(binary.program.chip, &binary.bytes, declared)
        .unwrap_or_else(|error| panic!("{}{error}", binary.listing()))
}

pub fn bind_constants(tables: &mut Tables, buffer: u8, words: &[u32]) {
    let bytes = tables.allocate(bytemuck::cast_slice(words));
    tables.constants.insert(buffer.into(), words.into());
    tables.buffers.insert(buffer.into(), BufferView::new(bytes, 1));
}

/// Every uniform buffer holds `uniforms`.
pub fn tables<'a>(bindings: &Bindings, uniforms: &[u32]) -> Tables<'a> {
    let mut tables = Tables::default();
    (0..bindings.uniform_sizes.len()).for_each(|buffer| bind_constants(&mut tables, buffer as u8, uniforms));
    let word = |word: &DriverWord| match word {
        DriverWord::UniformSize(_) => 4 * uniforms.len() as u32,
        _ => panic!("a shader asks for {word:?}"),
    };
    tables.constants.insert(r600::DRIVER_BUFFER.into(), bindings.driver_words.iter().map(word).collect());
    if let Some(preamble) = &bindings.preamble {
        tables
            .constants
            .insert(r600::PREAMBLE_BUFFER.into(), reference::run(preamble, &[Vec::new()], uniforms).remove(0));
    }
    tables
}

pub fn run_wave(binary: &Binary, wave: &mut Wavefront, tables: &mut Tables) {
    let outcome = Core::new(BUDGET).run(std::slice::from_mut(wave), tables);
    outcome.unwrap_or_else(|error| panic!("{}on {}: {error}", binary.listing(), binary.program.chip));
}

/// Gives each vertex's outputs. All elements are in one buffer, which has `stride`.
pub fn run_vertices(
    (binary, interface): (&Binary, &VertexShader),
    mut tables: Tables,
    (buffer, stride): (&[u8], u32),
    element_at: impl Fn(u8) -> Element,
    count: usize,
) -> Vec<HashMap<Output, u32>> {
    let (chip, mut shader) = (binary.program.chip, load(binary, 0));
    let fetch = r600::compile_fetch(&interface.attributes, element_at, chip).unwrap();
    shader.set_fetch_shader(&fetch.bytes).unwrap_or_else(|error| panic!("{}{error}", fetch.listing()));
    let view = BufferView::new(tables.allocate(buffer), stride);
    tables.vertex_buffers.insert(if chip.generation() < Generation::Evergreen { 160 } else { 0 }, view);
    let mut wave = Wavefront::new(&shader, count);
    for (lane, chan) in (0..count).flat_map(|lane| [(lane, 0), (lane, 3)]) {
        wave.set(0, chan, lane, lane as u32).unwrap();
    }
    run_wave(binary, &mut wave, &mut tables);
    let outputs = |lane| {
        let word = |kind, target, chan: usize| wave.exported(kind, target, lane)?[chan].get().ok();
        let position = (0..4).map(|chan| (Output::Position(chan), word(ExportKind::Position, 60, chan.into())));
        let varyings = (0..).zip(&interface.parameters).flat_map(|(index, parameter)| {
            let slots = parameter.slots.iter().enumerate();
            slots.map(move |(chan, &slot)| (Output::Varying(slot), word(ExportKind::Param, index, chan)))
        });
        let size = interface.writes_point_size.then(|| (Output::PointSize, word(ExportKind::Position, 61, 0)));
        position.chain(size).chain(varyings).filter_map(|(output, word)| Some((output, word?))).collect()
    };
    (0..count).map(outputs).collect()
}

/// Four words at each location, one location after another.
pub fn vec4_at(location: u8) -> Element {
    Element { buffer: 0, offset: 16 * u16::from(location), divisor: 0, encoding: Encoding::Float, components: 4 }
}

/// An inlined function over `i32`s and `f32`s as a vertex shader, with attributes for its parameters and varyings
/// for its results.
pub fn as_shader(module: &Module) -> Shader {
    let attribute = |index| Input::Attribute { location: index / 4, component: index % 4 };
    Shader {
        stage: Stage::Vertex,
        inputs: (0..module.main().params.len() as u8).map(attribute).collect(),
        outputs: (0..module.main().result_types.len() as u16).map(Output::Varying).collect(),
        module: module.clone(),
    }
}

pub struct Function {
    pub shader: r600::CompiledShader,
    results: u16,
}

impl Function {
    pub fn new(module: &Module, chip: Chip, optimise: bool) -> Self {
        let compile = if optimise { r600::compile_shader } else { r600::compile_optimized };
        let shader = compile(as_shader(module), Options::new(chip)).unwrap_or_else(|error| panic!("{module}{error}"));
        Self { shader, results: module.main().result_types.len() as u16 }
    }

    /// The results for each list of arguments.
    pub fn run(&self, calls: &[Vec<u32>], uniforms: &[u32]) -> Vec<Vec<u32>> {
        let r600::CompiledShader { binary, bindings, interface: AnyStage::Vertex(interface) } = &self.shader else {
            unreachable!("it is a vertex shader")
        };
        let stride = calls[0].len().next_multiple_of(4);
        let wave = |calls: &[Vec<u32>]| {
            let words: Vec<u32> =
                calls.iter().flat_map(|args| args.iter().copied().chain([0; 3]).take(stride)).collect();
            let buffer = (bytemuck::cast_slice(&words), 4 * stride as u32);
            run_vertices((binary, interface), tables(bindings, uniforms), buffer, vec4_at, calls.len())
        };
        let results = |outputs: HashMap<Output, u32>| {
            let result = |slot| outputs.get(&Output::Varying(slot)).copied();
            (0..self.results)
                .map(result)
                .collect::<Option<_>>()
                .unwrap_or_else(|| panic!("{}an undefined result", binary.listing()))
        };
        calls.chunks(binary.program.chip.wavefront_size()).flat_map(wave).map(results).collect()
    }
}
