//! A linked program: its code in the card's reach, and the packets that select it.

mod fetch;
mod preamble;
mod registers;
mod signature;

use std::any::Any;
use std::sync::OnceLock;

pub use fetch::FetchKey;
pub use preamble::Preamble;
pub use signature::Signature;
use tepui_ir::{Output, Primitive};
use tepui_pipe::{self as pipe, Error, MAX_COLOR_TARGETS, ProgramDesc, ProgramRef, Result, float_mode};
use tepui_translators::r600::{
    AttributePlace, Bindings, CompiledShader, FragmentShader, Linked, Options, VertexShader, link,
};

use crate::device::Shared;
use crate::emit::Packed;

use crate::stage::Stage;

/// What one stage needs bound.
pub struct Needs {
    pub stage: Stage,
    pub bindings: Bindings,
    pub preamble: Option<Preamble>,
}

impl Needs {
    fn new(stage: Stage, mut bindings: Bindings) -> Self {
        Self { stage, preamble: bindings.preamble.take().as_ref().map(Preamble::new), bindings }
    }
}

/// The state that changes a pixel shader's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PixelKey {
    pub color_targets: u8,
    pub alpha_to_one: bool,
}

impl PixelKey {
    pub const USUAL: Self = Self { color_targets: 1, alpha_to_one: false };

    fn index(self) -> usize {
        2 * usize::from(self.color_targets - 1) + usize::from(self.alpha_to_one)
    }
}

pub struct PixelVariant {
    pub signature: Signature,
    pub packed: Packed,
    pub needs: Needs,
    pub interface: FragmentShader,
    /// For the pixel, vertex, geometry and export stages, as are the vectors of scratch memory for each thread.
    pub gpr_shares: [u32; 4],
    pub scratch: [u32; 4],
}

pub struct Program {
    linked: Linked,
    broadcasts: bool,
    /// Selects the stages before the pixel shader, whose needs these are.
    pub packed: Packed,
    pub needs: Vec<Needs>,
    pub attributes: Vec<AttributePlace>,
    pub fetch_shaders: fetch::FetchShaders,
    /// Of whichever shader feeds the rasteriser.
    pub exporter: VertexShader,
    /// What a geometry shader makes.
    pub amplifies_to: Option<Primitive>,
    /// How many times in a row each primitive must be drawn.
    pub repeats: u32,
    /// `VGT_GS_MODE` and `VGT_PRIMITIVEID_EN`.
    pub grouper_mode: [u32; 2],
    pub capture_strides: Vec<u32>,
    /// By hardware stage, as in a variant.
    gprs: [u32; 4],
    scratch: [u32; 4],
    variants: [OnceLock<Box<PixelVariant>>; 2 * MAX_COLOR_TARGETS],
}

impl Program {
    pub fn new(shared: &Shared, desc: ProgramDesc) -> Result<Self> {
        Self::with_options(shared, desc, Options::new(shared.hardware.chip))
    }

    /// The options hold only while no state calls for another variant.
    pub fn with_options(shared: &Shared, desc: ProgramDesc, options: Options) -> Result<Self> {
        let ProgramDesc { vertex, geometry, fragment, captures, capture_strides } = desc;
        let broadcasts = fragment.outputs.iter().any(|output| matches!(output, Output::BroadcastColor(_)));
        let linked = link(vertex, geometry, fragment, &captures).map_err(compile_error)?;
        let compiled = linked.compile(options).map_err(compile_error)?;
        let geometry = compiled.geometry.as_ref().map(|geometry| &geometry.shader);
        let export = geometry.map(|_| &compiled.vertex.binary);
        let binaries = [None, Some(&compiled.exporter().binary), geometry.map(|shader| &shader.binary), export];
        let needs = [
            Some((Stage::Vertex, &compiled.vertex.bindings)),
            geometry.map(|shader| (Stage::Geometry, &shader.bindings)),
        ];
        let program = Self {
            packed: registers::pack_geometry(shared, &compiled)?,
            needs: needs.into_iter().flatten().map(|(stage, bindings)| Needs::new(stage, bindings.clone())).collect(),
            attributes: compiled.vertex.interface.attributes.clone(),
            fetch_shaders: fetch::FetchShaders::default(),
            grouper_mode: registers::grouper_mode(shared, &compiled),
            exporter: compiled.exporter().interface.clone(),
            amplifies_to: geometry.map(|shader| shader.interface.output),
            repeats: geometry.map_or(1, |shader| shader.interface.repeats),
            gprs: binaries.map(|binary| binary.map_or(0, |binary| binary.gprs)),
            scratch: binaries.map(|binary| binary.map_or(0, |binary| binary.scratch_vec4s)),
            variants: Default::default(),
            linked,
            broadcasts,
            capture_strides,
        };
        let usual = program.make_variant(shared, compiled.fragment)?;
        program.variants[PixelKey::USUAL.index()].get_or_init(|| usual);
        Ok(program)
    }

    #[inline]
    pub fn of(program: &ProgramRef) -> &Self {
        (&**program as &dyn Any).downcast_ref().expect("the program is of this device")
    }

    #[inline]
    pub fn variant(&self, shared: &Shared, mut key: PixelKey) -> Result<&PixelVariant> {
        if !self.broadcasts {
            key.color_targets = PixelKey::USUAL.color_targets;
        }
        self.variants[key.index()].get().map_or_else(|| self.add_variant(shared, key), |variant| Ok(variant))
    }

    #[cold]
    fn add_variant(&self, shared: &Shared, key: PixelKey) -> Result<&PixelVariant> {
        let (_mode, PixelKey { color_targets, alpha_to_one }) = (float_mode::Guard::new(), key);
        let options = Options { color_targets, alpha_to_one, ..Options::new(shared.hardware.chip) };
        let variant = self.make_variant(shared, self.linked.compile_fragment(options).map_err(compile_error)?)?;
        Ok(self.variants[key.index()].get_or_init(|| variant))
    }

    fn make_variant(&self, shared: &Shared, shader: CompiledShader<FragmentShader>) -> Result<Box<PixelVariant>> {
        let with_pixel = |[_, vertex, geometry, export]: [u32; 4], pixel| [pixel, vertex, geometry, export];
        Ok(Box::new(PixelVariant {
            signature: Signature::new(self, &shader),
            packed: registers::pack_pixel(shared, &shader)?,
            gpr_shares: share_gprs(shared, with_pixel(self.gprs, shader.binary.gprs))?,
            scratch: with_pixel(self.scratch, shader.binary.scratch_vec4s),
            needs: Needs::new(Stage::Pixel, shader.bindings),
            interface: shader.interface,
        }))
    }
}

impl pipe::Program for Program {}

/// The usual shares if they suffice. Otherwise the pixel stage gets all that the others leave.
fn share_gprs(shared: &Shared, mut needed: [u32; 4]) -> Result<[u32; 4]> {
    let usual = shared.hardware.shares().gprs;
    if shared.hardware.is_evergreen() || needed.iter().zip(usual).all(|(&needed, usual)| needed <= usual) {
        return Ok(usual);
    }
    let (total, wanted) = (usual.iter().sum::<u32>(), needed.iter().sum::<u32>());
    let chip = shared.hardware.chip;
    let too_many = || Error::Compile(format!("the shaders need {wanted} registers together, and {chip} has {total}"));
    needed[0] += total.checked_sub(wanted).ok_or_else(too_many)?;
    Ok(needed)
}

pub fn compile_error(error: tepui_translators::Error) -> Error {
    Error::Compile(error.to_string())
}
