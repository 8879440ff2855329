//! Memory that is given back and used again, so that changes which come and go allocate nothing.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

/// Items that keep their numbers.
#[derive(Clone, Debug)]
pub(super) struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T> Slab<T> {
    pub(super) fn new(items: Vec<T>) -> Self {
        Self { items, free: Vec::new() }
    }

    pub(super) fn add(&mut self, item: T) -> u32 {
        if let Some(index) = self.free.pop() {
            self.items[index as usize] = item;
            return index;
        }
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    /// The item can still be read until another takes its number.
    pub(super) fn remove(&mut self, index: u32) {
        self.free.push(index);
    }

    pub(super) fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)
    }

    /// With the items that have been removed.
    pub(super) fn slots(&self) -> &[T] {
        &self.items
    }

    pub(super) fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;
    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}

/// Some consecutive places. It has room for the next power of two, and an empty one has none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub start: u32,
    pub length: u32,
}

impl Run {
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

/// Hands out runs of a table, and keeps those that come back by their room.
#[derive(Clone, Debug, Default)]
pub(super) struct Runs {
    free: [Vec<u32>; u32::BITS as usize],
    end: u32,
}

impl Runs {
    /// For a table whose first rows are taken.
    pub(super) fn after(rows: usize) -> Self {
        Self { end: rows as u32, ..Self::default() }
    }

    /// Gives one run back, and takes another. It is the same if it has the right room.
    pub(super) fn exchange(&mut self, old: Run, length: usize) -> Run {
        let length = length as u32;
        let class = |length: u32| (length > 0).then(|| length.next_power_of_two().trailing_zeros() as usize);
        if class(old.length) == class(length) {
            return Run { length, ..old };
        }
        if let Some(class) = class(old.length) {
            self.free[class].push(old.start);
        }
        let Some(class) = class(length) else { return Run::default() };
        let start = self.free[class].pop().unwrap_or_else(|| {
            self.end += 1 << class;
            self.end - (1 << class)
        });
        Run { start, length }
    }

    pub(super) fn release(&mut self, run: &mut Run) {
        *run = self.exchange(*run, 0);
    }
}

/// Many short lists in one buffer.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    runs: Runs,
}

impl<T: Copy + Default> Lists<T> {
    #[inline]
    pub(super) fn get(&self, list: Run) -> &[T] {
        &self.items[list.range()]
    }

    pub(super) fn set(&mut self, list: &mut Run, items: &[T]) {
        *list = self.exchange(*list, items.len());
        self.items[list.range()].copy_from_slice(items);
    }

    pub(super) fn release(&mut self, list: &mut Run) {
        self.runs.release(list);
    }

    pub(super) fn push(&mut self, list: &mut Run, item: T) {
        self.resize(list, list.length + 1);
        self.items[list.range().end - 1] = item;
    }

    /// Takes out each item that equals one, and keeps the others in order. Returns whether there was any.
    pub(super) fn remove(&mut self, list: &mut Run, item: T) -> bool
    where
        T: PartialEq,
    {
        let items = &mut self.items[list.range()];
        let mut kept = 0;
        for index in 0..items.len() {
            items[kept] = items[index];
            kept += usize::from(items[index] != item);
        }
        let has_any = kept < items.len();
        self.resize(list, kept as u32);
        has_any
    }

    fn resize(&mut self, list: &mut Run, length: u32) {
        let old = *list;
        *list = self.exchange(old, length as usize);
        if list.start != old.start {
            self.items.copy_within(Run { length: length.min(old.length), ..old }.range(), list.start as usize);
        }
    }

    fn exchange(&mut self, old: Run, length: usize) -> Run {
        let new = self.runs.exchange(old, length);
        self.items.resize(self.runs.end as usize, T::default());
        new
    }
}

/// Mixes a word into a hash, with SplitMix64's constants (Steele, Lea and Flood, 2014).
///
/// The hash is stirred first, since a handle's serial is itself an earlier hash, and must not cancel it.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let stirred = hash.wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0x94D0_49BB_1331_11EB).rotate_left(31);
    let bits = (stirred ^ word).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits ^ (bits >> 29)
}
