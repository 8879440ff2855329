//! From the name of a node or an object to a point.

use nalgebra::Vector3;

use super::spots::{Floor, MOST_TRIALS, Trials, floors, upright};
use crate::error::{Refusal, Shown};
use crate::level::near_names;
use crate::{BakeError, Level, Node, Settings};

/// As many points as fit on a line of a message.
const MOST_SHOWN: usize = 4;

impl Level {
    /// The point that a name stands for, to use as a seed or a portal's end.
    ///
    /// For an object or group that the agent of `settings` can stand on, it is a point on it, near its middle. For
    /// any other node it is the node's origin, and for any other object the middle of the underside of its box. An
    /// object that was left out of the level still has a place, so it can serve as a marker.
    ///
    /// # Errors
    /// If nothing has the name, several things in different places do, or the level was imported for another up axis.
    pub fn locate(&self, name: &str, settings: &Settings) -> Result<[f32; 3], BakeError> {
        settings.check_up_axis(self)?;
        let foot = |corners: [[f32; 3]; 2]| {
            let [a, b] = corners.map(|corner| upright(corner, settings.up));
            settings.up.from_y_up([(a.x + b.x) / 2.0, a.y.min(b.y), (a.z + b.z) / 2.0].map(|along| along as f32))
        };
        let mut nodes: Vec<_> = self.nodes_named(name).map(Node::position).collect();
        let mut feet: Vec<_> = self.objects_named(name).map(|it| foot(it.bounds)).collect();
        nodes.dedup();
        feet.dedup();
        let fail = |cause| Err(Refusal::Name { name: name.into(), cause }.into());
        if let Some(places) = [&nodes, &feet].into_iter().find(|places| places.len() > 1) {
            let shown: Vec<_> = places.iter().take(MOST_SHOWN).map(|&place| Shown(place).to_string()).collect();
            let (count, shown, near) = (places.len(), shown.join(", "), self.names_near(name));
            return fail(format!(
                "is ambiguous: {count} things have it, as at {shown}\n  rename one, or give a point; {near}"
            ));
        }
        let on_object = feet.first().and_then(|&foot| self.spot_on(name, upright(foot, settings.up), settings));
        match on_object.or(nodes.first().or(feet.first()).copied()) {
            Some(point) => Ok(point),
            None => fail(format!("is not that of a node or an object\n  {}", self.names_near(name))),
        }
    }

    fn names_near(&self, name: &str) -> String {
        near_names(name, self.nodes().map(Node::name).chain(self.objects().map(|object| &*object.name)))
    }

    /// The place to stand on the named triangles that is nearest to the Y-up point `foot`.
    fn spot_on(&self, name: &str, foot: Vector3<f64>, settings: &Settings) -> Option<[f32; 3]> {
        let parts = self.parts_named(name).filter(|part| part.object_names().any(|own| own == name));
        let triangles = parts.flat_map(|part| part.triangles()).map(|index| self.triangle(index));
        let mut trials = None;
        floors(triangles, settings).into_iter().find_map(|floors| {
            let above_foot = floors.iter().filter_map(|floor| straight_above(foot, floor));
            let mut points: Vec<_> = above_foot.chain(floors.iter().map(Floor::centroid)).collect();
            points.sort_by(|a, b| (a - foot).norm_squared().total_cmp(&(b - foot).norm_squared()));
            // If the middle is taken, so are its neighbours: the trials spread out over all the rest.
            let stride = points.len().div_ceil(MOST_TRIALS).max(1);
            let mut run = |point| trials.get_or_insert_with(|| Trials::new(self, settings)).run(point);
            points.into_iter().step_by(stride).find_map(&mut run)
        })
    }
}

fn straight_above(point: Vector3<f64>, floor: &Floor) -> Option<Vector3<f64>> {
    let [a, b, c] = floor.corners;
    let weights = Vector3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).cross(&(to - point)).y));
    let weights = weights / weights.sum();
    (weights.min() >= 0.0).then(|| a * weights.x + b * weights.y + c * weights.z)
}
