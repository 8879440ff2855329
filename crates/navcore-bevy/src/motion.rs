//! Steps the crowd, and writes what came of it.

use std::mem::take;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use navcrowd::{CrowdEvent, Profile};

use crate::faults::Faults;
use crate::{NavAgent, NavEvent, NavLevel, NavState, Navigation};

/// The longest update that a crowd takes, in seconds.
const LONGEST_FRAME: f32 = 10.0;

pub(crate) fn advance(
    mut navigation: ResMut<Navigation>,
    (level, time): (Res<NavLevel>, Res<Time>),
    mut query: Query<(Entity, Option<&NavAgent>, &mut NavState, &mut Transform)>,
    mut events: MessageWriter<NavEvent>,
    mut faults: Faults,
) {
    let up = navigation.up();
    let Navigation { maps, filters, crowd, roster, .. } = &mut *navigation;
    let profiles =
        maps.iter().zip(&*filters).map(|(map, filter)| Profile::new(map, filter).crossing_with(&level.builder));
    let updated = crowd.update_with(&profiles.collect::<Vec<_>>(), time.delta_secs().min(LONGEST_FRAME));
    if faults.check(None, "update the crowd", updated).is_none() {
        return;
    }
    for (id, kind) in crowd.events() {
        let Some(&entity) = roster.entities.get(&id) else { continue };
        // A follower arrives when it is near enough, and not where it was last sent.
        if kind != CrowdEvent::Arrived || roster.agents[&entity].order.following.is_none() {
            events.write(NavEvent { entity, kind });
        }
    }

    for (entity, agent, mut state, mut transform) in &mut query {
        let enlisted = roster.agents.get_mut(&entity).and_then(|it| Some((agent?, crowd.member(it.id).ok()?, it)));
        let Some((agent, member, it)) = enlisted else {
            *state = state.off_the_map();
            continue;
        };
        if it.order.following.as_mut().is_some_and(|following| take(&mut following.has_caught_up)) {
            events.write(NavEvent { entity, kind: CrowdEvent::Arrived });
        }
        *state = NavState {
            member: Some(it.id),
            status: it.order.following.as_ref().map_or(member.status(), |following| following.status),
            hint: member.hint(),
            progress: member.portal_path().map(|path| path.pose().progress),
            position: member.position().into(),
            heading: member.heading().into(),
            velocity: member.velocity().into(),
        };
        if !agent.is_advised {
            let moved = transform.with_translation(state.position + up * agent.origin_height);
            transform.set_if_neq(moved.looking_to(state.heading, up));
        }
        it.translation = transform.translation;
    }
}

pub(crate) fn stand(mut states: Query<&mut NavState>) {
    states.iter_mut().for_each(|mut state| *state = state.off_the_map());
}
