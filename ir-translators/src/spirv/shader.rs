//! The translator of a vertex, geometry or fragment shader.

use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, ExecutionModel, Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use tepui_ir::{Access, Alu, GeometryShader, InstData, Primitive, Shader, Stage, TextureOp, Type, Val};

use super::core::{Core, core_methods};
use super::{Key, Linked, Scalar, arithmetic};
use crate::translator::{Error, Result, Translator, walk};

/// Something that a module declares or loads once, at its first use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item {
    BuiltIn(StorageClass, BuiltIn),
    Input(usize),
    /// The value at a location, for one corner if it is a geometry shader's.
    Loaded(usize, u8),
    Output(usize),
    UniformBuffer(u32),
    Texture(u32),
}

pub(super) struct ShaderTranslator<'a> {
    pub core: Core<'a>,
    pub program: &'a Linked,
    pub shader: &'a Shader,
    pub key: &'a Key,
    items: FxHashMap<Item, Word>,
}

pub(super) fn translate(program: &Linked, shader: &Shader, key: &Key) -> Result<Vec<u32>> {
    let function = shader.module.main();
    let mut this =
        ShaderTranslator { core: Core::new(&shader.module), program, shader, key, items: Default::default() };
    for (&input, &param) in shader.inputs.iter().zip(&function.params) {
        let id = this.input(input, function.ty(param))?;
        this.core.define(param, id);
    }
    walk(&mut this, function, &function.body)?;
    let model = match (shader.stage, &program.geometry) {
        (Stage::Vertex, _) => {
            this.write_vertex(&function.body.args, 0);
            ExecutionModel::Vertex
        }
        (Stage::Geometry, Some(geometry)) => {
            this.describe_geometry(geometry);
            ExecutionModel::Geometry
        }
        (Stage::Fragment, _) => {
            this.core.w.mode(ExecutionMode::OriginUpperLeft, &[]);
            this.write_fragment(&function.body.args);
            ExecutionModel::Fragment
        }
        (stage, _) => return Err(Error::unsupported(format!("{stage:?} shaders").to_lowercase())),
    };
    if shader.stage != Stage::Fragment {
        this.complete_outputs();
    }
    Ok(this.core.w.finish(model))
}

impl ShaderTranslator<'_> {
    pub fn once(&mut self, item: Item, make: impl FnOnce(&mut Self) -> Word) -> Word {
        self.items.get(&item).copied().unwrap_or_else(|| {
            let id = make(self);
            self.items.insert(item, id);
            id
        })
    }

    pub fn scalar_type(&mut self, scalar: Scalar) -> Word {
        match scalar {
            Scalar::Float => self.core.w.ty(Type::F32),
            Scalar::Uint => self.core.w.ty(Type::I32),
            Scalar::Sint => self.core.w.signed(),
        }
    }

    fn describe_geometry(&mut self, geometry: &GeometryShader) {
        let input = match geometry.input {
            Primitive::Point => ExecutionMode::InputPoints,
            Primitive::Line => ExecutionMode::InputLines,
            Primitive::Triangle => ExecutionMode::Triangles,
            Primitive::LineWithAdjacency => ExecutionMode::InputLinesAdjacency,
            Primitive::TriangleWithAdjacency => ExecutionMode::InputTrianglesAdjacency,
        };
        let output = match geometry.output {
            Primitive::Point => ExecutionMode::OutputPoints,
            Primitive::Line => ExecutionMode::OutputLineStrip,
            _ => ExecutionMode::OutputTriangleStrip,
        };
        let w = &mut self.core.w;
        w.require(Capability::Geometry);
        w.mode(input, &[]);
        w.mode(output, &[]);
        w.mode(ExecutionMode::OutputVertices, &[geometry.max_vertices.max(1)]);
        w.mode(ExecutionMode::Invocations, &[geometry.invocations]);
    }

    /// A device need not have streams, so the first is not named.
    fn on_stream(&mut self, stream: u8, [first, named]: [Op; 2]) -> Result {
        let w = &mut self.core.w;
        if stream == 0 {
            w.effect(first, &[]);
        } else {
            w.require(Capability::GeometryStreams);
            let stream = w.uint(stream.into());
            w.effect(named, &[stream]);
        }
        Ok(())
    }
}

impl Translator for ShaderTranslator<'_> {
    type Features = ();

    fn expand<'b>((): (), op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
        arithmetic::expand(op, to, args)
    }

    core_methods!();

    fn fence(&mut self) -> Result {
        Err(Error::unsupported("`fence` in a shader"))
    }

    fn load_uniform_buffer(&mut self, access: Access, inst: &InstData) -> Result {
        self.load_uniforms(access, inst);
        Ok(())
    }

    fn texture(&mut self, op: TextureOp, inst: &InstData) -> Result {
        self.look_up(op, inst)
    }

    fn derivative(&mut self, inst: &InstData) -> Result {
        let op = if inst.op == tepui_ir::Op::DerivativeX { Op::DPdx } else { Op::DPdy };
        let args = self.core.ids(&inst.args);
        let slope = self.core.w.scalar(op, Type::F32, &args);
        self.core.define(inst.result(), slope);
        Ok(())
    }

    fn discard(&mut self, inst: &InstData) -> Result {
        let condition = self.core.id(inst.args[0]);
        self.core.w.require(Capability::DemoteToHelperInvocation);
        self.core.only_if(condition, |core| core.w.effect(Op::DemoteToHelperInvocation, &[]));
        Ok(())
    }

    fn emit(&mut self, stream: u8, inst: &InstData) -> Result {
        self.write_vertex(&inst.args, stream);
        self.on_stream(stream, [Op::EmitVertex, Op::EmitStreamVertex])
    }

    fn end_strip(&mut self, stream: u8, _: &InstData) -> Result {
        self.on_stream(stream, [Op::EndPrimitive, Op::EndStreamPrimitive])
    }
}
