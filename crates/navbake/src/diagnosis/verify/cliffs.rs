//! Finds where a body would rest on a cliff: a face that is too steep to walk on and too high to be a step.
//!
//! A flat underside rests on the highest thing beneath it. A character controller slides off if that is a cliff.

use rapier3d::parry::glamx::DVec3;

use super::body::Body;
use super::solids::{Contact, Probe};

/// In radii: the width of the underside, which leaves the same tolerance as at a wall.
const UNDERSIDE: f64 = 0.9;
/// In radii: how far a cliff may rise above the other ground under the body.
const HEIGHT_TOLERANCE: f64 = 0.1;
/// A face may be this many times as steep as the limit, which is about a third of a degree at 45.
const SLOPE_TOLERANCE: f64 = 1.01;
/// In radii: how far apart a face is felt, up and down its steepest line.
const SPACING: f64 = 1.0 / 40.0;
/// In samples. A face that has not ended by then is all but level.
const LONGEST_FACE: u32 = 2560;

/// Whether the body rests on a cliff.
pub(super) fn is_on_cliff(body: &Body<'_>, feet: DVec3) -> bool {
    let shins = (body.step + body.radius * body.gradient).min(body.height / 2.0);
    let underside = Probe { radius: UNDERSIDE * body.radius, heights: [-body.slack - body.step, shins] };
    let (steep, gentle): (Vec<_>, Vec<_>) =
        body.solids.contacts(feet, underside).partition(|contact| is_steep(body, contact));
    let ground = gentle.iter().map(|contact| contact.point.y).fold(feet.y - body.slack, f64::max);
    let tolerance = HEIGHT_TOLERANCE * body.radius;
    highest(steep).is_some_and(|rest| {
        rest.point.y > ground + tolerance && face_height(body, &rest).is_some_and(|it| it > body.step + tolerance)
    })
}

fn is_steep(body: &Body<'_>, contact: &Contact) -> bool {
    contact.normal.with_y(0.0).length() > SLOPE_TOLERANCE * body.gradient * contact.normal.y
}

fn highest(contacts: impl IntoIterator<Item = Contact>) -> Option<Contact> {
    contacts.into_iter().max_by(|a, b| a.point.y.total_cmp(&b.point.y))
}

/// How far the ground rises, with no break in its steepness, along the steepest line through a contact.
/// `None` if other ground covers the contact.
fn face_height(body: &Body<'_>, contact: &Contact) -> Option<f64> {
    let spacing = SPACING * body.radius;
    let downhill = contact.normal.with_y(0.0).normalize() * spacing;
    let column = Probe { radius: spacing / 2.0, heights: [-2.0 * body.step, 2.0 * body.step] };
    let steep_height = |point: DVec3| {
        highest(body.solids.contacts(point, column)).filter(|top| is_steep(body, top)).map(|top| top.point.y)
    };
    let along =
        |way: DVec3| (1..LONGEST_FACE).map_while(move |sample| steep_height(contact.point + way * f64::from(sample)));
    let middle = steep_height(contact.point)?;
    Some(along(-downhill).fold(middle, f64::max) - along(downhill).fold(middle, f64::min))
}
