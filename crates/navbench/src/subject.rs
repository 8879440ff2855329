//! A level with the bakes of it that several modes need, so that each is made once.

use std::cell::OnceCell;

use navcore::Map;
use navfixtures::Triangle;
use rayon::prelude::*;

use crate::case::Case;
use crate::ours::{self, Scope};
use crate::recast::{self, Detour, Mesh, Setup};
use crate::row::Row;
use crate::{Result, timing};

pub(crate) struct Subject<'a> {
    pub(crate) case: &'a Case,
    pub(crate) triangles: Vec<Triangle>,
    /// Our map of what the seeds reach on foot, which is where a game is played.
    pub(crate) seeded: Map<'static>,
    /// Our file of all the ground.
    pub(crate) file: Vec<u8>,
    peers: OnceCell<Vec<std::result::Result<Peer, &'static str>>>,
}

/// Recast's bake with one set-up.
pub(crate) struct Peer {
    pub(crate) setup: Setup,
    /// From that one bake, which shared the machine with others, so it serves only to choose finalists.
    pub(crate) bake_ms: f64,
    pub(crate) mesh: Mesh,
}

impl Peer {
    pub(crate) fn open(&self) -> Result<Detour> {
        Ok(Detour::open(self.mesh.copy()?)?)
    }
}

impl<'a> Subject<'a> {
    /// Ours bakes first, since it refuses the bad levels and settings that Recast would trust.
    pub(crate) fn new(case: &'a Case) -> Result<Self> {
        let triangles = case.triangles()?;
        let seeded = ours::map(&triangles, case, Scope::Seeds)?;
        let file = ours::bake(&triangles, case, ours::ALL_THREADS, Scope::Everywhere)?.bytes().to_vec();
        Ok(Self { case, triangles, seeded, file, peers: OnceCell::new() })
    }

    /// Every set-up whose bake Detour can open. If there is none, the row is given the reason.
    pub(crate) fn peers(&self, row: &mut Row) -> Vec<&Peer> {
        let Self { triangles, case, .. } = self;
        let bake = |setup| {
            let (mut mesh, bake_ms) = timing::once(|| recast::bake(triangles, case, setup, None))?;
            mesh.link()?;
            Ok(Peer { setup, bake_ms, mesh })
        };
        let tried =
            self.peers.get_or_init(|| Setup::all(triangles, case).into_par_iter().with_max_len(1).map(bake).collect());
        let peers: Vec<&Peer> = tried.iter().flatten().collect();
        if let (true, Some(Err(reason))) = (peers.is_empty(), tried.last()) {
            row.reason = Some((*reason).to_owned());
        }
        peers
    }
}
