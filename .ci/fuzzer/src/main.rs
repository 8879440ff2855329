//! One libFuzzer program for every reader. `NAVFUZZ_TARGET` picks which, and `.ci/fuzz` builds and runs it.

#![no_main]

use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// An input that takes longer than this is a find.
const HANG: Duration = Duration::from_secs(20);

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("NAVFUZZ_TARGET").expect("NAVFUZZ_TARGET names a target"));

/// Hears when each input begins and ends. libFuzzer's own timer can deadlock, since it allocates in a signal handler.
static WATCHDOG: LazyLock<Sender<()>> = LazyLock::new(|| {
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || {
        while events.recv().is_ok() {
            events.recv_timeout(HANG).expect("an input hangs");
        }
    });
    sender
});

/// The script gives the other targets their first inputs, from files.
fn write_seeds() {
    if *TARGET == "saved-units" {
        for (number, save) in navfuzz::running_saves().into_iter().enumerate() {
            std::fs::write(format!("corpus/running-{number}"), save).expect("the corpus can be written to");
        }
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    WATCHDOG.send(()).expect("the watchdog is awake");
    // A refusal is a right answer.
    _ = navfuzz::run(&TARGET, bytes);
    WATCHDOG.send(()).expect("the watchdog is awake");
});
