//! One body's map, with all that it takes to change it and to change it back.
//!
//! Each baked sector is the root of a tree of pieces. A volume cuts the leaves that it overlaps, and removing it joins
//! them again and cuts in whatever came later. So the pieces depend only on the volumes that are there, in their order.
//! A change works on the trees, noting what it touches, and then those rows are written.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::added_links::AddedLink;
use super::borders::{Border, Chord, Portal};
use super::chunks::Chunks;
use super::footprint::Footprint;
use super::index::Index;
use super::landmarks::Waves;
use super::leaps::Leap;
use super::names::{Named, Names};
use super::pieces::Piece;
use super::plane::{Bounds, Line, Point};
use super::pool::{Lists, Run, Runs, Slab};
use super::volume::Solid;
use crate::format::{LANDMARKS, NONE, Row, SlotRow, Table};
use crate::geometry::Vec2;
use crate::map::{Bargains, Link, Stamp, Store};
use crate::recovery::RECOVERY;
use crate::{Map, SectorId};

#[derive(Clone)]
pub(super) struct Layer {
    pub store: Store,
    pub names: Names,
    pub index: Index,
    pub chunks: Chunks,
    /// The pairs of islands that patches have joined.
    pub joins: BTreeSet<[u32; 2]>,
    /// By handle.
    pub changes: Vec<Change>,
    /// How many volumes have ever been put in.
    pub placed: u64,
    pub links: Vec<AddedLink>,
    /// By sector, for those that are baked.
    pub roots: Vec<Root>,
    /// By the portal of their first part.
    pub borders: Vec<Border>,
    /// By sector, by portal, and by row of the leaps table.
    pub pieces: Slab<Piece>,
    pub portals: Slab<Portal>,
    pub leaps: Slab<Leap>,
    pub chords: Slab<Chord>,
    pub outlines: Lists<Point>,
    pub lines: Lists<Line>,
    pub numbers: Lists<u32>,
    /// The parts of the tables of links and shapes that are not baked.
    pub link_runs: Runs,
    pub shape_runs: Runs,
    /// The offset of the shape of a flat rectangle.
    pub flat_shape: u32,
    /// How far a jump goes from its sector at most, in ticks.
    pub longest_jump: f64,
    /// The sums that [`Changes::short_cuts`](crate::map::Changes) is cut down from.
    pub short_cuts: [i64; LANDMARKS],
    pub has_landmarks: bool,
    pub touched: Touched,
    pub scratch: Scratch,
}

/// An obstacle, an area or a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    /// `NONE` for an obstacle.
    pub name: u32,
    /// A volume that was put in or moved later has a greater one.
    pub order: u64,
    /// Whether it is a volume, and is in the map.
    pub is_placed: bool,
    pub footprint: Footprint,
    pub lines: Run,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Root {
    /// The volumes whose bounds meet it, in their order.
    pub volumes: Run,
    /// The leaps that leave or enter it.
    pub leaps: Run,
    /// Its whole borders, as they were when it was last a leaf. See [`Layer::list_borders`].
    pub borders: Run,
    /// Its links in the file that the map was made from.
    pub first_links: Run,
    /// See [`Layer::measure_gain`].
    pub gain: [i16; LANDMARKS],
}

/// What must be written before the map is used again.
#[derive(Clone, Debug, Default)]
pub(super) struct Touched {
    pub sectors: Vec<u32>,
    pub portals: Vec<u32>,
    pub leaps: Vec<u32>,
    /// Whether a name or a custom portal has come or gone.
    pub has_names: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub roots: Vec<u32>,
    pub wholes: Vec<u32>,
    pub doomed: Vec<u32>,
    /// All are false between one use and the next.
    pub is_listed: Vec<bool>,
    pub lines: Vec<Line>,
    pub outlines: [Vec<Point>; 3],
    pub corners: [Vec<[i16; 2]>; 2],
    pub links: Vec<Link>,
    pub bytes: Vec<u8>,
    pub waves: Waves,
    pub leap: super::leaps::Scratch,
}

impl Change {
    pub(super) const NOTHING: Self = Self {
        name: NONE,
        order: 0,
        is_placed: false,
        footprint: Footprint {
            bounds: Bounds { low: Point::new(0.0, 0.0), high: Point::new(0.0, 0.0) },
            heights: [0.0; 2],
            is_obstacle: false,
        },
        lines: Run { start: 0, length: 0 },
    };
}

impl Layer {
    pub(super) fn new(map: &Map<'_>) -> Self {
        let tables = map.tables();
        let sectors = (0..tables.sectors.len() as u32).map(SectorId);
        let mut store = Store::new(map);
        let mut names = Names::new(&store);
        let mut roots = Vec::with_capacity(sectors.len());
        for sector in sectors.clone() {
            let row = tables.sector(sector);
            let first_links = Run { start: row.first_link, length: tables.links(sector).len() as u32 };
            let links_end = first_links.range().end as u32;
            let slot = SlotRow { links_end, stamp: Stamp::default().0, first_piece: NONE, after: NONE, cover: 0 };
            store.set(Table::Slots, sector.0, slot);
            names.hold_zone(row.zone);
            roots.push(Root { first_links, ..Root::default() });
        }
        store.resize(Table::StepOffs, tables.count(Table::Leaps) as usize * f32::BYTES);
        store.resize(Table::PortalStamps, tables.portal_count() as usize * u32::BYTES);
        store.changes().recovery = Some(&RECOVERY);
        let flat_shape = tables.shapes.len();
        store.set_bytes(Table::Shapes, flat_shape, &[0, 0]);
        let mut layer = Self {
            names,
            index: Index::new(&mut store),
            chunks: Chunks::default(),
            joins: BTreeSet::new(),
            changes: Vec::new(),
            placed: 0,
            links: Vec::new(),
            roots,
            borders: Vec::new(),
            pieces: Slab::new(sectors.map(|sector| Piece::baked(&tables, sector)).collect()),
            portals: Slab::default(),
            leaps: Slab::default(),
            chords: Slab::default(),
            outlines: Lists::default(),
            lines: Lists::default(),
            numbers: Lists::default(),
            link_runs: Runs::after(tables.links.len()),
            shape_runs: Runs::after(store.len(Table::Shapes)),
            flat_shape: flat_shape as u32,
            longest_jump: 0.0,
            short_cuts: [0; LANDMARKS],
            has_landmarks: !tables.landmarks.is_empty(),
            touched: Touched::default(),
            scratch: Scratch::default(),
            store,
        };
        layer.take_baked_borders(&tables);
        layer.take_baked_leaps(&tables);
        layer
    }

