//! Project chores, run as `cargo xtask TASK`. Product logic belongs in the crates, where users can reach it.

mod godot;
mod toolchain;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str = "usage: cargo xtask TASK [ARGUMENTS]

  bake    bake fixtures/navbake.toml; arguments go to `navbake bake`
  bench   measure against Recast and Detour; `cargo xtask bench --help` lists the arguments
  ci      run every check in .ci/run
  godot   build the Godot add-on and its demo, in target/godot";

const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let task = arguments.next().unwrap_or_default();
    let command = match task.to_str() {
        Some("bake") => Ok(bake()),
        Some("bench") => bench(),
        Some("ci") => Ok(Command::new(root().join(".ci/run"))),
        Some("godot") => return godot::build().map_or_else(fail, |()| ExitCode::SUCCESS),
        Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(WRONG_USAGE);
        }
    };
    command.and_then(|mut command| run(command.args(arguments))).unwrap_or_else(fail)
}

fn fail(message: String) -> ExitCode {
    eprintln!("error: {message}");
    ExitCode::FAILURE
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn bake() -> Command {
    let mut command = cargo_run("Cargo.toml");
    command.args(["--package", "navbake-cli", "--", "bake", "--manifest"]).arg(root().join("fixtures/navbake.toml"));
    command
}

fn bench() -> Result<Command, String> {
    toolchain::check()?;
    let mut command = cargo_run("crates/navbench/Cargo.toml");
    if env::var_os("CARGO_TARGET_DIR").is_none() {
        command.arg("--target-dir").arg(root().join("target"));
    }
    // Recast is measured as it ships in a game: without assertions, and never as a system's own build.
    let mut flags = OsString::from("-DRC_DISABLE_ASSERTS ");
    flags.push(env::var_os("CXXFLAGS").unwrap_or_default());
    command.env("CXXFLAGS", flags).env("RECAST_VENDOR", "true").arg("--");
    Ok(command)
}

/// An optimised `cargo run` that stays in the caller's directory, so that relative paths in arguments hold.
fn cargo_run(manifest: &str) -> Command {
    let mut command = cargo();
    command.args(["run", "--release", "--manifest-path"]).arg(root().join(manifest));
    command
}

/// Runs a command and passes on its exit status.
fn run(command: &mut Command) -> Result<ExitCode, String> {
    let status =
        command.status().map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the project")
}
