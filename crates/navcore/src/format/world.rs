//! The rows of chunks, overviews and patches. As with the others, a released row never changes.

use super::rows::rows;
use super::{BorderRow, LANDMARK_BYTES, LeapRow, NONE, Row, SpanRow, TILE_TICKS};

/// The action of a [`PortalRow`] or a [`NodeRow`] that is a border.
pub const WALKED: u16 = u16::MAX;

rows! {
    /// Says that a file is a chunk or the overview of a world. There is at most one.
    WorldRow {
        /// Tells this split of this map from any other.
        id: u32,
        chunks: u32,
        /// The tile at the least corner of the square (0, 0), and the tiles along a square's side.
        first_tile: [i16; 2],
        side: u32,
        /// A chunk's own square.
        square: [u16; 2],
        /// As the whole map's.
        bounds: [[f32; 3]; 2],
    }

    /// A whole border or leap. In a file it is a seam: one of its sectors is `NONE`, and is elsewhere.
    PortalRow {
        /// A border has its span twice.
        leap: LeapRow,
        step_off: f32,
        /// Where older files have landmarks.
        unused: [u8; LANDMARK_BYTES],
        /// In a chunk, a number that only the other side shares. In a patch, the other sector's anchor.
        far: u32,
        /// In a chunk, the other sector's square, and the overview's node on each side.
        far_square: [u16; 2],
        nodes: [u32; 2],
    }

    /// The second side of a portal between two chunks. The chunk of its first sector has the rest.
    StubRow {
        span: SpanRow,
        sector: u32,
        /// These three are as a seam's.
        far: u32,
        far_square: [u16; 2],
        nodes: [u32; 2],
        /// 1 for a border, and 0 for a leap.
        is_border: u8,
    }

    /// The first side of a border between two chunks, in fewer bytes than a seam.
    RimRow {
        side: StubRow,
        /// Where older files have landmarks.
        unused: [u8; LANDMARK_BYTES],
    }

    /// Ground of one chunk and one zone that is joined on foot. Sorted by square: by z, then x.
    ClusterRow {
        square: [u16; 2],
        zone: u16,
        /// Its nodes run up to the next cluster's first.
        first_node: u32,
        /// The least and greatest local coordinates.
        bounds: [[f32; 3]; 2],
    }

    /// One side of a gate, which stands for some like portals between two clusters.
    NodeRow {
        /// In ticks from the map's origin.
        at: [i32; 2],
        cluster: u32,
        /// Its edges run up to the next node's first.
        first_edge: u32,
        /// The node on the other side, or `NONE` if the gate is only left here.
        across: u32,
        /// These four are as a leap's.
        action: u16,
        zone: u16,
        name: u32,
        cost: f32,
    }

    /// A walk to another node of one cluster.
    EdgeRow {
        /// Counted from the cluster's first node.
        to: u16,
        cells: u16,
    }

    /// Says that a file is a patch. There is at most one.
    PatchRow {
        /// The identity of the map, or of the world, that it is for.
        map: u32,
        /// The least and greatest corner, in ticks, of the ground that it was made from, and the digest of that ground.
        window: [[i32; 2]; 2],
        digest: u64,
        /// This many anchors come first, and are taken out.
        removed: u32,
    }

    /// Finds a baked sector in any copy of a map, whatever its id there.
    AnchorRow {
        /// The point of its tile that is nearest to the least corner of its bounds, in ticks from the map's origin.
        at: [i32; 2],
        /// A hash of its row and its shape.
        key: u64,
    }
}

impl WorldRow {
    /// The square that a tile is in, unless it is before the first.
    pub fn square_of(&self, tile: [i32; 2]) -> Option<[u16; 2]> {
        let along = |axis: usize| u32::try_from(tile[axis].saturating_sub(self.first_tile[axis].into())).ok();
        let square = |axis: usize| u16::try_from(along(axis)?.checked_div(self.side)?).ok();
        Some([square(0)?, square(1)?])
    }

    /// The square of a point, given in ticks, on a line through the squares. It may be outside the world.
    pub fn place_of(&self, axis: usize, ticks: i32) -> i64 {
        let tile = i64::from(ticks.div_euclid(TILE_TICKS)) - i64::from(self.first_tile[axis]);
        tile.div_euclid(self.side.max(1).into())
    }
}

impl PortalRow {
    pub fn of_border(BorderRow { span, sectors }: BorderRow) -> Self {
        let leap = LeapRow { spans: [span; 2], sectors, action: WALKED, name: NONE, ..LeapRow::default() };
        Self::of_leap(leap, 0.0)
    }

    pub fn of_leap(leap: LeapRow, step_off: f32) -> Self {
        Self { leap, step_off, ..Self::default() }
    }

    /// `None` for a leap.
    pub fn border(&self) -> Option<BorderRow> {
        (self.leap.action == WALKED).then_some(BorderRow { span: self.leap.spans[0], sectors: self.leap.sectors })
    }

    /// An opening of a generated chunk: a seam that has no number, and finds its other sector by position. In place of
    /// nodes, it has the heights at the ends of a leap's landing.
    pub fn opening(self, far_square: [u16; 2], heights: [f32; 2]) -> Self {
        Self { far: NONE, far_square, nodes: heights.map(f32::to_bits), ..self }
    }

    /// `None` for a seam that is no [opening](Self::opening).
    pub fn opening_heights(&self) -> Option<[f32; 2]> {
        (self.far == NONE).then(|| self.nodes.map(f32::from_bits))
    }

    /// For a seam: the side whose sector is here.
    pub fn near_side(&self) -> Option<usize> {
        match self.leap.sectors {
            [NONE, NONE] => None,
            [_, NONE] => Some(0),
            [NONE, _] => Some(1),
            _ => None,
        }
    }
}

impl RimRow {
    pub(crate) fn seam(self) -> PortalRow {
        let mut seam = StubRow { is_border: 1, ..self.side }.seam();
        seam.leap.sectors.reverse();
        seam
    }
}

impl StubRow {
    /// As much of the portal as a search needs while the other chunk is not loaded. A leap cannot be taken from here.
    pub(crate) fn seam(self) -> PortalRow {
        let Self { span, sector, far, far_square, nodes, is_border } = self;
        let action = if is_border == 0 { 0 } else { WALKED };
        let leap = LeapRow { spans: [span; 2], sectors: [NONE, sector], action, name: NONE, ..LeapRow::default() };
        PortalRow { leap, far, far_square, nodes, ..PortalRow::default() }
    }
}
