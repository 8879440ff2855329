//! Finds the edges that two floors share exactly. In a tidy mesh that is nearly all of them, and none is a brink.

use rapier3d::parry::math::Vec3;

use super::facet::Facet;

/// A hash set of the floors' edges, each from its start to its end. An edge is known by a 64-bit hash alone.
pub(super) struct SharedEdges {
    /// Open addressing, at most half full. Zero is an empty slot.
    slots: Vec<u64>,
}

impl SharedEdges {
    pub(super) fn new(facets: &[Facet]) -> Self {
        let floors = || facets.iter().filter(|facet| facet.is_floor);
        let mut edges = Self { slots: vec![0; (6 * floors().count() + 1).next_power_of_two()] };
        for floor in floors() {
            let [a, b, c] = corner_hashes(floor);
            for key in [edge_hash(a, b), edge_hash(b, c), edge_hash(c, a)] {
                let slot = edges.slot(key);
                edges.slots[slot] = key;
            }
        }
        edges
    }

    /// For each edge of a floor, whether another floor has it too, and lies on its other side.
    pub(super) fn of(&self, floor: &Facet) -> [bool; 3] {
        let [a, b, c] = corner_hashes(floor);
        [edge_hash(b, a), edge_hash(c, b), edge_hash(a, c)].map(|key| self.slots[self.slot(key)] == key)
    }

    /// Where a key is, or would go.
    #[inline]
    fn slot(&self, key: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = (key >> 32) as usize & mask;
        while self.slots[slot] != key && self.slots[slot] != 0 {
            slot = (slot + 1) & mask;
        }
        slot
    }
}

/// Multiplies, and folds the product's halves together. The constants are arbitrary.
#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xBF58_476D_1CE4_E5B9);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn corner_hashes(floor: &Facet) -> [u64; 3] {
    let [a, b, c] = floor.corners.to_array();
    [corner_hash(a), corner_hash(b), corner_hash(c)]
}

#[inline]
fn corner_hash(corner: Vec3) -> u64 {
    // Adding zero makes the two zeros one.
    let bits = |along: f32| u64::from((along + 0.0).to_bits());
    mix(bits(corner.x) << 32 | bits(corner.z), bits(corner.y))
}

#[inline]
fn edge_hash(from: u64, to: u64) -> u64 {
    mix(from, to) | 1
}
