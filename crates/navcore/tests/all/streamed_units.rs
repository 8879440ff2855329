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