    /// Begins a change, which has a name unless it is an obstacle.
    pub(super) fn open(&mut self, change: u32, named: Option<&Named<'_>>) {
        let name = named.map_or(NONE, |named| self.names.hold(&mut self.store, named));
        self.changes.resize(self.changes.len().max(change as usize + 1), Change::NOTHING);
        self.changes[change as usize] = Change { name, ..Change::NOTHING };
        self.store.changes().count += 1;
        self.touched.has_names |= name != NONE;
    }

    /// Ends a change whose volume or leaps are out, and whose rows are written.
    pub(super) fn close(&mut self, change: u32) {
        let name = self.changes[change as usize].name;
        if name != NONE {
            self.names.release(&mut self.store, name);
            self.store.changes().bargains = Bargains::new(&self.store.map().tables());
        }
        self.store.changes().count -= 1;
    }

    pub(super) fn put_volume(&mut self, change: u32, solid: &Solid) {
        self.placed += 1;
        let own = &mut self.changes[change as usize];
        own.order = self.placed;
        own.is_placed = true;
        own.footprint = Footprint::new(solid, own.name == NONE, self.store.map(), &mut self.scratch.lines);
        self.lines.set(&mut own.lines, &self.scratch.lines);
        self.near(
            change,
            |layer, root| {
                layer.numbers.push(&mut layer.roots[root as usize].volumes, change);
                layer.cut_under(root, change);
            },
            |layer, leap| {
                layer.numbers.push(&mut layer.leaps[leap].volumes, change);
            },
        );
    }

    pub(super) fn take_volume(&mut self, change: u32) {
        self.near(
            change,
            |layer, root| {
                layer.numbers.remove(&mut layer.roots[root as usize].volumes, change);
                layer.uncut_under(root, change);
            },
            |layer, leap| {
                layer.numbers.remove(&mut layer.leaps[leap].volumes, change);
            },
        );
        self.lines.release(&mut self.changes[change as usize].lines);
        self.changes[change as usize].is_placed = false;
    }

    /// Puts a volume in the lists of the baked sectors and jumps that have come since it did.
    pub(super) fn list_volume(&mut self, change: u32) {
        let list = |numbers: &mut Lists<u32>, list: &mut Run| {
            if !numbers.get(*list).contains(&change) {
                numbers.push(list, change);
            }
        };
        self.near(
            change,
            |layer, root| list(&mut layer.numbers, &mut layer.roots[root as usize].volumes),
            |layer, leap| list(&mut layer.numbers, &mut layer.leaps[leap].volumes),
        );
    }

    /// Visits the baked sectors and the jumps that a volume's bounds meet, and touches those jumps.
    fn near(&mut self, change: u32, on_root: impl Fn(&mut Self, u32), on_jump: impl Fn(&mut Self, u32)) {
        let bounds = self.changes[change as usize].footprint.bounds;
        let mut roots = core::mem::take(&mut self.scratch.roots);
        self.find_roots(&bounds.grown(self.longest_jump), &mut roots);
        for &root in &roots {
            if self.pieces[root].bounds.meets(&bounds) {
                on_root(self, root);
            }
            for place in 0..self.roots[root as usize].leaps.length as usize {
                let index = self.numbers.get(self.roots[root as usize].leaps)[place];
                let leap = &self.leaps[index];
                if leap.row.name == NONE && leap.row.sectors[0] == root && leap.bounds().meets(&bounds) {
                    on_jump(self, index);
                    self.touch_leap(index);
                }
            }
        }
        self.scratch.roots = roots;
    }

    pub(super) fn find_roots(&self, bounds: &Bounds, roots: &mut Vec<u32>) {
        /// Keeps a vast volume within what the index can count.
        const FURTHEST: f64 = i32::MAX as f64 / 2.0;
        roots.clear();
        let world = Bounds::default().grown(FURTHEST);
        if !bounds.meets(&world) {
            return;
        }
        let tables = self.store.map().tables().uncut();
        let [low, high] =
            [bounds.within(&world).low, bounds.within(&world).high].map(|corner| corner.local(tables.tick));
        let slack = tables.slack(low).max(tables.slack(high));
        let near = [low - Vec2::new(slack, slack), high + Vec2::new(slack, slack)];
        tables.find_in_box(near, |sector| {
            if self.pieces[sector.0].bounds.meets(bounds) {
                roots.push(sector.0);
            }
            None::<()>
        });
    }
}
