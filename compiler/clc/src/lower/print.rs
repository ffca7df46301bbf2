//! The kernel's half of `printf`, which appends a record to a buffer.

use tepui_ir::{Action, Alu, Atomic, Exit, MemoryOp, Op, Storage, Type, Val, Vals};
use tepui_syntax::Span;

use super::Lowerer;
use crate::print::{Argument, Call, WORD};
use crate::types::Layout;

enum Item<'b> {
    Numbers(Vals<'b>),
    /// An address, and how many bytes are there before a zero.
    Text(Val<'b>, Val<'b>),
}

impl<'b> Item<'b> {
    fn size(&self) -> Val<'b> {
        match self {
            Self::Numbers(values) => values[0].builder().i32((values.len() as u32 * values[0].ty().bytes()) as i32),
            Self::Text(_, length) => *length + 1,
        }
    }
}

impl<'b> Lowerer<'_, 'b> {
    fn widen(&self, value: Val<'b>) -> Val<'b> {
        if value.ty() == self.address { value } else { value.convert(Alu::UResize, self.address) }
    }

    fn length_of(&self, text: Val<'b>, site: u32) -> Val<'b> {
        let length = self.b.begin_loop(&[self.b.i32(0)])[0];
        self.b.exit_if(self.load(text + self.widen(length), site, Type::I8, 1)[0].equals(0), Exit::Break, &[length]);
        self.b.end_loop(&[length + 1], &[Type::I32])[0]
    }

    fn items(&mut self, call: &Call, mut args: &[Val<'b>], site: u32) -> Vec<Item<'b>> {
        self.tables.prints.push(call.clone());
        let mut items = vec![Item::Numbers(Vals::from_elem(self.b.i32(self.tables.prints.len() as i32), 1))];
        let mut take = |count: u8| args.split_off(..count.into()).expect("each argument was evaluated");
        let storable =
            |&value: &Val<'b>| if value.ty() == Type::Bool { self.number_of(value, Type::I8, 1) } else { value };
        for argument in &call.arguments {
            match argument {
                Argument::Literal(_) => {}
                Argument::Number(shape) => items.push(Item::Numbers(take(shape.width).iter().map(storable).collect())),
                Argument::Text => {
                    let text = take(1)[0];
                    items.push(Item::Text(text, self.length_of(text, site)));
                }
            }
        }
        items
    }

    fn write_record(&self, items: &[Item<'b>], mut at: Val<'b>, site: u32) {
        for item in items {
            match *item {
                Item::Numbers(ref values) => self.store(at, site, values),
                Item::Text(text, _) => self.repeat(self.size(0), self.widen(item.size()), self.size(1), |index| {
                    self.store(at + index, site, &self.load(text + index, site, Type::I8, 1));
                }),
            }
            at = at + self.widen(item.size());
        }
    }

    /// Gives 0, or -1 if the buffer has no room.
    pub(super) fn print(&mut self, call: &Call, args: &[Val<'b>], span: Span) -> Val<'b> {
        let (b, site) = (self.b, self.site(span));
        let buffer = self.print_buffer.unwrap_or_else(|| {
            self.add_object(Storage::Private, Some(Layout { size: 0, align: WORD }), "the output of printf")
        });
        self.print_buffer = Some(buffer);
        let items = self.items(call, args, site);
        let size = items.iter().map(Item::size).fold(b.i32(0), |sum, size| sum + size);
        let (count, room) = (self.address_of(buffer), b.inst(Op::SizeOf(buffer), &[], &[Type::I32])[0] - WORD);
        let append = || {
            let add = Op::Memory(MemoryOp { action: Action::Atomic(Atomic::Add), object: None, site });
            let start = b.inst(add, &[count, size], &[Type::I32])[0];
            let (at, fits) = (self.displace(count, WORD) + self.widen(start), (start + size).apply(Alu::ULe, room));
            b.if_then(fits, || self.write_record(&items, at, site));
            // A zero ends the records, whatever an earlier launch left there.
            b.if_then(!fits & (start + WORD).apply(Alu::ULe, room), || self.store(at, site, &[b.i32(0)]));
            Vals::from_elem(self.number_of(!fits, Type::I32, -1), 1)
        };
        // Once the buffer is full the count stops growing, and so cannot wrap.
        let has_room = self.load(count, site, Type::I32, 1)[0].apply(Alu::ULt, room);
        b.if_else(has_room, append, || Vals::from_elem(b.i32(-1), 1))[0]
    }
}
