//! A sector's outline and heights: a record of varying length in the shapes table.

use alloc::vec::Vec;

use super::{Row, TICKS_PER_CELL};

const FLAT: u8 = 0;
const PLANE: u8 = 1;
const NARROW_PATCH: u8 = 2;
const WIDE_PATCH: u8 = 3;
/// Only in a map that can change: the heights are those of the shape whose offset follows.
const INHERITED: u8 = 4;
/// The bytes of a patch's quantum and its two counts.
const PATCH_HEAD: usize = 6;

/// A shape on its way into a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Up to 255 corners in ticks from the tile's corner, with the inside on the left. None: the sector's bounds.
    pub corners: Vec<[i16; 2]>,
    pub surface: Surface,
}

/// Heights above a sector's base.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Surface {
    #[default]
    Flat,
    /// The rise for each cell along X and Z, from the tile's corner.
    Plane([f32; 2]),
    Patch(Patch),
}

/// Heights where some lines of the grid cross, blended bilinearly between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// At least two rising cell numbers along each of X and Z.
    pub knots: [Vec<u8>; 2],
    /// The height of a sample of 1.
    pub quantum: f32,
    /// One row for each Z knot.
    pub samples: Vec<u16>,
}

impl Patch {
    /// With only the knots that are needed within some bounds, which are ticks from the tile's corner.
    #[inline]
    pub fn cropped(&self, [low, high]: [[i32; 2]; 2]) -> Self {
        let ticks = |knot: &u8| i32::from(*knot) * TICKS_PER_CELL;
        let [columns, rows] = [0, 1].map(|axis| {
            let knots = &self.knots[axis];
            // A point on a knot may be rounded to either side of it, so both sides are kept.
            let first = knots[1..knots.len() - 1].partition_point(|knot| ticks(knot) < low[axis]);
            first..=knots.partition_point(|knot| ticks(knot) <= high[axis]).clamp(first + 1, knots.len() - 1)
        });
        let samples = rows.clone().flat_map(|row| &self.samples[row * self.knots[0].len()..][columns.clone()]);
        let samples = samples.copied().collect();
        Self { knots: [self.knots[0][columns].into(), self.knots[1][rows].into()], quantum: self.quantum, samples }
    }
}

impl Surface {
    /// The height above the base at a point, given in cells from the tile's corner.
    pub fn at(&self, cells: [f32; 2]) -> f32 {
        match self {
            Self::Flat => 0.0,
            Self::Plane(rise) => Heights::Plane(*rise).at(cells),
            Self::Patch(Patch { knots: [along_x, along_z], quantum, samples }) => {
                blend([along_x, along_z], cells, |at| samples[at]) * quantum
            }
        }
    }
}

impl Shape {
    pub fn write(&self, out: &mut Vec<u8>) {
        let kind = match &self.surface {
            Surface::Flat => FLAT,
            Surface::Plane(_) => PLANE,
            Surface::Patch(patch) if patch.samples.iter().all(|&sample| sample <= 255) => NARROW_PATCH,
            Surface::Patch(_) => WIDE_PATCH,
        };
        out.extend([self.corners.len() as u8, kind]);
        self.corners.iter().for_each(|corner| corner.write(out));
        match &self.surface {
            Surface::Flat => {}
            Surface::Plane(rise) => rise.write(out),
            Surface::Patch(patch) => {
                patch.quantum.write(out);
                out.extend(patch.knots.iter().map(|knots| (knots.len() - 1) as u8));
                out.extend(patch.knots.iter().flatten());
                for &sample in &patch.samples {
                    if kind == WIDE_PATCH { sample.write(out) } else { out.push(sample as u8) }
                }
            }
        }
    }
}

/// Writes the shape of a piece of a sector, whose own shape is at the offset `whole` of `shapes`.
pub(crate) fn write_piece(corners: &[[i16; 2]], shapes: &[u8], whole: u32, out: &mut Vec<u8>) {
    let is_flat = ShapeView::is_flat_at(shapes, whole);
    out.extend([corners.len() as u8, if is_flat { FLAT } else { INHERITED }]);
    corners.iter().for_each(|corner| corner.write(out));
    if !is_flat {
        whole.write(out);
    }
}

/// A shape in place. Its heights are decoded only when they are asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShapeView<'a> {
    pub corners: &'a [[u8; 4]],
    kind: u8,
    rest: &'a [u8],
}

#[derive(Clone, Copy)]
pub(crate) enum Heights<'a> {
    Plane([f32; 2]),
    Patch { knots: [&'a [u8]; 2], quantum: f32, wide: bool, samples: &'a [u8] },
}

impl<'a> ShapeView<'a> {
    #[inline]
    pub(crate) fn read(shapes: &'a [u8], offset: u32) -> Option<Self> {
        let (&[count, kind], rest) = shapes.get(offset as usize..)?.split_first_chunk()?;
        let (corners, rest) = rest.split_at_checked(usize::from(count) * 4)?;
        Some(Self { corners: corners.as_chunks().0, kind, rest })
    }

