//! Keeps a member of the crowd for each agent, and carries orders in and poses out.

use std::collections::{BTreeMap, HashMap};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use navcore::behaviour::{Context, Follow, Mover, Status};
use navcore::{Map, Search};
use navcrowd::{CrowdError, CrowdEvent, Member, MemberId, Profile, Unit};

use crate::faults::Faults;
use crate::{NavAgent, NavEvent, NavLevel, NavState, NavTarget, Navigation};

/// The longest update that a crowd takes, in seconds.
const LONGEST_FRAME: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Roster {
    /// Sorted, so that the same game gives the same crowd.
    agents: BTreeMap<Entity, Enlisted>,
    entities: HashMap<MemberId, Entity>,
    search: Search,
}

struct Enlisted {
    id: MemberId,
    body: u8,
    /// The target and follow distance that it is obeying.
    order: (NavTarget, f32),
    follow: Option<(Follow, Status)>,
    /// The translation that the plugin last saw or set. Any other is the game's doing.
    translation: Vec3,
    /// Whether the game has moved it to where it cannot be put. It is then left alone.
    is_astray: bool,
}

pub(crate) fn enlist(
    mut navigation: ResMut<Navigation>,
    query: Query<(Entity, &NavAgent, &Transform)>,
    mut faults: Faults,
) {
    let up = navigation.up();
    let Navigation { maps, crowd, roster: Roster { agents, entities, .. }, awaited, .. } = &mut *navigation;
    agents.retain(|&entity, it| {
        let stays = query.get(entity).is_ok_and(|(_, agent, _)| agent.body == it.body) && crowd.member(it.id).is_ok();
        if !stays {
            entities.remove(&it.id);
            let _ = crowd.remove(it.id); // The game may have removed it already.
        }
        stays
    });

    for (entity, agent, transform) in &query {
        if agents.contains_key(&entity) {
            continue;
        }
        let map = maps.iter().nth(agent.body.into()).ok_or(CrowdError::NoProfile(agent.body));
        let feet = transform.translation - up * agent.origin_height;
        let added =
            map.and_then(|map| crowd.add(map, feet.into(), Unit::new(agent.radius, agent.speed).profile(agent.body)));
        // Its ground may be in a chunk that is on its way.
        if added.is_err() && !awaited.is_empty() {
            continue;
        }
        let Some(id) = faults.check(entity, "put the agent on the map", added) else { continue };
        // One that faces straight up or down keeps the default heading.
        let _ = crowd.member_mut(id).and_then(|member| member.face((transform.rotation * Vec3::NEG_Z).into()));
        let (order, translation) = ((NavTarget::None, agent.follow_distance), transform.translation);
        agents.insert(entity, Enlisted { id, body: agent.body, order, follow: None, translation, is_astray: false });
        entities.insert(id, entity);
    }
}

pub(crate) fn give_orders(
    mut navigation: ResMut<Navigation>,
    query: Query<(&NavAgent, &Transform)>,
    (places, time): (TransformHelper, Res<Time>),
    mut faults: Faults,
) {
    let up = navigation.up();
    let Navigation { maps, filters, crowd, roster: Roster { agents, search, .. }, .. } = &mut *navigation;
    for (&entity, it) in agents {
        let (Ok((agent, transform)), Ok(member)) = (query.get(entity), crowd.member_mut(it.id)) else { continue };
        let (map, Some(filter)) = (&maps[it.body.into()], filters.get(usize::from(it.body))) else { continue };
        faults.check(entity, "use the agent's settings", configure(member, agent));
        let moved = it.catch_up(member, map, agent, transform.translation, up);
        it.is_astray = faults.check(entity, "move the agent to its transform", moved).is_none();

        let followed = match agent.target {
            NavTarget::Entity(target) => places.compute_global_transform(target).ok().map(|place| place.translation()),
            _ => None,
        };
        let sent = Context::new(map, filter, search, time.delta_secs())
            .and_then(|mut context| it.obey(member, &mut context, agent, followed));
        faults.check(entity, "send the agent to its target", sent);
    }
}

fn configure(member: &mut Member, agent: &NavAgent) -> Result<(), CrowdError> {
    member.set_partial(agent.allows_partial);
    member.set_radius(agent.radius)?;
    member.set_speed(agent.speed)?;
    member.set_priority(agent.priority)?;
    member.set_handling(agent.handling)
}

impl Enlisted {
    /// Tells the member where the game has put its entity.
    fn catch_up(
        &self,
        member: &mut Member,
        map: &Map<'_>,
        agent: &NavAgent,
        translation: Vec3,
        up: Vec3,
    ) -> Result<(), CrowdError> {
        let feet = (translation - up * agent.origin_height).into();
        if agent.is_advised {
            member.drive(map, feet, member.wanted_velocity())
        } else if translation != self.translation {
            member.place(map, feet)
        } else {
            Ok(())
        }
    }

    fn obey(
        &mut self,
        member: &mut Member,
        context: &mut Context<'_>,
        agent: &NavAgent,
        followed: Option<Vec3>,
    ) -> Result<(), navcore::BadInput> {
        let is_gone = matches!(agent.target, NavTarget::Entity(_)) && followed.is_none();
        let order = (if is_gone { NavTarget::None } else { agent.target }, agent.follow_distance);
        if order != self.order {
            self.follow = None;
            match order.0 {
                NavTarget::None => member.stop(),
                NavTarget::Point(point) => drop(member.go_to(point.into())?),
                NavTarget::Entity(_) => self.follow = Some((Follow::new(order.1)?, Status::Moving)),
            }
            self.order = order;
        }
        if let Some(((follow, status), place)) = self.follow.as_mut().zip(followed) {
            *status = follow.update(member, context, place.into())?;
        }
        Ok(())
    }
}

/// Steps the crowd, and writes what came of it.
pub(crate) fn advance(
    mut navigation: ResMut<Navigation>,
    (level, time): (Res<NavLevel>, Res<Time>),
    mut query: Query<(Entity, &NavAgent, &mut NavState, &mut Transform)>,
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
        if kind != CrowdEvent::Arrived || roster.agents[&entity].follow.is_none() {
            events.write(NavEvent { entity, kind });
        }
    }

    for (entity, agent, mut state, mut transform) in &mut query {
        let enlisted = roster.agents.get_mut(&entity).filter(|it| !it.is_astray);
        let Some((member, it)) = enlisted.and_then(|it| Some((crowd.member(it.id).ok()?, it))) else {
            *state = state.off_the_map();
            continue;
        };
        let status = it.follow.as_ref().map_or(member.status(), |&(_, status)| status);
        if it.follow.is_some() && status == Status::Arrived && state.status != status {
            events.write(NavEvent { entity, kind: CrowdEvent::Arrived });
        }
        *state = NavState {
            member: Some(it.id),
            status,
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
