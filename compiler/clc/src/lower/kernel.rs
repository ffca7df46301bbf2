//! A kernel's entry function, which gathers its arguments and calls it.

use cranelift_entity::SecondaryMap;
use tepui_ir::{Builder, ComputeShader, Module, Op, Storage, Vals, WorkItem};
use tepui_syntax::Diagnostic;

use super::place::Operand;
use super::{Lowerer, Tables};
use crate::link::{Exports, InUnit, Linked};
use crate::tree::{Body, FunctionId, Home};
use crate::types::Layout;
use crate::{AddressSpace, Kernel, Param, Passing, limits};

/// That of the largest vector.
const VALUES_ALIGNMENT: u32 = 128;

pub fn kernel(exports: &Exports, key @ (unit, id): InUnit<FunctionId>, tables: &mut Tables) -> Linked<Kernel> {
    let (b, function) = (Builder::new(), &exports.trees[unit].functions[id]);
    let too_large = |error: Box<Diagnostic>| (unit, Diagnostic::error(function.span, error.message));
    let Some(body @ Body { interface: Some((params, values_size)), .. }) = &function.body else {
        return Err((unit, Diagnostic::error(function.span, "this is made a kernel only after it is defined")));
    };
    let mut lowerer = Lowerer::new(&b, exports, unit, tables);
    let callee = lowerer.function(key);
    while let Some(next) = lowerer.wanted.pop() {
        lowerer.define(next);
        lowerer.tables.operations += b.module().functions[lowerer.functions[&next]].insts.len();
        limits::PROGRAM_OPERATIONS.check_anywhere(lowerer.tables.operations).map_err(too_large)?;
    }
    lowerer.finish_constants()?;

    (lowerer.unit, lowerer.tree) = (unit, exports.trees[unit]);
    let inputs = lowerer.receive_work_items(function.hints.required_group_size);
    let args = lowerer.receive_arguments(body, params);
    b.inst(Op::Call(callee), &args, &[]);
    let bindings = params.iter().filter(|param| matches!(param.passing, Passing::Pointer { .. })).count() as u32;
    let Lowerer { mut objects, print_buffer, address, .. } = lowerer;
    if let Some(buffer) = print_buffer {
        objects[buffer].storage = Storage::Bound { index: bindings, local: false };
    }
    let module = b.finish(&[]);
    limits::OPERATIONS.check_anywhere(inlined_size(&module)).map_err(too_large)?;
    let total = |counts: fn(&Storage) -> bool| {
        let counted = objects.values().filter(|object| counts(&object.storage));
        counted.fold(0u64, |sum, object| sum.next_multiple_of(object.align.into()) + u64::from(object.size))
    };
    Ok(Kernel {
        name: function.name.clone(),
        params: params.clone(),
        attributes: function.hints.spellings.join(" "),
        required_group_size: function.hints.required_group_size,
        values_size: *values_size,
        local_size: total(|storage| matches!(storage, Storage::Local)),
        private_size: total(|storage| matches!(storage, Storage::Private)),
        print_binding: print_buffer.map(|_| bindings),
        shader: ComputeShader { name: function.name.clone(), address, inputs, objects, module },
    })
}

/// Counted here, so that a call tree that would explode is refused with its kernel's line.
fn inlined_size(module: &Module) -> usize {
    let mut sizes: SecondaryMap<_, Option<usize>> = SecondaryMap::new();
    let mut path = vec![module.entry];
    while let Some(&id) = path.last() {
        let (function, depth) = (&module.functions[id], path.len());
        let mut size = function.insts.len();
        for inst in function.insts.values().take_while(|_| sizes[id].is_none()) {
            if let Op::Call(callee) = inst.op {
                size = size.saturating_add(sizes[callee].unwrap_or(0));
                path.extend(sizes[callee].is_none().then_some(callee));
            }
        }
        if path.len() == depth {
            sizes[id].get_or_insert(size);
            path.pop();
        }
    }
    sizes[module.entry].unwrap_or(0)
}

impl<'b> Lowerer<'_, 'b> {
    /// Adds what the constants that are used point to.
    fn finish_constants(&mut self) -> Linked<()> {
        while let Some((object, (unit, id))) = self.unfinished.pop() {
            let variable = &self.exports.trees[unit].variables[id];
            let Home::Constant(Some(data)) = &variable.home else {
                let message = format!("`{}` is not defined", self.objects[object].name);
                return Err((unit, Diagnostic::error(variable.span, message)));
            };
            let pointers = data.pointers.iter().map(|&(offset, to)| (offset, self.home((unit, to)))).collect();
            self.objects[object].storage = Storage::Constant { bytes: data.bytes.clone(), pointers };
        }
        Ok(())
    }

    fn receive_work_items(&self, required_size: Option<[u32; 3]>) -> Vec<WorkItem> {
        let mut inputs = Vec::new();
        for &(item, variable) in &self.work_items {
            let value = match (item, required_size) {
                (WorkItem::LocalSize(axis), Some(sizes)) => self.size(sizes[usize::from(axis)]),
                _ => {
                    inputs.push(item);
                    self.b.param(self.address)
                }
            };
            self.b.set(variable, self.b.i32(0), value);
        }
        inputs
    }

    fn receive_arguments(&mut self, body: &Body, params: &[Param]) -> Vals<'b> {
        let (layout, mut args) = (|size| Some(Layout { size, align: VALUES_ALIGNMENT }), Vals::new());
        for (param, &id) in params.iter().zip(&body.params) {
            let variable = &self.tree.variables[id];
            let kind = variable.ty.kind;
            match param.passing {
                Passing::Pointer { binding, space } => {
                    let storage = Storage::Bound { index: binding, local: space == AddressSpace::Local };
                    let object = self.add_object(storage, layout(0), &param.name);
                    args.push(self.address_of(object));
                }
                Passing::Image { index, .. } => args.push(self.b.i32(index as i32)),
                Passing::Value { offset, .. } | Passing::Sampler { offset } => {
                    let size = if let Passing::Value { size, .. } = param.passing { size } else { 4 };
                    let object = self.add_object(Storage::Value { offset }, layout(size), &param.name);
                    let address = self.address_of(object);
                    let place = Operand::Memory(address, self.site(variable.span));
                    if kind.is_aggregate() && !variable.is_assigned && !variable.is_addressed {
                        args.push(address);
                    } else {
                        args.extend(self.argument(place, kind, variable.span));
                    }
                }
            }
        }
        args
    }
}
