//! The shape of an obstacle, an area or a target, as a game gives it.

use alloc::vec::Vec;

use super::ChangeError;
use super::plane::{Point, range};
use crate::format::Saved;
use crate::geometry::{Vec2, circle, hull, mix};
use crate::{BadInput, Map, Target, Up};

/// The most corners of a prism. With its bevels, a piece of a sector then has room for them all.
const MOST_CORNERS: usize = 128;

/// An upright, convex solid in the game's axes and units. Its values are checked when it is put in a map.
///
/// Any size may be zero: a box with no width is a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume<'a> {
    underside: Underside<'a>,
    height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Underside<'a> {
    Rectangle { middle: [f32; 3], along: [f32; 3], size: [f32; 2] },
    Circle { middle: [f32; 3], radius: f32 },
    Polygon(&'a [[f32; 3]]),
}

impl<'a> Volume<'a> {
    /// A box whose underside has its middle at `base`. It is turned so that its length runs `along` a direction.
    pub fn cuboid(base: [f32; 3], along: [f32; 3], [length, width]: [f32; 2], height: f32) -> Self {
        Self { underside: Underside::Rectangle { middle: base, along, size: [length, width] }, height }
    }

    /// A cylinder whose underside has its middle at `base`.
    pub fn cylinder(base: [f32; 3], radius: f32, height: f32) -> Self {
        Self { underside: Underside::Circle { middle: base, radius }, height }
    }

    /// A prism with 3 to 128 `corners`, which go round its underside either way.
    ///
    /// If they are not level, it reaches from the lowest to `height` above the highest.
    pub fn prism(corners: &'a [[f32; 3]], height: f32) -> Self {
        Self { underside: Underside::Polygon(corners), height }
    }
}

impl Target {
    /// A volume, such as a building, whose range counts from its surface. Fails as an obstacle of that shape would, or if
    /// the range is negative.
    pub fn volume(map: &Map<'_>, volume: &Volume<'_>, range: f32) -> Result<Self, ChangeError> {
        let mut solid = Solid::default();
        solid.set(volume, map.up())?;
        let sum = solid.corners.iter().fold(Point::default(), |sum, &corner| sum + corner);
        let middle = sum * (1.0 / solid.corners.len() as f64);
        let offsets = solid.corners.iter().map(|&corner| corner - middle);
        let [bottom, top] = solid.heights;
        Ok(Self {
            outline: offsets.map(|offset| Vec2::new(offset.x as f32, offset.z as f32)).collect(),
            radius: solid.radius as f32,
            height: (top - bottom) as f32,
            ..Self::point(map.up().from_y_up([middle.x, bottom, middle.z].map(|along| along as f32)), range)?
        })
    }
}

/// A volume that has been checked, with Y up, in game units.
#[derive(Clone, Debug, Default)]
pub(super) struct Solid {
    /// Convex, with the inside on the left. It may be one point, or two.
    pub corners: Vec<Point>,
    /// How far it reaches beyond them.
    pub radius: f64,
    /// Its bottom and top.
    pub heights: [f64; 2],
    /// The corners as they were given.
    given: Vec<Point>,
}

impl Saved for Solid {
    fn save(&self, out: &mut Vec<u8>) {
        (self.corners.clone(), self.radius, self.heights).save(out);
    }

    /// `None` for one that no volume could have given.
    fn load(input: &mut &[u8]) -> Option<Self> {
        let (corners, radius, heights): (Vec<Point>, f64, [f64; 2]) = Saved::load(input)?;
        let mut solid = Self { given: corners.clone(), corners: Vec::new(), radius, heights };
        let mut numbers = corners.iter().flat_map(|corner| [corner.x, corner.z]).chain(heights);
        let is_sound = (1..=MOST_CORNERS).contains(&corners.len())
            && numbers.all(|number| BadInput::check_place("corner", [number as f32 / 2.0; 3]).is_ok())
            && BadInput::check_size("radius", radius as f32).is_ok()
            && (corners.len() == 1 || solid.take_hull().is_ok());
        is_sound.then_some(Self { corners, ..solid })
    }
}

