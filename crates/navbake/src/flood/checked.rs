//! One tile's step checker, behind checks of all that it answers.

use super::grid::flag;
use super::limits::Limits;
use super::{Context, Entry, TileIndex};
use crate::error::{Refusal, significant};
use crate::{BakeError, Body, Footing, Tile, TileChecker};

/// The furthest that a checker may nudge a node, in cells.
pub(super) const MOST_NUDGE: f32 = 0.75;
/// A checker's height may pass its range by this share, which is rounding.
pub(super) const RANGE_SLACK: f32 = 1.01;

/// All that a stage knows of the level's collision. The checker is prepared when it is first asked.
pub(crate) struct CheckedTile<'a> {
    pub index: TileIndex,
    pub tile: Tile,
    pub context: Context<'a>,
    checker: Option<Box<dyn TileChecker + 'a>>,
    pub(super) limits: Option<Limits>,
    /// The least and greatest height that a floor can have.
    floor_range: [f32; 2],
    /// The first floor that was outside that range.
    bad_floor: Option<BakeError>,
}

impl<'a> CheckedTile<'a> {
    pub(crate) fn new(context: &Context<'a>, index: TileIndex) -> Self {
        let tile = context.tile(index);
        let [a, b] = context.checker.bounds().map(|corner| tile.from_game(corner)[1]);
        let slack = context.body.height + (RANGE_SLACK - 1.0) * (a - b).abs();
        let limits = Limits::new(context, index, &tile);
        let floor_range = [a.min(b) - slack, a.max(b) + slack];
        Self { index, tile, context: *context, checker: None, limits, floor_range, bad_floor: None }
    }

    #[inline]
    pub(crate) fn checker(&mut self) -> &mut (dyn TileChecker + 'a) {
        &mut **self.checker.get_or_insert_with(|| self.context.checker.prepare(&self.tile))
    }

    pub(crate) fn is_prepared(&self) -> bool {
        self.checker.is_some()
    }

    /// Frees the checker's memory. It is prepared again if it is asked again.
    pub(crate) fn release(&mut self) {
        self.checker = None;
    }

    /// Lists the floors at a place, between two heights. If one is out of range there are none, and
    /// [`Self::check_answers`] fails.
    pub(crate) fn floors(&mut self, at: [f32; 2], window: [f32; 2], heights: &mut Vec<f32>) {
        heights.clear();
        self.checker().floors_between(at, window, heights);
        let [least, most] = self.floor_range;
        if let Some(height) = heights.iter().find(|&height| !(least..=most).contains(height)) {
            self.bad_floor.get_or_insert_with(|| {
                BakeError::from(Refusal::Checker {
                    point: self.tile.to_game([at[0], (least + most) / 2.0, at[1]]),
                    answer: format!("a floor at height {height}"),
                    rule: "a floor must be within the checker's bounds, and in the tile's coordinates".into(),
                })
            });
            heights.clear();
        }
        heights.retain(|height| (window[0]..=window[1]).contains(height));
    }

    /// Lists the floors at a node that have room for the body under the next, from the lowest up.
    pub(super) fn floors_with_headroom(&mut self, cells: [i32; 2], heights: &mut Vec<f32>) {
        heights.clear();
        let are_at_hand = self.checker().floors_of_node(cells, heights);
        if !are_at_hand {
            self.floors(cells.map(|along| along as f32 * self.context.body.cell), [f32::MIN, f32::MAX], heights);
        }
        heights.sort_unstable_by(f32::total_cmp);
        if !are_at_hand {
            *heights = (0..heights.len()).filter(|&it| !self.is_roofed(heights, it)).map(|it| heights[it]).collect();
        }
    }

    /// Whether one of some rising floors has no room for the body under the next.
    pub(crate) fn is_roofed(&self, floors: &[f32], floor: usize) -> bool {
        let Body { radius, height, .. } = self.context.body;
        // Floors that are closer than this are one, with rounding.
        let mut rises = floors[floor..].iter().map(|above| above - floors[floor]).filter(|&rise| rise > radius / 10.0);
        rises.next().is_some_and(|rise| rise < 0.95 * height)
    }

    /// Fails if there has been a bad answer that could not be refused on the spot.
    pub(crate) fn check_answers(&mut self) -> Result<(), BakeError> {
        let error = self.checker.as_mut().and_then(|checker| checker.take_error());
        error.or_else(|| self.bad_floor.take()).map_or(Ok(()), Err)
    }

    /// Whether a point is within the bounds of the settings.
    #[inline]
    pub(super) fn allows(&self, point: [f32; 3]) -> bool {
        self.limits.is_none_or(|limits| limits.hold(point))
    }

    /// Asks whether the body can stand at a place on the grid, and checks that the answer is in range.
    #[inline(always)]
    pub(crate) fn stand(&mut self, cells: [i32; 2], near: f32) -> Result<Option<Entry>, BakeError> {
        let Body { cell, climb, .. } = self.context.body;
        let asked = [cells[0] as f32 * cell, near, cells[1] as f32 * cell];
        let footing = self.checker().stand(asked);
        let (aside, height, flags) = match footing {
            Footing::Blocked => return Ok(None),
            Footing::Ground(height) => ([0.0; 2], height, 0),
            Footing::Open(height) => ([0.0; 2], height, flag::OPEN),
            Footing::Nudged([x, height, z]) => ([x - asked[0], z - asked[2]], height, flag::NUDGED),
        };
        let close = aside[0] * aside[0] + aside[1] * aside[1] <= (MOST_NUDGE * cell).powi(2);
        if close && (height - near).abs() <= climb * RANGE_SLACK + near.abs() * f32::EPSILON {
            let entry = Entry { cells, aside, height, flags };
            return Ok(self.allows(entry.position(cell)).then_some(entry));
        }
        Err(self.out_of_range(asked, footing))
    }

    /// The place next to an entry, if the body can stand there and walk to it.
    #[inline(always)]
    pub(crate) fn walk(&mut self, from: &Entry, [x, z]: [i32; 2]) -> Result<Option<Entry>, BakeError> {
        let cell = self.context.body.cell;
        let to = self.stand([from.cells[0] + x, from.cells[1] + z], from.height)?;
        Ok(to.filter(|to| {
            from.flags & to.flags & flag::OPEN != 0 || self.checker().step(from.position(cell), to.position(cell))
        }))
    }

    #[cold]
    fn out_of_range(&self, asked: [f32; 3], footing: Footing) -> BakeError {
        let Body { cell, climb, .. } = self.context.body;
        let [climb, height, aside] = [climb, asked[1], MOST_NUDGE * cell].map(significant);
        let rule = format!("in the tile's coordinates it must be within {climb} of height {height}, and {aside} aside");
        BakeError::from(Refusal::Checker { point: self.tile.to_game(asked), answer: format!("{footing:?}"), rule })
    }
}
