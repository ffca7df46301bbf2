//! What a card would get silently wrong, or hang on.

use tepui_r600::*;
use tepui_simulator::shader::{BufferView, Core, Declared, Fault, Origin, Shader, Tables, TargetView};

use crate::assemble::*;

const CHIP: Chip = Chip::Barts;
const UNWRITTEN: Src = Src::gpr(5, 0);

/// With 64 dwords as buffer 0 and as RAT 0, and one vector of constants.
fn tables() -> Tables<'static> {
    let mut tables = Tables { memory: vec![0; 256], ..Tables::default() };
    tables.buffers.insert(0, BufferView::new(0..256, 1));
    tables.rats.insert(0, TargetView::dwords(0..256));
    tables.constants.insert(0, vec![0; 4]);
    tables
}

#[track_caller]
fn refused(program: Vec<Cf>) -> Fault {
    refusal(CHIP, program, &mut tables())
}

#[track_caller]
fn rule(fault: Fault) -> Rule {
    let Fault::Rule(rule, _) = fault else { panic!("{fault}") };
    rule
}

#[test]
fn the_checker_runs_first() {
    let fma = op(CHIP, AluOp::Fma, Dst::gpr(1, 0), &[Source(LANE); 3]);
    assert_eq!(rule(refused(vec![alu([fma])])), Rule::Unsupported);
    assert_eq!(rule(refused(vec![alu([mov(CHIP, 8, 0, Literal(7))])])), Rule::GprCount);
    let branch = vec![flow(FlowOp::Push, 1, 0), flow(FlowOp::Pop, 2, 1)];
    let error = Shader::load(CHIP, &assemble(CHIP, branch), Declared { stack_entries: 0, ..DECLARED }).err().unwrap();
    assert_eq!(rule(error.fault), Rule::Stack);
}

#[test]
fn an_unwritten_register_is_named_where_it_matters() {
    let spoil = || alu([op(CHIP, AluOp::Add, Dst::gpr(1, 0), &[Source(LANE), Source(UNWRITTEN)])]);
    let branch = clause(AluClauseOp::Alu, [test(CHIP, AluOp::PredSeteInt, Source(r(1, 0)), Literal(7))]);
    for consumer in [branch, rat(RatOp::StoreRaw, 0), rat(RatOp::Nop, 1), load_dword(CHIP, r(1, 0))] {
        let error = run_with(CHIP, vec![spoil(), consumer], &mut tables()).unwrap_err();
        assert!(error.to_string().ends_with("depends on R5.x, which was not written"), "{error}");
        assert_ne!(error.offset, 0);
    }
    assert_eq!(refused(vec![spoil()]), Fault::Undefined(Origin::Register { gpr: 5, channel: 0 }));
}

#[test]
fn definedness_is_kept_for_each_lane_and_bit() {
    let only_lane_one = test(CHIP, AluOp::PredSeteInt, Source(LANE), Literal(1));
    let program = vec![
        clause(AluClauseOp::PushBefore, [only_lane_one]),
        clause(AluClauseOp::PopAfter, [mov(CHIP, 1, 0, Literal(7))]),
    ];
    let results = run_with(CHIP, program, &mut tables()).unwrap();
    assert_eq!([0, 1, 2].map(|lane| results[lane][0].get().ok()), [None, Some(7), None]);

    let insert_then_take = |mask| {
        vec![alu([
            op(CHIP, AluOp::BfiInt, Dst::gpr(1, 0), &[Literal(0xff), Source(LANE), Source(UNWRITTEN)]),
            op(CHIP, AluOp::AndInt, Dst::gpr(1, 0), &[Source(r(1, 0)), Literal(mask)]),
        ])]
    };
    expect(CHIP, insert_then_take(0xff), |lane| lane);
    assert!(matches!(refused(insert_then_take(0x1ff)), Fault::Undefined(_)));
}

#[test]
fn a_sum_is_defined_where_no_carry_is_in_doubt() {
    let high_half_after_adding = |addend| {
        vec![alu([
            op(CHIP, AluOp::AndInt, Dst::gpr(1, 0), &[Source(UNWRITTEN), Literal(0xffff)]),
            op(CHIP, AluOp::AddInt, Dst::gpr(1, 0), &[Source(r(1, 0)), Literal(addend)]),
            op(CHIP, AluOp::LshrInt, Dst::gpr(1, 0), &[Source(r(1, 0)), Literal(16)]),
        ])]
    };
    expect(CHIP, high_half_after_adding(0x5_0000), |_| 5);
    assert!(matches!(refused(high_half_after_adding(0x5_0001)), Fault::Undefined(_)));
}

#[test]
fn predicated_results_are_not_forwarded_from_other_lanes_or_clauses() {
    let set = op(CHIP, AluOp::PredSetneInt, Dst::masked(0), &[Source(LANE), Literal(0)]);
    let set = || edited(set.clone(), |alu| alu.update_pred = true);
    let write = |gpr| edited(mov(CHIP, gpr, 0, Literal(7)), |alu| alu.pred = PredSel::One);
    let forwarded = alu([set(), write(2), mov(CHIP, 1, 0, Source(Src::new(Sel::Pv, 0)))]);
    assert_eq!(refused(vec![forwarded]), Fault::Undefined(Origin::PreviousResult));

    let stale =
        vec![alu([mov(CHIP, 127, 0, Literal(7))]), alu([set(), write(127), mov(CHIP, 1, 0, Source(r(127, 0)))])];
    assert_eq!(refused(stale), Fault::Undefined(Origin::Register { gpr: 127, channel: 0 }));
}

