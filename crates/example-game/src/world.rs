//! What changes while a scene plays.

use std::fmt::Display;

use navcore::{Filter, LiveMaps, Search};

use crate::Result;
use crate::lift::Lift;

/// The time step, in seconds.
pub(crate) const FRAME: f32 = 1.0 / 60.0;
/// Every scene is over well within this many seconds, unless a unit is stuck.
const LONGEST_SCENE: f32 = 600.0;

pub(crate) struct World {
    /// There is one kind of body, so one map.
    pub(crate) maps: LiveMaps,
    /// What is shut.
    pub(crate) filter: Filter,
    /// Scratch memory that every unit shares.
    pub(crate) search: Search,
    pub(crate) lift: Lift,
    seconds: f32,
}

impl World {
    pub(crate) fn new(maps: LiveMaps) -> Self {
        Self { maps, filter: Filter::new(), search: Search::new(), lift: Lift::new(), seconds: 0.0 }
    }

    /// Starts the next frame.
    pub(crate) fn tick(&mut self) -> Result<()> {
        self.seconds += FRAME;
        if self.lift.advance(FRAME) {
            self.say("the lift arrives");
        }
        if self.seconds < LONGEST_SCENE { Ok(()) } else { Err("the scene did not end: a unit is stuck".into()) }
    }

    pub(crate) fn say(&self, news: impl Display) {
        println!("{:6.2} s  {news}", self.seconds);
    }
}
