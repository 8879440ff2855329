//! A crowd on a small level, as the tests set it up and play it.

use navbake::{Agent, Area, CustomPortal, Level, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, Map};
use navcrowd::{Crowd, Member, MemberId, Unit};
use navfixtures::Builder;

pub(crate) const FRAME: f32 = 1.0 / 30.0;
pub(crate) const RADIUS: f32 = 0.3;
/// An overlap that lasts this many seconds is a lasting one.
const LASTING: f32 = 0.25;

pub(crate) type Point = [f32; 3];

pub(crate) fn apart(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

pub(crate) struct Scene {
    pub(crate) map: Map<'static>,
    pub(crate) filter: Filter,
    pub(crate) crowd: Crowd,
    pub(crate) ids: Vec<MemberId>,
}

impl Scene {
    pub(crate) fn new(level: Builder, settings: impl FnOnce(Settings) -> Settings) -> Self {
        let settings = settings(Settings::new(Agent::new().walking_only()).seed([-5.0, 0.0, 0.0]));
        Self::on(bake(&level, &settings))
    }

    pub(crate) fn on(map: Map<'static>) -> Self {
        Self { map, filter: Filter::new(), crowd: Crowd::new(), ids: Vec::new() }
    }

    pub(crate) fn field() -> Self {
        Self::new(Builder::new().floor([-25.0; 2], [25.0; 2], 0.0), |settings| settings)
    }

    /// Two rooms, with a door 2 m wide at the origin.
    pub(crate) fn rooms() -> Self {
        let rooms = Builder::new().floor([-15.0, -8.0], [15.0, 8.0], 0.0).doorway(
            [-0.1, 0.0, -9.0],
            [0.1, 3.0, 9.0],
            [-1.0, 1.0],
            2.5,
        );
        Self::new(rooms, |settings| settings.area(Area::in_box("door", [-0.1, -1.0, -1.0], [0.1, 2.0, 1.0])))
    }

    pub(crate) fn send(&mut self, unit: Unit, from: Point, to: Point) {
        self.ids.push(self.crowd.add(&self.map, from, unit).unwrap());
        self.crowd.member_mut(self.ids[self.ids.len() - 1]).unwrap().go_to(to).unwrap();
    }

    /// Sends two groups of 50 through the door, each to behind where the other started.
    pub(crate) fn send_groups(&mut self) {
        for index in 0..100u8 {
            let (side, x, z) =
                (if index < 50 { -1.0 } else { 1.0 }, f32::from(4 + index % 50 / 10), f32::from(index % 10) - 4.5);
            self.send(Unit::new(RADIUS, 2.0), [side * x, 0.0, z], [-side * (x + 4.0), 0.0, z]);
        }
    }

    pub(crate) fn step(&mut self) -> Vec<Point> {
        self.crowd.update(&self.map, &self.filter, FRAME).unwrap();
        self.ids.iter().map(|&id| self.crowd.member(id).unwrap().position()).collect()
    }

    pub(crate) fn all_are(&self, status: Status) -> bool {
        self.ids.iter().all(|&id| self.crowd.member(id).unwrap().status() == status)
    }

    /// Runs until all have arrived. Nobody may leave the sectors, or overlap another for long by a tenth of a radius.
    pub(crate) fn finish(&mut self, seconds: f32) -> Vec<Point> {
        let mut overlapped = vec![vec![0.0; self.ids.len()]; self.ids.len()];
        for _ in 0..(seconds / FRAME) as u32 {
            let feet = self.step();
            for (one, &at) in feet.iter().enumerate() {
                assert!(apart(self.map.locate(at).unwrap().position(), at) < 0.005, "{at:?} is off the sectors");
                for (other, time) in feet[..one].iter().zip(&mut overlapped[one]) {
                    *time = if apart(at, *other) < 1.9 * RADIUS { *time + FRAME } else { 0.0 };
                    assert!(*time < LASTING, "{at:?} overlaps {other:?}");
                }
            }
            if self.all_are(Status::Arrived) {
                return feet;
            }
        }
        panic!("some are still on their way after {seconds} s");
    }

    /// One over the other, with a portal up between them.
    pub(crate) fn two_floors() -> Self {
        let floors = Builder::new().floor([-8.0; 2], [8.0; 2], 0.0).floor([-8.0; 2], [8.0; 2], 2.0);
        Self::new(floors, |settings| {
            settings.portal(CustomPortal::new("ladder", "ladder", [0.0, 0.0, 6.0], [0.0, 2.0, 6.0]))
        })
    }

    pub(crate) fn member(&mut self, index: usize) -> &mut Member {
        self.crowd.member_mut(self.ids[index]).unwrap()
    }

    /// Everyone's place in each frame.
    pub(crate) fn play(&mut self, seconds: f32) -> Vec<Vec<Point>> {
        (0..(seconds / FRAME).round() as u32).map(|_| self.step()).collect()
    }

    /// Runs until all have arrived, overlapping or not, and returns the seconds taken.
    pub(crate) fn arrive(&mut self, seconds: f32) -> f32 {
        let has_arrived = |_: &u32| {
            self.step();
            self.all_are(Status::Arrived)
        };
        (1..(seconds / FRAME) as u32).find(has_arrived).expect("some are still on their way") as f32 * FRAME
    }
}

pub(crate) fn person() -> Unit {
    Unit::new(RADIUS, 2.0)
}

pub(crate) fn bake(level: &Builder, settings: &Settings) -> Map<'static> {
    let baked = navbake::bake(&Level::from_triangles(&level.triangles()).unwrap(), settings).unwrap();
    Map::from_bytes(baked.bytes().to_vec()).unwrap()
}
