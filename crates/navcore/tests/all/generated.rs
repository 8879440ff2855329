//! Chunks that are baked apart, held to one bake of the same ground.

use navbake::{Agent, Area, BakeErrorKind, ChunkGrid, CustomPortal, Level, Rebake, Settings, Up, check_invariants};
use navcore::behaviour::{Status, Walker};
use navcore::{ChangeError, ChunkId, Filter, LiveMaps, Map, PathBuilder, PathError, Planner, Volume};
use navfixtures::{Builder, Random};

use crate::changes::contents;
use crate::common::{closing, find, level, map, middle, walker};

/// The side of a chunk of one tile, for the default person.
const SIDE: f32 = 38.25;

fn chunk(grid: &ChunkGrid, id: ChunkId, ground: &Level) -> Map<'static> {
    Map::from_bytes(grid.bake(id, &[ground]).unwrap().bytes().to_vec()).unwrap()
}

fn joined(chunks: &[Map<'_>]) -> LiveMaps {
    let mut maps = LiveMaps::new([&chunks[0]]).unwrap();
    chunks[1..].iter().for_each(|chunk| _ = maps.load(0, chunk).unwrap());
    maps
}

/// The four chunks that meet at the origin.
fn round_the_origin(grid: &ChunkGrid, ground: &Level) -> [Map<'static>; 4] {
    // Whichever axis is up, these are in different quarters.
    let quarters = [[-1.0; 3], [1.0, -1.0, -1.0], [-1.0, 1.0, 1.0], [1.0; 3]];
    quarters.map(|point| chunk(grid, grid.chunk_at(point).unwrap(), ground))
}

/// Hills, walls, ledges and a floating slab, all close to the seams that cross at the origin.
fn clutter(seed: u64) -> Builder {
    let mut random = Random::new(seed);
    let swell = random.between(0.0, 0.5);
    let mut scene =
        Builder::new().terrain([-12.0; 2], [12.0; 2], 2.0, |x, z| swell * (0.4 * x).sin() * (0.3 * z).cos());
    for _ in 0..14 {
        let at = [random.between(-9.0, 9.0), 0.0, random.between(-9.0, 9.0)];
        let [x, z] = [random.between(0.2, 3.5), random.between(0.2, 2.0)];
        let [bottom, top] = [[-1.0, 0.3], [-1.0, 0.8], [-1.0, 1.6], [-1.0, 4.0], [2.3, 2.4]][random.below(5)];
        let turn = if random.chance(0.5) { 0.0 } else { random.between(0.0, 180.0) };
        scene = scene.with(Builder::new().block([-x, bottom, -z], [x, top, z]).turned(turn).moved(at));
    }
    scene
}

#[test]
fn chunks_that_are_baked_apart_reach_what_one_bake_does_and_pass_through_no_wall() {
    let scenes = std::env::var("NAVBAKE_SCENES").map_or(8, |count| count.parse().unwrap());
    let mut faults = Vec::new();
    for seed in 0..scenes {
        let ground = level(&clutter(seed));
        let settings = if seed.is_multiple_of(2) { Settings::new(Agent::new()) } else { walker() }.everywhere(true);
        let whole = map(&ground, &settings);
        let maps = joined(&round_the_origin(&ChunkGrid::new(&settings, SIDE).unwrap(), &ground));
        assert_eq!(check_invariants(&maps[0]), [], "scene {seed}");
        let replayed = navbake::replay_paths(&ground, &settings, &maps[0], &navbake::Replay::new().paths(60)).unwrap();
        assert_eq!(replayed.faults(), [], "scene {seed}");

        let places = Vec::from_iter(whole.sectors().filter(|sector| sector.area() > 0.5).map(middle));
        let mut random = Random::new(seed);
        for [from, to] in (0..200).map(|_| [0; 2].map(|_| places[random.below(places.len())])) {
            if whole.route(from, to).is_ok() && !maps[0].route(from, to).is_ok_and(|route| !route.is_partial()) {
                faults.push((seed, from, to));
                break;
            }
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn the_order_of_loading_and_the_triangles_that_are_not_needed_make_no_difference() {
    let near = clutter(3);
    let grid = ChunkGrid::new(&Settings::new(Agent::new()), SIDE).unwrap();
    let mut chunks = round_the_origin(&grid, &level(&near));
    let first = contents(&joined(&chunks)[0]);
    chunks.reverse();
    let mut maps = joined(&chunks);
    for chunk in &chunks {
        maps.unload(0, chunk.chunk_id().unwrap()).unwrap();
        maps.load(0, chunk).unwrap();
    }
    assert_eq!(contents(&maps[0]), first);

    let id = grid.chunk_at([1.0, 0.0, 1.0]).unwrap();
    let [_, [east, ..]] = grid.geometry_needed(id);
    let more = near.clone().block([east + 0.1, -5.0, 0.0], [east + 9.0, 5.0, 9.0]);
    assert!(grid.bake(id, &[&level(&near)]).unwrap().bytes() == grid.bake(id, &[&level(&more)]).unwrap().bytes());
}

#[test]
fn a_gap_on_a_seam_is_jumped_both_ways_with_any_up_axis() {
    let banks = Builder::new().floor([-10.0, 2.0], [-0.6, 8.0], 0.0).floor([0.6, 2.0], [10.0, 8.0], 0.5);
    for up in [Up::Y, Up::Z, Up::NegY] {
        let ground = level(&banks.clone().mapped(|point| up.from_y_up(point)));
        let grid = ChunkGrid::new(&Settings::new(Agent::new()).up(up), SIDE).unwrap();
        let maps = joined(&round_the_origin(&grid, &ground));
        let ends = [[-8.0, 0.0, 5.0], [8.0, 0.5, 5.0]].map(|point| up.from_y_up(point));
        for [from, to] in [ends, [ends[1], ends[0]]] {
            let route = maps[0].route(from, to).unwrap();
            assert_eq!(route.legs(&maps[0]).unwrap().len(), 3);
            assert!(route.length() < 16.5, "{}", route.length());
        }
    }
}

#[test]
fn a_unit_that_is_sent_into_the_unknown_asks_for_chunks_and_finds_its_way_round_a_dead_end() {
    let field = Builder::new().floor([0.0; 2], [5.0 * SIDE, 3.0 * SIDE], 0.0);
    let pocket = field.block([120.0, 0.0, -1.0], [121.0, 3.0, 100.0]).block([60.0, 0.0, 99.0], [121.0, 3.0, 100.0]);
    let (ground, grid) = (level(&pocket), ChunkGrid::new(&walker(), SIDE).unwrap());
    let (start, goal) = ([5.0, 0.0, 20.0], [180.0, 0.0, 20.0]);
    let mut maps = LiveMaps::new([chunk(&grid, grid.chunk_at(start).unwrap(), &ground)]).unwrap();
    let mut unit = Walker::new(&maps[0], start, 10.0, PathBuilder::new()).unwrap();
    let mut planner = Planner::new();
    unit.go_to(goal).unwrap();
    for _ in 0..3000 {
        planner.run(&maps[0], 2000);
        let feet = unit.update(&maps[0], &Filter::new(), &mut planner, 0.1).unwrap().position;
        let mut wanted = Vec::from_iter(maps[0].chunks_near(feet, 5.0).unwrap());
        wanted.extend(unit.chunks_ahead().first());
        for id in Vec::from_iter(maps[0].loaded_chunks().filter(|id| !wanted.contains(id))) {
            if maps[0].loaded_chunks().len() > 6 {
                maps.unload(0, id).unwrap();
            }
        }
        for id in wanted {
            if !maps[0].loaded_chunks().any(|loaded| loaded == id) {
                maps.load(0, &chunk(&grid, id, &ground)).unwrap();
            }
        }
        if unit.status() != Status::Moving {
            break;
        }
    }
    assert_eq!((unit.status(), unit.path().pose().position[0].round()), (Status::Arrived, goal[0]));
}

#[test]
fn areas_obstacles_patches_and_saves_work_across_a_seam() {
    let ground = level(&Builder::new().floor([-10.0, 2.0], [10.0, 8.0], 0.0));
    let settings = walker().area(Area::in_box("door", [-0.5, -1.0, 0.0], [0.5, 1.0, 9.0]));
    let grid = ChunkGrid::new(&settings, SIDE).unwrap();
    let chunks = round_the_origin(&grid, &ground);
    let mut maps = joined(&chunks);
    let [from, to] = [[-8.0, 0.0, 3.0], [8.0, 0.0, 3.0]];
    assert_eq!(find(&maps[0], from, to, &closing(&maps[0], "door")).unwrap_err(), PathError::Unreachable);

    let wall = level(&Builder::new().block([-1.0, 0.0, 1.0], [1.0, 3.0, 6.0]));
    let [min, max] = wall.bounds();
    let patch = Rebake::new(&maps, 0, grid.settings(), min, max).levels(&[&ground, &wall]).unwrap();
    maps.apply(0, patch.bytes()).unwrap();
    let plug = maps.add_obstacle(&Volume::cylinder([0.0, 0.0, 7.0], 1.5, 2.0)).unwrap();
    chunks.iter().for_each(|chunk| _ = maps.unload(0, chunk.chunk_id().unwrap()).unwrap());
    let mut maps = LiveMaps::restore([&chunks[0]], &maps.save().unwrap()).unwrap();
    chunks.iter().for_each(|chunk| _ = maps.load(0, chunk).unwrap());
    assert_eq!(maps[0].route(from, to).unwrap_err(), PathError::Unreachable);
    maps.remove(plug).unwrap();
    assert!(maps[0].route(from, to).unwrap().corners().any(|corner| corner[2] > 6.29));
}

#[test]
fn a_chunk_of_other_settings_and_a_grid_that_cannot_be_baked_are_refused() {
    let ground = level(&Builder::new().floor([-10.0; 2], [10.0; 2], 0.0));
    let chunks = |settings: &Settings, size| round_the_origin(&ChunkGrid::new(settings, size).unwrap(), &ground);
    let mut maps = LiveMaps::new([&chunks(&walker(), SIDE)[0]]).unwrap();
    assert_eq!(maps.load(0, &chunks(&walker(), 2.0 * SIDE)[1]), Err(ChangeError::OtherWorld));
    assert_eq!(maps.load(0, &chunks(&Settings::new(Agent::new()), SIDE)[1]), Err(ChangeError::OtherWorld));

    assert_eq!(ChunkGrid::new(&walker(), f32::NAN).unwrap_err().kind(), BakeErrorKind::Setting);
    let lift = CustomPortal::new("lift", "lift", [0.0; 3], [1.0; 3]);
    assert!(ChunkGrid::new(&walker().portal(lift), SIDE).unwrap_err().to_string().contains("add_link"));
    let bounded = ChunkGrid::new(&walker().bounds([-10.0; 3], [10.0; 3]), SIDE).unwrap();
    assert_eq!((bounded.chunks().count(), bounded.chunk_at([50.0, 0.0, 0.0])), (4, None));
    assert!(bounded.bake(ChunkId::new([2, 0]), &[&ground]).is_err());
}
