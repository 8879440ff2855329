//! What a game does every frame allocates nothing. This is a program of its own because it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use navbake::{Agent, CustomPortal, Level, Settings};
use navcore::{
    Advice, Event, Filter, Hint, LiveMaps, Map, OffMeshLink, Path, PathBuilder, PathIterator, Route, Search, Segment,
    Steering, Up, Volume,
};
use navfixtures::{Random, keep};

/// Time steps, in seconds: from a fast frame to one that spans many segments.
const STEPS: [f32; 3] = [1.0 / 240.0, 1.0 / 60.0, 10.0];

thread_local! {
    /// For each thread, so that tests which run at once do not count each other's.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
static BYTES_HELD: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes unchanged to the system's allocator. The default `realloc` and `alloc_zeroed` call `alloc`.
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES_HELD.set(BYTES_HELD.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES_HELD.set(BYTES_HELD.get() - layout.size() as isize);
        unsafe { System.dealloc(block, layout) }
    }
}

fn allocations_in<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATIONS.get();
    black_box(work());
    ALLOCATIONS.get() - before
}

fn keep_with_lift() -> Map<'static> {
    let lift = CustomPortal::new("lift", "lift", keep::LIFT_BOTTOM, keep::LIFT_TOP);
    let settings = Settings::new(Agent::new()).seed(keep::COURTYARD).portal(lift);
    let baked = navbake::bake(&Level::from_triangles(&keep::keep().triangles()).unwrap(), &settings).unwrap();
    Map::from_bytes(baked.bytes().to_vec()).unwrap()
}

/// Follows a path for five minutes at each time step, checking that nothing allocates and that every hint comes up.
fn follow(path: &Path, hints: &[Hint], mut on_event: impl FnMut(Event)) {
    let mut unseen = hints.to_vec();
    for step in STEPS {
        let mut unit = PathIterator::new(path.clone(), 2.0).unwrap();
        let count = allocations_in(|| {
            for frame in 0..(300.0 / step) as u32 {
                unit.set_speed(2.0 + (frame % 3) as f32).unwrap();
                let pose = unit.advance_with(step, &mut on_event).unwrap();
                unseen.retain(|&hint| hint != pose.hint);
                black_box(unit.next_stop());
                unit.release();
            }
        });
        assert_eq!(count, 0, "in steps of {step} s");
    }
    assert_eq!(unseen, []);
}

#[test]
fn the_counter_sees_a_vector_made_and_grown() {
    assert_eq!(allocations_in(|| black_box(vec![0u8; 1]).reserve(100)), 2);
}

#[test]
fn advancing_over_curves_a_jump_and_a_lift_allocates_nothing() {
    let map = keep_with_lift();
    let builder = PathBuilder::new().turning_radius(0.9).on_action("lift", |lift, path| {
        path.push(Segment::wait_for("car"))?.push(Segment::ride("ride", lift.to, 4.0)).map(drop)
    });
    let path = builder.build(&map, &map.route(keep::BEYOND_GAP, keep::LIFT_TOP).unwrap()).unwrap();
    let mut arrivals = 0;
    let hints = [Hint::Walk, Hint::Rise, Hint::Fall, Hint::Land, Hint::Wait, Hint::Custom("ride")];
    follow(&path, &hints, |event| arrivals += usize::from(event == Event::Arrived));
    assert_eq!(arrivals, STEPS.len());
}

#[test]
fn going_round_a_loop_of_every_kind_of_segment_allocates_nothing() {
    let segments = [
        Segment::curve([4.0, 0.0, 0.0], [4.0, 0.0, 4.0]),
        Segment::jump([4.0, 1.0, 6.0], 0.5, 9.81),
        Segment::drop([4.0, 0.0, 7.0], 9.81),
        Segment::turn([-1.0, 0.0, 0.0], 0.3),
        Segment::wait(0.5),
        Segment::play("wave", 1.0),
        Segment::teleport([-3.0, 0.0, 0.0]),
    ];
    let mut path = Path::new([0.0; 3], Up::Y).unwrap();
    path.replace(0..0, segments).unwrap().close_loop();
    let mut laps = 0;
    let hints = [Hint::Walk, Hint::Rise, Hint::Fall, Hint::Turn, Hint::Wait, Hint::Custom("wave")];
    follow(&path, &hints, |event| laps += usize::from(event == Event::Entered(0)));
    // A lap is under 10 m of walking at 2 m/s or more, and under 4 s of the rest.
    assert!(laps >= STEPS.len() * 300 / 9, "{laps} laps");
}

