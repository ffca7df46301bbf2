//! OSMesa, beside Mesa's own.

use std::process::Command;

use tepui_tests::child;
use tepui_tests::command::succeeds;
use tepui_tests::loader::tepui;

#[test]
fn a_program_that_links_to_it_gets_what_mesa_gives() {
    let folder = tempfile::tempdir().unwrap();
    let (source, program) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/api/osmesa.c"), folder.path().join("osmesa"));
    succeeds(Command::new("gcc").arg("-o").arg(&program).args([source, "-lOSMesa"]));
    let [ours, mesas] =
        [succeeds(tepui().arg("run").arg(&program)), succeeds(Command::new(&program).envs(child::mesa()))];
    let [ours, mesas] = [&ours, &mesas].map(|report| report.split_once("renderer: ").unwrap());
    assert!(ours.1.starts_with("Tepui") && mesas.1.starts_with("llvmpipe"), "{} and {}", ours.1, mesas.1);
    assert_eq!(ours.0.lines().collect::<Vec<_>>(), mesas.0.lines().collect::<Vec<_>>());
}
