//! What a game or a tool can read of a map's sectors, portals and areas.

use alloc::vec::Vec;
use core::fmt;

use super::{Link, Map, PortalId, SectorId, Stamp, leap_points};
use crate::format::{LeapRow, NONE, NameRow, Table, WALK};
use crate::geometry::Span;

/// A convex piece of ground, in which the agent can walk straight from any point to any other.
#[derive(Clone, Copy)]
pub struct Sector<'m> {
    pub(crate) map: &'m Map<'m>,
    pub(crate) id: SectorId,
}

/// A way from one sector to another: a stretch of border, a jump, a drop or a custom portal.
#[derive(Clone, Copy)]
pub struct Portal<'m> {
    pub(crate) map: &'m Map<'m>,
    pub(crate) id: PortalId,
}

/// A part of the level that the designer has named.
#[derive(Clone, Copy, Debug)]
pub struct Area<'m> {
    name: &'m str,
    row: NameRow,
}

impl Map<'_> {
    /// Every sector.
    pub fn sectors(&self) -> impl ExactSizeIterator<Item = Sector<'_>> {
        let slots = self.tables().sectors.len() as u32;
        let items = (0..slots).filter_map(|index| self.sector(SectorId(index)));
        Counted { items, left: (slots - self.changes.idle_sectors) as usize }
    }

    /// Every portal. A custom portal that works both ways appears once for each.
    pub fn portals(&self) -> impl ExactSizeIterator<Item = Portal<'_>> {
        let slots = self.tables().portal_count();
        let items = (0..slots).filter_map(|index| self.portal(PortalId(index)));
        Counted { items, left: (slots - self.changes.idle_portals) as usize }
    }

    /// Every named area: the baked ones in order of name, and then any that have been added.
    pub fn areas(&self) -> impl Iterator<Item = Area<'_>> {
        let named = (0..self.tables().count(Table::Names)).map(|name| Area::new(self, name));
        named.filter(|area| area.row.action == NONE && !area.name.is_empty())
    }

    /// The sector with an id, if this map has it.
    pub fn sector(&self, id: SectorId) -> Option<Sector<'_>> {
        self.tables().is_ground(id).then_some(Sector { map: self, id })
    }

    /// The portal with an id, if this map has it.
    pub fn portal(&self, id: PortalId) -> Option<Portal<'_>> {
        (self.tables().stamped_portal(id).stamp != Stamp::GONE).then_some(Portal { map: self, id })
    }
}

/// Items whose number is known.
struct Counted<I> {
    items: I,
    left: usize,
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.left = self.left.checked_sub(1)?;
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<I: Iterator> ExactSizeIterator for Counted<I> {}

impl<'m> Sector<'m> {
    /// Its id.
    pub fn id(&self) -> SectorId {
        self.id
    }

    /// Its corners, in order round it. A passage that the agent only just fits has two.
    pub fn outline(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + use<'m> {
        let ground = self.map.tables().ground(self.id);
        let frame = self.map.frame;
        (0..ground.corner_count()).map(move |corner| frame.game(ground.lift(ground.corner(corner))))
    }

    /// Its size as seen from above, in square game units.
    pub fn area(&self) -> f32 {
        self.map.tables().ground(self.id).area()
    }

    /// The point of its ground that is nearest to `point`, as seen from above.
    pub fn nearest(&self, point: [f32; 3]) -> [f32; 3] {
        let ground = self.map.tables().ground(self.id);
        let near = ground.nearest(self.map.frame.local(point).at);
        self.map.frame.game(ground.lift(near))
    }

    /// The portals that lead out of it.
    pub fn portals(&self) -> impl ExactSizeIterator<Item = Portal<'m>> + use<'m> {
        let map = self.map;
        map.tables().links(self.id).map(move |link| Portal { map, id: link.portal() })
    }

