//! One flow field: the way from every portal to one hub.
//!
//! Distances spread back from the hub as a wave that is straight along each portal, as they do from a landmark.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::SectorId;
use crate::filter::Rules;
use crate::geometry::{Span, Vec2, lesser, wave};
use crate::map::Link;

/// What a field says of a portal: which way it is crossed, and which link of the sector beyond leads on.
#[derive(Clone, Copy)]
pub(super) struct Turn(u8);

/// A way into a sector.
struct Entrance {
    link: Link,
    /// Where it arrives, and where it sets out. They are the same for a border.
    arrival: Span,
    departure: Span,
    cost: f32,
    from: SectorId,
    /// Its place among the links of the sector that it leaves.
    place: usize,
}

/// The ways into each sector. A map lists only the ways out.
pub(super) struct Entrances(Vec<Vec<Entrance>>);

pub(super) struct Flow {
    /// One for each portal.
    pub turns: Vec<Turn>,
    /// From each portal's middle, in game units.
    pub distances: Vec<f32>,
}

impl Turn {
    /// The place of the link where there is none, or it is too far down its sector's list to be stored.
    const NOWHERE: usize = 127;

    fn new(link: Link, onward: usize) -> Self {
        Self((onward.min(Self::NOWHERE) << 1 | link.side()) as u8)
    }

    pub(super) fn side(self) -> usize {
        usize::from(self.0 & 1)
    }

    pub(super) fn onward(self) -> Option<usize> {
        Some(usize::from(self.0 >> 1)).filter(|&place| place != Self::NOWHERE)
    }
}

impl Entrances {
    pub(super) fn new(rules: &Rules<'_>) -> Self {
        let tables = &rules.tables;
        let mut all: Vec<Vec<Entrance>> = tables.sectors.iter().map(|_| Vec::new()).collect();
        for from in (0..all.len() as u32).map(SectorId).filter(|&sector| tables.is_ground(sector)) {
            for (place, link) in tables.links(from).enumerate() {
                let (into, [departure, arrival], cost) = crossing(rules, link);
                all[into.index()].push(Entrance { link, arrival, departure, cost, from, place });
            }
        }
        Self(all)
    }

    /// The flow toward a point of a sector.
    pub(super) fn flow_to(&self, hub: SectorId, at: Vec2, portals: usize) -> Flow {
        let nowhere = Turn::new(Link::default(), Turn::NOWHERE);
        let mut flow = Flow { turns: alloc::vec![nowhere; portals], distances: alloc::vec![f32::INFINITY; portals] };
        let mut labels: Vec<Option<(&Entrance, [f32; 2])>> = alloc::vec![None; portals];
        let mut is_settled = alloc::vec![false; portals];
        let mut open = BinaryHeap::new();
        let mut sector = hub;
        let mut onward = Turn::NOWHERE;
        let mut distance_from = wave([at; 2], [0.0; 2]);
        loop {
            for entrance in &self.0[sector.index()] {
                let portal = entrance.link.portal().index();
                let ends = [entrance.arrival.from, entrance.arrival.to].map(|end| distance_from(end) + entrance.cost);
                let middle = (ends[0] + ends[1]) / 2.0;
                if !is_settled[portal] && middle < flow.distances[portal] {
                    flow.distances[portal] = middle;
                    flow.turns[portal] = Turn::new(entrance.link, onward);
                    labels[portal] = Some((entrance, ends));
                    open.push(Reverse((lesser(ends[0], ends[1]).to_bits(), portal)));
                }
            }
            let mut waiting = core::iter::from_fn(|| open.pop()).map(|Reverse((_, portal))| portal);
            let next = waiting.find(|&portal| !core::mem::replace(&mut is_settled[portal], true));
            let Some((entrance, distances)) = next.and_then(|portal| labels[portal]) else { return flow };
            sector = entrance.from;
            onward = entrance.place;
            distance_from = wave([entrance.departure.from, entrance.departure.to], distances);
        }
    }
}

/// The sector that a link leads to, where it sets out and arrives, and what it costs between the two.
pub(super) fn crossing(rules: &Rules<'_>, link: Link) -> (SectorId, [Span; 2], f32) {
    if let Some((span, beyond)) = rules.tables.border(link) {
        return (beyond, [span; 2], 0.0);
    }
    let leap = rules.tables.leap(link.portal());
    (leap.enters(), rules.tables.spans_of(&leap), rules.leap_cost(&leap))
}
