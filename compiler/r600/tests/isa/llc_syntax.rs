//! Writes a decoded program as llc would, so that the two can be compared word for word.

use tepui_r600::*;

/// The instructions of one function in llc's listing, in order of address, each as bare words.
pub fn listed(listing: &str, function: &str) -> Vec<String> {
    let body = listing.lines().skip_while(|line| !line.starts_with(&format!("{function}:")));
    let body = body.take_while(|line| !line.starts_with(".Lfunc_end"));
    let instructions = body.filter_map(|line| line.split_once("; encoding: [")).filter(|(_, bytes)| *bytes != "]");
    let words = |text: &str| match text.starts_with(|first: char| "-@0123456789".contains(first)) {
        // Literals: each is a symbol, or an integer and then a float in brackets.
        true => bare(&Vec::from_iter(text.split(' ').filter_map(|word| word.split('(').next())).join(" ")),
        false => bare(text),
    };
    instructions.map(|(text, _)| words(text.trim())).filter(|text| text != "PAD").collect()
}

fn bare(text: &str) -> String {
    Vec::from_iter(text.split([' ', '\t', ',']).filter(|word| !word.is_empty())).join(" ")
}

/// The same for a decoded program.
pub fn decoded(program: &Program) -> Vec<String> {
    let layout = program.placed();
    let mut lines = Vec::new();
    for (index, cf) in program.cf.iter().enumerate() {
        let start = layout.clauses[index];
        lines.push((layout.cf[index], control_flow(cf, start)));
        match &cf.kind {
            CfKind::Alu(clause) => lines.extend((start..).zip(clause.groups.iter().flat_map(group))),
            CfKind::Fetch(clause) => lines.extend((start..).step_by(2).zip(clause.fetches.iter().map(fetch))),
            _ => {}
        }
    }
    // llc writes CF_END even where the store or export before it has ended the program.
    if program.cf.last().is_some_and(|cf| !matches!(cf.kind, CfKind::Flow(_))) {
        lines.push((program.cf.len(), "CF_END".into()));
    }
    lines.sort();
    lines.iter().map(|(_, text)| bare(text)).collect()
}

fn channel(chan: u8) -> char {
    char::from(b"XYZW01?_"[usize::from(chan)])
}

fn swizzle(select: [Select; 4]) -> String {
    select.iter().map(|&select| channel(select as u8)).collect()
}

fn control_flow(cf: &Cf, start: usize) -> String {
    match &cf.kind {
        CfKind::Alu(clause) => {
            let [first, second] = [0, 1].map(|set| match clause.kcache[set] {
                Kcache { mode: KcacheMode::None, .. } => String::new(),
                Kcache { mode, bank, line, .. } => {
                    format!("CB{bank}:{}-{}", 16 * u32::from(line), 16 * (u32::from(line) + mode as u32))
                }
            });
            format!("{} {} @{start} KC0[{first}] KC1[{second}]", clause.op, clause.size() - 1)
        }
        CfKind::Fetch(clause) => format!("{} {} @{start}", clause.op, clause.fetches.len() - 1),
        CfKind::Flow(_) if cf.is_last() => "CF_END".into(),
        CfKind::Flow(Flow { op, target, pop_count, .. }) => match op {
            FlowOp::Jump | FlowOp::Else | FlowOp::Pop | FlowOp::Push => format!("{op} @{target} POP:{pop_count}"),
            FlowOp::LoopEnd => format!("END_LOOP @{target}"),
            FlowOp::LoopContinue => format!("CONTINUE @{target}"),
            FlowOp::CallFs => op.to_string(),
            _ => format!("{op} @{target}"),
        },
        CfKind::Export(export) => format!("EXPORT T{}.{}", export.src.gpr, swizzle(export.src.select)),
        CfKind::Rat(Rat { path, op, access: Access { gpr, index_gpr, mask, .. }, .. }) => {
            let channels = String::from_iter((0..4).filter(|chan| mask >> chan & 1 != 0).map(channel));
            let ends = u8::from(cf.end_of_program);
            match op {
                RatOp::StoreRaw => format!("{path} {op} T{gpr}.{channels} T{index_gpr}.X {ends}"),
                RatOp::StoreDword if *mask == 1 => format!("{path} {op} T{gpr}.X T{index_gpr}.X"),
                RatOp::StoreDword => format!("{path} {op} T{gpr} T{index_gpr}.X"),
                RatOp::Mskor => format!("{path} {op} T{gpr}.XW T{index_gpr}.X"),
                _ => format!("{path} ATOMIC_{op} T{gpr} T{index_gpr}.X"),
            }
        }
        CfKind::Mem(write) => write.op.to_string(),
    }
}

