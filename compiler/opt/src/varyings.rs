//! Optimises two stages together, so that only varyings that carry something pass between them.
//!
//! A constant output moves into the next stage, equal outputs share one varying, and whatever is not
//! read is no longer computed.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Exit, Input, Output, Shader, Value};

use crate::dead_code::remove_dead_code;
use crate::edit::{Aliases, operands};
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
    let keep: Vec<bool> = producer
        .outputs
        .iter()
        .map(|output| !matches!(output, Output::Varying(_)) || wanted.contains(output))
        .collect();
    let function = producer.module.main_mut();
    function.body.args = kept(&function.body.args, &keep).collect();
    function.result_types = kept(&function.result_types, &keep).collect();
    producer.outputs = kept(&producer.outputs, &keep).collect();
    remove_dead_code(&mut producer.module);
    drop_unread_inputs(producer);
    Ok(())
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
