//! The disassembler: each CF instruction after its address in 64-bit words, with its clause beneath it.

mod alu;
mod fetch;

use std::fmt::{Display, Formatter, Result};

use crate::*;

const CHANNELS: [char; 4] = ['x', 'y', 'z', 'w'];

fn channel(chan: u8) -> char {
    CHANNELS[usize::from(chan % 4)]
}

/// Writes the names of the flags that are set.
fn flags(f: &mut Formatter, flags: &[(bool, &str)]) -> Result {
    flags.iter().filter(|flag| flag.0).try_for_each(|flag| write!(f, " {}", flag.1))
}

/// Writes the numbers that are not zero, with their names.
fn numbers(f: &mut Formatter, numbers: &[(&str, i64)]) -> Result {
    numbers.iter().filter(|number| number.1 != 0).try_for_each(|(name, value)| write!(f, " {name}:{value}"))
}

/// A GPR outside ALU clauses, where a relative one adds the loop index.
fn register(gpr: u8, rel: bool) -> String {
    if rel { format!("R[{gpr}+AL]") } else { format!("R{gpr}") }
}

impl Display for CfIndex {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(["", "+IDX0", "+IDX1"][*self as usize])
    }
}

impl Display for Swizzled {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let select: String = self.select.iter().map(|&select| char::from(b"xyzw01?_"[select as usize])).collect();
        write!(f, "{}.{select}", register(self.gpr, self.rel))
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let layout = self.placed();
        for (index, cf) in self.cf.iter().enumerate() {
            write!(f, "{:04} ", layout.cf[index])?;
            let start = layout.clauses[index];
            match &cf.kind {
                CfKind::Alu(clause) => alu::heading(f, clause)?,
                CfKind::Fetch(clause) => write!(f, "{}", clause.op)?,
                CfKind::Flow(kind) => flow(f, kind, cf.target().and_then(|target| layout.cf.get(target)))?,
                CfKind::Export(kind) => export(f, kind)?,
                CfKind::Mem(write) => write!(f, "{} {}, {}", write.op, write.array_base, write.access)?,
                CfKind::Rat(rat) => write!(f, "{} {} RAT{}{}, {}", rat.path, rat.op, rat.id, rat.id_index, rat.access)?,
            }
            flags(f, &[(cf.mark, "MARK"), (cf.valid_pixel_mode, "VALID_PIXEL"), (cf.whole_quad_mode, "WHOLE_QUAD")])?;
            flags(f, &[(!cf.barrier, "NO_BARRIER"), (cf.end_of_program, "END_OF_PROGRAM")])?;
            writeln!(f)?;
            match &cf.kind {
                CfKind::Alu(clause) => alu::groups(f, clause, start, self.chip.generation())?,
                CfKind::Fetch(clause) => {
                    for (address, fetch) in (start..).step_by(2).zip(&clause.fetches) {
                        writeln!(f, "     {address:04}    {fetch}")?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn flow(f: &mut Formatter, flow: &Flow, target: Option<&usize>) -> Result {
    write!(f, "{}", flow.op)?;
    match target {
        Some(address) => write!(f, " @{address:04}")?,
        None => numbers(f, &[("ADDR", flow.target.into())])?,
    }
    numbers(f, &[("POP", flow.pop_count.into()), ("CONST", flow.constant.into())])?;
    numbers(f, &[("COUNT", flow.count.into()), ("CALL_COUNT", flow.call_count.into())])?;
    f.write_str(["", " COND:FALSE", " COND:BOOL", " COND:NOT_BOOL"][flow.cond as usize])
}

fn export(f: &mut Formatter, export: &Export) -> Result {
    let name = if export.done { "EXPORT_DONE" } else { "EXPORT" };
    write!(f, "{name} {} {}, {}", ["PIXEL", "POS", "PARAM"][export.kind as usize], export.array_base, export.src)?;
    numbers(f, &[("BURST", export.burst.into())])
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mask: String = (0..4).map(|chan| if self.mask >> chan & 1 != 0 { channel(chan) } else { '_' }).collect();
        write!(f, "{}.{mask}", register(self.gpr, self.rel))?;
        if self.indexed {
            write!(f, ", R{}", self.index_gpr)?;
        }
        numbers(f, &[("ELEM_SIZE", self.elem_size.into()), ("ARRAY_SIZE", self.array_size.into())])?;
        numbers(f, &[("BURST", self.burst.into())])?;
        flags(f, &[(self.ack, "ACK")])
    }
}
