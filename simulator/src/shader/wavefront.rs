//! The state of one wavefront.

use std::ops::Range;

use tepui_r600::{CfIndex, ExportKind, GPR_LIMIT, Rule, Select, Swizzled};

use super::alu::ClauseState;
use super::output::Exports;
use super::rat::Returned;
use super::scratch::Scratch;
use super::stack::Stack;
use super::word::MAX_LANES;
use super::{Fault, Lanes, Origin, Shader, Word};

/// A place in the shader or in its fetch shader.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position {
    pub cf: usize,
    pub in_fetch_shader: bool,
}

/// Threads that run in step. In a pixel shader each four are a quad: top left, top right, bottom left, bottom right.
pub struct Wavefront<'a> {
    pub(super) shader: &'a Shader,
    pub(super) width: usize,
    /// By GPR, channel and lane. The clause temporaries follow the GPRs.
    pub(super) registers: Vec<Word>,
    pub(super) valid: Lanes,
    pub(super) stack: Stack,
    /// `None` after the end.
    pub(super) position: Option<Position>,
    pub(super) clause: ClauseState,
    pub(super) cf_indices: [Word; 2],
    pub(super) scratch: Scratch,
    /// What `*_RTN` operations found, until `WAIT_ACK` delivers it.
    pub(super) returned: Vec<Returned>,
    pub(super) exports: Exports,
}

impl<'a> Wavefront<'a> {
    /// With the first `threads` lanes active and valid, and no register written.
    ///
    /// # Panics
    /// Unless there are from one to as many threads as the chip's wavefronts have.
    pub fn new(shader: &'a Shader, threads: usize) -> Self {
        assert!((1..=shader.chip().wavefront_size()).contains(&threads), "{threads} threads are no wavefront");
        let declared = shader.declared;
        let gprs = (0..declared.gprs as u8).chain(GPR_LIMIT - declared.clause_temporaries as u8..GPR_LIMIT);
        let mut registers = Vec::with_capacity((declared.gprs + declared.clause_temporaries) as usize * 4 * threads);
        for gpr in gprs {
            for channel in 0..4 {
                registers.resize(registers.len() + threads, Word::undefined(Origin::Register { gpr, channel }));
            }
        }
        let all = Lanes::MAX >> (MAX_LANES - threads);
        Self {
            shader,
            width: threads,
            registers,
            valid: all,
            stack: Stack::new(all),
            position: Some(Position::default()),
            clause: ClauseState::new(threads),
            cf_indices: [Word::undefined(Origin::AddressRegister); 2],
            scratch: Scratch::new(declared.scratch_vec4s, threads),
            returned: Vec::new(),
            exports: Exports::default(),
        }
    }

    /// Loads an input. The register must be among those declared, as on a card.
    ///
    /// # Panics
    /// If there is no such channel or lane.
    #[inline]
    pub fn set(&mut self, gpr: u8, channel: u8, lane: usize, bits: u32) -> Result<(), Fault> {
        self.set_lanes(gpr, channel, lane, &[bits])
    }

    /// As [`Self::set`], for lanes that follow one another.
    #[inline]
    pub fn set_lanes(&mut self, gpr: u8, channel: u8, first_lane: usize, values: &[u32]) -> Result<(), Fault> {
        assert!(channel < 4);
        let row = self.row(self.lasting(gpr.into())?, channel);
        for (word, &bits) in self.registers[row][first_lane..][..values.len()].iter_mut().zip(values) {
            *word = Word::new(bits);
        }
        Ok(())
    }

    /// Makes helpers of the other lanes: they run, for the sake of gradients, but are no pixels.
    pub fn set_coverage(&mut self, covered: Lanes) {
        self.valid &= covered;
    }

    /// The lanes that were covered and have not been killed.
    pub fn valid(&self) -> Lanes {
        self.valid
    }

    /// What a lane exported to a target, if the program has such an export. Masked channels are undefined.
    pub fn exported(&self, kind: ExportKind, target: u16, lane: usize) -> Option<[Word; 4]> {
        self.exported_by_all(kind, target)?.get(lane).copied()
    }

    /// As [`Self::exported`], for each lane.
    pub fn exported_by_all(&self, kind: ExportKind, target: u16) -> Option<&[[Word; 4]]> {
        self.exports.get(kind, target)
    }

