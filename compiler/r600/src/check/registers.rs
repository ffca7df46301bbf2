//! The GPRs that a program names. How far a relative operand reaches is known only when it runs.

use super::{Resources, first_temporary, require};
use crate::codec::WORD;
use crate::{CfKind, Error, Fetch, MemWrite, Program, Rat, Sel};

struct Mention {
    gpr: u32,
    offset: usize,
    in_alu_clause: bool,
}

fn mentions(program: &Program) -> Vec<Mention> {
    let layout = program.placed();
    let mut mentions = Vec::new();
    for (index, cf) in program.cf.iter().enumerate() {
        let in_alu_clause = matches!(cf.kind, CfKind::Alu(_));
        let mut mention = |address: usize, gpr: u8, burst: u8| {
            mentions.push(Mention { gpr: u32::from(gpr) + u32::from(burst), offset: address * WORD, in_alu_clause });
        };
        let mut address = layout.clauses[index];
        match &cf.kind {
            CfKind::Alu(clause) => {
                for group in &clause.groups {
                    for (address, (_, alu)) in (address..).zip(group.instructions()) {
                        let sels = alu.sources().iter().map(|src| src.sel);
                        let read = sels.filter_map(|sel| if let Sel::Gpr(gpr) = sel { Some(gpr) } else { None });
                        read.chain(alu.writes_gpr().then_some(alu.dst.gpr)).for_each(|gpr| mention(address, gpr, 0));
                    }
                    address += group.size();
                }
            }
            CfKind::Fetch(clause) => {
                for (address, fetch) in (address..).step_by(2).zip(&clause.fetches) {
                    let burst = if let Fetch::Mem(read) = fetch { read.burst } else { 0 };
                    fetch.reads().into_iter().for_each(|(gpr, _)| mention(address, gpr, 0));
                    fetch.writes().into_iter().for_each(|(gpr, _)| mention(address, gpr, burst));
                }
            }
            CfKind::Export(export) if export.src.select.iter().any(|select| select.chan().is_some()) => {
                mention(layout.cf[index], export.src.gpr, export.burst);
            }
            CfKind::Mem(MemWrite { access, .. }) | CfKind::Rat(Rat { access, .. }) => {
                mention(layout.cf[index], access.gpr, access.burst);
                if access.indexed {
                    mention(layout.cf[index], access.index_gpr, 0);
                }
            }
            CfKind::Export(_) | CfKind::Flow(_) => {}
        }
    }
    mentions
}

/// One more than the highest GPR that is named, clause temporaries apart.
pub fn gprs_used(program: &Program, clause_temporaries: u32) -> u32 {
    let counts = mentions(program).into_iter().map(|mention| mention.gpr + 1);
    counts.filter(|&count| count <= first_temporary(clause_temporaries)).max().unwrap_or(0)
}

pub(super) fn check(program: &Program, resources: &Resources) -> Result<(), Error> {
    let (declared, limit) = (resources.gprs, first_temporary(resources.clause_temporaries));
    require!(declared <= limit, 0, GprCount, "{declared} GPRs are declared, but there are only {limit}");
    for Mention { gpr, offset, in_alu_clause } in mentions(program) {
        if (limit..crate::GPR_LIMIT.into()).contains(&gpr) {
            require!(in_alu_clause, offset, ClauseTemporary, "the temporary R{gpr} is used outside an ALU clause");
        } else {
            require!(gpr < declared, offset, GprCount, "R{gpr} is used, but only {declared} GPRs are declared");
        }
    }
    Ok(())
}
