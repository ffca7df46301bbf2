//! The stack, predicates and relative addressing, in the forms that LLVM does not emit.

use tepui_r600::AluClauseOp::{Break, ElseAfter, Pop2After, PopAfter, PushBefore};
use tepui_r600::AluOp::{AndInt, MovaInt, PredSetgtUint, PredSetneInt};
use tepui_r600::FlowOp::*;
use tepui_r600::{Cf, Chip, Dst, Group, IndexMode, PredSel, Src};
use tepui_simulator::shader::{LoopConstant, Tables};

use crate::assemble::*;

fn zeroed(chip: Chip) -> Cf {
    alu([mov(chip, 1, 0, Literal(0)), mov(chip, 2, 0, Literal(0))])
}

fn below(chip: Chip, limit: u32) -> Group {
    test(chip, PredSetgtUint, Literal(limit), Source(LANE))
}

#[test]
fn branches_nest_whether_or_not_lanes_take_them() {
    for chip in CHIPS {
        for (outer, inner) in [(20, 10), (0, 0), (20, 0), (99, 99), (99, 10)] {
            let program = vec![
                zeroed(chip),
                clause(PushBefore, [below(chip, outer)]),
                flow(Jump, 7, 0),
                clause(PushBefore, [below(chip, inner)]),
                clause(ElseAfter, [count(chip, 1)]),
                clause(PopAfter, [count(chip, 2)]),
                alu([count(chip, 4)]),
                flow(Else, 11, 1),
                flow(Push, 9, 0),
                alu([count(chip, 8)]),
                clause(Pop2After, [count(chip, 16)]),
                alu([count(chip, 32)]),
            ];
            expect(chip, program, |lane| 32 + if lane >= outer { 24 } else { 5 + u32::from(lane >= inner) });
        }
    }
}

#[test]
fn lanes_break_and_continue_on_their_own() {
    for chip in CHIPS {
        let trips = r(2, 0);
        let next = op(chip, tepui_r600::AluOp::AddInt, Dst::gpr(2, 0), &[Source(trips), Literal(1)]);
        let parity = op(chip, AndInt, Dst::gpr(3, 0), &[Source(trips), Literal(1)]);
        let program = vec![
            zeroed(chip),
            flow(LoopStartDx10, 12, 0),
            clause(PushBefore, [next, test(chip, PredSetgtUint, Source(trips), Source(LANE))]),
            flow(Jump, 6, 1),
            flow(LoopBreak, 11, 0),
            flow(Pop, 6, 1),
            clause(PushBefore, [parity, test(chip, PredSetneInt, Source(r(3, 0)), Literal(0))]),
            flow(Jump, 10, 1),
            flow(LoopContinue, 11, 0),
            flow(Pop, 10, 1),
            alu([count(chip, 1)]),
            flow(LoopEnd, 2, 0),
        ];
        expect(chip, program, |lane| lane / 2);
    }
}

#[test]
fn a_clause_can_break() {
    for chip in CHIPS[..3].iter().copied() {
        let goes_on = test(chip, PredSetgtUint, Source(LANE), Source(r(1, 0)));
        let body = [clause(Break, [goes_on]), alu([count(chip, 1)])];
        let program = [&[zeroed(chip), flow(LoopStartDx10, 5, 0)][..], &body, &[flow(LoopEnd, 2, 0)]].concat();
        expect(chip, program, |lane| lane);
    }
}

#[test]
fn counted_loops_have_an_index() {
    for chip in CHIPS {
        let element = Source(Src { rel: true, ..r(3, 0) });
        let add = op(chip, tepui_r600::AluOp::AddInt, Dst::gpr(1, 0), &[Source(r(1, 0)), element]);
        let program = vec![
            zeroed(chip),
            alu([4, 5, 6].map(|gpr| mov(chip, gpr, 0, Literal(1 << gpr)))),
            flow(LoopStart, 5, 0),
            alu([edited(add, |alu| alu.index_mode = IndexMode::Loop)]),
            flow(LoopEnd, 3, 0),
        ];
        let loop_constants = [(0, LoopConstant { trips: 2, first_index: 1, step: 2 })].into();
        expect_with(chip, program, &mut Tables { loop_constants, ..Tables::default() }, |_| 1 << 4 | 1 << 6);
    }
}

#[test]
fn predicates_choose_lanes_within_a_clause() {
    for chip in CHIPS {
        let set = edited(below(chip, 5), |alu| (alu.update_exec_mask, alu.update_pred) = (false, true));
        let [then, otherwise] =
            [(7, PredSel::One), (9, PredSel::Zero)].map(|(n, pred)| edited(count(chip, n), |alu| alu.pred = pred));
        expect(chip, vec![zeroed(chip), alu([set, then, otherwise])], |lane| if lane < 5 { 7 } else { 9 });
    }
}

#[test]
fn each_lane_has_its_own_address() {
    for chip in CHIPS {
        let program = vec![
            alu([mov(chip, 4, 0, Literal(40)), mov(chip, 5, 0, Literal(50))]),
            alu([
                op(chip, AndInt, Dst::gpr(127, 0), &[Source(LANE), Literal(1)]),
                op(chip, MovaInt, Dst::masked(0), &[Source(r(127, 0))]),
                edited(mov(chip, 4, 0, Source(LANE)), |alu| alu.dst.rel = true),
                mov(chip, 1, 0, Source(r(5, 0))),
            ]),
        ];
        expect(chip, program, |lane| if lane % 2 == 1 { lane } else { 50 });
    }
}
