//! Each rule of clauses and of whole programs, kept and broken.

use tepui_r600::AluOp::*;
use tepui_r600::Chip::{Barts, Cayman, Cedar, Cypress, R600, Rv670, Rv770};
use tepui_r600::*;

use crate::build::*;

/// `reader` is legal after `writer` in one clause, and breaks `rule` in the next.
#[track_caller]
fn dies_with_the_clause(writer: Alu, reader: Alu, rule: Rule) {
    assert_eq!(broken(Barts, [serial(&[writer, reader])]), None);
    assert_eq!(broken(Barts, [serial(&[writer, reader]), serial(&[reader])]), Some(rule));
}

fn mova() -> Alu {
    Alu::new(MovaInt, Dst::masked(0), &[r(0, 0)])
}

fn flow(op: FlowOp, target: u32, pop_count: u8) -> Cf {
    Flow::to(op, target, pop_count).into()
}

fn push_before() -> Cf {
    AluClause { op: AluClauseOp::PushBefore, ..clause([group(&[mov(r(0, 0))])]) }.into()
}

fn fetches(op: FetchClauseOp, fetches: &[Fetch]) -> [Cf; 1] {
    [FetchClause { op, fetches: fetches.into() }.into()]
}

fn sample(dst: u8, src: u8) -> Fetch {
    Fetch::Tex(Tex { dst: Swizzled::new(dst, Select::XYZW), src: Swizzled::new(src, Select::XYZW), ..Tex::default() })
}

#[test]
fn state_does_not_outlive_a_clause() {
    let plain = mov(r(0, 0));
    dies_with_the_clause(plain, mov(Src::new(Sel::Pv, 0)), Rule::Forwarding);
    dies_with_the_clause(Alu { dst: Dst::gpr(124, 0), ..plain }, mov(r(124, 0)), Rule::ClauseTemporary);
    dies_with_the_clause(mova(), mov(Src { rel: true, ..r(2, 0) }), Rule::AddressRegister);
    let sets = Alu { update_pred: true, ..op(PredSete, 0, &[]) };
    dies_with_the_clause(sets, Alu { pred: PredSel::One, ..plain }, Rule::Forwarding);
    let read = op(LdsReadRet, 0, &[r(0, 0)]);
    dies_with_the_clause(read, mov(Src::new(Sel::Special(Special::LdsOqAPop), 0)), Rule::LdsQueue);
    assert_eq!(broken(Barts, [serial(&[read])]), Some(Rule::LdsQueue));
}

#[test]
fn only_filled_slots_forward() {
    for src in [Src::new(Sel::Pv, 1), Src::new(Sel::Ps, 0)] {
        assert_eq!(broken(Barts, [serial(&[mov(r(0, 0)), mov(src)])]), Some(Rule::Forwarding));
    }
}

#[test]
fn only_alu_clauses_have_temporaries() {
    assert_eq!(broken(Barts, fetches(FetchClauseOp::Tex, &[sample(124, 0)])), Some(Rule::ClauseTemporary));
}

#[test]
fn the_address_register_is_loaded_in_a_group_before_its_use() {
    assert_eq!(broken(Barts, [serial(&[mova()])]), Some(Rule::AddressRegister));
    assert_eq!(broken(Cayman, [serial(&[Alu { dst: Dst { gpr: 2, ..Dst::masked(0) }, ..mova() }])]), None);
    let user = op(Mov, 1, &[Src { rel: true, ..r(2, 1) }]);
    let groups = [group(&[mova()]), group(&[mova(), user]), group(&[user])];
    assert_eq!(broken(Barts, [clause(groups).into()]), Some(Rule::AddressRegister));
}

#[test]
fn constants_are_locked() {
    assert_eq!(broken(Barts, [serial(&[mov(kc(0, 15, 0))])]), None);
    assert_eq!(broken(Barts, [serial(&[mov(kc(0, 16, 0))])]), Some(Rule::Kcache));
    assert_eq!(broken(Barts, [serial(&[mov(kc(1, 0, 0))])]), Some(Rule::Kcache));
    let mut third = clause([group(&[mov(kc(2, 31, 0))])]);
    third.kcache[2].mode = KcacheMode::Lock2;
    assert_eq!(broken(Barts, [third.clone().into()]), None);
    assert_eq!(broken(Rv770, [third.into()]), Some(Rule::Kcache));
}

