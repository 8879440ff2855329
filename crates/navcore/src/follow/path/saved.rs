//! A path as bytes, which only this version of the crate can load.
//!
//! A segment that holds the game's code or names cannot be written down. Those come from factories, so a loaded path has a
//! stand-in for each until its factory is called again.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::custom::Play;
use super::segment::{Kind, Segment, Stance};
use super::track::Cursor;
use super::{Crossing, Hint, Path, PathBuilder};
use crate::format::Saved;
use crate::geometry::distance;
use crate::{Map, Portal};

const PLAIN_HINTS: [Hint; 6] = [Hint::Walk, Hint::Turn, Hint::Rise, Hint::Fall, Hint::Land, Hint::Wait];
const PORTAL_HINT: u8 = 6;
const CUSTOM_HINT: u8 = 7;

crate::saved!(Path { up, start, segments, length, loop_start });
crate::saved!(Segment { kind, start, end, length, before, track, sector, portal, leap, map, is_binding, name });
crate::saved!(Stance { position, heading });

impl Saved for Arc<str> {
    fn save(&self, out: &mut Vec<u8>) {
        String::from(&**self).save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        String::load(input).map(Self::from)
    }
}

impl Saved for Hint {
    fn save(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Portal(portal) => (PORTAL_HINT, portal).save(out),
            plain => out.push(PLAIN_HINTS.iter().position(|&hint| hint == plain).map_or(CUSTOM_HINT, |tag| tag as u8)),
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        match u8::load(input)? {
            PORTAL_HINT => Saved::load(input).map(Self::Portal),
            CUSTOM_HINT => Some(Self::Custom("")),
            tag => PLAIN_HINTS.get(usize::from(tag)).copied(),
        }
    }
}

impl Saved for Kind {
    fn save(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Line { via, to, hint } => (0_u8, via, to, hint).save(out),
            Self::Laid(hint) => (1_u8, hint).save(out),
            Self::Flight { to, clearance, gravity, is_drop, is_at_a_run } => {
                (2_u8, to, [clearance, gravity], [is_drop, is_at_a_run]).save(out);
            }
            Self::Turn { to, seconds } => (3_u8, to, seconds).save(out),
            Self::Pause { hint, seconds } => (4_u8, hint, seconds).save(out),
            Self::Hold(_) => 5_u8.save(out),
            Self::Teleport(to) => (6_u8, to).save(out),
            Self::Custom { seconds, .. } => (7_u8, seconds).save(out),
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        match u8::load(input)? {
            0 => Saved::load(input).map(|(via, to, hint)| Self::Line { via, to, hint }),
            1 => Saved::load(input).map(Self::Laid),
            2 => Saved::load(input).map(
                |(to, [clearance, gravity], [is_drop, is_at_a_run]): (_, [f32; 2], [bool; 2])| Self::Flight {
                    to,
                    clearance,
                    gravity,
                    is_drop,
                    is_at_a_run,
                },
            ),
            3 => Saved::load(input).map(|(to, seconds)| Self::Turn { to, seconds }),
            4 => Saved::load(input).map(|(hint, seconds)| Self::Pause { hint, seconds }),
            5 => Some(Self::Hold("")),
            6 => Saved::load(input).map(Self::Teleport),
            7 => Saved::load(input).map(|seconds| stand_in(seconds, None)),
            _ => None,
        }
    }
}

fn stand_in(seconds: f32, to: Option<[f32; 3]>) -> Kind {
    Kind::Custom { moves: Arc::new(Play { name: "", seconds, to }), seconds }
}

impl Kind {
    fn is_the_games(&self) -> bool {
        match self {
            Self::Line { hint, .. } | Self::Laid(hint) | Self::Pause { hint, .. } => matches!(hint, Hint::Custom(_)),
            other => matches!(other, Self::Hold(_) | Self::Custom { .. }),
        }
    }
}

impl Path {
    /// Whether a loaded path is one that a unit can follow.
    pub(super) fn is_well_formed(&self) -> bool {
        let can_follow = |segment: &Segment| {
            segment.check_amounts().is_ok()
                && (segment.gait().is_none() || segment.track.is_whole_at(Cursor::default()))
        };
        self.segments.iter().all(can_follow) && self.loop_start.is_none_or(|start| start < self.segments.len())
    }

    /// Calls the factories of a loaded path again. If a portal has since left the map, its stand-ins move in straight
    /// lines, and wait for nothing.
    pub(super) fn call_factories(&mut self, map: &Map<'_>, builder: &PathBuilder) {
        let crossings = self.segments.chunk_by_mut(|one, next| one.leap == next.leap && one.portal.is_none());
        for segments in crossings.filter(|segments| segments.iter().any(|segment| segment.kind.is_the_games())) {
            let mut made = made_again(segments, map, builder).unwrap_or_default();
            // The first of them may have been played, and dropped from the path.
            for segment in segments.iter_mut().rev().filter(|segment| segment.kind.is_the_games()) {
                let is_like = |kind: &mut Kind| core::mem::discriminant(kind) == core::mem::discriminant(&segment.kind);
                segment.kind = match (made.pop_if(is_like), &segment.kind) {
                    (Some(kind), _) => kind,
                    (None, &Kind::Custom { seconds, .. }) => stand_in(seconds, Some(segment.end.position)),
                    (None, Kind::Hold(_)) => Kind::Pause { hint: Hint::Wait, seconds: 0.0 },
                    (None, other) => other.clone(),
                };
            }
        }
    }
}

/// What is the game's among the segments that a factory makes for the portal which some loaded ones cross.
fn made_again(segments: &[Segment], map: &Map<'_>, builder: &PathBuilder) -> Option<Vec<Kind>> {
    let (first, to) = (segments.first()?, segments.last()?.end.position);
    let id = map.custom_leap_again(first.leap?, [first.start.position, to].map(|end| map.frame.local(end)))?;
    let portal = Portal { map, id };
    let [entry, _] = portal.ends();
    let from = if distance(entry, first.start.position) <= map.meta.cell { first.start.position } else { entry };
    let mut path = Path::new(from, map.up()).ok()?;
    builder.factory_for(portal.action())?(&Crossing { portal, from, to, seat: 0 }, &mut path).ok()?;
    Some(path.segments.into_iter().map(|segment| segment.kind).filter(Kind::is_the_games).collect())
}
