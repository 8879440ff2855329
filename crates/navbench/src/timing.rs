//! The best of several runs, which is the one that the rest of the machine disturbed least.

use std::time::{Duration, Instant};

/// Rounds are repeated until they have taken this long in all.
const ENOUGH_TIME: Duration = Duration::from_secs(6);
/// There are always this many rounds, and more than the second number no longer improve the best.
const ROUNDS: [u32; 2] = [2, 15];

/// The fastest time of each of `count` contenders, in milliseconds.
///
/// They take turns, so that a spell in which the machine is slow costs them all alike.
pub(crate) fn race<T, E>(count: usize, mut run: impl FnMut(usize) -> Result<T, E>) -> Result<Vec<f64>, E> {
    let (began, mut fastest) = (Instant::now(), vec![f64::INFINITY; count]);
    for round in 0..ROUNDS[1] {
        if round >= ROUNDS[0] && began.elapsed() >= ENOUGH_TIME {
            break;
        }
        for (contender, best) in fastest.iter_mut().enumerate() {
            *best = best.min(once(|| run(contender))?.1);
        }
    }
    Ok(fastest)
}

/// One run's output, and its time in milliseconds.
pub(crate) fn once<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let began = Instant::now();
    let output = work()?;
    Ok((output, began.elapsed().as_secs_f64() * 1e3))
}

/// The middle one of some times. There must be at least one.
pub(crate) fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