#[test]
fn clauses_have_a_length() {
    let verdicts = [0, 128, 129].map(|length| broken(Barts, [serial(&vec![mov(r(0, 0)); length])]));
    assert_eq!(verdicts, [Some(Rule::ClauseLength), None, Some(Rule::ClauseLength)]);
    for (chip, limit) in [(R600, 8), (Rv770, 16), (Cayman, 16)] {
        let verdict = |length| broken(chip, fetches(FetchClauseOp::Tex, &vec![sample(1, 0); length]));
        assert_eq!([verdict(limit), verdict(limit + 1)], [None, Some(Rule::ClauseLength)]);
    }
}

#[test]
fn fetches_suit_their_clause() {
    use FetchClauseOp::{Gds as GdsClause, Tex as TexClause, Vtx as VtxClause};
    assert_eq!(broken(Barts, fetches(TexClause, &[sample(1, 0), sample(0, 0)])), None);
    assert_eq!(broken(Barts, fetches(TexClause, &[sample(1, 0), sample(2, 1)])), Some(Rule::FetchClause));
    assert_eq!(broken(Barts, fetches(VtxClause, &[sample(1, 0)])), Some(Rule::FetchClause));
    let (vertex, gds) = ([Fetch::Vtx(Vtx::default())], [Fetch::Gds(Gds::default())]);
    assert_eq!(broken(Barts, fetches(TexClause, &vertex)), None);
    assert_eq!(broken(Rv770, fetches(TexClause, &vertex)), Some(Rule::FetchClause));
    assert_eq!(broken(Barts, fetches(GdsClause, &gds)), None);
    assert_eq!(broken(Barts, fetches(TexClause, &gds)), Some(Rule::FetchClause));
}

#[test]
fn loops_pair_up_and_programs_end() {
    use FlowOp::{Jump, LoopBreak, LoopEnd, LoopStartDx10};
    let looped = |a, b, c| broken(Barts, [flow(LoopStartDx10, a, 0), flow(LoopBreak, b, 0), flow(LoopEnd, c, 0)]);
    assert_eq!(looped(3, 2, 1), None);
    assert_eq!([looped(3, 3, 1), looped(3, 2, 0), looped(2, 1, 1)], [Some(Rule::ControlFlow); 3]);
    assert_eq!(broken(Barts, [flow(LoopStartDx10, 1, 0)]), Some(Rule::ControlFlow));
    assert_eq!(broken(Barts, [flow(Jump, 2, 0)]), Some(Rule::ControlFlow));
    let endless = Program::new(Barts, vec![serial(&[mov(r(0, 0))])]);
    assert_eq!(check(&endless, &AMPLE).unwrap_err().rule, Rule::ControlFlow);
}

#[test]
fn the_last_export_is_done() {
    let exports = |done: [bool; 2]| broken(Barts, done.map(|done| Export { done, ..Export::default() }.into()));
    assert_eq!(exports([false, true]), None);
    assert_eq!([exports([false, false]), exports([true, true])], [Some(Rule::ControlFlow); 2]);
}

#[test]
fn the_stack_balances() {
    let branch = |skipped, popped| [push_before(), flow(FlowOp::Jump, 3, skipped), flow(FlowOp::Pop, 3, popped)];
    assert_eq!(broken(Barts, branch(1, 1)), None);
    assert_eq!([broken(Barts, branch(0, 1)), broken(Barts, branch(1, 2))], [Some(Rule::Stack); 2]);
}

