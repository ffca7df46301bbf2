//! How compile time grows: nanoseconds for each IR instruction, at an eighth of full size and at full size.

#[path = "../tests/translators/large.rs"]
mod large;

use std::time::Instant;

use tepui_ir::Module;
use tepui_translators::{Target, compile};

/// The least of a few runs.
fn nanoseconds(module: &Module, work: impl Fn(&mut Module)) -> u128 {
    let time = |_| {
        let (mut module, start) = (module.clone(), Instant::now());
        work(&mut module);
        start.elapsed().as_nanos()
    };
    (0..3).map(time).min().unwrap() / module.main().body.size() as u128
}

fn main() {
    println!("{:18}{:>14}{:>10}{:>10}{:>10}", "", "instructions", "optimize", "avx2", "avx512");
    for (name, build, size) in large::SHAPES {
        for module in [build(size / 8), build(size)] {
            let optimize = nanoseconds(&module, tepui_opt::optimize);
            let [avx2, avx512] =
                [Target::Avx2, Target::Avx512].map(|target| nanoseconds(&module, |module| _ = compile(module, target)));
            println!("{name:18}{:14}{optimize:10}{avx2:10}{avx512:10}", module.main().body.size());
        }
    }
}
