//! Cuts a face into triangles that cover it and nothing else.

use earcut::Earcut;
use nalgebra::Vector3;

/// Ear clipping takes quadratic time at worst. The largest faces of real files have a few thousand corners.
pub(super) const MAX_CORNERS: usize = 50_000;

/// Triangulates faces, reusing its buffers from one to the next.
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    /// The face's corners, relative to its first.
    ring: Vec<Vector3<f64>>,
    ears: Vec<u32>,
}

impl Triangulator {
    pub(super) fn new() -> Triangulator {
        Triangulator { earcut: Earcut::new(), ring: Vec::new(), ears: Vec::new() }
    }

    /// Appends the triangles of a face, given as three or more valid indices into `vertices`.
    pub(super) fn triangulate(&mut self, face: &[u32], vertices: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
        if let [a, b, c] = *face {
            return triangles.push([a, b, c]);
        }
        let position = |index: u32| Vector3::from(vertices[index as usize]).cast::<f64>();
        self.ring.clear();
        self.ring.extend(face.iter().map(|&index| position(index) - position(face[0])));

        let fan_normals = || self.ring[1..].windows(2).map(|edge| edge[0].cross(&edge[1]));
        let normal: Vector3<f64> = fan_normals().sum();
        // A fan is right exactly when none of its triangles is turned over.
        if fan_normals().all(|fan_normal| fan_normal.dot(&normal) >= 0.0) {
            return triangles.extend(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
        }

        let facing = normal.iamax();
        let flattened = self.ring.iter().map(|corner| [corner[(facing + 1) % 3], corner[(facing + 2) % 3]]);
        self.earcut.earcut(flattened, &[], &mut self.ears);
        triangles.extend(self.ears.as_chunks::<3>().0.iter().map(|ear| ear.map(|corner| face[corner as usize])));
    }
}
