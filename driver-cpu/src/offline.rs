//! Compiles one shader outside any context, for people who want to see its code.

use tepui_ir::{ComputeShader, Module, Op, Shader, Stage};
use tepui_pipe::{Filter, Format, Isa, ProgramDesc, TargetBlend, VertexFormat, float_mode};

use tepui_translators::Target;

use crate::codegen::fragment::{self, ColorKey, FragmentKey};
use crate::codegen::vertex::{self, AttributeKey, VertexKey};
use crate::codegen::{SamplerKey, compute};
use crate::compute::Prepared;
use crate::device::target_of;
use crate::program::Stages;

pub struct Compiled {
    /// The shader alone, optimised.
    pub ir: String,
    /// This and the rest describe its whole stage.
    pub asm: String,
    pub code: Vec<u8>,
    pub stats: tepui_translators::Stats,
}

/// The stage is built for a typical state: attributes of four floats, bilinear RGBA8 textures, RGBA8
/// targets, and no tests or blending.
pub fn compile(shader: Shader, isa: Isa) -> Result<Compiled, String> {
    let _mode = float_mode::Guard::new();
    let (stage, target) = (shader.stage, target_of(isa));
    let mut alone = shader.clone();
    tepui_opt::optimize_shader(&mut alone).map_err(|error| error.0)?;
    let stages = Stages::new(ProgramDesc::around(shader)?).map_err(|error| error.to_string())?;
    let module = if stage == Stage::Vertex {
        let format = VertexFormat::floats(4);
        let attributes = stages.locations.iter().map(|_| AttributeKey::PerVertex(format)).collect();
        vertex::build(
            &stages,
            &VertexKey { attributes, samplers: samplers(&alone).into(), ..VertexKey::default() },
            target.lanes(),
        )
    } else {
        let written = if stages.color_targets == u32::MAX { 1 } else { stages.color_targets };
        let blend = TargetBlend { functions: None, logic_op: None, write_mask: 0xf };
        let colors = (0..32).filter(|target| written >> target & 1 != 0).map(|target| ColorKey {
            target,
            format: Format::Rgba8Unorm,
            blend,
        });
        let key = FragmentKey {
            colors: colors.collect(),
            samplers: samplers(&alone).into(),
            samples: 1,
            ..FragmentKey::default()
        };
        fragment::build(&stages, &key, target.lanes())
    };
    translate(&alone.module, module, target)
}

/// The kernel is built for a typical dispatch, with all its accesses checked: one row of groups of 64, and
/// 2D RGBA8 images.
pub fn compile_kernel(shader: ComputeShader, isa: Isa) -> Result<Compiled, String> {
    let (_mode, target) = (float_mode::Guard::new(), target_of(isa));
    let kernel = Prepared::new(shader).map_err(|error| error.to_string())?;
    let images = std::iter::repeat_n((Format::Rgba8Unorm, 2), 16).collect();
    let key = compute::Key::of_range(&kernel, [1024, 1, 1], [64, 1, 1], target.lanes(), 1);
    let built = compute::build(&kernel, &compute::Key { images, ..key }, &[], target);
    translate(&kernel.shader.module, built.module, built.target)
}

fn translate(alone: &Module, mut module: Module, target: Target) -> Result<Compiled, String> {
    tepui_opt::finish(&mut module);
    let kernel = tepui_translators::compile(&module, target).map_err(|error| error.to_string())?;
    Ok(Compiled {
        ir: alone.to_string(),
        // A dump of the interpreter's steps is no assembly, and grows with the cube of their nesting.
        asm: if kernel.code().is_empty() { String::new() } else { kernel.listing() },
        code: kernel.code().to_vec(),
        stats: kernel.stats(),
    })
}

fn samplers(shader: &Shader) -> Vec<Option<SamplerKey>> {
    let (function, mut keys) = (shader.module.main(), Vec::new());
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Texture(op) = inst.op {
            let slot = function.constant_of(inst.args[0]).unwrap_or(0).min(u64::BITS.into()) as usize;
            keys.resize(keys.len().max(slot + 1), None);
            keys[slot] = Some(SamplerKey::plain(Format::Rgba8Unorm, SamplerKey::kind_for(op), Filter::Linear));
        }
    });
    keys
}
