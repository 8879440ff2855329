//! Steps the crowd, and writes what came of it.

use std::mem::take;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use navcrowd::{CrowdEvent, Profile};

use crate::faults::Faults;
use crate::{NavAgent, NavEvent, NavLevel, NavState, Navigation, placement};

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
        let Some(it) = roster.agents.get_mut(&entity) else { continue };
        // A follower arrives when it is near enough, and not where it was last sent.
        let is_early = kind == CrowdEvent::Arrived && it.order.following.is_some();
        if !it.has_heard(kind) && !is_early {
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
        // After a reload, it is as it was until it has planned again.
        let status = it.known.filter(|_| member.is_planning()).map_or(member.status(), |known| known.status);
        *state = NavState {
            member: Some(it.id),
            status: it.order.following.as_ref().map_or(status, |following| following.status),
            blockage: member.blockage(),
            hint: member.hint(),
            progress: member.portal_path().map(|path| path.pose().progress),
            position: member.position().into(),
            heading: member.heading().into(),
            velocity: member.velocity().into(),
        };
        if !agent.is_advised {
            let origin = state.position + up * agent.origin_height;
            transform.set_if_neq(placement::posed(*transform, &it.parent, origin, state.heading, up));
        }
        it.origin = it.parent.transform_point(transform.translation);
    }
}

pub(crate) fn stand(mut states: Query<&mut NavState>) {
    states.iter_mut().for_each(|mut state| *state = state.off_the_map());
}
