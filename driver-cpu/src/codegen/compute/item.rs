//! What one work-item does, in terms of the host's memory.

use std::mem::offset_of;

use tepui_ir::{
    Access, Action, Alu, Builder, Function, MemoryOp, Module, Object, Op, Storage, Type, Val, Vals, WorkItem,
};
use tepui_opt::Class;

use super::image::Images;
use super::{Key, Shape, memory, one_lane, prefetch, roots};
use crate::codegen::record::Record;
use crate::compute::Prepared;
use crate::compute::abi::{LaunchData, ObjectRecord, TaskData, fault_code};

/// The kernel's body, with checks on all accesses but those that are `unchecked`.
pub fn secured(kernel: &Prepared, unchecked: &[bool], lanes: u32) -> Module {
    let mut body = kernel.shader.module.clone();
    // Scalar code can scale a whole index as part of an address.
    let offsets = if lanes == 1 { Type::I64 } else { Type::I32 };
    tepui_opt::secure_kernel(&mut body, &kernel.shader.objects, unchecked, offsets);
    body
}

/// The function takes the launch, the task and the group's three ids, or with no groups only the plane as the
/// third. Then, as every region does, it takes the lane's index, the first lane's x, and the row.
pub fn build(kernel: &Prepared, key: &Key, mut body: Module, lanes: u32) -> Module {
    let b = Builder::new();
    let item = Item { kernel, key, launch: Record::param(&b), task: Record::param(&b), is_alone: lanes == 1 };
    let [group, place] = [(); 2].map(|()| [(); 3].map(|()| b.param(Type::I32)));
    let ids = item.ids(group, [if lanes == 1 { b.i32(0) } else { place[0] }, place[1], place[2]], lanes);
    let inputs: Vals<'_> = kernel.shader.inputs.iter().map(|&input| item.input(input, &ids)).collect();
    let images = Images::new(&body, key, item.launch.follow(offset_of!(LaunchData, images)));
    b.module().variables = std::mem::take(&mut body.variables);
    b.splice_function(body.main(), 0, &inputs, |op, args, types| match op {
        Op::Image(op) => Some(images.lower(op, args, types)),
        Op::Alu(Alu::Rsqrt) if kernel.iterates_roots && types == [Type::F32] => {
            Some([roots::iterated(args[0])][..].into())
        }
        _ => item.lower(op, args, types),
    });
    let mut module = b.finish(&[]);
    tepui_opt::specialize_kernel(&mut module);
    let classes = if lanes > 1 { classes(module.main(), [Class::Varying; 3]) } else { lane_classes(module.main()) };
    tepui_opt::lower_types(&mut module, &classes);
    if lanes == 1 {
        one_lane::adapt(&mut module);
        tepui_opt::finish(&mut module);
        prefetch::before_loops(&mut module);
    }
    module
}

/// Of the parameters of a work-item or a region, given those of its position.
pub fn classes(function: &Function, position: [Class; 3]) -> Vec<Class> {
    [&vec![Class::Constant; function.params.len() - 3][..], &position].concat()
}

/// Within one vector.
pub fn lane_classes(function: &Function) -> Vec<Class> {
    classes(function, [Class::Affine(1), Class::Constant, Class::Constant])
}

struct Item<'a, 'b> {
    kernel: &'a Prepared,
    key: &'a Key,
    launch: Record<'b>,
    task: Record<'b>,
    /// All lanes run the one work-item.
    is_alone: bool,
}

/// Along one axis. The global one lacks the offset.
struct Ids<'b> {
    global: Val<'b>,
    local: Val<'b>,
    group: Val<'b>,
}

