//! Finds where a body is beside its corridor, and how it gets back in.

use super::{CLEAR_RADII, Steering};
use crate::geometry::{Span, Vec2};
use crate::locate::{Neighbourhood, SectorPoint};
use crate::map::Tables;
use crate::{Map, SectorId};

/// The most sectors looked at for a way back to the corridor.
const NEIGHBOURHOOD: usize = 48;
/// A body within this many agent radii of a stage counts as in it. No wall fits in so small a gap.
const BESIDE_RADII: f32 = 0.25;
/// How many stages ahead are tried for that: more than meet at one corner.
const STAGES_AHEAD: usize = 8;
/// How far into a narrow stage a body aims while it is still on the ground beside it, in agent radii.
const MOUTH_RADII: f32 = 0.1;
/// A body that seems to be off the ground is looked for in the sectors within this many agent radii.
const NOTCH_RADII: f32 = 2.0;

impl Steering {
    /// Whether the body is on the ground, and not only near it. It is tracked from a point of the corridor, so it may
    /// really be in a sector across a notch from that, and is then put there.
    pub(super) fn stand(&mut self, map: &Map<'_>, tables: &Tables<'_>, body: Vec2) -> bool {
        let is_under = |at: Vec2| at.distance(body) <= tables.slack(body);
        if !is_under(self.here.at) {
            let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(self.here.sector, body);
            let (_, sector, at) = around.nearest(tables, body, NOTCH_RADII * map.meta.radius, &|_| true);
            if is_under(at) {
                self.here = SectorPoint::new(tables, sector, at);
            }
        }
        is_under(self.here.at)
    }

    /// The stage of the present walk that is in `sector`. Sectors, unlike positions, tell storeys apart.
    pub(super) fn stage_of(&self, sector: SectorId) -> Option<usize> {
        let mut nearest_first = (self.stage..=self.walk[1]).chain((self.walk[0]..self.stage).rev());
        nearest_first.find(|&index| self.route.corridor[index].sector == sector)
    }

    /// The furthest stage that the body is almost in, of its last one and the next few narrow ones.
    /// Physics jostles a body back over an edge, and never puts it quite on a line. If it `has_strayed` from the
    /// stages ahead, wide ones count too: aiming clear of a corner can lead it along just outside them.
    ///
    /// A body that is on the ground must be able to walk straight there. One that slides along edges would be caught
    /// in the notch between its sector and the stage.
    pub(super) fn stage_beside(
        &self,
        map: &Map<'_>,
        tables: &Tables<'_>,
        is_on_ground: bool,
        has_strayed: bool,
    ) -> Option<(usize, Vec2)> {
        let is_cut_off = |near: Vec2| {
            is_on_ground && tables.reach(self.here.sector, Span::new(self.here.at, near), &|_| true).inward.is_some()
        };
        (self.stage..=self.walk[1].min(self.stage + STAGES_AHEAD)).rev().find_map(|stage| {
            let ground = tables.ground(self.route.corridor[stage].sector);
            let near = ground.nearest(self.here.at);
            let margin = if has_strayed { 2.0 * CLEAR_RADII } else { BESIDE_RADII } * map.meta.radius;
            let is_narrow = self.is_narrow(tables, stage, margin);
            let is_beside = (is_narrow || has_strayed || stage == self.stage) && near.distance(self.here.at) <= margin;
            (is_beside
                && (ground.height(near) - self.here.height).abs() <= map.meta.step + tables.tick
                && !is_cut_off(near))
            .then_some((stage, near))
        })
    }

    /// Whether a stage is entered by a border no wider than `width`.
    fn is_narrow(&self, tables: &Tables<'_>, stage: usize, width: f32) -> bool {
        let span = self.opening(tables, stage.saturating_sub(1));
        span.from.distance(span.to) <= width || tables.ground(self.route.corridor[stage].sector).has_no_width()
    }

    /// Where to aim a body that would walk `way`, and stands in a sector beside the stage that it counts as in.
    pub(super) fn aim_from_beside(&self, map: &Map<'_>, tables: &Tables<'_>, stands_in: SectorId, way: Span) -> Vec2 {
        let body = way.from;
        let entry = self.here.at;
        let toward =
            |from: Vec2, to: Vec2, radii: f32| Span::new(from, to).at(radii * map.meta.radius / from.distance(to));
        // A narrow stage has one way in. Heading for its far end could lead along some other edge, away from that.
        let is_narrow = self.is_narrow(tables, self.stage, BESIDE_RADII * map.meta.radius);
        let aim = if is_narrow { toward(entry, way.to, MOUTH_RADII) } else { way.to };
        // One that is short of its mouth slides into it, and would overshoot if it were sent to that point.
        let may_join = body.distance(entry) > tables.tick && (!is_narrow || (body - entry).dot(aim - entry) > 0.0);
        let first_stretch = Span::new(body, toward(body, aim, CLEAR_RADII));
        if may_join && tables.reach(stands_in, first_stretch, &|_| true).inward.is_some() { entry } else { aim }
    }

    /// For a body beside the corridor: the stage and point where it can join, and where to head.
    pub(super) fn way_back(&self, tables: &Tables<'_>, reach: f32) -> Option<((usize, Vec2), Option<Vec2>)> {
        // An area that the route keeps out of may be closed.
        let is_open =
            |sector: SectorId| tables.is_plain_or_like(sector, [self.here.sector]) || self.stage_of(sector).is_some();
        let mut around = Neighbourhood::<NEIGHBOURHOOD>::new(self.here.sector, self.here.at);
        let mut visits = core::iter::from_fn(|| around.next(tables, reach, &is_open));
        let (visit, stage) = visits.find_map(|(visit, sector)| Some((visit, self.stage_of(sector)?)))?;
        let entry = (stage, tables.ground(self.route.corridor[stage].sector).nearest(self.here.at));
        let mut turns = self.turns(tables, entry).map(|turn| turn.1.at);
        let turn = turns.find(|turn| turn.distance(entry.1) > tables.tick).unwrap_or(entry.1);
        let waypoint = around.waypoint(tables, visit, turn, &is_open).unwrap_or(entry.1);
        Some((entry, Some(if waypoint.distance(self.here.at) > tables.tick { waypoint } else { turn })))
    }
}
