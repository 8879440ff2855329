//! The choices that a Recast user has, each of which is best at something.

use std::fmt;

use navfixtures::Triangle;

use super::mesh::bounds;
use crate::case::Case;

/// The sides of tile that are tried for a whole bake, in cells.
const TILES: [i32; 4] = [32, 64, 128, 256];
/// The sides that are tried where a change rebuilds a few tiles, from the smallest up.
pub(crate) const SMALL_TILES: [i32; 7] = [8, 12, 16, 24, 32, 48, 64];

#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub(crate) partitioner: Partitioner,
    pub(crate) layout: Layout,
}

/// How walkable cells are grouped into regions.
#[derive(Clone, Copy)]
pub(crate) enum Partitioner {
    Watershed,
    Monotone,
    Layers,
}

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Solo,
    /// With this many cells to a side.
    Tiles(i32),
}

impl Partitioner {
    pub(crate) const ALL: [Self; 3] = [Self::Watershed, Self::Monotone, Self::Layers];
}

impl Setup {
    #[cfg(test)]
    pub(crate) const SOLO: Self = Self { partitioner: Partitioner::Watershed, layout: Layout::Solo };

    /// Every partitioner with every layout. A tile that holds the whole level is only a slower solo mesh.
    pub(crate) fn all(triangles: &[Triangle], case: &Case) -> Vec<Self> {
        let [min, max] = bounds(triangles.as_flattened());
        let cells = (max[0] - min[0]).max(max[2] - min[2]) / case.cell;
        let tiled = TILES.into_iter().filter(|&side| (side as f32) < cells).map(Layout::Tiles);
        let layouts = [Layout::Solo].into_iter().chain(tiled);
        layouts.flat_map(|layout| Partitioner::ALL.map(|partitioner| Self { partitioner, layout })).collect()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let partitioner = match self.partitioner {
            Partitioner::Watershed => "watershed",
            Partitioner::Monotone => "monotone",
            Partitioner::Layers => "layers",
        };
        match self.layout {
            Layout::Solo => write!(formatter, "{partitioner} solo"),
            Layout::Tiles(side) => write!(formatter, "{partitioner} {side}"),
        }
    }
}
