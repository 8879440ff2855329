//! Random games with doors, obstacles, portals, standing bodies, changing goals and tight budgets, judged by an oracle.
//!
//! `NAVBAKE_SCENES` asks for more scenes than the quick run has, and `NAVBAKE_FIRST_SCENE` for others.

mod layout;
mod oracle;

use layout::{Body, Layout, ROOM, Spot, apart, present};
use navcore::behaviour::Status;
use navcore::{Blockage, ChangeId, Filter, LiveMaps, Target, Volume};
use navcrowd::{Crowd, CrowdEvent, MemberId, Unit};
use navfixtures::Random;
use oracle::{Barriers, DOUBT};

use crate::scene::FRAME;

/// The level and the orders change only in the first so many frames.
const CHANGING_FRAMES: u32 = 360;
/// A game is over once nobody has been `Moving` for this many frames. That must happen within so many.
const QUIET_FRAMES: u32 = 120;
const MOST_FRAMES: u32 = 3600;
/// A unit moves at most this far in the frame in which it arrives.
const STRIDE: f32 = 0.2;

struct Walker {
    id: MemberId,
    radius: f32,
    goal: Spot,
    range: Option<f32>,
}

struct Game {
    random: Random,
    layout: Layout,
    maps: LiveMaps,
    filter: Filter,
    crowd: Crowd,
    walkers: Vec<Walker>,
    /// For each of the layout's crates and bodies, while it is in the map or the crowd.
    crates: Vec<Option<ChangeId>>,
    guards: Vec<Option<MemberId>>,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let layout = Layout::random(&mut random, CHANGING_FRAMES);
        let mut maps = LiveMaps::new([layout.bake()]).unwrap();
        for (number, door) in layout.shut_doors.iter().enumerate() {
            maps.add_area(&format!("door {number}"), &Volume::prism(&layout.outline(door.thing), 2.0), 1.0).unwrap();
        }
        let mut crowd = Crowd::new();
        crowd.set_budget([None, None, Some(4), Some(30)][random.below(4)]);
        let mut add_guard = |body: Body| {
            let id = crowd.add(&maps[0], layout.point(body.at), Unit::new(body.radius, 1.0)).unwrap();
            crowd.member_mut(id).unwrap().set_holding(true);
            id
        };
        let guards = present(&layout.bodies).map(|body| body.is_member.then(|| add_guard(body))).collect();
        let crates = vec![None; layout.crates.len()];
        let mut game = Self { random, layout, maps, filter: Filter::new(), crowd, walkers: Vec::new(), crates, guards };
        for (body, guard) in game.layout.bodies.iter_mut().zip(&game.guards) {
            // A member by a wall has been put on the nearest ground.
            let feet =
                guard.map(|id| navfixtures::turn(game.crowd.member(id).unwrap().position(), -game.layout.degrees));
            body.thing.at = feet.map_or(body.thing.at, |[x, _, z]| [x, z]);
        }
        for _ in 0..3 + game.random.below(14) {
            game.add_walker();
        }
        game
    }

    fn add_walker(&mut self) {
        let radius = self.random.between(0.25, 0.35);
        let at = self.layout.random_spot(&mut self.random);
        if present(&self.layout.bodies).any(|body| apart(body.at, at) < body.radius + radius) {
            return self.add_walker();
        }
        let unit = Unit::new(radius, self.random.between(1.5, 4.0));
        let id = self.crowd.add(&self.maps[0], self.layout.point(at), unit).unwrap();
        self.crowd.member_mut(id).unwrap().set_partial(self.random.chance(0.2));
        self.walkers.push(Walker { id, radius, goal: at, range: None });
        self.give_order(self.walkers.len() - 1);
    }

    fn give_order(&mut self, index: usize) {
        let leader = &self.walkers[self.random.below(self.walkers.len())];
        let (goal, range) = match self.random.below(4) {
            0 => (leader.goal, leader.range),
            1 => (self.layout.random_spot(&mut self.random), Some(self.random.between(1.0, 3.0))),
            _ => (self.layout.random_spot(&mut self.random), None),
        };
        let walker = &mut self.walkers[index];
        (walker.goal, walker.range) = (goal, range);
        let member = self.crowd.member_mut(walker.id).unwrap();
        match range {
            Some(range) => member.approach(&Target::point(self.layout.point(goal), range).unwrap()),
            None => member.go_to(self.layout.point(goal)).unwrap(),
        };
    }

    fn change(&mut self, frame: u32) {
        for (number, door) in self.layout.shut_doors.iter_mut().enumerate() {
            door.change(frame);
            let set = if door.is_there { Filter::close } else { Filter::open };
            set(&mut self.filter, &self.maps[0], &format!("door {number}")).unwrap();
        }
        for (number, id) in self.crates.iter_mut().enumerate() {
            self.layout.crates[number].change(frame);
            let it = self.layout.crates[number];
            match (it.is_there, *id) {
                (true, None) => *id = self.maps.add_obstacle(&Volume::prism(&self.layout.outline(it.thing), 2.0)).ok(),
                (false, Some(_)) => self.maps.remove(id.take().unwrap()).unwrap(),
                _ => {}
            }
        }
        for (body, guard) in self.layout.bodies.iter_mut().zip(&mut self.guards) {
            if let Some(id) = guard.take_if(|_| body.changes_in == Some(frame)) {
                self.crowd.remove(id).unwrap();
            }
            body.change(frame);
        }
        if self.random.chance(0.02) {
            let index = self.random.below(self.walkers.len());
            self.give_order(index);
        }
    }

    fn spot(&self, walker: &Walker) -> Spot {
        self.layout.spot(self.crowd.member(walker.id).unwrap().position())
    }

    fn play(&mut self) -> Result<(), String> {
        let mut quiet_frames = 0;
        for frame in 0..MOST_FRAMES {
            if frame < CHANGING_FRAMES {
                self.change(frame);
            }
            for body in present(&self.layout.bodies).filter(|body| !body.is_member) {
                self.crowd.avoid(self.layout.point(body.at), [0.0; 3], body.radius).unwrap();
            }
            self.crowd.update(&self.maps[0], &self.filter, FRAME).unwrap();
            for (id, _) in self.crowd.events().filter(|(_, event)| *event == CrowdEvent::Arrived) {
                self.walkers
                    .iter()
                    .filter(|walker| walker.id == id)
                    .try_for_each(|walker| self.judge_arrival(walker))?;
            }
            for walker in self.walkers.iter().filter(|walker| self.crowd.member(walker.id).unwrap().portal().is_none())
            {
                let at = self.spot(walker);
                if present(&self.layout.bodies).any(|body| apart(body.at, at) < 0.6 * (body.radius + walker.radius)) {
                    return Err(format!("a unit is in a body at {at:?}, in frame {frame}"));
                }
            }
            let is_quiet = self.crowd.members().all(|(_, member)| member.status() != Status::Moving);
            quiet_frames = if is_quiet && frame > CHANGING_FRAMES { quiet_frames + 1 } else { 0 };
            if quiet_frames > QUIET_FRAMES {
                return self.walkers.iter().try_for_each(|walker| self.judge_end(walker));
            }
        }
        let moving =
            self.walkers.iter().filter(|walker| self.crowd.member(walker.id).unwrap().status() == Status::Moving);
        Err(format!(
            "still moving: {:.2?}",
            Vec::from_iter(moving.map(|walker| (self.spot(walker), walker.goal, walker.range)))
        ))
    }

    fn others(&self, id: MemberId) -> impl Iterator<Item = Body> {
        let others = self.walkers.iter().filter(move |other| other.id != id);
        others.map(|other| Body { at: self.spot(other), radius: other.radius, is_member: true })
    }

    /// A unit may stop short of its goal only by the room that those who are nearer take up.
    fn judge_arrival(&self, walker: &Walker) -> Result<(), String> {
        let short = apart(self.spot(walker), walker.goal);
        let all = self.others(walker.id).chain(present(&self.layout.bodies));
        let nearer = all.filter(|other| apart(other.at, walker.goal) < short + other.radius);
        let room = 2.0 * walker.radius + nearer.map(|other| 2.0 * other.radius).sum::<f32>();
        let is_right = short <= walker.range.unwrap_or(room) + STRIDE;
        if is_right {
            Ok(())
        } else {
            Err(format!("arrived {short} from {:.2?} within {:?}", walker.goal, walker.range))
        }
    }

    fn judge_end(&self, walker: &Walker) -> Result<(), String> {
        let Walker { id, radius, goal, range } = *walker;
        let member = self.crowd.member(id).unwrap();
        let at = self.spot(walker);
        let on_goal = |body: &Body| apart(body.at, goal) < body.radius + radius;
        let is_goal = |spot: Spot| match range {
            Some(range) => apart(spot, goal) <= range - 2.0 * DOUBT,
            None => {
                let is_beside = |body: Body| apart(body.at, spot) < body.radius + radius + 2.0 * DOUBT;
                apart(spot, goal) < 0.1 || present(&self.layout.bodies).filter(on_goal).any(is_beside)
            }
        };
        let in_range = self.others(id).filter(|other| range.is_some_and(|range| apart(other.at, goal) <= range));
        let walls = Barriers::default();
        let things = Barriers::doors_and_crates(&self.layout);
        let all = things.clone().and_bodies(present(&self.layout.bodies).chain(in_range), radius, &self.maps[0]);
        let surely = |barriers: &Barriers<'_>| barriers.let_through(&self.layout, DOUBT, at, is_goal);
        let is_near_goal = |spot: Spot| apart(spot, goal) <= range.unwrap_or(0.1);
        let perhaps = |barriers: &Barriers<'_>| barriers.let_through(&self.layout, -DOUBT, at, is_near_goal);
        let is_right = match (member.blockage(), range) {
            (None, Some(range)) => apart(at, goal) <= range + 0.01,
            // It may have been pushed since it arrived.
            (None, None) => apart(at, goal) <= ROOM && perhaps(&things),
            (Some(Blockage::Bodies), _) => !surely(&all),
            (Some(Blockage::Closed), _) => !surely(&things) && perhaps(&walls),
            (Some(Blockage::Disconnected), _) => !surely(&walls),
            (Some(_), _) => false,
        };
        let verdict =
            format!("{:?} {:?} at {at:.2?} for {goal:.2?} within {range:.2?}", member.status(), member.blockage());
        if is_right { Ok(()) } else { Err(verdict) }
    }
}

#[test]
fn every_unit_that_could_arrive_does_and_the_rest_say_why_not() {
    let setting = |name: &str| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("NAVBAKE_FIRST_SCENE").unwrap_or(0);
    let seeds = first..first + setting("NAVBAKE_SCENES").unwrap_or(60);
    let faults =
        Vec::from_iter(seeds.filter_map(|seed| Some(format!("scene {seed}: {}", Game::new(seed).play().err()?))));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
