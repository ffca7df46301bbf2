//! Writes packets, to a stream or ahead of time.

use std::sync::Arc;

use tepui_r600::Generation;
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_radeon::{Memory, Use};

/// A register's value from its fields.
macro_rules! fields {
    ($generation:expr, $register:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let generation: tepui_r600::Generation = $generation;
        0 $(| tepui_r600::registers::$register::$field.with(generation, ($value) as u32))*
    }};
}

/// Sets a register, or an element of an array of them, from its fields.
macro_rules! put {
    ($out:expr, $register:ident $([$index:expr])? { $($fields:tt)* }) => {{
        let value = fields!($out.generation(), $register { $($fields)* });
        $out.set(tepui_r600::registers::$register$(.at($index))?, value)
    }};
}

/// As `put!`, unless the stream has that value there already.
macro_rules! update {
    ($out:expr, $register:ident $([$index:expr])? { $($fields:tt)* }) => {{
        let value = fields!($out.generation(), $register { $($fields)* });
        $out.update(tepui_r600::registers::$register$(.at($index))?, value)
    }};
}

#[derive(Clone, Copy)]
pub enum Event {
    KernelsDone = 0x407,
    PixelShadersDone = 0x410,
    CountSamples = 0x115,
    FlushAndInvalidate = 0x16,
    StartStatistics = 0x19,
    FlushStreamOut = 0x1f,
    CountPrimitives = 0x320,
    FlushGrouper = 0x24,
    Nothing = 0x26,
    BottomOfPipe = 0x528,
    FlushDepthMetadata = 0x2c,
    FlushColorMetadata = 0x2e,
}

/// The last packet that set registers, which the next register may join.
#[derive(Clone, Copy, Default)]
pub struct Run {
    header: usize,
    end: usize,
    next_offset: u32,
}

/// Bytes for a shader to fetch from.
pub struct FetchBuffer<'a> {
    pub memory: &'a Arc<Memory>,
    pub offset: usize,
    /// Not zero.
    pub size: usize,
    /// The stride and perhaps a format, as in `SQ_VTX_CONSTANT_WORD2`.
    pub layout: u32,
    pub swizzle: [u32; 4],
    pub is_uncached: bool,
}

impl<'a> FetchBuffer<'a> {
    #[inline]
    pub fn new(memory: &'a Arc<Memory>, offset: usize, size: usize, stride: u32) -> Self {
        let layout = SQ_VTX_CONSTANT_WORD2::STRIDE.with(Generation::R600, stride);
        Self { memory, offset, size, layout, swizzle: [0, 1, 2, 3], is_uncached: false }
    }
}

pub trait Emit {
    fn generation(&self) -> Generation;

    fn words(&mut self) -> (&mut Vec<u32>, &mut Run);

    /// Says in which memory the next address of the last packet lies.
    fn relocate(&mut self, memory: &Arc<Memory>, usage: Use);

    #[inline]
    fn packet(&mut self, opcode: Opcode, body: &[u32]) {
        let (words, _) = self.words();
        words.push(opcode.header(body.len()));
        words.extend_from_slice(body);
    }

    /// Does nothing if the generation lacks the register.
    #[inline]
    fn set(&mut self, register: Register, value: u32) {
        if let Some(offset) = register.offset(self.generation()) {
            self.set_at(offset, value);
        }
    }

    fn set_at(&mut self, offset: u32, value: u32) {
        let (opcode, index) = place(self.generation(), offset);
        let (words, run) = self.words();
        if (run.end, run.next_offset) == (words.len(), offset) && index != 0 {
            words[run.header] += 1 << 16;
            words.push(value);
        } else {
            run.header = words.len();
            words.extend_from_slice(&[opcode.header(2), index, value]);
        }
        (run.end, run.next_offset) = (words.len(), offset + 4);
    }

    /// Sets consecutive registers in a packet of their own, as the kernel wants for a resource or a sampler.
    #[inline(always)]
    fn set_run(&mut self, first: Register, values: &[u32]) {
        if let Some(offset) = first.offset(self.generation()) {
            let (opcode, index) = place(self.generation(), offset);
            let (words, _) = self.words();
            words.extend_from_slice(&[opcode.header(1 + values.len()), index]);
            words.extend_from_slice(values);
        }
    }

