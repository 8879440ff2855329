//! A dense generated city of any size. Lengths are metres.

use crate::{Builder, Point, Random};

/// A street corner in every city, from which the streets, storeys and roofs can be walked to.
pub const CITY_START: Point = [5.0, 0.0, 5.0];

const STREET_WIDTH: f32 = 10.0;
const LOT_SIDE: f32 = 20.0;
/// A district is two lots by two, with a street on its north side and another on its west.
const DISTRICT_SIDE: f32 = STREET_WIDTH + 2.0 * LOT_SIDE;
const KERB_HEIGHT: f32 = 0.15;

const STOREY_HEIGHT: f32 = 3.0;
/// The thickness of walls and of upper floors.
const THICKNESS: f32 = 0.3;
const DOOR_WIDTH: f32 = 1.6;
const DOOR_HEIGHT: f32 = 2.3;
const FLIGHT_WIDTH: f32 = 1.8;
const FLIGHT_LENGTH: f32 = 5.0;
/// Risers of 0.3, which a body with a step of 0.4 climbs.
const FLIGHT_STEPS: u32 = 10;
/// Half the side of the smallest building that has room at both ends of a flight. It fits its lot at any angle.
const SMALLEST_HALF_SIDE: f32 = 5.5;
/// Half the side of the largest building, which leaves a pavement of 2 m.
const LARGEST_HALF_SIDE: f32 = 8.0;

const OVERPASS_HEIGHT: f32 = 4.0;
const OVERPASS_WIDTH: f32 = 3.6;
const OVERPASS_RAMP_LENGTH: f32 = 14.0;

const PLAZA_CHANCE: f64 = 0.24;
const TURNED_BUILDING_CHANCE: f64 = 0.25;
const OVERPASS_CHANCE: f64 = 0.3;
const PARKED_CAR_CHANCE: f64 = 0.4;

/// A square city from the origin to `side_metres` along +X and +Z, with about 1.1 triangles to the square metre.
///
/// It has streets, kerbs, buildings whose storeys and roofs are reached by stairs, plazas with ramps,
/// overpasses and clutter. A body of radius 0.4, height 1.8 and step 0.4 can walk it. The first building
/// needs a side of 30.
pub fn city(side_metres: f32, seed: u64) -> Builder {
    let mut random = Random::new(seed);
    let districts = (side_metres / DISTRICT_SIDE).ceil() as u32;
    let mut level = Builder::new();
    for row in 0..districts {
        for column in 0..districts {
            let [x, z] = [column, row].map(|index| index as f32 * DISTRICT_SIDE);
            level = level.with(district([side_metres - x, side_metres - z], &mut random).moved([x, 0.0, z]));
        }
    }
    level
}

/// One district at the origin. Whatever would reach past `room`, the city's edge, is left out.
fn district(room: [f32; 2], random: &mut Random) -> Builder {
    let mut level = Builder::new().object("street").floor([0.0; 2], room.map(|side| side.min(DISTRICT_SIDE)), 0.0);
    for lot in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        let [x, z] = lot.map(|index: f32| STREET_WIDTH + index * LOT_SIDE);
        if x + LOT_SIDE > room[0] || z + LOT_SIDE > room[1] {
            continue;
        }
        let centre = [x + LOT_SIDE / 2.0, KERB_HEIGHT, z + LOT_SIDE / 2.0];
        let contents = if random.chance(PLAZA_CHANCE) { plaza(random) } else { building(random) };
        level = level.object("pavement").block([x, 0.0, z], [x + LOT_SIDE, KERB_HEIGHT, z + LOT_SIDE]);
        level = level.with(contents.with(street_furniture(random)).moved(centre));
        if x == STREET_WIDTH {
            level = level.with(parked_cars(random).moved([x, 0.0, centre[2]]));
        }
        if z == STREET_WIDTH {
            level = level.with(parked_cars(random).turned(-90.0).moved([centre[0], 0.0, z]));
        }
    }
    let overpass_end = DISTRICT_SIDE + STREET_WIDTH + OVERPASS_RAMP_LENGTH;
    if room[0] >= STREET_WIDTH && room[1] >= overpass_end && random.chance(OVERPASS_CHANCE) {
        level = level.with(overpass().moved([STREET_WIDTH / 2.0, 0.0, DISTRICT_SIDE]));
    }
    level
}

/// A building centred on the origin, with one front door and a flat roof.
fn building(random: &mut Random) -> Builder {
    let (half, degrees) = if random.chance(TURNED_BUILDING_CHANCE) {
        ([SMALLEST_HALF_SIDE; 2], random.between(0.0, 360.0))
    } else {
        ([(); 2].map(|()| random.between(SMALLEST_HALF_SIDE, LARGEST_HALF_SIDE)), 90.0 * random.below(4) as f32)
    };
    let storeys = 1 + random.below(5);
    let mut level = Builder::new();
    for index in 0..storeys {
        // Flights alternate between two sides, so that each stands on a whole floor.
        let storey = storey(half, index == 0, random).turned(180.0 * (index % 2) as f32);
        level = level.with(storey.moved([0.0, index as f32 * STOREY_HEIGHT, 0.0]));
    }
    level.turned(degrees)
}

