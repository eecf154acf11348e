//! Running the manual's shell recipes as they are written.

use std::path::Path;
use std::process::Command;

use crate::common::in_package;

/// The `sh` block of a page that holds `mark`.
pub fn recipe(page: &str, mark: &str) -> String {
    let page = std::fs::read_to_string(in_package(page)).expect("the page");
    let mut blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.find(|block| block.contains(mark)).expect("a recipe").to_owned()
}

/// Runs a script with the binary on its `PATH`, and gives its exit code and output.
pub fn shell(folder: &Path, script: &str) -> (Option<i32>, String) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_robotscope")).parent().expect("a folder");
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").expect("a PATH"));
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(folder).env("PATH", path).env("no_proxy", "*");
    let output = command.env("NO_PROXY", "*").output().expect("a shell");
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}
