//! Compares the sectors with the flood's grid, which only this crate can see.

#[path = "../../tests/common/scene.rs"]
mod scene;

use std::collections::BTreeMap;

use navcore::format::{TICKS_PER_CELL, TILE_CELLS};
use proptest::prelude::*;
use rapier3d::parry::glamx::IVec2;

use crate::flood::{Flood, Grid, Node, Way, flag};
use crate::network::Network;
use crate::sectors::TRIM;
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

/// A node: its column in cells from the map's origin, its height, and whether a cell starts at it.
type Spot = (IVec2, f32, bool);

/// Whether four links lead round a square from a node and back, by way of no nudged node.
fn starts_a_cell(grid: &Grid, node: Node) -> bool {
    let onward = |at: Node, way: Way| {
        let link = way.bit(flag::LINKS);
        (grid.flags(at) & (link | flag::NUDGED) == link).then(|| grid.follow(at, way))
    };
    Way::ALL.into_iter().try_fold(node, onward) == Some(node)
}

/// Every node of a flood, and the islands that its links and seams make of them.
fn grid_islands(flood: &Flood<'_>) -> (Vec<Spot>, Islands) {
    let (mut spots, mut joins) = (Vec::<Spot>::new(), Vec::new());
    let mut columns = BTreeMap::<[i32; 2], Vec<usize>>::new();
    for tile in &flood.tiles {
        let numbers: BTreeMap<_, _> = tile.fresh.iter().copied().zip(spots.len()..).collect();
        for &node in &tile.fresh {
            let (flags, height) = (tile.grid.flags(node), tile.grid.height(node));
            let cells = IVec2::from(tile.index) * TILE_CELLS + IVec2::from(tile.grid.column(node).cells());
            let linked = Way::ALL.into_iter().filter(|way| flags & way.bit(flag::LINKS) != 0);
            joins.extend(linked.map(|way| [spots.len(), numbers[&tile.grid.follow(node, way)]]));
            let column = columns.entry(cells.into()).or_default();
            let twins = column.iter().filter(|&&twin| (spots[twin].1 - height).abs() <= flood.body.climb);
            joins.extend(twins.map(|&twin| [spots.len(), twin]));
            column.push(spots.len());
            spots.push((cells, height, starts_a_cell(&tile.grid, node)));
        }
    }
    let islands = Islands::new(spots.len(), joins);
    (spots, islands)
}

#[test]
fn sectors_connect_exactly_what_the_grid_connects() {
    scene::for_scenes(64, |scene| {
        let (level, settings) = (scene.level(), scene.settings());
        let (checker, mut network) = (MeshChecker::new(&level), Network::default());
        let mut flood = Flood::new(&checker, &settings).unwrap();
        flood.enter_everywhere().unwrap();
        flood.spread().unwrap();
        let (spots, mut in_grid) = grid_islands(&flood);
        let nodes: Vec<Vec<Node>> = flood.tiles.iter().map(|tile| tile.fresh.clone()).collect();
        super::absorb(&mut network, &mut flood).unwrap();
        // A crumb's cells count as narrow ground, of which a short dead end is left out.
        let flags = flood.tiles.iter().zip(&nodes).flat_map(|(tile, all)| all.iter().map(|&it| tile.grid.flags(it)));
        let is_crumb: Vec<bool> = flags.map(|flags| flags & Way::PLUS_X.bit(flag::CELLS) == 0).collect();
        let mut in_sectors = Islands::new(network.sectors.len(), network.borders.iter().map(|border| border.sectors));

        let (mut by_grid, mut by_sectors, mut covered) = (BTreeMap::new(), BTreeMap::new(), 0);
        for (index, &(cells, height, _)) in spots.iter().enumerate().filter(|(_, spot)| spot.2) {
            let at = (cells * TICKS_PER_CELL).as_dvec2();
            let Some((sector, _)) = network.nearest(at, 0.0, height, scene.height / 2.0) else {
                let cells_off = if is_crumb[index] { (1.5 * scene.radius / scene.cell).max(TRIM + 1.0) } else { TRIM };
                let trimmed = network.nearest(at, f64::from(cells_off * TICKS_PER_CELL as f32), height, scene.height / 2.0);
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
