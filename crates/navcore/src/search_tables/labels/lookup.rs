//! Reads distances and ways from the labels. The loops over lanes are written so that the compiler uses vectors.

use alloc::vec::Vec;
use core::array::from_fn;
use core::hint::select_unpredictable;

use super::{AT_HUB, FAR, FourExits, LANES, Labels, Lanes, Ways};
use crate::geometry::Vec2;

/// A point in a sector that the labels know.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub sector: u32,
    pub at: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// From the start and from the goal to each exit of their sectors, in the labels' units.
    walks: [Vec<[i16; 4]>; 2],
    /// The links from the goal to the hub.
    back: Vec<u32>,
}

/// The hub that the shortest way between two places passes through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hub {
    /// Its place in the labels.
    slot: u32,
    pub distance: f32,
}

/// A goal's whole label, and the distances to the goal that have been worked out from it so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Goal {
    place: Place,
    label: Vec<Lanes>,
    walks: Vec<[i16; 4]>,
    /// By point: the number of the goal that it was last measured for, and its distance.
    measured: Vec<(u32, f32)>,
    number: u32,
    /// The distance from each exit of one sector.
    rests: Vec<[f32; 4]>,
    rests_of: Option<u32>,
}

#[inline(always)]
fn add(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|lane| a[lane].saturating_add(b[lane]))
}

#[inline(always)]
fn lesser(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|lane| a[lane].min(b[lane]))
}

#[inline(always)]
fn least(lanes: Lanes) -> i16 {
    lanes.into_iter().fold(FAR, i16::min)
}

/// What to add so that only the first `count` lanes matter.
#[inline(always)]
fn beyond(count: usize) -> Lanes {
    const MASKS: [i16; 2 * LANES] = [0, 0, 0, 0, 0, 0, 0, 0, FAR, FAR, FAR, FAR, FAR, FAR, FAR, FAR];
    from_fn(|lane| MASKS[LANES - count.min(LANES)..][..LANES][lane])
}

impl FourExits {
    /// How far each is from a place in the sector.
    #[inline(always)]
    fn walks_from(&self, at: Vec2) -> [f32; 4] {
        from_fn(|lane| Vec2::new(self.x[lane], self.z[lane]).distance(at))
    }

    /// What it costs to get to each point from there.
    #[inline(always)]
    fn costs_from(&self, at: Vec2) -> [f32; 4] {
        let walks = self.walks_from(at);
        from_fn(|lane| walks[lane] + self.toll[lane])
    }
}

impl Ways {
    /// Eight distances of a place's label, which is the least through any exit of its sector.
    #[inline(always)]
    fn label(&self, exits: &[FourExits], walks: &[[i16; 4]], group: u32) -> Lanes {
        let mut label = [FAR; LANES];
        for (four, walks) in exits.iter().zip(walks) {
            for (lane, &walk) in walks.iter().enumerate() {
                let row =
                    select_unpredictable(group < four.lanes_count[lane].into(), four.first_lanes[lane] + group, 0);
                label = lesser(label, add(self.distances[row as usize], [walk; LANES]));
            }
        }
        label
    }

    /// The crossing by which a place is nearest to one hub.
    #[inline(always)]
    fn best_exit(&self, exits: &[FourExits], walks: &[[i16; 4]], slot: u32) -> u16 {
        let distances = self.distances.as_flattened();
        let mut best = u32::MAX;
        for (four, walks) in exits.iter().zip(walks) {
            for (lane, &walk) in walks.iter().enumerate() {
                let has_hub = slot / (LANES as u32) < four.lanes_count[lane].into();
                let place = select_unpredictable(has_hub, four.first_lanes[lane] * LANES as u32 + slot, 0);
                best =
                    best.min((distances[place as usize] as u32 + walk as u32) << 16 | u32::from(four.crossing[lane]));
            }
        }
        best as u16
    }
}

impl Labels {
    /// The ways that a start reads, and those that a goal does.
    #[inline(always)]
    fn both_ways(&self) -> [&Ways; 2] {
        [&self.ways[0], &self.ways[self.ways.len() - 1]]
    }

    #[inline(always)]
    fn measure_walks(&self, exits: &[FourExits], at: Vec2, walks: &mut Vec<[i16; 4]>) {
        /// Adding this to a small number leaves it, rounded, in the lowest bits. A cast would not be done four at a time.
        const ROUND: f32 = (3 << 22) as f32;
        let per_unit = 1.0 / self.unit;
        let in_units = |cost: f32| (crate::geometry::lesser(cost * per_unit, FAR.into()) + ROUND).to_bits() as i16;
        walks.clear();
        walks.extend(exits.iter().map(|four| four.costs_from(at).map(in_units)));
    }

