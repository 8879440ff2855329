//! Builds the Godot add-on, and a demo project that has it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::{cargo, root};

pub(crate) fn build() -> Result<(), String> {
    let source = root().join("crates/navcore-godot");
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from);
    let mut command = cargo();
    command.args(["build", "--release", "--locked", "--manifest-path"]).arg(source.join("Cargo.toml"));
    let status = command.arg("--target-dir").arg(&target).status();
    if !status.map_err(|error| format!("cannot run cargo: {error}"))?.success() {
        return Err("the add-on's library did not build".into());
    }
    let out = target.join("godot");
    assemble(&source, &target, &out).map_err(|error| format!("cannot write {}: {error}", out.display()))?;
    println!(
        "Copy {} into your project, or open {} in Godot.",
        out.join("addons").display(),
        out.join("demo").display()
    );
    Ok(())
}

fn assemble(source: &Path, target: &Path, out: &Path) -> io::Result<()> {
    let library = format!("{DLL_PREFIX}navcore_godot{DLL_SUFFIX}");
    let demo = out.join("demo");
    for project in [out, &demo] {
        let addon = project.join("addons/navcore");
        if addon.exists() {
            fs::remove_dir_all(&addon)?;
        }
        copy_files(&source.join("addon"), &addon)?;
        fs::copy(root().join("LICENSE"), addon.join("LICENSE"))?;
        let folder = addon.join(format!("bin/{OS}.{ARCH}"));
        fs::create_dir_all(&folder)?;
        fs::copy(target.join("release").join(&library), folder.join(&library))?;
    }
    copy_files(&source.join("demo"), &demo)?;
    fs::copy(root().join("fixtures/keep.obj"), demo.join("keep.obj")).map(drop)
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        fs::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}