impl<'b> Item<'_, 'b> {
    fn b(&self) -> &'b Builder {
        self.launch.base.builder()
    }

    fn group_size(&self, axis: usize) -> Val<'b> {
        match self.key.group_size {
            Some(size) => self.b().i32(size[axis] as i32),
            None => self.launch.i32(offset_of!(LaunchData, group_size) + 4 * axis),
        }
    }

    fn ids(&self, group: [Val<'b>; 3], [lane, x, row]: [Val<'b>; 3], lanes: u32) -> [Ids<'b>; 3] {
        let divide = |a: Val<'b>, b: Val<'b>| (a.apply(Alu::UDiv, b), a.apply(Alu::URem, b));
        let size = [0, 1, 2].map(|axis| self.group_size(axis));
        let is = |axis: usize, test: &dyn Fn(u32) -> bool| self.key.group_size.is_some_and(|size| test(size[axis]));
        match self.key.shape {
            Shape::Range { axes, .. } => std::array::from_fn(|axis| {
                let global = [x + lane, row, group[2]][axes.iter().position(|&each| each == axis).unwrap_or(0)];
                if axis == axes[0] && is(axis, &|size| size.is_multiple_of(lanes)) {
                    let (group, first) = divide(x, size[axis]);
                    return Ids { global, local: first + lane, group };
                }
                let (group, local) = divide(global, size[axis]);
                Ids { global, local, group }
            }),
            Shape::Groups { width, rows } => {
                let x = if width <= lanes { lane } else { x + lane };
                let (rest, x) = if is(0, &|size| size == width) { (row, x) } else { divide(x, size[0]) };
                let rest = if rows == 1 && is(0, &|size| size == width) { rest.like(0) } else { rest };
                let (z, y) = if is(2, &|size| size == 1) { (rest.like(0), rest) } else { divide(rest, size[1]) };
                let local = [x, y, z];
                std::array::from_fn(|axis| Ids {
                    global: group[axis] * size[axis] + local[axis],
                    local: local[axis],
                    group: group[axis],
                })
            }
        }
    }

    fn input(&self, input: WorkItem, ids: &[Ids<'b>; 3]) -> Val<'b> {
        let wide = |value: Val<'b>| value.convert(Alu::UResize, Type::I64);
        let offset = |axis: u8| self.launch.address(offset_of!(LaunchData, offset) + 8 * usize::from(axis));
        let of = |axis: u8| &ids[usize::from(axis)];
        match input {
            WorkItem::GlobalId(axis) if self.key.narrow_ids => {
                wide(offset(axis).convert(Alu::UResize, Type::I32) + of(axis).global)
            }
            WorkItem::GlobalId(axis) => offset(axis) + wide(of(axis).global),
            WorkItem::LocalId(axis) => wide(of(axis).local),
            WorkItem::GroupId(axis) => wide(of(axis).group),
            WorkItem::LocalSize(axis) => wide(self.group_size(axis.into())),
            WorkItem::GroupCount(axis) => wide(self.launch.i32(offset_of!(LaunchData, groups) + 4 * usize::from(axis))),
            WorkItem::GlobalOffset(axis) => offset(axis),
            WorkItem::Dimensions => wide(self.launch.i32(offset_of!(LaunchData, dimensions))),
        }
    }

    fn record(&self, object: Object) -> Record<'b> {
        let index = self.kernel.places[object] as usize;
        self.launch.follow(offset_of!(LaunchData, objects)).part(index * size_of::<ObjectRecord>())
    }

    fn storage(&self, object: Object) -> &Storage {
        &self.kernel.shader.objects[object].storage
    }

    fn is_local(&self, object: Object) -> bool {
        matches!(self.storage(object), Storage::Local | Storage::Bound { local: true, .. })
    }

    fn address(&self, object: Object) -> Val<'b> {
        if matches!(self.storage(object), Storage::Private) {
            return self.b().constant(Type::I64, self.kernel.places[object]);
        }
        let address = self.record(object).address(offset_of!(ObjectRecord, address));
        if self.is_local(object) { self.task.address(offset_of!(TaskData, locals)) + address } else { address }
    }

    fn lower(&self, op: Op, args: &[Val<'b>], types: &[Type]) -> Option<Vals<'b>> {
        let (b, one) = (self.b(), |value| Vals::from_slice(&[value]));
        Some(match op {
            Op::AddressOf(object) => one(self.address(object)),
            Op::SizeOf(object) if matches!(self.storage(object), Storage::Bound { .. }) => {
                one(self.record(object).i32(offset_of!(ObjectRecord, size)))
            }
            Op::SizeOf(object) => one(b.i32(self.kernel.shader.objects[object].size as i32)),
            Op::Fault(MemoryOp { action, object, site }) => {
                let words = [site, fault_code(object, action != Action::Read)].map(|word| b.i32(word as i32));
                b.store(Access::host(4, 2).at(offset_of!(TaskData, fault)), self.task.base, b.i32(0), &words);
                Vals::new()
            }
            Op::Memory(MemoryOp { action, object: Some(object), .. }) => self.access(action, object, args, types),
            _ => return None,
        })
    }

    fn access(&self, action: Action, object: Object, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
        let (base, data) = (self.address(object), &self.kernel.shader.objects[object]);
        let offset = match action {
            // A locked access across two cache lines can be made to trap.
            Action::Atomic(_) => args[0] & -(types[0].bytes() as i32),
            _ => args[0],
        };
        let start = offset.constant();
        let (base, offset) = if offset.ty() == Type::I64 { (base + offset, self.b().i32(0)) } else { (base, offset) };
        match action {
            Action::Read => {
                let end = start.and_then(|start| start.checked_add(u64::from(types[0].bytes()) * types.len() as u64));
                let is_fixed = matches!(data.storage, Storage::Value { .. } | Storage::Constant { .. });
                memory::read(base, offset, types, is_fixed && end.is_some_and(|end| end <= data.size.into()))
            }
            Action::Write => {
                memory::write(base, offset, &args[1..]);
                Vals::new()
            }
            Action::Atomic(op) => {
                let address = [base, offset];
                self.b().inst(
                    Op::Atomic { op, shared: !self.is_local(object) && !self.key.is_solo, once: self.is_alone },
                    &[&address, &args[1..]].concat(),
                    types,
                )
            }
        }
    }
}
