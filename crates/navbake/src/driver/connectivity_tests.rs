//! Compares the sectors with the flood's grid, which only this crate can see.

#[path = "../../tests/common/scene.rs"]
mod scene;

use std::collections::BTreeMap;

use navcore::format::{TICKS_PER_CELL, TILE_CELLS};
use proptest::prelude::*;
use rapier3d::parry::glamx::IVec2;

use super::Driver;
use crate::flood::{CheckedTile, Context, Flood, Footprint, Grid, Node, TileIndex, Way, flag};
use crate::sectors::{self, TRIM};
use crate::{Agent, Level, MeshChecker, Settings};

/// Sets of things that are joined, each named by one of its members.
struct Islands(Vec<usize>);

impl Islands {
    fn new(count: usize, joins: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut islands = Self((0..count).collect());
        for join in joins {
            let [a, b] = join.map(|member| islands.of(member));
            islands.0[a.max(b)] = a.min(b);
        }
        islands
    }

    fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}

/// A node of the grid.
struct Place {
    /// Its column, in cells from the map's origin.
    cells: IVec2,
    height: f32,
    starts_a_cell: bool,
    /// A crumb's cells count as narrow ground, of which a short dead end is left out.
    is_crumb: bool,
}

/// Whether four links lead round a square from a node and back, by way of no nudged node.
fn starts_a_cell(grid: &Grid, node: Node) -> bool {
    let onward = |at: Node, way: Way| {
        let link = way.bit(flag::LINKS);
        (grid.flags(at) & (link | flag::NUDGED) == link).then(|| grid.follow(at, way))
    };
    Way::ALL.into_iter().try_fold(node, onward) == Some(node)
}

/// Floods some tiles everywhere, and keeps their grids.
fn flood_all<'t, 'a>(tiles: &'t mut [CheckedTile<'a>], nothing: &'t Footprint) -> BTreeMap<TileIndex, Flood<'t, 'a>> {
    let mut floods: BTreeMap<_, _> = tiles.iter_mut().map(|tile| (tile.index, Flood::new(tile, nothing))).collect();
    floods.values_mut().for_each(|flood| flood.spread_everywhere().unwrap());
    while let Some((from, exit)) = floods.iter_mut().find_map(|(&index, flood)| Some((index, flood.exits.pop()?))) {
        for (index, entry) in exit.owners(from) {
            floods.get_mut(&index).into_iter().for_each(|flood| flood.spread(&entry).unwrap());
        }
    }
    floods
}

/// Every node of a level, and the islands that links and seams make of them.
fn grid_islands(context: &Context<'_>) -> (Vec<Place>, Islands) {
    let [first, last] = context.tile_range();
    let indices = (first[0]..=last[0]).flat_map(|x| (first[1]..=last[1]).map(move |z| [x, z]));
    let mut tiles: Vec<_> = indices.map(|index| CheckedTile::new(context, index)).collect();
    let frames: Vec<_> = tiles.iter().map(|tile| tile.tile).collect();
    let (mut places, mut joins) = (Vec::<Place>::new(), Vec::new());
    let mut columns = BTreeMap::<[i32; 2], Vec<usize>>::new();
    for ((index, mut flood), frame) in flood_all(&mut tiles, &Footprint::default()).into_iter().zip(frames) {
        let mut nodes = flood.grid.finish();
        let mut numbers: BTreeMap<Node, usize> = nodes.iter().copied().zip(places.len()..).collect();
        sectors::collapse(&mut flood, index, &frame);
        let (grid, start) = (&flood.grid, places.len());
        while let Some(&node) = nodes.get(places.len() - start) {
            let (flags, height) = (grid.flags(node), grid.height(node));
            for way in Way::ALL.into_iter().filter(|way| flags & way.bit(flag::LINKS) != 0) {
                let next = *numbers.entry(grid.follow(node, way)).or_insert_with_key(|&next| {
                    nodes.push(next);
                    start + nodes.len() - 1
                });
                joins.push([places.len(), next]);
            }
            let cells = IVec2::from(index) * TILE_CELLS + IVec2::from(grid.cells(node));
            let column = columns.entry(cells.into()).or_default();
            let twins = column.iter().filter(|&&twin| (places[twin].height - height).abs() <= context.body.climb);
            joins.extend(twins.map(|&twin| [places.len(), twin]));
            column.push(places.len());
            let is_crumb = flags & Way::PLUS_X.bit(flag::CELLS) == 0;
            places.push(Place { cells, height, starts_a_cell: starts_a_cell(grid, node), is_crumb });
        }
    }
    let islands = Islands::new(places.len(), joins);
    (places, islands)
}

#[test]
fn sectors_connect_exactly_what_the_grid_connects() {
    scene::for_scenes(64, |scene| {
        let (level, settings) = (scene.level(), scene.settings());
        let checker = MeshChecker::new(&level);
        let context = Context::new(&checker, &settings).unwrap();
        let (places, mut in_grid) = grid_islands(&context);
        let mut driver = Driver::new(context, Default::default());
        driver.start_everywhere().unwrap();
        driver.walk().unwrap();
        let network = driver.network;
        let mut in_sectors = Islands::new(network.sectors.len(), network.borders.iter().map(|border| border.sectors));

        let (mut by_grid, mut by_sectors, mut covered) = (BTreeMap::new(), BTreeMap::new(), 0);
        for (index, &Place { cells, height, is_crumb, .. }) in places.iter().enumerate().filter(|it| it.1.starts_a_cell)
        {
            let at = (cells * TICKS_PER_CELL).as_dvec2();
            let Some((sector, _)) = network.nearest(at, 0.0, height, scene.height / 2.0) else {
                let cells_off = if is_crumb { (1.5 * scene.radius / scene.cell).max(TRIM + 1.0) } else { TRIM };
                let trimmed =
                    network.nearest(at, f64::from(cells_off * TICKS_PER_CELL as f32), height, scene.height / 2.0);
                prop_assert!(trimmed.is_some(), "no sector is near {cells} at height {height}");
                continue;
            };
            let (grid, sectors) = (in_grid.of(index), in_sectors.of(sector));
            prop_assert_eq!(*by_grid.entry(grid).or_insert(sectors), sectors, "cut off at {}, {}", cells, height);
            prop_assert_eq!(*by_sectors.entry(sectors).or_insert(grid), grid, "joined at {}, {}", cells, height);
            covered += 1;
        }
        prop_assert!(covered > 0);
        Ok(())
    });
}
