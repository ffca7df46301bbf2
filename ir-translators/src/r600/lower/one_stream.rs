//! Before Evergreen a geometry shader runs once for each primitive, and has one stream.
//!
//! Invocations become a loop. If one run has no room for all their vertices, the driver also repeats each primitive,
//! which keeps their order. Streams share the first: each draw passes on the one that the driver names.

use tepui_ir::Type::I32;
use tepui_ir::{Alu, Builder, Exit, GeometryShader, Input, Op, Shader, Vals};

use super::driver_word;
use crate::r600::{Bindings, DriverWord};

/// Leaves one invocation, which does the work of up to `trips`. Gives how many times each primitive must be drawn.
pub(in crate::r600) fn loop_invocations(geometry: &mut GeometryShader, trips: u32) -> u32 {
    let GeometryShader { ref mut shader, invocations, max_vertices, .. } = *geometry;
    let (trips, repeats) = (trips.min(invocations), invocations.div_ceil(trips));
    let (b, function, mut inputs) = (&Builder::new(), shader.module.main(), vec![Input::PrimitiveId]);
    let drawn = b.param(I32);
    let receive = |(&input, &param): (&Input, _)| match input {
        Input::InvocationId => None,
        Input::PrimitiveId => Some(drawn.apply(Alu::UDiv, repeats)),
        _ => {
            inputs.push(input);
            Some(b.param(function.ty(param)))
        }
    };
    let received: Vec<_> = shader.inputs.iter().zip(&function.params).map(receive).collect();

    let first = if repeats == 1 { b.i32(0) } else { drawn.apply(Alu::URem, repeats) * trips };
    let (end, emitted, zero) = ((first + trips).min(invocations), b.variable(I32, 1), b.i32(0));
    let invocation = b.begin_loop(&[first])[0];
    b.set(emitted, zero, zero);
    let values: Vals<'_> = received.iter().map(|value| value.unwrap_or(invocation)).collect();
    b.splice(&shader.module, &values, |op, args, _| {
        matches!(op, Op::Emit(_)).then(|| {
            let count = b.get(emitted, zero);
            b.set(emitted, zero, count + 1);
            b.if_then(count.lt(max_vertices), || b.inst(op, args, &[]))
        })
    });
    b.inst(Op::EndStrip(0), &[], &[]);
    b.exit_if((invocation + 1).equals(end), Exit::Break, &[]);
    b.end_loop(&[invocation + 1], &[]);

    (shader.module, shader.inputs) = (b.finish(&[]), inputs);
    (geometry.invocations, geometry.max_vertices) = (1, trips * max_vertices);
    repeats
}

/// For a shader that makes points.
pub(in crate::r600) fn choose_stream(shader: &mut Shader, bindings: &mut Bindings) {
    tepui_opt::rewrite(&mut shader.module, |b, op, args, _| match op {
        Op::Emit(stream) => {
            let is_chosen = driver_word(b, bindings, DriverWord::Stream).equals(u32::from(stream));
            Some(b.if_then(is_chosen, || b.inst(Op::Emit(0), args, &[])))
        }
        Op::EndStrip(_) => Some(Vals::new()),
        _ => None,
    });
}
