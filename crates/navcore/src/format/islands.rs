//! Which sectors lead to which: strongly connected components (Tarjan, 1972), and what each one reaches.

use alloc::vec;
use alloc::vec::Vec;

use super::{BorderRow, LeapRow, NONE, RunRow};

/// Each sector's island, and the tables that say which islands lead to which.
pub struct Islands {
    pub of_sector: Vec<u32>,
    pub rows: Vec<RunRow>,
    pub reaches: Vec<RunRow>,
}

impl Islands {
    pub fn new(sectors: usize, borders: &[BorderRow], leaps: &[LeapRow]) -> Self {
        let both_ways = borders.iter().flat_map(|&BorderRow { sectors: [a, b], .. }| [[a, b], [b, a]]);
        let mut ways: Vec<[u32; 2]> = both_ways.chain(leaps.iter().map(|leap| leap.sectors)).collect();
        ways.sort_unstable();
        let of_sector = components(sectors, &ways);
        let mut onward = vec![Vec::new(); of_sector.iter().max().map_or(0, |&last| last as usize + 1)];
        for [from, to] in leaps.iter().map(|leap| leap.sectors.map(|sector| of_sector[sector as usize])) {
            onward[from as usize].extend((from != to).then_some(to));
        }
        // An island is numbered after all that it leads to, and those come in a few unbroken runs.
        let mut rows = Vec::<RunRow>::new();
        let mut reaches = Vec::<RunRow>::new();
        for islands in &onward {
            let beyond = islands.iter().flat_map(|&island| rows[island as usize].of(&reaches).unwrap_or_default());
            let mut runs: Vec<RunRow> =
                islands.iter().map(|&start| RunRow { start, length: 1 }).chain(beyond.copied()).collect();
            runs.sort_unstable_by_key(|run| run.start);
            runs.dedup_by(|next, run| {
                let touches = next.start <= run.start + run.length;
                run.length = if touches { run.length.max(next.start + next.length - run.start) } else { run.length };
                touches
            });
            rows.push(RunRow { start: reaches.len() as u32, length: runs.len() as u32 });
            reaches.extend(runs);
        }
        Self { of_sector, rows, reaches }
    }
}

/// Each sector's component, numbered after all that it leads to. `ways` is sorted by where each starts.
pub fn components(count: usize, ways: &[[u32; 2]]) -> Vec<u32> {
    let first_way = |sector: usize| ways.partition_point(|way| (way[0] as usize) < sector);
    let mut component = vec![NONE; count];
    let mut order = vec![NONE; count];
    let mut lowest = vec![NONE; count];
    let mut unfinished = Vec::new();
    let mut calls = Vec::new();
    let mut visited = 0;
    let mut finished = 0;
    for root in 0..count {
        calls.extend((order[root] == NONE).then(|| (root, first_way(root))));
        while let Some((sector, way)) = calls.pop() {
            if order[sector] == NONE {
                order[sector] = visited;
                lowest[sector] = visited;
                visited += 1;
                unfinished.push(sector);
            }
            match ways.get(way).filter(|way| way[0] as usize == sector).map(|way| way[1] as usize) {
                // The same way is looked at again when the call returns.
                Some(next) if order[next] == NONE => calls.extend([(sector, way), (next, first_way(next))]),
                Some(next) => {
                    lowest[sector] =
                        if component[next] == NONE { lowest[sector].min(lowest[next]) } else { lowest[sector] };
                    calls.push((sector, way + 1));
                }
                None if lowest[sector] == order[sector] => {
                    let first = unfinished.partition_point(|&other| order[other] < order[sector]);
                    unfinished.drain(first..).for_each(|member| component[member] = finished);
                    finished += 1;
                }
                None => {}
            }
        }
    }
    component
}
