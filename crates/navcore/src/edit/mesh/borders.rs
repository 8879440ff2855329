//! The borders between pieces. Each is a part of a baked border or of a cut.
//!
//! They are divided along with their pieces, and never matched by position, so rounding cannot part two pieces that
//! touch or join two that do not.

use alloc::vec::Vec;

use super::{Cut, Mesh};
use crate::PortalId;
use crate::edit::plane::{Line, Point, ends_of};
use crate::format::{BorderRow, NONE, Saved};
use crate::geometry::DividedSpan;
use crate::map::Link;

/// What a portal is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// The slot holds nothing.
    Idle,
    /// A baked border. The part that starts where it does has its id.
    Baked(u32),
    Cut(u32),
    /// A leap or a part of one, by its row of the leaps table.
    Leap(u32),
}

impl Saved for Source {
    fn save(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Idle => (0_u8, 0_u32),
            Self::Baked(number) => (1, number),
            Self::Cut(number) => (2, number),
            Self::Leap(number) => (3, number),
        }
        .save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        let (tag, number): (u8, u32) = Saved::load(input)?;
        [Self::Idle, Self::Baked(number), Self::Cut(number), Self::Leap(number)].get(usize::from(tag)).copied()
    }
}

/// Its number is its id. For a leap, only the source counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portal {
    pub source: Source,
    /// The values of `t` on its source that it is between.
    pub part: [f64; 2],
    pub sectors: [u32; 2],
    /// The next border in the list of each of its sectors.
    next: [Option<Link>; 2],
}

crate::saved!(Portal { source, part, sectors, next });

/// A baked border, whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BakedBorder {
    /// Between baked sectors.
    pub row: BorderRow,
    /// Whether it is in the file that the map was made from.
    pub is_original: bool,
}

crate::saved!(BakedBorder { row, is_original });

impl Portal {
    fn whole(source: Source, sectors: [u32; 2]) -> Self {
        Self { source, part: [0.0, 1.0], sectors, next: [None; 2] }
    }
}

impl Mesh {
    #[inline]
    pub(crate) fn portal(&self, id: u32) -> &Portal {
        &self.portals[id]
    }

    pub(crate) fn baked_border(&self, border: u32) -> &BakedBorder {
        &self.baked_borders[border as usize]
    }

    /// Joins two baked sectors, which must both be leaves.
    pub(crate) fn add_baked_border(&mut self, border: BakedBorder) {
        let sectors = border.row.sectors;
        let id = self.add_portal(Portal::whole(Source::Idle, sectors));
        self.portals[id.0].source = Source::Baked(id.0);
        self.baked_borders.resize(self.baked_borders.len().max(id.index() + 1), BakedBorder::default());
        self.baked_borders[id.index()] = border;
        // Only a damaged file has a border from a sector to itself.
        if sectors[0] != sectors[1] {
            (0..2).for_each(|side| self.attach(Link::new(id, side), sectors[side]));
        }
    }

    /// Keeps the list of a baked sector's borders, if it is about to be cut for the first time.
    pub(super) fn remember_borders(&mut self, baked: u32) {
        if self.pieces[baked].is_leaf() {
            let mut borders = core::mem::take(&mut self.scratch.numbers);
            self.list_baked_borders(baked, &mut borders);
            self.borders_when_whole.set(baked, &borders);
            self.scratch.numbers = borders;
        }
    }

    /// Puts the baked borders of a baked sector in a list, in order.
    pub(crate) fn list_baked_borders(&self, baked: u32, borders: &mut Vec<u32>) {
        borders.clear();
        if !self.pieces[baked].is_leaf() {
            return borders.extend(self.borders_when_whole.get(baked));
        }
        borders.extend(self.borders_of(baked).filter_map(|link| match self.portals[link.portal().0].source {
            Source::Baked(border) => Some(border),
            _ => None,
        }));
        borders.sort_unstable();
        borders.dedup();
    }

