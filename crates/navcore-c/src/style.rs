//! How a unit moves, and the game's own way through custom portals.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

use navcore::{BadInput, Handling, Path, PathBuilder, Segment};

use crate::error::{Code, Outcome};
use crate::map::{given, number_of};
use crate::pointers::{DEFINED, definition, list, text};
use crate::types::Vec3;

/// The most steps that a portal callback may give.
const MOST_STEPS: usize = 16;
/// What the game's own steps are called, before they are given their animation's number as a name.
const STEP_NAME: &str = "step";

/// A custom portal that a unit is about to take.
#[repr(C)]
pub struct Crossing {
    /// These two last until the callback returns.
    pub name: *const c_char,
    pub action: *const c_char,
    pub from: Vec3,
    pub to: Vec3,
    /// The game's own number for the portal.
    pub data: u64,
    pub portal: i32,
    /// In a crowd, the least number that no other unit in the portal has. Otherwise 0.
    pub seat: u32,
}

/// The kinds of `navStep`.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum StepKind {
    /// Walks to `to`.
    Walk = 0,
    /// Moves straight to `to` in `seconds`: a ride or a climb.
    Ride = 1,
    /// Stands for `seconds`.
    Play = 2,
    /// Stands until the game releases it.
    Hold = 3,
    /// Is at `to` at once.
    Teleport = 4,
}

/// One part of the way through a custom portal.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Step {
    /// A `navStepKind`.
    pub kind: i32,
    pub to: Vec3,
    pub seconds: f32,
    /// The game's own number, which the pose has meanwhile.
    pub animation: i32,
}

/// Fills in up to `capacity` steps through a portal, and returns how many. They start as zeros. If they end short of the
/// far side, the unit walks the rest. It may read the map, and must not throw.
pub type PortalCallback = Option<
    unsafe extern "C" fn(crossing: *const Crossing, steps: *mut Step, capacity: usize, context: *mut c_void) -> usize,
>;

/// How one kind of unit follows a route. A crowd uses only what concerns jumps and portals.
#[repr(C)]
pub struct StyleDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// Rounds corners to this radius, where there is room. The default, 0, leaves them sharp.
    pub turning_radius: f32,
    /// Keeps this much further from walls, where there is room.
    pub margin: f32,
    /// Sets how long jumps take. Negative, the default, is the Earth's for an agent 1.8 m tall.
    pub gravity: f32,
    /// The pause after a jump or a drop, in seconds. The default is 0.15.
    pub landing: f32,
    pub jumps_at_a_run: bool,
    /// The actions of the custom portals that `onPortal` is called for. Any other is a straight move, but for
    /// `teleport`, which takes no time.
    pub actions: *const *const c_char,
    pub action_count: usize,
    pub on_portal: PortalCallback,
    /// Passed to `onPortal`, on whichever thread is using the path or the crowd.
    pub context: *mut c_void,
}

/// How quickly a unit changes its speed and heading. Each rate is infinite by default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rates {
    pub acceleration: f32,
    pub braking: f32,
    /// In radians a second.
    pub turn_rate: f32,
}

impl Rates {
    pub(crate) fn unlimited() -> Rates {
        Rates { acceleration: f32::INFINITY, braking: f32::INFINITY, turn_rate: f32::INFINITY }
    }

    pub(crate) fn handling(self) -> Handling {
        Handling::new().acceleration(self.acceleration).braking(self.braking).turn_rate(self.turn_rate)
    }
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultStyleDef() -> StyleDef {
    StyleDef {
        mark: DEFINED,
        turning_radius: 0.0,
        margin: 0.0,
        gravity: -1.0,
        landing: 0.15,
        jumps_at_a_run: false,
        actions: null(),
        action_count: 0,
        on_portal: None,
        context: null_mut(),
    }
}

#[derive(Clone, Copy)]
struct Callback {
    function: unsafe extern "C" fn(*const Crossing, *mut Step, usize, *mut c_void) -> usize,
    context: *mut c_void,
}

// SAFETY: the header tells the game that its context goes to whichever thread it calls from.
unsafe impl Send for Callback {}
unsafe impl Sync for Callback {}

pub(crate) unsafe fn builder(def: *const StyleDef) -> Outcome<PathBuilder> {
    let def = unsafe { definition(def) }?;
    if ![def.turning_radius, def.margin, def.gravity, def.landing].iter().all(|value| value.is_finite()) {
        return Err(BadInput::NotFinite("style").into());
    }
    if [def.turning_radius, def.margin, def.landing].iter().any(|&value| value < 0.0) || def.gravity == 0.0 {
        return Err(BadInput::OutOfRange("style").into());
    }
    let mut builder = PathBuilder::new().landing(def.landing).jumps_at_a_run(def.jumps_at_a_run);
    if def.turning_radius != 0.0 {
        builder = builder.turning_radius(def.turning_radius);
    }
    if def.margin != 0.0 {
        builder = builder.margin(def.margin);
    }
    if let Some(gravity) = given(def.gravity) {
        builder = builder.gravity(gravity);
    }
    for &action in unsafe { list(def.actions, def.action_count, "actions") }? {
        let function = def.on_portal.ok_or_else(|| Code::NullPointer.because("`onPortal` is null"))?;
        let callback = Callback { function, context: def.context };
        builder = builder.on_action(unsafe { text(action, "action") }?, move |it, path| callback.play(it, path));
    }
    Ok(builder)
}

impl Callback {
    fn play(
        &self,
        &navcore::Crossing { portal, from, to, seat, .. }: &navcore::Crossing<'_>,
        path: &mut Path,
    ) -> Result<(), BadInput> {
        let [name, action] =
            [portal.name().unwrap_or_default(), portal.action()].map(|it| CString::new(it).unwrap_or_default());
        let crossing = Crossing {
            name: name.as_ptr(),
            action: action.as_ptr(),
            from: from.into(),
            to: to.into(),
            data: portal.data(),
            portal: number_of(Some(portal.id())),
            seat,
        };
        let mut steps = [Step::default(); MOST_STEPS];
        // SAFETY: the game promised a function of this type.
        let count = unsafe { (self.function)(&crossing, steps.as_mut_ptr(), MOST_STEPS, self.context) };
        for step in steps.get(..count).ok_or(BadInput::OutOfRange("number of steps"))? {
            path.push(step.segment()?.named(step.animation.to_string()))?;
        }
        Ok(())
    }
}

impl Step {
    fn segment(&self) -> Result<Segment, BadInput> {
        use StepKind::{Hold, Play, Ride, Teleport, Walk};
        let kind = [Walk, Ride, Play, Hold, Teleport].into_iter().find(|&kind| kind as i32 == self.kind);
        Ok(match kind.ok_or(BadInput::OutOfRange("kind of step"))? {
            Walk => Segment::line(self.to.into()),
            Ride => Segment::ride(STEP_NAME, self.to.into(), self.seconds),
            Play => Segment::play(STEP_NAME, self.seconds),
            Hold => Segment::wait_for(STEP_NAME),
            Teleport => Segment::teleport(self.to.into()),
        })
    }
}
