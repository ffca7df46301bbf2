//! Optimises two stages together, so that only varyings that carry something pass between them.
//!
//! A constant output moves into the next stage, equal outputs share one varying, and whatever is not
//! read is no longer computed.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Exit, Input, Op, Output, Shader, Stage, Value};

use crate::dead_code::remove_dead_code;
use crate::edit::{Aliases, operands, rewrite};
use crate::{LimitError, optimize_shader};

/// Runs [`optimize_shader`] on both. The `captured` outputs stay whether or not they are read.
/// Afterwards each shader reads all its inputs, and every varying that is read is written.
pub fn link_stages(producer: &mut Shader, consumer: &mut Shader, captured: &[Output]) -> Result<(), LimitError> {
    optimize_shader(producer)?;
    forward(producer, consumer);
    optimize_shader(consumer)?;
    drop_unread_inputs(consumer);

    let read = consumer.inputs.iter().filter_map(|input| match input {
        Input::Varying { slot, .. } => Some(Output::Varying(*slot)),
        _ => None,
    });
    let wanted: FxHashSet<Output> = read.chain(captured.iter().copied()).collect();
    keep_outputs(producer, |output| !matches!(output, Output::Varying(_)) || wanted.contains(&output));
    Ok(())
}

/// Optimises the vertex shader for a geometry shader that has been through [`link_stages`]. It is left with
/// the outputs that are read, which may include some that it lacks.
pub fn link_to_geometry(vertex: &mut Shader, geometry: &Shader) -> Result<(), LimitError> {
    optimize_shader(vertex)?;
    let read = |input: &Input| if let Input::Corner { output, .. } = *input { Some(output) } else { None };
    let wanted: FxHashSet<Output> = geometry.inputs.iter().filter_map(read).collect();
    keep_outputs(vertex, |output| wanted.contains(&output));
    Ok(())
}

fn keep_outputs(shader: &mut Shader, is_wanted: impl Fn(Output) -> bool) {
    let keep: Vec<bool> = shader.outputs.iter().copied().map(is_wanted).collect();
    if shader.stage == Stage::Geometry {
        rewrite(&mut shader.module, |b, op, args, _| {
            matches!(op, Op::Emit(_)).then(|| b.inst(op, &Vec::from_iter(kept(args, &keep)), &[]))
        });
    } else {
        let function = shader.module.main_mut();
        function.body.args = kept(&function.body.args, &keep).collect();
        function.result_types = kept(&function.result_types, &keep).collect();
    }
    shader.outputs = kept(&shader.outputs, &keep).collect();
    remove_dead_code(&mut shader.module);
    drop_unread_inputs(shader);
}

fn kept<T: Copy>(items: &[T], keep: &[bool]) -> impl Iterator<Item = T> {
    items.iter().zip(keep).filter(|(_, keep)| **keep).map(|(&item, _)| item)
}

fn forward(producer: &Shader, consumer: &mut Shader) {
    let source = producer.module.main();
    let results = if source.body.exit == Exit::Return { &source.body.args[..] } else { &[] };
    let written: FxHashMap<Output, Value> = producer.outputs.iter().copied().zip(results.iter().copied()).collect();
    let function = consumer.module.main_mut();
    let (mut aliases, mut first_readers) = (Aliases::default(), FxHashMap::default());
    for (input, param) in consumer.inputs.iter().zip(function.params.clone()) {
        let &Input::Varying { slot, interpolation } = input else { continue };
        if producer.stage == Stage::Geometry && producer.outputs.contains(&Output::Varying(slot)) {
            continue;
        }
        let value = written.get(&Output::Varying(slot));
        let replacement = match value.map_or(Some(0), |&value| source.constant_of(value)) {
            Some(bits) => function.constant(function.ty(param), bits),
            None => *first_readers.entry((value, interpolation, function.ty(param))).or_insert(param),
        };
        if replacement != param {
            aliases.add(&[param], &[replacement]);
        }
    }
    aliases.apply(function);
}

fn drop_unread_inputs(shader: &mut Shader) {
    let function = shader.module.main_mut();
    let mut used = EntitySet::new();
    used.extend(function.body.args.iter().copied());
    function.body.for_each_node(&mut |node| {
        used.extend(operands(function, node).iter().chain(node.blocks().iter().flat_map(|block| &block.args)).copied());
    });
    let keep: Vec<bool> = function.params.iter().map(|&param| used.contains(param)).collect();
    function.params = kept(&function.params, &keep).collect();
    shader.inputs = kept(&shader.inputs, &keep).collect();
}
