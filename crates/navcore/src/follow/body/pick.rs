//! Finds the ground under a cursor.

use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::Tables;
use crate::{BadInput, Location, Map, SectorId};

/// The ray is looked up in pieces this many cells long, which is one strip of the index.
const PIECE_CELLS: f32 = 16.0;
/// On a map so wide that it takes more pieces than this, they are longer.
const MOST_PIECES: u32 = 4096;

impl Map<'_> {
    /// The first ground that a ray comes down on, for click-to-move. `direction` may have any length but zero.
    ///
    /// A map knows only where the agent can stand: the ray passes through walls, through the strip beside them, and up
    /// through floors. Fails if a value is not finite, or the direction is zero.
    pub fn pick(&self, origin: [f32; 3], direction: [f32; 3]) -> Result<Option<Location>, BadInput> {
        BadInput::check_place("origin", origin)?;
        BadInput::check_point("direction", direction)?;
        if direction == [0.0; 3] {
            return Err(BadInput::OutOfRange("direction"));
        }
        let Some([from, to]) = self.clip(self.frame.local(origin), self.up().to_y_up(direction)) else {
            return Ok(None);
        };
        let tables = self.tables();
        let length = from.at.distance(to.at);
        let pieces = ((length / (PIECE_CELLS * self.meta.cell)) as u32).min(MOST_PIECES) + 1;
        let first_in_piece = |piece: u32| {
            let ends = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces as f32));
            let middle = ends[0].lerp(ends[1], 0.5).at;
            let mut first: Option<(f32, SectorPoint)> = None;
            tables.find_near(middle, 0.5 * length / pieces as f32 + tables.tick, |sector| {
                let hit = meet(&tables, sector, ends, self.meta.step).filter(|_| !tables.is_covered(sector));
                first = hit.filter(|hit| first.is_none_or(|first| hit.0 < first.0)).or(first);
                None::<()>
            });
            first
        };
        Ok((0..pieces).find_map(first_in_piece).map(|(_, place)| self.location(place)))
    }

    /// The part of a ray that is in the map's bounds, with a margin so that a flat map has some depth.
    fn clip(&self, origin: LocalPoint, direction: [f32; 3]) -> Option<[LocalPoint; 2]> {
        let [origin, direction] = [origin.at.at_height(origin.height), direction].map(|vector| vector.map(f64::from));
        let mut enter = 0.0;
        let mut leave = f64::INFINITY;
        let margin = self.meta.height;
        for axis in 0..3 {
            let faces = [self.meta.bounds[0][axis] - margin, self.meta.bounds[1][axis] + margin];
            let [a, b] = faces.map(|face| (f64::from(face) - origin[axis]) / direction[axis]);
            enter = a.min(b).max(enter);
            leave = a.max(b).min(leave);
        }
        let at = |time: f64| {
            let [x, height, z] = core::array::from_fn(|axis| (origin[axis] + direction[axis] * time) as f32);
            LocalPoint::new(Vec2::new(x, z), height)
        };
        (enter < leave).then(|| [at(enter), at(leave)])
    }
}

/// The fraction of the way from `from` to `to` at which a ray comes down on a sector, and the place.
fn meet(tables: &Tables<'_>, sector: SectorId, [from, to]: [LocalPoint; 2], step: f32) -> Option<(f32, SectorPoint)> {
    let ground = tables.ground(sector);
    let line = Span::new(from.at, to.at);
    let slack = tables.slack(line.from);
    let enter = (1.0 - ground.exit(Span::new(line.to, line.from), slack).0).max(0.0);
    let leave = ground.exit(line, slack).0.min(1.0);
    let middle = line.at((enter + leave) / 2.0);
    if enter > leave || ground.nearest(middle).distance(middle) > 2.0 * slack {
        return None;
    }
    let clearance = |t: f32| from.lerp(to, t).height - ground.height(line.at(t));
    let mut last_t = enter;
    let mut last_above = clearance(enter);
    // Sectors are not joined up the risers between them, so a ray that comes in just under one has hit its riser.
    let mut hit = (enter > 0.0 && to.height <= from.height && (-step..=0.0).contains(&last_above)).then_some(enter);
    let mut test = |part: f32| {
        let t = enter + (leave - enter) * part;
        let above = clearance(t);
        if hit.is_none() && last_above >= 0.0 && above < 0.0 {
            hit = Some(last_t + (t - last_t) * last_above / (last_above - above));
        }
        last_t = t;
        last_above = above;
    };
    ground.bends(Span::new(line.at(enter), line.at(leave)), &mut test);
    test(1.0);
    hit.map(|t| (t, SectorPoint::new(tables, sector, ground.nearest(line.at(t)))))
}
