//! Makes a level what its engine takes it to be, whatever its file format.
//!
//! A reader only records names and each part's [`Origin`](super::part::Origin). From those, this stage leaves out what
//! moves or does not collide, and puts hulls and clipped planes in place of what stands for them.

mod adjustment;
mod names;
mod rules;
mod shapes;

use std::collections::BTreeSet;

use wildmatch::WildMatch;

pub use adjustment::Adjustment;
pub(crate) use adjustment::Reason;
pub(super) use adjustment::listed;
pub(super) use rules::is_collider;
pub(crate) use shapes::clipped_plane;

use super::curved::Triangles;
use super::error::Cause;
use super::part::{Names, Role};
use super::{MAX_TRIANGLES, Mesh, Part, near_names, select};
use rules::Thing;

/// A pattern for the things to take as they are.
pub(super) struct Keep<'a> {
    pub(super) pattern: &'a str,
    /// The position of the one file that it is for, if it is not for all.
    pub(super) file: Option<usize>,
}

/// What was done to a level.
pub(super) struct Report {
    /// Sorted, with no two alike.
    pub(super) adjustments: Vec<Adjustment>,
    pub(super) warnings: Vec<String>,
}

/// What is to be done to a level.
#[derive(Default)]
struct Edits {
    /// For each part, whether its own triangles stay.
    stays: Vec<bool>,
    hulls: Vec<(Part, Triangles)>,
    /// One rectangle for each endless plane, as [`clipped_plane`] takes it.
    planes: Vec<(Part, Triangles, [bool; 2])>,
    /// The drawn meshes that are left out because only colliders are wanted.
    unwanted: Vec<(String, Triangles)>,
    adjustments: BTreeSet<Adjustment>,
}

pub(super) fn apply(mesh: &mut Mesh, keeps: &[Keep<'_>]) -> Result<Report, Cause> {
    let wildcards: Vec<WildMatch> = keeps.iter().map(|keep| WildMatch::new(keep.pattern)).collect();
    let mut is_used = vec![false; keeps.len()];
    let mut edits = Edits::default();
    for parts in mesh.parts.chunk_by(|a, b| a.origin.file == b.origin.file) {
        let file = parts[0].origin.file;
        for mut thing in rules::things(mesh, parts) {
            let own_name = thing.name();
            thing.rulings.retain(|ruling| {
                let mut is_overruled = false;
                for ((keep, wildcard), is_used) in keeps.iter().zip(&wildcards).zip(&mut is_used) {
                    let matches = wildcard.matches(ruling.name) || wildcard.matches(own_name);
                    if matches && keep.file.is_none_or(|only| only == file) {
                        is_overruled = true;
                        *is_used = true;
                    }
                }
                !is_overruled
            });
            edits.add(mesh, &thing);
        }
    }
    let adjustments = edits.carry_out(mesh)?;

    let names = || adjustments.iter().map(Adjustment::name);
    let mut warnings = Vec::new();
    for (Keep { pattern, .. }, _) in keeps.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        let near = if adjustments.is_empty() { "nothing is".into() } else { near_names(pattern, names()) };
        warnings.push(format!("the keep pattern {pattern:?} matches nothing that is left out or replaced; {near}"));
    }
    let bare = adjustments.iter().filter(|adjustment| adjustment.reason == Reason::NoCollider);
    let bare: Vec<&str> = bare.map(Adjustment::name).collect();
    if !bare.is_empty() {
        let way_out = "give each a collider, or name it in `keep` to bake its mesh";
        warnings.push(format!("paths go through what is drawn and has no collider: {}; {way_out}", listed(&bare)));
    }
    Ok(Report { adjustments, warnings })
}

impl Edits {
    fn add(&mut self, mesh: &Mesh, thing: &Thing<'_>) {
        let first = &thing.parts[0];
        let triangles = || thing.parts.iter().flat_map(Part::triangles).map(|index| shapes::triangle(mesh, index));
        let ruling = thing.rulings.first();
        let mut stays = false;
        match (ruling.map(|ruling| ruling.reason), thing.role()) {
            (Some(Reason::NoCollider), _) => self.unwanted.push((thing.name().into(), triangles().collect())),
            (Some(Reason::Convex), _) | (None, Role::Convex) => {
                self.hulls.push((first.clone(), shapes::hulls(mesh, thing.parts)));
            }
            (Some(_), _) => {}
            (None, Role::Plane { is_endless }) => {
                self.planes.push((first.clone(), triangles().step_by(2).collect(), is_endless));
                self.adjustments.insert(Adjustment { reason: Reason::Endless, name: thing.name().into() });
            }
            (None, _) => stays = true,
        }
        self.stays.extend(thing.parts.iter().map(|_| stays));
        if let Some(ruling) = ruling.filter(|ruling| ruling.reason != Reason::NoCollider) {
            self.adjustments.insert(Adjustment { reason: ruling.reason, name: ruling.name.into() });
        }
    }

    fn carry_out(mut self, mesh: &mut Mesh) -> Result<Vec<Adjustment>, Cause> {
        if self.stays.contains(&false) {
            select::retain(mesh, &self.stays, true);
        }
        for (part, hull) in &self.hulls {
            append(mesh, part, hull)?;
        }
        if !self.planes.is_empty() {
            // What is drawn shows how large the level is, even where it does not count.
            let mut level = shapes::bounds(mesh, &[Part::new(0..mesh.indices.len(), Names::default())]);
            let drawn = self.unwanted.iter().flat_map(|(_, triangles)| triangles.as_flattened());
            drawn.for_each(|&corner| level.take_point(corner));
            if level.mins.x > level.maxs.x {
                return Err(Cause::OnlyEndlessPlanes);
            }
            for (part, rectangles, is_endless) in &self.planes {
                let clipped = rectangles.iter().flat_map(|&corners| clipped_plane(corners, *is_endless, &level));
                append(mesh, part, &clipped.collect())?;
            }
        }
        if !self.unwanted.is_empty() {
            let colliders = shapes::Colliders::new(mesh);
            let bare = self.unwanted.into_iter().filter(|(_, drawn)| !colliders.lie_along(drawn));
            self.adjustments.extend(bare.map(|(name, _)| Adjustment { reason: Reason::NoCollider, name }));
        }
        Ok(self.adjustments.into_iter().collect())
    }
}

/// Adds triangles under the names of `like`.
fn append(mesh: &mut Mesh, like: &Part, triangles: &Triangles) -> Result<(), Cause> {
    let start = mesh.indices.len();
    if start + triangles.len() > MAX_TRIANGLES || u32::try_from(mesh.vertices.len() + 3 * triangles.len()).is_err() {
        return Err(Cause::TooManyTriangles);
    }
    for (triangle, corners) in (start..).zip(triangles) {
        if let Some(&corner) = corners.iter().find(|corner| !corner.is_finite()) {
            return Err(Cause::NotFinite { triangle, corner: corner.into() });
        }
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(corners.map(<[f32; 3]>::from));
        mesh.indices.push([first, first + 1, first + 2]);
    }
    mesh.parts.push(Part { triangles: start..mesh.indices.len(), ..like.clone() });
    Ok(())
}
