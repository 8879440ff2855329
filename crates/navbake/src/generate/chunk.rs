//! Bakes one chunk of a generated world. The ground round its square is baked too, for its leaps to land on, and dropped.

use navcore::ChunkId;
use navcore::format::{NONE, Surface, TICKS_PER_CELL, TILE_CELLS, TILE_TICKS, Table, WorldRow, table};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::{ChunkGrid, openings};
use crate::areas::Areas;
use crate::driver::{Driver, on_threads};
use crate::error::Refusal;
use crate::flood::{Context, Window};
use crate::network::{Leap, Network};
use crate::rebake::{MergedSectors, Origin};
use crate::sectors::{Sector, TRIM};
use crate::{BakeError, Baked, Level, StepChecker, prune, tables};

pub(super) fn bake(
    grid: &ChunkGrid,
    id: ChunkId,
    checker: &dyn StepChecker,
    levels: Option<&[&Level]>,
) -> Result<Baked, BakeError> {
    if !grid.has(id) {
        return Err(Refusal::Map(navcore::ChangeError::OtherWorld).into());
    }
    checker.bounds().iter().try_for_each(|&corner| BakeError::check_point("the level's corner", corner))?;
    let ChunkGrid { ref settings, body, frame, .. } = *grid;
    let square = grid.square(id);
    on_threads(settings, || {
        let context = Context { checker, settings, body, frame, flooded: Some(grid.flooded(id)), scouted: None };
        let mut driver = Driver::new(context, Areas::within(&context, levels, grid.flooded(id))?);
        driver.start_everywhere()?;
        driver.explore()?;
        driver.set_network(cut_along(&driver.network, square));
        find_leaps(&mut driver, square)?;

        // A leap from another chunk may land on ground that nothing here leads to.
        let core = square.grown(-grid.cells(settings.agent.jump_reach()) - 1);
        let is_exposed = |sector: &Sector| sector.corners.iter().any(|corner| !core.holds(corner.as_dvec2()));
        let sectors = &driver.network.sectors;
        let roots = Vec::from_iter((0..sectors.len()).filter(|&sector| is_exposed(&sectors[sector])));
        let mut kept = prune::kept(&driver.network, &roots, &context);
        kept.iter_mut().zip(sectors).for_each(|(is_kept, sector)| *is_kept &= is_in(square, sector));
        let openings = openings::find(&mut driver, square, &mut kept)?;
        write(grid, id, &driver.network, &kept, &openings)
    })
}

/// Whether a sector that has been cut along a square's sides is that square's own.
pub(super) fn is_in(square: Window, sector: &Sector) -> bool {
    let [low, high] = square.bounds();
    sector.middle().cmpge(low).all() && sector.middle().cmplt(high).all()
}

/// Only narrow passages cross a side, since the sides are seams between tiles.
fn cut_along(network: &Network, square: Window) -> Network {
    let mut merged = MergedSectors::default();
    let pieces = merged.add(network, |_| Origin::New);
    merged.cut_out(pieces, square);
    for sector in merged.pieces.iter_mut().map(|piece| &mut piece.sector) {
        let tile = (sector.middle() / f64::from(TILE_TICKS)).floor().as_ivec2();
        let moved = ((tile - IVec2::from(sector.tile)) * TILE_CELLS).as_vec2();
        match sector.surface {
            Surface::Flat => {}
            Surface::Plane(rise) => sector.base += moved.dot(rise.into()),
            Surface::Patch(_) => continue,
        }
        sector.tile = tile.into();
    }
    merged.into_network().0
}

