//! Moves a run of values of any type in the few shapes of access that the translators have.

use tepui_ir::{Access, Alu, Type, Val, Vals};

/// The accesses that cover `count` values. Small values go together in words where they fill them.
fn accesses(ty: Type, count: usize) -> impl Iterator<Item = (Access, Type)> {
    let size = ty.bytes() as usize;
    let words = if size <= 4 { size * count / 4 } else { 0 };
    let word_type = if size == 4 { ty } else { Type::I32 };
    let packed =
        (0..words).step_by(4).map(move |word| (Access::host(4, (words - word).min(4) as u8).at(4 * word), word_type));
    packed.chain((4 * words..size * count).step_by(size).map(move |at| (Access::host(size as u8, 1).at(at), ty)))
}

pub fn read<'b>(base: Val<'b>, offset: Val<'b>, types: &[Type], invariant: bool) -> Vals<'b> {
    let (ty, mut values) = (types[0], Vals::new());
    for (access, unit) in accesses(ty, types.len()) {
        for loaded in base.builder().load(Access { invariant, ..access }, unit, base, offset) {
            let part = |shift: u32| (loaded >> shift).convert(Alu::UResize, Type::int(ty.bytes())).bitcast(ty);
            if unit == ty {
                values.push(loaded);
            } else {
                values.extend((0..32).step_by(ty.bits() as usize).map(part));
            }
        }
    }
    values
}

pub fn write<'b>(base: Val<'b>, offset: Val<'b>, values: &[Val<'b>]) {
    let ty = values[0].ty();
    for (access, unit) in accesses(ty, values.len()) {
        let parts =
            &values[(access.displacement as u32 / ty.bytes()) as usize..][..(access.size() / ty.bytes()) as usize];
        let stored: Vals<'b> = if unit == ty {
            parts.into()
        } else {
            parts.chunks(4 / ty.bytes() as usize).map(tepui_opt::join_parts).collect()
        };
        base.builder().store(access, base, offset, &stored);
    }
}
