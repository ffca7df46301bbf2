//! Runs one vertex and one fragment of a linked program on the IR's interpreter.

use std::collections::HashMap;

use tepui_glsl::{BasicType, Program, UniformStorage};
use tepui_ir::{Access, Builder, Input, Op, Output, Shader, Type, Val};

const BUFFER_WORDS: usize = 4096;
const BUFFERS: usize = 8;
/// After the buffers come a stage's inputs, and then its outputs.
const INPUTS: usize = BUFFERS * BUFFER_WORDS;
const OUTPUTS: usize = INPUTS + 256;

pub struct Machine<'a> {
    program: &'a Program,
    memory: Vec<u32>,
    inputs: HashMap<Input, u32>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "the kernel uses it")] [u8; 64]);

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, memory: vec![0; OUTPUTS + 256], inputs: HashMap::new() }
    }

    pub fn buffer(&mut self, number: usize) -> &mut [u32] {
        &mut self.memory[number * BUFFER_WORDS..][..BUFFER_WORDS]
    }

    /// Sets a uniform of the default block or an attribute, if one of that name is active.
    pub fn set(&mut self, name: &str, words: &[u32]) {
        let reflection = &self.program.reflection;
        for uniform in reflection.uniforms.iter().filter(|uniform| uniform.name == name) {
            let UniformStorage::Default { word } = uniform.storage else {
                panic!("{name} is not in the default block")
            };
            self.buffer(0)[word as usize..][..words.len()].copy_from_slice(words);
        }
        for attribute in reflection.attributes.iter().filter(|attribute| attribute.name == name) {
            let BasicType::Numeric { rows, .. } = attribute.ty else { unreachable!() };
            let first = attribute.location.unwrap() as u8;
            let input = |at| Input::Attribute { location: first + at / rows, component: at % rows };
            self.inputs.extend((0..).zip(words).map(|(at, &word)| (input(at), word)));
        }
    }

    /// The fragment's outputs, unless it is discarded.
    pub fn run(&mut self, optimise: bool) -> Option<HashMap<Output, u32>> {
        let varyings = self.stage(self.program.vertex.as_ref().unwrap().clone(), optimise, &HashMap::new())?;
        self.stage(self.program.fragment.as_ref().unwrap().clone(), optimise, &varyings)
    }

    fn stage(
        &mut self,
        mut shader: Shader,
        optimise: bool,
        varyings: &HashMap<Output, u32>,
    ) -> Option<HashMap<Output, u32>> {
        if optimise { tepui_opt::optimize_shader(&mut shader) } else { tepui_opt::inline(&mut shader.module) }.unwrap();
        let discards = tepui_opt::lower_discard(&mut shader.module);
        tepui_opt::check_bounds(&mut shader.module, 4 * BUFFER_WORDS as u32);
        for (word, input) in self.memory[INPUTS..].iter_mut().zip(&shader.inputs) {
            *word = match *input {
                Input::Varying { slot, .. } => varyings[&Output::Varying(slot)],
                _ => self.inputs.get(input).copied().unwrap_or(0),
            };
        }
        let kernel = tepui_translators::interpret(&kernel(&shader), 8).unwrap();
        let mut arena = vec![CacheLine([0; 64]); kernel.arena_size().div_ceil(64)];
        // SAFETY: the arena is aligned and large enough, and the bounds pass keeps the kernel inside `memory`.
        unsafe { kernel.call([self.memory.as_mut_ptr() as u64, 0, 0, 0], arena.as_mut_ptr().cast()) };
        let results = &self.memory[OUTPUTS..];
        let discarded = discards && results[shader.outputs.len()] != 0;
        (!discarded).then(|| shader.outputs.iter().copied().zip(results.iter().copied()).collect())
    }
}

/// The first colour of a GLSL ES 3.00 fragment shader, as bits, from its IR as built and then optimised.
pub fn shade(fragment: &str, uniforms: &[(&str, &[u32])]) -> [Vec<u32>; 2] {
    let program = crate::link(&crate::es3("void main() {}"), &crate::es3(fragment));
    let program = program.unwrap_or_else(|failure| panic!("{failure}"));
    let mut machine = Machine::new(&program);
    uniforms.iter().for_each(|(name, words)| machine.set(name, words));
    [false, true].map(|optimise| color(&machine.run(optimise).unwrap()))
}

pub fn color(outputs: &HashMap<Output, u32>) -> Vec<u32> {
    let get = |component| {
        outputs.get(&Output::Color { target: 0, component }).or(outputs.get(&Output::BroadcastColor(component)))
    };
    (0..4).map_while(get).copied().collect()
}

pub fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

/// A shader as a function of the address of a machine's memory.
fn kernel(shader: &Shader) -> tepui_ir::Module {
    let b = Builder::new();
    let (memory, word) = (b.param(Type::I64), Access::host(4, 1));
    let main = shader.module.main();
    let input = |(at, &param): (usize, _)| {
        let bits = b.load(word.at(4 * (INPUTS + at)), Type::I32, memory, b.i32(0))[0];
        if main.ty(param) == Type::Bool { bits.differs(0) } else { bits.bitcast(main.ty(param)) }
    };
    let inputs: Vec<Val> = main.params.iter().enumerate().map(input).collect();
    let results = b.splice(&shader.module, &inputs, |op, args, types| match op {
        Op::Load(access) => {
            let buffer = args[0].constant().unwrap() as usize;
            assert!(buffer < BUFFERS && access.displacement == 0);
            Some(b.load(Access::host(4, access.count).at(4 * buffer * BUFFER_WORDS), types[0], memory, args[1]))
        }
        Op::BufferSize(_) => Some([b.i32(4 * BUFFER_WORDS as i32)][..].into()),
        // Each texel is the number of its slot.
        Op::Texture(_) => Some(types.iter().map(|_| args[0].to_f32()).collect()),
        _ => None,
    });
    for (at, &result) in results.iter().enumerate() {
        let bits = if result.ty() == Type::Bool { result.select(b.i32(1), 0) } else { result.bits() };
        b.store(word.at(4 * (OUTPUTS + at)), memory, b.i32(0), &[bits]);
    }
    b.finish(&[])
}
