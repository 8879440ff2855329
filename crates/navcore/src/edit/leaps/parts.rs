//! Finds the parts of a leap that are open. `t` runs across its width, from 0 to 1.

use alloc::vec::Vec;

use super::flight::Flight;
use super::{Leap, LeapEditor, is_wide_enough};
use crate::SectorId;
use crate::edit::mesh::Mesh;
use crate::edit::plane::{Point, ends_of};
use crate::format::NONE;
use crate::geometry::{DividedSpan, Half};

/// A range of `t` in which a leap joins the same two pieces, and flies through the same areas. It holds its zone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub range: [f64; 2],
    pub sectors: [u32; 2],
    pub zone: u16,
}

crate::saved!(Part { range, sectors, zone });

/// A range of `t`, and the piece or the volume that is there.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    range: [f64; 2],
    owner: u32,
}

/// All of it is scratch memory.
#[derive(Clone, Default)]
pub(super) struct PartFinder {
    /// The leaves along the take-off, and those along the landing.
    sides: [Vec<Stretch>; 2],
    /// The volumes in the flight.
    volumes: Vec<Stretch>,
    /// The values of `t` where any of those begins or ends.
    breaks: Vec<f64>,
    parts: Vec<Part>,
    pending: Vec<Stretch>,
    outlines: [Vec<Point>; 2],
}

impl PartFinder {
    /// The open parts of a whole leap, in order.
    pub(super) fn open_parts(&mut self, editor: &mut LeapEditor<'_>, leap: u32) -> &[Part] {
        let whole = editor.leaps.get(leap).whole;
        let spans = whole.spans.map(ends_of);
        for (side, span) in spans.into_iter().enumerate() {
            self.find_leaves(editor.mesh, side, whole.sectors[side], span);
        }
        self.find_volumes(editor, leap);
        let Self { sides, volumes, breaks, parts, .. } = self;
        breaks.clear();
        breaks.extend(sides.iter().flatten().chain(&*volumes).flat_map(|stretch| stretch.range));
        breaks.sort_unstable_by(f64::total_cmp);
        breaks.dedup();
        parts.clear();
        for pair in breaks.windows(2) {
            let range = [pair[0], pair[1]];
            let holds = |stretch: &&Stretch| stretch.range[0] <= range[0] && range[1] <= stretch.range[1];
            let [Some(from), Some(to)] = sides.each_ref().map(|side| side.iter().find(holds)) else { continue };
            let sectors = [from.owner, to.owner];
            if sectors.iter().any(|&sector| editor.mesh.piece(sector).is_covered()) {
                continue;
            }
            let flown_through = volumes.iter().filter(holds).map(|stretch| stretch.owner);
            let Some(zone) = hold_zone(editor, whole.zone, flown_through) else { continue };
            match parts.last_mut() {
                Some(last) if last.range[1] == range[0] && last.sectors == sectors && last.zone == zone => {
                    last.range[1] = range[1];
                    editor.names.release_zone(editor.store, zone);
                }
                _ => parts.push(Part { range, sectors, zone }),
            }
        }
        let width = spans.iter().map(|&[from, to]| (to - from).length()).fold(0.0, f64::max);
        parts.retain(|part| {
            let is_kept = is_wide_enough(width, part.range);
            if !is_kept {
                editor.names.release_zone(editor.store, part.zone);
            }
            is_kept
        });
        parts
    }

    /// Divides the span of one side among the leaves of its baked sector, by the cuts that made them.
    fn find_leaves(&mut self, mesh: &Mesh, side: usize, baked: u32, span: [Point; 2]) {
        let leaves = &mut self.sides[side];
        leaves.clear();
        self.pending.push(Stretch { range: [0.0, 1.0], owner: baked });
        while let Some(stretch) = self.pending.pop() {
            let mut piece = mesh.piece(stretch.owner).first_piece;
            if piece == NONE {
                leaves.push(stretch);
                continue;
            }
            let mut rest = Some(stretch.range);
            while let Some(range) = rest {
                let Some(line) = mesh.parting_line(piece) else {
                    self.pending.push(Stretch { range, owner: piece });
                    break;
                };
                let DividedSpan { first, crossing } = line.divide(span, range);
                let before = Some([range[0], crossing.unwrap_or(range[1])]);
                let after = crossing.map(|t| [t, range[1]]);
                let [inside, outside] = if first == Half::Inside { [before, after] } else { [after, before] };
                self.pending.extend(outside.map(|range| Stretch { range, owner: piece }));
                rest = inside;
                piece = mesh.piece(piece).after;
            }
        }
    }

    fn find_volumes(&mut self, editor: &LeapEditor<'_>, leap: u32) {
        self.volumes.clear();
        let near = editor.volumes.near_jump(leap);
        if near.is_empty() {
            return;
        }
        let Leap { whole, step_off, .. } = *editor.leaps.get(leap);
        let map = editor.store.map();
        let tables = map.tables();
        let flight = Flight {
            spans: whole.spans.map(ends_of),
            grounds: whole.sectors.map(|sector| tables.ground(SectorId(sector))),
            clearance: whole.clearance,
            step_off,
            tick: tables.tick,
            height: map.meta.height,
            step: map.meta.step,
        };
        for &volume in near {
            let footprint = &editor.volumes.get(volume).footprint;
            let meet = |range: [f64; 2]| self.volumes.push(Stretch { range, owner: volume });
            flight.meets(footprint, editor.volumes.lines(volume), &mut self.outlines, meet);
        }
    }
}

/// Holds the zone of a flight through some volumes, besides its baked areas. `None` if one of them is an obstacle.
fn hold_zone(editor: &mut LeapEditor<'_>, baked_zone: u16, volumes: impl Iterator<Item = u32>) -> Option<u16> {
    let mut zone = editor.names.hold_zone(baked_zone);
    for volume in volumes {
        let name = editor.volumes.get(volume).name;
        let wider = if name == NONE { None } else { editor.names.hold_zone_with(editor.store, zone, name) };
        editor.names.release_zone(editor.store, zone);
        zone = wider?;
    }
    Some(zone)
}
