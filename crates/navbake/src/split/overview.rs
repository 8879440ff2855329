//! The graph of an overview: gates between clusters, and the lengths of the walks between a cluster's gates.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use navcore::format::*;
use rapier3d::parry::glamx::IVec2;
use rayon::prelude::*;

use super::clusters::Clusters;
use super::walks::Walks;
use crate::BakeError;
use crate::error::Refusal;

/// Like portals share a gate in each square of a lattice that has this many to a chunk's side.
const GATES_ALONG_SIDE: u32 = 4;
/// Two nodes need no edge if a walk by way of others is at most this many times as long.
const STRETCH: f32 = 1.015;

pub(super) struct Overview {
    /// In the order of their clusters. Their edges are not filled in, and their names are the whole map's.
    nodes: Vec<NodeRow>,
    edges: Vec<Vec<EdgeRow>>,
    /// For each portal between two clusters, the node on each side of its gate.
    pub nodes_of_portal: Vec<[u32; 2]>,
}

/// What the portals of one gate share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gate {
    clusters: [u32; 2],
    action: u16,
    zone: u16,
    name: u32,
    square: [i64; 2],
}

fn middle(SpanRow { start, offset }: SpanRow) -> [i32; 2] {
    [0, 1].map(|axis| start[axis] + i32::from(offset[axis]) / 2)
}

/// The portals of each gate.
fn gates(whole: &Draft, clusters: &Clusters, side: u32) -> Vec<Vec<usize>> {
    let spacing = i64::from(side) * i64::from(TILE_TICKS) / i64::from(GATES_ALONG_SIDE);
    let mut gates = BTreeMap::<Gate, Vec<usize>>::new();
    for (number, portal) in whole.portals.iter().enumerate() {
        let LeapRow { spans, sectors, action, zone, name, .. } = portal.leap;
        let mut clusters = sectors.map(|sector| clusters.of_sector[sector as usize]);
        if action == WALKED {
            clusters.sort_unstable();
        }
        if clusters[0] != clusters[1] {
            let square = middle(spans[0]).map(|along| i64::from(along).div_euclid(spacing));
            gates.entry(Gate { clusters, action, zone, name, square }).or_default().push(number);
        }
    }
    gates.into_values().collect()
}

impl Overview {
    /// A chunk is `side` tiles wide.
    pub(super) fn new(whole: &Draft, clusters: &Clusters, side: u32) -> Result<Self, BakeError> {
        let gates = gates(whole, clusters, side);
        let cluster_of = |leap: &LeapRow, side: usize| clusters.of_sector[leap.sectors[side] as usize];
        let width = |leap: &&LeapRow| IVec2::from(leap.spans[0].offset.map(i32::from)).length_squared();
        let widest = |portals: &Vec<usize>| portals.iter().map(|&portal| &whole.portals[portal].leap).max_by_key(width);
        let leaps: Vec<&LeapRow> = gates.iter().filter_map(widest).collect();
        let mut sides: Vec<(usize, usize)> = (0..gates.len()).flat_map(|gate| [(gate, 0), (gate, 1)]).collect();
        sides.sort_by_key(|&(gate, side)| cluster_of(leaps[gate], side));
        let mut nodes_of_gate = vec![[NONE; 2]; gates.len()];
        (0..).zip(&sides).for_each(|(node, &(gate, side))| nodes_of_gate[gate][side] = node);
        let node = |&(gate, side): &(usize, usize)| {
            let LeapRow { spans, action, zone, name, cost, .. } = *leaps[gate];
            let across = if side == 0 || action == WALKED { nodes_of_gate[gate][1 - side] } else { NONE };
            let cluster = cluster_of(leaps[gate], side);
            NodeRow { at: middle(spans[side]), cluster, first_edge: 0, across, action, zone, name, cost }
        };
        let nodes: Vec<NodeRow> = sides.iter().map(node).collect();

        let mut nodes_of_portal = vec![[NONE; 2]; whole.portals.len()];
        for (gate, portals) in gates.iter().enumerate() {
            for &portal in portals {
                let is_turned = cluster_of(&whole.portals[portal].leap, 0) != cluster_of(leaps[gate], 0);
                nodes_of_portal[portal] = [0, 1].map(|side| nodes_of_gate[gate][side ^ usize::from(is_turned)]);
            }
        }
        let sectors = sides.iter().map(|&(gate, side)| leaps[gate].sectors[side]);
        let edges = all_edges(whole, clusters, nodes.iter().zip(sectors))?;
        Ok(Self { nodes, edges, nodes_of_portal })
    }

