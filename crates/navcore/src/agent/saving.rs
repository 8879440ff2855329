//! Saves and loads a game's units, in the two parts of [every save](crate::format::seal).

use alloc::vec::Vec;

use super::Profile;
use crate::format::{Saved, seal, unseal};
use crate::{ChangeId, LoadError};

const MAGIC: [u8; 4] = *b"UNT\x1a";
/// It rises only with a change to the layout of a record. `fixtures/golden` holds each version to its layout.
const VERSION: u32 = 1;

/// The units of a saved game as bytes: any tuple, list or option of [`Planner`](crate::Planner)s,
/// [`Walker`](crate::behaviour::Walker)s, [`Character`](crate::Character)s, [behaviours](crate::behaviour), crowds and
/// [`ChangeId`]s.
///
/// ```no_run
/// use navcore::behaviour::Walker;
/// use navcore::{Filter, PathBuilder, Planner, Profile, load_units, save_units};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = navcore::Map::open("baked/keep.human.nav")?;
/// let (planner, guards) = (Planner::new(), vec![Walker::new(&map, [2.0, 0.0, 3.0], 1.5, PathBuilder::new())?]);
/// let bytes = save_units((&planner, &guards));
/// let (planner, guards): (Planner, Vec<Walker>) = load_units(&bytes, &[Profile::new(&map, &Filter::new())])?;
/// # Ok(()) }
/// ```
pub fn save_units(units: impl SaveUnits) -> Vec<u8> {
    let mut writer = UnitWriter { records: Vec::new(), machinery: Vec::new() };
    units.write(&mut writer);
    seal(MAGIC, VERSION, writer.records, writer.machinery)
}

/// The units that [`save_units`] was given, as the same types in the same order. The `profiles` have the maps, filters and
/// path builders that they use, which are the game's to keep.
///
/// In the version of this crate that saved them, and on the maps that [`LiveMaps::restore`](crate::LiveMaps::restore)
/// gives, they go on bit for bit. Otherwise each keeps its place, settings and order, and plans again. Fails if the bytes
/// are damaged, are from a later version or hold other types, or if no profile has a unit's map.
pub fn load_units<T: LoadUnits>(bytes: &[u8], profiles: &[Profile<'_>]) -> Result<T, LoadError> {
    let (records, machinery) = unseal(MAGIC, VERSION, bytes)?;
    let mut reader = UnitReader { records, machinery };
    let units = T::read(&mut reader, profiles)?;
    if reader.records.is_empty() { Ok(units) } else { Err(LoadError::OtherTypes) }
}

/// What [`save_units`] takes.
pub trait SaveUnits {
    /// Adds it to a save.
    fn write(&self, to: &mut UnitWriter);
}

/// What [`load_units`] gives.
pub trait LoadUnits: Sized {
    /// Takes the next thing from a save.
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError>;
}

/// A save that is being written.
#[derive(Debug)]
pub struct UnitWriter {
    records: Vec<u8>,
    machinery: Vec<u8>,
}

/// A save that is being read.
#[derive(Debug)]
pub struct UnitReader<'a> {
    records: &'a [u8],
    machinery: Option<&'a [u8]>,
}

impl UnitWriter {
    /// Adds a thing whose type has a four-letter `tag`. Every later version gets its `record`, and only this one its
    /// `machinery`. A game can save a type of its own in this way.
    pub fn add(&mut self, tag: [u8; 4], record: impl FnOnce(&mut Vec<u8>), machinery: impl FnOnce(&mut Vec<u8>)) {
        fn add_part(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
            let mut part = Vec::new();
            write(&mut part);
            part.save(out);
        }
        tag.save(&mut self.records);
        add_part(&mut self.records, record);
        add_part(&mut self.machinery, machinery);
    }
}

impl<'a> UnitReader<'a> {
    /// The record of the next thing, and its machinery if this version saved it. Fails if it has another tag.
    pub fn take(&mut self, tag: [u8; 4]) -> Result<(&'a [u8], Option<&'a [u8]>), LoadError> {
        let part = |input: &mut &'a [u8]| {
            let length = usize::load(input);
            length.and_then(|length| input.split_off(..length)).ok_or(LoadError::Damaged("a length"))
        };
        if Saved::load(&mut self.records) != Some(tag) {
            return Err(LoadError::OtherTypes);
        }
        Ok((part(&mut self.records)?, self.machinery.as_mut().map(part).transpose()?))
    }
}

/// Implements both traits for a type that is all record, given its tag and a test of a loaded one.
macro_rules! saved_as_a_record {
    ($name:ident, $tag:literal, $is_sound:expr) => {
        impl $crate::SaveUnits for $name {
            fn write(&self, to: &mut $crate::UnitWriter) {
                to.add(*$tag, |out| $crate::format::Saved::save(self, out), |_| ());
            }
        }

        impl $crate::LoadUnits for $name {
            fn read(from: &mut $crate::UnitReader<'_>, _: &[$crate::Profile<'_>]) -> Result<Self, $crate::LoadError> {
                let loaded = $crate::format::Saved::load(&mut from.take(*$tag)?.0);
                loaded.filter($is_sound).ok_or($crate::LoadError::Damaged(concat!("a ", stringify!($name))))
            }
        }
    };
}
pub(crate) use saved_as_a_record;

saved_as_a_record!(ChangeId, b"CHNG", |_| true);

impl<T: SaveUnits + ?Sized> SaveUnits for &T {
    fn write(&self, to: &mut UnitWriter) {
        T::write(self, to);
    }
}

impl<T: SaveUnits> SaveUnits for [T] {
    fn write(&self, to: &mut UnitWriter) {
        to.add(*b"LIST", |out| self.len().save(out), |_| ());
        self.iter().for_each(|item| item.write(to));
    }
}

impl<T: SaveUnits> SaveUnits for Vec<T> {
    fn write(&self, to: &mut UnitWriter) {
        self.as_slice().write(to);
    }
}

impl<T: LoadUnits> LoadUnits for Vec<T> {
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        let count = usize::load(&mut from.take(*b"LIST")?.0).ok_or(LoadError::Damaged("a list"))?;
        (0..count).map(|_| T::read(from, profiles)).collect()
    }
}

impl<T: SaveUnits> SaveUnits for Option<T> {
    fn write(&self, to: &mut UnitWriter) {
        self.as_slice().write(to);
    }
}

impl<T: LoadUnits> LoadUnits for Option<T> {
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        let mut items = Vec::read(from, profiles)?;
        if items.len() > 1 { Err(LoadError::OtherTypes) } else { Ok(items.pop()) }
    }
}

macro_rules! tuples {
    ($(($($item:ident $place:tt),*))*) => {$(
        impl<$($item: SaveUnits),*> SaveUnits for ($($item,)*) {
            fn write(&self, to: &mut UnitWriter) {
                $(self.$place.write(to);)*
            }
        }

        impl<$($item: LoadUnits),*> LoadUnits for ($($item,)*) {
            fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
                Ok(($($item::read(from, profiles)?,)*))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));