    /// As [`read`](Self::read), for a shape that may be that of a piece.
    #[inline]
    pub(crate) fn read_any(shapes: &'a [u8], offset: u32) -> Option<Self> {
        let own = Self::read(shapes, offset)?;
        if own.kind != INHERITED {
            return Some(own);
        }
        Some(Self { corners: own.corners, ..Self::read(shapes, u32::read(own.rest))? })
    }

    /// A copy that owns its rows.
    #[inline]
    pub(crate) fn to_shape(self) -> Shape {
        let surface = match self.heights() {
            Some(Heights::Patch { knots, quantum, wide, samples }) => {
                let sample = |bytes: &[u8]| if wide { u16::read(bytes) } else { bytes[0].into() };
                let samples = samples.chunks(1 + usize::from(wide)).map(sample).collect();
                Surface::Patch(Patch { knots: knots.map(Vec::from), quantum, samples })
            }
            Some(Heights::Plane(rise)) if !self.is_flat() => Surface::Plane(rise),
            _ => Surface::Flat,
        };
        Shape { corners: self.corners.iter().map(|corner| Row::read(corner)).collect(), surface }
    }

    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.kind == FLAT
    }

    #[inline(always)]
    pub(crate) fn is_flat_at(shapes: &[u8], offset: u32) -> bool {
        shapes.get(offset as usize + 1) == Some(&FLAT)
    }

    pub(crate) fn is_inherited_at(shapes: &[u8], offset: u32) -> bool {
        shapes.get(offset as usize + 1) == Some(&INHERITED)
    }

    /// The bytes of a baked sector's shape.
    pub(crate) fn bytes_at(shapes: &[u8], offset: u32) -> &[u8] {
        let shape = ShapeView::read(shapes, offset).unwrap_or_default();
        let heights = match shape.heights() {
            Some(Heights::Patch { knots: [along_x, along_z], samples, .. }) => {
                PATCH_HEAD + along_x.len() + along_z.len() + samples.len()
            }
            _ if shape.is_flat() => 0,
            _ => <[f32; 2]>::BYTES,
        };
        &shapes[offset as usize..shapes.len() - shape.rest.len() + heights]
    }

    /// The height above the base at a point, given in cells from the tile's corner.
    #[inline]
    pub(crate) fn height_at(&self, cells: [f32; 2]) -> f32 {
        let Some(heights) = self.heights() else { return 0.0 };
        heights.at(cells)
    }

    #[inline(always)]
    pub(crate) fn heights(&self) -> Option<Heights<'a>> {
        match self.kind {
            FLAT => Some(Heights::Plane([0.0; 2])),
            PLANE => Some(Heights::Plane(Row::read(self.rest.get(..8)?))),
            NARROW_PATCH | WIDE_PATCH => {
                let (head, rest) = self.rest.split_first_chunk::<PATCH_HEAD>()?;
                let (along_x, rest) = rest.split_at_checked(usize::from(head[4]) + 1)?;
                let (along_z, rest) = rest.split_at_checked(usize::from(head[5]) + 1)?;
                let wide = self.kind == WIDE_PATCH;
                let samples = rest.get(..(along_x.len() * along_z.len()) << u8::from(wide))?;
                let patch = Heights::Patch { knots: [along_x, along_z], quantum: f32::read(head), wide, samples };
                (head[4] > 0 && head[5] > 0).then_some(patch)
            }
            _ => None,
        }
    }
}

impl Heights<'_> {
    /// The height above the base at a point, given in cells from the tile's corner.
    #[inline]
    pub(crate) fn at(&self, cells: [f32; 2]) -> f32 {
        match *self {
            Self::Plane(rise) => rise[0] * cells[0] + rise[1] * cells[1],
            Self::Patch { knots, quantum, wide, samples } => {
                let sample = |at: usize| if wide { u16::read(&samples[2 * at..]) } else { (samples[at]).into() };
                blend(knots, cells, sample) * quantum
            }
        }
    }

    /// Whether every height is a number of a size that a level could have.
    pub(crate) fn is_sound(&self, limit: f32) -> bool {
        match self {
            Self::Plane(rise) => rise.iter().all(|rise| rise.abs() < limit),
            Self::Patch { knots, quantum, .. } => {
                quantum.abs() < limit && knots.iter().all(|knots| knots.is_sorted_by(|a, b| a < b))
            }
        }
    }
}

#[inline]
fn blend(knots: [&[u8]; 2], cells: [f32; 2], sample: impl Fn(usize) -> u16) -> f32 {
    let (column, across) = between(knots[0], cells[0]);
    let (row, down) = between(knots[1], cells[1]);
    let along_row = |row: usize| {
        let first = row * knots[0].len() + column;
        let before = f32::from(sample(first));
        let after = f32::from(sample(first + 1));
        before + (after - before) * across
    };
    let near = along_row(row);
    let far = along_row(row + 1);
    near + (far - near) * down
}

/// The knot before `cell`, and the fraction of the way to the next.
#[inline]
fn between(knots: &[u8], cell: f32) -> (usize, f32) {
    let whole = cell as u8;
    let index = knots[1..knots.len() - 1].partition_point(|&knot| knot <= whole);
    let before = f32::from(knots[index]);
    let after = f32::from(knots[index + 1]);
    (index, ((cell - before) / (after - before)).clamp(0.0, 1.0))
}
