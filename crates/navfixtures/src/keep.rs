//! The keep: a castle and its countryside, 70 m across, with one of everything that a path can meet.
//!
//! North is -Z. It is laid out for a body of radius 0.3, height 1.8 and step 0.4, and every passage
//! is at least 1.2 wide. Each named place is a point on the ground.

use crate::{Builder, Point};

/// The bailey, inside the curtain wall. The manifest's seed.
pub const COURTYARD: Point = [-8.0, 0.0, -5.0];
/// The donjon's ground floor, directly under [`CHAMBER`] and [`ROOF`].
pub const HALL: Point = [-8.0, 0.0, -15.0];
/// The donjon's first floor, up the stairs from the hall.
pub const CHAMBER: Point = [-8.0, 4.0, -15.0];
/// The donjon's roof, up two turns of the spiral.
pub const ROOF: Point = [-8.0, 8.0, -15.0];
/// Just before the spiral's first tread.
pub const SPIRAL_FOOT: Point = [-16.3, 0.0, -14.0];
/// The top of the curtain wall, over the gate.
pub const WALL_WALK: Point = [-10.0, 4.0, 2.6];
/// The middle of the bridge, directly over [`ROAD`].
pub const BRIDGE: Point = [15.0, 4.0, -10.0];
/// The road, under the bridge.
pub const ROAD: Point = [15.0, 0.0, -10.0];
/// The road inside the tunnel, with the ridge overhead.
pub const TUNNEL: Point = [15.0, 0.0, 26.0];
/// The top of the western hill.
pub const HILLTOP: Point = [-21.0, 4.0, 25.0];

/// The lane outside the gate. With the gate shut, the ways in are [`POSTERN`] and [`BRIDGE`], both far longer.
pub const OUTSIDE_GATE: Point = [-10.0, 0.0, 8.5];
/// The corners of a box that fills the gateway.
pub const GATE: [Point; 2] = [[-11.5, -0.5, 2.6], [-8.5, 2.5, 3.0]];
/// The small door in the north wall.
pub const POSTERN: Point = [-20.0, 0.0, -25.8];

/// The outwork at the far end of the bridge, 1 m from the gap.
pub const BEFORE_GAP: Point = [26.0, 4.0, -13.0];
/// The pinnacle, across a gap of 1.5 m. Only a jump reaches it.
pub const BEYOND_GAP: Point = [26.0, 4.0, -18.0];
/// The terrace, 1 m from an edge that is 2 m high. A ramp is the longer way down.
pub const LEDGE: Point = [23.0, 2.0, 0.0];
/// The ground under [`LEDGE`].
pub const BELOW_LEDGE: Point = [20.0, 0.0, 0.0];

/// The ground outside the lift's door.
pub const LIFT_BOTTOM: Point = [-17.0, 0.0, -4.5];
/// The floor of the lift shaft, which is open all the way up.
pub const LIFT_SHAFT: Point = [-19.5, 0.0, -4.5];
/// The gallery round the top of the shaft. Only the lift reaches it.
pub const LIFT_TOP: Point = [-17.0, 12.0, -4.5];
/// The ground beside the lookout.
pub const LADDER_FOOT: Point = [-27.2, 0.0, 13.0];
/// The top of the lookout. Only the ladder reaches it.
pub const LADDER_TOP: Point = [-28.8, 6.0, 13.0];
/// A low pad in the hall.
pub const TELEPORTER: Point = [-4.5, 0.1, -13.5];
/// The top of a far pillar. Only the teleporter reaches it.
pub const SHRINE: Point = [29.0, 7.0, -30.0];
/// A room in the corner of the bailey. Only its door reaches it.
pub const ARMOURY: Point = [2.5, 0.0, -22.5];

/// The corners of a box round the swamp, which is also the object named `swamp`.
pub const SWAMP: [Point; 2] = [[-4.0, -0.5, 10.0], [6.0, 0.5, 17.0]];
/// Dry ground on one side of the swamp. The lane is the dry way to [`EAST_OF_SWAMP`].
pub const WEST_OF_SWAMP: Point = [-6.0, 0.0, 13.0];
/// Dry ground on the other side of the swamp.
pub const EAST_OF_SWAMP: Point = [8.0, 0.0, 13.0];

