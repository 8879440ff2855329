//! Decides who goes first in a jam, by priority inheritance (after Okumura, Machida, Défago and Tamura, 2019).
//!
//! The first in order goes its way, and whoever is in front of it makes room with its authority. So a file of units
//! backs out of a door for one that is coming through, and those behind that one follow.

use alloc::vec::Vec;

use navcore::geometry::Vec2;

use super::{Disc, contacts_of};

/// Scratch memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    is_queued: Vec<bool>,
    is_decided: Vec<bool>,
    queue: Vec<usize>,
}

impl Turns {
    /// Changes `velocities`, one for each disc that is a unit, so that each of `leaders` in turn gets through.
    ///
    /// `contacts` are the pairs of discs that may touch, sorted by the first.
    pub(super) fn take(
        &mut self,
        leaders: impl Iterator<Item = usize>,
        discs: &[Disc],
        contacts: &[[u32; 2]],
        seconds: f32,
        velocities: &mut [Vec2],
    ) {
        let Self { is_queued, is_decided, queue } = self;
        for flags in [&mut *is_queued, &mut *is_decided] {
            flags.clear();
            flags.resize(velocities.len(), false);
        }
        queue.clear();
        for leader in leaders {
            let mut next = queue.len();
            queue.extend((!core::mem::replace(&mut is_queued[leader], true)).then_some(leader));
            while let Some(&unit) = queue.get(next) {
                let others = contacts_of(contacts, unit).filter(|&other| !discs[other].is_obstacle());
                let speed = velocities[unit].length();
                // How fast the two would run into each other, and along which line.
                let closing = |velocities: &[Vec2], other: usize| {
                    let apart = discs[other].at - discs[unit].at;
                    let toward = apart.unit().unwrap_or_default();
                    let gap = apart.length() - discs[unit].radius - discs[other].radius;
                    (toward, (velocities[unit] - velocities[other]).dot(toward) - gap.max(0.0) / seconds)
                };
                for other in others.clone().filter(|&other| is_decided[other]) {
                    let (toward, rate) = closing(velocities, other);
                    velocities[unit] = velocities[unit] - toward * rate.max(0.0);
                }
                velocities[unit] = velocities[unit].at_most(speed);
                for other in others.filter(|&other| !is_decided[other]) {
                    let (toward, rate) = closing(velocities, other);
                    if rate > 0.0 && !core::mem::replace(&mut is_queued[other], true) {
                        velocities[other] = velocities[other] + toward * rate;
                        queue.push(other);
                    }
                }
                is_decided[unit] = true;
                next += 1;
            }
        }
    }
}