#[test]
fn relative_addresses_stay_among_the_declared_gprs() {
    let address = op(CHIP, AluOp::MovaInt, Dst::masked(0), &[Source(LANE)]);
    let read = mov(CHIP, 1, 0, Source(Src { rel: true, ..LANE }));
    let write = edited(mov(CHIP, 1, 0, Literal(7)), |alu| alu.dst.rel = true);
    for access in [read, write] {
        assert_eq!(rule(refused(vec![alu([address.clone(), access])])), Rule::GprCount);
    }
}

#[test]
fn accesses_stay_in_bounds_and_aligned() {
    let at = |address| alu([mov(CHIP, 2, 0, Literal(address)), mov(CHIP, 1, 0, Literal(7))]);
    assert_eq!(refused(vec![at(256), load_dword(CHIP, r(2, 0))]), Fault::OutOfBounds("the buffer", 256));
    assert_eq!(refused(vec![at(2), load_dword(CHIP, r(2, 0))]), Fault::Unaligned(2));
    assert_eq!(refused(vec![at(64), rat(RatOp::StoreRaw, 2)]), Fault::OutOfBounds("the RAT", 64));

    let read_local = |address| {
        let answer = Source(Src::new(Sel::Special(Special::LdsOqAPop), 0));
        vec![alu([op(CHIP, AluOp::LdsReadRet, Dst::masked(0), &[Literal(address)]), mov(CHIP, 1, 0, answer)])]
    };
    assert_eq!(refused(read_local(256)), Fault::OutOfBounds("local memory", 256));
    assert_eq!(refused(read_local(6)), Fault::Unaligned(6));
    assert_eq!(refused(read_local(4)), Fault::Undefined(Origin::LocalMemory));

    let constant = Source(Src::new(Sel::Kcache { set: 0, index: 1 }, 0));
    let mut locked = AluClause::new(AluClauseOp::Alu, vec![mov(CHIP, 1, 0, constant)]);
    locked.kcache[0].mode = KcacheMode::Lock1;
    assert_eq!(refused(vec![locked.into()]), Fault::OutOfBounds("the constant buffer", 4));
}

#[test]
fn a_card_forgives_accesses_out_of_bounds() {
    let far = alu([mov(CHIP, 2, 0, Literal(1 << 20)), mov(CHIP, 1, 0, Literal(7))]);
    let binary = assemble(CHIP, vec![far, rat(RatOp::StoreRaw, 2), load_dword(CHIP, r(2, 0))]);
    let shader = Shader::load(CHIP, &binary, DECLARED).unwrap();
    let (mut core, mut waves, mut tables) = (Core::new(100), [numbered(&shader)], tables());
    core.allow_out_of_bounds = true;
    core.run(&mut waves, &mut tables).unwrap();
    assert_eq!(waves[0].exported(ExportKind::Pixel, 0, 0).unwrap()[0].get(), Ok(0));
    assert_eq!(tables.memory, [0; 256]);
}

#[test]
fn what_is_not_bound_or_not_modelled_is_named() {
    assert_eq!(refusal(CHIP, vec![load_dword(CHIP, LANE)], &mut Tables::default()), Fault::Unbound("buffer", 0));
    assert_eq!(refused(vec![flow(FlowOp::CallFs, 0, 0)]), Fault::Unbound("fetch shader", 0));
    assert_eq!(refused(vec![flow(FlowOp::Halt, 0, 0)]), Fault::NotModelled("HALT".into()));
}

#[test]
fn r600_promises_no_sine_past_pi() {
    let sine = op(Chip::R600, AluOp::Sin, Dst::gpr(1, 0), &[Literal(3.2f32.to_bits())]);
    assert_eq!(refusal(Chip::R600, vec![alu([sine])], &mut tables()), Fault::Undefined(Origin::Result));
}

#[test]
fn nothing_runs_for_ever() {
    assert_eq!(refused(vec![flow(FlowOp::LoopStartDx10, 2, 0), flow(FlowOp::LoopEnd, 1, 0)]), Fault::Budget);
    assert!(matches!(refused(vec![flow(FlowOp::Call, 0, 0)]), Fault::TooLarge(_)));

    let binary = assemble(CHIP, Vec::new());
    let shader = Shader::load(CHIP, &binary, DECLARED).unwrap();
    let dispatch = |size| Core::new(1000).dispatch(&shader, [u32::MAX; 3], size, &mut tables()).map_err(|e| e.fault);
    assert_eq!(dispatch([1; 3]), Err(Fault::Budget));
    assert_eq!(dispatch([0; 3]), Ok(()));
    assert!(matches!(dispatch([1 << 16; 3]), Err(Fault::TooLarge(_))));
    let too_much = Shader::load(CHIP, &binary, Declared { lds_bytes: 1 << 16, ..DECLARED });
    assert!(matches!(too_much.err().unwrap().fault, Fault::TooLarge(_)));
}
