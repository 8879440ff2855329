//! The time of a query on a map of all the ground.

use std::hint::black_box;

use navcore::{Filter, Map, PathBuilder, Route, Search};
use navfixtures::Triangle;

use crate::ours::{self, Navcore, Scope};
use crate::recast::{self, Detour};
use crate::router::{Router, Trip};
use crate::row::Row;
use crate::subject::{Peer, Subject};
use crate::table::Column::{Ours, Recast, Setup, Share, Speed, SpeedAgainst};
use crate::table::Table;
use crate::{Result, timing, trips};

pub(crate) const TABLES: &[Table] = &[Table {
    title: "Queries",
    columns: &[
        ("Query, µs", Ours("query_us")),
        ("Detour", Recast("query_us")),
        ("Its set-up", Setup("query_us")),
        ("Speed", Speed("query_us")),
        ("Path length, share", Share("path_length")),
        ("With its `Path`, speed", SpeedAgainst { ours: "path_us", recast: "query_us" }),
        ("With jumps, speed", SpeedAgainst { ours: "jumps_query_us", recast: "query_us" }),
    ],
}];

/// The trial of all Recast's set-ups has this many times fewer trips than the race of its finalists.
const TRIAL_DIVISOR: usize = 10;
const LOST: &str = "a trip that was found once was not found again";

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let map = Map::from_bytes(&subject.file)?;
    let ground = ours::ground(&map);
    let peers = subject.peers(row);
    let mut trial = Trial::new(&map, &ground, &peers)?;
    let mut plain = Navcore::new(&map);

    row.set_ours("path_length", mean_length(&mut plain, &trial.trips)?);
    for (setup, detour) in &mut trial.detours {
        row.offer_recast("path_length", *setup, mean_length(detour, &trial.trips)?);
    }

    let mut finalists = trial.finalists()?;
    let trips = trips::shared(trips::count_for(&map), &ground, &mut plain, &mut finalists)?;
    let mut search = Search::new();
    let times = timing::race(2 + finalists.len(), |contender| match contender {
        0 => travel(&mut plain, &trips),
        1 => build_paths(&map, &mut search, &trips),
        _ => travel(&mut finalists[contender - 2].1, &trips),
    })?;
    let mut times = times.into_iter().map(|time| microseconds_each(time, &trips));
    for (key, time) in ["query_us", "path_us"].into_iter().zip(&mut times) {
        row.set_ours(key, time);
    }
    for ((setup, _), time) in finalists.iter().zip(times) {
        row.offer_recast("query_us", *setup, time);
    }
    row.set_ours("jumps_query_us", jumps_query_us(subject)?);
    Ok(())
}

/// A few trips that every one of Recast's set-ups can make, to find out which are the quickest to search.
pub(crate) struct Trial {
    detours: Vec<(recast::Setup, Detour)>,
    trips: Vec<Trip>,
}

impl Trial {
    pub(crate) fn new(map: &Map<'_>, ground: &[Triangle], peers: &[&Peer]) -> Result<Self> {
        let mut detours = peers.iter().map(|peer| Ok((peer.setup, peer.open()?))).collect::<Result<Vec<_>>>()?;
        let trips = trips::shared(trips::count_for(map) / TRIAL_DIVISOR, ground, &mut Navcore::new(map), &mut detours)?;
        Ok(Self { detours, trips })
    }

    pub(crate) fn finalists(mut self) -> Result<Vec<(recast::Setup, Detour)>> {
        let times = timing::race(self.detours.len(), |contender| travel(&mut self.detours[contender].1, &self.trips))?;
        Ok(timing::finalists(self.detours.into_iter().zip(times)))
    }
}

pub(crate) fn travel(router: &mut dyn Router, trips: &[Trip]) -> Result<()> {
    for &trip in trips {
        black_box(router.corners(trip)).ok_or(LOST)?;
    }
    Ok(())
}

pub(crate) fn microseconds_each(milliseconds: f64, trips: &[Trip]) -> f64 {
    milliseconds * 1e3 / trips.len() as f64
}

fn build_paths(map: &Map<'_>, search: &mut Search, trips: &[Trip]) -> Result<()> {
    let filter = Filter::new();
    let builder = PathBuilder::new();
    let mut route = Route::new();
    for &[from, to] in trips {
        search.find(map, from, to, &filter, &mut route)?;
        black_box(builder.build(map, &route)?);
    }
    Ok(())
}

/// The map with jumps has other ground and other ways, so it has trips of its own.
fn jumps_query_us(subject: &Subject) -> Result<f64> {
    let map = ours::map(&subject.triangles, subject.case, Scope::Jumps)?;
    let trips = trips::on(&map, trips::count_for(&map))?;
    let mut router = Navcore::new(&map);
    Ok(microseconds_each(timing::race(1, |_| travel(&mut router, &trips))?[0], &trips))
}

/// As seen from above.
fn mean_length(router: &mut dyn Router, trips: &[Trip]) -> Result<f64> {
    let mut length = 0.0;
    for &trip in trips {
        length += f64::from(trips::plan_length(router.corners(trip).ok_or(LOST)?));
    }
    Ok(length / trips.len() as f64)
}
