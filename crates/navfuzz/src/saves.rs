//! The readers of saved units and crowds. Whatever loads is played on.

use navcore::behaviour::{Context, Flee, Follow, Hunt, Patrol, Walker, Wander, Waypoint};
use navcore::{
    Character, Filter, LiveMaps, Map, Motor, PathBuilder, Planner, Profile, Search, Segment, Target, Volume,
    load_units, save_units,
};
use navcrowd::{Crowd, Unit};
use navfixtures::Point;

use crate::{Outcome, as_from_another_version, sealed_save};

/// The length of an update, and how many a loaded game is given.
const SECONDS: f32 = 0.25;
const UPDATES: usize = 4;
/// Sectors for each update. It is so few that searches are often under way.
const BUDGET: u32 = 3;
const SPEED: f32 = 3.0;

/// Trips in the golden castle: through the gate, up the lift, onto the ledge, and to where there is no ground.
const TRIPS: [[Point; 2]; 4] = [
    [[7.0, 0.0, 1.0], [13.0, 0.0, 1.0]],
    [[16.0, 0.0, 8.0], [15.0, 8.0, 8.0]],
    [[4.5, 0.0, 1.5], [1.5, 0.8, 1.5]],
    [[15.0, 0.0, 5.0], [29.0, 0.0, 2.0]],
];

type Behaviours = (Patrol, Wander, Follow, Flee, Hunt);
type Units = (Planner, Option<Walker>, Option<Character>, Option<Behaviours>);

/// What a game lends to its units.
struct Castle {
    maps: LiveMaps,
    filter: Filter,
    builder: PathBuilder,
}

thread_local! {
    static CASTLE: Castle = Castle::new();
}

impl Castle {
    fn new() -> Self {
        let mut maps = LiveMaps::new([Map::from_bytes(golden!("castle.nav")).unwrap()]).unwrap();
        maps.add_obstacle(&Volume::cylinder([13.0, 0.0, 3.0], 0.5, 1.5)).unwrap();
        let builder = PathBuilder::new().turning_radius(0.5);
        let builder = builder.on_action("lift", |lift, path| path.push(Segment::ride("ride", lift.to, 1.0)).map(drop));
        Self { maps, filter: Filter::new(), builder }
    }

    /// The golden crowds have two.
    fn profiles(&self) -> [Profile<'_>; 2] {
        [0; 2].map(|_| Profile::new(&self.maps[0], &self.filter).crossing_with(&self.builder))
    }

    fn update(&self, (planner, walker, character, behaviours): &mut Units) -> Outcome {
        let map = &self.maps[0];
        if let Some(walker) = walker {
            if let Some((patrol, wander, follow, flee, hunt)) = behaviours {
                let mut search = Search::new();
                let context = &mut Context::new(map, &self.filter, &mut search, SECONDS)?;
                _ = patrol.update(walker, context);
                _ = wander.update(walker, context);
                _ = follow.update(walker, context, TRIPS[0][1]);
                _ = flee.update(walker, context, &TRIPS[0]);
                _ = hunt.update(walker, context);
            }
            walker.update(map, &self.filter, planner, SECONDS)?;
        }
        if let Some(character) = character {
            // Its body never moves, so it comes to be stuck.
            character.update(map, &self.filter, planner, TRIPS[2][0], true, SECONDS)?;
        }
        planner.run(map, BUDGET);
        Ok(())
    }

    fn games(&self, [from, to]: [Point; 2]) -> Result<([Units; 3], Crowd), Box<dyn std::error::Error>> {
        let map = &self.maps[0];
        let mut walker = Walker::new(map, from, SPEED, self.builder.clone())?;
        walker.set_partial(true);
        walker.go_to(to)?;
        let mut character = Character::new(map, TRIPS[2][0], Motor::new(SPEED, 5.0, 9.81)?)?;
        character.set_builder(self.builder.clone());
        character.go_to(to)?;
        let behaviours = (
            Patrol::new([from, to].map(Waypoint::new))?,
            Wander::around(from, 5.0, 1)?,
            Follow::new(1.0)?,
            Flee::new(5.0)?,
            Hunt::new(from, 6.0, 2.0)?,
        );
        let mut crowd = Crowd::new();
        crowd.set_budget(Some(BUDGET));
        let [first, second] = [0; 2].map(|_| crowd.add(map, from, Unit::new(0.3, SPEED)));
        crowd.member_mut(first?)?.go_to(to)?;
        crowd.member_mut(second?)?.approach(&Target::volume(map, &Volume::cylinder(to, 0.5, 1.0), 1.0)?);
        let units = [
            (Planner::new(), Some(walker.clone()), None, None),
            (Planner::new(), None, Some(character), None),
            (Planner::new(), Some(walker), None, Some(behaviours)),
        ];
        Ok((units, crowd))
    }
}

/// Saves of games in play, to start from. No golden file would do: only this version reads this version's private part.
pub fn running_saves() -> Vec<Vec<u8>> {
    CASTLE.with(|castle| {
        let mut saves = Vec::new();
        for trip in TRIPS {
            let (mut games, mut crowd) = castle.games(trip).unwrap();
            for _ in 0..3 * UPDATES {
                for units in &mut games {
                    castle.update(units).unwrap();
                    saves.push(save_units(&*units));
                }
                crowd.update_with(&castle.profiles(), SECONDS).unwrap();
                saves.push(crowd.to_bytes());
            }
        }
        let later = Vec::from_iter(saves.iter().filter_map(|save| as_from_another_version(save)));
        [saves, later].concat()
    })
}

pub(crate) fn units(bytes: &[u8]) -> Outcome {
    let sealed = sealed_save(bytes).ok_or("too short")?;
    CASTLE.with(|castle| {
        let profiles = castle.profiles();
        if bytes.starts_with(b"CRW") {
            let mut crowd = Crowd::from_bytes(&sealed, &profiles)?;
            return Ok((0..UPDATES).try_for_each(|_| crowd.update_with(&profiles, SECONDS))?);
        }
        let mut units = load_units(&sealed, &profiles)?;
        (0..UPDATES).try_for_each(|_| castle.update(&mut units))
    })
}
