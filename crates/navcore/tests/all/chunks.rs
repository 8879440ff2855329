//! A map in chunks, held to the whole map that they were split from.

use std::sync::LazyLock;

use navbake::{Agent, Area, BakeErrorKind, CustomPortal, Settings, Split, check_invariants};
use navcore::{ChangeError, ChunkId, Filter, LiveMaps, Map, OffMeshLink, PathError, Route, Search, Volume};
use navfixtures::{Builder, Random, keep};

use crate::changes::contents;
use crate::common::{closing, find, level, map, middle, walker};

pub(crate) fn keep_settings() -> Settings {
    Settings::new(Agent::new())
        .cell(0.08)
        .seed(keep::COURTYARD)
        .portal(CustomPortal::new("lift", "lift", keep::LIFT_BOTTOM, keep::LIFT_TOP).two_way(true))
        .portal(CustomPortal::new("circle", "teleport", keep::TELEPORTER, keep::SHRINE).cost(1.0))
        .area(Area::in_box("gate", keep::GATE[0], keep::GATE[1]))
        .area(Area::in_box("swamp", keep::SWAMP[0], keep::SWAMP[1]).cost(4.0))
}

pub(crate) struct World {
    pub whole: Map<'static>,
    pub split: Split,
}

/// The keep, in chunks of one tile, which is 20 m.
pub(crate) static KEEP: LazyLock<World> = LazyLock::new(|| World::new(&keep::keep(), &keep_settings()));

impl World {
    pub(crate) fn new(builder: &Builder, settings: &Settings) -> Self {
        let whole = map(&level(builder), settings);
        Self { split: navbake::split(&whole, 1.0).unwrap(), whole }
    }

    pub(crate) fn ids(&self) -> Vec<ChunkId> {
        self.split.chunks().map(|(id, _)| id).collect()
    }

    pub(crate) fn chunk(&self, id: ChunkId) -> Map<'_> {
        Map::from_bytes(self.split.chunks().find(|&(own, _)| own == id).unwrap().1).unwrap()
    }

    /// The overview, with some chunks.
    pub(crate) fn with(&self, ids: impl IntoIterator<Item = ChunkId>) -> LiveMaps {
        let mut maps = LiveMaps::new([Map::from_bytes(self.split.overview()).unwrap()]).unwrap();
        ids.into_iter().for_each(|id| assert_eq!(maps.load(0, &self.chunk(id)), Ok(id)));
        maps
    }

    pub(crate) fn id_at(&self, point: [f32; 3]) -> ChunkId {
        self.with([])[0].chunks_near(point, 0.0).unwrap().next().unwrap()
    }
}

/// A road 200 m long and 6 wide, in six chunks.
pub(crate) fn road() -> Builder {
    Builder::new().floor([0.0; 2], [200.0, 6.0], 0.0)
}

fn exact_length(map: &Map<'_>, [from, to]: [[f32; 3]; 2], filter: &Filter) -> Result<f32, PathError> {
    let mut route = Route::new();
    Search::new().set_exact(true).find(map, from, to, filter, &mut route)?;
    route.chunks_ahead().first().map_or(Ok(route.length()), |&chunk| Err(PathError::NotLoaded(chunk)))
}

#[test]
fn all_the_chunks_in_any_order_with_or_without_the_overview_are_the_whole_map() {
    let mut ids = KEEP.ids();
    assert!(ids.len() >= 9);
    let mut random = Random::new(1);
    let places: Vec<_> = KEEP.whole.sectors().map(middle).collect();
    // A streamed map has none, and they would change the way that is found over costly ground.
    let whole = crate::search_work::without_tables(&KEEP.whole);
    for has_overview in [true, false] {
        ids.sort_by_cached_key(|_| random.below(100));
        let mut maps = if has_overview { KEEP.with([ids[0]]) } else { LiveMaps::new([KEEP.chunk(ids[0])]).unwrap() };
        ids[1..].iter().for_each(|&id| _ = maps.load(0, &KEEP.chunk(id)).unwrap());
        assert_eq!(contents(&maps[0]), contents(&KEEP.whole));
        assert_eq!(check_invariants(&maps[0]), []);
        for _ in 0..60 {
            let trip = [0; 2].map(|_| places[random.below(places.len())]);
            let lengths = [&maps[0], &whole].map(|map| exact_length(map, trip, &closing(map, "gate")));
            assert!(
                lengths[0] == lengths[1] || (lengths[0].clone().unwrap() - lengths[1].clone().unwrap()).abs() < 0.02,
                "{trip:?}: {lengths:?}"
            );
        }
    }
}

