//! What the library is built from.

use tepui_ir::{Action, ImageOp, MemoryOp, Op, Type, Val, Vals, WorkItem};

use super::{Lowerer, registers};
use crate::tree::{Expr, Intrinsic, List};
use crate::types::Kind;

fn along(item: WorkItem, axis: u8) -> WorkItem {
    match item {
        WorkItem::GlobalId(_) => WorkItem::GlobalId(axis),
        WorkItem::LocalId(_) => WorkItem::LocalId(axis),
        WorkItem::GroupId(_) => WorkItem::GroupId(axis),
        WorkItem::LocalSize(_) => WorkItem::LocalSize(axis),
        WorkItem::GroupCount(_) => WorkItem::GroupCount(axis),
        WorkItem::GlobalOffset(_) => WorkItem::GlobalOffset(axis),
        WorkItem::Dimensions => item,
    }
}

impl<'b> Lowerer<'_, 'b> {
    #[inline(never)]
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, list: List, expr: &Expr) -> Vals<'b> {
        let args = self.joined(list);
        self.perform(intrinsic, &args, list, expr)
    }

    #[inline(never)]
    fn perform(&mut self, intrinsic: Intrinsic, args: &[Val<'b>], list: List, expr: &Expr) -> Vals<'b> {
        let (b, results) = (self.b, registers(&self.tree.types, expr.ty.kind));
        match intrinsic {
            Intrinsic::WorkItem(item) => Vals::from_elem(self.query(item, args[0]), 1),
            Intrinsic::Barrier => b.inst(Op::Barrier, &[], &[]),
            Intrinsic::Fence => b.inst(Op::Fence, &[], &[]),
            Intrinsic::Atomic(op) => {
                let op = MemoryOp { action: Action::Atomic(op), object: None, site: self.site(expr.span) };
                b.inst(Op::Memory(op), args, &results)
            }
            Intrinsic::GroupCopy => {
                let element = self.tree.types.pointee(self.tree.kind(self.tree.list(list)[0]));
                let site = self.site(expr.span);
                self.group_copy(args, element.expect("it is a pointer").kind, site);
                Vals::new()
            }
            Intrinsic::Fill { copies } => {
                let site = self.site(expr.span);
                self.repeat(self.size(0), args[2], self.size(1), |index| {
                    let byte = if copies { self.load(args[1] + index, site, Type::I8, 1)[0] } else { args[1] };
                    self.store(args[0] + index, site, &[byte]);
                });
                args[..1].into()
            }
            Intrinsic::Image(ImageOp::Query) => {
                b.inst(Op::Image(ImageOp::Query), args, &[Type::I32; 5]).into_iter().chain([b.i32(0); 3]).collect()
            }
            Intrinsic::Image(op) => b.inst(Op::Image(op), args, &results),
            Intrinsic::Print(index) => {
                Vals::from_elem(self.print(&self.tree.prints[index as usize], args, expr.span), 1)
            }
        }
    }

    fn work_item(&mut self, item: WorkItem) -> Val<'b> {
        let known = self.work_items.iter().find(|each| each.0 == item).map(|each| each.1);
        let variable = known.unwrap_or_else(|| {
            self.work_items.push((item, self.b.variable(self.address, 1)));
            self.work_items[self.work_items.len() - 1].1
        });
        self.b.get(variable, self.b.i32(0))
    }

    fn query(&mut self, item: WorkItem, axis: Val<'b>) -> Val<'b> {
        let mut answer = self.size(matches!(item, WorkItem::LocalSize(_) | WorkItem::GroupCount(_)));
        for each in (0..3u8).filter(|&each| axis.constant().is_none_or(|axis| axis == each.into())) {
            answer = axis.equals(u32::from(each)).select(self.work_item(along(item, each)), answer);
        }
        answer
    }

    /// Each work-item takes every so many elements.
    fn group_copy(&mut self, args: &[Val<'b>], element: Kind, site: u32) {
        let &[to, from, count, to_stride, from_stride] = args else { unreachable!("it takes five arguments") };
        let (mut first, mut step) = (self.work_item(WorkItem::LocalId(0)), self.work_item(WorkItem::LocalSize(0)));
        for axis in 1..3 {
            first = first + self.work_item(WorkItem::LocalId(axis)) * step;
            step = step * self.work_item(WorkItem::LocalSize(axis));
        }
        let (size, ty) = (self.tree.types.size_of(element) as i32, self.tree.types.component(element).ty());
        self.repeat(first, count, step, |index| {
            let width = element.width().next_power_of_two().into();
            let values = self.load(self.index(from, index * from_stride, size), site, ty, width);
            self.store(self.index(to, index * to_stride, size), site, &values);
        });
    }
}
