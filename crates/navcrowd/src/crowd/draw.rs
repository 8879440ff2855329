//! Debug drawing of a crowd.

use navcore::draw::{Canvas, Layer};
use navcore::geometry::circle;

use super::Crowd;

impl Crowd {
    /// Draws each unit, as [`Layer::Unit`] and [`Layer::Velocity`]. For where one is going, draw its
    /// [route](crate::Member::route).
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        for (_, member) in self.members() {
            let feet = member.position();
            let velocity = member.velocity();
            if canvas.shows(Layer::Unit) {
                let rim = circle(member.course().up, feet, member.unit.radius);
                rim.iter()
                    .zip(rim.iter().cycle().skip(1))
                    .for_each(|(&from, &to)| canvas.line(Layer::Unit, [from, to]));
            }
            if canvas.shows(Layer::Velocity) {
                canvas.line(Layer::Velocity, [feet, [0, 1, 2].map(|axis| feet[axis] + velocity[axis])]);
            }
        }
    }
}