fn fetch(fetch: &Fetch) -> String {
    match fetch {
        Fetch::Vtx(Vtx { dst, src_gpr, src_chan, offset, buffer, format, .. }) => {
            let widths = [(Format::BYTE, 8), (Format::SHORT, 16)]
                .into_iter()
                .chain(Format::DWORDS.into_iter().zip([32, 64, 96, 128]));
            let bits = widths.into_iter().find(|width| width.0 == format.data).map_or(0, |width| width.1);
            let channels = swizzle(dst.select).replace('_', "");
            format!("VTX_READ_{bits} T{}.{channels} T{src_gpr}.{} {offset} #{buffer}", dst.gpr, channel(*src_chan))
        }
        Fetch::Tex(Tex { op, dst, src, resource, sampler, normalized, .. }) => {
            let kinds = String::from_iter(normalized.map(|normalized| if normalized { 'N' } else { 'U' }));
            let registers = format!("T{}.{} T{}.{}", dst.gpr, swizzle(dst.select), src.gpr, swizzle(src.select));
            format!("TEX_{op} {registers} RID:{resource} SID:{sampler} CT:{kinds}")
        }
        other => other.to_string(),
    }
}

fn group(group: &Group) -> Vec<String> {
    let count = group.instructions().count();
    let instructions = group.instructions().enumerate().map(|(index, (_, each))| alu(each, index + 1 == count));
    instructions.chain(group.literals.chunks(2).map(|pair| format!("{} {}", pair[0] as i32, pair[1] as i32))).collect()
}

fn alu(alu: &Alu, last: bool) -> String {
    let name = match alu.op {
        AluOp::GroupBarrier => return alu.op.to_string(),
        AluOp::Mul => "MUL NON-IEEE",
        AluOp::AshrInt => "ASHR",
        AluOp::LshlInt => "LSHL",
        AluOp::LshrInt => "LSHR",
        AluOp::MulhiUint => "MULHI",
        op => op.name(),
    };
    let masked = if alu.dst.write { "" } else { " (MASKED)" };
    let dst = match alu.op {
        op if op.is_lds() => "OQAP".repeat(op.lds_results()),
        op if op.is_mova() => format!("AR.x{masked}"),
        op if op.is_pred_set() => {
            let (mask, predicate) =
                ("ExecMask,".repeat(alu.update_exec_mask.into()), "Pred,".repeat(alu.update_pred.into()));
            format!("{mask}{predicate}PredicateBit{masked}")
        }
        _ => source(&Src { rel: alu.dst.rel, ..Src::gpr(alu.dst.gpr, alu.dst.chan) }) + masked,
    };
    let sources = Vec::from_iter(alu.sources().iter().map(source)).join(" ");
    let predicate = ["", "", "Pred_sel_zero", "Pred_sel_one"][alu.pred as usize];
    let swizzle = ["", "BS:VEC_021/SCL_122", "BS:VEC_120/SCL_212", "BS:VEC_102/SCL_221", "BS:VEC_201", "BS:VEC_210"];
    let (clamp, star) = ("_SAT".repeat(alu.clamp.into()), "*".repeat(last.into()));
    format!("{name}{clamp} {star} {dst} {sources} {predicate}{}", swizzle[usize::from(alu.bank_swizzle)])
}

fn source(src: &Src) -> String {
    let chan = channel(src.chan);
    let value = match src.sel {
        Sel::Gpr(gpr) if src.rel => format!("T({gpr} + AR.x).{chan}+"),
        Sel::Gpr(gpr) => format!("T{gpr}.{chan}"),
        Sel::Kcache { set, index } => format!("KC{set}[{index}].{chan}"),
        Sel::Zero => "0.0".into(),
        Sel::Literal => format!("literal.{}", chan.to_ascii_lowercase()),
        Sel::Pv => format!("PV.{chan}"),
        Sel::Special(Special::LdsOqAPop) => "OQAP".into(),
        sel => Src::new(sel, 0).to_string(),
    };
    let bar = "|".repeat(src.abs.into());
    format!("{}{bar}{value}{bar}", "-".repeat(src.neg.into()))
}