    /// The ends of what a border is a part of.
    pub(crate) fn ends_of_source(&self, source: Source) -> [Point; 2] {
        match source {
            Source::Cut(cut) => self.cuts[cut].ends,
            Source::Baked(border) => ends_of(self.baked_borders[border as usize].row.span),
            Source::Idle | Source::Leap(_) => Default::default(),
        }
    }

    /// The borders of a leaf.
    pub(crate) fn borders_of(&self, piece: u32) -> impl Iterator<Item = Link> {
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

    fn detach(&mut self, link: Link) {
        let piece = self.portals[link.portal().0].sectors[link.side()];
        let after = self.next(link);
        let before = self.borders_of(piece).take_while(|&other| other != link).last();
        match before {
            Some(before) => self.portals[before.portal().0].next[before.side()] = after,
            None => self.pieces[piece].first_border = after,
        }
    }

    /// Takes out all the borders of a leaf.
    pub(super) fn remove_borders(&mut self, piece: u32) {
        while let Some(link) = self.pieces[piece].first_border {
            self.touch_sector(self.beyond(link));
            self.detach(link);
            self.detach(link.reversed());
            self.remove_portal(link.portal().0);
        }
    }

    pub(super) fn move_borders(&mut self, from: u32, to: u32) {
        let mut next = self.pieces[from].first_border.take();
        while let Some(link) = next {
            next = self.next(link);
            self.attach(link, to);
            self.touch_portal(link.portal().0);
        }
    }

    /// Shares the borders of the first of two halves, which is inside a line, with the second, which is outside.
    pub(super) fn divide_borders(&mut self, halves: [u32; 2], line: &Line) {
        let mut next = self.pieces[halves[0]].first_border.take();
        while let Some(link) = next {
            next = self.next(link);
            let whole = self.portals[link.portal().0];
            let DividedSpan { first, crossing } = line.divide(self.ends_of_source(whole.source), whole.part);
            self.attach(link, halves[first as usize]);
            let Some(t) = crossing else { continue };
            self.portals[link.portal().0].part[1] = t;
            let added = Link::new(self.add_portal(Portal { part: [t, whole.part[1]], ..whole }), link.side());
            self.attach(added, halves[first.other() as usize]);
            self.attach(added.reversed(), whole.sectors[1 - link.side()]);
        }
    }

    /// Joins two halves by a border, where the line that parts them passes through the `outline` of both.
    pub(super) fn add_cut(&mut self, [inner, outer]: [u32; 2], line: &Line, outline: &[Point]) {
        let cut = self.cuts.add(Cut { line: *line, ends: line.stretch_in(outline) });
        self.pieces[outer].cut = cut;
        let border = self.add_portal(Portal::whole(Source::Cut(cut), [NONE; 2]));
        self.attach(Link::new(border, 0), inner);
        self.attach(Link::new(border, 1), outer);
    }

    /// Gives a row of the leaps table an id among the portals.
    pub(crate) fn add_leap_portal(&mut self, leap: u32) -> u32 {
        self.add_portal(Portal::whole(Source::Leap(leap), [NONE; 2])).0
    }

    fn add_portal(&mut self, portal: Portal) -> PortalId {
        let index = self.portals.add(portal);
        self.touch_portal(index);
        PortalId(index)
    }

    pub(crate) fn remove_portal(&mut self, index: u32) {
        self.portals[index].source = Source::Idle;
        self.portals.remove(index);
        self.touch_portal(index);
    }

    /// Drops the borders among the pieces that were `under` one, and gives it the rest, with their parts merged.
    pub(super) fn merge_borders(&mut self, top: u32, under: &[u32]) {
        let mut outer = core::mem::take(&mut self.scratch.links);
        outer.clear();
        for &piece in under {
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
                self.touch_portal(link.portal().0);
                last = Some(link);
            }
        }
        self.scratch.links = outer;
    }

    /// The piece that a border leads to.
    fn beyond(&self, link: Link) -> u32 {
        self.portals[link.portal().0].sectors[1 - link.side()]
    }
}
