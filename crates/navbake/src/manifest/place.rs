//! A point, or the name of something in the level.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::schema::Point;
use crate::{BakeError, Level, Settings};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Place {
    Point([f32; 3]),
    Name(String),
}

impl Place {
    pub(super) fn point(&self, level: &Level, settings: &Settings) -> Result<[f32; 3], BakeError> {
        match self {
            Place::Point(point) => Ok(*point),
            Place::Name(name) => level.locate(name, settings),
        }
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        matches!(self, Place::Name(own) if own == name)
    }
}

// An untagged enum would hide what is wrong with a point.
impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
        deserializer.deserialize_any(PlaceVisitor)
    }
}

struct PlaceVisitor;

impl<'de> Visitor<'de> for PlaceVisitor {
    type Value = Place;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a point such as [2, 0, 3], or the name of a node or object")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Place, E> {
        Ok(Place::Name(name.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Place, A::Error> {
        Point::deserialize(SeqAccessDeserializer::new(numbers)).map(|point| Place::Point(point.0))
    }
}