#[test]
fn any_run_of_loads_unloads_and_changes_equals_loading_what_remains() {
    let places: Vec<_> = KEEP.whole.sectors().map(middle).collect();
    let change = |maps: &mut LiveMaps, seed: u64| {
        let mut random = Random::new(seed);
        let [at, other] = [0; 2].map(|_| places[random.below(places.len())]);
        let volume = Volume::cuboid(at, [1.0, 0.0, random.between(-2.0, 2.0)], [random.between(0.5, 14.0), 0.7], 2.0);
        match seed % 5 {
            0 => maps.add_area("fire", &volume, 3.0),
            1 => maps.add_link(&OffMeshLink::new("rope", "climb", at, other).cost(2.0).two_way(seed.is_multiple_of(2))),
            _ => maps.add_obstacle(&volume),
        }
        .unwrap()
    };
    let ids = KEEP.ids();
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let mut maps = KEEP.with([]);
        let mut changes = Vec::new();
        for step in 0..90 {
            let id = ids[random.below(ids.len())];
            match random.below(8) {
                0 if !changes.is_empty() => {
                    let (_, change) = changes.remove(random.below(changes.len()));
                    maps.remove(change).unwrap();
                }
                1..4 => changes.push((100 * seed + step, change(&mut maps, 100 * seed + step))),
                _ if maps[0].loaded_chunks().any(|loaded| loaded == id) => assert_eq!(maps.unload(0, id), Ok(true)),
                _ => _ = maps.load(0, &KEEP.chunk(id)).unwrap(),
            }
            if step % 15 == 14 {
                let mut fresh = KEEP.with(maps[0].loaded_chunks());
                changes.iter().for_each(|&(seed, _)| _ = change(&mut fresh, seed));
                assert_eq!(contents(&maps[0]), contents(&fresh[0]), "seed {seed}, step {step}");
            }
        }
        assert_eq!(check_invariants(&maps[0]), []);
    }
}

#[test]
fn loading_and_unloading_over_and_over_takes_no_more_memory() {
    let mut maps = KEEP.with(KEEP.ids());
    let mut churn = |rounds: usize| {
        for id in KEEP.ids().repeat(rounds) {
            maps.unload(0, id).unwrap();
            maps.load(0, &KEEP.chunk(id)).unwrap();
        }
        maps[0].byte_len()
    };
    assert_eq!(churn(2), churn(20));
}

