//! Finds boxes that are meant as doors, but do not do a door's job.

use std::collections::HashMap;

use navcore::{Filter, Location, Map, Route, Search};
use rapier3d::parry::math::Vec3;

use super::gauge::Gauge;
use crate::error::Shown;
use crate::settings::Extent;
use crate::{Area, Level, Settings, Warning};

/// An area nearly spans an opening if what it leaves is at most this share of what it covers, or one body wide.
const MOST_LEFT: f32 = 0.5;
/// A box with a cost is taken for a door only if it is this many times as wide as it is deep.
const DOOR_SHAPE: f32 = 3.0;
/// Less than this many radii of ground is rounding.
const LEAST_LEAK: f32 = 0.01;
/// A box is felt for floors at this many places along each side.
const FEELERS: u8 = 9;

/// An area's box, with Y up.
struct Slab {
    centre: Vec3,
    half: Vec3,
    /// Its own X and Z.
    axes: [Vec3; 2],
}

impl Slab {
    fn of(area: &Area, settings: &Settings) -> Option<Slab> {
        let Extent::Box(corners) = area.extent else { return None };
        let [a, b] = corners.map(|corner| Vec3::from(settings.up.to_y_up(corner)));
        let (sine, cosine) = libm::sincosf(area.degrees.to_radians());
        let axes = [Vec3::new(cosine, 0.0, -sine), Vec3::new(sine, 0.0, cosine)];
        Some(Slab { centre: a.midpoint(b), half: (b - a).abs() / 2.0, axes })
    }
}

/// A warning for each box that nearly spans an opening, so that a body slips past it when it is closed.
pub(crate) fn leaks(bytes: &[u8], settings: &Settings) -> Vec<Warning> {
    let boxes = settings.areas.iter().filter_map(|area| Some((area, Slab::of(area, settings)?)));
    let boxes: Vec<_> = boxes.collect();
    let Some(map) = (!boxes.is_empty()).then(|| Map::from_bytes_without_search_tables(bytes).ok()).flatten() else {
        return Vec::new();
    };
    let mut sectors: HashMap<&str, Vec<_>> = HashMap::new();
    for sector in map.sectors() {
        sector.named_areas().for_each(|area| sectors.entry(area.name()).or_default().push(sector));
    }
    let warn = |(area, slab): &(&Area, Slab)| {
        let centre = Vec3::from(area.centre()?);
        let nearest = sectors.get(&*area.name)?.iter().map(|sector| Vec3::from(sector.nearest(centre.into())));
        let inside =
            map.locate(nearest.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)))?.into()).ok()?;
        let (width, at) = (0..2).find_map(|along| leak(&map, area, slab, &inside, along))?;
        let message = format!(
            "area {:?} nearly spans an opening, but leaves {width:.2} of ground at {}, so closing it will not shut the \
             way; extend it into the walls",
            area.name,
            Shown(at)
        );
        Some(Warning::new(message).at(at))
    };
    boxes.iter().filter_map(warn).collect()
}

/// The width and place of ground that is left beside a box, if an opening lies along one of its axes.
fn leak(map: &Map<'_>, area: &Area, slab: &Slab, inside: &Location, along: usize) -> Option<(f32, [f32; 3])> {
    let up = map.up();
    let radius = map.agent_radius();
    let open = Filter::new();
    let [half_width, half_depth] = [along, 1 - along].map(|axis| slab.half[2 * axis]);
    if area.cost != 1.0 && half_width < DOOR_SHAPE * half_depth {
        return None;
    }
    let upright = |location: &Location| Vec3::from(up.to_y_up(location.position()));
    let cast = |from: &Location, by: Vec3| map.cast_ray(from, up.from_y_up((upright(from) + by).into()), &open).ok();
    let most_left = (MOST_LEFT * 2.0 * half_width).max(2.0 * radius);
    let side = |sign: f32| {
        let way = slab.axes[along] * sign;
        let wall = cast(inside, way * (2.0 * half_width + most_left)).filter(|ray| ray.is_blocked())?.end();
        Some(((upright(&wall) - slab.centre).dot(way) - half_width, wall, way))
    };
    let sides = [side(1.0)?, side(-1.0)?];
    if sides.iter().map(|side| side.0.max(0.0)).sum::<f32>() > most_left {
        return None;
    }
    let (left, wall, way) = sides.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let gap = cast(&wall, -way * left / 2.0).filter(|_| left > LEAST_LEAK * radius)?.end();
    // The other leaf of a double door is no leak.
    let areas_at = |at: &Location| map.sector(at.sector()).map_or(0, |sector| sector.named_areas().count());
    if areas_at(&gap) >= areas_at(inside) {
        return None;
    }
    let beyond = |sign: f32| {
        let way = slab.axes[1 - along] * sign;
        let ray = cast(inside, way * (half_depth + radius - (upright(inside) - slab.centre).dot(way)))?;
        (!ray.is_blocked()).then(|| ray.end().position())
    };
    let (mut closed, mut route) = (Filter::new(), Route::new());
    closed.close(map, &area.name).ok()?;
    Search::new().find(map, beyond(1.0)?, beyond(-1.0)?, &closed, &mut route).ok()?;
    let round_its_end = 2.0 * (half_depth + radius + 2.0 * half_width + left);
    (route.length() <= round_its_end).then(|| (left, gap.position()))
}

/// Whether an area is a box with no floor of the level in it, baked or not.
pub(crate) fn is_afloat(area: &Area, level: &Level, settings: &Settings) -> bool {
    let Some(Slab { centre, half, axes }) = Slab::of(area, settings) else { return false };
    let (gauge, reach) = (Gauge::new(level, settings.up), half.y + settings.agent.radius / 4.0);
    let shares = || (0..FEELERS).map(|feeler| 2.0 * f32::from(feeler) / f32::from(FEELERS - 1) - 1.0);
    let mut places = shares().flat_map(|x| shares().map(move |z| centre + axes[0] * half.x * x + axes[1] * half.z * z));
    places.all(|at| gauge.floor(at, reach, reach).is_none())
}