/// Metres between the hills' samples.
const HILL_SPACING: f32 = 2.0;
/// Parapets are too high to step onto and too thin to stand on. In metres.
const PARAPET_HEIGHT: f32 = 0.8;
const PARAPET_THICKNESS: f32 = 0.4;
/// Roughly how many metres of parapet there are to each merlon.
const MERLON_PITCH: f32 = 3.2;

/// The whole level.
pub fn keep() -> Builder {
    [fields, hills, curtain_wall, donjon, armoury, lift_tower, outwork, outposts]
        .iter()
        .fold(Builder::new(), |level, part| level.with(part()))
}

fn fields() -> Builder {
    let [swamp_min, swamp_max] = SWAMP.map(|[x, _, z]| [x, z]);
    Builder::new()
        .object("ground")
        .floor([-35.0, -35.0], [13.0, 7.0], 0.0)
        .floor([-35.0, 10.0], [swamp_min[0], 17.0], 0.0)
        .floor([swamp_max[0], 10.0], [13.0, 17.0], 0.0)
        .floor([17.0, -35.0], [35.0, 17.0], 0.0)
        .floor([-35.0, 35.0], [35.0, 37.0], 0.0)
        .object("road")
        .floor([13.0, -35.0], [17.0, 35.0], 0.0)
        .floor([-35.0, 7.0], [13.0, 10.0], 0.0)
        .object("swamp")
        .floor(swamp_min, swamp_max, 0.0)
}

/// A hill in the west and a ridge across the road. Polynomials give the same heights on every platform.
fn hill_height(x: f32, z: f32) -> f32 {
    let bump = |value: f32, centre: f32, reach: f32| {
        let offset = (value - centre) / reach;
        let rest = (1.0 - offset * offset).max(0.0);
        rest * rest
    };
    4.0 * bump(x, -21.0, 14.0) * bump(z, 25.0, 8.0) + 4.5 * bump(x, 15.0, 20.0) * bump(z, 26.0, 9.0)
}

fn hills() -> Builder {
    let ceiling = 2.8;
    let surface = |x: f32, z: f32| [x, hill_height(x, z), z];
    let mut level = Builder::new()
        .object("hills")
        .terrain([-35.0, 17.0], [13.0, 35.0], HILL_SPACING, hill_height)
        .terrain([17.0, 17.0], [35.0, 35.0], HILL_SPACING, hill_height)
        .terrain([13.0, 23.0], [17.0, 29.0], HILL_SPACING, hill_height)
        .object("tunnel")
        .block([13.0, ceiling, 23.0], [17.0, hill_height(13.0, 23.0), 29.0]);
    // The sides of the cutting, from the road up to the hillside. Each end comes to a point.
    for sample in 0..9 {
        let south = 17.0 + HILL_SPACING * (sample + 1) as f32;
        let north = south - HILL_SPACING;
        for (x, a, b) in [(13.0, south, north), (17.0, north, south)] {
            if hill_height(x, b) > 0.0 {
                level = level.triangle([[x, 0.0, a], [x, 0.0, b], surface(x, b)]);
            }
            if hill_height(x, a) > 0.0 {
                level = level.triangle([[x, 0.0, a], surface(x, b), surface(x, a)]);
            }
        }
    }
    level
}

