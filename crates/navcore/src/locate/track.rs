//! Follows a moving unit from sector to sector through portals, so that it never changes floor by mistake.

use super::{Location, Neighbourhood, SectorPoint};
use crate::geometry::{Span, Vec2};
use crate::map::{LEVEL, Tables};
use crate::{BadInput, Map, PathError, SectorId};

/// The most sectors looked at for one stride. They are held on the stack.
const NEIGHBOURHOOD: usize = 48;
/// The longest stride, in cells. A longer move is followed in several, to keep each neighbourhood small.
const STRIDE_CELLS: f32 = 8.0;
/// A move of more strides than this was not walked.
const MOST_STRIDES: f32 = 64.0;

impl Map<'_> {
    /// Where a unit is that was at `from` and has now moved to `point`.
    ///
    /// It is followed along the ground, so `point` may be at the height of its feet or its head, and close storeys
    /// and spirals do not confuse it. If it cannot have walked there, as after a jump or a teleport, it is
    /// [located](Self::locate) afresh.
    pub fn track(&self, from: &Location, point: [f32; 3]) -> Result<Location, PathError> {
        BadInput::check_point("point", point)?;
        let tables = self.tables();
        let from = self.place_of(&tables, from)?;
        let local = self.frame.local(point);
        let moved = Span::new(from.at, local.at);
        let strides = moved.from.distance(moved.to) / (STRIDE_CELLS * self.meta.cell);
        if strides < MOST_STRIDES {
            let count = strides as u32 + 1;
            let stride =
                |(sector, at), n: u32| nearest_connected(&tables, sector, at, moved.at(n as f32 / count as f32));
            let (sector, at) = (1..=count).fold((from.sector, from.at), stride);
            let place = SectorPoint::new(&tables, sector, at);
            let above_ground = local.height - place.height;
            let upright = (-self.meta.step - self.snap..(1.0 + LEVEL) * self.meta.height).contains(&above_ground);
            if upright && at.distance(moved.to) <= self.snap {
                return Ok(self.location(place));
            }
        }
        self.locate(point)
    }
}

/// The nearest place to `target` among the sectors that a short walk from `start` leads to.
fn nearest_connected(tables: &Tables<'_>, sector: SectorId, start: Vec2, target: Vec2) -> (SectorId, Vec2) {
    let reach = start.distance(target) + tables.tick;
    let (_, sector, at) = Neighbourhood::<NEIGHBOURHOOD>::new(sector, target).nearest(tables, target, reach, &|_| true);
    (sector, at)
}