    /// The best hub between places in two different sectors. `None` if no way joins them.
    #[inline]
    pub(crate) fn best_hub(&self, [start, goal]: [Place; 2], scratch: &mut Scratch) -> Option<Hub> {
        let shared_depth =
            (self.leaves[start.sector as usize].halves ^ self.leaves[goal.sector as usize].halves).leading_zeros();
        let hubs = usize::from(self.ancestors.get(start.sector).get(shared_depth as usize)?.hubs);
        let [out, back] = self.both_ways();
        let exits = [out.exits.get(start.sector), back.exits.get(goal.sector)];
        let [start_walks, goal_walks] = &mut scratch.walks;
        self.measure_walks(exits[0], start.at, start_walks);
        self.measure_walks(exits[1], goal.at, goal_walks);
        let mut best = [FAR; LANES];
        let mut best_slots = [0; LANES];
        let mut slots: Lanes = from_fn(|lane| lane as i16);
        for group in 0..hubs.div_ceil(LANES) {
            let sums =
                add(out.label(exits[0], start_walks, group as u32), back.label(exits[1], goal_walks, group as u32));
            let sums = add(sums, beyond(hubs - group * LANES));
            best_slots = from_fn(|lane| best_slots[lane].max(slots[lane] & -i16::from(sums[lane] < best[lane])));
            best = lesser(best, sums);
            slots = add(slots, [LANES as i16; LANES]);
        }
        let distance = least(best);
        let slot =
            (0..LANES).fold(0, |slot: i16, lane| slot.max(best_slots[lane] & -i16::from(best[lane] == distance)));
        (distance < FAR).then(|| Hub { slot: slot as u32, distance: f32::from(distance) * self.unit })
    }

    /// How far it is from one place to another, or infinity if no way leads there.
    pub(crate) fn distance(&self, [start, goal]: [Place; 2], scratch: &mut Scratch) -> f32 {
        if start.sector == goal.sector {
            return start.at.distance(goal.at);
        }
        self.best_hub([start, goal], scratch).map_or(f32::INFINITY, |hub| hub.distance)
    }

    /// Lists the links of the way through the hub that [`best_hub`](Self::best_hub) has just given, from start to goal.
    #[inline]
    pub(crate) fn follow(&self, ends: [Place; 2], hub: Hub, scratch: &mut Scratch, links: &mut Vec<u32>) {
        let ancestors = self.ancestors.get(ends[0].sector);
        let owner = ancestors.iter().take_while(|above| u32::from(above.hubs) <= hub.slot).count();
        let part = &self.parts[usize::from(ancestors[owner].part)];
        let first_pointer = part.first_pointer + (hub.slot - part.first_hub) * part.point_count;
        for (end, links) in [&mut *links, &mut scratch.back].into_iter().enumerate() {
            let ways = self.both_ways()[end];
            let pointers = &ways.pointers[first_pointer as usize..][..part.point_count as usize];
            let onward = |crossing: u16| pointers[usize::from(crossing / 2) - part.first_point as usize];
            let point = |crossing: u16| &self.points[usize::from(crossing / 2)];
            let mut crossing = ways.best_exit(ways.exits.get(ends[end].sector), &scratch.walks[end], hub.slot);
            // The way from the best point may lead back across the same sector, and then that point is not crossed.
            while let Some(next) = Some(onward(crossing)).filter(|&next| next != AT_HUB)
                && u32::from(point(next).sectors[usize::from(next % 2)]) == ends[end].sector
                && !point(crossing).is_leap
            {
                crossing = next;
            }
            links.clear();
            while crossing != AT_HUB {
                links.push(2 * point(crossing).portal + u32::from(crossing % 2));
                crossing = onward(crossing);
            }
        }
        // Both ways end by crossing the hub's portal. If they come to it from one side, they have met before it.
        let back = &mut scratch.back;
        if links.last() != back.last() {
            back.pop();
        } else {
            while !links.is_empty() && links.last() == back.last() {
                links.pop();
                back.pop();
            }
        }
        links.extend(back.iter().rev().map(|link| link ^ 1));
    }