fn curtain_wall() -> Builder {
    let level = Builder::new()
        .object("curtain-wall")
        .doorway([-27.0, 0.0, 1.6], [7.0, 4.0, 4.0], [GATE[0][0], GATE[1][0]], 3.0)
        .doorway([-27.0, 0.0, -27.0], [7.0, 4.0, -24.6], [-20.8, -19.2], 2.4)
        .block([-27.0, 0.0, -24.6], [-24.6, 4.0, 1.6])
        .block([4.6, 0.0, -24.6], [7.0, 4.0, 1.6])
        .stairs([-2.0, 0.0, 0.6], [4.6, 4.0, 0.6], 2.0, 16)
        .battlements(&[[6.8, -8.5], [6.8, 3.8], [-26.8, 3.8], [-26.8, -26.8], [6.8, -26.8], [6.8, -11.5]], 4.0)
        .object("turrets");
    let corners = [[-28.0, -28.0], [8.0, -28.0], [-28.0, 5.0], [8.0, 5.0]];
    let beside_gate = [[-13.2, 5.0], [-6.8, 5.0]];
    corners.into_iter().chain(beside_gate).fold(level, Builder::turret)
}

fn donjon() -> Builder {
    let [pad_x, pad_y, pad_z] = TELEPORTER;
    Builder::new()
        .object("donjon")
        .doorway([-14.0, 0.0, -11.6], [-2.0, 4.0, -11.0], [-9.0, -7.0], 2.6)
        .doorway([-14.0, 4.0, -11.6], [-2.0, 7.7, -11.0], [-9.0, -7.0], 2.6)
        .block([-14.0, 0.0, -21.0], [-2.0, 7.7, -20.4])
        .block([-14.0, 0.0, -20.4], [-13.4, 7.7, -11.6])
        .block([-2.6, 0.0, -20.4], [-2.0, 7.7, -11.6])
        .stairs([-11.6, 0.0, -19.4], [-4.6, 4.0, -19.4], 2.0, 16)
        .object("chamber")
        .block([-13.4, 3.7, -18.4], [-2.6, 4.0, -11.6])
        .block([-4.6, 3.7, -20.4], [-2.6, 4.0, -18.4])
        .object("balcony")
        .block([-10.5, 3.7, -11.0], [-5.5, 4.0, -8.6])
        .parapets(&[[-10.3, -11.0], [-10.3, -8.8], [-5.7, -8.8], [-5.7, -11.0]], 4.0)
        .object("roof")
        .block([-14.0, 7.7, -21.0], [-2.0, 8.0, -11.0])
        .battlements(
            &[[-13.8, -15.0], [-13.8, -11.2], [-2.2, -11.2], [-2.2, -20.8], [-13.8, -20.8], [-13.8, -17.0]],
            8.0,
        )
        .object("spiral")
        .spiral([-18.0, 0.0, -15.0], [0.5, 2.8], 8.0, 720.0, 48)
        .block([-18.5, 0.0, -15.5], [-17.5, 9.5, -14.5])
        .block([-17.5, 7.7, -17.0], [-14.0, 8.0, -15.0])
        .object("teleporter")
        .block([pad_x - 0.8, 0.0, pad_z - 0.8], [pad_x + 0.8, pad_y, pad_z + 0.8])
}

fn armoury() -> Builder {
    Builder::new()
        .object("armoury")
        .doorway([0.0, 0.0, -20.3], [4.6, 3.7, -20.0], [1.6, 3.4], 2.6)
        .block([0.0, 0.0, -24.6], [0.3, 3.7, -20.3])
        .block([0.0, 3.7, -24.6], [4.6, 4.0, -20.0])
        .object("armoury-door")
        .block([1.6, 0.0, -20.2], [3.4, 2.6, -20.1])
}

fn lift_tower() -> Builder {
    Builder::new()
        .object("lift-shaft")
        .doorway([-18.3, 0.0, -6.0], [-18.0, 11.7, -3.0], [-5.3, -3.7], 2.4)
        .block([-21.0, 0.0, -6.0], [-20.7, 11.7, -3.0])
        .block([-20.7, 0.0, -6.0], [-18.3, 11.7, -5.7])
        .block([-20.7, 0.0, -3.3], [-18.3, 11.7, -3.0])
        .object("gallery")
        .block([-23.2, 11.7, -8.2], [-15.8, 12.0, -5.7])
        .block([-23.2, 11.7, -3.3], [-15.8, 12.0, -0.8])
        .block([-23.2, 11.7, -5.7], [-20.7, 12.0, -3.3])
        .block([-18.3, 11.7, -5.7], [-15.8, 12.0, -3.3])
        .battlements(&[[-23.0, -8.0], [-16.0, -8.0], [-16.0, -1.0], [-23.0, -1.0], [-23.0, -8.0]], 12.0)
}

