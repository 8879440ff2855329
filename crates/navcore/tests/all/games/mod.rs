//! Random games that mix obstacles, links, patches, loading, units and saves. The streamed world is held to the whole map
//! under the same changes, and each save to the game that it was taken from.
//!
//! `NAVBAKE_SCENES=1000` gives the long run.

mod game;
mod town;

use navbake::{Level, Rebake};
use navcore::behaviour::Status;
use navcore::{ChunkId, Filter, LiveMaps, Map, PathError};
use navfixtures::Random;

use crate::changes::contents;
use crate::common::{apart, closing, find};
use game::{Change, Game, Move};
use town::Town;

const STEPS: usize = 40;
const UNITS: usize = 6;

struct Trial<'a> {
    town: &'a Town,
    random: Random,
    /// The walls that patches have put up.
    built: Vec<Level>,
    whole: Game,
    streamed: Game,
    /// The streamed game as it was last saved and loaded. It has had the same moves since.
    loaded: Option<Game>,
}

impl<'a> Trial<'a> {
    fn new(town: &'a Town, seed: u64) -> Self {
        let whole = Game::new(LiveMaps::new([&town.world.whole]).unwrap());
        let streamed = Game::new(town.world.with(town.world.ids()));
        let mut trial = Self { town, random: Random::new(seed), built: Vec::new(), whole, streamed, loaded: None };
        for _ in 0..UNITS {
            let place = town.place(&mut trial.random);
            trial.make(&Move::Spawn(place));
        }
        trial
    }

    fn make(&mut self, action: &Move) {
        self.streamed.make(self.town, action);
        if let Some(loaded) = &mut self.loaded {
            loaded.make(self.town, action);
            assert_eq!(loaded.states(), self.streamed.states(), "a save has gone another way");
        }
    }

    fn change(&mut self, change: Change) {
        // Where no chunk is loaded, a link is taken on trust.
        if self.whole.change(&change) {
            self.make(&Move::Change(change));
        }
    }

    fn step(&mut self) {
        let [at, other] = [0; 2].map(|_| self.town.place(&mut self.random));
        let random = &mut self.random;
        let ids = self.town.world.ids();
        let chunk = ids[random.below(ids.len())];
        let wall = Change::Wall { at, turn: random.between(-2.0, 2.0), length: random.between(1.0, 25.0) };
        let number = random.below(1000);
        match random.below(16) {
            0 | 1 => self.change(wall),
            2 => self.change(Change::Yard(at)),
            3 => self.change(Change::Fire(at)),
            4 => self.change(Change::Link { ends: [at, other], two_way: number.is_multiple_of(2) }),
            5 => self.change(Change::Remove(number)),
            6 => self.patch(at),
            7..11 if self.is_loaded(chunk) => self.make(&Move::Unload(chunk)),
            7..9 => self.make(&Move::Load(chunk)),
            9..13 => self.make(&Move::Send(number, at)),
            13 => self.loaded = Some(self.streamed.saved_and_loaded(self.town)),
            14 if number < 300 => self.compare_with_a_later_version(),
            _ => self.make(&Move::Play(number % 40)),
        }
    }

    fn is_loaded(&self, chunk: ChunkId) -> bool {
        self.streamed.maps[0].loaded_chunks().any(|loaded| loaded == chunk)
    }

    /// Puts up a wall, or takes down the last one.
    fn patch(&mut self, at: [f32; 3]) {
        let fallen = self.built.pop_if(|_| self.random.chance(0.3));
        if fallen.is_none() {
            self.built.push(Town::wall(at, &mut self.random));
        }
        let [min, max] = fallen.as_ref().or(self.built.last()).unwrap().bounds();
        let rebake = |maps: &LiveMaps, built: &[Level]| {
            let levels = Vec::from_iter(built.iter().chain([&self.town.level]));
            Rebake::new(maps, 0, &self.town.settings, min, max).levels(&levels)
        };
        let patch = rebake(&self.whole.maps, &self.built).unwrap();
        self.whole.maps.apply(0, patch.bytes()).unwrap();
        let mut maps = self.streamed.maps.clone();
        let mut moves = Vec::new();
        let patch = loop {
            match rebake(&maps, &self.built) {
                Ok(patch) => break patch,
                Err(error) => {
                    let chunk = error.missing_chunk().unwrap();
                    maps.load(0, &self.town.world.chunk(chunk)).unwrap();
                    moves.push(Move::Load(chunk));
                }
            }
        };
        moves.push(Move::Patch(patch.bytes().to_vec()));
        moves.iter().for_each(|action| self.make(action));
    }

