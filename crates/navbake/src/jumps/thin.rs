//! Leaves out the leaps that a wider one beside them makes needless.

use navcore::format::TICKS_PER_CELL;

use crate::Body;
use crate::network::{Leap, Motion, Network};
use crate::sectors::nearest_between;

/// A leap is needless if going by way of another is at most this many agent heights more walking.
const DETOUR: f32 = 2.0;

/// The `settled` leaps, and those of the others that are needed.
pub(crate) fn distinct(settled: Vec<Leap>, mut leaps: Vec<Leap>, network: &Network, body: &Body) -> Vec<Leap> {
    let spans = |leap: &Leap| leap.spans.map(|span| span.map(|end| end.as_dvec2()));
    let width = |leap: &Leap| spans(leap)[0][0].distance(spans(leap)[0][1]);
    let areas = |leap: &Leap| (leap.areas.clone(), leap.sectors.map(|sector| &network.areas_of[sector]));
    leaps.sort_by(|a, b| width(b).total_cmp(&width(a)).then(a.cost.total_cmp(&b.cost)));
    let detour = f64::from(DETOUR * body.height / body.cell * TICKS_PER_CELL as f32);
    let mut kept = settled;
    let mut leaving = vec![Vec::new(); network.sectors.len()];
    let found = kept.iter().enumerate().filter(|(_, leap)| leap.motion <= Motion::Drop);
    found.for_each(|(number, leap)| leaving[leap.sectors[0]].push(number));
    for leap in leaps {
        let own = spans(&leap);
        // A unit that may not jump must keep its drops.
        let stands_in = |other: &Leap| {
            other.motion >= leap.motion
                && areas(other) == areas(&leap)
                && [0, 1].into_iter().all(|end| {
                    let near = [0, 1].map(|side| nearest_between(spans(other)[side], own[side][end]));
                    let walks = [0, 1].map(|side| near[side].distance(own[side][end]));
                    let can_walk = |side: usize| {
                        network.is_walk_within(
                            (leap.sectors[side], own[side][end]),
                            (other.sectors[side], near[side]),
                            detour - walks[1 - side],
                        )
                    };
                    walks[0] + walks[1] <= detour && can_walk(0) && can_walk(1)
                })
        };
        if !network
            .near(own[0][0], detour)
            .flat_map(|sector| &leaving[sector])
            .any(|&other: &usize| stands_in(&kept[other]))
        {
            leaving[leap.sectors[0]].push(kept.len());
            kept.push(leap);
        }
    }
    kept
}
