//! Fetch clauses, and the vertex fetches in them.

use tepui_r600::{Fetch, FetchClause, FetchClauseOp, FetchType, Vtx, VtxOp};

use super::run::Runner;
use super::texture::SamplerState;
use super::vertex_format::VertexFormat;
use super::word::{MAX_LANES, each};
use super::{BufferFetch, Fault, Lanes, Word};

impl Runner<'_, '_> {
    pub fn fetch_clause(&mut self, clause: &FetchClause, lanes: Lanes, first_word: usize) -> Result<(), Fault> {
        if matches!(clause.op, FetchClauseOp::TexAck | FetchClauseOp::VtxAck | FetchClauseOp::VtxTcAck) {
            self.await_writes()?;
        }
        let mut state = SamplerState::default();
        let quads = self.whole_quads(lanes);
        let lanes_for = |whole_quad| if whole_quad { quads } else { lanes };
        for (index, fetch) in clause.fetches.iter().enumerate() {
            self.word = first_word + 2 * index;
            self.core.statistics.fetches += 1;
            self.core.check_budget()?;
            match fetch {
                _ if lanes == 0 => {}
                Fetch::Tex(tex) => self.texture_fetch(tex, lanes_for(tex.whole_quad), &mut state)?,
                Fetch::Vtx(vtx) => self.vertex_fetch(vtx, lanes_for(vtx.whole_quad), clause.op)?,
                Fetch::Mem(read) => self.read_scratch(read, lanes_for(read.whole_quad))?,
                Fetch::Gds(gds) => self.access_gds(gds, lanes)?,
            }
        }
        Ok(())
    }

    pub fn fetch_index(&self, gpr: u8, relative: bool, channel: u8, lane: usize) -> Result<u32, Fault> {
        self.wave.vector(self.wave.loop_relative(gpr, relative, 0)?, lane)[usize::from(channel)].get()
    }

    fn vertex_fetch(&mut self, vtx: &Vtx, lanes: Lanes, clause: FetchClauseOp) -> Result<(), Fault> {
        if vtx.op == VtxOp::Semantic || vtx.structured_read != 0 || vtx.lds_request {
            return Err(Fault::not_modelled("vertex fetches by semantic, of structures or into local memory"));
        }
        let resource = self.wave.indexed(vtx.buffer, vtx.buffer_index)?;
        let base = if vtx.fetch_type == FetchType::NoIndexOffset { 0 } else { self.bus.index_base(vtx.fetch_type)? };
        let buffer = self.bus.buffer(resource, self.in_fetch_shader)?;
        let wave = &mut *self.wave;
        if vtx.op == VtxOp::GetBufferResinfo {
            let value = [buffer.bytes.len() as u32 / buffer.stride.max(1), 0, 0, 0].map(Word::new);
            return each(lanes).try_for_each(|lane| wave.write_swizzled(vtx.dst, lane, value, Word::new(1)));
        }

        let format = VertexFormat::new(if vtx.use_const_fields { buffer.format } else { vtx.format })?;
        let stride = if vtx.no_stride { 0 } else { buffer.stride };
        let source = wave.loop_relative(vtx.src_gpr, vtx.src_rel, 0)?;
        let (mut addresses, mut count) = ([0; MAX_LANES], 0);
        for lane in each(lanes) {
            let index = wave.vector(source, lane)[usize::from(vtx.src_chan)].get()?.wrapping_add(base);
            let address = index.wrapping_mul(stride).wrapping_add(vtx.offset.into());
            if !address.is_multiple_of(format.alignment()) && !self.core.allow_unaligned_fetches {
                return Err(Fault::Unaligned(address));
            }
            let mut value = match buffer.bytes.get(address as usize..address as usize + format.bytes()) {
                Some(bytes) => {
                    addresses[count] = address;
                    count += 1;
                    format.decode(bytes)
                }
                None => self.core.out_of_bounds("the buffer", address).map(|()| [0; 4])?,
            };
            if vtx.use_const_fields {
                let [x, y, z, w] = value;
                value = buffer.swizzle.map(|select| [x, y, z, w, 0, format.one(), 0, 0][usize::from(select & 7)]);
            }
            wave.write_swizzled(vtx.dst, lane, value.map(Word::new), Word::new(format.one()))?;
        }
        self.bus.fetched(&BufferFetch {
            resource,
            in_fetch_shader: self.in_fetch_shader,
            through_texture_cache: !matches!(clause, FetchClauseOp::Vtx | FetchClauseOp::VtxAck),
            addresses: &addresses[..count],
            bytes: format.bytes(),
        })
    }
}
