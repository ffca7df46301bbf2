//! Programs to bytes and back, and bytes that are no program.

use tepui_r600::*;

use crate::build::*;

const CHIPS: [Chip; 4] = [Chip::R600, Chip::Rv770, Chip::Cypress, Chip::Cayman];

/// A CF instruction for every opcode of the generation. Programs go on past those that could end them.
fn every_opcode(generation: Generation) -> Vec<Cf> {
    macro_rules! each {
        ($table:ty) => {
            <$table>::ALL.iter().copied().filter(|op| op.code(generation).is_some())
        };
    }
    let alone = |alu: Alu| {
        let mut group = Group::default();
        group.slots[group.slot_for(generation, &alu)] = Some(alu);
        clause([group])
    };
    let sources = [r(2, 1), kc(0, 3, 2), Src::new(Sel::Half, 0)];
    let mut cf = Vec::from_iter(each!(AluOp).map(|op| {
        let dst = if op.is_lds() { Dst::masked(1) } else { Dst::gpr(5, 1) };
        Cf::from(alone(Alu {
            lds_offset: if op.is_lds() { 45 } else { 0 },
            ..Alu::new(op, dst, &sources[..op.operands()])
        }))
    }));
    cf.extend(each!(Special).map(|special| alone(mov(Src::new(Sel::Special(special), 0))).into()));
    cf.extend(each!(AluClauseOp).map(|op| AluClause { op, ..alone(mov(r(0, 0))) }.into()));
    let fetches = (each!(TexOp)
        .map(|op| Fetch::Tex(Tex { op, offset: [-16, 15, -1], lod_bias: -64, ..Tex::default() })))
    .chain(each!(VtxOp).map(|op| Fetch::Vtx(Vtx { op, offset: 0xffff, ..Vtx::default() })))
    .chain(each!(MemReadOp).map(|op| Fetch::Mem(MemRead { op, ..MemRead::default() })))
    .chain(each!(GdsOp).map(|op| Fetch::Gds(Gds { op, ..Gds::default() })));
    cf.extend(
        fetches.zip(each!(FetchClauseOp).cycle()).map(|(fetch, op)| FetchClause { op, fetches: vec![fetch] }.into()),
    );
    cf.extend(each!(FlowOp).map(|op| Flow::new(op).into()));
    cf.extend(each!(MemWriteOp).map(|op| MemWrite { op, ..MemWrite::default() }.into()));
    cf.extend(each!(RatOp).zip(each!(RatPath).cycle()).map(|(op, path)| Rat { op, path, ..Rat::default() }.into()));
    cf.extend([false, true].map(|done| Export { done, ..Export::default() }.into()));
    cf
}

/// Jumps over `cf`.
fn skipping(chip: Chip, cf: &[Cf]) -> Program {
    program(chip, [Flow::to(FlowOp::Jump, cf.len() as u32 + 1, 0).into()].into_iter().chain(cf.iter().cloned()))
}

#[test]
fn every_opcode_survives_encoding() {
    for chip in CHIPS {
        let program = skipping(chip, &every_opcode(chip.generation()));
        let decoded = decode(chip, &encode(&program).unwrap()).unwrap();
        assert_eq!(decoded.cf.len(), program.cf.len());
        decoded.cf.iter().zip(&program.cf).for_each(|(decoded, original)| assert_eq!(decoded, original));
    }
}

