//! Scratch memory, the values that atomics return, and images.

use tepui_r600::*;
use tepui_simulator::shader::{BufferView, Fault, Tables, TargetView};

use crate::assemble::*;

/// Spills R0 and reads it back into R1.
fn spill(chip: Chip, waits: bool) -> Vec<Cf> {
    let is_r600 = chip.generation() == Generation::R600;
    let scratch = |gpr, ack| {
        let access = Access { gpr, mask: 0xf, ack, elem_size: 3, ..Access::default() };
        Cf::from(MemWrite { op: MemWriteOp::Scratch, array_base: 2, access })
    };
    if is_r600 {
        return vec![scratch(0, false), scratch(1, true)];
    }
    let read = MemRead { dst: Swizzled::new(1, Select::XYZW), array_base: 2, elem_size: 3, ..MemRead::default() };
    vec![scratch(0, true), flow(if waits { FlowOp::WaitAck } else { FlowOp::Nop }, 0, 0), fetch(chip, Fetch::Mem(read))]
}

#[test]
fn scratch_is_each_threads_own() {
    for chip in CHIPS {
        expect(chip, spill(chip, true), |lane| lane);
    }
}

#[test]
fn scratch_is_not_read_before_the_write_has_landed() {
    for &chip in &CHIPS[1..] {
        assert_eq!(refusal(chip, spill(chip, false), &mut Tables::default()), Fault::Unacknowledged);
    }
}

#[test]
fn atomics_return_old_values_once_awaited() {
    for chip in [Chip::Cedar, Chip::Cayman] {
        for wait in [FlowOp::WaitAck, FlowOp::Nop] {
            let mut tables = Tables::default();
            let (counter, returns) = (tables.allocate(&[100, 0, 0, 0]), tables.allocate(&[0; 256]));
            tables.buffers.insert(0, BufferView::new(returns.clone(), 4));
            tables.rats.insert(0, TargetView { returns, ..TargetView::dwords(counter) });
            let program = vec![
                alu([mov(chip, 1, 0, Literal(2)), mov(chip, 1, 1, Source(LANE)), mov(chip, 2, 0, Literal(0))]),
                rat(RatOp::AddRtn, 2),
                flow(wait, 0, 0),
                load_dword(chip, LANE),
            ];
            expect_with(chip, program, &mut tables, |lane| if wait == FlowOp::WaitAck { 100 + 2 * lane } else { 0 });
            assert_eq!(usize::from(tables.memory[0]), 100 + 2 * chip.wavefront_size());
        }
    }
}

#[test]
fn typed_stores_encode_pixels() {
    let chip = Chip::Barts;
    let mut tables = Tables::default();
    let bytes = tables.allocate(&[0; 128]);
    tables.rats.insert(0, TargetView { bytes, format: tepui_pipe::Format::R8Unorm, size: vec![64, 2], returns: 0..0 });
    let program =
        vec![alu([mov(chip, 1, 0, Literal(0.2f32.to_bits())), mov(chip, 0, 1, Literal(1))]), rat(RatOp::StoreTyped, 0)];
    run_with(chip, program, &mut tables).unwrap();
    assert_eq!(tables.memory, [[0; 64], [51; 64]].concat());
}
