//! Following a route with a body that a script moves.

use godot::prelude::*;
use navcore::{Advice, Steering};

use crate::errors::report;
use crate::map::NavcoreMap;

/// A route, and how far along it a body is. [NavcoreAgent3D] is built on it, and a game seldom needs it.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct NavcoreSteering {
    map: Gd<NavcoreMap>,
    steering: Steering,
}

#[godot_api]
impl NavcoreSteering {
    /// The body should head for [method get_next_position].
    #[constant]
    const WALK: i32 = 1;
    /// The body is at a jump, a drop or a link. See [method get_link].
    #[constant]
    const CROSS: i32 = 2;
    /// The body is at the end of the route.
    #[constant]
    const ARRIVED: i32 = 3;
    /// The body has left the route, which should be planned again.
    #[constant]
    const LOST: i32 = 0;

    /// Plans a route as [method NavcoreMap.get_path] does. It gives `null` after an error.
    #[func]
    fn plan(mut map: Gd<NavcoreMap>, from: Vector3, to: Vector3, can_jump: bool) -> Option<Gd<NavcoreSteering>> {
        report("NavcoreSteering.plan", || {
            map.bind_mut().plan(from, to, can_jump)?;
            let steering = Steering::new(map.bind().route.clone())?;
            Ok(Some(Gd::from_object(Self { map, steering })))
        })
    }

    /// Says where the body is and how far it moves in a frame, and gets one of the constants.
    #[func]
    fn steer(&mut self, position: Vector3, stride: f32) -> i32 {
        report("NavcoreSteering.steer", || {
            let map = self.map.bind();
            self.steering.set_arrival(stride.max(map.get().agent_radius() / 2.0))?;
            Ok(match self.steering.steer(map.get(), map.nearest(position)?.position())?.advice() {
                Advice::Walk => Self::WALK,
                Advice::Cross { .. } => Self::CROSS,
                Advice::Arrived => Self::ARRIVED,
                _ => Self::LOST,
            })
        })
    }

    /// The corner that the body should head for.
    #[func]
    fn get_next_position(&self) -> Vector3 {
        self.map.bind().placement.global_point(self.steering.next_corner())
    }

    /// The crossing that the body has come to: its `action`, `link_entry_position`, `link_exit_position` and `owner_id`.
    #[func]
    fn get_link(&mut self) -> VarDictionary {
        report("NavcoreSteering.get_link", || {
            let map = self.map.bind();
            let entry = self.steering.take_off().ok_or("no jump, drop or link is ahead")?;
            let Advice::Cross { landing, .. } = self.steering.reach_take_off(map.get()) else {
                return Err("the link is gone".into());
            };
            let portal = self.steering.portal(map.get()).ok_or("the link is gone")?;
            Ok(vdict! {
                "action" => portal.action(),
                "link_entry_position" => map.placement.global_point(entry),
                "link_exit_position" => map.placement.global_point(landing),
                "owner_id" => portal.data() as i64,
            })
        })
    }

    /// Says that the body has come out of the crossing.
    #[func]
    fn set_crossed(&mut self) {
        self.steering.crossed();
    }

    /// Where the route ends.
    #[func]
    fn get_final_position(&self) -> Vector3 {
        self.map.bind().placement.global_point(self.steering.route().corners().next_back().unwrap_or_default())
    }

    /// The corners of the whole route.
    #[func]
    fn get_path(&self) -> PackedVector3Array {
        self.map.bind().corners(self.steering.route())
    }
}
