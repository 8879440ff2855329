//! What the game made of a walker or a character, and ordered it to do. Every later version reads this from a save.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Follower, Navigator, Profile};
use crate::follow::BuilderSettings;
use crate::{BadInput, LoadError, Map, PathBuilder, Target};

/// Its layout, and that of each field, never changes.
pub(super) struct Record {
    bake_id: u32,
    /// For a unit in a portal, this is where it will come out.
    pub position: [f32; 3],
    pub speed: f32,
    builder: BuilderSettings,
    /// The actions that its builder has factories for, which tell the profile that has them.
    actions: Vec<String>,
    goal: Option<[f32; 3]>,
    target: Option<Target>,
    allows_partial: bool,
    escapes: bool,
}

crate::saved!(Record { bake_id, position, speed, builder, actions, goal, target, allows_partial, escapes });

impl Record {
    pub(super) fn new<F: Follower>(navigator: &Navigator<F>, bake_id: u32, speed: f32, builder: &PathBuilder) -> Self {
        Self {
            bake_id,
            position: navigator.follower().next_stop(),
            speed,
            builder: builder.settings(),
            actions: builder.actions().map(String::from).collect(),
            goal: navigator.goal(),
            target: navigator.ordered_target().cloned(),
            allows_partial: navigator.allows_partial(),
            escapes: navigator.is_escaping(),
        }
    }

    /// The unit's map, and its builder with the factories of the profile that has that map and those actions.
    pub(super) fn find_in<'a>(&self, profiles: &[Profile<'a>]) -> Result<(&'a Map<'a>, PathBuilder), LoadError> {
        let on_map = || profiles.iter().filter(|profile| profile.map.comes_from(self.bake_id));
        let has_actions = |profile: &&Profile<'_>| profile.with_builder(|builder| builder.actions().eq(&self.actions));
        let map = on_map().next().ok_or(LoadError::OtherMap)?.map;
        let builder = match on_map().find(has_actions) {
            Some(profile) => profile.with_builder(PathBuilder::clone),
            None if self.actions.is_empty() => PathBuilder::new(),
            None => return Err(LoadError::NoFactories(self.actions.clone())),
        };
        Ok((map, builder.with_settings(self.builder).map_err(|_| LoadError::Damaged("a path builder"))?))
    }

    /// Whether the machinery that was saved with it is of use on a map.
    pub(super) fn is_on(&self, map: &Map<'_>) -> bool {
        map.bake_id() == self.bake_id
    }

    /// Gives its order to a new navigator.
    pub(super) fn order<F: Follower>(&self, navigator: &mut Navigator<F>) -> Result<(), BadInput> {
        navigator.set_partial(self.allows_partial);
        navigator.set_escaping(self.escapes);
        match (&self.target, self.goal) {
            (Some(target), _) => _ = navigator.approach(target),
            (None, Some(goal)) => _ = navigator.go_to(goal)?,
            (None, None) => {}
        }
        Ok(())
    }
}
