//! glmark2, unmodified.

use std::fs;
use std::process::Command;

use tepui_tests::command::succeeds;
use tepui_tests::loader::tepui;
use tepui_tests::{XServer, child};

const SCENES: usize = 33;

#[test]
fn every_scene_validates_in_a_window() {
    let server = XServer::plain();
    let report = succeeds(tepui().args(["run", "glmark2-es2", "--validate"]).env("DISPLAY", &server.name));
    // It has no reference for six of them.
    let [passed, unknown] =
        ["Validation: Success", "Validation: Unknown"].map(|verdict| report.matches(verdict).count());
    assert!(report.contains("Tepui") && (passed, unknown) == (SCENES - 6, 6), "{report}");
}

#[test]
fn pictures_are_the_same_on_any_instruction_set_and_number_of_threads() {
    let (server, folder) = (XServer::plain(), tempfile::tempdir().unwrap());
    let [source, camera, picture] = ["camera.c", "camera.so", "picture.ppm"].map(|name| folder.path().join(name));
    fs::write(&source, include_str!("../bench/gl/glmark2_picture.c")).unwrap();
    let options = ["-shared", "-fPIC", "-DWIDTH=200", "-DHEIGHT=150", "-lGLESv2", "-ldl", "-o"];
    succeeds(Command::new("cc").arg(&source).args(options).arg(&camera));

    let cases = include_str!("../bench/gl/workloads.toml").split("[workload.cases]\n").nth(1).unwrap();
    let scenes: Vec<_> = cases.lines().map_while(|line| line.split('"').nth(1)).collect();
    assert_eq!(scenes.len(), SCENES);
    for scene in scenes {
        let photograph = |setting: &child::Setting| {
            let mut command = tepui();
            command.args(["run", "env", &format!("LD_PRELOAD={}", camera.display()), "glmark2-es2", "--off-screen"]);
            command.args(["-s", "200x150", "-b", &format!("{scene}:duration=20:nframes=2")]);
            command.env("DISPLAY", &server.name).env("PICTURE", &picture).envs(setting.iter().copied());
            assert!(succeeds(&mut command).contains("Tepui"));
            fs::read(&picture).and_then(|bytes| fs::remove_file(&picture).map(|()| bytes)).unwrap()
        };
        let variants = child::variants();
        let first = photograph(&variants[0]);
        let pixels = &first[first.len() - 200 * 150 * 3..];
        assert!(pixels.chunks(3).any(|pixel| pixel != &pixels[..3]), "{scene} is blank");
        for variant in &variants[1..] {
            assert!(photograph(variant) == first, "{scene} differs between {:?} and {variant:?}", variants[0]);
        }
    }
}