#[test]
fn steering_sliding_picking_and_asking_about_edges_allocate_nothing() {
    let (map, filter) = (keep_with_lift(), Filter::new());
    let mut steering = Steering::new(map.route(keep::COURTYARD, keep::ROOF).unwrap()).unwrap();
    let (mut body, mut advice) = (map.locate(keep::COURTYARD).unwrap(), Advice::Walk);
    let count = allocations_in(|| {
        for _ in 0..5000 {
            let (feet, steer) = (body.position(), steering.steer(&map, body.position()).unwrap());
            let ahead = |length: f32| [0, 1, 2].map(|axis| feet[axis] + steer.direction()[axis] * length);
            black_box((
                map.cast_ray(&body, ahead(9.0), &filter).unwrap(),
                map.nearest_edge(&body, 2.0, &filter).unwrap(),
                map.pick([feet[0], feet[1] + 1.0, feet[2]], [0.3, -1.0, 0.2]).unwrap(),
            ));
            map.edges_within(&body, 2.0, &filter, |edge| _ = black_box(edge)).unwrap();
            black_box(map.slide(&body, ahead(3.0), &filter).unwrap());
            (body, advice) = (map.slide(&body, ahead(0.05), &filter).unwrap(), steer.advice());
        }
    });
    assert!(count == 0 && !matches!(advice, Advice::Walk | Advice::Lost), "{count} allocations, {advice:?}");
}

#[test]
fn a_warm_query_of_any_kind_allocates_nothing() {
    let (map, filter, goals) = (keep_with_lift(), Filter::new(), [keep::ROOF, keep::LIFT_TOP, keep::BEYOND_GAP]);
    for is_exact in [false, true] {
        let (mut search, mut route) = (Search::new(), Route::new());
        search.set_exact(is_exact).set_partial(true);
        let mut ask = || {
            for goal in goals.into_iter().chain([[500.0; 3]]) {
                search.find(&map, keep::COURTYARD, goal, &filter, &mut route).unwrap();
                black_box(route.corners().last());
                search.begin(&map, keep::COURTYARD, goal, &filter).unwrap();
                while !search.resume(&map, &filter, &mut 3, &mut route).unwrap() {}
            }
            assert!(search.is_reachable(&map, keep::COURTYARD, keep::ROOF, &filter).unwrap());
            search.find_nearest(&map, keep::COURTYARD, &goals, &filter, &mut route).unwrap();
            let around = search.surroundings(&map, keep::COURTYARD, 30.0, &filter).unwrap();
            black_box((around.sectors().count(), around.distance_to(&around.random_place(&mut 1))));
        };
        assert!(allocations_in(&mut ask) > 0);
        assert_eq!(allocations_in(&mut ask), 0, "exact: {is_exact}");
    }
}

/// Makes a number of seeded changes, with at most 30 there at once, and then removes them all.
fn churn(maps: &mut LiveMaps, places: &[[f32; 3]], seed: u64, changes: usize) {
    let mut random = Random::new(seed);
    let mut slots = [None; 30];
    for change in 0..changes {
        let [at, other] = [0; 2].map(|_| places[random.below(places.len())]);
        let volume = Volume::cuboid(at, [random.between(-1.0, 1.0), 0.0, 0.3], [1.0, 0.7], 2.0);
        // Each name is new, so that names which are never forgotten would show.
        let digits: [u8; 7] = std::array::from_fn(|digit| b'0' + (change / 10_usize.pow(digit as u32) % 10) as u8);
        let name = str::from_utf8(&digits).unwrap();
        let slot = random.below(slots.len());
        slots[slot] = match slots[slot] {
            Some(id) if slot > 0 && random.chance(0.3) => maps.move_to(id, &volume).map(|()| Some(id)),
            Some(id) => maps.remove(id).map(|()| None),
            None if slot == 0 => maps.add_link(&OffMeshLink::new(name, "climb", at, other).two_way(true)).map(Some),
            None if slot < 4 => maps.add_area(name, &volume, 2.0).map(Some),
            None => maps.add_obstacle(&volume).map(Some),
        }
        .unwrap();
    }
    slots.into_iter().flatten().for_each(|id| maps.remove(id).unwrap());
}

fn live_keep() -> (LiveMaps, Vec<[f32; 3]>) {
    let map = keep_with_lift();
    let places = map.sectors().flat_map(|sector| sector.outline()).collect();
    (LiveMaps::new([map]).unwrap(), places)
}

#[test]
fn a_warm_change_allocates_nothing() {
    let (mut maps, places) = live_keep();
    // The first time round makes the room, and the second the lists of the room that is free.
    (0..2).for_each(|_| churn(&mut maps, &places, 1, 500));
    assert_eq!(allocations_in(|| churn(&mut maps, &places, 1, 500)), 0);
}

/// `NAVBAKE_CHANGES` sets how many.
#[test]
fn many_changes_leave_memory_flat() {
    let changes = std::env::var("NAVBAKE_CHANGES").map_or(30_000, |count| count.parse().unwrap());
    let (mut maps, places) = live_keep();
    BYTES_HELD.set(0);
    churn(&mut maps, &places, 1, 10_000);
    let early = BYTES_HELD.get();
    churn(&mut maps, &places, 2, changes);
    println!("{early} bytes, then {} after {changes} more changes", BYTES_HELD.get());
    assert!(BYTES_HELD.get() <= early + early / 4);
}
