//! Values as they are typed on the command line and printed back.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use navcore::{Map, Up};
use serde::Serialize;

use crate::failure::Failure;

pub(crate) type Point = [f32; 3];

/// Parses exactly `N` finite numbers.
pub(crate) fn numbers<'a, const N: usize>(words: impl Iterator<Item = &'a str>) -> Result<[f32; N], String> {
    let number = |word: &str| {
        let finite = word.trim().parse().ok().filter(|number: &f32| number.is_finite());
        finite.ok_or_else(|| format!("{word:?} is not a finite number"))
    };
    let numbers: Vec<f32> = words.map(number).collect::<Result<_, _>>()?;
    <[f32; N]>::try_from(numbers).map_err(|numbers| format!("expected {N} numbers, found {}", numbers.len()))
}

pub(crate) fn comma_separated<const N: usize>(text: &str) -> Result<[f32; N], String> {
    numbers(text.split(','))
}

pub(crate) fn corners(text: &str) -> Result<[Point; 2], String> {
    comma_separated(text).map(|[a, b, c, x, y, z]| [[a, b, c], [x, y, z]])
}

pub(crate) fn up_axis(text: &str) -> Result<Up, &'static str> {
    text.parse().map_err(|_| "expected y, z or -y")
}

pub(crate) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A whole map or a chunk.
pub(crate) fn open_map(file: &Path) -> Result<Map<'static>, Failure> {
    let map = open_map_or_overview(file)?;
    if map.sectors().len() == 0 {
        return Err(Failure::in_file(
            file,
            "this is an overview or an empty chunk, which has no ground\n  give a chunk that has some, or the whole map",
        ));
    }
    Ok(map)
}

pub(crate) fn open_map_or_overview(file: &Path) -> Result<Map<'static>, Failure> {
    Map::open(file).map_err(|error| match error {
        navcore::OpenError::Io { cause, .. } => Failure::in_file(file, cause),
        error => Failure::in_file(file, error),
    })
}

/// A point to the nearest thousandth, without needless zeros.
pub(crate) fn show_point(point: Point) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = point.map(|coordinate| (f64::from(coordinate) * 1000.0).round() / 1000.0 + 0.0);
    format!("({x}, {y}, {z})")
}

/// The first few of some names, with commas between.
pub(crate) fn show_names(names: &BTreeSet<impl AsRef<str>>) -> String {
    const MOST_SHOWN: usize = 30;
    let shown = Vec::from_iter(names.iter().take(MOST_SHOWN).map(AsRef::as_ref)).join(", ");
    let more = if names.len() > MOST_SHOWN { ", ..." } else { "" };
    format!("{}{more}", shown.replace(char::is_control, " "))
}

pub(crate) fn show_bounds([min, max]: [Point; 2]) -> String {
    format!("{} to {}", show_point(min), show_point(max))
}

pub(crate) fn write_json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A warning or an error as JSON gives it: an object, so that it can gain keys.
#[derive(Serialize)]
pub(crate) struct Message {
    pub(crate) message: String,
}

impl Message {
    pub(crate) fn of(what: &impl Display) -> Message {
        Message { message: what.to_string() }
    }
}
