//! Keeps a member of the crowd for each agent.

use std::collections::{BTreeMap, HashMap};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use navcore::{BadInput, Search};
use navcrowd::{Crowd, CrowdError, MemberId, Unit};

use crate::faults::Faults;
use crate::orders::Order;
use crate::placement::Parents;
use crate::reload::{Outcome, Resumption};
use crate::{NavAgent, NavEvent, Navigation};

pub(crate) const PUT_ON_THE_MAP: &str = "put the agent on the map";

#[derive(Default)]
pub(crate) struct Roster {
    /// Sorted, so that the same game gives the same crowd.
    pub(crate) agents: BTreeMap<Entity, Enlisted>,
    pub(crate) entities: HashMap<MemberId, Entity>,
    pub(crate) search: Search,
    /// After a reload, the agents that are not yet back on the map.
    resumptions: HashMap<Entity, Resumption>,
}

pub(crate) struct Enlisted {
    pub(crate) id: MemberId,
    pub(crate) body: u8,
    pub(crate) order: Order,
    /// Where in the world the plugin last saw or put its entity. Any other place is the game's doing.
    pub(crate) origin: Vec3,
    /// The frame that its `Transform` is in.
    pub(crate) parent: GlobalTransform,
    /// What the game heard of it before a reload, until the new crowd has come to an outcome of its own.
    pub(crate) known: Option<Outcome>,
}

impl Roster {
    /// An empty one, for the same agents on a reloaded map.
    pub(crate) fn successor(&self, crowd: &Crowd) -> Self {
        let mut resumptions = self.resumptions.clone();
        for (&entity, it) in &self.agents {
            resumptions.extend(crowd.member(it.id).ok().map(|member| (entity, Resumption::new(it, member))));
        }
        Self { resumptions, ..Self::default() }
    }
}

pub(crate) fn enlist(
    mut navigation: ResMut<Navigation>,
    query: Query<(Entity, &NavAgent, &Transform)>,
    parents: Parents,
    mut events: MessageWriter<NavEvent>,
    mut faults: Faults,
) {
    let up = navigation.up();
    let Navigation { maps, crowd, roster: Roster { agents, entities, resumptions, .. }, awaited, .. } =
        &mut *navigation;
    resumptions.retain(|&entity, _| query.contains(entity));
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
        let parent = parents.frame_of(entity);
        let origin = parent.transform_point(transform.translation);
        let landing = resumptions.get(&entity).and_then(Resumption::landing);
        let feet = landing.unwrap_or(origin - up * agent.origin_height);
        let unit = Unit::new(agent.radius, agent.speed).profile(agent.body);
        let added = map.and_then(|map| crowd.add(map, feet.into(), unit));
        if let Err(CrowdError::BadInput(BadInput::NotLoaded(chunk))) = added
            && awaited.contains_key(&(agent.body.into(), chunk))
        {
            continue;
        }
        let resumption = resumptions.remove(&entity);
        if let Some(kind) = resumption.as_ref().and_then(Resumption::exit_event) {
            events.write(NavEvent { entity, kind });
        }
        let Some(id) = faults.check(entity, PUT_ON_THE_MAP, added) else { continue };
        let Ok(member) = crowd.member_mut(id) else { continue };
        // One that faces straight up or down keeps the default heading.
        let _ = member.face((parent.rotation() * transform.rotation * Vec3::NEG_Z).into());
        let mut it = Enlisted { id, body: agent.body, order: Order::default(), origin, parent, known: None };
        if let Some(resumption) = resumption {
            resumption.resume(&mut it, member);
        }
        agents.insert(entity, it);
        entities.insert(id, entity);
    }
}
