//! Runs the program, for the benchmarks that time it as users run it.

use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub const THIS_BUILD: &str = env!("CARGO_BIN_EXE_dwemthy");
/// The variable that names another build of the program, to time this one against.
pub const EARLIER_BUILD: &str = "DWEMTHY_EARLIER";

/// Starts `dwemthy ARGUMENTS --json`.
pub fn start(arguments: &str) -> Child {
    start_build(THIS_BUILD, arguments)
}

pub fn start_build(program: &str, arguments: &str) -> Child {
    Command::new(program)
        .args(arguments.split(' '))
        .arg("--json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the program starts")
}

pub fn wait_for_json(child: Child) -> Value {
    let output = child.wait_with_output().expect("the program runs");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    serde_json::from_slice(&output.stdout).expect("the program prints JSON")
}
