//! The time of a bake, the size of its file, and the time and memory that opening the file takes.

use navcore::Map;

use crate::ours::{self, Scope};
use crate::row::{Key, Row};
use crate::subject::Subject;
use crate::table::Column::{Gain, Ours, Recast, Setup, Share, Speed, SpeedAgainst};
use crate::table::Table;
use crate::{Result, memory, recast, timing};

pub(crate) const TABLES: &[Table] = &[
    Table {
        title: "Baking",
        columns: &[
            ("All the ground, ms", Ours("everywhere_ms")),
            ("Recast", Recast("bake_ms")),
            ("Its set-up", Setup("bake_ms")),
            ("Speed", SpeedAgainst { ours: "everywhere_ms", recast: "bake_ms" }),
            ("From seeds, speed", Speed("bake_ms")),
            ("From seeds with jumps, speed", SpeedAgainst { ours: "jumps_ms", recast: "bake_ms" }),
            ("Gain from a second thread", Gain { from: "everywhere_ms", to: "two_threads_ms" }),
        ],
    },
    Table {
        title: "Files and memory",
        columns: &[
            ("File, bytes", Ours("bytes")),
            ("Detour", Recast("bytes")),
            ("Its set-up", Setup("bytes")),
            ("Share", Share("bytes")),
            ("Memory, bytes", Ours("memory_bytes")),
            ("Detour", Recast("memory_bytes")),
            ("Its set-up", Setup("memory_bytes")),
            ("Share", Share("memory_bytes")),
        ],
    },
    Table {
        title: "Opening a file",
        columns: &[
            ("Open, ms", Ours("open_ms")),
            ("Detour", Recast("open_ms")),
            ("Its set-up", Setup("open_ms")),
            ("Speed", Speed("open_ms")),
        ],
    },
];

struct OurBake {
    key: Key,
    scope: Scope,
    threads: usize,
}

const OUR_BAKES: [OurBake; 4] = [
    OurBake { key: "bake_ms", scope: Scope::Seeds, threads: 1 },
    OurBake { key: "everywhere_ms", scope: Scope::Everywhere, threads: 1 },
    OurBake { key: "jumps_ms", scope: Scope::Jumps, threads: 1 },
    OurBake { key: "two_threads_ms", scope: Scope::Everywhere, threads: 2 },
];

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    time_bakes(subject, row)?;
    time_opening(subject, row)?;
    count_bytes(subject, row)
}

fn time_bakes(subject: &Subject, row: &mut Row) -> Result<()> {
    let Subject { triangles, case, .. } = subject;
    let setups = timing::finalists(subject.peers(row).iter().map(|peer| (peer.setup, peer.bake_ms)));
    let times = timing::race(OUR_BAKES.len() + setups.len(), |contender| match OUR_BAKES.get(contender) {
        Some(bake) => ours::bake(triangles, case, bake.threads, bake.scope).map(drop),
        None => Ok(recast::bake(triangles, case, setups[contender - OUR_BAKES.len()], None).map(drop)?),
    })?;
    for (bake, &time) in OUR_BAKES.iter().zip(&times) {
        row.set_ours(bake.key, time);
    }
    for (&setup, &time) in setups.iter().zip(&times[OUR_BAKES.len()..]) {
        row.offer_recast("bake_ms", setup, time);
    }
    Ok(())
}

/// Each side is timed on a fresh copy of its bytes, as if they had just been read.
fn time_opening(subject: &Subject, row: &mut Row) -> Result<()> {
    let peers = subject.peers(row);
    let times = timing::least_of_each(peers.len() + 1, |contender| -> Result<f64> {
        if let Some(peer) = peers.get(contender) {
            let mut mesh = peer.mesh.copy()?;
            Ok(timing::once(|| mesh.link())?.1)
        } else {
            let file = subject.file.clone();
            Ok(timing::once(|| Map::from_bytes(file))?.1)
        }
    })?;
    for (peer, &time) in peers.iter().zip(&times) {
        row.offer_recast("open_ms", peer.setup, time);
    }
    row.set_ours("open_ms", times[peers.len()]);
    Ok(())
}

fn count_bytes(subject: &Subject, row: &mut Row) -> Result<()> {
    let (map, heap_bytes) = memory::held_by(|| Map::from_bytes(subject.file.clone()));
    row.set_ours("polygons", map?.sectors().len());
    row.set_ours("bytes", subject.file.len());
    row.set_ours("memory_bytes", size_of::<Map>() + heap_bytes);
    for peer in subject.peers(row) {
        row.offer_recast("polygons", peer.setup, peer.mesh.polygons());
        row.offer_recast("bytes", peer.setup, peer.mesh.bytes());
        row.offer_recast("memory_bytes", peer.setup, peer.open()?.memory_bytes());
    }
    Ok(())
}