/// Two rooms, their ceiling, and a flight up through it along the north wall.
fn storey([x, z]: [f32; 2], front_door: bool, random: &mut Random) -> Builder {
    let (inner_x, inner_z) = (x - THICKNESS, z - THICKNESS);
    let (top, ceiling) = (STOREY_HEIGHT, STOREY_HEIGHT - THICKNESS);
    let (flight_end, flight_z) = (FLIGHT_LENGTH / 2.0, FLIGHT_WIDTH / 2.0 - inner_z);
    let inner_door = random.between(1.0 - inner_x, inner_x - 1.0 - DOOR_WIDTH);
    let level = Builder::new()
        .object("building")
        .block([-x, 0.0, -z], [x, top, -inner_z])
        .block([-x, 0.0, inner_z], [x, top, z])
        .block([inner_x, 0.0, -inner_z], [x, top, inner_z])
        .doorway(
            [-inner_x, 0.0, 0.0],
            [inner_x, ceiling, THICKNESS],
            [inner_door, inner_door + DOOR_WIDTH],
            DOOR_HEIGHT,
        )
        .stairs([-flight_end, 0.0, flight_z], [flight_end, top, flight_z], FLIGHT_WIDTH, FLIGHT_STEPS)
        .block([-inner_x, ceiling, FLIGHT_WIDTH - inner_z], [inner_x, top, inner_z])
        .block([flight_end, ceiling, -inner_z], [inner_x, top, FLIGHT_WIDTH - inner_z]);
    let (west_min, west_max) = ([-x, 0.0, -inner_z], [-inner_x, top, inner_z]);
    if front_door {
        level.doorway(west_min, west_max, [1.5, 1.5 + DOOR_WIDTH], DOOR_HEIGHT)
    } else {
        level.block(west_min, west_max)
    }
}

/// A stage centred on the origin, with a ramp, steps, and a ring of crates.
fn plaza(random: &mut Random) -> Builder {
    let height = random.between(0.8, 1.5);
    let mut level = Builder::new()
        .object("plaza")
        .block([-2.5, 0.0, -2.5], [2.5, height, 2.5])
        .ramp([-6.5, 0.0, 0.0], [-2.5, height, 0.0], 2.4)
        .stairs([5.0, 0.0, 0.0], [2.5, height, 0.0], 2.4, 5);
    for degrees in [45.0, 70.0, 110.0, 135.0, 225.0, 250.0, 290.0, 315.0] {
        let distance = random.between(5.0, 7.5);
        level = level.with(crate_of_side(random.between(0.6, 1.4), random).moved([distance, 0.0, 0.0]).turned(degrees));
    }
    level.turned(random.between(0.0, 360.0))
}

/// A post and a bin on each side of a lot that is centred on the origin, close to its edge.
fn street_furniture(random: &mut Random) -> Builder {
    let edge = LOT_SIDE / 2.0 - 0.5;
    (0..4).fold(Builder::new(), |level, _| {
        let post = random.between(-8.0, -1.0);
        level
            .object("post")
            .block([edge, 0.0, post], [edge + 0.2, 4.0, post + 0.2])
            .with(crate_of_side(0.6, random).moved([edge, 0.0, random.between(1.0, 8.0)]))
            .turned(90.0)
    })
}

fn crate_of_side(side: f32, random: &mut Random) -> Builder {
    let half = side / 2.0;
    Builder::new().object("crate").block([-half, 0.0, -half], [half, side, half]).turned(random.between(0.0, 90.0))
}

/// Cars on the west side of a kerb that runs along Z through the origin.
fn parked_cars(random: &mut Random) -> Builder {
    let bays = [-8.5, -2.1, 4.3].into_iter().filter(|_| random.chance(PARKED_CAR_CHANCE));
    bays.fold(Builder::new().object("car"), |level, z| level.block([-2.0, 0.2, z], [-0.2, 1.4, z + 4.2]))
}

/// A footbridge along Z, over the street that starts at the origin.
fn overpass() -> Builder {
    let half = OVERPASS_WIDTH / 2.0;
    let [start, end] = [0.0, STREET_WIDTH].map(|z| [0.0, OVERPASS_HEIGHT, z]);
    let rail = |x: f32| Builder::new().object("rail").wall(start, end, 1.0, 0.1).moved([x, 0.0, 0.0]);
    Builder::new()
        .object("overpass")
        .ramp([0.0, 0.0, -OVERPASS_RAMP_LENGTH], start, OVERPASS_WIDTH)
        .block([-half, OVERPASS_HEIGHT - THICKNESS, 0.0], [half, OVERPASS_HEIGHT, STREET_WIDTH])
        .ramp(end, [0.0, 0.0, STREET_WIDTH + OVERPASS_RAMP_LENGTH], OVERPASS_WIDTH)
        .with(rail(-half))
        .with(rail(half))
}
