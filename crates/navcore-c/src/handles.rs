//! The objects that ids stand for. An id holds its object's kind, its slot, and how often that slot has been used.
//!
//! A slot is never freed or moved, so an id is looked up without a lock that threads would contend for. No call waits for
//! an object, since a callback would then wait for itself.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use crate::error::{Code, Outcome};

const SLOT_BITS: u32 = 24;
const KIND_SHIFT: u32 = 56;
/// Each page of slots is twice as long as the one before.
const PAGES: usize = SLOT_BITS as usize + 1;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Map = 1,
    Filter,
    Search,
    Path,
    Crowd,
    Behaviour,
    Bytes,
    Change,
    Unit,
    Steering,
}

impl Kind {
    /// An id of this kind. `rest` must fit in 56 bits.
    pub(crate) fn id(self, rest: u64) -> u64 {
        (self as u64) << KIND_SHIFT | rest
    }

    pub(crate) fn has(self, id: u64) -> bool {
        id >> KIND_SHIFT == self as u64
    }
}

pub(crate) struct Table<T> {
    kind: Kind,
    pages: [OnceLock<Box<[Slot<T>]>>; PAGES],
    /// How many slots have been used, and the last id of each that is free again.
    spare: Mutex<(u64, Vec<u64>)>,
}

struct Slot<T> {
    /// Zero while it is free. It changes only under the write lock.
    id: AtomicU64,
    object: RwLock<Option<Box<T>>>,
}

pub(crate) struct Ref<'t, T>(RwLockReadGuard<'t, Option<Box<T>>>);
pub(crate) struct Mut<'t, T>(RwLockWriteGuard<'t, Option<Box<T>>>);

impl<T> Table<T> {
    pub(crate) const fn new(kind: Kind) -> Self {
        Self { kind, pages: [const { OnceLock::new() }; PAGES], spare: Mutex::new((0, Vec::new())) }
    }

    pub(crate) fn add(&self, object: T) -> Outcome<u64> {
        let (used, free) = &mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let id = match free.pop() {
            Some(last) => self.kind.id((last + (1 << SLOT_BITS)) & ((1 << KIND_SHIFT) - 1)),
            None if *used == 1 << SLOT_BITS => {
                return Err(Code::BadInput.because(format_args!("there can be only {used} objects of one kind")));
            }
            None => self.kind.id(std::mem::replace(used, *used + 1)),
        };
        let (page, place) = position(id);
        let empty = |_| Slot { id: AtomicU64::new(0), object: RwLock::new(None) };
        let slot = &self.pages[page].get_or_init(|| (0..1 << page).map(empty).collect())[place];
        let mut held = slot.object.write().unwrap_or_else(PoisonError::into_inner);
        *held = Some(Box::new(object));
        slot.id.store(id, Ordering::Relaxed);
        Ok(id)
    }

    pub(crate) fn remove(&self, id: u64) -> Outcome {
        let mut held = self.write(id)?;
        self.slot(id)?.id.store(0, Ordering::Relaxed);
        *held.0 = None;
        drop(held);
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).1.push(id);
        Ok(())
    }

    #[inline]
    pub(crate) fn read(&self, id: u64) -> Outcome<Ref<'_, T>> {
        self.hold(id, RwLock::try_read).map(Ref)
    }

    #[inline]
    pub(crate) fn write(&self, id: u64) -> Outcome<Mut<'_, T>> {
        self.hold(id, RwLock::try_write).map(Mut)
    }

    #[inline]
    fn hold<'t, G>(&'t self, id: u64, lock: impl FnOnce(&'t RwLock<Option<Box<T>>>) -> TryLockResult<G>) -> Outcome<G> {
        let slot = self.slot(id)?;
        let held = match lock(&slot.object) {
            Ok(held) => held,
            Err(TryLockError::Poisoned(held)) => held.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(Code::Busy.because(format_args!("the {:?} is in use by another call", self.kind)));
            }
        };
        // It may have been destroyed just before the lock was taken.
        if slot.id.load(Ordering::Relaxed) == id { Ok(held) } else { Err(self.bad_handle(id)) }
    }

    #[inline]
    fn slot(&self, id: u64) -> Outcome<&Slot<T>> {
        let (page, place) = position(id);
        let slot = self.pages[page].get().map(|slots| &slots[place]);
        slot.filter(|slot| id != 0 && slot.id.load(Ordering::Relaxed) == id).ok_or_else(|| self.bad_handle(id))
    }

    #[cold]
    fn bad_handle(&self, id: u64) -> Code {
        let fault = match id {
            0 => "is zero",
            _ if self.kind.has(id) => "is of one that has been destroyed",
            _ => "is of something else",
        };
        Code::BadHandle.because(format_args!("the {:?} id {fault}", self.kind))
    }
}

/// An id's page, and its place in that.
#[inline]
fn position(id: u64) -> (usize, usize) {
    let number = (id & ((1 << SLOT_BITS) - 1)) as usize + 1;
    let page = number.ilog2() as usize;
    (page, number - (1 << page))
}

const HELD: &str = "a slot with an id has an object";

impl<T> Deref for Ref<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect(HELD)
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect(HELD)
    }
}

impl<T> DerefMut for Mut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect(HELD)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_good_only_for_its_own_object_while_that_lasts() {
        let (maps, paths) = (Table::new(Kind::Map), Table::new(Kind::Path));
        let ids: Vec<u64> = (0..100).map(|number| maps.add(number).unwrap()).collect();
        assert!(ids.iter().zip(0..).all(|(&id, number)| *maps.read(id).unwrap() == number));
        maps.remove(ids[7]).unwrap();
        let again = maps.add(700).unwrap();
        assert_eq!((position(again), *maps.read(again).unwrap()), (position(ids[7]), 700));
        for id in [0, ids[7], paths.add(0).unwrap(), u64::MAX] {
            assert_eq!([maps.read(id).err(), maps.remove(id).err()], [Some(Code::BadHandle); 2]);
        }
    }

    #[test]
    fn an_object_that_is_being_read_can_be_read_again_but_not_changed() {
        let maps = Table::new(Kind::Map);
        let id = maps.add(1).unwrap();
        let _held = maps.read(id).unwrap();
        assert!(maps.read(id).is_ok());
        assert_eq!([maps.write(id).err(), maps.remove(id).err()], [Some(Code::Busy); 2]);
    }
}
