//! One try at a rebake, with one window. It runs the same stages as a whole bake does.

use navcore::format::{TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::merged_sectors::{MergedSectors, Origin};
use super::old::Old;
use super::old_leaps::{Dropped, OldLeaps, ROUNDING};
use super::splice::{Crossing, GroundPoint};
use super::{Task, patch};
use crate::areas::Areas;
use crate::driver::Driver;
use crate::flood::{Context, Entry, TileIndex, Window};
use crate::network::{Leap, Motion, Network};
use crate::portals::{add_custom_portal, passages};
use crate::sectors::{Sector, height_tolerance};
use crate::{BakeError, Baked, Level, StepChecker, prune};

/// The flood goes this many cells beyond the window, so that the trimming of its own edge stays outside.
pub(super) const BAND_CELLS: i32 = 3;
/// A seed or a portal's end stands for ground from this many agent heights below it to this many above.
const DEPTHS: [f32; 2] = [1.5, 0.25];

pub(super) struct Attempt<'a> {
    pub task: &'a Task<'a>,
    /// The ground that is replaced.
    pub window: Window,
    /// For the flood, and for the leaps.
    pub checkers: [&'a dyn StepChecker; 2],
    pub levels: Option<&'a [&'a Level]>,
}

pub(super) enum Outcome {
    Done(Baked),
    Short(Shortfall),
}

/// What the next attempt needs.
#[derive(Default)]
pub(super) struct Shortfall {
    /// Along each axis: whether the window must start earlier, and whether it must end later.
    pub sides: [[bool; 2]; 2],
    /// What else it must hold.
    pub places: Vec<Window>,
    /// Where else the flood must start.
    pub landings: Vec<(TileIndex, Entry)>,
}

/// The old ground outside the window and the new ground inside it, joined.
struct Spliced {
    network: Network,
    origins: Vec<Origin>,
    leaks: Vec<GroundPoint>,
    /// The corners that are on ground which the map had not, each with its sector's window.
    fresh: Vec<(GroundPoint, Window)>,
}

impl<'a> Attempt<'a> {
    /// `also_read` has old ground outside the window that the patch turns out to replace.
    pub(super) fn run(&self, landings: &[(TileIndex, Entry)], also_read: &[Window]) -> Result<Outcome, BakeError> {
        let settings = self.task.settings;
        let scouted = self.window.grown(self.task.flight_cells());
        let read = scouted.grown(self.task.flight_cells() + BAND_CELLS);
        let has_end_near = |&portal: &usize| settings.portals[portal].ends.iter().any(|&end| self.is_near(end));
        let portals: Vec<usize> = (0..settings.portals.len()).filter(has_end_near).collect();
        let ends = portals.iter().flat_map(|&portal| settings.portals[portal].ends);
        let round_ends = ends.clone().map(|end| self.task.window_round(end));
        let old = Old::new(self.task, round_ends.chain([read]).chain(also_read.iter().copied()).collect())?;

        let mut merged = MergedSectors::default();
        let pieces = merged.add(&old.network, Origin::Kept);
        let inner = merged.cut_out(pieces, self.window);
        let crossings = merged.remove_all(&inner);
        let context = self.context(0, Some(self.window.grown(BAND_CELLS)), None);
        let mut flood = Driver::new(context, Areas::within(&context, self.levels, read)?);
        self.start(&mut flood, &merged, &inner, &crossings)?;
        for point in settings.seeds.iter().copied().chain(ends).filter(|&point| self.is_near(point)) {
            flood.try_start_at(point)?;
        }
        landings.iter().for_each(|&(tile, entry)| flood.enter(tile, entry));
        flood.walk()?;
        let mut spliced = match self.splice(merged, &crossings, &flood.network, &old) {
            Ok(spliced) => spliced,
            Err(lost) => return Ok(Outcome::Short(self.beyond(&lost))),
        };

        let is_remade = |leap: &Leap| matches!(leap.motion, Motion::Custom(portal) if portals.contains(&portal));
        let OldLeaps { leaps, rewired, dropped } =
            OldLeaps::new(self.task, &old.network, (&spliced.network, &spliced.origins), is_remade);
        let settled = leaps.len();
        let scouts: Vec<usize> = spliced.network.meeting(scouted.bounds()).collect();
        let mut driver = Driver::new(self.context(1, None, Some(scouted)), std::mem::take(&mut flood.areas));
        driver.network = spliced.network;
        let mut found = driver.scout(scouts.into_iter())?;
        found.retain(|&(tile, entry)| !(self.window.holds(ticks_of((tile, entry))) && flood.holds(tile, entry)));
        driver.leap(leaps)?;
        spliced.network = driver.network;
        let stranded = self.join_portals(&mut spliced.network, &portals);
        self.prune(&mut spliced, &old.network);
        let mut shortfall = self.shortfall(&spliced, found, stranded);
        shortfall.places.extend(self.round_missed_leaps(&spliced, &dropped));
        if shortfall.sides != [[false; 2]; 2] || !shortfall.places.is_empty() || !shortfall.landings.is_empty() {
            return Ok(Outcome::Short(shortfall));
        }

        // A patch changes the leaps between two old sectors by replacing the one that they leave.
        let Spliced { network, mut origins, .. } = spliced;
        let is_old = |sector: usize| matches!(origins[sector], Origin::Kept(_));
        let gained = network.leaps[settled..].iter().filter(|leap| leap.sectors.into_iter().all(is_old));
        for sector in Vec::from_iter(gained.map(|leap| leap.sectors[0]).chain(rewired)) {
            origins[sector] = Origin::Altered;
        }
        let unread = old.replaced_unread(&origins);
        if !unread.is_empty() {
            return self.run(landings, &[also_read, &unread].concat());
        }
        patch::write(self.task, &old, read, &network, &origins).map(Outcome::Done)
    }

