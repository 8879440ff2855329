//! Looks straight out from a sector's edge for ground to land on.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::flight::{self, Flight};
use super::launches::verges;
use super::site::{Site, Spot};
use crate::BakeError;
use crate::flood::Entry;
use crate::sectors::TRIM;

/// Launches are this many radii apart, or a cell if that is more.
const SPACING: f32 = 1.0;
/// A gap's edge is found by halving a stride this many times.
const HALVINGS: usize = 5;

/// A take-off, and a place within the agent's ability where it could land if nothing is in the way.
#[derive(Clone, Copy)]
pub(super) struct Chance {
    pub from: Spot,
    pub outward: Vec2,
    pub to: Vec3,
    /// Whether the ground that it lands on comes right up to the edge.
    pub is_sheer: bool,
    /// Whether the chance before it is the same jump from the launch next to it.
    pub follows: bool,
}

/// The chances from some sectors, with like ones in order, and the places where they land on new ground.
pub(super) fn scout(site: &mut Site<'_, '_>, sectors: &[usize]) -> Result<(Vec<Chance>, Vec<Entry>), BakeError> {
    let (mut chances, mut entries, mut ray) = (Vec::new(), Vec::new(), Ray::default());
    let spacing = (SPACING * site.body.radius).max(site.body.cell);
    for &sector in sectors {
        for verge in verges(site.network, sector) {
            site.tile.settings.check_cancelled()?;
            // Each list is one kind of jump from this verge, with the number of the launch that it has got to.
            let mut kinds: Vec<(usize, Vec<Chance>)> = Vec::new();
            for (launch, ticks) in verge.launches(site.in_ticks(spacing)).enumerate() {
                for (chance, entry) in ray.landings(site, site.spot(sector, ticks), verge.outward)? {
                    let goes_on = |(last, kind): &(usize, Vec<Chance>)| {
                        let before = kind[kind.len() - 1];
                        last + 1 == launch
                            && before.is_sheer == chance.is_sheer
                            && before.to.xz().distance(chance.to.xz()) <= 3.0 * spacing
                            && (before.to.y - chance.to.y).abs() <= site.body.step + spacing * site.body.gradient
                    };
                    let kind = kinds.iter().position(goes_on);
                    match site.locate(chance.to.xz(), chance.to.y) {
                        Some(to) if site.is_needless(chance.from, to) => continue,
                        Some(_) => {}
                        None if can_reach(site, &chance) => entries.push(entry),
                        None => continue,
                    }
                    match kind {
                        Some(kind) => {
                            kinds[kind].0 = launch;
                            kinds[kind].1.push(Chance { follows: true, ..chance });
                        }
                        None => kinds.push((launch, vec![chance])),
                    }
                }
            }
            chances.extend(kinds.into_iter().flat_map(|(_, kind)| kind));
        }
    }
    Ok((chances, entries))
}

/// Whether some arc is clear, to ground that has no sectors yet.
fn can_reach(site: &mut Site<'_, '_>, chance: &Chance) -> bool {
    flight::styles(site, chance).iter().any(|style| {
        let [from, to] = style.aim(site, chance);
        let ends = [Vec3::new(from.x, chance.from.feet.y, from.y), Vec3::new(to.x, chance.to.y, to.y)];
        Flight::new(site, ends, *style, chance.is_sheer).is_some_and(|flight| flight.is_clear(site, ends))
    })
}

/// The ground under a line that leads out from a take-off.
#[derive(Default)]
struct Ray {
    from: Vec3,
    outward: Vec2,
    /// At each stride, the highest floor that the agent could land on.
    profile: Vec<Option<f32>>,
    heights: Vec<f32>,
}

impl Ray {
    fn at(&self, distance: f32) -> Vec2 {
        self.from.xz() + self.outward * distance
    }

    fn floor(&mut self, site: &mut Site<'_, '_>, distance: f32) -> Option<f32> {
        let (at, [lowest, highest]) = (self.at(distance), flight::rises(site).map(|rise| self.from.y + rise));
        self.heights.clear();
        site.tile.floors(at.into(), &mut self.heights);
        self.heights.iter().copied().filter(|height| (lowest..=highest).contains(height)).reduce(f32::max)
    }

    /// The first place to stand on each floor that the line passes over, up to one that is not below the take-off.
    fn landings(
        &mut self,
        site: &mut Site<'_, '_>,
        from: Spot,
        outward: Vec2,
    ) -> Result<Vec<(Chance, Entry)>, BakeError> {
        let (body, mut found) = (site.body, Vec::new());
        (self.from, self.outward) = (from.feet, outward);
        if self.is_walled(site) {
            return Ok(found);
        }
        let (stride, own_rim) = (body.cell, TRIM as u32 + 2);
        let (mut is_own, mut is_taken, mut last) = (true, false, Some(from.feet.y));
        self.profile.clear();
        self.profile.push(last);
        for count in 1..=(site.agent.jump_reach() / stride) as u32 {
            let (at, floor) = (self.at(count as f32 * stride), self.floor(site, count as f32 * stride));
            self.profile.push(floor);
            let runs_on =
                floor.zip(std::mem::replace(&mut last, floor)).is_some_and(|(a, b)| (a - b).abs() <= body.climb);
            (is_own, is_taken) = (is_own && runs_on, is_taken && runs_on);
            let Some(height) = floor.filter(|_| !is_taken) else { continue };
            let Some(entry) = site.tile.stand((at / body.cell).round().as_ivec2().into(), height)? else {
                is_own = false;
                continue;
            };
            if is_own && count > own_rim {
                break;
            }
            if is_own {
                continue;
            }
            is_taken = true;
            let (gap, is_lower) = (self.gap(site, stride, height), height < from.feet.y - body.step);
            let is_sheer = is_lower && gap <= body.radius;
            if is_sheer || gap <= site.agent.jump_distance.max(body.slot()) + flight::SLACK * body.radius {
                found.push((
                    Chance { from, outward, to: Vec3::new(at.x, height, at.y), is_sheer, follows: false },
                    entry,
                ));
            }
            if !is_lower {
                break;
            }
        }
        Ok(found)
    }

    /// Whether something too high to clear is right ahead. Most edges are walls, so this one question saves the rest.
    fn is_walled(&self, site: &mut Site<'_, '_>) -> bool {
        let (body, highest) = (site.body, flight::rises(site)[1]);
        let ends =
            [body.radius, body.clearance + (TRIM + 1.0) * body.cell].map(|by| self.at(by).extend(self.from.y).xzy());
        let mut is_open =
            |height: f32| site.is_clear(ends, body.radius / 2.0, [height, height + flight::SLACK * body.radius]);
        !(is_open(highest) || highest >= body.height && is_open(body.height / 2.0))
    }

    /// From edge to edge, the width of what is too low to stand on between the take-off and a floor at `landing`.
    fn gap(&mut self, site: &mut Site<'_, '_>, stride: f32, landing: f32) -> f32 {
        let level = self.from.y.min(landing) - site.body.step;
        let is_void = |floor: &Option<f32>| floor.is_none_or(|height| height < level);
        let Some((first, last)) = self.profile.iter().position(is_void).zip(self.profile.iter().rposition(is_void))
        else {
            return 0.0;
        };
        let mut edge = |void: usize, solid: usize| {
            let mut ends = [void, solid].map(|count| count as f32 * stride);
            for _ in 0..HALVINGS {
                let middle = (ends[0] + ends[1]) / 2.0;
                ends[usize::from(!is_void(&self.floor(site, middle)))] = middle;
            }
            ends[0]
        };
        edge(last, last + 1) - edge(first, first - 1)
    }
}
