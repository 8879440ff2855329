//! The borders between pieces. Each is a part of a baked border or of a cut.
//!
//! They are divided along with their pieces, and never matched by position, so rounding cannot part two pieces that
//! touch or join two that do not.

use alloc::vec::Vec;

use super::layer::Layer;
use super::plane::{Line, Point, ends_of, range};
use crate::PortalId;
use crate::format::{BorderRow, LandmarkRow, NONE, Table};
use crate::map::{Link, Tables};

/// What a portal is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// The slot holds nothing.
    Idle,
    /// A baked border. The part that starts where it does has its id.
    Border(u32),
    Chord(u32),
    /// A leap, whose parts are listed from its own portal on.
    Leap(u32),
}

/// Its number is its id.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    pub source: Source,
    /// The values of `t` on its source that it is between.
    pub part: [f64; 2],
    pub sectors: [u32; 2],
    /// For a border: the next in the list of each of its sectors. For a leap: the next part, and nothing.
    pub next: [Option<Link>; 2],
}

/// A baked border, whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Border {
    /// Between baked sectors.
    pub row: BorderRow,
    pub landmarks: LandmarkRow,
    /// Whether it is in the file that the map was made from.
    pub is_original: bool,
}

/// A straight cut across a piece. Leaving its inside, it starts on the right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chord {
    pub line: Line,
    pub ends: [Point; 2],
    pub landmarks: LandmarkRow,
}

impl Layer {
    pub(super) fn take_baked_borders(&mut self, baked: &Tables<'_>) {
        for (index, row) in (0..).zip(baked.rows::<BorderRow>(Table::Borders)) {
            self.add_border(Border {
                row,
                landmarks: super::landmarks::row(baked, PortalId(index)),
                is_original: true,
            });
        }
    }

    /// Joins two baked sectors, which must both be leaves.
    pub(super) fn add_border(&mut self, border: Border) -> u32 {
        let sectors = border.row.sectors;
        let id = self.add_portal(Portal { source: Source::Idle, part: [0.0, 1.0], sectors, next: [None; 2] });
        self.portals[id.0].source = Source::Border(id.0);
        self.borders.resize(self.borders.len().max(id.index() + 1), Border::default());
        self.borders[id.index()] = border;
        // Only a damaged file has a border from a sector to itself.
        if sectors[0] != sectors[1] {
            (0..2).for_each(|side| self.attach(Link::new(id, side), sectors[side]));
        }
        id.0
    }

    /// Brings a baked sector's list of whole borders up to date. Once it is cut, they cannot change.
    pub(super) fn list_borders(&mut self, root: u32) {
        if self.pieces[root].is_leaf() {
            let mut wholes = core::mem::take(&mut self.scratch.wholes);
            self.whole_borders(root, &mut wholes);
            self.numbers.set(&mut self.roots[root as usize].borders, &wholes);
            self.scratch.wholes = wholes;
        }
    }

    /// Puts the whole borders of a baked sector in a list, in order.
    pub(super) fn whole_borders(&self, root: u32, wholes: &mut Vec<u32>) {
        wholes.clear();
        if !self.pieces[root].is_leaf() {
            return wholes.extend(self.numbers.get(self.roots[root as usize].borders));
        }
        wholes.extend(self.borders_of(root).filter_map(|link| match self.portals[link.portal().0].source {
            Source::Border(border) => Some(border),
            _ => None,
        }));
        wholes.sort_unstable();
        wholes.dedup();
    }

    /// The ends of what a border is a part of.
    pub(super) fn ends_of_source(&self, source: Source) -> [Point; 2] {
        match source {
            Source::Chord(chord) => self.chords[chord].ends,
            Source::Border(border) => ends_of(self.borders[border as usize].row.span),
            Source::Idle | Source::Leap(_) => Default::default(),
        }
    }

    /// The borders of a leaf.
    pub(super) fn borders_of(&self, piece: u32) -> impl Iterator<Item = Link> {
        core::iter::successors(self.pieces[piece].first_border, |&link| self.next(link))
    }

    fn next(&self, link: Link) -> Option<Link> {
        self.portals[link.portal().0].next[link.side()]
    }

    /// Puts one side of a border in a piece's list.
    fn attach(&mut self, link: Link, piece: u32) {
        let portal = &mut self.portals[link.portal().0];
        portal.sectors[link.side()] = piece;
        portal.next[link.side()] = self.pieces[piece].first_border.replace(link);
    }

    pub(super) fn detach(&mut self, link: Link) {
        let piece = self.portals[link.portal().0].sectors[link.side()];
        let after = self.next(link);
        let before = self.borders_of(piece).take_while(|&other| other != link).last();
        match before {
            Some(before) => self.portals[before.portal().0].next[before.side()] = after,
            None => self.pieces[piece].first_border = after,
        }
    }