    /// Where one channel of a register lies in `registers`.
    #[inline]
    pub(super) fn row(&self, place: usize, channel: u8) -> Range<usize> {
        let start = (place * 4 + usize::from(channel)) * self.width;
        start..start + self.width
    }

    /// The place of a GPR that is no clause temporary.
    #[inline]
    pub(super) fn lasting(&self, gpr: i64) -> Result<usize, Fault> {
        let declared = self.shader.declared.gprs;
        if (0..declared.into()).contains(&gpr) {
            return Ok(gpr as usize);
        }
        Err(Fault::Rule(Rule::GprCount, format!("R{gpr} is not among the {declared} GPRs that are declared")))
    }

    /// The place of a GPR or a clause temporary.
    #[inline]
    pub(super) fn place(&self, gpr: u8) -> Result<usize, Fault> {
        let declared = self.shader.declared;
        match u32::from(gpr).checked_sub(u32::from(GPR_LIMIT) - declared.clause_temporaries) {
            Some(temporary) => Ok((declared.gprs + temporary) as usize),
            None => self.lasting(gpr.into()),
        }
    }

    /// The place of a register of a fetch or an export, which may be relative to the loop index.
    pub(super) fn loop_relative(&self, gpr: u8, relative: bool, step: u8) -> Result<usize, Fault> {
        let index = if relative { self.stack.loop_index()? } else { 0 };
        self.lasting(i64::from(gpr) + i64::from(step) + i64::from(index))
    }

    pub(super) fn vector(&self, place: usize, lane: usize) -> [Word; 4] {
        [0, 1, 2, 3].map(|channel| self.registers[self.row(place, channel).start + lane])
    }

    /// A swizzled register, for every lane.
    pub(super) fn read_lanes(&self, source: Swizzled) -> Result<Vec<[Word; 4]>, Fault> {
        let place = self.loop_relative(source.gpr, source.rel, 0)?;
        let unset = Word::undefined(Origin::Result);
        let constants = source.select.map(|select| pick(select, [unset; 4], Word::float(1.0)).unwrap_or(unset));
        let mut lanes = vec![constants; self.width];
        for (component, select) in source.select.into_iter().enumerate() {
            let Some(channel) = select.chan() else { continue };
            for (lane, &word) in lanes.iter_mut().zip(&self.registers[self.row(place, channel)]) {
                lane[component] = word;
            }
        }
        Ok(lanes)
    }

    /// `values` has a vector for each of `lanes`, in order.
    pub(super) fn write_lanes(&mut self, to: Swizzled, lanes: Lanes, values: &[[Word; 4]]) -> Result<(), Fault> {
        for (channel, select) in (0..).zip(to.select) {
            let Some(constant) = pick(select, [Word::new(0); 4], Word::float(1.0)) else { continue };
            let row = self.row(self.loop_relative(to.gpr, to.rel, 0)?, channel);
            let (row, component) = (&mut self.registers[row], select.chan());
            for (lane, value) in super::word::each(lanes).zip(values) {
                row[lane] = component.map_or(constant, |component| value[usize::from(component)]);
            }
        }
        Ok(())
    }

    pub(super) fn write_swizzled(
        &mut self,
        to: Swizzled,
        lane: usize,
        value: [Word; 4],
        one: Word,
    ) -> Result<(), Fault> {
        for (channel, select) in (0..).zip(to.select) {
            if let Some(word) = pick(select, value, one) {
                let row = self.row(self.loop_relative(to.gpr, to.rel, 0)?, channel);
                self.registers[row.start + lane] = word;
            }
        }
        Ok(())
    }

    /// A resource's number, with its index register added.
    pub(super) fn indexed(&self, number: u8, index: CfIndex) -> Result<u32, Fault> {
        let index = match index {
            CfIndex::None => 0,
            CfIndex::Index0 => self.cf_indices[0].get()?,
            CfIndex::Index1 => self.cf_indices[1].get()?,
        };
        Ok(index.wrapping_add(number.into()))
    }
}

fn pick(select: Select, vector: [Word; 4], one: Word) -> Option<Word> {
    match select {
        Select::Zero => Some(Word::new(0)),
        Select::One => Some(one),
        _ => select.chan().map(|channel| vector[usize::from(channel)]),
    }
}
