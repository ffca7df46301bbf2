//! What a vertex shader hands to the clipper and to the parameter cache.

use tepui_r600::ExportKind;
use tepui_r600::registers::*;

use super::require;
use crate::card::{Fault, Registers};
use crate::shader::{Wavefront, Word};

const FIRST_POSITION: u16 = 60;

pub struct Vertex {
    pub position: [f32; 4],
    pub point_size: Option<f32>,
    /// Whether the edge that starts here is drawn when a polygon is outlined.
    pub edge: bool,
    pub layer: u32,
    pub viewport: u32,
    /// For clipping and culling.
    pub distances: [f32; 8],
    pub parameters: Vec<[u32; 4]>,
}

pub struct ExportLayout {
    /// Whether the position, the vector of single values and the two of distances are exported. Those that are follow
    /// one another.
    vectors: [bool; 4],
    /// Which of the single values count: the point's size, the edge flag, the layer and the viewport.
    singles: [bool; 4],
    parameters: u16,
}

impl ExportLayout {
    pub fn new(registers: &Registers) -> Result<Self, Fault> {
        use PA_CL_VS_OUT_CNTL::*;
        require(registers, &[(USE_VTX_KILL_FLAG, 0), (SPI_VS_OUT_CONFIG::VS_PER_COMPONENT, 0)])?;
        let control = registers.get(PA_CL_VS_OUT_CNTL)?;
        let flag = |field: Field| field.of(registers.generation(), control) != 0;
        let singles = [USE_VTX_POINT_SIZE, USE_VTX_EDGE_FLAG, USE_VTX_RENDER_TARGET_INDX, USE_VTX_VIEWPORT_INDX];
        Ok(Self {
            vectors: [true, flag(VS_OUT_MISC_VEC_ENA), flag(VS_OUT_CCDIST0_VEC_ENA), flag(VS_OUT_CCDIST1_VEC_ENA)],
            singles: singles.map(|field| flag(field) && flag(VS_OUT_MISC_VEC_ENA)),
            parameters: registers.get(SPI_VS_OUT_CONFIG::VS_EXPORT_COUNT)? as u16 + 1,
        })
    }

    /// Outputs that the shader did not compute are garbage, as the APIs allow.
    pub fn read(&self, wave: &Wavefront, lane: usize) -> Result<Vertex, Fault> {
        let bits = |kind, target| wave.exported(kind, target, lane).map(|words| words.map(Word::or_garbage));
        let mut vectors = [[0; 4]; 4];
        let exported = vectors.iter_mut().zip(self.vectors).filter(|(_, exported)| *exported);
        for (target, (vector, _)) in (FIRST_POSITION..).zip(exported) {
            *vector = bits(ExportKind::Position, target).ok_or_else(|| {
                Fault::hang(format_args!("PA_CL_VS_OUT_CNTL awaits position {target}, which is not exported"))
            })?;
        }
        let single = |channel: usize| self.singles[channel].then_some(vectors[1][channel]);
        Ok(Vertex {
            position: vectors[0].map(f32::from_bits),
            point_size: single(0).map(f32::from_bits),
            edge: single(1) != Some(0),
            layer: single(2).unwrap_or(0),
            viewport: single(3).unwrap_or(0),
            distances: std::array::from_fn(|index| f32::from_bits(vectors[2 + index / 4][index % 4])),
            parameters: (0..self.parameters).map(|index| bits(ExportKind::Param, index).unwrap_or([0; 4])).collect(),
        })
    }
}