fn outwork() -> Builder {
    Builder::new()
        .object("bridge")
        .block([7.0, 3.6, -11.9], [22.0, 4.0, -8.1])
        .block([11.0, 0.0, -11.9], [12.4, 3.6, -8.1])
        .block([17.6, 0.0, -11.9], [19.0, 3.6, -8.1])
        .parapets(&[[7.0, -11.7], [22.0, -11.7]], 4.0)
        .parapets(&[[7.0, -8.3], [22.0, -8.3]], 4.0)
        .object("outwork")
        .block([22.0, 0.0, -14.0], [30.0, 4.0, -6.0])
        .battlements(&[[29.8, -14.0], [29.8, -6.0]], 4.0)
        .object("pinnacle")
        .block([23.5, 0.0, -20.5], [28.5, 4.0, -15.5])
        .object("terrace")
        .block([22.0, 0.0, -6.0], [30.0, 2.0, 3.0])
        .stairs([28.0, 2.0, -2.5], [28.0, 4.0, -6.0], 2.4, 8)
        .ramp([28.0, 0.0, 11.0], [28.0, 2.0, 3.0], 3.0)
}

fn outposts() -> Builder {
    let pillars = [[26.0, -33.0], [31.4, -33.0], [26.0, -27.6], [31.4, -27.6]];
    let level = Builder::new()
        .object("lookout")
        .block([-32.0, 0.0, 11.0], [-28.0, 6.0, 15.0])
        .parapets(&[[-28.0, 11.2], [-31.8, 11.2], [-31.8, 14.8], [-28.0, 14.8]], 6.0)
        .object("shrine")
        .block([27.5, 0.0, -31.5], [30.5, 6.5, -28.5])
        .block([26.0, 6.5, -33.0], [32.0, 7.0, -27.0]);
    pillars.into_iter().fold(level, |level, [x, z]| level.block([x, 7.0, z], [x + 0.6, 9.5, z + 0.6]))
}

impl Builder {
    /// Low walls from each corner on the plan to the next, standing at height `y`.
    fn parapets(self, corners: &[[f32; 2]], y: f32) -> Self {
        corners.windows(2).fold(self, |level, side| {
            let [from, to] = [side[0], side[1]].map(|[x, z]| [x, y, z]);
            level.wall(from, to, PARAPET_HEIGHT, PARAPET_THICKNESS)
        })
    }

    /// Parapets with merlons on top.
    fn battlements(self, corners: &[[f32; 2]], y: f32) -> Self {
        let mut level = self.parapets(corners, y);
        for side in corners.windows(2) {
            let ([x, z], dx, dz) = (side[0], side[1][0] - side[0][0], side[1][1] - side[0][1]);
            let merlons = ((dx * dx + dz * dz).sqrt() / MERLON_PITCH).round();
            let at = |pitches: f32| [x + dx * pitches / merlons, y + PARAPET_HEIGHT, z + dz * pitches / merlons];
            for merlon in 0..merlons as u32 {
                level =
                    level.wall(at(merlon as f32 + 0.25), at(merlon as f32 + 0.75), PARAPET_HEIGHT, PARAPET_THICKNESS);
            }
        }
        level
    }

    /// A solid tower whose roof is too steep to stand on.
    fn turret(self, [x, z]: [f32; 2]) -> Self {
        let (half, eaves, peak) = (1.5, 7.0, 10.5);
        let rim = [(-half, -half), (-half, half), (half, half), (half, -half)].map(|(dx, dz)| [x + dx, eaves, z + dz]);
        let tower = self.block([x - half, 0.0, z - half], [x + half, eaves, z + half]);
        (0..4).fold(tower, |level, side| level.triangle([rim[side], rim[(side + 1) % 4], [x, peak, z]]))
    }
}