/// `ALU_PUSH_BEFORE` inside so many loops and pushes.
fn nested(loops: u32, pushes: u32) -> Vec<Cf> {
    let length = 2 * loops + 2 * pushes + 2;
    let mut cf = Vec::from_iter((0..loops).map(|index| flow(FlowOp::LoopStartDx10, length - index, 0)));
    cf.extend((0..pushes).map(|index| flow(FlowOp::Push, loops + index + 1, 0)));
    cf.push(push_before());
    cf.extend((0..=pushes).map(|index| flow(FlowOp::Pop, loops + pushes + index + 2, 1)));
    cf.extend((0..loops).map(|index| flow(FlowOp::LoopEnd, loops - index, 0)));
    cf
}

#[test]
fn the_stack_has_spare_elements() {
    let cases = [(Rv770, 0, 1, 1), (Rv770, 0, 2, 2), (Cypress, 0, 2, 1), (Cypress, 0, 3, 2), (Cayman, 0, 2, 2)];
    for (chip, loops, pushes, entries) in cases.into_iter().chain([(Cypress, 2, 0, 3), (Cedar, 2, 0, 5)]) {
        let program = program(chip, nested(loops, pushes));
        assert_eq!(stack_entries(&program), entries, "{chip} {loops} {pushes}");
        let verdict = |stack_entries| check(&program, &Resources { stack_entries, ..AMPLE }).map_err(|e| e.rule);
        assert_eq!([verdict(entries), verdict(entries - 1)], [Ok(()), Err(Rule::Stack)]);
    }
}

#[test]
fn push_before_has_errata() {
    let refused = |chip| Vec::from_iter((0..10).filter(|&n| broken(chip, nested(0, n)) == Some(Rule::Erratum)));
    assert_eq!([refused(Barts), refused(Cedar), refused(Cypress)], [vec![3, 6, 7], vec![7], vec![]]);
    let avoided = (0..10).filter(|&pushes| !Depth { loops: 0, pushes }.allows_push_before(Barts));
    assert_eq!(Vec::from_iter(avoided), [2, 3, 6, 7]);
    assert_eq!([broken(Cayman, nested(1, 0)), broken(Cayman, nested(2, 0))], [None, Some(Rule::Erratum)]);
}

#[test]
fn some_chips_wait_after_a_relative_write() {
    let write = Alu { dst: Dst { rel: true, ..Dst::gpr(2, 0) }, ..mov(r(0, 0)) };
    let (read, nop) = (mov(r(3, 0)), Alu::new(Nop, Dst::masked(0), &[]));
    assert_eq!(broken(Rv770, [serial(&[mova(), write, read])]), Some(Rule::Erratum));
    assert_eq!(broken(Rv770, [serial(&[mova(), write, nop, read])]), None);
    assert_eq!(broken(Rv670, [serial(&[mova(), write, read])]), None);
}

#[test]
fn early_chips_index_gprs_with_an_opcode_of_their_own() {
    let read = mov(Src { rel: true, ..r(2, 0) });
    assert_eq!(broken(R600, [serial(&[mova(), read])]), Some(Rule::Erratum));
    assert_eq!(broken(Rv670, [serial(&[mova(), read])]), None);
    let load = with_trans(&[], Alu { op: MovaGprInt, ..mova() });
    assert_eq!(broken(R600, [clause([load, group(&[read])]).into()]), None);
}

#[test]
fn gprs_are_declared() {
    let burst = Export { done: true, src: Swizzled::new(3, Select::XYZW), burst: 2, ..Export::default() };
    let [fetch] = fetches(FetchClauseOp::Tex, &[sample(5, 0)]);
    for cf in [serial(&[mov(r(5, 0))]), fetch, burst.into()] {
        let program = program(Barts, [cf]);
        assert_eq!(gprs_used(&program, 4), 6);
        let verdicts = [5, 6, 125].map(|gprs| check(&program, &Resources { gprs, ..AMPLE }).map_err(|e| e.rule));
        assert_eq!(verdicts, [Err(Rule::GprCount), Ok(()), Err(Rule::GprCount)]);
    }
}

#[test]
fn a_fault_has_its_instruction_s_offset() {
    let program = program(Barts, [serial(&[mov(r(0, 0)), mov(Src::new(Sel::Ps, 0))])]);
    assert_eq!(check(&program, &AMPLE).unwrap_err().offset, 24);
}
