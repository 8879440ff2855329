//! Finds a level's triangles by place, and its parts by name. Each index is made once, when it is first needed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::compose::Object;
use super::{Level, Node, Part};

/// The most triangles under one leaf of the tree. Fewer leaves make a tree that is quicker to build.
const RUN_TRIANGLES: usize = 48;
/// A triangle starts a new leaf if it would make the leaf this many times as wide as either was.
const RUN_SPREAD: f32 = 8.0;
/// Nor does it if the leaf stays narrower than the level divided by this.
const LEAVES_ACROSS: f32 = 16.0;

/// A bounding volume tree, whose leaves are runs of triangles.
#[derive(Clone)]
pub(super) struct Places {
    runs: Vec<Range<usize>>,
    boxes: Vec<Aabb>,
    tree: Bvh,
}

impl Places {
    fn new(level: &Level) -> Self {
        let [low, high] = level.bounds().map(Vec3::from);
        let least_width = (high - low).max_element() / LEAVES_ACROSS;
        let width = |aabb: &Aabb| aabb.extents().max_element();
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut boxes: Vec<Aabb> = Vec::new();
        for (index, triangle) in level.triangles().enumerate() {
            let [a, b, c] = triangle.map(Vec3::from);
            let own = Aabb::new(a.min(b).min(c), a.max(b).max(c));
            if let Some((run, around)) = runs.last_mut().zip(boxes.last_mut()) {
                let both = Aabb::new(around.mins.min(own.mins), around.maxs.max(own.maxs));
                let is_close =
                    || width(&both) <= least_width || width(&both) <= RUN_SPREAD * width(around).max(width(&own));
                if run.len() < RUN_TRIANGLES && is_close() {
                    (run.end, *around) = (index + 1, both);
                    continue;
                }
            }
            runs.push(index..index + 1);
            boxes.push(own);
        }
        Self { runs, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), boxes }
    }
}

/// For each name, the places of the nodes, objects and parts that have it in any way.
#[derive(Clone, Default)]
pub(super) struct Named(BTreeMap<Arc<str>, [Vec<usize>; 3]>);

const NODES: usize = 0;
const OBJECTS: usize = 1;
const PARTS: usize = 2;

impl Named {
    fn new(level: &Level) -> Self {
        let mut named = Self::default();
        let mut add = |kind: usize, place: usize, name: &str| {
            let places = &mut named.0.entry(name.into()).or_default()[kind];
            if places.last() != Some(&place) {
                places.push(place);
            }
        };
        level.nodes().enumerate().for_each(|(place, node)| add(NODES, place, node.name()));
        level.objects().enumerate().for_each(|(place, object)| add(OBJECTS, place, &object.name));
        for (place, part) in level.parts().enumerate() {
            part.object_names().chain(part.material()).for_each(|name| add(PARTS, place, name));
        }
        named
    }
}

impl Level {
    /// Makes the index by place now, if it is not made yet.
    pub(crate) fn index_places(&self) {
        self.places.get_or_init(|| Places::new(self));
    }

    /// The runs of triangles that may meet a box, in no order, each with the box round it.
    pub(crate) fn runs_near<'a>(&'a self, around: &'a Aabb) -> impl Iterator<Item = (Range<usize>, &'a Aabb)> {
        let Places { runs, boxes, tree } = self.places.get_or_init(|| Places::new(self));
        tree.intersect_aabb(around).map(|leaf| (runs[leaf as usize].clone(), &boxes[leaf as usize]))
    }

    pub(crate) fn nodes_named(&self, name: &str) -> impl Iterator<Item = &Node> {
        self.named(name, NODES).iter().map(|&node| &self.mesh.nodes[node])
    }

    pub(crate) fn objects_named(&self, name: &str) -> impl Iterator<Item = &Object> {
        self.named(name, OBJECTS).iter().map(|&object| &self.objects[object])
    }

    /// The parts whose object, group or material has a name.
    pub(crate) fn parts_named(&self, name: &str) -> impl Iterator<Item = &Part> {
        self.named(name, PARTS).iter().map(|&part| &self.mesh.parts[part])
    }

    fn named(&self, name: &str, kind: usize) -> &[usize] {
        self.named.get_or_init(|| Named::new(self)).0.get(name).map_or(&[], |places| &places[kind])
    }
}
