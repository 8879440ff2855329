//! The ground that a map has round a window, as the baker holds ground.

use navcore::format::{AnchorRow, Excerpt, JUMP, NONE, SpanRow, TICKS_PER_CELL};
use rapier3d::parry::glamx::IVec2;

use super::{Origin, Task};
use crate::BakeError;
use crate::error::Refusal;
use crate::flood::Window;
use crate::network::{Leap, Motion, Network};
use crate::sectors::{Border, Sector};

pub(super) struct Old {
    /// The sectors that meet the windows, with all their portals, and the sectors that those lead to.
    pub network: Network,
    /// For each sector.
    pub anchors: Vec<AnchorRow>,
    windows: Vec<Window>,
}

pub(super) fn ticks(window: Window) -> [[i32; 2]; 2] {
    window.ticks().map(IVec2::into)
}

fn ends(SpanRow { start, offset }: SpanRow) -> [IVec2; 2] {
    [start.into(), IVec2::from(start) + IVec2::from(offset.map(i32::from))]
}

impl Old {
    pub(super) fn new(task: &Task<'_>, windows: Vec<Window>) -> Result<Self, BakeError> {
        let boxes = Vec::from_iter(windows.iter().copied().map(ticks));
        let Excerpt { draft, anchors } = task.maps.excerpt(task.map, &boxes).map_err(Refusal::Map)?;
        // Each name's place among the settings' areas, or among their portals.
        let place = |(name, row): &(String, navcore::format::NameRow)| {
            let found = match row.action {
                NONE => task.settings.areas.iter().position(|area| area.name == *name),
                _ => task.settings.portals.iter().position(|portal| portal.name == *name),
            };
            found.ok_or_else(|| Refusal::OtherSettings(format!("an area or portal named {name:?}")))
        };
        let places = draft.names.names().iter().map(place).collect::<Result<Vec<_>, _>>()?;
        let areas = |zone: u16| {
            let is_area = |name: &&u32| draft.names.names()[**name as usize].1.action == NONE;
            let mut areas: Vec<usize> =
                draft.names.areas(zone).iter().filter(is_area).map(|&name| places[name as usize]).collect();
            areas.sort_unstable();
            areas
        };
        let mut network = Network::default();
        for sector in &draft.sectors {
            let number = network.add_sector(Sector::of_draft(sector));
            network.areas_of[number] = areas(sector.zone);
        }
        for portal in &draft.portals {
            let row = portal.leap;
            let sectors = row.sectors.map(|sector| sector as usize);
            let motion = match draft.names.names().get(row.name as usize) {
                _ if portal.border().is_some() => {
                    network.add_border(Border { ends: ends(row.spans[0]), sectors });
                    continue;
                }
                Some((_, named)) if named.action != NONE => Motion::Custom(places[row.name as usize]),
                _ if u32::from(row.action) == JUMP => Motion::Jump,
                _ => Motion::Drop,
            };
            network.leaps.push(Leap {
                spans: row.spans.map(ends),
                sectors,
                motion,
                cost: row.cost,
                clearance: row.clearance,
                step_off: portal.step_off,
                areas: areas(row.zone),
            });
        }
        Ok(Self { network, anchors, windows })
    }

    /// A window on each sector that is not kept, but of which only some portals have been read. It would lose the rest.
    pub(super) fn replaced_unread(&self, origins: &[Origin]) -> Vec<Window> {
        let mut is_kept = vec![false; self.anchors.len()];
        for origin in origins {
            if let Origin::Kept(number) = *origin {
                is_kept[number] = true;
            }
        }
        let is_read = |sector: &Sector| {
            self.windows.iter().any(|window| window.meets(sector.bounds().map(|corner| corner.as_dvec2())))
        };
        let unread = self.network.sectors.iter().zip(is_kept).filter(|(sector, is_kept)| !is_kept && !is_read(sector));
        let cells = unread.map(|(sector, _)| sector.corners[0].div_euclid(IVec2::splat(TICKS_PER_CELL)));
        cells.map(|cell| Window([cell, cell + 1])).collect()
    }
}
