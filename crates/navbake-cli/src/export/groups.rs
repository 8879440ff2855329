//! What an export holds, whatever its format. Every point here has Y up.

use std::collections::{BTreeMap, HashMap};

use navcore::Map;

use super::surface;
use crate::values::Point;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Ground,
    Area,
    Portals,
    Leaps,
    CustomPortal,
}

/// One named object.
#[derive(Default)]
pub(super) struct Group {
    pub(super) vertices: Vec<Point>,
    /// Anticlockwise as seen from above.
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) lines: Vec<[u32; 2]>,
    indices: HashMap<[u32; 3], u32>,
}

pub(super) type Groups = BTreeMap<(Kind, String), Group>;

pub(super) fn of(map: &Map<'_>) -> Groups {
    let (mut groups, up) = (Groups::new(), map.up());
    for sector in map.sectors() {
        let names: Vec<_> = sector.named_areas().map(|area| area.name()).collect();
        let key = if names.is_empty() { (Kind::Ground, "ground".into()) } else { (Kind::Area, names.join("+")) };
        let (group, triangles) = (groups.entry(key).or_default(), surface::triangles(map, sector));
        if triangles.is_empty() {
            group.add_line(sector.outline().map(|corner| up.to_y_up(corner)));
        }
        for triangle in triangles {
            let corners = triangle.map(|corner| group.index(corner));
            group.triangles.push(corners);
        }
    }
    for portal in map.portals() {
        let (kind, name, points) = match (portal.name(), portal.action()) {
            (Some(name), _) => (Kind::CustomPortal, name.into(), portal.crossing(0.5)),
            (None, "walk") => (Kind::Portals, "portals".into(), portal.ends().into()),
            (None, action) => (Kind::Leaps, format!("{action}s"), portal.crossing(0.5)),
        };
        groups.entry((kind, name)).or_default().add_line(points.into_iter().map(|point| up.to_y_up(point)));
    }
    groups.retain(|_, group| !group.triangles.is_empty() || !group.lines.is_empty());
    groups
}

impl Group {
    fn index(&mut self, point: Point) -> u32 {
        *self.indices.entry(point.map(f32::to_bits)).or_insert_with(|| {
            self.vertices.push(point);
            self.vertices.len() as u32 - 1
        })
    }

    fn add_line(&mut self, points: impl Iterator<Item = Point>) {
        let mut points: Vec<_> = points.collect();
        points.dedup();
        for pair in points.windows(2) {
            let ends = [self.index(pair[0]), self.index(pair[1])];
            self.lines.push(ends);
        }
    }
}