    /// Whether the ground for a seed or a portal's end may be in the window.
    fn is_near(&self, point: [f32; 3]) -> bool {
        self.window.meets(self.task.window_round(point).bounds())
    }

    /// Marks as gone the new sectors that neither old ground nor a seed leads to. Old ground that the change has only cut
    /// off stays, since a unit may be on it. What is now inside a solid does not.
    fn prune(&self, Spliced { network, origins, .. }: &mut Spliced, old: &Network) {
        let context = self.context(0, None, None);
        let seeds = self.task.settings.seeds.iter().filter(|&&seed| self.is_near(seed));
        let seeds = seeds.filter_map(|&seed| Some(self.locate(network, seed)?.0));
        let mut roots: Vec<usize> =
            (0..origins.len()).filter(|&sector| origins[sector] != Origin::New).chain(seeds).collect();
        let is_cut_off = |sector: &Sector| {
            let (at, height) = (sector.middle(), sector.height(sector.middle()));
            let local = (at / self.task.in_ticks(1.0)).as_vec2();
            let waist = context.frame.to_game([local.x, height + context.body.height / 2.0, local.y]);
            // The test for solids is slow, and a scrap of ground in the thick of the change is no place to leave a unit.
            let is_scrap = sector.area() < prune::sizeable(&context.body)
                && sector.corners.iter().all(|corner| self.task.touched.holds(corner.as_dvec2()))
                && (self.task.heights[0] - context.body.height..self.task.heights[1]).contains(&height);
            !is_scrap
                && old.nearest(at, ROUNDING, height, context.body.step).is_some()
                && context.checker.solid_ahead(waist, context.frame.up, false).is_none()
        };
        let reached = prune::kept(network, &roots, &context);
        roots.extend((0..origins.len()).filter(|&sector| !reached[sector] && is_cut_off(&network.sectors[sector])));
        for (origin, is_kept) in origins.iter_mut().zip(prune::kept(network, &roots, &context)) {
            if *origin == Origin::New && !is_kept {
                *origin = Origin::Gone;
            }
        }
    }

