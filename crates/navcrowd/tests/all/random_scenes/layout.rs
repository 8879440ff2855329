//! A random level: rooms in a grid, with doors, crates, ladders and bodies that stand between them.

use navbake::{Agent, CustomPortal, Settings};
use navcore::Map;
use navfixtures::{Builder, Random, turn};

use crate::scene::{Point, bake};

pub(super) const ROOM: f32 = 7.0;
pub(super) const ROOMS: [usize; 2] = [3, 2];
const HALF_WALL: f32 = 0.15;

/// A place as seen from above, before the level is turned.
pub(super) type Spot = [f32; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub low: Spot,
    pub high: Spot,
}

/// Something that is there at first or is not, and may come or go once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Changing<T> {
    pub thing: T,
    pub is_there: bool,
    pub changes_in: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub at: Spot,
    pub radius: f32,
    /// Otherwise the game gives it to `avoid`.
    pub is_member: bool,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub degrees: f32,
    pub walls: Vec<Block>,
    pub shut_doors: Vec<Changing<Block>>,
    pub crates: Vec<Changing<Block>>,
    pub bodies: Vec<Changing<Body>>,
    /// Each leads both ways over a wall.
    pub ladders: Vec<[Spot; 2]>,
}

impl Layout {
    /// Nothing changes after `last_frame`.
    pub(super) fn random(random: &mut Random, last_frame: u32) -> Self {
        let mut layout =
            Self { degrees: if random.chance(0.3) { 0.0 } else { random.between(0.0, 90.0) }, ..Self::default() };
        for x in 0..ROOMS[0] {
            for z in 0..ROOMS[1] {
                let corner = [x as f32 * ROOM, z as f32 * ROOM];
                if x > 0 {
                    layout.add_wall(random, last_frame, |along, across| [corner[0] + across, corner[1] + along]);
                }
                if z > 0 {
                    layout.add_wall(random, last_frame, |along, across| [corner[0] + along, corner[1] + across]);
                }
                if random.chance(0.4) {
                    let ends = [(); 2].map(|()| corner.map(|side| side + random.between(0.5, ROOM - 0.5)));
                    layout.add_line_of_bodies(random, last_frame, ends);
                }
            }
        }
        layout
    }

    /// `spot` gives a place from its distances along the wall and across it.
    fn add_wall(&mut self, random: &mut Random, last_frame: u32, spot: impl Fn(f32, f32) -> Spot) {
        let block = |from: f32, to: f32, half: f32| Block { low: spot(from, -half), high: spot(to, half) };
        if random.chance(0.3) {
            self.walls.push(block(-HALF_WALL, ROOM + HALF_WALL, HALF_WALL));
            for _ in 0..random.below(3) {
                let along = random.between(1.5, ROOM - 1.5);
                self.ladders.push([spot(along, -0.8), spot(along, 0.8)]);
            }
            return;
        }
        let from = random.between(1.0, 3.5);
        let to = from + random.between(1.2, 2.4);
        self.walls.extend([block(-HALF_WALL, from, HALF_WALL), block(to, ROOM + HALF_WALL, HALF_WALL)]);
        match random.below(5) {
            0 => self.shut_doors.push(Changing::random(random, last_frame, block(from, to, HALF_WALL))),
            1 => self.crates.push(Changing::random(random, last_frame, block(from, to, 0.4))),
            2 => self.add_line_of_bodies(random, last_frame, [spot(from + 0.3, 0.0), spot(to - 0.3, 0.0)]),
            _ => {}
        }
    }

    /// They stand from the first frame, since a body that appears could appear in a unit.
    fn add_line_of_bodies(&mut self, random: &mut Random, last_frame: u32, [from, to]: [Spot; 2]) {
        let radius = random.between(0.25, 0.5);
        let is_member = random.chance(0.5);
        let spaces = (apart(from, to) / (radius * random.between(2.1, 4.0))).ceil();
        let changes_in = random.chance(0.3).then(|| random.below(last_frame as usize) as u32);
        for step in 0..=spaces as u32 {
            let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step as f32 / spaces);
            self.bodies.push(Changing { thing: Body { at, radius, is_member }, is_there: true, changes_in });
        }
    }

    pub(super) fn point(&self, [x, z]: Spot) -> Point {
        turn([x, 0.0, z], self.degrees)
    }

    pub(super) fn spot(&self, point: Point) -> Spot {
        let [x, _, z] = turn(point, -self.degrees);
        [x, z]
    }

    pub(super) fn outline(&self, Block { low, high }: Block) -> [Point; 4] {
        [low, [high[0], low[1]], high, [low[0], high[1]]].map(|spot| self.point(spot))
    }

    /// A place well clear of every wall, door and crate.
    pub(super) fn random_spot(&self, random: &mut Random) -> Spot {
        ROOMS.map(|rooms| random.below(rooms) as f32 * ROOM + random.between(1.1, ROOM - 1.1))
    }

    pub(super) fn bake(&self) -> Map<'static> {
        let floor = Builder::new().floor([0.0; 2], ROOMS.map(|rooms| rooms as f32 * ROOM), 0.0);
        let add = |level: Builder, wall: &Block| {
            level.block([wall.low[0], 0.0, wall.low[1]], [wall.high[0], 3.0, wall.high[1]])
        };
        let level = self.walls.iter().fold(floor, add).turned(self.degrees);
        let mut settings = Settings::new(Agent::new().walking_only());
        for room in 0..ROOMS[0] * ROOMS[1] {
            settings =
                settings.seed(self.point([room / ROOMS[1], room % ROOMS[1]].map(|rooms| (rooms as f32 + 0.5) * ROOM)));
        }
        for (number, ends) in self.ladders.iter().enumerate() {
            let [from, to] = ends.map(|end| self.point(end));
            settings = settings.portal(CustomPortal::new(format!("ladder {number}"), "climb", from, to).two_way(true));
        }
        bake(&level, &settings)
    }
}

impl<T> Changing<T> {
    fn random(random: &mut Random, last_frame: u32, thing: T) -> Self {
        let changes_in = random.chance(0.6).then(|| random.below(last_frame as usize) as u32);
        Self { thing, is_there: random.chance(0.5), changes_in }
    }

    /// Returns whether it comes or goes in this frame.
    pub(super) fn change(&mut self, frame: u32) -> bool {
        self.is_there ^= self.changes_in == Some(frame);
        self.changes_in == Some(frame)
    }
}

/// Those that are there now.
pub(super) fn present<T: Copy>(things: &[Changing<T>]) -> impl Iterator<Item = T> {
    things.iter().filter(|it| it.is_there).map(|it| it.thing)
}

impl Block {
    pub(super) fn distance(&self, to: Spot) -> f32 {
        apart(to, [0, 1].map(|axis| to[axis].clamp(self.low[axis], self.high[axis])))
    }
}

pub(super) fn apart(a: Spot, b: Spot) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
