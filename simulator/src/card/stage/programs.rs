//! Loads shaders from memory through the rule checker, and keeps them for later draws.

use std::collections::HashMap;
use std::sync::Arc;

use tepui_r600::registers::*;
use tepui_r600::{CfKind, Chip, FlowOp, Generation, decode, encode, gprs_used};

use super::StageKind;
use crate::card::{Cache, Fault, Gpu, Registers};
use crate::shader::{Declared, Shader};

/// All are forgotten when there are this many.
const MAX_KEPT: usize = 2048;
/// A binary's length is known only once it is decoded, so it is looked up by its start.
const KEY_BYTES: usize = 16;
/// Of each SIMD, for each lane.
const GPRS: u32 = 256;

#[derive(Default)]
pub struct Programs {
    known: HashMap<(Vec<u8>, Declared), Vec<Arc<Loaded>>>,
    count: usize,
}

struct Loaded {
    binary: Vec<u8>,
    fetch_binary: Option<Vec<u8>>,
    shader: Arc<Shader>,
}

pub fn load(gpu: &mut Gpu, kind: StageKind) -> Result<Arc<Shader>, Fault> {
    let Gpu { board, registers, memory, programs, record, .. } = gpu;
    let declared = declared(registers, kind)?;
    let start = kind.program().start;
    let span = memory.open_at(registers, start, Cache::Shader)?;
    let fetch_span = memory.open_at(registers, SQ_PGM_START_FS, Cache::Shader);
    let (code, fetch_code) = (memory.peek(span), fetch_span.clone().map(|span| memory.peek(span)));

    if programs.count >= MAX_KEPT {
        **programs = Programs::default();
    }
    let candidates = programs.known.entry((code[..KEY_BYTES.min(code.len())].to_vec(), declared)).or_default();
    let is_here = |loaded: &&Arc<Loaded>| {
        let is_fetch_code = |binary| fetch_code.as_ref().is_ok_and(|code| code.starts_with(binary));
        code.starts_with(&loaded.binary) && loaded.fetch_binary.as_deref().is_none_or(is_fetch_code)
    };
    let loaded = match candidates.iter().rev().find(is_here) {
        Some(loaded) => loaded.clone(),
        None => {
            // So that a saved stream shows what the checker refuses.
            if let Ok(binary) = binary(board.chip, code, start) {
                record.note_shader(start.name, &binary);
            }
            let loaded = Arc::new(Loaded::new(board.chip, declared, start, code, fetch_code.clone())?);
            candidates.push(loaded.clone());
            programs.count += 1;
            loaded
        }
    };
    record.note_shader(start.name, memory.read(span, 0, loaded.binary.len())?);
    if let Some(binary) = &loaded.fetch_binary {
        record.note_shader(SQ_PGM_START_FS.name, memory.read(fetch_span?, 0, binary.len())?);
    }
    Ok(loaded.shader.clone())
}

fn refused(start: Register, reason: impl std::fmt::Display) -> Fault {
    Fault::Shader(format!("the program at {start}, {reason}"))
}

/// The bytes of the program that starts `code`, which must be those that its instructions encode to.
fn binary(chip: Chip, code: &[u8], start: Register) -> Result<Vec<u8>, Fault> {
    let encoded = decode(chip, code).and_then(|program| encode(&program)).map_err(|error| refused(start, error))?;
    match encoded.iter().zip(code).position(|(encoded, original)| encoded != original) {
        Some(offset) => {
            Err(refused(start, format_args!("at offset {offset:#x}: it does not encode to the same bytes")))
        }
        None => Ok(encoded),
    }
}

impl Loaded {
    fn new(
        chip: Chip,
        declared: Declared,
        start: Register,
        code: &[u8],
        fetch_code: Result<&[u8], Fault>,
    ) -> Result<Self, Fault> {
        let main = binary(chip, code, start)?;
        let mut shader = Shader::load(chip, &main, declared).map_err(|error| refused(start, error))?;
        let mut fetch_binary = None;
        if shader.program().cf.iter().any(|cf| matches!(cf.kind, CfKind::Flow(flow) if flow.op == FlowOp::CallFs)) {
            let fetch = fetch_binary.insert(binary(chip, fetch_code?, SQ_PGM_START_FS)?);
            // Mesa lets it fill more GPRs than are declared if nothing reads them, and a card drops those writes.
            let filled = decode(chip, fetch).map_or(0, |fetch| gprs_used(&fetch, declared.clause_temporaries));
            shader.add_spare_gprs(filled.saturating_sub(declared.gprs));
            shader.set_fetch_shader(fetch).map_err(|error| refused(SQ_PGM_START_FS, error))?;
        }
        Ok(Self { binary: main, fetch_binary, shader: Arc::new(shader) })
    }
}

fn declared(registers: &Registers, kind: StageKind) -> Result<Declared, Fault> {
    let (program, generation) = (kind.program(), registers.generation());
    // These two fields lie alike in every stage's register.
    let resources = registers.get(program.resources)?;
    let gprs = SQ_PGM_RESOURCES_VS::NUM_GPRS.of(generation, resources);
    let declared = Declared {
        // R0 is there in any case.
        gprs: gprs.max(1),
        stack_entries: SQ_PGM_RESOURCES_VS::STACK_SIZE.of(generation, resources),
        clause_temporaries: registers.get(SQ_GPR_RESOURCE_MGMT_1::NUM_CLAUSE_TEMP_GPRS)?,
        scratch_vec4s: registers.find(program.scratch_dwords).unwrap_or(0) / 4,
        lds_bytes: if kind == StageKind::Compute { 4 * registers.get(SQ_LDS_ALLOC::SIZE)? } else { 0 },
    };
    let as_needed = generation == Generation::Cayman || registers.flag(SQ_DYN_GPR_CNTL_PS_FLUSH_REQ::DYN_GPR_ENABLE)?;
    if !as_needed {
        let share = registers.get(program.gpr_share)?;
        if gprs > share {
            let (resources, field) = (program.resources, program.gpr_share);
            return Err(Fault::hang(format_args!("{resources}.NUM_GPRS is {gprs}, and {field} only {share}")));
        }
        let shares = StageKind::ALL.map(|kind| registers.find(kind.program().gpr_share).unwrap_or(0));
        let total = shares.iter().sum::<u32>() + 2 * declared.clause_temporaries;
        if total > GPRS {
            return Err(Fault::hang(format_args!("SQ_GPR_RESOURCE_MGMT gives out {total} of {GPRS} GPRs")));
        }
    }
    Ok(declared)
}
