//! Finds where a save has changed a level.

use std::collections::HashMap;

use navbake::Level;

use crate::values::Point;

/// A triangle's corners, as bits, and the names by which an area may pick it.
type Key<'a> = ([[u32; 3]; 3], [Option<&'a str>; 3]);

fn keys(level: &Level) -> impl Iterator<Item = Key<'_>> {
    let mut parts = level.parts().peekable();
    level.triangles().enumerate().map(move |(index, corners)| {
        while parts.next_if(|part| part.triangles().end <= index).is_some() {}
        let part = parts.peek().filter(|part| part.triangles().contains(&index));
        let names = part.map_or([None; 3], |part| [part.object(), part.group(), part.material()]);
        (corners.map(|corner| corner.map(f32::to_bits)), names)
    })
}

/// The box round the triangles that only one of two levels has, whatever their order. `None` if there are none.
pub(super) fn changed_box(old: &Level, new: &Level) -> Option<[Point; 2]> {
    let mut counts = HashMap::<Key<'_>, i64>::new();
    for (level, sign) in [(old, -1), (new, 1)] {
        keys(level).for_each(|key| *counts.entry(key).or_default() += sign);
    }
    let corners = counts.into_iter().filter(|&(_, count)| count != 0).flat_map(|((corners, _), _)| corners);
    corners.map(|corner| [corner.map(f32::from_bits); 2]).reduce(|[min, max], [point, _]| {
        [std::array::from_fn(|axis| min[axis].min(point[axis])), std::array::from_fn(|axis| max[axis].max(point[axis]))]
    })
}
