//! Measures one case on both sides.

use std::hint::black_box;

use serde::Serialize;

use crate::case::Case;
use crate::ours::{self, Navcore, Scope};
use crate::recast::{self, Detour, Layout};
use crate::router::{Router, Trip};
use crate::{Result, timing, trips};

const TRIPS: usize = 10_000;
const ACCELERATOR_BYTES: usize = 16_000_000;

/// One level's results. The field names are those of `--json`.
#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) level: String,
    pub(crate) cell: f32,
    pub(crate) ours: Figures,
    /// For each figure, the better of Recast's layouts.
    pub(crate) recast: Option<Figures>,
    /// Why Recast has no figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

/// Lower is better in every field.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Figures {
    pub(crate) bake_ms: f64,
    /// Ours only: the same bake of everywhere, and from the seeds with jumps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) everywhere_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) jumps_ms: Option<f64>,
    pub(crate) bytes: usize,
    pub(crate) query_us: Option<f64>,
    /// Ours only: the same queries with an accelerator, and what that takes to hold and to build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) accelerator: Option<Accelerated>,
    /// The mean length of a path, as seen from above.
    pub(crate) path_length: Option<f64>,
    /// Our sectors, or Detour's polygons.
    pub(crate) polygons: usize,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Accelerated {
    pub(crate) query_us: f64,
    pub(crate) path_length: f64,
    pub(crate) bytes: usize,
    pub(crate) build_ms: f64,
}

impl Figures {
    pub(crate) fn of_bake(bytes: usize, polygons: usize) -> Self {
        Self {
            bake_ms: 0.0,
            everywhere_ms: None,
            jumps_ms: None,
            bytes,
            polygons,
            query_us: None,
            accelerator: None,
            path_length: None,
        }
    }

    fn better_of_each(self, other: Self) -> Self {
        let lower = |a: Option<f64>, b: Option<f64>| Some(a?.min(b?));
        Self {
            bake_ms: self.bake_ms.min(other.bake_ms),
            bytes: self.bytes.min(other.bytes),
            query_us: lower(self.query_us, other.query_us),
            path_length: lower(self.path_length, other.path_length),
            polygons: self.polygons.min(other.polygons),
            ..self
        }
    }
}

const LOST: &str = "a trip that was found once was not found again";

fn mean_length(router: &mut dyn Router, trips: &[Trip]) -> Result<f64> {
    let mut length = 0.0;
    for &trip in trips {
        let legs = router.corners(trip).ok_or(LOST)?.windows(2);
        length += legs.map(|leg| f64::from(trips::plan_distance(leg[0], leg[1]))).sum::<f64>();
    }
    Ok(length / trips.len() as f64)
}

pub(crate) fn measure(case: &Case, with_queries: bool) -> Result<Row> {
    let triangles = case.triangles()?;
    // Ours goes first, since it refuses the bad levels and settings that Recast would trust.
    let baked = ours::bake(&triangles, case, 1)?;
    let (mut layouts, mut peers, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
    for layout in [Layout::Solo, Layout::Tiled] {
        let peer = recast::bake(&triangles, case, layout)
            .and_then(|mesh| Ok((Figures::of_bake(mesh.bytes(), mesh.polygons()), Detour::open(mesh)?)));
        match peer {
            Ok(peer) => {
                layouts.push(layout);
                peers.push(peer);
            }
            Err(reason) => refusals.push(format!("{layout:?}: {reason}")),
        }
    }
    let scopes = [Scope::Seeds, Scope::Everywhere, Scope::Jumps];
    let bake_ms = timing::race(scopes.len() + layouts.len(), |contender| match scopes.get(contender) {
        Some(&scope) => ours::bake_scope(&triangles, case, 1, scope).map(drop),
        None => recast::bake(&triangles, case, layouts[contender - scopes.len()]).map(drop).map_err(Into::into),
    })?;
    let mut ours = Figures::of_bake(baked.bytes().len(), baked.sector_count());
    (ours.bake_ms, ours.everywhere_ms, ours.jumps_ms) = (bake_ms[0], Some(bake_ms[1]), Some(bake_ms[2]));
    peers.iter_mut().zip(&bake_ms[scopes.len()..]).for_each(|((figures, _), &time)| figures.bake_ms = time);

    if with_queries {
        let mut navcore = Navcore::open(&baked)?;
        let mut accelerated = Navcore::open(&baked)?;
        let (bytes, build_ms) = timing::once(|| accelerated.accelerate(ACCELERATOR_BYTES))?;
        let mut with_accelerator = ours;
        let ground = navcore.ground();
        let mut figures = vec![&mut ours, &mut with_accelerator];
        let mut routers: Vec<&mut dyn Router> = vec![&mut navcore, &mut accelerated];
        for (peer_figures, detour) in &mut peers {
            figures.push(peer_figures);
            routers.push(detour);
        }
        let trips = trips::choose(TRIPS, &ground, &mut routers)?;
        let milliseconds = timing::race(routers.len(), |contender| {
            trips.iter().try_for_each(|&trip| black_box(routers[contender].corners(trip)).map(drop).ok_or(LOST))
        })?;
        for ((figures, router), milliseconds) in figures.into_iter().zip(routers).zip(milliseconds) {
            figures.query_us = Some(milliseconds * 1e3 / trips.len() as f64);
            figures.path_length = Some(mean_length(router, &trips)?);
        }
        let measured = with_accelerator.query_us.zip(with_accelerator.path_length);
        ours.accelerator =
            measured.map(|(query_us, path_length)| Accelerated { query_us, path_length, bytes, build_ms });
    }

    let recast = peers.into_iter().map(|(figures, _)| figures).reduce(Figures::better_of_each);
    let reason = recast.is_none().then(|| refusals.join("; "));
    Ok(Row { level: case.name.clone(), cell: case.cell, ours, recast, reason })
}