    /// For a register that counts 256 bytes.
    #[inline]
    fn set_address(&mut self, register: Register, memory: &Arc<Memory>, offset: u64, usage: Use) {
        if register.offset(self.generation()).is_some() {
            self.set(register, ((memory.offset() + offset) >> 8) as u32);
            self.relocate(memory, usage);
        }
    }

    #[inline]
    fn set_buffer(&mut self, resource: u32, buffer: &FetchBuffer<'_>) {
        let (generation, [x, y, z, w]) = (self.generation(), buffer.swizzle);
        let is_evergreen = generation >= Generation::Evergreen;
        let mut words = [
            (buffer.memory.offset() + buffer.offset as u64) as u32,
            buffer.size as u32 - 1,
            buffer.layout,
            0,
            0,
            0,
            0,
            0,
        ];
        words[3] = fields!(
            generation,
            SQ_VTX_CONSTANT_WORD3 {
                UNCACHED: buffer.is_uncached && is_evergreen,
                DST_SEL_X: x,
                DST_SEL_Y: y,
                DST_SEL_Z: z,
                DST_SEL_W: w
            }
        );
        let last = 6 + usize::from(is_evergreen);
        words[last] = fields!(generation, SQ_VTX_CONSTANT_LAST_WORD { TYPE: resource_type::BUFFER });
        self.set_run(SQ_VTX_CONSTANT_WORD0.at(resource), &words[..=last]);
        self.relocate(buffer.memory, Use::Read);
    }

    #[inline]
    fn event(&mut self, event: Event) {
        self.packet(Opcode::EventWrite, &[event as u32]);
    }

    /// Writes the card's clock, once all before it has finished.
    fn write_clock(&mut self, memory: &Arc<Memory>, offset: u32) {
        const CLOCK: u32 = 3 << 29;
        self.packet(Opcode::EventWriteEop, &[Event::BottomOfPipe as u32, memory.offset() as u32 + offset, CLOCK, 0, 0]);
        self.relocate(memory, Use::Write);
    }

    /// Configuration registers may change only then.
    fn wait_until_idle(&mut self) {
        match self.generation() {
            Generation::Cayman => self.event(Event::PixelShadersDone),
            _ => put!(self, WAIT_UNTIL { WAIT_3D_IDLE: 1 }),
        }
    }
}

/// The packet that sets a register, and the register's index for it.
#[inline]
fn place(generation: Generation, offset: u32) -> (Opcode, u32) {
    use Opcode::*;
    let index_in = |opcode: Opcode| {
        let window = opcode.window(generation)?;
        window.contains(&offset).then(|| (opcode, (offset - window.start) / 4))
    };
    (index_in(SetContextReg).or_else(|| index_in(SetResource)).or_else(|| index_in(SetSampler)))
        .or_else(|| [SetConfigReg, SetCtlConst, SetLoopConst].into_iter().find_map(index_in))
        .expect("a packet can set every register of the table")
}

/// Packets that are ready to be copied into a stream.
#[derive(Clone)]
pub struct Packed {
    generation: Generation,
    pub words: Vec<u32>,
    /// Each with the word that names it.
    pub relocations: Vec<(usize, Arc<Memory>, Use)>,
    run: Run,
}

impl Packed {
    pub fn new(generation: Generation) -> Self {
        Self { generation, words: Vec::new(), relocations: Vec::new(), run: Run::default() }
    }
}

impl Emit for Packed {
    fn generation(&self) -> Generation {
        self.generation
    }

    fn words(&mut self) -> (&mut Vec<u32>, &mut Run) {
        (&mut self.words, &mut self.run)
    }

    fn relocate(&mut self, memory: &Arc<Memory>, usage: Use) {
        self.packet(Opcode::Nop, &[0]);
        self.relocations.push((self.words.len() - 1, memory.clone(), usage));
    }
}
