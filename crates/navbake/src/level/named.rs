//! Finds a level's parts by name. The index is made once, when it is first needed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compose::Object;
use super::{Level, Node, Part};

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
