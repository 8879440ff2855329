//! Memory that is given back and used again, so that changes which come and go allocate nothing.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

use crate::format::Saved;

/// Items that keep their numbers.
#[derive(Clone, Debug)]
pub(super) struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

crate::saved!(Slab<T> { items, free });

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

    /// The numbers of those.
    pub(super) fn free(&self) -> &[u32] {
        &self.free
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

crate::saved!(Run { start, length });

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

impl Saved for Runs {
    fn save(&self, out: &mut Vec<u8>) {
        (self.free.to_vec(), self.end).save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        Some(Self { free: Vec::load(input)?.try_into().ok()?, end: Saved::load(input)? })
    }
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

/// Many short lists in one buffer, each known by a number. One that has never been set is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists<T> {
    lists: Vec<Run>,
    items: Vec<T>,
    runs: Runs,
}

crate::saved!(Lists<T> { lists, items, runs });

impl<T: Copy + Default> Lists<T> {
    /// Makes room to know some lists, so that it need not be made when one is first used.
    pub(super) fn reserve(&mut self, lists: usize) {
        if self.lists.len() < lists {
            self.lists.resize(lists, Run::default());
        }
    }

    #[inline]
    pub(super) fn get(&self, list: u32) -> &[T] {
        self.lists.get(list as usize).map_or(&[], |run| &self.items[run.range()])
    }

    pub(super) fn set(&mut self, list: u32, items: &[T]) {
        let (_, new) = self.exchange(list, items.len());
        self.items[new.range()].copy_from_slice(items);
    }

    pub(super) fn clear(&mut self, list: u32) {
        if let Some(run) = self.lists.get_mut(list as usize) {
            self.runs.release(run);
        }
    }

    pub(super) fn push(&mut self, list: u32, item: T) {
        let run = self.resize(list, self.get(list).len() + 1);
        self.items[run.range().end - 1] = item;
    }

    /// Takes out each item that equals one, and keeps the others in order.
    pub(super) fn remove(&mut self, list: u32, item: T)
    where
        T: PartialEq,
    {
        let Some(run) = self.lists.get(list as usize) else { return };
        let items = &mut self.items[run.range()];
        let mut kept = 0;
        for index in 0..items.len() {
            items[kept] = items[index];
            kept += usize::from(items[index] != item);
        }
        self.resize(list, kept);
    }

    fn resize(&mut self, list: u32, length: usize) -> Run {
        let (old, new) = self.exchange(list, length);
        if new.start != old.start {
            let kept = Run { length: new.length.min(old.length), ..old };
            self.items.copy_within(kept.range(), new.start as usize);
        }
        new
    }

    /// Gives a list a run of some length. Returns the one that it had, and the new one.
    #[inline]
    fn exchange(&mut self, list: u32, length: usize) -> (Run, Run) {
        self.reserve(list as usize + 1);
        let old = self.lists[list as usize];
        let new = self.runs.exchange(old, length);
        self.lists[list as usize] = new;
        self.items.resize(self.runs.end as usize, T::default());
        (old, new)
    }
}

/// Numbers that are waiting for some work. Each waits once, however often it is added.
#[derive(Clone, Debug, Default)]
pub(super) struct WorkList {
    numbers: Vec<u32>,
    is_listed: Vec<bool>,
}

impl WorkList {
    #[inline]
    pub(super) fn add(&mut self, number: u32) {
        if self.is_listed.len() <= number as usize {
            self.is_listed.resize(number as usize + 1, false);
        }
        if !core::mem::replace(&mut self.is_listed[number as usize], true) {
            self.numbers.push(number);
        }
    }

    /// Moves them all to `numbers`, in rising order.
    pub(super) fn drain_into(&mut self, numbers: &mut Vec<u32>) {
        numbers.clear();
        numbers.append(&mut self.numbers);
        numbers.sort_unstable();
        for &number in &*numbers {
            self.is_listed[number as usize] = false;
        }
    }
}
