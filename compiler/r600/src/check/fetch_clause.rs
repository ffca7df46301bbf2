//! The rules of fetch clauses.

use super::require;
use crate::codec::WORD;
use crate::{Error, Fetch, FetchClause, FetchClauseOp, Generation};

pub(super) fn check(generation: Generation, clause: &FetchClause, cf_offset: usize, start: usize) -> Result<(), Error> {
    let (op, count) = (clause.op, clause.fetches.len());
    let fits = (1..=generation.max_fetches_per_clause()).contains(&count);
    require!(fits, cf_offset, ClauseLength, "the {op} clause has {count} instructions");

    let texture_clause = matches!(op, FetchClauseOp::Tex | FetchClauseOp::TexAck);
    for (index, fetch) in clause.fetches.iter().enumerate() {
        let (name, offset) = (fetch.name(), start + 2 * WORD * index);
        let belongs = match fetch {
            Fetch::Gds(_) => op == FetchClauseOp::Gds,
            Fetch::Tex(_) => texture_clause,
            Fetch::Vtx(_) if texture_clause => generation >= Generation::Evergreen,
            Fetch::Vtx(_) | Fetch::Mem(_) => op != FetchClauseOp::Gds,
        };
        require!(belongs, offset, FetchClause, "{name} cannot be in a {op} clause on {generation}");

        let Some((gpr, channels)) = fetch.reads() else { continue };
        let mut earlier = clause.fetches[..index].iter().filter_map(Fetch::writes);
        let depends = earlier.any(|written| written.0 == gpr && written.1 & channels != 0);
        require!(!depends, offset, FetchClause, "{name} reads R{gpr}, which a fetch of the same clause writes");
    }
    Ok(())
}
