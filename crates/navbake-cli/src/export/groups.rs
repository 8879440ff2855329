//! What an export holds, whatever its format. Every point here has Y up.

use std::collections::{BTreeMap, HashMap};

use navcore::{Map, Up};

use crate::drawing::Drawing;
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
        let (group, drawing) = (groups.entry(key).or_default(), Drawing::of(|canvas| sector.draw(canvas)));
        if drawing.triangles.is_empty() {
            group.add_lines(&drawing, up);
        }
        for triangle in drawing.triangles {
            let corners = triangle.map(|corner| group.index(up.to_y_up(corner)));
            group.triangles.push(corners);
        }
    }
    for portal in map.portals() {
        let key = match (portal.name(), portal.action()) {
            (Some(name), _) => (Kind::CustomPortal, name.into()),
            (None, "walk") => (Kind::Portals, "portals".into()),
            (None, action) => (Kind::Leaps, format!("{action}s")),
        };
        groups.entry(key).or_default().add_lines(&Drawing::of(|canvas| portal.draw(canvas)), up);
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

    fn add_lines(&mut self, drawing: &Drawing, up: Up) {
        for ends in drawing.lines.iter().filter(|[from, to]| from != to) {
            let ends = ends.map(|end| self.index(up.to_y_up(end)));
            self.lines.push(ends);
        }
    }
}
