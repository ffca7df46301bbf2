//! Judges how a command ends.

use std::process::Command;

use crate::child;

/// What the command wrote to standard output.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = child::finish(command);
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{out}{errors}", output.status);
    out
}

#[track_caller]
pub fn fails(command: &mut Command, status: i32, complaint: &str) {
    let output = child::finish(command);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && errors.contains(complaint), "{}: {errors}", output.status);
}

/// As `tepui info` tells it.
pub fn library_path(command: &mut Command) -> String {
    let report = succeeds(command.arg("info"));
    report.lines().find_map(|line| line.strip_prefix("Library:")).unwrap().trim().to_owned()
}
