//! Walkers and crowds on ground that comes and goes.

use navbake::Rebake;
use navcore::behaviour::{Context, Follow, Status, Walker};
use navcore::{ChunkId, Filter, LiveMaps, PathBuilder, Planner, Search};
use navcrowd::{Crowd, MemberId, Profile, Unit};
use navfixtures::Builder;

use crate::chunks::{World, road};
use crate::common::{apart, level, map, walker};

const START: [f32; 3] = [2.0, 0.0, 3.0];
const GOAL: [f32; 3] = [198.0, 0.0, 3.0];

/// A walker and a member of a crowd, which should fare alike.
struct Pair {
    walker: Walker,
    planner: Planner,
    crowd: Crowd,
    id: MemberId,
}

impl Pair {
    fn new(maps: &LiveMaps, from: [f32; 3], to: [f32; 3]) -> Self {
        let mut walker = Walker::new(&maps[0], from, 4.0, PathBuilder::new()).unwrap();
        let mut crowd = Crowd::new();
        let id = crowd.add(&maps[0], from, Unit::new(0.3, 4.0)).unwrap();
        walker.go_to(to).unwrap();
        crowd.member_mut(id).unwrap().go_to(to).unwrap();
        Self { walker, planner: Planner::new(), crowd, id }
    }

    fn play(&mut self, maps: &LiveMaps, seconds: usize) {
        for _ in 0..10 * seconds {
            self.planner.run(&maps[0], 1000);
            self.walker.update(&maps[0], &Filter::new(), &mut self.planner, 0.1).unwrap();
            self.crowd.update(&maps[0], &Filter::new(), 0.1).unwrap();
        }
    }

    fn states(&self) -> [([f32; 3], Status, Vec<ChunkId>); 2] {
        let member = self.crowd.member(self.id).unwrap();
        [
            (self.walker.path().pose().position, self.walker.status(), self.walker.chunks_ahead().into()),
            (member.position(), member.status(), member.chunks_ahead().into()),
        ]
    }

    fn have_arrived(&self, goal: [f32; 3]) -> bool {
        self.states()
            .iter()
            .all(|(feet, status, chunks)| apart(*feet, goal) < 0.2 && *status == Status::Arrived && chunks.is_empty())
    }
}

#[test]
fn units_wait_at_the_edge_and_cross_the_world_on_the_chunks_that_they_ask_for() {
    let world = World::new(&road(), &walker().seed(START));
    let ids = world.ids();
    let mut maps = world.with([ids[0]]);
    let mut pair = Pair::new(&maps, START, GOAL);
    for next in 1..ids.len() {
        pair.play(&maps, 12);
        for (feet, status, chunks) in pair.states() {
            assert!((feet[0] - next as f32 * world.split.side()).abs() < 0.2, "{feet:?}");
            assert_eq!((status, &chunks[..]), (Status::Moving, &ids[next..]));
        }
        maps.load(0, &world.chunk(ids[next])).unwrap();
        pair.play(&maps, 2);
        maps.unload(0, ids[next - 1]).unwrap();
    }
    pair.play(&maps, 12);
    assert!(pair.have_arrived(GOAL), "{:?}", pair.states());
}

#[test]
fn units_whose_ground_is_unloaded_stand_still_and_carry_on_when_it_returns() {
    let world = World::new(&road(), &walker().seed(START));
    let ids = world.ids();
    let mut maps = world.with(ids.clone());
    let mut pair = Pair::new(&maps, START, GOAL);
    pair.play(&maps, 12);
    maps.unload(0, ids[1]).unwrap();
    pair.play(&maps, 1);
    let waiting = pair.states();
    assert!(waiting.iter().all(|(_, status, chunks)| *status == Status::Moving && *chunks == [ids[1]]), "{waiting:?}");
    pair.crowd = Crowd::from_bytes(&pair.crowd.to_bytes(), &[Profile::new(&maps[0], &Filter::new())]).unwrap();
    pair.crowd.avoid(waiting[1].0, [0.0; 3], 1.0).unwrap();
    pair.play(&maps, 20);
    assert_eq!(pair.states(), waiting);
    maps.load(0, &world.chunk(ids[1])).unwrap();
    pair.play(&maps, 42);
    assert!(pair.have_arrived(GOAL), "{:?}", pair.states());
}

