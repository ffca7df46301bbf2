//! A kernel's constant buffers: its arguments, its constant data, and what it asks of the driver.

use std::sync::Arc;

use tepui_pipe::{Dispatch, Result};
use tepui_radeon::Memory;
use tepui_translators::r600::{ARGUMENT_BUFFER, DATA_BUFFER, DRIVER_BUFFER, DriverWord, MAX_CONSTANT_BUFFER_SIZE};

use super::Kernel;
use super::image::is_array;
use super::pool::{FAULT_REPORT, Pool};
use crate::commands::Commands;
use crate::context::{Context, set_constants};
use crate::emit::{Emit, FetchBuffer};
use crate::stage::Stage;

pub struct Constants {
    number: u8,
    memory: Arc<Memory>,
    offset: usize,
    size: usize,
}

impl Constants {
    pub fn upload(context: &mut Context, kernel: &Kernel, dispatch: &Dispatch<'_>, pool: &Pool) -> Result<Vec<Self>> {
        let words = kernel.compiled.bindings.driver_words.iter().map(|&word| driver_word(dispatch, pool, word));
        let (words, mut all): (Vec<u32>, _) = (words.collect(), Vec::new());
        for (number, bytes) in [(ARGUMENT_BUFFER, dispatch.values), (DRIVER_BUFFER, bytemuck::cast_slice(&words))] {
            if !bytes.is_empty() {
                let size = bytes.len().next_multiple_of(4);
                let fill = |room: &mut [u8]| room[..bytes.len()].copy_from_slice(bytes);
                let (memory, offset) = context.uploads.add(&context.shared, size, fill)?;
                all.push(Self { number, memory: memory.clone(), offset, size });
            }
        }
        all.extend(kernel.data.clone().map(|memory| Self {
            number: DATA_BUFFER,
            offset: 0,
            size: memory.size(),
            memory,
        }));
        Ok(all)
    }

    pub fn bind(&self, out: &mut Commands, kernel: &Kernel) {
        let &Self { number, ref memory, offset, size } = self;
        // What lies past the limit is fetched.
        set_constants(out, Stage::Compute, number.into(), memory, offset, size.min(MAX_CONSTANT_BUFFER_SIZE as usize));
        if kernel.compiled.bindings.fetched_buffers >> number & 1 != 0 {
            let resource = Stage::Compute.first_resource(out.generation()) + u32::from(number);
            out.set_buffer(resource, &FetchBuffer::new(memory, offset, size, 1));
        }
    }
}

fn driver_word(dispatch: &Dispatch<'_>, pool: &Pool, word: DriverWord) -> u32 {
    match word {
        DriverWord::LocalSize(axis) => dispatch.group_size[usize::from(axis)],
        DriverWord::GroupCount(axis) => dispatch.groups[usize::from(axis)],
        DriverWord::GlobalOffset(axis) => dispatch.offset[usize::from(axis)] as u32,
        DriverWord::Dimensions => dispatch.dimensions,
        DriverWord::BindingStart(index) => pool.starts[index as usize],
        DriverWord::BindingSize(index) => dispatch.bindings[index as usize].size(),
        DriverWord::FaultReport => FAULT_REPORT as u32,
        DriverWord::ImageQuery { image, answer } => {
            let image = &dispatch.images[image as usize];
            let ([width, height, slices], [order, kind]) = (image.size, image.tags);
            [width, height, slices, order, kind][usize::from(answer)]
        }
        DriverWord::ImageIsArray(image) => is_array(&dispatch.images[image as usize]).into(),
        _ => unreachable!("only shaders ask for {word:?}"),
    }
}
