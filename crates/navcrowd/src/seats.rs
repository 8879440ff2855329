//! Keeps each custom portal to its capacity.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use navcore::Portal;
use navcore::format::crc32;
use navcore::geometry::{between, distance};

/// Stands for a custom portal whichever way it is crossed, and on the map of any body. Ids would not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vehicle {
    /// A hash of its name, which links that a game has added may share.
    name: u32,
    middle: [f32; 3],
}

navcore::saved!(Vehicle { name, middle });

#[derive(Clone, Debug, Default)]
pub(crate) struct Seats {
    pub capacities: BTreeMap<String, u32>,
    pub taken: Vec<(Vehicle, u32)>,
}

impl Vehicle {
    /// `None` for a jump or a drop, which any number may take at once.
    pub(crate) fn of(portal: &Portal<'_>) -> Option<Self> {
        Some(Self {
            name: crc32(0, portal.name()?.as_bytes()),
            middle: between(portal.ends()[0], portal.far_ends()[0], 0.5),
        })
    }
}

impl Seats {
    pub(crate) fn capacity(&self, name: &str) -> u32 {
        self.capacities.get(name).map_or(1, |&capacity| capacity.max(1))
    }

    /// The least seat that is free. Two vehicles of one name are the same if they are within `near` of each other.
    pub(crate) fn free(&self, name: &str, vehicle: Vehicle, near: f32) -> Option<u32> {
        let is_same = |other: &Vehicle| other.name == vehicle.name && distance(other.middle, vehicle.middle) <= near;
        let riders = self.taken.iter().filter(|(other, _)| is_same(other)).map(|&(_, seat)| seat);
        if riders.clone().count() >= self.capacity(name) as usize {
            return None;
        }
        (0..).find(|&seat| riders.clone().all(|taken| taken != seat))
    }
}
