//! Collapses each tile's nodes into sectors.
//!
//! The work follows outlines, not areas: trace the ground, cut it at its notches, and fit a clipped rectangle inside
//! each piece. A piece that no such shape fits is cut again.

mod cuts;
mod fit;
mod heights;
mod knots;
mod narrows;
mod outline;
mod sector;
mod widen;

use navcore::format::{Surface, TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::IVec2;
use rayon::prelude::*;

pub(crate) use heights::tolerance as height_tolerance;
pub(crate) use narrows::{Narrows, Place};
pub(crate) use sector::{Border, Sector, hull, nearest_between};
pub(crate) use widen::widen;

use crate::Tile;
use crate::flood::{Flood, Footprint, Grid, Node, TileIndex, Way, flag};
use heights::Field;
use outline::Run;

/// The deepest that a sector is trimmed back from the tested ground, in cells. More makes fewer sectors.
pub(crate) const TRIM: f32 = 1.5;
/// Notches deeper than this many cells are cut at once. Shallower ones wait until a fit fails.
const NOTCH: f32 = 2.0;

/// A stretch of a sector's side that has ground across it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    /// In ticks from the map's origin, with the sector on the left.
    pub ends: [IVec2; 2],
    /// A place in [`Pieces::sectors`].
    pub sector: usize,
}

/// What a flood's ground has become.
#[derive(Default)]
pub(crate) struct Pieces {
    pub sectors: Vec<Sector>,
    pub openings: Vec<Opening>,
    pub narrows: Narrows,
}

/// Makes sectors of the ground that a flood has found in a tile, and says where the flood has been.
pub(crate) fn collapse(flood: &mut Flood<'_, '_>, index: TileIndex, tile: &Tile) -> (Pieces, Footprint) {
    let mut pieces = Pieces::default();
    for plain in &flood.plains {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|corner| corner * TILE_CELLS);
        let side =
            |(from, way)| Run { node: Node::default(), from, way, length: TILE_CELLS, open: true, reflex: false };
        let runs: Vec<Run> = corners.into_iter().zip(Way::ALL).map(side).collect();
        let surface = if plain.rise == [0.0; 2] { Surface::Flat } else { Surface::Plane(plain.rise) };
        pieces.add(index, &runs, corners.map(|corner| corner * TICKS_PER_CELL).into(), (plain.base, surface));
    }

    let (grid, body) = (&mut flood.grid, tile.body());
    let fringe = grid.finish();
    narrows::dissolve_crumbs(grid, &fringe);
    pieces.narrows = narrows::find(grid, &fringe, index, body.cell);
    let shapes = split(grid, &fringe);

    let grid = &*grid;
    let surface = |field: &mut Field, (runs, _): &(Vec<Run>, Vec<IVec2>)| {
        field.gather(grid, runs);
        field.surface(heights::tolerance(body), body.cell)
    };
    let footprint = || Footprint::new(grid, &flood.plains, body);
    let (surfaces, footprint): (Vec<_>, _) = if tile.is_parallel {
        rayon::join(|| shapes.par_iter().map_init(Field::default, surface).collect(), footprint)
    } else {
        let mut field = Field::default();
        (shapes.iter().map(|shape| surface(&mut field, shape)).collect(), footprint())
    };
    for ((runs, corners), surface) in shapes.into_iter().zip(surfaces) {
        pieces.add(index, &runs, corners, surface);
    }
    (pieces, footprint)
}

/// Traces the outlines that the given edges are on, each once.
fn outlines(grid: &mut Grid, starts: &[(Node, Way)]) -> Vec<Vec<Run>> {
    let (mut found, mut marked) = (Vec::new(), Vec::new());
    for &(node, way) in starts {
        if grid.flags(node) & way.bit(flag::TRACED) == 0 {
            found.push(outline::trace(grid, (node, way), &mut marked));
        }
    }
    marked.into_iter().for_each(|(node, _)| *grid.flags_mut(node) &= !flag::TRACED);
    found.retain(|runs| !runs.is_empty());
    found
}

/// Cuts the ground into pieces, and returns each one's outline and the corners of its sector.
fn split(grid: &mut Grid, fringe: &[Node]) -> Vec<(Vec<Run>, Vec<IVec2>)> {
    let edges = fringe.iter().flat_map(|&node| Way::ALL.map(|way| (node, way)));
    let starts: Vec<(Node, Way)> = edges.filter(|&(node, way)| outline::is_outline(grid.flags(node), way)).collect();
    let mut pending = outlines(grid, &starts);
    let mut starts: Vec<(Node, Way)> = pending.iter().map(|runs| (runs[0].node, runs[0].way)).collect();
    let notches: Vec<_> = pending.iter().flat_map(|runs| cuts::notches(runs, NOTCH)).collect();
    cuts::cut_all(grid, &notches, &mut starts);
    // A piece cannot be fitted while it has a hole, so every hole is first joined to something outside it.
    loop {
        pending = outlines(grid, &starts);
        let count = starts.len();
        for hole in pending.iter().filter(|runs| outline::is_hole(runs)) {
            cuts::cut_all(grid, &cuts::notches(hole, 0.0), &mut starts);
        }
        if starts.len() == count {
            break;
        }
    }
    let mut done = Vec::new();
    pending.reverse();
    while let Some(runs) = pending.pop() {
        if let Some(corners) = fit::fit(&runs, TRIM) {
            done.push((runs, corners));
        } else if let Some(sides) = cut_once(grid, &runs) {
            pending.extend(outlines(grid, &sides));
        }
    }
    done
}

/// Cuts a piece at its deepest notch. Each cut removes a concave corner, and a piece with none always fits.
fn cut_once(grid: &mut Grid, runs: &[Run]) -> Option<[(Node, Way); 2]> {
    let deepest =
        |tolerance: f32| cuts::notches(runs, tolerance).into_iter().max_by(|a, b| a.depth.total_cmp(&b.depth));
    [TRIM, TRIM / 2.0, 0.0].into_iter().find_map(deepest).or_else(|| cuts::any_notch(runs))?.cut(grid)
}

impl Pieces {
    fn add(&mut self, tile: [i32; 2], runs: &[Run], corners: Vec<IVec2>, (base, surface): (f32, Surface)) {
        let mut sector = Sector { tile, corners, base, surface };
        let origin = sector.tile_corner();
        sector.corners.iter_mut().for_each(|corner| *corner += origin);
        for run in runs.iter().filter(|run| run.open) {
            let (from, along) = (origin + run.from * TICKS_PER_CELL, run.direction());
            let on_line = sector.corners.iter().filter(|&&corner| along.perp_dot(corner - from) == 0);
            let reach = on_line.map(|&corner| along.dot(corner - from));
            if let (Some(start), Some(end)) = (reach.clone().min(), reach.max()) {
                let ends = [start.max(0), end.min(run.length * TICKS_PER_CELL)];
                if ends[0] < ends[1] {
                    self.openings
                        .push(Opening { ends: ends.map(|end| from + along * end), sector: self.sectors.len() });
                }
            }
        }
        self.sectors.push(sector);
    }
}
