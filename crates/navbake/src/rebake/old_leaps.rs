//! Keeps the old leaps that do not pass over a window, between the sectors that their ground is now in.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::DVec2;

use super::merged_sectors::Origin;
use crate::Body;
use crate::flood::Window;
use crate::network::{Leap, Network};

/// A point that is on a sector may be this many ticks off it, once it is cut or merged.
pub(super) const ROUNDING: f64 = 2.0;

pub(super) struct OldLeaps {
    pub leaps: Vec<Leap>,
    /// The sectors that are as they were, but have lost a leap to another such.
    pub bereft: Vec<usize>,
}

impl OldLeaps {
    /// `origins` has that of each sector of `network`. `is_remade` picks leaps to leave out wherever they are.
    pub(super) fn new(
        old: &Network,
        (network, origins): (&Network, &[Origin]),
        window: Window,
        body: &Body,
        is_remade: impl Fn(&Leap) -> bool,
    ) -> Self {
        let mut numbers = vec![None; old.sectors.len()];
        for (number, origin) in origins.iter().enumerate() {
            if let &Origin::Kept(sector) = origin {
                numbers[sector] = Some(number);
            }
        }
        let mut kept = Self { leaps: Vec::new(), bereft: Vec::new() };
        for leap in &old.leaps {
            let spans = leap.spans.map(|span| span.map(|end| end.as_dvec2()));
            let is_jump = !matches!(leap.motion, crate::network::Motion::Custom(_));
            let passes = |points: &[DVec2]| {
                is_jump
                    && window.meets(
                        points.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)]),
                    )
            };
            let sectors = leap.sectors.map(|sector| numbers[sector]);
            if let [Some(from), Some(to)] = sectors {
                if !is_remade(leap) && !passes(spans.as_flattened()) {
                    kept.leaps.push(Leap { sectors: [from, to], ..leap.clone() });
                    continue;
                }
                kept.bereft.push(from);
            }
            let sector_at = |side: usize, at: DVec2| {
                let height = old.sectors[leap.sectors[side]].height(at);
                sectors[side].or_else(|| Some(network.nearest(at, ROUNDING, height, body.climb)?.0))
            };
            let width = spans.iter().map(|[from, to]| from.distance(*to)).fold(0.0, f64::max);
            let count = (width / f64::from(TICKS_PER_CELL)).ceil();
            let lanes = (0..=count as u32).filter(|_| !is_remade(leap)).map(|lane| {
                let ends = spans.map(|[from, to]| from.lerp(to, f64::from(lane) / count.max(1.0)));
                (
                    ends,
                    Some(())
                        .filter(|()| !passes(&ends))
                        .and_then(|()| Some([sector_at(0, ends[0])?, sector_at(1, ends[1])?])),
                )
            });
            for run in lanes.collect::<Vec<_>>().chunk_by(|(_, a), (_, b)| a == b) {
                let (&(first, Some(sectors)), &(last, _)) = (&run[0], &run[run.len() - 1]) else { continue };
                let spans = [0, 1].map(|side| [first, last].map(|ends| ends[side].round().as_ivec2()));
                kept.leaps.push(Leap { spans, sectors, ..leap.clone() });
            }
        }
        kept
    }
}