    /// The named areas that it lies in.
    pub fn named_areas(&self) -> impl Iterator<Item = Area<'m>> + use<'m> {
        let map = self.map;
        let tables = self.map.tables();
        tables.areas_of_zone(tables.sector(self.id).zone).map(move |name| Area::new(map, name))
    }
}

impl<'m> Portal<'m> {
    /// Its id.
    pub fn id(&self) -> PortalId {
        self.id
    }

    fn leap(&self) -> Option<LeapRow> {
        let tables = self.map.tables();
        tables.leap_index(self.id).map(|_| tables.leap(self.id))
    }

    fn named(&self) -> Option<NameRow> {
        self.leap().filter(|leap| leap.name != NONE).map(|leap| self.map.tables().row(Table::Names, leap.name))
    }

    /// The span and sector where it is entered (0) or left (1).
    fn side(&self, side: usize) -> (Span, SectorId) {
        let tables = self.map.tables();
        let link = |side: usize| Link::new(self.id, side);
        match (tables.border(link(0)), tables.border(link(1 - side))) {
            (Some((span, _)), Some((_, sector))) => (span, sector),
            _ => {
                let leap = tables.leap(self.id);
                (tables.span(leap.spans[side]), SectorId(leap.sectors[side]))
            }
        }
    }

    fn ends_of_side(&self, side: usize) -> [[f32; 3]; 2] {
        let (span, sector) = self.side(side);
        [span.from, span.to].map(|end| self.map.frame.game(self.map.tables().ground(sector).lift(end)))
    }

    /// The sector that it leaves and the one that it enters. One that is walked across works both ways.
    pub fn sectors(&self) -> [SectorId; 2] {
        [0, 1].map(|side| self.side(side).1)
    }

    /// The ends of the stretch where it is entered. They may be one point.
    pub fn ends(&self) -> [[f32; 3]; 2] {
        self.ends_of_side(0)
    }

    /// Where each of its [`ends`](Self::ends) leads.
    pub fn far_ends(&self) -> [[f32; 3]; 2] {
        self.ends_of_side(1)
    }

    /// The points that the feet pass through, when it is entered `t` of the way (0 to 1) between its ends.
    pub fn crossing(&self, t: f32) -> Vec<[f32; 3]> {
        let t = if t > 0.0 { t } else { 0.0 };
        let ends = [0, 1].map(|side| {
            let (span, sector) = self.side(side);
            self.map.tables().ground(sector).lift(span.at(t))
        });
        match self.leap() {
            Some(_) => leap_points(self.map, self.id, ends),
            None => ends.map(|end| self.map.frame.game(end)).into(),
        }
    }

    /// `walk`, `jump`, `drop`, or a custom portal's action.
    pub fn action(&self) -> &'m str {
        self.leap().map_or(WALK, |leap| self.map.tables().action(leap.action.into()))
    }

    /// A custom portal's name. Unlike its id, this stays the same from bake to bake.
    pub fn name(&self) -> Option<&'m str> {
        self.map.tables().text(self.named()?.name)
    }

    /// What crossing it adds to a route, as a walking distance.
    pub fn cost(&self) -> f32 {
        self.named().map(|row| row.cost).or(self.leap().map(|leap| leap.cost)).unwrap_or(0.0)
    }

    /// The number that the designer attached to a custom portal, or 0.
    pub fn data(&self) -> u64 {
        self.named().map_or(0, |row| row.data)
    }
}

impl<'m> Area<'m> {
    fn new(map: &'m Map<'m>, name: u32) -> Self {
        Self { name: map.tables().name(name), row: map.tables().row(Table::Names, name) }
    }

    /// Its name.
    pub fn name(&self) -> &'m str {
        self.name
    }

    /// What it multiplies the cost of walking by.
    pub fn cost(&self) -> f32 {
        self.row.cost
    }

    /// The number that the designer attached to it, or 0.
    pub fn data(&self) -> u64 {
        self.row.data
    }
}

impl fmt::Debug for Sector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sector").field(&self.id.0).finish()
    }
}

impl fmt::Debug for Portal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Portal").field(&self.id.0).field(&self.action()).finish()
    }
}
