//! Writes a running state as bytes, and reads it back to the bit: little-endian fields in order, with no padding.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;

use super::{with_checksum, without_checksum};
use crate::geometry::{Frame, LocalPoint, Span, Up, Vec2};
use crate::{ChunkId, LoadError};

/// Names the layout of all machinery. It changes with each release, and with any private field that is saved.
pub const MACHINERY: &str = "0.1.0/7";

/// The bytes of a save: a magic number, a checksum of the rest, a version, and then two parts.
///
/// The `record` is what the game has done and ordered, and every later version reads it. The `machinery` is the private
/// state by which play goes on bit for bit. A version that did not write it drops it.
pub(crate) fn seal(magic: [u8; 4], version: u32, record: Vec<u8>, machinery: Vec<u8>) -> Vec<u8> {
    let mut rest = Vec::new();
    (version, record, String::from(MACHINERY)).save(&mut rest);
    rest.extend(machinery);
    with_checksum(magic, &rest)
}

/// The two parts of a save. The machinery is `None` if another version wrote it.
pub(crate) fn unseal(magic: [u8; 4], version: u32, bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), LoadError> {
    let input = &mut without_checksum(magic, bytes).map_err(LoadError::Damaged)?;
    if u32::load(input).is_some_and(|own| own > version) {
        return Err(LoadError::TooNew);
    }
    let record = usize::load(input).and_then(|length| input.split_off(..length));
    let (record, layout) = record.zip(String::load(input)).ok_or(LoadError::Damaged("the length"))?;
    Ok((record, (layout == MACHINERY).then_some(*input)))
}

pub trait Saved: Sized {
    fn save(&self, out: &mut Vec<u8>);

    /// Takes a value from the front of `input`. `None` if what is there is not one.
    fn load(input: &mut &[u8]) -> Option<Self>;
}

/// Implements [`Saved`] for a struct by its fields, or for an enum by the order of its variants. With `..`, the fields
/// that are not listed are not saved, and load as their defaults. With `if`, a struct loads only if it passes that test.
#[doc(hidden)]
#[macro_export]
macro_rules! saved {
    ($name:ident $(<$item:ident>)? { $($field:ident),* $(,)? }) => { $crate::saved!(@fields $name $(<$item>)? { $($field)* }); };
    ($name:ident { $($field:ident),* } if $is_sound:path) => { $crate::saved!(@fields $name { $($field)* } if [$is_sound]); };
    ($name:ident { $($field:ident,)* .. }) => { $crate::saved!(@fields $name { $($field)* } ..Self::default()); };
    (@fields $name:ident $(<$item:ident>)? { $($field:ident)* } $(if [$is_sound:path])? $(..$rest:expr)?) => {
        impl $(<$item: $crate::format::Saved>)? $crate::format::Saved for $name $(<$item>)? {
            fn save(&self, out: &mut alloc::vec::Vec<u8>) {
                $($crate::format::Saved::save(&self.$field, out);)*
            }

            fn load(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::format::Saved::load(input)?,)* $(..$rest)? })$(.filter($is_sound))?
            }
        }
    };
    ($name:ident($field:ident)) => {
        impl $crate::format::Saved for $name {
            fn save(&self, out: &mut alloc::vec::Vec<u8>) {
                let Self($field) = self;
                $crate::format::Saved::save($field, out);
            }

            fn load(input: &mut &[u8]) -> Option<Self> {
                $crate::format::Saved::load(input).map(Self)
            }
        }
    };
    (enum $name:ident { $($variant:ident),* $(,)? }) => {
        impl $crate::format::Saved for $name {
            fn save(&self, out: &mut alloc::vec::Vec<u8>) {
                // The match is there so that a new variant cannot be forgotten.
                let ($(Self::$variant)|*) = self;
                out.push([$(Self::$variant),*].iter().take_while(|other| *other != self).count() as u8);
            }

            fn load(input: &mut &[u8]) -> Option<Self> {
                [$(Self::$variant),*].get(usize::from(<u8 as $crate::format::Saved>::load(input)?)).copied()
            }
        }
    };
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Saved for $number {
            fn save(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn load(input: &mut &[u8]) -> Option<Self> {
                let (bytes, rest) = input.split_first_chunk()?;
                *input = rest;
                // Only NaN differs from itself, and no state holds one.
                Some(Self::from_le_bytes(*bytes)).filter(|number| number.partial_cmp(number).is_some())
            }
        }
    )*};
}
numbers!(u8, u16, i16, u32, i32, u64, f32, f64);

saved!(ChunkId { x, z });
saved!(Vec2 { x, z });
saved!(Span { from, to });
saved!(LocalPoint { at, height });
saved!(Frame { up, origin });
saved!(
    enum Up {
        Y,
        Z,
        NegY,
    }
);

impl Saved for usize {
    fn save(&self, out: &mut Vec<u8>) {
        (*self as u32).save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        u32::load(input)?.try_into().ok()
    }
}

impl Saved for bool {
    fn save(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        [false, true].get(usize::from(u8::load(input)?)).copied()
    }
}

impl<T: Saved> Saved for Option<T> {
    fn save(&self, out: &mut Vec<u8>) {
        self.is_some().save(out);
        self.iter().for_each(|value| value.save(out));
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        if bool::load(input)? { T::load(input).map(Some) } else { Some(None) }
    }
}

impl<T: Saved> Saved for Box<T> {
    fn save(&self, out: &mut Vec<u8>) {
        T::save(self, out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        T::load(input).map(Box::new)
    }
}

macro_rules! lists {
    ($($list:ident $(+ $bound:ident)?),*) => {$(
        impl<T: Saved $(+ $bound)?> Saved for $list<T> {
            fn save(&self, out: &mut Vec<u8>) {
                self.len().save(out);
                self.iter().for_each(|item| item.save(out));
            }

            /// Memory is taken as items are read, so a false length costs none.
            fn load(input: &mut &[u8]) -> Option<Self> {
                (0..usize::load(input)?).map(|_| T::load(input)).collect()
            }
        }
    )*};
}
lists!(Vec, VecDeque, BTreeSet + Ord);

impl<K: Saved + Ord, V: Saved> Saved for BTreeMap<K, V> {
    fn save(&self, out: &mut Vec<u8>) {
        self.len().save(out);
        for (key, value) in self {
            key.save(out);
            value.save(out);
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        (0..usize::load(input)?).map(|_| Saved::load(input)).collect::<Option<Vec<(K, V)>>>().map(Self::from_iter)
    }
}

impl Saved for String {
    fn save(&self, out: &mut Vec<u8>) {
        self.as_bytes().to_vec().save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::load(input)?).ok()
    }
}

impl<T: Saved + Copy, const N: usize> Saved for [T; N] {
    fn save(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.save(out));
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        let mut items = [T::load(input)?; N];
        for item in items.iter_mut().skip(1) {
            *item = T::load(input)?;
        }
        Some(items)
    }
}

macro_rules! tuples {
    ($(($($item:ident $place:tt),*))*) => {$(
        impl<$($item: Saved),*> Saved for ($($item,)*) {
            fn save(&self, out: &mut Vec<u8>) {
                $(self.$place.save(out);)*
            }

            fn load(input: &mut &[u8]) -> Option<Self> {
                Some(($($item::load(input)?,)*))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
