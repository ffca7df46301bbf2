//! What piglit's kernels lack, compiled by LLVM too: divergent loops, several wavefronts, and the older generations.

use tepui_r600::{Chip, ExportKind, Generation};
use tepui_r600_llvm::Module;
use tepui_simulator::shader::{Core, Declared, Shader, Tables, TargetView, Wavefront};

const KERNEL: &str = "
kernel void walk(global uint *out) {
    local uint steps[200];
    uint id = get_local_id(0), sum = 0;
    for (uint start = id; start < id + id % 4; start++) {
        for (uint n = start + 1; n != 1; n = n & 1 ? 3 * n + 1 : n / 2) {
            if (n % 7 == 3) break;
            if (n % 5 != 0) sum += n;
        }
        if (sum % 11 == 0) break;
    }
    steps[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = steps[199 - id];
}";

fn walk(id: u32) -> u32 {
    let mut sum = 0;
    for start in id..id + id % 4 {
        let orbit = std::iter::successors(Some(start + 1), |n| Some(if n % 2 == 1 { 3 * n + 1 } else { n / 2 }));
        sum += orbit.take_while(|n| *n != 1 && n % 7 != 3).filter(|n| n % 5 != 0).sum::<u32>();
        if sum % 11 == 0 {
            break;
        }
    }
    sum
}

/// With a generous stack, since LLVM's count of it is not what is under test.
pub fn declared(module: &Module) -> Declared {
    let kernel = &module.kernels[0];
    Declared { gprs: kernel.gprs, stack_entries: 16, lds_bytes: kernel.lds_bytes, ..Declared::default() }
}

pub fn kernel(chip: Chip) -> Module {
    Module::from_opencl(chip.name(), KERNEL.as_bytes(), "").unwrap()
}

pub fn kernel_tables() -> Tables<'static> {
    let mut tables = Tables { memory: vec![0; 800], ..Tables::default() };
    tables.rats.insert(0, TargetView::dwords(0..800));
    tables.constants.insert(0, vec![0; 16]);
    tables
}

#[test]
fn divergent_loops_meet_at_a_barrier() {
    for chip in [Chip::Cedar, Chip::Cypress, Chip::Barts, Chip::Cayman] {
        let module = kernel(chip);
        let shader = Shader::load(chip, &module.kernels[0].code, declared(&module)).unwrap();
        let mut tables = kernel_tables();
        Core::new(1 << 20).dispatch(&shader, [1; 3], [200, 1, 1], &mut tables).unwrap();
        let expected: Vec<_> = (0..200).rev().flat_map(|id| walk(id).to_le_bytes()).collect();
        assert_eq!(tables.memory, expected, "{chip}");
    }
}

/// Exports the cube map coordinates of its input; then a dot product, a cosine and how often x halves to under 1.
const PIXEL_SHADER: &str = "
declare <4 x float> @llvm.r600.cube(<4 x float>)
declare float @llvm.r600.dot4(<4 x float>, <4 x float>)
declare float @llvm.cos.f32(float)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)

define amdgpu_ps void @main(<4 x float> inreg %input) {
entry:
  %x = extractelement <4 x float> %input, i32 0
  br label %loop
loop:
  %value = phi float [%x, %entry], [%half, %loop]
  %before = phi i32 [0, %entry], [%trips, %loop]
  %half = fmul float %value, 0.5
  %trips = add i32 %before, 1
  %again = fcmp ogt float %half, 1.0
  br i1 %again, label %loop, label %done
done:
  %cube = call <4 x float> @llvm.r600.cube(<4 x float> %input)
  %dot = call float @llvm.r600.dot4(<4 x float> %input, <4 x float> %input)
  %cos = call float @llvm.cos.f32(float %x)
  %count = sitofp i32 %trips to float
  %a = insertelement <4 x float> zeroinitializer, float %dot, i32 0
  %b = insertelement <4 x float> %a, float %cos, i32 1
  %c = insertelement <4 x float> %b, float %count, i32 2
  call void @llvm.r600.store.swizzle(<4 x float> %cube, i32 0, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %c, i32 1, i32 0)
  ret void
}";

/// On Cayman, LLVM's exports set a bit that is reserved.
pub const PIXEL_CHIPS: [Chip; 3] = [Chip::R600, Chip::Rv770, Chip::Barts];

pub fn pixel_shader(chip: Chip) -> Module {
    Module::from_ir(chip.name(), PIXEL_SHADER).unwrap()
}

#[test]
fn a_pixel_shader_runs_from_r600_on() {
    // The faces and their coordinates t and s are those of OpenGL's table for cube maps.
    let cases: [([f32; 4], [f32; 4], f32); 6] = [
        ([9.0, 2.0, 3.0, 1.0], [-2.0, -3.0, 18.0, 0.0], 4.0),
        ([-9.0, 2.0, 3.0, 1.0], [-2.0, 3.0, -18.0, 1.0], 1.0),
        ([5.0, 9.0, 3.0, 1.0], [3.0, 5.0, 18.0, 2.0], 3.0),
        ([3.0, -9.0, 4.0, 1.0], [-4.0, 3.0, -18.0, 3.0], 2.0),
        ([1.0, 2.0, 9.0, 1.0], [-2.0, 1.0, 18.0, 4.0], 1.0),
        ([1.0, 2.0, -9.0, 1.0], [-2.0, -1.0, -18.0, 5.0], 1.0),
    ];
    for chip in PIXEL_CHIPS {
        let module = pixel_shader(chip);
        let shader = Shader::load(chip, &module.kernels[0].code, declared(&module)).unwrap();
        let mut waves = [Wavefront::new(&shader, cases.len())];
        for (lane, (input, ..)) in cases.iter().enumerate() {
            (0..).zip(input).for_each(|(channel, value)| waves[0].set(0, channel, lane, value.to_bits()).unwrap());
        }
        Core::new(1000).run(&mut waves, &mut Tables::default()).unwrap();
        for (lane, (input, cube, trips)) in cases.into_iter().enumerate() {
            let export = |target| waves[0].exported(ExportKind::Pixel, target, lane).unwrap();
            let [dot, cosine, count, _] = export(1).map(|word| word.get_float().unwrap());
            assert_eq!(export(0).map(|word| word.get_float().unwrap()), cube, "{chip}");
            assert_eq!((dot, count), (input.iter().map(|value| value * value).sum(), trips), "{chip}");
            // For R600, LLVM scales the result instead of the angle.
            assert!(chip.generation() == Generation::R600 || (cosine - input[0].cos()).abs() < 1e-5, "{chip}");
        }
    }
}
