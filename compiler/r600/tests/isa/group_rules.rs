//! Each rule of a group, kept and broken.

use tepui_r600::AluOp::*;
use tepui_r600::Chip::{Barts, Cayman, Cypress, R600, Rv770};
use tepui_r600::*;

use crate::build::*;

#[track_caller]
fn verdict(chip: Chip, group: Group) -> Option<Rule> {
    broken(chip, [clause([group]).into()])
}

fn repeated(opcode: AluOp, slots: u8) -> Group {
    group(&Vec::from_iter((0..slots).map(|chan| op(opcode, chan, &[r(0, 0), r(0, 1)]))))
}

#[test]
fn opcodes_keep_to_their_slots() {
    assert_eq!(verdict(Barts, with_trans(&[], op(Sin, 0, &[r(0, 0)]))), None);
    assert_eq!(verdict(Barts, repeated(Sin, 1)), Some(Rule::Slot));
    assert_eq!(verdict(Rv770, repeated(LshlInt, 1)), None);
    assert_eq!(verdict(R600, repeated(LshlInt, 1)), Some(Rule::Slot));
    assert_eq!(check_group(Barts, &Group::default()).unwrap_err().rule, Rule::Slot);

    let nop = Alu::new(Nop, Dst::masked(0), &[]);
    assert_eq!(verdict(Barts, with_trans(&[nop], mov(r(0, 0)))), None);
    assert_eq!(verdict(Barts, with_trans(&[], mov(r(0, 0)))), Some(Rule::Slot));
    assert_eq!(verdict(Cayman, with_trans(&[nop], mov(r(0, 0)))), Some(Rule::Slot));
    assert_eq!(verdict(Barts, with_trans(&[nop], op(BcntInt, 0, &[r(0, 0)]))), Some(Rule::Slot));

    let mut misplaced = group(&[nop]);
    misplaced.slots.swap(0, 1);
    assert_eq!(verdict(Barts, misplaced), Some(Rule::Slot));
    assert_eq!(verdict(Barts, repeated(LdsWrite, 1)), None);
    assert_eq!(verdict(Barts, repeated(LdsWrite, 2)), Some(Rule::Slot));
}

#[test]
fn spread_opcodes_fill_their_slots() {
    for (chip, opcode, slots) in [(Barts, Dot4, 4), (Cayman, MulloInt, 4), (Cayman, Sin, 3)] {
        assert_eq!(verdict(chip, repeated(opcode, slots)), None);
        assert_eq!(verdict(chip, repeated(opcode, slots - 1)), Some(Rule::Slot));
    }
}

#[test]
fn the_chip_has_the_opcode() {
    assert_eq!(verdict(Cypress, repeated(Fma, 1)), None);
    assert_eq!(verdict(Barts, repeated(Fma, 1)), Some(Rule::Unsupported));
    assert_eq!(verdict(Rv770, repeated(BfeInt, 1)), Some(Rule::Unsupported));
}

#[test]
fn a_flat_input_is_loaded_in_its_channels_slot() {
    let load = |chan| group(&[op(InterpLoadP0, 0, &[Src::new(Sel::Param(0), chan)])]);
    assert_eq!([0, 2].map(|chan| verdict(Barts, load(chan))), [None, Some(Rule::Slot)]);
}

#[test]
fn one_place_has_one_writer() {
    let both = |a, b| with_trans(&[Alu { pred: a, ..mov(r(0, 0)) }], Alu { pred: b, ..mov(r(0, 1)) });
    assert_eq!(verdict(Barts, both(PredSel::Off, PredSel::Off)), Some(Rule::WriteConflict));
    assert_eq!(check_group(Barts, &both(PredSel::Zero, PredSel::One)), Ok(()));

    let sets = |opcode, chan| Alu { update_pred: true, ..op(opcode, chan, &[r(0, 0), r(0, 1)]) };
    assert_eq!(verdict(Barts, group(&[sets(PredSete, 0)])), None);
    assert_eq!(verdict(Barts, group(&[sets(PredSete, 0), sets(PredSete, 1)])), Some(Rule::WriteConflict));
    assert_eq!(verdict(Barts, group(&[sets(Add, 0)])), Some(Rule::Slot));
}