    pub(super) fn move_borders(&mut self, from: u32, to: u32) {
        let mut next = self.pieces[from].first_border.take();
        while let Some(link) = next {
            next = self.next(link);
            self.attach(link, to);
            self.touched.portals.push(link.portal().0);
        }
    }

    /// Gives `outer` the borders of `inner` that are outside a line, and joins the two where it crosses `outline`.
    pub(super) fn divide_borders(&mut self, [inner, outer]: [u32; 2], line: &Line, outline: &[Point]) {
        let mut next = self.pieces[inner].first_border.take();
        while let Some(link) = next {
            next = self.next(link);
            let whole = self.portals[link.portal().0];
            let (inside, outside) = match line.divide(self.ends_of_source(whole.source), whole.part) {
                [Some(inside), Some(outside)] => (inside, outside),
                [inside, _] => {
                    self.attach(link, if inside.is_some() { inner } else { outer });
                    continue;
                }
            };
            let mut halves = [(inside, inner), (outside, outer)];
            if outside[0] < inside[0] {
                halves.reverse();
            }
            let [(first, first_piece), (second, second_piece)] = halves;
            self.portals[link.portal().0].part = first;
            self.attach(link, first_piece);
            let added = Link::new(self.add_portal(Portal { part: second, ..whole }), link.side());
            self.attach(added, second_piece);
            self.attach(added.reversed(), whole.sectors[1 - link.side()]);
        }
        let chord = self.chord(self.pieces[inner].root, line, outline);
        self.pieces[outer].chord = chord;
        let border = self.add_portal(Portal {
            source: Source::Chord(chord),
            part: [0.0, 1.0],
            sectors: [NONE; 2],
            next: [None; 2],
        });
        self.attach(Link::new(border, 0), inner);
        self.attach(Link::new(border, 1), outer);
    }

    fn chord(&mut self, root: u32, line: &Line, outline: &[Point]) -> u32 {
        let along = line.normal.left();
        let sides = (0..outline.len()).map(|corner| (&outline[corner], outline.get(corner + 1).unwrap_or(&outline[0])));
        let crossed = sides.filter(|&(&from, &to)| (line.beyond(from) > 0.0) != (line.beyond(to) > 0.0));
        let [least, most] = range(crossed.map(|(&from, &to)| along.dot(line.crossing(from, to))));
        let foot = line.normal * line.offset;
        let ends = [foot + along * least, foot + along * most];
        let distances = [self.distances_in_cut(root, ends[0]), self.distances_in_cut(root, ends[1])];
        self.chords.add(Chord { line: *line, ends, landmarks: LandmarkRow { ends: distances } })
    }

    pub(super) fn add_portal(&mut self, portal: Portal) -> PortalId {
        let index = self.portals.add(portal);
        self.touched.portals.push(index);
        PortalId(index)
    }

    pub(super) fn remove_portal(&mut self, index: u32) {
        self.portals[index].source = Source::Idle;
        self.portals.remove(index);
        self.touched.portals.push(index);
    }

    /// Drops the borders among the pieces that were under `top`, and gives it the rest, with their parts joined.
    pub(super) fn join_borders(&mut self, top: u32, doomed: &[u32]) {
        let mut outer = core::mem::take(&mut self.scratch.links);
        outer.clear();
        for &piece in doomed {
            let mut next = self.pieces[piece].first_border;
            while let Some(link) = next {
                next = self.next(link);
                if self.pieces[self.beyond(link)].is_used {
                    outer.push(link);
                } else if link.side() == 0 {
                    self.remove_portal(link.portal().0);
                }
            }
        }
        outer.sort_unstable_by_key(|link| {
            let Portal { source, part, .. } = self.portals[link.portal().0];
            (source, part[0].to_bits())
        });
        let mut last: Option<Link> = None;
        for &link in &outer {
            let Portal { source, part, .. } = self.portals[link.portal().0];
            let goes_on =
                |last: &Link| self.portals[last.portal().0].source == source && self.beyond(*last) == self.beyond(link);
            if let Some(last) = last.filter(goes_on) {
                self.portals[last.portal().0].part[1] = part[1];
                self.detach(link.reversed());
                self.remove_portal(link.portal().0);
            } else {
                self.attach(link, top);
                self.touched.portals.push(link.portal().0);
                last = Some(link);
            }
        }
        self.scratch.links = outer;
    }

    /// The piece that a border leads to.
    pub(super) fn beyond(&self, link: Link) -> u32 {
        self.portals[link.portal().0].sectors[1 - link.side()]
    }
}
