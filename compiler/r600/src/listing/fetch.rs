//! Lists the instructions of fetch clauses.

use std::fmt::{Display, Formatter, Result};

use super::{channel, flags, numbers, register};
use crate::{Fetch, Format, Gds, MemRead, Tex, Vtx, VtxOp};

impl Display for Fetch {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{:15} ", self.name())?;
        match self {
            Self::Tex(fetch) => texture(f, fetch),
            Self::Vtx(fetch) => vertex(f, fetch),
            Self::Mem(fetch) => memory(f, fetch),
            Self::Gds(fetch) => gds(f, fetch),
        }
    }
}

fn texture(f: &mut Formatter, tex: &Tex) -> Result {
    write!(f, "{}, {}", tex.dst, tex.src)?;
    write!(f, " RESOURCE:{}{} SAMPLER:{}{}", tex.resource, tex.resource_index, tex.sampler, tex.sampler_index)?;
    if tex.normalized != [true; 4] {
        write!(
            f,
            " COORDS:{}",
            String::from_iter(tex.normalized.map(|normalized| if normalized { 'N' } else { 'U' }))
        )?;
    }
    if let [x, y, z] = tex.offset
        && x | y | z != 0
    {
        write!(f, " OFFSET:{x},{y},{z}")?;
    }
    numbers(f, &[("LOD_BIAS", tex.lod_bias.into()), ("MOD", tex.modifier.into())])?;
    flags(f, &[(tex.whole_quad, "WHOLE_QUAD"), (tex.alt_const, "ALT_CONST")])
}

fn format(f: &mut Formatter, format: &Format) -> Result {
    write!(f, " FORMAT:{:#x} {}", format.data, ["NORM", "INT", "SCALED"][format.number as usize])?;
    flags(f, &[(format.signed, "SIGNED"), (format.no_zero, "NO_ZERO")])
}

fn vertex(f: &mut Formatter, vtx: &Vtx) -> Result {
    write!(f, "{}, {}.{}", vtx.dst, register(vtx.src_gpr, vtx.src_rel), channel(vtx.src_chan))?;
    write!(f, " BUFFER:{}{}", vtx.buffer, vtx.buffer_index)?;
    f.write_str([" VERTEX", " INSTANCE", ""][vtx.fetch_type as usize])?;
    numbers(f, &[("OFFSET", vtx.offset.into())])?;
    if !vtx.use_const_fields {
        format(f, &vtx.format)?;
    }
    if vtx.op == VtxOp::Semantic {
        write!(f, " SEMANTIC:{}", vtx.dst.gpr | u8::from(vtx.dst.rel) << 7)?;
    }
    numbers(f, &[("ENDIAN_SWAP", vtx.format.endian_swap.into()), ("MEGA_COUNT", vtx.mega_fetch_count.into())])?;
    numbers(f, &[("STRUCTURED", vtx.structured_read.into()), ("SRC_Y", vtx.src_chan_y.into())])?;
    flags(f, &[(vtx.mega_fetch, "MEGA"), (vtx.no_stride, "NO_STRIDE"), (vtx.lds_request, "LDS")])?;
    flags(f, &[(vtx.coalesced, "COALESCED"), (vtx.whole_quad, "WHOLE_QUAD"), (vtx.alt_const, "ALT_CONST")])
}

fn memory(f: &mut Formatter, read: &MemRead) -> Result {
    write!(f, "{}, {}", read.dst, read.array_base)?;
    if read.indexed {
        write!(f, ", {}.{}", register(read.src_gpr, read.src_rel), channel(read.src_chan))?;
    }
    format(f, &read.format)?;
    numbers(f, &[("ELEM_SIZE", read.elem_size.into()), ("ARRAY_SIZE", read.array_size.into())])?;
    numbers(f, &[("BURST", read.burst.into()), ("ENDIAN_SWAP", read.format.endian_swap.into())])?;
    flags(f, &[(read.uncached, "UNCACHED"), (read.whole_quad, "WHOLE_QUAD")])
}

fn gds(f: &mut Formatter, gds: &Gds) -> Result {
    let mut src = gds.src;
    src.select[3] = crate::Select::Mask;
    write!(f, "{}, {src} UAV:{}{}", gds.dst, gds.uav, gds.uav_index)?;
    numbers(f, &[("SRC_GPR2", gds.src_gpr2.into())])?;
    flags(f, &[(gds.alloc_consume, "ALLOC_CONSUME"), (gds.broadcast_first, "BROADCAST_FIRST")])
}
