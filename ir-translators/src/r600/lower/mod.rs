//! Rewrites the IR until each instruction is one that `select` takes.

pub(super) mod arithmetic;
mod cube;
mod gathers;
mod images;
mod memory;
pub(super) mod one_stream;
mod preamble;
mod reorder;
pub(super) mod rings;
mod soft_float;
mod textures;

use cranelift_entity::EntitySet;
pub(super) use gathers::GATHERED;
pub(super) use images::{ARRAY_READ, NORMALIZED_READ};
pub(super) use memory::kernel;
pub(super) use reorder::reorder;
use tepui_ir::{Access, Builder, Exit, Function, Module, Node, Op, Output, Shader, Stage, Type, Val, Value};
use tepui_opt::LineSetting;

use super::select::Selector;
use super::{Bindings, Chip, DRIVER_BUFFER, DriverWord, MAX_CONSTANT_BUFFER_SIZE, Options, PREAMBLE_BUFFER};
use super::{check_limit, intern, lacks, not_built};
use crate::legalize::expand_all;
use crate::translator::{Result, Translator};

/// A branch ends two or three clauses, and nothing is packed across them. It is cheaper than a texture lookup.
const BRANCH_COST: usize = 48;

/// For a shader that is inlined.
pub(super) fn shader(shader: &mut Shader, options: Options) -> Result<Bindings> {
    shader_with(shader, options, |_, _| Ok(()))
}

/// `connect` adds what the stage needs. Its loads are not checked against any bounds.
pub(super) fn shader_with(
    shader: &mut Shader,
    options: Options,
    connect: impl FnOnce(&mut Shader, &mut Bindings) -> Result,
) -> Result<Bindings> {
    let module = &mut shader.module;
    tepui_opt::end_discarded_loops(module);
    let blocks = renumber_blocks(module.main_mut());
    let uniform_sizes = tepui_opt::check_bounds(module, MAX_CONSTANT_BUFFER_SIZE);
    check_limit(uniform_sizes.len(), PREAMBLE_BUFFER.into(), "uniform buffers")?;
    let mut bindings = Bindings { blocks, uniform_sizes, ..Bindings::default() };
    tepui_opt::rewrite(module, |b, op, args, types| match op {
        Op::BufferSize(_) => {
            Some([driver_word(b, &mut bindings, DriverWord::UniformSize(args[0].constant()? as u8))][..].into())
        }
        Op::Texture(texture) => Some(textures::lower(texture, args, types, &mut bindings, options.chip)),
        _ => None,
    });
    connect(shader, &mut bindings)?;
    operations(&mut shader.module, options.chip)?;
    if options.preamble {
        bindings.preamble = preamble::extract(shader);
    }
    Ok(bindings)
}

/// A program has more uniform buffers than a stage has constant buffers. Gives the block that each of those takes.
fn renumber_blocks(function: &mut Function) -> Vec<u32> {
    let (mut loads, mut blocks) = (Vec::new(), Vec::new());
    function.body.for_each_inst(|inst| loads.extend(matches!(function.insts[inst].op, Op::Load(_)).then_some(inst)));
    for load in loads {
        if let Some(block) = function.constant_of(function.insts[load].args[0]).and_then(|buffer| buffer.checked_sub(1))
        {
            function.insts[load].args[0] = function.constant(Type::I32, 1 + intern(&mut blocks, block as u32) as u64);
        }
    }
    blocks
}

pub(super) fn line_coverage(shader: &mut Shader, bindings: &mut Bindings) {
    tepui_opt::lower_line_coverage(shader, |b, setting| {
        let word = match setting {
            LineSetting::Width => DriverWord::LineWidth,
            LineSetting::ViewportScale(axis) => DriverWord::ViewportScale(axis),
            LineSetting::ViewportOffset(axis) => DriverWord::ViewportOffset(axis),
        };
        driver_word(b, bindings, word).float_from_bits()
    });
}

/// Leaves `bool`s, `i32`s and `f32`s, and the arithmetic on them that the chip has.
fn operations(module: &mut Module, chip: Chip) -> Result {
    let expand =
        |module: &mut Module| expand_all(module.main_mut(), |op, to, args| Selector::expand(chip, op, to, args));
    tepui_opt::convert_branches(module, BRANCH_COST);
    tepui_opt::finish(module);
    expand(module);
    if has_value(module.main(), |ty| !matches!(ty.bits(), 1 | 32)) {
        tepui_opt::lower_all_types(module);
        expand(module);
    }
    tepui_opt::tidy(module);
    match has_value(module.main(), |ty| ty == Type::F64) {
        false => Ok(()),
        true if chip.has_doubles() => Err(not_built(chip, "double precision")),
        true => Err(lacks(chip, "double precision")),
    }
}

fn has_value(function: &Function, test: impl Fn(Type) -> bool) -> bool {
    let mut found = false;
    function.body.for_each_node(&mut |node| {
        let values = tepui_opt::operands(function, node).iter().copied().chain(function.results_of(node));
        found |= values.map(|value| function.ty(value)).any(&test);
    });
    found
}

fn constant_word(b: &Builder, ty: Type, buffer: u8, index: usize) -> Val<'_> {
    b.load(Access::uniform(1), ty, b.i32(buffer.into()), b.i32(4 * index as i32))[0]
}

fn driver_word<'b>(b: &'b Builder, bindings: &mut Bindings, word: DriverWord) -> Val<'b> {
    constant_word(b, Type::I32, DRIVER_BUFFER, intern(&mut bindings.driver_words, word))
}

/// All that the position is computed from. How these values round must not depend on the rest of the shader.
pub(super) fn position_sources(shader: &Shader) -> EntitySet<Value> {
    let (function, mut sources) = (shader.module.main(), EntitySet::new());
    let mut pending = Vec::<Value>::new();
    // An `emit` may have its place before the outputs.
    let mut add_vertex = |values: &[Value]| {
        let outputs = shader.outputs.iter().rev().zip(values.iter().rev());
        pending.extend(outputs.filter(|(output, _)| matches!(output, Output::Position(_))).map(|(_, value)| value));
    };
    match shader.stage {
        Stage::Geometry => function.body.for_each_inst(|inst| {
            if let Op::Emit(_) = function.insts[inst].op {
                add_vertex(&function.insts[inst].args);
            }
        }),
        _ if function.body.exit == Exit::Return => add_vertex(&function.body.args),
        _ => {}
    }
    if pending.is_empty() {
        return sources;
    }
    // What steers control flow, or passes through a variable, may reach it too.
    function.body.for_each_node(&mut |node| match node {
        Node::Inst(inst) if !matches!(function.insts[*inst].op, Op::Set(_)) => {}
        _ => pending.extend(tepui_opt::operands(function, node)),
    });
    let flows = function.flows();
    while let Some(value) = pending.pop() {
        if sources.insert(value) {
            pending.extend(function.inst_of(value).map_or(&flows[value], |inst| &inst.args));
        }
    }
    sources
}
