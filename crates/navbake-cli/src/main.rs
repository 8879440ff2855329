//! The `navbake` command.

#![deny(clippy::print_stderr, clippy::print_stdout, reason = "they panic if the stream is closed")]

/// Writes a line for people to standard error, if anyone is listening.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

mod adjustments;
mod bake;
mod chunks;
mod drawing;
mod export;
mod failure;
mod flags;
mod init;
mod inspect;
mod obstacles;
mod path;
mod queries;
mod render;
mod source;
mod split;
mod values;
mod verify;
mod view;
mod why;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;

/// Bakes game levels into .nav files, finds paths through them and draws them.
///
/// Every point and length is in the game's axes and units. Points are at the feet.
#[derive(Parser)]
#[command(name = "navbake", version)]
enum Command {
    /// Write a navbake.toml for a level, to start from
    Init(init::Arguments),
    /// Bake one level, or every level of a manifest
    Bake(bake::Arguments),
    /// Split a .nav file into square chunks, for streaming
    Split(split::Arguments),
    /// Bake the chunks of a level one by one, or a share of them
    Chunks(chunks::Arguments),
    /// Find paths in a .nav file
    Path(path::Arguments),
    /// Describe a level or a .nav file
    Inspect(inspect::Arguments),
    /// Name the obstacle between two places that do not connect
    Why(why::Arguments),
    /// Check a map's invariants, and replay paths on it against its level
    Verify(verify::Arguments),
    /// Write a .nav file's sectors and portals as an OBJ or a GLB
    Export(export::Arguments),
    /// Draw a .nav file from above, as a PNG
    Render(render::Arguments),
    /// Bake a level, and look at it in 3D in a browser
    View(view::Arguments),
}

fn main() -> ExitCode {
    let out = &mut io::BufWriter::new(io::stdout());
    let outcome = match Command::parse() {
        Command::Init(arguments) => init::run(&arguments),
        Command::Bake(arguments) => bake::run(&arguments),
        Command::Split(arguments) => split::run(&arguments),
        Command::Chunks(arguments) => chunks::run(&arguments),
        Command::Path(arguments) => path::run(&arguments, out),
        Command::Inspect(arguments) => inspect::run(&arguments, out),
        Command::Why(arguments) => why::run(&arguments, out),
        Command::Verify(arguments) => verify::run(&arguments, out),
        Command::Export(arguments) => export::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::View(arguments) => view::run(&arguments, out),
    };
    match outcome.and(out.flush().map_err(Failure::Output)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as `head` does.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            say!("error: {failure}");
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}