#[test]
fn a_port_reads_one_register() {
    let pair = |bank_swizzle| group(&[mov(r(2, 0)), Alu { bank_swizzle, ..op(Mov, 1, &[r(3, 0)]) }]);
    let verdicts = [0, 1, 2, 5, 6].map(|swizzle| verdict(Barts, pair(swizzle)));
    assert_eq!(verdicts, [Some(Rule::ReadPort), Some(Rule::ReadPort), None, None, Some(Rule::ReadPort)]);

    // A square reads its operand once, which leaves the second cycle free.
    let other = Alu { bank_swizzle: 2, ..op(Mov, 1, &[r(3, 0)]) };
    assert_eq!(verdict(Barts, group(&[op(Mul, 0, &[r(2, 0), r(2, 0)]), other])), None);
    assert_eq!(verdict(Barts, group(&[op(Mul, 0, &[r(2, 0), r(4, 0)]), other])), Some(Rule::ReadPort));
}

#[test]
fn the_trans_slot_reads_its_constants_first() {
    let nop = Alu::new(Nop, Dst::masked(0), &[]);
    let (one, half) = (Src::new(Sel::One, 0), Src::new(Sel::Half, 0));
    let muladd = |sources: [Src; 3], bank_swizzle| with_trans(&[nop], Alu { bank_swizzle, ..op(Muladd, 0, &sources) });
    assert_eq!(verdict(Barts, muladd([one, half, r(0, 0)], 1)), None);
    assert_eq!(verdict(Barts, muladd([one, half, r(0, 0)], 3)), Some(Rule::ReadPort));
    assert_eq!(verdict(Barts, muladd([one, half, kc(0, 0, 0)], 1)), Some(Rule::Constants));
}

#[test]
fn a_group_has_few_constants() {
    let sums = |a: [Src; 3], b: [Src; 3]| group(&[op(Muladd, 0, &a), op(Muladd, 1, &b)]);
    let three_pairs = sums([kc(0, 0, 0), kc(0, 1, 0), kc(0, 2, 0)], [kc(0, 3, 0); 3]);
    assert_eq!(verdict(R600, three_pairs.clone()), None);
    assert_eq!(verdict(Rv770, three_pairs), Some(Rule::Constants));
    let whole = [kc(0, 0, 0), kc(0, 0, 1), kc(0, 0, 2)];
    assert_eq!(verdict(Rv770, sums(whole, [kc(0, 0, 3); 3])), None);
    assert_eq!(verdict(R600, sums(whole, [kc(0, 0, 3), kc(0, 1, 0), r(0, 0)])), Some(Rule::Constants));
}

#[test]
fn a_group_holds_the_literals_that_it_reads() {
    let holding =
        |chan, count| Group { literals: vec![7; count].into(), ..group(&[mov(Src::new(Sel::Literal, chan))]) };
    for (chan, count) in [(0, 1), (0, 2), (2, 3), (3, 4)] {
        assert_eq!(verdict(Barts, holding(chan, count)), None);
    }
    for (chan, count) in [(0, 0), (1, 1), (0, 3), (4, 5)] {
        assert_eq!(verdict(Barts, holding(chan, count)), Some(Rule::Literals));
    }
}

#[test]
fn swizzles_are_found_whenever_any_pass_the_checker() {
    let mut random = fastrand::Rng::with_seed(600);
    let mut outcomes = [0; 2];
    for _ in 0..300 {
        let mut source = || match random.u8(..8) {
            0 => kc(0, random.u8(..2), random.u8(..4)),
            1 => Src::new(Sel::Pv, 0),
            _ => r(random.u8(..4), random.u8(..3)),
        };
        let mut alu = |opcode, chan| op(opcode, chan, &[source(), source(), source()]);
        let vector = [alu(Muladd, 0), alu(Add, 1), alu(Mul, 2), alu(Mov, 3)];
        let mut group = with_trans(&vector, Alu { dst: Dst::gpr(9, 0), ..alu(Muladd, 0) });
        let found = find_bank_swizzles(Generation::Evergreen, &group.slots);
        let mut passes = |swizzles: [u8; 5]| {
            group.slots.iter_mut().flatten().zip(swizzles).for_each(|(alu, swizzle)| alu.bank_swizzle = swizzle);
            check_group(Barts, &group).is_ok()
        };
        let mut every = (0..4 * 6 * 6 * 6 * 6).map(|n| [1, 6, 36, 216, 1296].map(|digit: u32| (n / digit % 6) as u8));
        assert!(match found {
            Some(swizzles) => passes(swizzles),
            None => !every.any(passes),
        });
        outcomes[usize::from(found.is_some())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn only_float_operands_take_modifiers() {
    let negating = |op| {
        let negated = Src { neg: true, ..Src::gpr(1, 0) };
        let mut group = Group::default();
        group.slots[0] = Some(Alu::new(op, Dst::gpr(0, 0), &[negated; 2]));
        check_group(Barts, &group).err().map(|error| error.rule)
    };
    assert_eq!([negating(Add), negating(AddInt)], [None, Some(Rule::Unsupported)]);
}
