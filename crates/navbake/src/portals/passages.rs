//! Threads sectors of no width through the passages that the body only just fits, where they join something new.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use navcore::format::{Surface, TICKS_PER_CELL, TILE_CELLS, TILE_TICKS};
use rapier3d::parry::glamx::DVec2;

use crate::BakeError;
use crate::flood::Flood;
use crate::network::Network;
use crate::sectors::{Border, Narrows, Place, Sector, TRIM, height_tolerance};

const CELL: f64 = TICKS_PER_CELL as f64;
/// A passage is left out if going round is no more than this many radii longer than going through.
const WORTHWHILE_RADII: f64 = 3.0;
/// A passage that leads nowhere is kept if it is this many radii long. Shorter ones are the tips of corners.
const DEAD_END_RADII: f64 = 6.0;
/// The most nodes that one straight sector stands for.
const LONGEST_RUN: usize = 48;

/// A point on a passage: ticks from the map's origin, and a height.
type Point = (DVec2, f32);

struct Vertex {
    place: Place,
    neighbours: Vec<usize>,
    /// The shortest known way here from wide ground.
    way_in: Option<WayIn>,
}

#[derive(Clone, Copy)]
struct WayIn {
    length: f64,
    /// The sector that it starts from, and where.
    mouth: (usize, DVec2),
    /// The vertex before this one.
    before: Option<usize>,
}

/// A passage that may be built: from wide ground to a vertex, and then perhaps from another out to wide ground.
struct Candidate {
    length: f64,
    first: usize,
    second: Option<(usize, WayIn)>,
}

#[derive(Default)]
struct Graph {
    vertices: Vec<Vertex>,
    columns: BTreeMap<[i32; 2], Vec<usize>>,
}

impl Graph {
    /// A node on a seam is found by both tiles, and is one vertex.
    fn vertex(&mut self, place: Place, climb: f32) -> usize {
        let column = self.columns.entry(place.cells.into()).or_default();
        let known =
            column.iter().copied().find(|&known| (self.vertices[known].place.height - place.height).abs() < climb);
        known.unwrap_or_else(|| {
            column.push(self.vertices.len());
            self.vertices.push(Vertex { place, neighbours: Vec::new(), way_in: None });
            self.vertices.len() - 1
        })
    }

    /// Spreads from all the mouths at once, so that each vertex knows its nearest.
    fn spread(&mut self) {
        let reached = self
            .vertices
            .iter()
            .enumerate()
            .filter_map(|(index, vertex)| Some((vertex.way_in?.length.to_bits(), index)));
        let mut open: BinaryHeap<_> = reached.map(Reverse).collect();
        while let Some(Reverse((_, index))) = open.pop() {
            let Vertex { place, way_in: Some(way_in), .. } = self.vertices[index] else { continue };
            for next in self.vertices[index].neighbours.clone() {
                let vertex = &mut self.vertices[next];
                let length = way_in.length + place.at.distance(vertex.place.at);
                if vertex.way_in.is_none_or(|known| length < known.length) {
                    vertex.way_in = Some(WayIn { length, before: Some(index), ..way_in });
                    open.push(Reverse((length.to_bits(), next)));
                }
            }
        }
    }

    /// The places from a vertex back to its mouth.
    fn back_from(&self, vertex: usize, way_in: WayIn) -> impl Iterator<Item = Place> + '_ {
        let earlier = std::iter::successors(way_in.before, |&index| self.vertices[index].way_in?.before);
        std::iter::once(vertex).chain(earlier).map(|index| self.vertices[index].place)
    }
}

