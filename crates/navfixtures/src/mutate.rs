//! Damaged copies of good files, for showing that a reader never panics or hangs.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use crate::Random;

/// Enough to reach most of a reader's refusals, in well under a second.
const QUICK_CASES: u64 = 1500;
/// A small file is read in milliseconds, even on a busy machine.
const HANG: Duration = Duration::from_secs(60);
/// Several edits at once get past checks that any one of them would trip.
const MAX_EDITS: usize = 4;
/// Bytes: about a line of text, or a small record.
const MAX_SPAN: usize = 64;

/// The edges of the integer and float types, and near misses, with spaces between.
const NUMBERS: &str = "0 -0 1 -1 2 3 255 256 65535 65536 2147483647 -2147483648 4294967295 4294967296 \
    9223372036854775807 -9223372036854775808 18446744073709551616 0.5 1,5 . - 1e 1e-45 1e9 3e38 -3e38 1e39 1e999 nan inf";
const TOKENS: [&str; 24] = [
    "\n",
    "\r",
    "\\\n",
    " ",
    "\t",
    "\0",
    "\"",
    "'",
    "#",
    "/",
    ":",
    ",",
    ";",
    "=",
    "[",
    "]",
    "{",
    "}",
    "[]",
    "null",
    "é",
    "\u{A0}",
    "\u{FEFF}",
    "\u{1F9ED}",
];
/// The edges of the binary integers, then of `f32`: greatest, infinite and not a number.
const WORDS: [u32; 10] = [0, 1, 6, 0x7FFF, 0xFFFF, 0x8000_0000, u32::MAX, 0x7F7F_FFFF, 0x7F80_0000, 0x7FC0_0000];

/// Calls `read` with damaged copies of `seed_files`, the same ones on every run.
///
/// It takes a moment, or goes on for as many seconds as the environment variable `NAVBAKE_FUZZ_SECONDS` gives.
///
/// # Panics
/// If `read` does, after printing the input. If one call takes a minute, the input is printed and the process ends.
pub fn mutations(seed_files: &[impl AsRef<[u8]>], mut read: impl FnMut(&[u8])) {
    let seconds = std::env::var("NAVBAKE_FUZZ_SECONDS").ok();
    let seconds = seconds.map(|text| text.parse::<f64>().expect("NAVBAKE_FUZZ_SECONDS must be a number"));
    let began = Instant::now();
    let goes_on = |case: &u64| seconds.map_or(*case < QUICK_CASES, |seconds| began.elapsed().as_secs_f64() < seconds);
    let current = &Mutex::new(Vec::new());
    std::thread::scope(|scope| {
        let (heartbeat, heartbeats) = mpsc::channel();
        scope.spawn(move || watch(&heartbeats, current));
        for case in (0..).take_while(goes_on) {
            let input = damaged(seed_files, &mut Random::new(case));
            current.lock().unwrap().clone_from(&input);
            heartbeat.send(()).unwrap();
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| read(&input))) {
                eprintln!("mutation {case} failed on b\"{}\"", input.escape_ascii());
                resume_unwind(panic);
            }
        }
    });
}

fn watch(heartbeats: &mpsc::Receiver<()>, current: &Mutex<Vec<u8>>) {
    loop {
        match heartbeats.recv_timeout(HANG) {
            Ok(()) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
            Err(mpsc::RecvTimeoutError::Timeout) => {
                // The test harness would keep what `eprintln!` prints until the test ended, which it never will.
                let _ =
                    writeln!(std::io::stderr(), "a mutation hangs: b\"{}\"", current.lock().unwrap().escape_ascii());
                std::process::exit(1);
            }
        }
    }
}

fn damaged(seed_files: &[impl AsRef<[u8]>], random: &mut Random) -> Vec<u8> {
    let mut bytes = pick(seed_files, random).as_ref().to_vec();
    for _ in 0..=random.below(MAX_EDITS) {
        edit(&mut bytes, pick(seed_files, random).as_ref(), random);
    }
    bytes
}

fn edit(bytes: &mut Vec<u8>, donor: &[u8], random: &mut Random) {
    let at = random.below(bytes.len() + 1);
    let span = 1 + random.below(MAX_SPAN);
    let (replaced, with) = match random.below(12) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (at..at + span, Vec::new()),
        2 => (at..at, donor.iter().skip(random.below(donor.len() + 1)).take(span).copied().collect()),
        3 => (at..at, pick(&TOKENS, random).as_bytes().to_vec()),
        4 | 5 => (at..at + 1, bytes.get(at).map(|byte| byte ^ (1 << random.below(8))).into_iter().collect()),
        6 => (at..at + 1, vec![random.below(256) as u8]),
        7 => (at..at + 2, pick(&WORDS, random).to_le_bytes()[..2].to_vec()),
        8 => (at..at + 4, pick(&WORDS, random).to_le_bytes().to_vec()),
        _ => {
            let start = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let length = bytes[start..].iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
            (start..start + length, pick(&NUMBERS.split(' ').collect::<Vec<_>>(), random).as_bytes().to_vec())
        }
    };
    bytes.splice(replaced.start..replaced.end.min(bytes.len()), with);
}

fn pick<'a, T>(choices: &'a [T], random: &mut Random) -> &'a T {
    &choices[random.below(choices.len())]
}