    pub(super) fn into_draft(mut self, whole: &Draft, clusters: &Clusters) -> Draft {
        let mut draft = super::bare(whole);
        // A filter can then name a door that is not loaded.
        (0..whole.names.names().len() as u32).for_each(|name| _ = draft.names.copy_name(&whole.names, name));
        let name_rows = draft.names.rows();
        let mut first_edge = 0;
        for (node, edges) in self.nodes.iter_mut().zip(&self.edges) {
            node.first_edge = first_edge;
            node.zone = draft.names.copy_zone(&whole.names, node.zone);
            node.name = name_rows.get(node.name as usize).copied().unwrap_or(NONE);
            first_edge += edges.len() as u32;
        }
        let cluster_rows = (0..).zip(&clusters.rows).map(|(cluster, &row)| ClusterRow {
            zone: draft.names.copy_zone(&whole.names, row.zone),
            first_node: self.nodes.partition_point(|node| node.cluster < cluster) as u32,
            ..row
        });
        let cluster_rows = table(Table::Clusters, cluster_rows);
        let named = (0_u32..).zip(&self.nodes).filter(|(_, node)| node.name != NONE && node.across != NONE);
        draft.more.extend([cluster_rows, table(Table::NamedNodes, named.map(|(number, _)| number))]);
        draft.more.extend([table(Table::Nodes, self.nodes), table(Table::Edges, self.edges.concat())]);
        draft
    }
}

/// One cluster, with its sectors numbered from 0.
#[derive(Clone, Default)]
struct Ground {
    sectors: u32,
    borders: Vec<BorderRow>,
    nodes: Vec<([i32; 2], u32)>,
}

/// The edges of each node, which is given with its sector.
fn all_edges<'a>(
    whole: &Draft,
    clusters: &Clusters,
    nodes: impl Iterator<Item = (&'a NodeRow, u32)>,
) -> Result<Vec<Vec<EdgeRow>>, BakeError> {
    let mut grounds = vec![Ground::default(); clusters.rows.len()];
    let number = |&cluster: &u32| {
        grounds[cluster as usize].sectors += 1;
        grounds[cluster as usize].sectors - 1
    };
    let numbers: Vec<u32> = clusters.of_sector.iter().map(number).collect();
    for border in whole.portals.iter().filter_map(PortalRow::border) {
        let [a, b] = border.sectors.map(|sector| clusters.of_sector[sector as usize]);
        let sectors = border.sectors.map(|sector| numbers[sector as usize]);
        grounds[a as usize].borders.extend((a == b).then_some(BorderRow { sectors, ..border }));
    }
    nodes.for_each(|(node, sector)| grounds[node.cluster as usize].nodes.push((node.at, numbers[sector as usize])));
    if grounds.iter().any(|ground| ground.nodes.len() > u16::MAX.into()) {
        return Err(Refusal::TooLarge { what: "ways out of one piece of a chunk", limit: u16::MAX.into() }.into());
    }
    Ok(grounds.into_par_iter().flat_map_iter(spanner).collect())
}

/// Enough edges that every walk between two nodes is matched within [`STRETCH`] (Althöfer and others, 1993).
fn spanner(Ground { sectors, borders, nodes }: Ground) -> Vec<Vec<EdgeRow>> {
    let walks = Walks::new(sectors as usize, &borders, &nodes);
    let mut edges = vec![Vec::new(); nodes.len()];
    for from in 0..nodes.len().saturating_sub(1) {
        let cells: Vec<f32> = walks.from(from).into_iter().map(|ticks| ticks / TICKS_PER_CELL as f32).collect();
        let mut known = vec![u32::MAX; nodes.len()];
        lower(&edges, &mut known, from, 0);
        let mut others: Vec<usize> = (from + 1..nodes.len()).collect();
        others.sort_by(|&a, &b| cells[a].total_cmp(&cells[b]));
        for to in others {
            if known[to] as f32 > STRETCH * cells[to] + 1.0 {
                let cells = cells[to].round() as u16;
                edges[from].push(EdgeRow { to: to as u16, cells });
                edges[to].push(EdgeRow { to: from as u16, cells });
                lower(&edges, &mut known, to, cells.into());
            }
        }
    }
    edges
}

/// Gives a node a shorter distance, and passes that on along the edges.
fn lower(edges: &[Vec<EdgeRow>], known: &mut [u32], node: usize, distance: u32) {
    let mut open = BinaryHeap::from([Reverse((distance, node))]);
    known[node] = distance;
    while let Some(Reverse((distance, node))) = open.pop() {
        for edge in if distance == known[node] { &edges[node][..] } else { &[] } {
            let next = (distance.saturating_add(edge.cells.into()), usize::from(edge.to));
            if next.0 < known[next.1] {
                known[next.1] = next.0;
                open.push(Reverse(next));
            }
        }
    }
}