pub(super) fn thread(network: &mut Network, narrows: &Narrows, flood: &mut Flood<'_>) -> Result<(), BakeError> {
    let radius = f64::from(flood.body.radius / flood.body.cell) * CELL;
    let (graph, mut candidates) = candidates(network, narrows, flood, radius);
    candidates.sort_by(|a, b| (a.second.is_none().cmp(&b.second.is_none())).then(a.length.total_cmp(&b.length)));
    for Candidate { length, first, second } in candidates {
        let Some(way_in) = graph.vertices[first].way_in else { continue };
        let Place { at, height, .. } = graph.vertices[first].place;
        let needless = match second {
            Some((_, way_out)) => {
                network.is_walk_within(way_in.mouth, way_out.mouth, length + WORTHWHILE_RADII * radius)
            }
            None => network.nearest(at, DEAD_END_RADII * radius / 2.0, height, flood.body.height / 2.0).is_some(),
        };
        if needless {
            continue;
        }
        let whole =
            |(vertex, way_in): (usize, WayIn)| (graph.back_from(vertex, way_in).collect::<Vec<_>>(), way_in.mouth);
        let whole = (whole((first, way_in)), second.map(whole));
        // Passages that share a stem join where they part, and do not each run all the way back.
        let rise = flood.body.height / 2.0;
        let branch =
            (to_junction(network, &whole.0, rise), whole.1.as_ref().map(|half| to_junction(network, half, rise)));
        for ((mut places, start), onward) in [branch, whole] {
            places.reverse();
            places.extend(onward.iter().flat_map(|(places, _)| places));
            if onward.as_ref().is_none_or(|(_, end)| end.0 != start.0)
                && build(network, flood, &places, start, onward.map(|(_, end)| end))?
            {
                break;
            }
        }
    }
    Ok(())
}

/// The places from the middle of a passage back toward wide ground, and the sector and point that they lead to.
type Half = (Vec<Place>, (usize, DVec2));

/// As much of a half as comes before it meets a passage that is already built.
fn to_junction(network: &Network, (places, mouth): &Half, rise: f32) -> Half {
    let junction = places.iter().enumerate().find_map(|(index, place)| {
        let lines = network
            .within(place.at, CELL, place.height, rise)
            .filter(|(sector, _)| network.sectors[*sector].corners.len() == 2);
        let (sector, at) = lines.min_by(|a, b| a.1.distance(place.at).total_cmp(&b.1.distance(place.at)))?;
        Some((places[..=index].to_vec(), (sector, at.round())))
    });
    junction.unwrap_or_else(|| (places.clone(), *mouth))
}

/// Every place where the ways in from two sectors meet, and every long dead end.
fn candidates(network: &Network, narrows: &Narrows, flood: &Flood<'_>, radius: f64) -> (Graph, Vec<Candidate>) {
    let (mut graph, mut found, body) = (Graph::default(), Vec::new(), flood.body);
    for link in &narrows.links {
        let [a, b] = link.map(|place| graph.vertex(place, body.climb));
        graph.vertices[a].neighbours.push(b);
        graph.vertices[b].neighbours.push(a);
    }
    for (place, sector) in narrows.mouths.iter().flat_map(|&mouth| owners(network, mouth, body.height / 2.0)) {
        let at = network.sectors[sector].nearest(place.at).round();
        let (way_in, vertex) = (
            WayIn { length: at.distance(place.at), mouth: (sector, at), before: None },
            graph.vertex(place, body.climb),
        );
        let known = *graph.vertices[vertex].way_in.get_or_insert(way_in);
        if known.mouth.0 != sector {
            found.push(Candidate {
                length: known.length + way_in.length,
                first: vertex,
                second: Some((vertex, way_in)),
            });
        }
    }
    graph.spread();
    for (first, vertex) in graph.vertices.iter().enumerate() {
        let Some(way_in) = vertex.way_in else { continue };
        let neighbours = || vertex.neighbours.iter().filter_map(|&next| Some((next, graph.vertices[next].way_in?)));
        for (next, way_out) in neighbours().filter(|&(next, way_out)| first < next && way_out.mouth.0 != way_in.mouth.0)
        {
            let length = way_in.length + way_out.length + vertex.place.at.distance(graph.vertices[next].place.at);
            found.push(Candidate { length, first, second: Some((next, way_out)) });
        }
        if way_in.length >= DEAD_END_RADII * radius && neighbours().all(|(_, other)| other.length <= way_in.length) {
            found.push(Candidate { length: -way_in.length, first, second: None });
        }
    }
    (graph, found)
}

