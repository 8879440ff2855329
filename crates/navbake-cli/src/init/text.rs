//! The text of a new manifest.

use std::fmt::{self, Display, Formatter};

use navbake::internal::Suggestion;

use crate::flags::{LevelFlags, Place};

/// The default person's, in metres.
const RADIUS: f32 = 0.3;
/// The example area reaches this many radii each way from the seed: a wide doorway.
const AREA_RADII: f32 = 4.0;
/// The most other seeds that are offered, and the least share of the first one's area that each must reach.
const MOST_OFFERED: usize = 8;
const LEAST_OFFERED: f32 = 0.05;

pub(super) struct Draft<'a> {
    pub(super) name: &'a str,
    pub(super) source: &'a str,
    pub(super) flags: &'a LevelFlags,
    /// Points that work as seeds, the best first.
    pub(super) spots: &'a [Suggestion],
}

impl Display for Draft<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "# `navbake bake` bakes every level for every agent, to baked/LEVEL.AGENT.nav.")?;
        writeln!(out, "# Paths are relative to this file. Lengths and points are in the game's units and axes.")?;
        self.agent(out)?;
        self.level(out)?;
        self.seeds(out)?;
        self.examples(out)
    }
}

impl Draft<'_> {
    /// The seeds that it offers if it is given none, and whether each is in use or is only a comment.
    pub(super) fn guesses(&self) -> impl Iterator<Item = (&Suggestion, bool)> {
        let is_guessing = self.flags.seeds.is_empty() && !self.flags.everywhere;
        let least = self.spots.first().map_or(0.0, |first| LEAST_OFFERED * first.area);
        let offered = self.spots.iter().filter(move |spot| is_guessing && spot.area >= least);
        offered.zip(0..=MOST_OFFERED).map(|(spot, count)| (spot, count == 0 || spot.is_likely))
    }

    fn agent(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let flags = self.flags;
        let keys = [
            ("radius", flags.radius, RADIUS, "how far its feet keep from walls and edges"),
            ("height", flags.height, 1.8, "the headroom that it needs"),
            ("step", flags.step, 0.4, "the highest edge that it walks up or down"),
            ("slope", flags.slope, 45.0, "the steepest ground that it walks on, in degrees"),
            ("jump_height", flags.jump_height, 1.0, "the highest thing that it can clear or land on"),
            ("jump_distance", flags.jump_distance, 2.0, "the widest gap that it can clear"),
            ("drop", flags.drop, 3.0, "the furthest that it will land below its take-off"),
        ];
        writeln!(out, "\n# A body to bake for. Set the last three to 0 for one that only walks.\n[agent.human]")?;
        keys.into_iter().try_for_each(|(key, given, default, meaning)| {
            explained(out, &format!("{key} = {}", given.unwrap_or(default)), meaning)
        })
    }

    fn level(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let flags = self.flags;
        writeln!(out, "\n[[level]]\nname = {}\nsource = {}", quoted(self.name), quoted(self.source))?;
        let scale = format!("scale = {}", flags.scale.unwrap_or(1.0));
        explained(out, &scale, "multiplies the file's coordinates: 0.01 turns centimetres into metres")?;
        let up = format!("up = \"{}\"", flags.up.unwrap_or_default());
        explained(out, &up, "the game's up axis: \"y\", \"z\" or \"-y\"")?;

        let patterns = |patterns: &[String]| (!patterns.is_empty()).then(|| list(patterns.iter().map(quoted)));
        let optional = [
            ("file_up", flags.file_up.map(|up| format!("\"{up}\""))),
            ("cell", flags.cell.map(|cell| cell.to_string())),
            ("include", patterns(&flags.include)),
            ("exclude", patterns(&flags.exclude)),
            ("keep", patterns(&flags.keep)),
            ("colliders_only", flags.colliders_only.then(|| "true".into())),
            ("bounds", flags.bounds.map(|corners| list(corners.map(list)))),
            ("everywhere", flags.everywhere.then(|| "true".into())),
        ];
        optional
            .into_iter()
            .try_for_each(|(key, value)| value.map_or(Ok(()), |value| writeln!(out, "{key} = {value}")))?;
        writeln!(out, "# Every mesh is solid. To leave out one that opens, such as a door, list its name in `exclude`.")
    }

    fn seeds(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let flags = self.flags;
        if flags.everywhere && flags.seeds.is_empty() {
            return Ok(());
        }
        writeln!(out, "# All that can be reached from a seed is baked. A spawn point makes a good one.")?;
        if !flags.seeds.is_empty() {
            return writeln!(out, "seeds = {}", list(flags.seeds.iter().map(place)));
        }
        writeln!(out, "# This is a guess: `navbake view` shows what it reaches. To add other ground, take off its #.")?;
        writeln!(out, "seeds = [")?;
        for (spot, is_used) in self.guesses() {
            let mark = if is_used { "" } else { "# " };
            writeln!(out, "    {mark}{}, # reaches an area of {:.0}", list(spot.seed), spot.area)?;
        }
        writeln!(out, "]")
    }

    /// Each holds points of this level, so that it bakes once its `#`s are gone.
    fn examples(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let radius = self.flags.radius.unwrap_or(RADIUS);
        let spot = self.spots.first().map(|spot| spot.seed).unwrap_or_default();
        // X is level whichever axis is up.
        let to = list([rounded(spot[0] + radius), spot[1], spot[2]]);
        let from = self.flags.seeds.first().map_or_else(|| list(spot), place);
        let [min, max] = [-AREA_RADII, AREA_RADII].map(|radii| list(spot.map(|along| rounded(along + radii * radius))));
        write!(
            out,
            r#"
# To use an example, take off its #s and put in your own points.

# A level test: a bake that breaks it fails, and names the obstacle. There is also `never_reaches`.
# [[level.expect]]
# name = "the exit can be reached"
# from = {from}
# reaches = {to}

# A way that the level's shape does not give, such as a lift, a ladder or a teleporter.
# [[level.portal]]
# name = "tower-lift"
# action = "lift"
# from = {from}
# to = {to}
# two_way = true

# A box of ground that the game can close, or give another cost, by name.
# [[level.area]]
# name = "gate"
# min = {min}
# max = {max}
"#
        )
    }
}

fn explained(out: &mut Formatter<'_>, line: &str, meaning: &str) -> fmt::Result {
    writeln!(out, "{line:<20} # {meaning}")
}

/// To the nearest thousandth, which hides the error of a sum.
fn rounded(length: f32) -> f32 {
    ((f64::from(length) * 1000.0).round() / 1000.0) as f32
}

fn place(place: &Place) -> String {
    match place {
        Place::Point(point) => list(point),
        Place::Name(name) => quoted(name),
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// A JSON string is a TOML one, except that TOML must also escape the delete character.
fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string().replace('\u{7F}', "\\u007F")
}
