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
/// The same, in the tree that rays are cast through.
const CLUSTER_TRIANGLES: usize = 16;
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
    /// Of a level's triangles in some order, with up to `most` in a run.
    fn new(level: &Level, triangles: impl Iterator<Item = [[f32; 3]; 3]>, most: usize) -> Self {
        let [low, high] = level.bounds().map(Vec3::from);
        let least_width = (high - low).max_element() / LEAVES_ACROSS;
        let width = |aabb: &Aabb| aabb.extents().max_element();
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut boxes: Vec<Aabb> = Vec::new();
        for (index, [a, b, c]) in triangles.enumerate() {
            let (a, b, c) = (Vec3::from(a), Vec3::from(b), Vec3::from(c));
            let own = Aabb::new(a.min(b).min(c), a.max(b).max(c));
            if let Some((run, around)) = runs.last_mut().zip(boxes.last_mut()) {
                let both = Aabb::new(around.mins.min(own.mins), around.maxs.max(own.maxs));
                let is_close =
                    || width(&both) <= least_width || width(&both) <= RUN_SPREAD * width(around).max(width(&own));
                if run.len() < most && is_close() {
                    (run.end, *around) = (index + 1, both);
                    continue;
                }
            }
            runs.push(index..index + 1);
            boxes.push(own);
        }
        Self { runs, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), boxes }
    }

    fn near<'a>(&'a self, around: &'a Aabb) -> impl Iterator<Item = (Range<usize>, &'a Aabb)> {
        self.tree.intersect_aabb(around).map(|leaf| (self.runs[leaf as usize].clone(), &self.boxes[leaf as usize]))
    }
}

/// The same for triangles that are sorted by place. A file that is sorted by material has runs that span the level,
/// which costs a tile little but a ray much.
#[derive(Clone)]
pub(super) struct Clusters {
    order: Vec<u32>,
    places: Places,
}

impl Clusters {
    fn new(level: &Level) -> Self {
        let [low, high] = level.bounds().map(Vec3::from);
        let per_unit = MORTON_SIDE / (high - low).max_element();
        let key = |(index, [a, ..]): (u64, [[f32; 3]; 3])| morton((Vec3::from(a) - low) * per_unit) << 32 | index;
        let mut keys: Vec<u64> = (0..).zip(level.triangles()).map(key).collect();
        keys.sort_unstable();
        let order: Vec<u32> = keys.iter().map(|&key| key as u32).collect();
        let places = Places::new(level, order.iter().map(|&index| level.triangle(index as usize)), CLUSTER_TRIANGLES);
        Self { order, places }
    }
}

/// A Morton code has ten bits for each axis.
const MORTON_SIDE: f32 = 1023.0;

/// Interleaves the bits of a point's coordinates, so that points which sort together lie together (Morton, 1966).
#[inline]
fn morton(point: Vec3) -> u64 {
    let spread = |along: f32| {
        let halvings = [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)];
        halvings.iter().fold(u64::from(along as u16), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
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
        self.places();
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::new(self, self.triangles(), RUN_TRIANGLES))
    }

    /// The runs of triangles that may meet a box, in no order, each with the box round it.
    pub(crate) fn runs_near<'a>(&'a self, around: &'a Aabb) -> impl Iterator<Item = (Range<usize>, &'a Aabb)> {
        self.places().near(around)
    }

    /// The same for small clusters of triangles that lie together. It has an index of its own.
    pub(crate) fn clusters_near(&self, around: &Aabb) -> Vec<(&[u32], &Aabb)> {
        let Clusters { order, places } = self.clusters.get_or_init(|| Clusters::new(self));
        let leaves = places.tree.intersect_aabb(around).map(|leaf| leaf as usize);
        leaves.map(|leaf| (&order[places.runs[leaf].clone()], &places.boxes[leaf])).collect()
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