    /// Gets ready to say how far other places are from a goal.
    pub(crate) fn aim(&self, place: Place, goal: &mut Goal) {
        let [_, back] = self.both_ways();
        let exits = back.exits.get(place.sector);
        let hubs = self.ancestors.get(place.sector).last().map_or(0, |least| u32::from(least.hubs));
        self.measure_walks(exits, place.at, &mut goal.walks);
        goal.place = place;
        goal.rests_of = None;
        goal.label.clear();
        goal.label.extend((0..hubs.div_ceil(LANES as u32)).map(|group| back.label(exits, &goal.walks, group)));
        goal.number = goal.number.wrapping_add(1).max(1);
        if goal.number == 1 || goal.measured.len() < self.points.len() {
            goal.measured.clear();
            goal.measured.resize(self.points.len(), (0, 0.0));
        }
    }

    /// The best point at which a way from somewhere in a sector goes into a neighbour, and the distance from there on.
    #[inline]
    pub(crate) fn exit_into(&self, [sector, neighbour]: [u32; 2], from: Vec2, goal: &mut Goal) -> Option<(Vec2, f32)> {
        let mut best = None;
        let mut least = f32::INFINITY;
        for four in self.ways[0].exits.get(sector) {
            let is_match: [bool; 4] =
                from_fn(|lane| u32::from(four.beyond[lane]) == neighbour && four.toll[lane] == 0.0);
            for lane in (0..4).filter(|&lane| is_match[lane]) {
                let at = Vec2::new(four.x[lane], four.z[lane]);
                let rest = self.distance_to(four.crossing[lane], goal);
                if best.is_none() || from.distance(at) + rest < least {
                    least = from.distance(at) + rest;
                    best = Some((at, rest));
                }
            }
        }
        best
    }

    /// The point by which a way from somewhere in a sector best leaves it, and the distance from there on.
    ///
    /// The distance is infinity if there is no way.
    #[inline]
    pub(crate) fn exit_toward(&self, sector: u32, from: Vec2, goal: &mut Goal) -> (Vec2, f32) {
        /// A point that is close by ties with the one that it leads on to. Counting the walk for less picks the second.
        const WALK_WEIGHT: f32 = 0.97;
        let exits = self.ways[0].exits.get(sector);
        if sector == goal.place.sector || exits.is_empty() {
            return (goal.place.at, 0.0);
        }
        if goal.rests_of != Some(sector) {
            goal.rests_of = Some(sector);
            goal.rests.clear();
            for four in exits {
                let rests = from_fn(|lane| four.toll[lane] + self.distance_to(four.crossing[lane], goal));
                goal.rests.push(rests);
            }
        }
        let mut least = [f32::INFINITY; 4];
        let mut best = [0; 4];
        for (place, (four, rests)) in (0..).zip(exits.iter().zip(&goal.rests)) {
            let walks = four.walks_from(from);
            let totals: [f32; 4] = from_fn(|lane| WALK_WEIGHT * walks[lane] + rests[lane]);
            best = from_fn(|lane| select_unpredictable(totals[lane] < least[lane], place, best[lane]));
            least = from_fn(|lane| crate::geometry::lesser(totals[lane], least[lane]));
        }
        let better = |a: usize, b: usize| select_unpredictable(least[b] < least[a], b, a);
        let lane = better(better(0, 1), better(2, 3));
        let place: u32 = best[lane];
        let four = &exits[place as usize];
        (Vec2::new(four.x[lane], four.z[lane]), goal.rests[place as usize][lane])
    }

    #[inline(always)]
    fn distance_to(&self, crossing: u16, goal: &mut Goal) -> f32 {
        let point = usize::from(crossing / 2);
        if goal.measured[point].0 != goal.number {
            let own = &self.points[point];
            let place = self.parts[usize::from(own.part)].place;
            let shared_depth = (place.halves ^ self.leaves[goal.place.sector as usize].halves).leading_zeros();
            let shared = self.ancestors.get(goal.place.sector).get(shared_depth.min(place.depth) as usize);
            let hubs = shared.map_or(0, |part| usize::from(part.hubs));
            let label = &self.ways[0].distances[own.first_lanes as usize..];
            let sums = label.iter().zip(&goal.label).map(|(&own, &goal)| add(own, goal));
            let mut best = sums.take(hubs / LANES).fold([FAR; LANES], lesser);
            if !hubs.is_multiple_of(LANES) {
                best = lesser(best, add(add(label[hubs / LANES], goal.label[hubs / LANES]), beyond(hubs % LANES)));
            }
            let distance = if least(best) < FAR { f32::from(least(best)) * self.unit } else { f32::INFINITY };
            goal.measured[point] = (goal.number, distance);
        }
        goal.measured[point].1
    }
}
