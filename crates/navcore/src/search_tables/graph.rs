//! A plain copy of a map's sectors and portals. Tables are built from this, so the map is free meanwhile.

use alloc::vec::Vec;

use crate::geometry::{Span, Vec2};

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    /// One for each sector id, with `None` for an id that is not ground.
    pub sectors: Vec<Option<GraphSector>>,
    pub portals: Vec<GraphPortal>,
    pub agent_height: f32,
    /// The distance across the whole map.
    pub diagonal: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GraphSector {
    /// Its least and greatest corner, as seen from above.
    pub bounds: [Vec2; 2],
    /// No part of it is below the first or above the second.
    pub heights: [f32; 2],
    /// Whether it is level and fills its bounds.
    pub is_flat_box: bool,
    pub island: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GraphPortal {
    pub id: u32,
    pub sectors: [u32; 2],
    /// Where it is in each of those sectors. Leaving the first, a border starts on the right.
    pub spans: [Span; 2],
    /// `None` for a border.
    pub leap_cost: Option<f32>,
}

impl GraphPortal {
    /// How many points it gets, if they are to be at most `spacing` apart.
    pub(super) fn point_count(&self, spacing: f32) -> u32 {
        /// Even a damaged file cannot ask for more.
        const MOST: u32 = 64;
        ((self.spans[0].vector().length() / spacing) as u32).min(MOST - 1) + 1
    }
}

/// Many lists in one buffer, one for each sector or cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

crate::saved!(Lists<T> { starts, items });

impl<T: Copy + Default> Lists<T> {
    /// Puts each item in the list whose number comes with it. Items keep their order.
    pub(super) fn new(count: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = alloc::vec![0; count + 2];
        items.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        (1..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut sorted = alloc::vec![T::default(); starts[count + 1] as usize];
        items.for_each(|(list, item)| {
            let next = &mut starts[list as usize + 1];
            sorted[*next as usize] = item;
            *next += 1;
        });
        Self { starts, items: sorted }
    }

    #[inline(always)]
    pub(super) fn get(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }

    pub(super) fn byte_len(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.items[..])
    }
}
