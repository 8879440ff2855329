//! Telling the game what is wrong, once, and without stopping it.

use std::collections::HashSet;
use std::fmt::Display;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// Something that the plugin cannot do, such as put an agent where there is no ground. It is also logged.
///
/// The plugin goes on trying, and sends no more for the same fault while that lasts.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct NavError {
    /// Whose fault it is, unless it is the level's.
    pub entity: Option<Entity>,
    /// What failed, and why.
    pub message: String,
}

#[derive(Resource, Default)]
pub(crate) struct Reported {
    this_frame: HashSet<(Option<Entity>, String)>,
    last_frame: HashSet<(Option<Entity>, String)>,
}

#[derive(SystemParam)]
pub(crate) struct Faults<'w> {
    reported: ResMut<'w, Reported>,
    errors: MessageWriter<'w, NavError>,
}

impl Faults<'_> {
    /// The value, or else nothing and a report that the plugin cannot do a task.
    pub(crate) fn check<T>(
        &mut self,
        entity: impl Into<Option<Entity>>,
        task: impl Display,
        result: Result<T, impl Display>,
    ) -> Option<T> {
        result.map_err(|cause| self.report((entity.into(), task.to_string()), &cause)).ok()
    }

    fn report(&mut self, fault: (Option<Entity>, String), cause: &dyn Display) {
        if self.reported.this_frame.insert(fault.clone()) && !self.reported.last_frame.contains(&fault) {
            let (entity, task) = fault;
            let message = format!("cannot {task}: {cause}");
            log::warn!("{}{message}", entity.map(|entity| format!("{entity}: ")).unwrap_or_default());
            self.errors.write(NavError { entity, message });
        }
    }
}

pub(crate) fn begin_frame(mut reported: ResMut<Reported>) {
    reported.last_frame = std::mem::take(&mut reported.this_frame);
}
