//! A map as triangles and lines.

use godot::prelude::*;
use navcore::draw::{Canvas, Layer};

use crate::map::NavcoreMap;

#[derive(Default)]
struct Sketch {
    ground: PackedVector3Array,
    outlines: PackedVector3Array,
    jumps: PackedVector3Array,
    drops: PackedVector3Array,
    links: PackedVector3Array,
}

impl Canvas for Sketch {
    fn line(&mut self, layer: Layer, ends: [[f32; 3]; 2]) {
        let lines = match layer {
            Layer::Outline => &mut self.outlines,
            Layer::Jump => &mut self.jumps,
            Layer::Drop => &mut self.drops,
            Layer::CustomPortal => &mut self.links,
            _ => return,
        };
        lines.extend(ends.map(Vector3::from_array));
    }

    fn triangle(&mut self, _: Layer, [a, b, c]: [[f32; 3]; 3]) {
        // Godot's faces go clockwise.
        self.ground.extend([a, c, b].map(Vector3::from_array));
    }
}

#[godot_api(secondary)]
impl NavcoreMap {
    /// Points to draw, in the region's own space. `ground` has triangles. `outlines`, `jumps`, `drops` and `links` have lines.
    #[func]
    fn get_drawing(&self) -> VarDictionary {
        let mut sketch = Sketch::default();
        self.get().draw(&mut sketch);
        vdict! {
            "ground" => &sketch.ground,
            "outlines" => &sketch.outlines,
            "jumps" => &sketch.jumps,
            "drops" => &sketch.drops,
            "links" => &sketch.links,
        }
    }
}