    /// A version that drops the private part of a save makes the same ground from the rest.
    fn compare_with_a_later_version(&self) {
        let world = &self.town.world;
        let overview = Map::from_bytes(world.split.overview()).unwrap();
        for (baked, maps) in [(&overview, &self.streamed.maps), (&world.whole, &self.whole.maps)] {
            let bytes = navfuzz::as_from_another_version(&maps.save().unwrap()).unwrap();
            let mut later = LiveMaps::restore([baked], &bytes).unwrap();
            maps[0].loaded_chunks().for_each(|chunk| _ = later.load(0, &world.chunk(chunk)).unwrap());
            assert!(contents(&later[0]) == contents(&maps[0]), "a later version has other ground");
        }
    }

    /// Whatever the streamed map is sure of is true, and loading what it asks for ends in the whole map's answer.
    fn compare_answers(&mut self) {
        let [from, to] = [0; 2].map(|_| self.town.place(&mut self.random));
        let shuts_the_gate = self.random.chance(0.3);
        let filter = |map: &Map<'_>| if shuts_the_gate { closing(map, "gate") } else { Filter::new() };
        let whole = &self.whole.maps[0];
        if whole.locate(from).is_err() || whole.locate(to).is_err() {
            return;
        }
        let truth = find(whole, from, to, &filter(whole)).map(drop);
        let mut maps = self.streamed.maps.clone();
        let verdict = loop {
            let needed = match find(&maps[0], from, to, &filter(&maps[0])) {
                Ok(route) if route.is_partial() => route.chunks_ahead()[0],
                Err(PathError::NotLoaded(chunk)) => chunk,
                verdict => break verdict.map(drop),
            };
            maps.load(0, &self.town.world.chunk(needed)).unwrap();
        };
        assert_eq!(verdict, truth, "{from:?} to {to:?}");
    }

    /// Plays on with only the chunks that are near a unit, or that one has lately stood waiting for. Returns how many
    /// units have arrived.
    fn finish(&mut self) -> usize {
        let sight = self.random.between(2.0, 25.0);
        let mut before = self.streamed.states();
        let mut asked_for = Vec::new();
        for round in 0..400 {
            self.make(&Move::Play(5));
            let states = self.streamed.states();
            if states.iter().all(|unit| unit.status != Status::Moving) {
                break;
            }
            let waiting = states.iter().zip(&before).filter(|(now, then)| apart(now.feet, then.feet) < 0.5);
            asked_for.extend(waiting.filter_map(|(unit, _)| Some((round, *unit.chunks_ahead.first()?))));
            asked_for.retain(|&(since, _)| round < since + 10);
            let near = states.iter().filter(|unit| unit.status != Status::Arrived);
            let near = near.flat_map(|unit| self.streamed.maps[0].chunks_near(unit.feet, sight).unwrap());
            let wanted = Vec::from_iter(near.chain(asked_for.iter().map(|&(_, chunk)| chunk)));
            for chunk in self.town.world.ids() {
                match [self.is_loaded(chunk), wanted.contains(&chunk)] {
                    [true, false] => self.make(&Move::Unload(chunk)),
                    [false, true] => self.make(&Move::Load(chunk)),
                    _ => {}
                }
            }
            before = states;
        }
        let states = self.streamed.states();
        for unit in &states {
            let Some(goal) = unit.goal else { continue };
            let has_way = self.whole.maps[0].route(unit.feet, goal).is_ok();
            match unit.status {
                // One that has arrived may since have been pushed aside, or have left an obstacle.
                Status::Arrived => assert!(has_way || apart(unit.feet, goal) < 5.0, "{unit:?}"),
                Status::Blocked => assert!(!has_way, "{unit:?} has a way"),
                _ => panic!("{unit:?} is still on its way"),
            }
        }
        states.iter().filter(|unit| unit.goal.is_some() && unit.status == Status::Arrived).count()
    }
}

#[test]
fn a_streamed_world_agrees_with_the_whole_map_through_any_mix_of_changes_and_saves() {
    let games = std::env::var("NAVBAKE_SCENES").map_or(12, |count| count.parse().unwrap());
    let towns = Vec::from_iter((0..3 + games / 50).map(Town::new));
    let mut arrivals = 0;
    for seed in 0..games {
        println!("game {seed}");
        let mut trial = Trial::new(&towns[seed as usize % towns.len()], seed);
        for _ in 0..STEPS {
            trial.step();
            (0..3).for_each(|_| trial.compare_answers());
        }
        arrivals += trial.finish();
    }
    assert!(arrivals as u64 > games, "only {arrivals} units arrived");
}
