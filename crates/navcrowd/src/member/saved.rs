//! A member as bytes, in two forms: a record that every later version reads, and its whole state for this version.

use alloc::boxed::Box;
use alloc::vec::Vec;

use navcore::behaviour::Status;
use navcore::format::Saved;
use navcore::geometry::Vec2;
use navcore::{BadInput, Blockage, Navigator, Target};

use super::{Control, Course, Crossing, Member, Reported};
use crate::{CrowdError, Profile, Unit};

/// What the game made of a unit and ordered it to do. Its layout, and that of each field, never changes.
pub(crate) struct Record {
    pub unit: Unit,
    pub bake_id: u32,
    /// For a unit in a portal, this is where it will come out.
    pub position: [f32; 3],
    pub heading: Vec2,
    pub goal: Option<[f32; 3]>,
    pub allows_partial: bool,
    pub escapes: bool,
    pub is_paused: bool,
    pub is_holding: bool,
    pub has_arrived: bool,
    /// Why it stands blocked, if it does.
    pub blockage: Option<Blockage>,
}

navcore::saved!(Record {
    unit,
    bake_id,
    position,
    heading,
    goal,
    allows_partial,
    escapes,
    is_paused,
    is_holding,
    has_arrived,
    blockage
});

impl Record {
    /// Its profile. Fails if that is missing or has another map, or the unit is not one that could have been added.
    pub(crate) fn check<'p, 'a>(&self, profiles: &'p [Profile<'a>]) -> Result<&'p Profile<'a>, CrowdError> {
        self.unit.check().map_err(|_| CrowdError::Damaged("a unit"))?;
        let profile = self.unit.profile_in(profiles)?;
        if profile.map.comes_from(self.bake_id) { Ok(profile) } else { Err(BadInput::OtherMap("saved crowd").into()) }
    }

    /// The unit as it was, but with no route. It plans again in its first update.
    pub(crate) fn into_member(self, profile: &Profile<'_>, crossing: Option<Crossing>) -> Result<Member, BadInput> {
        let mut member = Member::new(self.unit, profile.map.locate_again(self.position)?, profile.map.up());
        member.navigator.follower_mut().crossing = crossing.map(Box::new);
        member.gait.heading = self.heading.unit().unwrap_or(member.gait.heading);
        member.control = Control { is_paused: self.is_paused, is_holding: self.is_holding, driven: None };
        member.set_partial(self.allows_partial);
        member.set_escaping(self.escapes);
        if let Some(goal) = self.goal {
            member.go_to(goal)?;
            // A cause that lies with physics is found again, if it still holds.
            match self.blockage.filter(|cause| !matches!(cause, Blockage::Stuck | Blockage::OffMap)) {
                Some(cause) => member.navigator.give_up(cause),
                None if self.has_arrived => member.navigator.settle(),
                None => {}
            }
        }
        // The game has already heard all this.
        member.report(|_| ());
        Ok(member)
    }
}

impl Member {
    pub(crate) fn save_record(&self, out: &mut Vec<u8>) {
        let record = Record {
            unit: self.unit.clone(),
            bake_id: self.course().place.bake_id(),
            position: self.course().place.position(),
            heading: self.gait.heading,
            goal: self.goal(),
            allows_partial: self.navigator.allows_partial(),
            escapes: self.navigator.is_escaping(),
            is_paused: self.control.is_paused,
            is_holding: self.control.is_holding,
            has_arrived: self.status() == Status::Arrived,
            blockage: self.blockage().filter(|_| self.status() == Status::Blocked),
        };
        (record, self.course().crossing.is_some()).save(out);
        self.course().crossing.iter().for_each(|crossing| crossing.save(out));
    }

    /// Also returns the bake id of the map that it was saved on.
    pub(crate) fn load_record(input: &mut &[u8], profiles: &[Profile<'_>]) -> Result<(Self, u32), CrowdError> {
        let damaged = || CrowdError::Damaged("a unit");
        let (record, is_crossing): (Record, bool) = Saved::load(input).ok_or_else(damaged)?;
        let profile = record.check(profiles)?;
        let crossing = is_crossing.then(|| Crossing::load(input, profile).ok_or_else(damaged)).transpose()?;
        let bake_id = record.bake_id;
        Ok((record.into_member(profile, crossing)?, bake_id))
    }

    /// Gives one that has been made from its record the target that its goal is the middle of, if it had one.
    pub(crate) fn load_target(&mut self, input: &mut &[u8]) -> Option<()> {
        if let Some(target) = Option::<Target>::load(input)? {
            let reported = self.reported;
            self.approach(&target);
            self.reported = reported;
        }
        Some(())
    }

    pub(crate) fn save_state(&self, out: &mut Vec<u8>) {
        self.course().save(out);
        self.navigator.save(out);
        (self.gait, self.choice, self.jam.clone(), self.rest).save(out);
        (self.control, self.reported).save(out);
        self.physics.save(out);
    }

    /// Replaces the state of one that has been made from its record.
    pub(crate) fn load_state(&mut self, input: &mut &[u8], profile: &Profile<'_>) -> Option<()> {
        let course = Course::load(input, profile, &self.unit)?;
        self.navigator = Navigator::load(input, course)?;
        (self.gait, self.choice, self.jam, self.rest) = Saved::load(input)?;
        (self.control, self.reported) = <(Control, Reported)>::load(input)?;
        self.physics = Saved::load(input)?;
        Some(())
    }
}