#[test]
fn damaged_bytes_give_an_offset_or_encode_to_themselves() {
    let mut random = fastrand::Rng::with_seed(600);
    let mut outcomes = [0; 2];
    for chip in CHIPS {
        let pool = every_opcode(chip.generation());
        for _ in 0..20_000 {
            let cf = Vec::from_iter((0..random.usize(1..4)).map(|_| pool[random.usize(..pool.len())].clone()));
            let mut bytes = encode(&skipping(chip, &cf)).unwrap();
            match random.u8(..10) {
                0 => random.fill(&mut bytes),
                1 => bytes.truncate(random.usize(..bytes.len())),
                flips => (0..flips / 2).for_each(|_| *random.choice(&mut bytes).unwrap() ^= 1 << random.u8(..8)),
            }
            let decoded = decode(chip, &bytes);
            outcomes[usize::from(decoded.is_ok())] += 1;
            match decoded {
                Ok(program) => {
                    let encoded = encode(&program).unwrap();
                    assert!(!encoded.is_empty() && bytes.starts_with(&encoded), "{program}");
                    assert!(program.to_string().lines().count() >= program.cf.len());
                    assert!(check(&program, &AMPLE).err().is_none_or(|error| error.offset < encoded.len()));
                }
                Err(error) => assert!(error.offset <= bytes.len(), "{error}"),
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 10_000), "{outcomes:?}");
}

#[test]
fn what_has_no_bits_is_refused() {
    let plain = mov(r(0, 0));
    let unencodable = [
        mov(r(128, 0)),
        mov(r(0, 4)),
        mov(kc(0, 32, 0)),
        mov(Src::new(Sel::Cfile(0), 0)),
        op(AluOp::Muladd, 0, &[Src { abs: true, ..r(0, 0) }]),
        Alu { omod: Omod::Mul2, ..op(AluOp::Muladd, 0, &[]) },
        Alu { dst: Dst::masked(0), ..op(AluOp::Muladd, 0, &[]) },
        Alu { lds_offset: 64, ..op(AluOp::LdsWriteRel, 0, &[]) },
        Alu { dst: Dst::gpr(128, 0), ..plain },
    ];
    for alu in unencodable {
        let error = encode(&program(Chip::Barts, [serial(&[plain, alu])])).unwrap_err();
        assert_eq!((error.rule, error.offset / 8), (Rule::Encoding, 3), "{alu:?}");
    }
    let far = Fetch::Tex(Tex { offset: [16, 0, 0], ..Tex::default() });
    for cf in [FetchClause { fetches: vec![far], ..FetchClause::default() }.into(), Rat::default().into()] {
        assert_eq!(encode(&program(Chip::Rv770, [cf])).unwrap_err().rule, Rule::Encoding);
    }
}

#[test]
fn jumps_allow_for_extended_clauses() {
    let mut extended = clause([group(&[mov(kc(3, 0, 0))])]);
    extended.kcache[3] = Kcache { mode: KcacheMode::Lock1, bank: 9, line: 200, index: CfIndex::Index1 };
    let program = skipping(Chip::Barts, &[extended.into()]);
    let mut bytes = encode(&program).unwrap();
    assert_eq!((bytes[0], &decode(Chip::Barts, &bytes).unwrap().cf), (3, &program.cf));
    bytes[0] = 2;
    assert_eq!(decode(Chip::Barts, &bytes).unwrap_err().message, "JUMP lands inside an extended ALU instruction");
}

#[test]
fn the_manual_s_listing_is_the_disassembler_s() {
    let recip = Alu::new(AluOp::RecipIeee, Dst::masked(0), &[Src { neg: true, abs: true, ..r(0, 3) }]);
    let first = with_trans(&[op(AluOp::MulIeee, 0, &[r(0, 0), kc(0, 1, 1)])], recip);
    let sources = [Sel::Ps, Sel::Literal, Sel::Pv].map(|sel| Src::new(sel, 0));
    let mut second = group(&[Alu { clamp: true, ..op(AluOp::Muladd, 1, &sources) }]);
    second.literals.push(3f32.to_bits());
    let src = Swizzled::new(1, [Select::X, Select::Y, Select::Zero, Select::One]);
    let cf = [clause([first, second]).into(), Export { done: true, src, ..Export::default() }.into()];
    let listing = String::from_iter(program(Chip::Barts, cf).to_string().lines().map(|line| format!("    {line}\n")));
    assert!(include_str!("../../../../docs/r600.md").contains(&listing), "{listing}");
}

#[test]
fn chips_are_known_by_name() {
    Chip::ALL.iter().for_each(|&chip| assert_eq!(chip.name().to_uppercase().parse(), Ok(chip)));
    let complaint = "tahiti".parse::<Chip>().unwrap_err().to_string();
    assert!(Chip::ALL.iter().all(|chip| complaint.contains(chip.name())), "{complaint}");
}