#[test]
fn loading_the_chunks_that_a_search_asks_for_ends_in_the_whole_maps_verdict() {
    let places: Vec<_> = KEEP.whole.sectors().map(middle).collect();
    let mut random = Random::new(2);
    let mut counts = [0; 3];
    for case in 0..500 {
        let [from, to] = [0; 2].map(|_| places[random.below(places.len())]);
        let filter = |map: &Map<'_>| {
            let mut filter = Filter::new();
            if case % 2 == 0 {
                filter.close(map, "gate").unwrap().close(map, "lift").unwrap();
            }
            if case % 3 == 0 {
                filter.forbid(map, "jump").unwrap();
            }
            filter
        };
        let truth = find(&KEEP.whole, from, to, &filter(&KEEP.whole)).map(drop);
        let mut maps = KEEP.with(KEEP.ids().into_iter().filter(|_| random.chance(0.3)));
        let verdict = loop {
            let needed = match find(&maps[0], from, to, &filter(&maps[0])) {
                Ok(route) if route.is_partial() => route.chunks_ahead()[0],
                Err(PathError::NotLoaded(chunk)) => chunk,
                verdict => break verdict.map(drop),
            };
            counts[0] += 1;
            maps.load(0, &KEEP.chunk(needed)).unwrap();
        };
        assert_eq!(verdict, truth, "{from:?} to {to:?}");
        counts[1 + usize::from(truth.is_ok())] += usize::from(maps[0].loaded_chunks().len() < KEEP.ids().len());
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_far_route_ends_where_the_loaded_ground_does_and_lists_the_chunks_in_order() {
    let world = World::new(&road(), &walker().seed([1.0, 0.0, 3.0]));
    let ids = world.ids();
    let maps = world.with([ids[0]]);
    let route = maps[0].route([1.0, 0.0, 3.0], [199.0, 0.0, 3.0]).unwrap();
    assert!(route.is_partial() && route.chunks_ahead() == &ids[1..]);
    assert!((route.corners().last().unwrap()[0] - world.split.side()).abs() < 0.01);
    assert_eq!(maps[0].locate([199.0, 0.0, 3.0]), Err(PathError::NotLoaded(ids[5])));
    assert!(matches!(maps[0].locate([100.0, 0.0, 80.0]), Err(PathError::OffMap { .. })));
    let far = Search::new().is_reachable(&maps[0], [1.0, 0.0, 3.0], [199.0, 0.0, 3.0], &Filter::new());
    assert_eq!(far, Err(PathError::NotLoaded(ids[5])));
}

#[test]
fn with_no_overview_a_missing_chunk_is_not_loaded_and_never_unreachable() {
    let world = World::new(&road(), &walker().seed([1.0, 0.0, 3.0]));
    let ids = world.ids();
    let mut maps = LiveMaps::new([world.chunk(ids[0])]).unwrap();
    maps.load(0, &world.chunk(ids[2])).unwrap();
    for goal in [50.0, 100.0, 199.0] {
        assert_eq!(maps[0].route([1.0, 0.0, 3.0], [goal, 0.0, 3.0]).unwrap_err(), PathError::NotLoaded(ids[1]));
    }
    let [near, far] = [1.0, 100.0].map(|x| maps[0].locate([x, 0.0, 3.0]).unwrap());
    assert_eq!(maps[0].connects(&near, &far), Err(navcore::BadInput::NotLoaded(ids[1])));
}

#[test]
fn a_door_that_is_closed_in_a_chunk_that_is_not_loaded_is_known_to_shut_the_way() {
    let door = Area::in_box("door", [130.0, -1.0, -1.0], [131.0, 1.0, 7.0]);
    let world = World::new(&road(), &walker().seed([1.0, 0.0, 3.0]).area(door));
    let maps = world.with([world.ids()[0]]);
    let to = |x: f32| find(&maps[0], [1.0, 0.0, 3.0], [x, 0.0, 3.0], &closing(&maps[0], "door")).map(drop);
    assert_eq!([to(125.0), to(140.0)], [Ok(()), Err(PathError::Unreachable)]);
}

#[test]
fn a_link_into_a_chunk_that_is_not_loaded_asks_for_it_and_then_works() {
    let banks = Builder::new().floor([0.0; 2], [10.0, 6.0], 0.0).floor([100.0, 0.0], [110.0, 6.0], 0.0);
    let [near, far] = [[5.0, 0.0, 3.0], [105.0, 0.0, 3.0]];
    let world = World::new(&banks, &walker().seed(near).seed(far));
    let mut maps = world.with([world.id_at(near)]);
    assert_eq!(maps[0].route(near, far).unwrap_err(), PathError::Unreachable);
    maps.add_link(&OffMeshLink::new("ferry", "sail", near, far)).unwrap();
    assert_eq!(maps[0].route(near, far).unwrap().chunks_ahead(), [world.id_at(far)]);
    maps.load(0, &world.chunk(world.id_at(far))).unwrap();
    assert!(!maps[0].route(near, far).unwrap().is_partial());
}

#[test]
fn a_wrong_chunk_is_refused_and_leaves_the_map_as_it_was() {
    let ids = KEEP.ids();
    let mut maps = KEEP.with([ids[0], ids[1]]);
    let before = maps[0].to_bytes();
    let other_world = World::new(&road(), &walker().seed([1.0, 0.0, 3.0]));
    let other_size = navbake::split(&KEEP.whole, 45.0).unwrap();
    assert_eq!(maps.load(0, &KEEP.chunk(ids[1])), Err(ChangeError::AlreadyLoaded(ids[1])));
    assert_eq!(maps.load(0, &other_world.chunk(other_world.ids()[3])), Err(ChangeError::OtherWorld));
    assert_eq!(
        maps.load(0, &Map::from_bytes(other_size.chunks().last().unwrap().1).unwrap()),
        Err(ChangeError::OtherWorld)
    );
    assert_eq!(maps.load(0, &KEEP.whole), Err(ChangeError::NotAChunk));
    assert_eq!(maps.load(0, &Map::from_bytes(KEEP.split.overview()).unwrap()), Err(ChangeError::NotAChunk));
    assert!(matches!(maps.load(1, &KEEP.chunk(ids[2])), Err(ChangeError::BadInput(_))));
    assert_eq!(maps.unload(0, ids[2]), Err(ChangeError::NotLoaded(ids[2])));
    assert_eq!(maps[0].to_bytes(), before);

    let mut whole = LiveMaps::new([Map::from_bytes(KEEP.whole.to_bytes().unwrap()).unwrap()]).unwrap();
    assert_eq!(whole.load(0, &KEEP.chunk(ids[0])), Err(ChangeError::OtherWorld));
    assert_eq!(navbake::split(&KEEP.chunk(ids[0]), 10.0).unwrap_err().kind(), BakeErrorKind::Map);
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(navbake::split(&KEEP.whole, size).unwrap_err().kind(), BakeErrorKind::Setting);
    }
}

#[test]
fn writing_a_split_removes_the_chunks_of_an_earlier_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    KEEP.split.write(folder.path()).unwrap();
    std::fs::write(folder.path().join("7_7.nav"), KEEP.whole.to_bytes().unwrap()).unwrap();
    navbake::split(&KEEP.whole, 1e6).unwrap().write(folder.path()).unwrap();
    let mut names: Vec<_> = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["0_0.nav", "7_7.nav", "world.overview"]);
}
