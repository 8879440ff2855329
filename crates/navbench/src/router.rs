//! The work that both sides are asked to do in a query.

use navfixtures::Point;

/// A start and a goal.
pub(crate) type Trip = [Point; 2];

/// A map with the scratch memory to search it.
pub(crate) trait Router {
    /// The nearest point on the ground, if there is any close by.
    fn ground_near(&self, point: Point) -> Option<Point>;

    /// Locates both ends, searches, and gives the corners. `None` unless the goal is reached.
    fn corners(&mut self, trip: Trip) -> Option<&[Point]>;
}
