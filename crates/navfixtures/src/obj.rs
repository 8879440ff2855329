//! A level as Wavefront OBJ text.

use std::collections::HashMap;

use crate::{Builder, Point};

/// Coordinates are written to a tenth of a millimetre, which keeps the text short and hides
/// the last bits of each platform's trigonometry.
const STEPS_PER_METRE: f64 = 10_000.0;

impl Builder {
    /// The level as OBJ text, with an `o` line for each object and corners shared within it.
    pub fn obj(&self) -> String {
        let mut text = String::new();
        let mut written = 0;
        for object in self.objects.iter().filter(|object| !object.triangles.is_empty()) {
            text += &format!("o {}\n", object.name);
            let mut numbers = HashMap::new();
            let mut faces = String::new();
            for triangle in &object.triangles {
                let [a, b, c] = triangle.map(|corner| {
                    *numbers.entry(vertex_line(corner)).or_insert_with_key(|line| {
                        text += line;
                        written += 1;
                        written
                    })
                });
                faces += &format!("f {a} {b} {c}\n");
            }
            text += &faces;
        }
        text
    }
}

fn vertex_line(corner: Point) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = corner.map(|value| ((f64::from(value) * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0) as f32);
    format!("v {x} {y} {z}\n")
}
