//! The CPU driver as a target of `tepui compile`.

use tepui_pipe::Isa;

use super::Backend;

#[cfg(feature = "cpu")]
pub fn backend(isa: Isa) -> Result<Box<dyn Backend>, String> {
    use tepui_driver_cpu::Compiled;
    use tepui_ir::{ComputeShader, Shader};

    use super::Output;

    fn output(Compiled { ir, asm, code, stats }: Compiled, isa: Isa) -> Output {
        let counts = [
            ("ir_instructions", stats.ir_instructions),
            ("instructions", stats.instructions),
            ("code_bytes", stats.code_bytes),
            ("pool_bytes", stats.pool_bytes),
            ("spills", stats.spills),
            ("reloads", stats.reloads),
            ("moves", stats.moves),
        ];
        Output { ir, stats: super::table(&counts), machine: (isa != Isa::Interp).then_some((asm, code)) }
    }

    struct Cpu(Isa);

    impl Backend for Cpu {
        fn language(&self) -> tepui_clc::Target {
            tepui_cl::compiler_target(64, true)
        }

        fn shader(&self, shader: Shader) -> Result<Output, String> {
            Ok(output(tepui_driver_cpu::compile(shader, self.0)?, self.0))
        }

        fn kernel(&self, kernel: ComputeShader) -> Result<Output, String> {
            Ok(output(tepui_driver_cpu::compile_kernel(kernel, self.0)?, self.0))
        }
    }

    Ok(Box::new(Cpu(isa)))
}

#[cfg(not(feature = "cpu"))]
pub fn backend(_: Isa) -> Result<Box<dyn Backend>, String> {
    Err("this build has no CPU driver".to_owned())
}
