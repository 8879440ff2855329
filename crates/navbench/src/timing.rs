//! The best of several runs, which is the one that the rest of the machine disturbed least.

use std::time::{Duration, Instant};

/// Rounds are repeated until they have taken this long in all, so a slow level has fewer.
const ENOUGH_TIME: Duration = Duration::from_millis(250);
const LEAST_ROUNDS: u32 = 2;
/// More than this no longer improve the best.
const MOST_ROUNDS: u32 = 15;

/// After a short trial of all the peer's set-ups, at most this many are timed in full.
const MOST_FINALISTS: usize = 3;
/// A set-up whose trial took more than this many times the quickest one's is not among them.
const FINALIST_MARGIN: f64 = 1.15;
/// Larger tiles are not tried once a size takes this many times as long as the best, since they only get slower.
pub(crate) const HOPELESS: f64 = 1.3;

/// The fastest time of each of `count` contenders, in milliseconds.
///
/// They take turns, so that a spell in which the machine is slow costs them all alike.
pub(crate) fn race<T, E>(count: usize, mut run: impl FnMut(usize) -> Result<T, E>) -> Result<Vec<f64>, E> {
    least_of_each(count, |contender| Ok(once(|| run(contender))?.1))
}

/// As [`race`], for contenders that time themselves.
pub(crate) fn least_of_each<E>(count: usize, mut time: impl FnMut(usize) -> Result<f64, E>) -> Result<Vec<f64>, E> {
    let began = Instant::now();
    let mut least = vec![f64::INFINITY; count];
    for round in 0..MOST_ROUNDS {
        if round >= LEAST_ROUNDS && began.elapsed() >= ENOUGH_TIME {
            break;
        }
        for (contender, best) in least.iter_mut().enumerate() {
            *best = best.min(time(contender)?);
        }
    }
    Ok(least)
}

/// One run's output, and its time in milliseconds.
pub(crate) fn once<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let began = Instant::now();
    let output = work()?;
    Ok((output, began.elapsed().as_secs_f64() * 1e3))
}

/// The contenders whose times in a trial were close enough to the best that they may yet win.
pub(crate) fn finalists<T>(trials: impl IntoIterator<Item = (T, f64)>) -> Vec<T> {
    let mut trials: Vec<(T, f64)> = trials.into_iter().collect();
    trials.sort_by(|a, b| a.1.total_cmp(&b.1));
    let limit = trials.first().map_or(0.0, |(_, best)| best * FINALIST_MARGIN);
    let close = trials.into_iter().filter(|(_, time)| *time <= limit);
    close.take(MOST_FINALISTS).map(|(contender, _)| contender).collect()
}

/// The middle one of some times. There must be at least one.
pub(crate) fn median(times: &[f64]) -> f64 {
    percentile(times, 50)
}

/// The time that `percent` of the times are below, which must be under 100.
pub(crate) fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[times.len() * percent / 100]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_finalists_are_the_quickest_and_at_most_two_that_are_close_to_it() {
        assert_eq!(finalists([('a', 20.0), ('b', 10.5), ('c', 10.0)]), ['c', 'b']);
        assert_eq!(finalists([('a', 10.3), ('b', 10.2), ('c', 10.1), ('d', 10.0)]), ['d', 'c', 'b']);
    }
}
