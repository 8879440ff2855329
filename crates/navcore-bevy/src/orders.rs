//! Carries each agent's settings, place and target to its member of the crowd.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use navcore::BadInput;
use navcore::behaviour::{Context, Follow, Mover, Status};
use navcrowd::{CrowdError, Member};

use crate::faults::Faults;
use crate::roster::{PUT_ON_THE_MAP, Roster};
use crate::{NavAgent, NavTarget, Navigation};

/// What a member is obeying.
#[derive(Default)]
pub(crate) struct Order {
    target: NavTarget,
    distance: f32,
    pub(crate) following: Option<Following>,
}

pub(crate) struct Following {
    follow: Follow,
    pub(crate) status: Status,
    /// Whether it came near enough in this frame.
    pub(crate) has_caught_up: bool,
}

pub(crate) fn give(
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

        let feet = (transform.translation - up * agent.origin_height).into();
        let moved = if agent.is_advised {
            member.drive(map, feet, member.wanted_velocity())
        } else if transform.translation != it.translation {
            member.place(map, feet)
        } else {
            Ok(())
        };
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
