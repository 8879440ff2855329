//! Keeps a member of the crowd for each agent.

use std::collections::{BTreeMap, HashMap};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use navcore::behaviour::Mover;
use navcore::{BadInput, Search};
use navcrowd::{Crowd, CrowdError, MemberId, Unit};

use crate::faults::Faults;
use crate::orders::Order;
use crate::{NavAgent, Navigation};

pub(crate) const PUT_ON_THE_MAP: &str = "put the agent on the map";

#[derive(Default)]
pub(crate) struct Roster {
    /// Sorted, so that the same game gives the same crowd.
    pub(crate) agents: BTreeMap<Entity, Enlisted>,
    pub(crate) entities: HashMap<MemberId, Entity>,
    pub(crate) search: Search,
    /// After a reload, the far ends of the portals that agents were in.
    landings: HashMap<Entity, Vec3>,
}

pub(crate) struct Enlisted {
    pub(crate) id: MemberId,
    pub(crate) body: u8,
    pub(crate) order: Order,
    /// The translation that the plugin last saw or set. Any other is the game's doing.
    pub(crate) translation: Vec3,
}

impl Roster {
    /// An empty one, for the same agents on a reloaded map.
    pub(crate) fn successor(&self, crowd: &Crowd) -> Self {
        let members = self.agents.iter().filter_map(|(&entity, it)| Some((entity, crowd.member(it.id).ok()?)));
        let crossing = members.filter(|(_, member)| member.portal().is_some());
        Self {
            landings: crossing.map(|(entity, member)| (entity, member.next_stop().into())).collect(),
            ..Self::default()
        }
    }
}

pub(crate) fn enlist(
    mut navigation: ResMut<Navigation>,
    query: Query<(Entity, &NavAgent, &Transform)>,
    mut faults: Faults,
) {
    let up = navigation.up();
    let Navigation { maps, crowd, roster: Roster { agents, entities, landings, .. }, awaited, .. } = &mut *navigation;
    agents.retain(|&entity, it| {
        let stays = query.get(entity).is_ok_and(|(_, agent, _)| agent.body == it.body) && crowd.member(it.id).is_ok();
        if !stays {
            entities.remove(&it.id);
            let _ = crowd.remove(it.id); // It may have been removed already.
        }
        stays
    });

    for (entity, agent, transform) in &query {
        if agents.contains_key(&entity) {
            continue;
        }
        let map = maps.iter().nth(agent.body.into()).ok_or(CrowdError::NoProfile(agent.body));
        let feet = landings.get(&entity).copied().unwrap_or(transform.translation - up * agent.origin_height);
        let unit = Unit::new(agent.radius, agent.speed).profile(agent.body);
        let added = map.and_then(|map| crowd.add(map, feet.into(), unit));
        if let Err(CrowdError::BadInput(BadInput::NotLoaded(chunk))) = added
            && awaited.contains_key(&(agent.body.into(), chunk))
        {
            continue;
        }
        landings.remove(&entity);
        let Some(id) = faults.check(entity, PUT_ON_THE_MAP, added) else { continue };
        // One that faces straight up or down keeps the default heading.
        let _ = crowd.member_mut(id).and_then(|member| member.face((transform.rotation * Vec3::NEG_Z).into()));
        agents.insert(
            entity,
            Enlisted { id, body: agent.body, order: Order::default(), translation: transform.translation },
        );
        entities.insert(id, entity);
    }
}
