//! What only vertex and pixel shaders do.

use tepui_r600::*;
use tepui_simulator::shader::{BufferView, Core, Shader, Tables, Word};

use crate::assemble::*;

fn floats(words: [Word; 4]) -> [f32; 4] {
    words.map(|word| word.get_float().unwrap())
}

#[test]
fn a_fetch_shader_converts_attributes() {
    let cases = [
        (0x1a, NumFormat::Norm, false, [0, 51, 255, 102], [0.0, 0.2, 1.0, 0.4]),
        (0x0f, NumFormat::Norm, true, [0, 0x80, 0xff, 0x7f], [-1.0, 1.0, 0.0, 1.0]),
        (0x10, NumFormat::Scaled, false, [0, 0x3c, 0, 0xc0], [1.0, -2.0, 0.0, 1.0]),
        (0x19, NumFormat::Scaled, true, [0xff, 0x0b, 0x30, 0x80], [-1.0, 2.0, 3.0, -2.0]),
    ];
    for chip in CHIPS {
        for (data, number, signed, bytes, expected) in cases {
            let format = Format { data, number, signed, ..Format::default() };
            let vtx = Vtx { dst: Swizzled::new(1, Select::XYZW), offset: 4, format, ..Vtx::default() };
            let fetch_shader = Program::new(chip, vec![fetch(chip, Fetch::Vtx(vtx)), flow(FlowOp::Return, 0, 0)]);
            let mut shader = Shader::load(chip, &assemble(chip, vec![flow(FlowOp::CallFs, 0, 0)]), DECLARED).unwrap();
            shader.set_fetch_shader(&encode(&fetch_shader).unwrap()).unwrap();

            let mut tables = Tables { memory: vec![0; 64 * 8], ..Tables::default() };
            tables.memory[3 * 8 + 4..][..4].copy_from_slice(&bytes);
            tables.vertex_buffers.insert(0, BufferView::new(0..64 * 8, 8));
            let (mut core, mut waves) = (Core::new(100), [numbered(&shader)]);
            core.run(&mut waves, &mut tables).unwrap();
            assert_eq!(floats(waves[0].exported(ExportKind::Pixel, 0, 3).unwrap()), expected);
            assert_eq!((core.statistics.fetches, core.statistics.groups), (1, 0));
        }
    }
}

#[test]
fn varyings_are_interpolated() {
    for chip in [Chip::Barts, Chip::Cayman] {
        let half = |op, written: u8| {
            vector(chip, |c| {
                let dst = if c / 2 == written { Dst::gpr(1, c) } else { Dst::masked(c) };
                Alu::new(op, dst, &[r(2, 1 - c % 2), Src::new(Sel::Param(0), 0)])
            })
        };
        let [i, j] = [(0, 0.5f32), (1, 0.25)].map(|(channel, weight)| mov(chip, 2, channel, Literal(weight.to_bits())));
        let program = vec![alu([i, j, half(AluOp::InterpZw, 1), half(AluOp::InterpXy, 0)])];
        let parameter = [[1.0, 2.0, 3.0, 4.0], [2.0, 0.0, 20.0, 0.0], [0.0, 8.0, 0.0, 80.0]];
        let parameters = vec![parameter.map(|vector| vector.map(f32::to_bits))];
        let results = run_with(chip, program, &mut Tables { parameters, ..Tables::default() }).unwrap();
        assert_eq!(floats(results[0]), [2.0, 4.0, 13.0, 24.0]);
    }
}

#[test]
fn the_sampler_gets_gradients_across_the_quad() {
    for chip in CHIPS {
        let coordinate = op(chip, AluOp::IntToFlt, Dst::gpr(2, 0), &[Source(LANE)]);
        let (src, dst) = (Swizzled::new(2, Select::XYZW), Swizzled::new(1, Select::XYZW));
        let program = vec![alu([coordinate]), fetch(chip, Fetch::Tex(Tex { src, dst, ..Tex::default() }))];
        let mut tables = Tables::default();
        tables.sampler.replace(Box::new(|fetch| {
            Ok([fetch.coordinates[0].get()?, fetch.gradients[0][0].get()?, fetch.gradients[1][0].get()?, 0])
        }));
        assert_eq!(floats(run_with(chip, program, &mut tables).unwrap()[7]), [7.0, 1.0, 2.0, 0.0]);
    }
}

#[test]
fn whole_quads_wake_their_inactive_lanes() {
    for chip in CHIPS {
        let program = vec![
            clause(
                AluClauseOp::PushBefore,
                [mov(chip, 1, 0, Literal(0)), test(chip, AluOp::PredSeteInt, Source(LANE), Literal(6))],
            ),
            Cf { whole_quad_mode: true, ..alu([count(chip, 1)]) },
            clause(AluClauseOp::PopAfter, [count(chip, 2)]),
        ];
        expect(chip, program, |lane| u32::from(lane / 4 == 1) + 2 * u32::from(lane == 6));
    }
}

#[test]
fn killed_pixels_and_helpers_run_on_but_not_in_valid_pixel_mode() {
    for chip in CHIPS {
        let kill = op(chip, AluOp::KilleInt, Dst::masked(0), &[Source(LANE), Literal(2)]);
        let program = vec![
            alu([mov(chip, 1, 0, Literal(0)), kill]),
            Cf { valid_pixel_mode: true, ..load_dword(chip, LANE) },
            alu([count(chip, 1)]),
        ];
        let shader = Shader::load(chip, &assemble(chip, program), DECLARED).unwrap();
        let mut tables = Tables { memory: vec![10, 0, 0, 0], ..Tables::default() };
        tables.buffers.insert(0, BufferView::new(0..4, 0));
        let mut waves = [numbered(&shader)];
        waves[0].set_coverage(0b1110);
        Core::new(100).run(&mut waves, &mut tables).unwrap();
        assert_eq!(waves[0].valid(), 0b1010);
        let results = [0, 1, 2, 3].map(|lane| waves[0].exported(ExportKind::Pixel, 0, lane).unwrap()[0].get().unwrap());
        assert_eq!(results, [1, 11, 1, 11]);
    }
}
