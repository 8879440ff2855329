//! A temporary folder with levels in it, and `navbake` run inside it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use navfixtures::Builder;
use serde_json::Value;
use tempfile::TempDir;

/// A floor of 20 by 10 about the origin.
pub(crate) fn yard() -> Builder {
    Builder::new().floor([-10.0, -5.0], [10.0, 5.0], 0.0)
}

pub(crate) struct Project(TempDir);

impl Project {
    /// Holds `level` as level.obj.
    pub(crate) fn new(level: Builder) -> Project {
        let project = Project(tempfile::Builder::new().prefix("my game ").tempdir().unwrap());
        project.write("level.obj", &level.obj());
        project
    }

    /// Also holds level.nav, baked with `flags`.
    pub(crate) fn baked(level: Builder, flags: &str) -> Project {
        let project = Project::new(level);
        project.run(&format!("bake level.obj -o level.nav {flags}"), 0);
        project
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, status: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_navbake"));
        let done = command.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap();
        let [out, messages] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(done.status.code(), Some(status), "navbake {arguments}\n{messages}");
        (out, messages)
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Vec<Value> {
        let (out, _) = self.run(&format!("{arguments} --json"), 0);
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_refuses(&self, arguments: &str, mentions: &[&str]) {
        let (_, message) = self.run(arguments, 1);
        assert!(mentions.iter().all(|words| message.contains(words)), "{mentions:?} are not all in: {message}");
    }
}