    /// What is missing, given the landings that were not flooded and the portals that [lead nowhere](Self::join_portals).
    fn shortfall(
        &self,
        spliced: &Spliced,
        landings: Vec<(TileIndex, Entry)>,
        stranded: Vec<(usize, Window)>,
    ) -> Shortfall {
        let Spliced { network, origins, leaks, fresh } = spliced;
        let is_kept = |point: &GroundPoint| {
            let mut sectors = network.within(point.at, ROUNDING, point.height, self.task.body.climb);
            sectors.any(|(sector, _)| origins[sector] != Origin::Gone)
        };
        let (reached, unreached): (Vec<_>, Vec<_>) = leaks.iter().copied().partition(is_kept);
        let mut shortfall = self.beyond(&reached);
        let fresh: Vec<_> = fresh.iter().filter(|(point, _)| is_kept(point)).collect();
        // A narrow way out of fresh ground is seen only if the flood follows it far enough to make it a passage.
        let dead_end = (passages::shortest_dead_end(&self.task.body) / f64::from(TICKS_PER_CELL)).ceil() as i32;
        let round_fresh = fresh.iter().map(|(point, _)| Window::round([point.at; 2]).grown(dead_end));
        shortfall.places.extend(round_fresh.filter(|&window| self.window.with(window) != self.window));
        // Scouts also see ground that no leap turns out to reach. Far from the change, the whole bake has judged that.
        let in_reach =
            fresh.iter().fold(self.task.stirred, |all, (_, own)| all.with(*own)).grown(self.task.flight_cells());
        let is_needed = |&landing: &_| [in_reach, self.window].iter().any(|window| window.holds(ticks_of(landing)));
        shortfall.landings.extend(landings.into_iter().filter(is_needed));
        // The leap to such ground may land anywhere on it, so the window must have all of it that is in reach.
        let is_in_doubt = !shortfall.landings.is_empty() || self.task.flight_cells() > 0 && !unreached.is_empty();
        shortfall.places.extend((is_in_doubt && self.window.with(in_reach) != self.window).then_some(in_reach));
        shortfall
            .places
            .extend(stranded.into_iter().filter(|&(from, _)| origins[from] != Origin::Gone).map(|(_, to)| to));
        shortfall
    }

    /// A window's side bends the outlines that it cuts, which can cost a leap near the body's limit. So the window
    /// must hold the sectors of each leap that is missed, as far as a leap over the change can start or end.
    fn round_missed_leaps(&self, Spliced { network, origins, .. }: &Spliced, dropped: &[Dropped]) -> Vec<Window> {
        let furthest = self.task.stirred.grown(2 * self.task.flight_cells());
        let needed = |leap: &Dropped| {
            let window = leap.sectors.grown(BAND_CELLS).within(furthest);
            (self.window.with(window) != self.window && leap.is_missed(self.task, network, origins)).then_some(window)
        };
        dropped.iter().filter_map(needed).collect()
    }

