//! A rebake whose result is a whole map, as a fresh bake of the level would leave it.

use navcore::format::{Draft, NONE};
use navcore::{LiveMaps, Map};

use super::Rebake;
use crate::diagnosis::doors;
use crate::diagnosis::reached;
use crate::error::Refusal;
use crate::tables::file_of;
use crate::{BakeError, Baked, Level, Settings, areas, portals};

/// Patches a map within a box. Unlike a running game, it then drops the ground that no seed leads to any more.
pub fn update(old: Map<'_>, level: &Level, settings: &Settings, [min, max]: [[f32; 3]; 2]) -> Result<Baked, BakeError> {
    if old.chunk_id().is_some() || old.sectors().len() == 0 {
        return Err(Refusal::NotWhole.into());
    }
    let mut maps = LiveMaps::new([old]).map_err(Refusal::Map)?;
    let patch = Rebake::new(&maps, 0, settings, min, max).levels(&[level])?;
    maps.apply(0, patch.bytes()).map_err(Refusal::Map)?;
    let bytes = maps[0].to_bytes().map_err(|_| Refusal::Empty)?;
    let mut map = Map::from_bytes_without_search_tables(bytes)
        .map_err(|_| Refusal::Map(navcore::ChangeError::Damaged("the patched map")))?;
    map.set_snap(crate::Body::new(settings).snap()).map_err(|error| Refusal::Map(error.into()))?;

    let kept = kept_sectors(&map, settings)?;
    let area = map.sectors().filter(|sector| kept[sector.id().index()]).map(|sector| f64::from(sector.area())).sum();
    let mut draft = map.draft();
    keep(&mut draft, &kept);
    let mut is_used = vec![false; draft.names.names().len()];
    let areas = draft.sectors.iter().flat_map(|sector| draft.names.areas(sector.zone)).copied();
    let names = areas.chain(draft.portals.iter().map(|portal| portal.leap.name)).filter(|&name| name != NONE);
    names.for_each(|name| is_used[name as usize] = true);
    // The names of a map that has not changed are in order.
    let is_used = |name: &str| {
        draft.names.names().binary_search_by(|(known, _)| known.as_str().cmp(name)).is_ok_and(|row| is_used[row])
    };
    let unreached = settings.portals.iter().filter(|portal| !is_used(&portal.name)).map(portals::unreached);
    let unused = settings.areas.iter().filter(|area| !area.unwalkable && !is_used(&area.name)).map(areas::unused);
    let mut warnings: Vec<_> = unreached.chain(unused).collect();
    let (sectors, portals) = (draft.sectors.len(), draft.portals.len());
    let bytes = file_of(draft)?;
    warnings.extend(doors::leaks(&bytes, settings).into_iter().chain(level.warnings(settings)));
    Ok(Baked { bytes, area, sectors, portals, warnings })
}

/// For each sector, whether a bake would have it.
fn kept_sectors(map: &Map<'_>, settings: &Settings) -> Result<Vec<bool>, BakeError> {
    let hint = || "the change has covered it, or it is not one of the seeds that the map was baked from".into();
    let ground = |&point: &[f32; 3]| {
        map.locate(point).map_err(|_| Refusal::NoGround { what: "seed".into(), point, hint: hint() })
    };
    let seeds = settings.seeds.iter().map(|seed| Ok(ground(seed)?.sector())).collect::<Result<Vec<_>, Refusal>>()?;
    Ok(if settings.everywhere { vec![true; map.sectors().len()] } else { reached(map, seeds) })
}

fn keep(draft: &mut Draft, kept: &[bool]) {
    let mut numbers = vec![NONE; kept.len()];
    numbers.iter_mut().zip(kept).filter(|(_, is_kept)| **is_kept).zip(0..).for_each(|((own, _), number)| *own = number);
    let mut is_kept = kept.iter();
    draft.sectors.retain(|_| is_kept.next() == Some(&true));
    draft.portals.retain_mut(|portal| {
        portal.leap.sectors = portal.leap.sectors.map(|sector| numbers[sector as usize]);
        !portal.leap.sectors.contains(&NONE)
    });
}
