//! What it costs to add a box to a level's triangles, until the running map can be searched.

use navbake::{Level, Rebake, Settings};
use navcore::{LiveMaps, Map};
use navfixtures::{Point, Triangle};

use crate::block::{self, Block};
use crate::ours::{self, Scope};
use crate::recast::{self, Layout, Partitioner, Retiler, SMALL_TILES};
use crate::row::Row;
use crate::subject::Subject;
use crate::table::Column::{Ours, Recast, Setup, Speed};
use crate::table::Table;
use crate::{Result, timing};

pub(crate) const TABLES: &[Table] = &[Table {
    title: "Rebaking",
    columns: &[
        ("Rebake, ms", Ours("rebake_ms")),
        ("Recast", Recast("rebake_ms")),
        ("Its set-up", Setup("rebake_ms")),
        ("Speed", Speed("rebake_ms")),
        ("With jumps, ms", Ours("jumps_rebake_ms")),
    ],
}];

const PLACES: usize = 100;
/// The first of those places serve for the trial of Recast's set-ups, and for our slower rebake with jumps.
const FEW_PLACES: usize = 11;

/// A running map whose level can change.
pub(crate) trait Rebaker {
    /// Makes the map that of the level with one of the boxes.
    fn add(&mut self, number: usize) -> Result<()>;

    /// Makes sure that the box is no part of the work of adding the next.
    fn forget(&mut self, number: usize) -> Result<()>;
}

struct Live<'a> {
    maps: LiveMaps,
    level: &'a Level,
    settings: Settings,
    boxes: &'a [Vec<Triangle>],
}

impl Live<'_> {
    fn rebake(&mut self, levels: &[&Level], [min, max]: [Point; 2]) -> Result<()> {
        let patch = Rebake::new(&self.maps, 0, &self.settings, min, max).levels(levels)?;
        Ok(self.maps.apply(0, patch.bytes())?)
    }
}

impl Rebaker for Live<'_> {
    fn add(&mut self, number: usize) -> Result<()> {
        let added = Level::from_triangles(&self.boxes[number])?;
        self.rebake(&[self.level, &added], added.bounds())
    }

    fn forget(&mut self, number: usize) -> Result<()> {
        self.rebake(&[self.level], Level::from_triangles(&self.boxes[number])?.bounds())
    }
}

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let Subject { triangles, case, seeded, .. } = subject;
    let boxes: Vec<Vec<Triangle>> = block::crates(seeded, PLACES)?.iter().map(Block::triangles).collect();
    let level = Level::from_triangles(triangles)?;
    let live = |map: &Map, scope| -> Result<Live> {
        let settings = ours::settings(case, 1, scope);
        Ok(Live { maps: LiveMaps::new([map])?, level: &level, settings, boxes: &boxes })
    };
    let mut walking = live(seeded, Scope::Seeds)?;
    let setups = finalists(subject, &boxes[..FEW_PLACES], row);
    let mut retilers =
        setups.iter().map(|&setup| Retiler::new(triangles, &boxes, case, setup)).collect::<Result<Vec<_>>>()?;

    let mut rebakers: Vec<&mut dyn Rebaker> = vec![&mut walking];
    rebakers.extend(retilers.iter_mut().map(|retiler| retiler as &mut dyn Rebaker));
    let times = medians(&mut rebakers, PLACES)?;
    row.set_ours("rebake_ms", times[0]);
    for (&setup, &time) in setups.iter().zip(&times[1..]) {
        row.offer_recast("rebake_ms", setup, time);
    }
    let mut jumping = live(&ours::map(triangles, case, Scope::Jumps)?, Scope::Jumps)?;
    row.set_ours("jumps_rebake_ms", medians(&mut [&mut jumping], FEW_PLACES)?[0]);
    Ok(())
}

/// The set-ups that are the quickest with some boxes. If none works, the row is given the reason.
fn finalists(subject: &Subject, boxes: &[Vec<Triangle>], row: &mut Row) -> Vec<recast::Setup> {
    let mut trials = Vec::new();
    let mut refusal = None;
    for partitioner in Partitioner::ALL {
        let mut best = f64::INFINITY;
        for side in SMALL_TILES {
            let setup = recast::Setup { partitioner, layout: Layout::Tiles(side) };
            let tried = Retiler::new(&subject.triangles, boxes, subject.case, setup)
                .and_then(|mut retiler| Ok(medians(&mut [&mut retiler], boxes.len())?[0]));
            match tried {
                Ok(time) if time > timing::HOPELESS * best => break,
                Ok(time) => {
                    trials.push((setup, time));
                    best = best.min(time);
                }
                Err(error) => refusal = Some(error.to_string()),
            }
        }
    }
    if trials.is_empty() {
        row.reason = refusal;
    }
    timing::finalists(trials)
}

/// Each one's median time to add a box, which is then forgotten untimed. They take turns at each place.
fn medians(rebakers: &mut [&mut dyn Rebaker], places: usize) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); rebakers.len()];
    for number in 0..places {
        for (rebaker, times) in rebakers.iter_mut().zip(&mut times) {
            times.push(timing::once(|| rebaker.add(number))?.1);
            rebaker.forget(number)?;
        }
    }
    Ok(times.iter().map(|times| timing::median(times)).collect())
}
