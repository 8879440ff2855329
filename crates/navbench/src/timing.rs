//! The best of several runs, which is the one that the rest of the machine disturbed least.

use std::time::{Duration, Instant};

/// Work is repeated until it has taken this long in all, so a long bake runs once.
const ENOUGH_TIME: Duration = Duration::from_secs(2);
/// More runs than this no longer improve the best.
const ENOUGH_RUNS: u32 = 15;

/// The last run's output, and the fastest run's time in milliseconds.
pub(crate) fn best<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<(T, f64), E> {
    let began = Instant::now();
    let (mut fastest, mut runs) = (f64::INFINITY, 0);
    loop {
        let (output, milliseconds) = once(&mut work)?;
        (fastest, runs) = (fastest.min(milliseconds), runs + 1);
        if runs == ENOUGH_RUNS || began.elapsed() >= ENOUGH_TIME {
            return Ok((output, fastest));
        }
    }
}

/// One run's output, and its time in milliseconds.
pub(crate) fn once<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let began = Instant::now();
    let output = work()?;
    Ok((output, began.elapsed().as_secs_f64() * 1e3))
}