    fn context(&self, checker: usize, flooded: Option<Window>, scouted: Option<Window>) -> Context<'a> {
        let Task { settings, body, frame, .. } = *self.task;
        Context { checker: self.checkers[checker], settings, body, frame, flooded, scouted }
    }

    /// Starts the flood wherever old ground led into the window, and on all the old ground there.
    fn start(
        &self,
        flood: &mut Driver<'_>,
        merged: &MergedSectors,
        inner: &[usize],
        crossings: &[Crossing],
    ) -> Result<(), BakeError> {
        for point in crossings.iter().map(|crossing| merged.point_along(crossing, 0.5)) {
            flood.start_near(point.at, point.height)?;
        }
        if self.task.settings.everywhere {
            return flood.start_everywhere();
        }
        for sector in inner.iter().map(|&piece| &merged.pieces[piece].sector) {
            let mut points = sector.corners.iter().map(|corner| corner.as_dvec2()).chain([sector.middle()]);
            points.try_for_each(|at| flood.start_near(at, sector.height(at)))?;
        }
        Ok(())
    }

    /// The error is where the old ground would lose a way into the window.
    fn splice(
        &self,
        mut merged: MergedSectors,
        old_crossings: &[Crossing],
        new: &Network,
        old: &Old,
    ) -> Result<Spliced, Vec<GroundPoint>> {
        let body = &self.task.body;
        let pieces = merged.add(new, |_| Origin::New);
        let mut inner = merged.cut_out(pieces.clone(), self.window);
        inner.sort_unstable();
        let outer: Vec<usize> =
            (pieces.start..merged.pieces.len()).filter(|piece| inner.binary_search(piece).is_err()).collect();
        let new_crossings = merged.remove_all(&outer);
        let first_seam = merged.join_across(self.window, body);
        let lost = merged.lost(old_crossings, first_seam);
        if !lost.is_empty() {
            return Err(lost);
        }
        let leaks = merged.leaks(&new_crossings, first_seam, &old.network, body);
        let reach = self.task.in_ticks(body.snap());
        let mut fresh = Vec::new();
        for sector in inner.iter().map(|&piece| &merged.pieces[piece].sector) {
            let own = Window::round(sector.bounds().map(|corner| corner.as_dvec2()));
            for at in sector.corners.iter().map(|corner| corner.as_dvec2()) {
                let height = sector.height(at);
                if !old.network.near(at, reach).any(|it| old.network.is_near(it, at, reach, height, body.same_floor()))
                {
                    fresh.push((GroundPoint { at, height }, own));
                }
            }
        }
        merged.merge(self.window, height_tolerance(body));
        let (network, origins) = merged.into_network();
        Ok(Spliced { network, origins, leaks, fresh })
    }

    /// Asks for the sides that some points are on to move out.
    fn beyond(&self, points: &[GroundPoint]) -> Shortfall {
        let corners = self.window.bounds();
        let mut shortfall = Shortfall::default();
        for point in points {
            let apart = |(end, axis): (usize, usize)| (point.at[axis] - corners[end][axis]).abs();
            let sides = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
            let (end, axis) = sides.min_by(|&a, &b| apart(a).total_cmp(&apart(b))).unwrap_or_default();
            shortfall.sides[end][axis] = true;
        }
        shortfall
    }

    /// Joins the ends of some custom portals. For each that leads out of the window to ground which the map does not have,
    /// returns the sector that it leaves and the window round its far end.
    fn join_portals(&self, network: &mut Network, portals: &[usize]) -> Vec<(usize, Window)> {
        let mut stranded = Vec::new();
        for (number, portal) in portals.iter().map(|&number| (number, &self.task.settings.portals[number])) {
            let (from, to) = match portal.ends.map(|end| self.locate(network, end)) {
                [Some(from), Some(to)] => {
                    add_custom_portal(network, number, portal, [from, to]);
                    continue;
                }
                [Some((from, _)), None] => (from, portal.ends[1]),
                [None, Some((from, _))] if portal.two_way => (from, portal.ends[0]),
                _ => continue,
            };
            let far = self.task.window_round(to);
            stranded.extend((self.window.with(far) != self.window).then_some((from, far)));
        }
        stranded
    }

    /// The point of a sector that a game point stands for.
    fn locate(&self, network: &Network, point: [f32; 3]) -> Option<(usize, IVec2)> {
        let body = &self.task.body;
        let (at, height) = self.task.place_of(point);
        let [below, above] = DEPTHS.map(|heights| heights * body.height);
        let near =
            network.within(at, self.task.in_ticks(body.snap()), height + (above - below) / 2.0, (above + below) / 2.0);
        let distance = |&(sector, near): &(usize, DVec2)| {
            near.distance(at) + self.task.in_ticks((network.sectors[sector].height(near) - height).abs())
        };
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|(sector, at)| (sector, at.round().as_ivec2()))
    }
}

/// Where an entry that was found from a tile is.
fn ticks_of((tile, entry): (TileIndex, Entry)) -> DVec2 {
    ((IVec2::from(tile) * TILE_CELLS + IVec2::from(entry.cells)) * TICKS_PER_CELL).as_dvec2()
}
