//! Turns a geometry shader's inputs into loads from one ring, and tells each `emit` its place in the other.
//!
//! ```text
//! emit 0 (%x, %y)    =>    if count < limit { emit 0 (count, %x, %y) }    count += 1
//! ```
//!
//! Afterwards the shader takes the places of six corners, the primitive's number and the invocation's.

use tepui_ir::Type::I32;
use tepui_ir::{Access, Alu, Builder, Input, Op, Output, Primitive, Shader, Val, Vals};

use super::driver_word;
use crate::r600::{Bindings, Chip, DriverWord, RING_RESOURCE, is_evergreen, not_built};
use crate::translator::Result;

pub(in crate::r600) struct Rings<'a> {
    /// The vertex shader's outputs.
    pub received: &'a [Output],
    pub input: Primitive,
    /// A bit for each stream that goes anywhere.
    pub streams: u8,
    pub max_vertices: u32,
}

/// The size of a vertex in a ring.
pub(in crate::r600) fn vertex_vectors(outputs: &[Output]) -> u32 {
    outputs.len().div_ceil(4).max(1) as u32
}

/// One vector of the vertex at `place`, which counts words.
pub(in crate::r600) fn read(place: Val<'_>, vector: usize) -> Vals<'_> {
    let b = place.builder();
    b.load(Access::uniform(4).at(16 * vector), I32, b.i32(RING_RESOURCE.into()), place)
}

impl Rings<'_> {
    pub fn connect(&self, shader: &mut Shader, bindings: &mut Bindings, chip: Chip) -> Result {
        let (b, function) = (&Builder::new(), shader.module.main());
        let mut places = [(); 6].map(|()| b.param(I32));
        let [primitive, invocation] = [(); 2].map(|()| b.param(I32));
        if self.input == Primitive::TriangleWithAdjacency {
            // The hardware starts a strip's odd triangles at another corner than OpenGL does.
            let turns = (primitive & driver_word(b, bindings, DriverWord::IsAdjacentStrip)).differs(0);
            places = std::array::from_fn(|corner| turns.select(places[(corner + 4) % 6], places[corner]));
        }
        let receive = |(&input, &param): (&Input, _)| match input {
            Input::Corner { corner, output } => {
                let word = self.received.iter().position(|&each| each == output);
                let bits = word.map_or(b.i32(0), |word| read(places[usize::from(corner)], word / 4)[word % 4]);
                Ok(bits.bitcast(function.ty(param)))
            }
            Input::PrimitiveId => Ok(primitive),
            Input::InvocationId if is_evergreen(chip) => Ok(invocation),
            Input::InvocationId => Ok(b.i32(0)),
            _ => Err(not_built(chip, &format!("a geometry shader that reads {input:?}"))),
        };
        let inputs = shader.inputs.iter().zip(&function.params).map(receive).collect::<Result<Vals<'_>>>()?;

        b.module().variables = shader.module.variables.clone();
        // For each stream, the vectors that it has had.
        let (filled, step) = (b.variable(I32, 4), vertex_vectors(&shader.outputs));
        b.splice_function(function, 0, &inputs, |op, args, _| match op {
            Op::Emit(stream) | Op::EndStrip(stream) if self.streams >> stream & 1 == 0 => Some(Vals::new()),
            Op::Emit(stream) => {
                let (stream, streams) = (b.i32(stream.into()), (0..4).filter(|stream| self.streams >> stream & 1 != 0));
                let own = b.get(filled, stream);
                let total = streams.map(|each| b.get(filled, b.i32(each))).reduce(|sum, each| sum + each)?;
                let has_room = total.apply(Alu::ULt, self.max_vertices * step);
                b.if_then(has_room, || b.inst(op, &[&[own], args].concat(), &[]));
                b.set(filled, stream, own + step);
                Some(Vals::new())
            }
            _ => None,
        });
        shader.module = b.finish(&[]);
        shader.inputs.clear();
        Ok(())
    }
}
