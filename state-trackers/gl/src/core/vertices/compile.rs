//! Turns the primitives of a finished display list into indexed buffers.
//!
//! Neighbouring primitives join one mesh for as long as every vertex has the same attributes from the
//! list itself. An attribute that a primitive first sets after a vertex leaves that vertex to the
//! value that is current when the list runs, so such a primitive stays as it was given.

use rustc_hash::FxHashMap;
use tepui_pipe::{Access, BufferRef, heap};

use super::batch::{Batch, Run};
use super::layout::{Vector, Vertices};
use super::list::Item;
use crate::core::Gpu;
use crate::core::fixed_function::location::{COLOR, POSITION};
use crate::core::vertex_array::CurrentValue;
use crate::error::Result;

pub struct Mesh {
    pub(super) vertices: Vertices,
    pub(super) indices: BufferRef,
    /// Among the indices, the primitives as they were given, and the same as few runs of separate ones.
    pub(super) runs: Vec<Run>,
    pub(super) regrouped: Vec<Run>,
    /// That of the last vertex in each of `runs`, if vertices have colours.
    pub(super) colors: Option<Vec<CurrentValue>>,
}

/// A stretch of items that ends with a whole primitive, and has only attributes before that.
struct Stretch {
    length: usize,
    /// A bit for each location that it sets.
    locations: u32,
}

impl Stretch {
    /// `known` has the locations that the mesh has values for already. Fails with the
    /// number of items that must stay as they are.
    fn at(items: &[Item], known: u32) -> std::result::Result<Self, usize> {
        let (mut locations, mut is_open, mut has_vertex) = (0, false, false);
        for (index, item) in items.iter().enumerate() {
            match *item {
                Item::Attribute(location, ..) if usize::from(location) == POSITION && is_open => has_vertex = true,
                Item::Attribute(location, ..) if usize::from(location) != POSITION => {
                    if has_vertex && (locations | known) & 1 << location == 0 {
                        return Err(index + 1);
                    }
                    locations |= 1 << location;
                }
                Item::Begin(_) if !is_open => is_open = true,
                Item::Restart if is_open => {}
                Item::End if is_open => return Ok(Self { length: index + 1, locations }),
                _ => return Err(index + 1),
            }
        }
        Err(items.len())
    }
}

pub(super) fn compile(gpu: &mut Gpu, items: Vec<Item>) -> Result<Vec<Item>> {
    let (mut compiled, mut rest) = (Vec::new(), items.into_iter());
    while rest.len() > 0 {
        let Stretch { mut length, locations } = match Stretch::at(rest.as_slice(), 0) {
            Ok(stretch) => stretch,
            Err(length) => {
                compiled.extend(rest.by_ref().take(length));
                continue;
            }
        };
        while let Ok(next) = Stretch::at(&rest.as_slice()[length..], locations)
            && next.locations & !locations == 0
        {
            length += next.length;
        }
        gather(gpu, rest.by_ref().take(length), &mut compiled)?;
    }
    Ok(compiled)
}

/// Appends the mesh that `items` make, and the current values that they leave.
fn gather(gpu: &mut Gpu, items: impl Iterator<Item = Item>, compiled: &mut Vec<Item>) -> Result {
    let (mut batch, mut last) = (Batch::default(), FxHashMap::default());
    for item in items {
        match item {
            Item::Attribute(location, value, size) => {
                batch.set(location.into(), CurrentValue::default, value, size)?;
                match usize::from(location) {
                    POSITION => batch.emit()?,
                    _ => drop(last.insert(location, item)),
                }
            }
            Item::Begin(topology) => batch.begin(topology),
            _ => {
                let restarted = batch.open.filter(|_| matches!(item, Item::Restart));
                batch.end();
                restarted.into_iter().for_each(|run| batch.begin(run.topology));
            }
        }
    }
    compiled.push(Item::Mesh((!batch.runs.is_empty()).then(|| Mesh::new(gpu, &batch)).transpose()?.map(Box::new)));
    compiled.extend(last.into_values());
    Ok(())
}

impl Mesh {
    /// Equal vertices become one, which is then shaded once.
    fn new(gpu: &mut Gpu, batch: &Batch) -> Result<Self> {
        heap::check_for(4 * size_of_val(&batch.vectors[..]) + 128 * batch.vectors.len() / batch.layout.len())?;
        let (mut numbers, mut vectors) = (FxHashMap::default(), Vec::<Vector>::new());
        let number = |vertex| {
            let next = numbers.len() as u32;
            *numbers.entry(vertex).or_insert_with(|| {
                vectors.extend_from_slice(vertex);
                next
            })
        };
        let given: Vec<u32> = batch.vectors.chunks(batch.layout.len()).map(number).collect();
        let mut indices = given.clone();
        let regrouped = batch.regroup(&mut indices, |vertex| given[vertex as usize])?;
        let mut store = |bytes: &[u8]| -> Result<BufferRef> {
            let buffer = gpu.device.create_buffer(bytes.len())?;
            gpu.pipe.write_buffer(&buffer, 0, bytes, Access::Unsynchronized)?;
            Ok(buffer)
        };
        let vertices =
            Vertices { buffer: store(bytemuck::cast_slice(&vectors))?, offset: 0, layout: batch.layout.clone() };
        let last_color = |column: usize, run: &Run| {
            CurrentValue::Float(
                batch.vectors[(run.first + run.count - 1) as usize * batch.layout.len() + column].map(f32::from_bits),
            )
        };
        let colors =
            vertices.find(COLOR).map(|(column, _)| batch.runs.iter().map(|run| last_color(column, run)).collect());
        Ok(Self {
            colors,
            vertices,
            indices: store(bytemuck::cast_slice(&indices))?,
            runs: batch.runs.clone(),
            regrouped,
        })
    }
}