/// The sector that a mouth's cell is in. If the cell was trimmed away, each that it may have been in, nearest first.
fn owners(network: &Network, (place, cell): (Place, DVec2), rise: f32) -> impl Iterator<Item = (Place, usize)> {
    let mut near: Vec<_> = network.within(cell, f64::from(TRIM + 1.0) * CELL, place.height, rise).collect();
    near.sort_by(|a, b| a.1.distance_squared(cell).total_cmp(&b.1.distance_squared(cell)));
    let count = if near.first().is_some_and(|&(_, at)| at == cell) { 1 } else { near.len() };
    near.into_iter().take(count).map(move |(sector, _)| (place, sector))
}

/// Adds the sectors of one passage, as few straight ones as the checker allows. Returns `false`, and adds none, if
/// it refuses any step.
fn build(
    network: &mut Network,
    flood: &mut Flood<'_>,
    places: &[Place],
    start: (usize, DVec2),
    end: Option<(usize, DVec2)>,
) -> Result<bool, BakeError> {
    let on_sector = |(sector, at): (usize, DVec2)| ((at, network.sectors[sector].height(at)), false);
    let on_seam = |place: &Place| place.cells.x % TILE_CELLS == 0 || place.cells.y % TILE_CELLS == 0;
    let mut points: Vec<(Point, bool)> = vec![on_sector(start)];
    points.extend(places.iter().map(|place| ((place.at, place.height), on_seam(place))));
    points.extend(end.map(on_sector));
    points.dedup_by_key(|((at, _), _)| *at);
    let (mut turns, mut first) = (vec![points[0].0], 0);
    while first + 1 < points.len() {
        // A sector stays in one tile, so it stops at a seam.
        let furthest = (first + LONGEST_RUN).min(points.len() - 1);
        let mut last = (first + 1..furthest).find(|&at| points[at].1).unwrap_or(furthest);
        while last > first && !is_straight(flood, &points[first..=last])? {
            last -= (last - first).div_ceil(4);
        }
        if last == first {
            return Ok(false);
        }
        turns.push(points[last].0);
        first = last;
    }
    let mut before = start.0;
    for pair in turns.windows(2) {
        let sector = network.add_sector(line_sector(pair[0], pair[1]));
        network.add_border(Border { ends: [pair[0].0.as_ivec2(); 2], sectors: [before, sector] });
        before = sector;
    }
    if let Some((after, at)) = end {
        network.add_border(Border { ends: [at.as_ivec2(); 2], sectors: [before, after] });
    }
    Ok(true)
}

/// The tile of a line. Stored coordinates can be well below a tile's corner, but less than a cell past its far side.
fn tile_of(from: DVec2, to: DVec2) -> [i32; 2] {
    ((from.max(to) - (CELL - 1.0)) / f64::from(TILE_TICKS)).floor().as_ivec2().into()
}

/// Whether one straight step can stand for some points.
fn is_straight(flood: &mut Flood<'_>, points: &[(Point, bool)]) -> Result<bool, BakeError> {
    let (from, to) = (points[0].0, points[points.len() - 1].0);
    let (line, tolerance) = (line_sector(from, to), height_tolerance(&flood.body));
    if from.0 == to.0 || points.iter().any(|&((at, height), _)| (line.height(at) - height).abs() > tolerance) {
        return Ok(false);
    }
    let (place, tick) = (flood.place(line.tile)?, f64::from(flood.body.cell) / CELL);
    let [from, to] = [from, to].map(|(at, height)| {
        let local = ((at - line.tile_corner().as_dvec2()) * tick).as_vec2();
        [local.x, height, local.y]
    });
    Ok(flood.tiles[place].checker().step(from, to))
}

fn line_sector((from, start): Point, (to, end): Point) -> Sector {
    let (corners, tile) = (vec![from.as_ivec2(), to.as_ivec2()], tile_of(from, to));
    let mut sector = Sector { tile, corners, base: start, surface: Surface::Flat };
    if start != end {
        let rise = (to - from) * f64::from(end - start) / from.distance_squared(to);
        sector.base -= rise.dot(from - sector.tile_corner().as_dvec2()) as f32;
        sector.surface = Surface::Plane((rise * CELL).as_vec2().into());
    }
    sector
}
