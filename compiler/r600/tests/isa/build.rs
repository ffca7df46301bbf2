//! Shorthand for writing programs by hand.

use tepui_r600::*;

pub const AMPLE: Resources = Resources { gprs: 124, stack_entries: 32, clause_temporaries: 4 };

pub fn r(gpr: u8, chan: u8) -> Src {
    Src::gpr(gpr, chan)
}

pub fn kc(set: u8, index: u8, chan: u8) -> Src {
    Src::new(Sel::Kcache { set, index }, chan)
}

/// Writes channel `chan` of R1.
pub fn op(op: AluOp, chan: u8, sources: &[Src]) -> Alu {
    Alu::new(op, Dst::gpr(1, chan), sources)
}

pub fn mov(src: Src) -> Alu {
    op(AluOp::Mov, 0, &[src])
}

/// Puts each instruction in the vector slot of its channel.
pub fn group(vector: &[Alu]) -> Group {
    let mut group = Group::default();
    vector.iter().for_each(|&alu| group.slots[usize::from(alu.dst.chan)] = Some(alu));
    group
}

pub fn with_trans(vector: &[Alu], trans: Alu) -> Group {
    let mut group = group(vector);
    group.slots[TRANS] = Some(trans);
    group
}

/// Locks one line in the first kcache set.
pub fn clause(groups: impl IntoIterator<Item = Group>) -> AluClause {
    let mut clause = AluClause::new(AluClauseOp::Alu, groups.into_iter().collect());
    clause.kcache[0].mode = KcacheMode::Lock1;
    clause
}

/// A clause with a group for each instruction.
pub fn serial(instructions: &[Alu]) -> Cf {
    clause(instructions.iter().map(|&alu| group(&[alu]))).into()
}

pub fn program(chip: Chip, cf: impl IntoIterator<Item = Cf>) -> Program {
    let mut program = Program::new(chip, cf.into_iter().collect());
    program.end();
    program
}

/// The rule that the program breaks. One that breaks none must survive encoding.
#[track_caller]
pub fn broken(chip: Chip, cf: impl IntoIterator<Item = Cf>) -> Option<Rule> {
    let program = program(chip, cf);
    if let Err(error) = check(&program, &AMPLE) {
        return Some(error.rule);
    }
    let decoded = decode(chip, &encode(&program).unwrap()).unwrap();
    assert_eq!(decoded.to_string(), program.to_string());
    check(&decoded, &AMPLE).unwrap();
    None
}