impl Solid {
    pub(super) fn set(&mut self, volume: &Volume<'_>, up: Up) -> Result<(), ChangeError> {
        let upright = |point: [f32; 3]| up.to_y_up(point).map(f64::from);
        let level = |point: [f32; 3]| Point::new(upright(point)[0], upright(point)[2]);
        BadInput::check_size("height", volume.height)?;
        let points = match &volume.underside {
            Underside::Rectangle { middle, .. } | Underside::Circle { middle, .. } => core::slice::from_ref(middle),
            Underside::Polygon(corners) if corners.len() > MOST_CORNERS => {
                return Err(BadInput::OutOfRange("number of corners").into());
            }
            Underside::Polygon(corners) => corners,
        };
        points.iter().try_for_each(|&point| BadInput::check_place("volume's position", point))?;
        let [bottom, top] = range(points.iter().map(|&point| upright(point)[1]));
        self.heights = [bottom, top + f64::from(volume.height)];
        self.radius = 0.0;
        self.given.clear();
        match volume.underside {
            Underside::Rectangle { middle, along, size: [length, width] } => {
                BadInput::check_size("length", length)?;
                BadInput::check_size("width", width)?;
                BadInput::check_point("direction", along)?;
                let along = level(along).unit().ok_or(BadInput::OutOfRange("direction"))?;
                let ahead = along * (f64::from(length) / 2.0);
                let aside = along.left() * (f64::from(width) / 2.0);
                let middle = level(middle);
                self.given.extend([
                    middle - ahead - aside,
                    middle + ahead - aside,
                    middle + ahead + aside,
                    middle - ahead + aside,
                ]);
            }
            Underside::Circle { middle, radius } => {
                BadInput::check_size("radius", radius)?;
                self.radius = radius.into();
                self.given.extend([level(middle); 2]);
            }
            Underside::Polygon(corners) => {
                self.given.extend(corners.iter().map(|&corner| level(corner)));
                if corners.len() < 3 || self.given.iter().all(|&corner| corner == self.given[0]) {
                    return Err(BadInput::Empty("outline").into());
                }
            }
        }
        self.take_hull()
    }

    /// An outline is convex if the way round it is no longer than the way round its hull. Unlike a test of each turn,
    /// that forgives rounding and repeated corners, and does not forgive a star.
    fn take_hull(&mut self) -> Result<(), ChangeError> {
        let way_round = perimeter(&self.given);
        let furthest = self.given.iter().fold(0.0, |most: f64, corner| most.max(corner.x.abs()).max(corner.z.abs()));
        self.given.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
        hull(&self.given, |a, b, c| (b - a).cross(c - b) > 0.0, &mut self.corners);
        self.corners.dedup();
        let rounding = f64::from(f32::EPSILON) * (way_round + furthest);
        if way_round > perimeter(&self.corners) + rounding { Err(ChangeError::Concave) } else { Ok(()) }
    }

    /// Keeps its own memory.
    pub(super) fn copy_shape(&mut self, other: &Self) {
        self.corners.clone_from(&other.corners);
        self.radius = other.radius;
        self.heights = other.heights;
    }

    pub(super) fn edges(&self, up: Up, out: &mut dyn FnMut([[f32; 3]; 2])) {
        let [bottom, top] = self.heights.map(|height| {
            let corners = self.corners.iter().map(|at| up.from_y_up([at.x, height, at.z].map(|along| along as f32)));
            match self.radius as f32 {
                0.0 => corners.collect(),
                radius => corners.flat_map(|centre| circle(up, centre, radius)).collect::<Vec<_>>(),
            }
        });
        for (this, next) in (0..bottom.len()).map(|corner| (corner, (corner + 1) % bottom.len())) {
            [[bottom[this], bottom[next]], [top[this], top[next]], [bottom[this], top[this]]]
                .into_iter()
                .for_each(&mut *out);
        }
    }

    pub(super) fn hash(&self) -> u64 {
        let corners = self.corners.iter().flat_map(|corner| [corner.x, corner.z]);
        corners.chain(self.heights).chain([self.radius]).map(f64::to_bits).fold(0, mix)
    }
}

fn perimeter(corners: &[Point]) -> f64 {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| (to - from).length()).sum()
}
