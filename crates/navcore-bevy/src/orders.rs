//! Carries each agent's settings, place and target to its member of the crowd.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use navcore::behaviour::{Context, Follow, Status};
use navcore::{BadInput, ChangeError, Map, Target};
use navcrowd::{CrowdError, Member};

use crate::faults::Faults;
use crate::placement::{self, Parents};
use crate::roster::{PUT_ON_THE_MAP, Roster};
use crate::{NavAgent, NavObstacle, NavTarget, Navigation};

/// What a member is obeying.
#[derive(Clone, Default)]
pub(crate) struct Order {
    target: NavTarget,
    distance: f32,
    pub(crate) following: Option<Following>,
}

#[derive(Clone)]
pub(crate) struct Following {
    follow: Follow,
    pub(crate) status: Status,
    /// Whether it came near enough in this frame.
    pub(crate) has_caught_up: bool,
}

pub(crate) fn give(
    mut navigation: ResMut<Navigation>,
    query: Query<(&NavAgent, &Transform)>,
    (parents, obstacles): (Parents, Query<&NavObstacle>),
    (places, time): (TransformHelper, Res<Time>),
    mut faults: Faults,
) {
    let up = navigation.up();
    let Navigation { maps, filters, crowd, roster: Roster { agents, search, .. }, .. } = &mut *navigation;
    for (&entity, it) in agents {
        let (Ok((agent, transform)), Ok(member)) = (query.get(entity), crowd.member_mut(it.id)) else { continue };
        let (map, Some(filter)) = (&maps[it.body.into()], filters.get(usize::from(it.body))) else { continue };
        faults.check(entity, "use the agent's settings", configure(member, agent));

        it.parent = parents.frame_of(entity);
        let origin = it.parent.transform_point(transform.translation);
        let shift = origin - it.origin;
        let feet = (origin - up * agent.origin_height).into();
        let is_teleport = placement::is_teleport(map, shift, up);
        let moved = if agent.is_advised {
            member.drive(map, feet, member.wanted_velocity())
        } else if is_teleport {
            member.place(map, feet)
        } else {
            placement::push(member, map, filter, shift.reject_from_normalized(up), time.delta_secs())
        };
        if is_teleport {
            it.known = None;
        }
        if faults.check(entity, PUT_ON_THE_MAP, moved).is_none() {
            // It is enlisted again once its entity is back on the ground.
            let _ = crowd.remove(it.id);
            continue;
        }

        let followed = match agent.target {
            NavTarget::Entity(target) => places.compute_global_transform(target).ok().map(|place| place.translation()),
            _ => None,
        };
        // The target's origin may be well above its feet.
        let followed =
            followed.map(|origin| map.locate(origin.into()).map_or(origin, |ground| ground.position().into()));
        let sent = Context::new(map, filter, search, time.delta_secs())
            .and_then(|mut context| it.order.obey(member, &mut context, agent, followed));
        faults.check(entity, "send the agent to its target", sent);
        if let Some(target) =
            faults.check(entity, "use the agent's target", thing(agent.target, map, &places, &obstacles, up))
        {
            approach(member, agent.target, target);
        }
        it.known = it.known.filter(|known| member.goal() == Some(known.goal));
    }
}

/// What an agent must get in range of, if it has such a target and that is still there.
fn thing(
    target: NavTarget,
    map: &Map<'_>,
    places: &TransformHelper,
    obstacles: &Query<&NavObstacle>,
    up: Vec3,
) -> Result<Option<Target>, ChangeError> {
    Ok(Some(match target {
        NavTarget::NearPoint(point, range) => Target::point(point.into(), range)?,
        NavTarget::NearEntity(entity, range) => {
            match (places.compute_global_transform(entity), obstacles.get(entity)) {
                (Ok(place), Ok(shape)) => Target::volume(map, &shape.volume(shape.frame(place.affine()), up), range)?,
                (Ok(place), Err(_)) => Target::point(place.translation().into(), range)?,
                (Err(_), _) => return Ok(None),
            }
        }
        _ => return Ok(None),
    }))
}

fn approach(member: &mut Member, wanted: NavTarget, thing: Option<Target>) {
    match thing {
        Some(thing) => _ = member.approach(&thing),
        None if matches!(wanted, NavTarget::NearEntity(..)) => member.stop(),
        None => {}
    }
}

fn configure(member: &mut Member, agent: &NavAgent) -> Result<(), CrowdError> {
    member.set_partial(agent.allows_partial);
    member.set_radius(agent.radius)?;
    member.set_speed(agent.speed)?;
    member.set_priority(agent.priority)?;
    member.set_handling(agent.handling)
}

impl Order {
    fn obey(
        &mut self,
        member: &mut Member,
        context: &mut Context<'_>,
        agent: &NavAgent,
        followed: Option<Vec3>,
    ) -> Result<(), BadInput> {
        let is_gone = matches!(agent.target, NavTarget::Entity(_)) && followed.is_none();
        let target = if is_gone { NavTarget::None } else { agent.target };
        let distance = if followed.is_some() { agent.follow_distance } else { 0.0 };
        if (target, distance) != (self.target, self.distance) {
            let mut following = None;
            match target {
                NavTarget::None => member.stop(),
                NavTarget::Point(point) => _ = member.go_to(point.into())?,
                // These are given again in every frame.
                NavTarget::NearPoint(..) | NavTarget::NearEntity(..) => {}
                NavTarget::Entity(_) => {
                    following =
                        Some(Following { follow: Follow::new(distance)?, status: Status::Moving, has_caught_up: false })
                }
            }
            *self = Self { target, distance, following };
        }
        if let Some((it, place)) = self.following.as_mut().zip(followed) {
            let status = it.follow.update(member, context, place.into())?;
            it.has_caught_up = status == Status::Arrived && it.status != status;
            it.status = status;
        }
        Ok(())
    }
}