#[test]
fn units_that_have_arrived_stay_so_while_their_ground_goes_and_comes() {
    let world = World::new(&road(), &walker().seed(START));
    let (id, goal) = (world.ids()[0], [9.0, 0.0, 3.0]);
    let mut maps = world.with([id]);
    let mut pair = Pair::new(&maps, START, goal);
    pair.play(&maps, 5);
    maps.unload(0, id).unwrap();
    pair.play(&maps, 1);
    assert!(pair.have_arrived(goal), "{:?}", pair.states());
    maps.load(0, &world.chunk(id)).unwrap();
    pair.play(&maps, 1);
    assert!(pair.have_arrived(goal), "{:?}", pair.states());
}

#[test]
fn units_do_not_pace_between_a_long_way_that_is_loaded_and_a_short_one_that_is_not() {
    // A wall parts the two rows of chunks. The way round its west end is long, and that round its east end is short.
    let field = Builder::new().floor([0.0; 2], [153.0, 76.0], 0.0).block([4.0, 0.0, 37.0], [120.0, 3.0, 40.0]);
    let (start, goal) = ([100.0, 0.0, 34.0], [100.0, 0.0, 43.0]);
    let world = World::new(&field, &walker().seed(start));
    let mut maps = world.with([]);
    let stream = |maps: &mut LiveMaps, x: f32| {
        for id in world.ids() {
            let is_wanted = [x > 99.0, true, true, x > 110.0][usize::from(id.square()[0])];
            let is_loaded = maps[0].loaded_chunks().any(|loaded| loaded == id);
            match [is_wanted, is_loaded] {
                [true, false] => _ = maps.load(0, &world.chunk(id)).unwrap(),
                [false, true] => _ = maps.unload(0, id).unwrap(),
                _ => {}
            }
        }
    };
    for unit in 0..2 {
        stream(&mut maps, start[0]);
        let mut pair = Pair::new(&maps, start, goal);
        for _ in 0..30 {
            pair.play(&maps, 1);
            stream(&mut maps, pair.states()[unit].0[0]);
        }
        assert_eq!(pair.states()[unit].1, Status::Arrived, "{:?}", pair.states());
    }
}

#[test]
fn a_follower_sets_out_for_a_target_that_is_not_loaded() {
    let world = World::new(&road(), &walker().seed(START));
    let maps = world.with([world.ids()[0]]);
    let mut pair = Pair::new(&maps, START, START);
    let (filter, mut search) = (Filter::new(), Search::new());
    let context = &mut Context::new(&maps[0], &filter, &mut search, 0.1).unwrap();
    assert_eq!(Follow::new(2.0).unwrap().update(&mut pair.walker, context, GOAL), Ok(Status::Moving));
    pair.play(&maps, 5);
    assert!(pair.states()[0].0[0] > 15.0);
}

#[test]
fn units_on_which_a_patch_puts_a_solid_step_aside_and_go_round_it() {
    let (ground, settings) = (level(&road()), walker().seed(START));
    let mut maps = LiveMaps::new([map(&ground, &settings)]).unwrap();
    let goal = [30.0, 0.0, 3.0];
    let mut pair = Pair::new(&maps, START, goal);
    pair.play(&maps, 3);
    let rock = level(&Builder::new().block([11.0, 0.0, 2.0], [17.0, 1.0, 4.5]));
    let [min, max] = rock.bounds();
    let patch = Rebake::new(&maps, 0, &settings, min, max).levels(&[&ground, &rock]).unwrap();
    maps.apply(0, patch.bytes()).unwrap();
    assert!(pair.states().iter().all(|(feet, ..)| maps[0].locate(*feet).is_err()));
    pair.play(&maps, 8);
    assert!(pair.have_arrived(goal), "{:?}", pair.states());
}