/// Finds the leaps that leave the square's own sectors.
///
/// The next chunk may trim its sectors otherwise than they are here, and a leap is kept only where it lands on one. So a
/// leap to that ground is also made further in from the edge.
fn find_leaps(driver: &mut Driver<'_>, square: Window) -> Result<(), BakeError> {
    let is_own = Vec::from_iter(driver.network.sectors.iter().map(|sector| is_in(square, sector)));
    driver.scout((0..is_own.len()).filter(|&sector| is_own[sector]))?;
    driver.leap(Vec::new())?;
    let is_outward = |leap: &Leap| !is_own[leap.sectors[1]];
    if driver.network.leaps.iter().any(is_outward) {
        let mut shrunk = MergedSectors::default();
        shrunk.add(&driver.network, |_| Origin::New);
        for (piece, _) in shrunk.pieces.iter_mut().zip(&is_own).filter(|(_, is_own)| !**is_own) {
            piece.sector = inset(&piece.sector, f64::from(TRIM) * f64::from(TICKS_PER_CELL));
        }
        let whole = std::mem::replace(&mut driver.network, shrunk.into_network().0);
        driver.leap(Vec::new())?;
        let deeper = std::mem::replace(&mut driver.network, whole).leaps;
        driver.network.leaps.extend(deeper.into_iter().filter(is_outward));
    }
    Ok(())
}

/// A sector with each side moved in by some ticks. One that is too small for that stays as it is.
fn inset(sector: &Sector, ticks: f64) -> Sector {
    let mut outline = Vec::from_iter(sector.corners.iter().map(|corner| corner.as_dvec2()));
    for [from, to] in sector.sides().map(|side| side.map(|end| end.as_dvec2())) {
        let beyond = |point: DVec2| ticks - (to - from).normalize_or_zero().perp_dot(point - from);
        let crossing = |a: DVec2, b: DVec2, _| a.lerp(b, beyond(a) / (beyond(a) - beyond(b)));
        let whole = std::mem::take(&mut outline);
        navcore::geometry::clip(&whole, 0.0, beyond, crossing, |corner| outline.push(corner));
    }
    Some(outline).filter(|it| it.len() > 2).map_or_else(|| sector.clone(), |outline| sector.part(&outline))
}

fn write(
    grid: &ChunkGrid,
    id: ChunkId,
    network: &Network,
    kept: &[bool],
    openings: &[openings::Opening],
) -> Result<Baked, BakeError> {
    let settings = &grid.settings;
    let (mut draft, numbers) = tables::draft(network, kept, grid.frame, settings);
    let inner_portals = draft.portals.len();
    let square_at = |tile: [i32; 2]| grid.world.square_of(tile).filter(|&square| grid.has(ChunkId::new(square)));
    for opening in openings {
        let beyond = [0, 1].map(|axis| i32::from(id.square()[axis]) + opening.outward[axis]);
        let far_square = square_at(
            [0, 1].map(|axis| i32::from(grid.world.first_tile[axis]) + beyond[axis] * grid.world.side as i32),
        );
        draft.portals.extend(far_square.map(|square| opening.row(numbers[opening.sector]).opening(square, [0.0; 2])));
    }
    for leap in network.leaps.iter().filter(|leap| kept[leap.sectors[0]]) {
        let landing = &network.sectors[leap.sectors[1]];
        if let Some(square) = square_at(landing.tile).filter(|&square| square != id.square()) {
            let row = tables::leap_portal(leap, [numbers[leap.sectors[0]], NONE], &mut draft.names, settings);
            draft.portals.push(row.opening(square, leap.spans[1].map(|end| landing.height(end.as_dvec2()))));
        }
    }
    draft.sectors.iter_mut().for_each(|sector| sector.cluster = Some(0));
    if draft.sectors.is_empty() {
        draft.meta.bounds = Default::default();
    }
    draft.more.push(table(Table::World, [WorldRow { square: id.square(), ..grid.world }]));
    draft.more.push(table(Table::Grid, [grid.squares]));

    let tick = f64::from(grid.body.cell) / f64::from(TICKS_PER_CELL);
    let ground = network.sectors.iter().zip(kept).filter(|(_, is_kept)| **is_kept);
    let area = ground.map(|(sector, _)| sector.area()).sum::<f64>() * tick * tick;
    let sectors = draft.sectors.len();
    Ok(Baked { bytes: tables::file_of(draft)?, area, sectors, portals: inner_portals, warnings: Vec::new() })
}
