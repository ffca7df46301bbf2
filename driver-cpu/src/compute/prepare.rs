//! All that is done to a kernel before it meets a dispatch.

use std::sync::{Arc, OnceLock};

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{ComputeShader, MemoryOp, Node, Object, Op, Storage, WorkItem};
use tepui_opt::Prover;
use tepui_pipe::{Dispatch, Error, Result};

use super::{MAX_PRIVATE_MEMORY, traits};
use crate::codegen::compute::roots;
use crate::memory::Memory;

/// No pointer into the process is like this, so private objects can be told from all others.
const PRIVATE_ADDRESSES: u64 = 1 << 62;

pub struct Prepared {
    pub shader: ComputeShader,
    pub prover: Prover,
    /// The objects in use that have a record in a launch: all but the private ones.
    pub shared: Vec<Object>,
    /// An object's index in `shared`, or the address that a private one pretends to have.
    pub places: SecondaryMap<Object, u64>,
    /// The bytes of the constant objects.
    pub constants: SecondaryMap<Object, Option<Arc<Memory>>>,
    /// Its work-items share memory or wait for each other.
    pub cooperates: bool,
    /// It asks which group a work-item is in, or where in it.
    pub knows_groups: bool,
    pub has_loops: bool,
    /// Its work-items may wait for those of other groups, which the lanes of a vector cannot do.
    pub spins: bool,
    /// It does little besides updating buffers atomically.
    pub may_contend: bool,
    /// See [`roots`].
    pub iterates_roots: bool,
    /// See [`traits::access_costs`]; only ranges of several dimensions ask.
    access_costs: OnceLock<[u64; 3]>,
}

impl Prepared {
    pub fn new(mut shader: ComputeShader) -> Result<Self> {
        tepui_opt::optimize_kernel(&mut shader).map_err(|error| Error::Compile(error.0))?;
        let (function, mut used) = (shader.module.main(), EntitySet::new());
        let (read, mut cooperates, mut has_loops) = (tepui_opt::used_values(function), false, false);
        function.body.for_each_node(&mut |node| match node {
            Node::Inst(inst) => match function.insts[*inst].op {
                Op::Memory(MemoryOp { object, .. }) => used.extend(object),
                Op::AddressOf(object) | Op::SizeOf(object) => _ = used.insert(object),
                op => cooperates |= op == Op::Barrier,
            },
            _ => has_loops |= matches!(node, Node::Loop(_)),
        });
        let knows_groups = shader.inputs.iter().zip(&function.params).any(|(input, &param)| {
            matches!(input, WorkItem::LocalId(_) | WorkItem::GroupId(_)) && read.contains(param)
        });
        let (mut shared, mut places, mut private_end) = (Vec::new(), SecondaryMap::new(), 0u64);
        for object in used.iter() {
            let data = &shader.objects[object];
            cooperates |= matches!(data.storage, Storage::Local | Storage::Bound { local: true, .. });
            if matches!(data.storage, Storage::Private) {
                let start = private_end.next_multiple_of(data.align.into());
                (places[object], private_end) = (PRIVATE_ADDRESSES + start, start + u64::from(data.size));
            } else {
                places[object] = shared.len() as u64;
                shared.push(object);
            }
        }
        if private_end > MAX_PRIVATE_MEMORY.into() {
            return Err(Error::OutOfMemory);
        }
        let (prover, constants) = (Prover::new(&shader), load_constants(&shader)?);
        let (spins, access_costs) = (tepui_opt::spins(shader.module.main()), OnceLock::new());
        let may_contend = !spins && traits::may_contend(&shader);
        let iterates_roots = roots::should_iterate(shader.module.main());
        Ok(Self {
            shader,
            prover,
            shared,
            places,
            constants,
            cooperates,
            knows_groups,
            has_loops,
            spins,
            may_contend,
            iterates_roots,
            access_costs,
        })
    }

    pub fn access_cost(&self, axis: usize, lanes: u32) -> u64 {
        self.access_costs.get_or_init(|| traits::access_costs(&self.shader, lanes))[axis]
    }

    pub fn size_of(&self, object: Object, dispatch: &Dispatch<'_>) -> u32 {
        let data = &self.shader.objects[object];
        match data.storage {
            Storage::Bound { index, .. } => dispatch.bindings[index as usize].size(),
            _ => data.size,
        }
    }
}

fn load_constants(shader: &ComputeShader) -> Result<SecondaryMap<Object, Option<Arc<Memory>>>> {
    let mut constants = SecondaryMap::<Object, _>::new();
    for (object, data) in shader.objects.iter().filter(|(_, data)| matches!(data.storage, Storage::Constant { .. })) {
        constants[object] = Some(Arc::new(Memory::new(data.size as usize)?));
    }
    for (object, data) in &shader.objects {
        let Some(memory) = &constants[object] else { continue };
        // SAFETY: nothing else knows of this memory yet.
        let contents = unsafe { memory.bytes_mut(0, memory.size()) };
        let address_of = |target| constants[target].as_ref().map_or(0, |target| target.address().pointer() as u64);
        tepui_opt::write_constant(data, contents, shader.address, address_of);
    }
    Ok(constants)
}
