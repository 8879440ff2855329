//! Getting away from threats.

use alloc::vec::Vec;

use super::places::{BUDGET, loaded_ground, places_around, surroundings};
use super::{Context, Mover, Status};
use crate::format::Saved;
use crate::geometry::distance;
use crate::{BadInput, Location, Surroundings};

/// It looks this many safe distances ahead, so a dead end that is only just long enough loses to a way that goes on.
const FORESIGHT: f32 = 3.0;
/// The places that it chooses among are this many to a safe distance.
const PLACES: f32 = 4.0;
/// It heeds this many threats, the nearest in a straight line.
const MOST_THREATS: usize = 16;
/// It thinks again this many seconds apart.
const THINK_SECONDS: f32 = 0.5;

/// Runs to somewhere far from threats by walking distance.
///
/// It goes only where it is nearer than any threat all the way, so it never runs past one. If that leaves nowhere
/// better than where it stands, it is blocked.
#[derive(Clone, Debug)]
pub struct Flee {
    safe: f32,
    choice: Choice,
    until_thought: f32,
}

crate::saved!(Flee { safe, choice, until_thought });
crate::agent::saved_as_a_record!(Flee, b"FLEE", |it: &Self| Self::new(it.safe).is_ok());

#[derive(Clone, Copy, Debug)]
enum Choice {
    Stay(Status),
    Run([f32; 3]),
}

impl Saved for Choice {
    fn save(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Stay(status) => (false, status).save(out),
            Self::Run(point) => (true, point).save(out),
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        if bool::load(input)? { Saved::load(input).map(Self::Run) } else { Saved::load(input).map(Self::Stay) }
    }
}

impl Flee {
    /// Runs until every threat is at least this far away on foot.
    pub fn new(safe_distance: f32) -> Result<Self, BadInput> {
        BadInput::check_amount("safe distance", 2.0 * FORESIGHT * safe_distance)?;
        Ok(Self { safe: safe_distance, choice: Choice::Stay(Status::Arrived), until_thought: 0.0 })
    }

    /// Call this each frame. The threats are taken to get about as the unit does.
    pub fn update(
        &mut self,
        mover: &mut dyn Mover,
        context: &mut Context<'_>,
        threats: &[[f32; 3]],
    ) -> Result<Status, BadInput> {
        threats.iter().try_for_each(|&threat| BadInput::check_place("threat", threat))?;
        self.until_thought -= context.seconds;
        if self.until_thought <= 0.0 {
            self.choice = self.choose(mover.next_stop(), context, threats)?;
            self.until_thought = THINK_SECONDS;
        }
        match self.choice {
            Choice::Stay(status) => {
                mover.stop();
                Ok(status)
            }
            // Whether it is safe there is known only when it next thinks.
            Choice::Run(goal) => {
                mover.go_to(goal).map(|status| if status == Status::Blocked { status } else { Status::Moving })
            }
        }
    }

    fn choose(&self, position: [f32; 3], context: &mut Context<'_>, threats: &[[f32; 3]]) -> Result<Choice, BadInput> {
        let map = context.map;
        let reach = FORESIGHT * self.safe;
        let Some(here) = loaded_ground(map, position)? else { return Ok(Choice::Stay(Status::Moving)) };
        let furthest = reach + self.safe;
        let mut threats = threats.to_vec();
        threats.sort_by(|&a, &b| distance(a, position).total_cmp(&distance(b, position)));
        threats.truncate(MOST_THREATS);
        let budget = BUDGET / (2 * threats.len() as u32 + 1);
        let mut danger = f32::INFINITY;
        for &threat in &threats {
            let around = surroundings(context, threat, self.safe, budget)?;
            danger = danger.min(around.map_or(f32::INFINITY, |around| walk(&around, self.safe, threat, &here)));
        }
        if danger >= self.safe {
            return Ok(Choice::Stay(Status::Arrived));
        }
        let places = places_around(context, position, [reach, self.safe / PLACES], budget)?;
        let mut from_threats: Vec<f32> = alloc::vec![furthest; places.len()];
        for &threat in &threats {
            let Some(around) = surroundings(context, threat, furthest, budget)? else { continue };
            for ((place, _), least) in places.iter().zip(&mut from_threats) {
                *least = least.min(walk(&around, furthest, threat, place));
            }
        }
        // A place that it would reach with half its lead still in hand is one that it never nears a threat to get to.
        let safe = places
            .iter()
            .zip(from_threats)
            .filter(|((_, walk), threat)| *threat > (walk + danger / 2.0).max(danger + map.agent_radius()));
        let best = safe.max_by(|((_, a_walk), a), ((_, b_walk), b)| a.total_cmp(b).then(b_walk.total_cmp(a_walk)));
        Ok(best.map_or(Choice::Stay(Status::Blocked), |((place, _), _)| Choice::Run(place.position())))
    }
}

/// How far a threat must walk to a place, or infinity if that is over the distance `asked` of its surroundings. Where
/// the budget has cut those short, it is the least that the walk can be.
fn walk(around: &Surroundings<'_>, asked: f32, threat: [f32; 3], place: &Location) -> f32 {
    let beyond =
        || if around.reach() < asked { around.reach().max(distance(threat, place.position())) } else { f32::INFINITY };
    around.distance_to(place).unwrap_or_else(beyond)
}
