//! Portals lie on their sectors, and the tables that are made from them agree with them.

use navcore::format::WALK;
use navcore::{Location, Map, Portal};

use super::{Fault, FaultKind, apart, upright};
use crate::diagnosis::{middle, sector_slots, spread};

/// `connects` is tried on at most about this many pairs of sectors, so that a map of many islands is checked quickly.
const MOST_PAIRS: usize = 4_000_000;

pub(super) fn faults(map: &Map<'_>, rounding: f64) -> Vec<Fault> {
    let mut listings = vec![[0; 2]; map.portals().last().map_or(0, |last| last.id().index() + 1)];
    for sector in map.sectors() {
        for portal in sector.portals() {
            listings[portal.id().index()][usize::from(portal.sectors()[0] != sector.id())] += 1;
        }
    }
    let mut faults = Vec::new();
    for portal in map.portals() {
        let listed = listings[portal.id().index()];
        faults.extend(stray(map, portal, rounding));
        let expected = [1, usize::from(is_walked(portal))];
        if let Some(side) = (0..2).find(|&side| listed[side] != expected[side]) {
            let fault = Fault::new(FaultKind::BrokenLink, portal.ends()[0]);
            faults.push(fault.in_sector(portal.sectors()[side]).on_portal(Some(portal.id())));
        }
    }
    faults.extend(wrong_connection(map));
    faults
}

fn is_walked(portal: Portal<'_>) -> bool {
    portal.action() == WALK && portal.name().is_none()
}

fn stray(map: &Map<'_>, portal: Portal<'_>, rounding: f64) -> Option<Fault> {
    let sides = [portal.ends(), portal.far_ends()];
    let height = |side: usize, end: usize| upright(map.up(), sides[side][end]).y;
    [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find_map(|(side, end)| {
        let (sector, point) = (map.sector(portal.sectors()[side])?, sides[side][end]);
        let is_beside = apart(upright(map.up(), sector.nearest(point)), upright(map.up(), point)) > rounding;
        let joins_floors = is_walked(portal) && (height(0, end) - height(1, end)).abs() > map.agent_height().into();
        let fault = Fault::new(FaultKind::StrayPortal, point).in_sector(sector.id()).on_portal(Some(portal.id()));
        (is_beside || joins_floors).then_some(fault)
    })
}

/// The first only: one wrong row misleads about every pair of places that it lies between.
fn wrong_connection(map: &Map<'_>) -> Option<Fault> {
    let count = sector_slots(map);
    let (mut walks, mut ways) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for portal in map.portals() {
        let [from, to] = portal.sectors().map(|sector| sector.index());
        if is_walked(portal) {
            walks[from].push(to);
            walks[to].push(from);
            ways[to].push(from);
        }
        ways[from].push(to);
    }
    let places: Vec<Location> = map.sectors().filter_map(|sector| map.locate(middle(sector)).ok()).collect();
    // Sectors that walks join all lead to the same places, so one start stands for them all.
    let mut walked = vec![false; count];
    let starts: Vec<_> =
        places.iter().filter(|place| !spread(&[place.sector().index()], &[&walks], &mut walked).is_empty()).collect();
    let stride = (starts.len().saturating_mul(count) / MOST_PAIRS) + 1;
    starts.into_iter().step_by(stride).find_map(|start| {
        let mut reached = vec![false; count];
        spread(&[start.sector().index()], &[&ways], &mut reached);
        let connects = |goal: &Location| match map.connects(start, goal) {
            Err(navcore::BadInput::NotLoaded(_)) => Some(false),
            answer => answer.ok(),
        };
        let wrong = places.iter().find(|goal| connects(goal) != Some(reached[goal.sector().index()]))?;
        Some(Fault::new(FaultKind::WrongConnection, wrong.position()).in_sector(wrong.sector()))
    })
}
