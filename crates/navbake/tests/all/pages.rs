//! The pages of the default checker are only a short cut: they must never say more than its exact rule does.

use navbake::{Footing, Level, MeshChecker, Settings, StepChecker, Sweep, Tile, TileChecker, bake, bake_with};
use proptest::prelude::*;

use crate::common::for_scenes;

/// Passes on the public questions alone, so that the flood gets no pages, and asks about each node.
struct NodeByNode<T>(T);

impl StepChecker for NodeByNode<MeshChecker<'_>> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        self.0.bounds()
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        Box::new(NodeByNode(self.0.prepare(tile)))
    }
}

impl TileChecker for NodeByNode<Box<dyn TileChecker + '_>> {
    fn stand(&mut self, near: [f32; 3]) -> Footing {
        self.0.stand(near)
    }

    fn step(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.0.step(from, to)
    }

    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        self.0.floors(at, heights);
    }

    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        self.0.is_clear(sweep)
    }
}

/// The nodes of a level's first tile where the body is said to stand in the open, with their heights.
fn open_nodes(level: &Level, tile: &Tile, checker: &mut dyn TileChecker) -> Vec<[f32; 3]> {
    let [far_x, _, far_z] = tile.from_game(level.bounds()[1]).map(|far| far.min(tile.size()) / tile.body().cell);
    let mut nodes = Vec::new();
    for [x, z] in (0..=far_z as u32).flat_map(|z| (0..=far_x as u32).map(move |x| [x, z])) {
        let [x, z] = [x, z].map(|cells| cells as f32 * tile.body().cell);
        let mut floors = Vec::new();
        checker.floors([x, z], &mut floors);
        for floor in floors {
            if let Footing::Open(height) = checker.stand([x, floor, z]) {
                nodes.push([x, height, z]);
            }
        }
    }
    nodes
}

#[test]
fn a_node_that_a_page_calls_open_is_open_by_the_exact_rule() {
    for_scenes(24, |scene| {
        let level = scene.level();
        let tile = Tile::at(level.bounds()[0], &scene.settings()).unwrap();
        let whole = MeshChecker::new(&level);
        let mut checker = whole.prepare(&tile);
        // A place off the grid has no page. One of these four is no nearer than the node to whatever is nearest.
        let aside = 1e-4 * tile.body().cell;
        for [x, height, z] in open_nodes(&level, &tile, &mut *checker) {
            let beside = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
            let is_open = |[by_x, by_z]: [f32; 2]| {
                matches!(checker.stand([x + by_x * aside, height, z + by_z * aside]), Footing::Open(_))
            };
            prop_assert!(beside.into_iter().any(is_open), "at {:?}", [x, height, z]);
        }
        Ok(())
    });
}

#[test]
fn a_flood_by_masks_reaches_what_a_flood_node_by_node_does() {
    for_scenes(24, |scene| {
        let level = scene.level();
        let Ok(all) = bake(&level, &scene.settings()) else { return Ok(()) };
        let map = navcore::Map::from_bytes(all.bytes()).unwrap();
        let largest = map.sectors().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap();
        let corners: Vec<[f32; 3]> = largest.outline().collect();
        let seed = [0, 1, 2].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / corners.len() as f32);
        let settings: Settings = scene.settings().everywhere(false).seed(seed);
        let by_masks = bake(&level, &settings).unwrap().area();
        let by_nodes = bake_with(&NodeByNode(MeshChecker::new(&level)), &settings).unwrap().area();
        // The same nodes may be cut into other sectors, which are trimmed otherwise.
        prop_assert!((by_masks / by_nodes - 1.0).abs() < 0.01, "{by_masks} against {by_nodes}");
        Ok(())
    });
}

#[test]
fn a_city_of_many_tiles_has_the_same_bytes_on_any_number_of_threads() {
    let level = Level::from_triangles(&navfixtures::city(130.0, 3).triangles()).unwrap();
    for everywhere in [false, true] {
        let settings =
            Settings::new(navbake::Agent::new().walking_only()).seed(navfixtures::CITY_START).everywhere(everywhere);
        let [one, two, five] = [1, 2, 5].map(|threads| bake(&level, &settings.clone().threads(threads)).unwrap());
        assert!(one.bytes() == two.bytes() && one.bytes() == five.bytes());
    }
}
