//! What a game says to an agent, and hears from it.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use navcore::behaviour::Status;
use navcore::{Blockage, Handling, Hint};
use navcrowd::{CrowdEvent, MemberId};

/// A unit that finds its own way, and keeps out of the way of the others. Any field may be changed at any time.
///
/// The plugin moves its `Transform`, and turns its -Z along the way that it goes. The game may move it too. A move of
/// more than the radius of its map's body, or more than half that body's height up or down, is a teleport. A smaller one
/// is a push along the ground, which leaves its speed, its route and any jump as they are.
#[derive(Component, Clone, Debug)]
#[require(Transform, NavState)]
#[non_exhaustive]
pub struct NavAgent {
    /// Where it goes.
    pub target: NavTarget,
    /// How far other agents keep from it. It keeps from walls as its map's body does.
    pub radius: f32,
    /// Its greatest speed.
    pub speed: f32,
    /// Its acceleration, braking, turn rate and stopping distance. By default they are unlimited.
    pub handling: Handling,
    /// Agents of a lower priority do most of the giving way. The default is 0, and the highest is 8.
    pub priority: u8,
    /// The place of its map in [`NavLevel::maps`](crate::NavLevel::maps). The default is 0.
    pub body: u8,
    /// How near it comes to an entity. The default is three times its radius.
    pub follow_distance: f32,
    /// How far its `Transform` is above its feet. The default is 0.
    pub origin_height: f32,
    /// Whether it goes as near as it can to a target that it cannot reach. By default it stands.
    pub allows_partial: bool,
    /// Whether the game moves it, as a physics body, at the [`NavState::velocity`] that the plugin advises.
    pub is_advised: bool,
}

/// Where an agent goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum NavTarget {
    /// It stops, and is then left to any behaviour that the game runs on its [member](NavState::member).
    #[default]
    None,
    /// A point on the ground.
    Point(Vec3),
    /// It follows the entity, and stands once that is gone.
    Entity(Entity),
    /// It stops at the first free place in this range of a point, on its own side.
    NearPoint(Vec3, f32),
    /// The same for an entity, which may move. If that is a [`NavObstacle`](crate::NavObstacle), the range counts from its
    /// surface, and 0 means next to it.
    NearEntity(Entity, f32),
}

/// How an agent is getting on. The plugin adds it, and writes it in each frame.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavState {
    /// Its id in [`Navigation::crowd`](crate::Navigation::crowd), for its route, its portal and the rest. It has none
    /// while it is not on a map.
    pub member: Option<MemberId>,
    /// It is blocked while it is not on a map.
    pub status: Status,
    /// Why it has no way to its target.
    pub blockage: Option<Blockage>,
    /// The animation to play.
    pub hint: Hint,
    /// From 0 to 1 through a part of a jump or a custom portal. It is `None` on the ground.
    pub progress: Option<f32>,
    /// Where its feet are. An advised body should follow this while there is a [`progress`](Self::progress).
    pub position: Vec3,
    /// The level direction that it faces.
    pub heading: Vec3,
    /// Its level velocity, or the one to give an advised body.
    pub velocity: Vec3,
}

/// An agent has arrived, is blocked, or has entered or left a portal.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavEvent {
    /// The agent.
    pub entity: Entity,
    /// What happened.
    pub kind: CrowdEvent,
}

impl NavAgent {
    /// An agent with nowhere to go.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self {
            target: NavTarget::None,
            radius,
            speed,
            handling: Handling::new(),
            priority: 0,
            body: 0,
            follow_distance: 3.0 * radius,
            origin_height: 0.0,
            allows_partial: false,
            is_advised: false,
        }
    }

    /// Gives it a point or an entity as its target.
    #[must_use]
    pub fn toward(self, target: impl Into<NavTarget>) -> Self {
        Self { target: target.into(), ..self }
    }
}

impl From<Vec3> for NavTarget {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for NavTarget {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl NavState {
    pub(crate) fn off_the_map(&self) -> Self {
        Self { position: self.position, heading: self.heading, ..Self::default() }
    }
}

impl Default for NavState {
    fn default() -> Self {
        Self {
            member: None,
            status: Status::Blocked,
            blockage: None,
            hint: Hint::Wait,
            progress: None,
            position: Vec3::ZERO,
            heading: Vec3::NEG_Z,
            velocity: Vec3::ZERO,
        }
    }
}
