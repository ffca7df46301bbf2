//! Indices and vertices that the host rewrites, for a device that cannot read them as they are.

use std::ops::Range;

use crate::heap::{gather, zeroed};
use crate::{Context, Draw, Indices, Result, Topology, VertexFormat};

/// A draw's indices. Without any, they count from zero.
pub fn read_indices(context: &mut (impl Context + ?Sized), draw: &Draw<'_>) -> Result<Vec<u32>> {
    let count = draw.count as usize;
    let Some(Indices { buffer, offset, kind, .. }) = draw.indices else { return gather(count, 0..draw.count) };
    let mut bytes = zeroed(count * kind.bytes())?;
    context.read_buffer(buffer, offset, &mut bytes)?;
    gather(count, kind.values(&bytes))
}

/// The same primitives as a list with no restarts, and its topology.
///
/// `provoking` says of the draw, and then of the device, whether a primitive's first vertex provides its flat varyings.
pub fn separate(
    topology: Topology,
    indices: &[u32],
    restart: Option<u32>,
    provoking: [bool; 2],
) -> Result<(Topology, Vec<u32>)> {
    let (corners, mut list) = (topology.whole_primitive().corners(), Vec::new());
    for strip in indices.split(|&index| Some(index) == restart) {
        let count = strip.len() as u32;
        list.try_reserve(topology.primitive_count(count) as usize * corners)?;
        for primitive in 0..topology.primitive_count(count) {
            let mut places = [0; 6];
            if corners > 3 {
                places = topology.corners_with_adjacency(primitive, count);
            } else {
                places[..3].copy_from_slice(&topology.corners(primitive, count));
                let from = if provoking[0] { topology.first_provoking_corner(primitive) } else { corners - 1 };
                let to = if provoking[1] { 0 } else { corners - 1 };
                places[..corners].rotate_left((from + corners - to) % corners);
            }
            list.extend(places[..corners].iter().map(|&place| strip[place as usize]));
        }
    }
    Ok((topology.whole_separated(), list))
}

/// The elements that a draw reads of an array.
pub fn elements_read(context: &mut (impl Context + ?Sized), draw: &Draw<'_>, divisor: u32) -> Result<Range<i64>> {
    let [first, last] = match draw.indices {
        _ if divisor != 0 => return Ok(0..draw.instances.div_ceil(divisor).into()),
        None => [0, draw.count - 1],
        Some(Indices { restart, .. }) => {
            let used = read_indices(context, draw)?.into_iter().filter(|&index| Some(index) != restart);
            used.fold([u32::MAX, 0], |[first, last], index| [first.min(index), last.max(index)])
        }
    };
    let base = i64::from(draw.base_vertex);
    Ok(base + i64::from(first.min(last))..base + i64::from(last) + 1)
}

/// Some elements of an array, packed anew: each aligned to 4 bytes.
pub struct Repacked {
    pub bytes: Vec<u8>,
    /// Of element 0, which may lie before the bytes.
    pub offset: i64,
    pub stride: u32,
    pub format: VertexFormat,
}

impl Repacked {
    /// If it `unpacks`, each becomes the four words that a shader sees.
    pub fn new(
        bytes: &[u8],
        offset: i64,
        stride: u32,
        format: VertexFormat,
        wanted: Range<i64>,
        unpacks: bool,
    ) -> Result<Self> {
        let packed_format = if unpacks { format.unpacked() } else { format };
        let packed_stride = packed_format.bytes().next_multiple_of(4);
        // Wild indices must not cost more than the buffer's size.
        let present = if stride == 0 { 1 } else { (bytes.len() as i64 - offset).max(0) / i64::from(stride) + 1 };
        let first = wanted.start.clamp(0, present - 1);
        let mut packed = zeroed((wanted.end.min(present) - first).max(1) as usize * packed_stride)?;
        for (index, element) in (first..).zip(packed.chunks_exact_mut(packed_stride)) {
            let start = usize::try_from(offset + index * i64::from(stride)).ok();
            match start.and_then(|start| bytes.get(start..start + format.bytes())) {
                Some(stored) if unpacks => element.copy_from_slice(bytemuck::bytes_of(&format.unpack(stored))),
                Some(stored) => element[..stored.len()].copy_from_slice(stored),
                None => {}
            }
        }
        let stride = if stride == 0 { 0 } else { packed_stride as u32 };
        Ok(Self { bytes: packed, offset: -first * i64::from(stride), stride, format: packed_format })
    }
}

/// No array can be bound from before its buffer. Given each one's offset and stride, this is how many vertices later
/// they must all start.
pub fn vertices_to_skip(arrays: impl Iterator<Item = (i64, u32)>) -> i64 {
    let early = arrays.filter(|&(offset, _)| offset < 0);
    early.map(|(offset, stride)| offset.unsigned_abs().div_ceil(stride.into())).max().unwrap_or(0) as i64
}
