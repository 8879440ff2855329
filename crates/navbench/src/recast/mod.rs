//! The peer: Recast and Detour as RecastDemo sets them up.

mod config;
mod crowd;
mod detour;
mod mesh;
mod owned;
mod retiler;
mod setup;
mod tile;
mod tile_cache;

pub(crate) use crowd::DetourCrowd;
pub(crate) use detour::Detour;
pub(crate) use mesh::{Mesh, bake};
pub(crate) use retiler::Retiler;
pub(crate) use setup::{Layout, Partitioner, SMALL_TILES, Setup};
pub(crate) use tile_cache::TileCache;

#[cfg(test)]
mod tests {
    use navfixtures::{Builder, Point, keep};

    use super::*;
    use crate::case::Case;
    use crate::router::Router;
    use crate::trips::plan_length;

    const TILED: Setup = Setup { layout: Layout::Tiles(128), ..Setup::SOLO };

    fn open(level: &Builder, setup: Setup) -> Detour {
        Detour::open(bake(&level.triangles(), &Case::keep(), setup, None).unwrap()).unwrap()
    }

    fn length(detour: &mut Detour, from: Point, to: Point) -> Option<f32> {
        detour.corners([from, to]).map(plan_length)
    }

    #[test]
    fn with_every_setup_a_path_goes_round_a_wall() {
        let level =
            Builder::new().floor([0.0, 0.0], [50.0, 30.0], 0.0).wall([25.0, 0.0, 0.0], [25.0, 0.0, 20.0], 3.0, 0.2);
        let setups = Setup::all(&level.triangles(), &Case::keep());
        assert_eq!(setups.len(), 15);
        for setup in setups {
            // A point would walk two sides of 25; the body's radius and Detour's search add a little.
            let found = length(&mut open(&level, setup), [5.0, 0.0, 5.0], [45.0, 0.0, 5.0]).unwrap();
            assert!((50.0..55.0).contains(&found), "{setup}: {found}");
        }
    }

    #[test]
    fn a_walker_reaches_all_of_the_keep_that_needs_no_jump_or_portal() {
        use keep::*;
        for mut detour in [open(&keep(), Setup::SOLO), open(&keep(), TILED)] {
            let castle = [HALL, CHAMBER, WALL_WALK, POSTERN, LIFT_SHAFT, TELEPORTER];
            for place in castle.into_iter().chain([BRIDGE, ROAD, TUNNEL, HILLTOP, BEFORE_GAP, LEDGE, LADDER_FOOT]) {
                assert!(length(&mut detour, COURTYARD, place).is_some(), "{place:?}");
            }
            for place in [BEYOND_GAP, LIFT_TOP, LADDER_TOP, SHRINE] {
                assert!(detour.ground_near(place).is_some(), "{place:?}");
                assert_eq!(length(&mut detour, COURTYARD, place), None, "{place:?}");
            }
        }
    }

    /// In one piece, Recast's mesh is broken part of the way up, so only tiles are held to this.
    #[test]
    fn a_walker_climbs_the_spiral_to_the_roof() {
        let mut tiled = open(&keep(), TILED);
        // Two turns round a newel of radius 0.5 are longer than 2 pi.
        assert!(length(&mut tiled, keep::SPIRAL_FOOT, keep::ROOF).unwrap() > std::f32::consts::TAU);
    }

    #[test]
    fn a_level_with_no_floor_is_refused() {
        let wall = Builder::new().wall([0.0, 0.0, 0.0], [9.0, 0.0, 9.0], 3.0, 0.0).triangles();
        assert_eq!(bake(&wall, &Case::keep(), TILED, None).err(), Some("it found no walkable ground"));
    }
}
