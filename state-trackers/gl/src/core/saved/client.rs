//! What `glPushClientAttrib` saves.

use std::sync::Arc;

use crate::core::buffer::Buffer;
use crate::core::pixels::PixelStore;
use crate::core::vertex_array::{ClientArrays, VertexArray};
use crate::core::{Context, Ref};
use crate::gl;

type Binding = Option<Ref<Buffer>>;

struct Arrays {
    name: u32,
    object: Box<VertexArray>,
    client: ClientArrays,
    buffer: Binding,
}

pub struct ClientGroups {
    /// For packing, and for unpacking.
    pixels: Option<[(PixelStore, Binding); 2]>,
    arrays: Option<Arrays>,
}

impl Context {
    pub fn save_client_groups(&self, mask: u32) -> ClientGroups {
        let buffers = &self.buffers;
        let pixels = || [(self.pack, buffers.pixel_pack.clone()), (self.unpack, buffers.pixel_unpack.clone())];
        let arrays = || Arrays {
            name: self.vertex_array,
            object: self.vertex_arrays[self.vertex_array].clone(),
            client: self.client.clone(),
            buffer: buffers.array.clone(),
        };
        ClientGroups {
            pixels: (mask & gl::CLIENT_PIXEL_STORE_BIT != 0).then(pixels),
            arrays: (mask & gl::CLIENT_VERTEX_ARRAY_BIT != 0).then(arrays),
        }
    }

    fn unless_deleted(&self, binding: Binding) -> Binding {
        binding.filter(|buffer| {
            self.shared.buffers.lock().get(buffer.name).is_some_and(|named| Arc::ptr_eq(named, buffer))
        })
    }

    /// Objects that have been deleted meanwhile stay unbound.
    pub fn restore_client_groups(&mut self, groups: ClientGroups) {
        if let Some([(pack, pack_buffer), (unpack, unpack_buffer)]) = groups.pixels {
            (self.pack, self.buffers.pixel_pack) = (pack, self.unless_deleted(pack_buffer));
            (self.unpack, self.buffers.pixel_unpack) = (unpack, self.unless_deleted(unpack_buffer));
        }
        if let Some(Arrays { name, mut object, client, buffer }) = groups.arrays {
            (self.client, self.buffers.array) = (client, self.unless_deleted(buffer));
            object.elements = self.unless_deleted(object.elements.take());
            if let Some(place) = self.vertex_arrays.get_mut(name) {
                (*place, self.vertex_array) = (object, name);
            }
            self.invalidate_vertex_array();
        }
    }
}
