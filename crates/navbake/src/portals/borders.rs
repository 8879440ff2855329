//! Pairs the openings that face each other, within tiles and across their seams.

use rapier3d::parry::glamx::IVec2;

use crate::sectors::{Border, Opening, Sector};

/// The axis that an opening runs along, where it is on the other, and where it starts and ends.
fn extent(opening: &Opening) -> (usize, i32, i32, i32) {
    let [a, b] = opening.ends;
    let axis = usize::from(a.x == b.x);
    (axis, a[1 - axis], a[axis].min(b[axis]), a[axis].max(b[axis]))
}

/// A border for each stretch that two openings share, where their heights are within `same_floor` of each other.
pub(crate) fn match_openings(mut openings: Vec<Opening>, sectors: &[Sector], same_floor: f32) -> Vec<Border> {
    openings.sort_by_cached_key(extent);
    let mut borders = Vec::with_capacity(openings.len() / 2);
    for (index, first) in openings.iter().enumerate() {
        let (axis, line, _, end) = extent(first);
        let forward = |opening: &Opening| opening.ends[0][axis] < opening.ends[1][axis];
        for second in &openings[index + 1..] {
            let (other_axis, other_line, start, other_end) = extent(second);
            if (other_axis, other_line) != (axis, line) || start >= end {
                break;
            }
            let ends = [start, end.min(other_end)]
                .map(|along| if axis == 0 { IVec2::new(along, line) } else { IVec2::new(line, along) });
            let middle = (ends[0].as_dvec2() + ends[1].as_dvec2()) / 2.0;
            let apart = || (sectors[first.sector].height(middle) - sectors[second.sector].height(middle)).abs();
            if forward(first) != forward(second) && apart() <= same_floor {
                let pair = if forward(first) { [first.sector, second.sector] } else { [second.sector, first.sector] };
                borders.push(Border { ends, sectors: pair });
            }
        }
    }
    borders
}
