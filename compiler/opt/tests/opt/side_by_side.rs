//! Where the parts of a word, or the words of a record, come to be computed together.

use tepui_ir::{Access, Alu, Builder, Lanes, Module, Op, Type, Val, Vals};

fn operations(mut module: Module) -> Vec<Op> {
    tepui_opt::finish(&mut module);
    let (function, mut ops) = (module.main(), Vec::new());
    function.body.for_each_inst(|inst| ops.push(function.insts[inst].op));
    ops
}

#[test]
fn bytes_that_are_computed_alike_are_never_taken_apart() {
    let b = Builder::new();
    let words = [Type::I32; 2].map(|ty| b.param(ty));
    let least = [0, 8, 16, 24].map(|shift| {
        let [x, y] = words.map(|word| (word >> shift).convert(Alu::UResize, Type::I8));
        x.apply(Alu::UMin, y) + 3
    });
    assert_eq!(operations(b.finish(&[tepui_opt::join_parts(&least)])), [Alu::UMin8, Alu::Add8].map(Op::Alu));
}

/// The words of each store that is left, when the first `active` of 16 lanes each change a record of four floats.
fn stores(active: i32, change: impl for<'b> Fn(Val<'b>, usize) -> Val<'b>) -> Vec<u8> {
    let b = Builder::new();
    let (base, lane) = (b.param(Type::I64), b.inst(Op::Lanes(Lanes::Index), &[], &[Type::I32])[0]);
    b.if_then(if active == 16 { b.bool(true) } else { lane.lt(active) }, || {
        let record = b.load(Access::host(4, 4), Type::F32, base, lane * 16);
        let changed: Vals<'_> = record.into_iter().zip(0..).map(|(word, at)| change(word, at)).collect();
        b.store(Access::host(4, 4), base, lane * 16, &changed);
    });
    let mut module = b.finish(&[]);
    tepui_opt::keep_records_whole(&mut module, 16);
    let count = |op| if let Op::Store(access) = op { Some(access.count) } else { None };
    operations(module).into_iter().filter_map(count).collect()
}

#[test]
fn records_stay_whole_only_if_their_words_are_alike_and_all_lanes_are_active() {
    assert_eq!(stores(16, |word, at| word + (at + 1) as f32), [1; 4]);
    assert_eq!(stores(15, |word, at| word + (at + 1) as f32), [4]);
    assert_eq!(stores(16, |word, at| if at == 3 { word.sqrt() } else { word + 1 }), [4]);
}
