//! The rows of each table: little-endian fields in the order written, with no padding. A released row never changes.

use alloc::vec::Vec;

use super::{STRIPS, strip};

/// A value of fixed size in a file.
pub trait Row: Copy {
    const BYTES: usize;
    /// Decodes the start of `bytes`, which must be long enough.
    fn read(bytes: &[u8]) -> Self;
    /// Encodes over the start of `bytes`, which must be long enough.
    fn put(&self, bytes: &mut [u8]);

    fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + Self::BYTES, 0);
        self.put(&mut out[start..]);
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Row for $number {
            const BYTES: usize = size_of::<Self>();
            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default())
            }
            #[inline(always)]
            fn put(&self, bytes: &mut [u8]) {
                bytes[..Self::BYTES].copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(u8, u16, i16, u32, i32, u64, f32, f64);

impl<T: Row, const N: usize> Row for [T; N] {
    const BYTES: usize = N * T::BYTES;
    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        let mut items = [T::read(bytes); N];
        for (index, item) in items.iter_mut().enumerate().skip(1) {
            *item = T::read(&bytes[index * T::BYTES..]);
        }
        items
    }
    #[inline(always)]
    fn put(&self, bytes: &mut [u8]) {
        for (index, item) in self.iter().enumerate() {
            item.put(&mut bytes[index * T::BYTES..]);
        }
    }
}

macro_rules! rows {
    ($($(#[$doc:meta])* $row:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $row { $($(#[$field_doc])* pub $field: $kind,)* }

        $crate::saved!($row { $($field),* });

        impl Row for $row {
            const BYTES: usize = 0 $(+ <$kind>::BYTES)*;
            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                let mut end = 0;
                Self { $($field: {
                    end += <$kind>::BYTES;
                    <$kind>::read(&bytes[end - <$kind>::BYTES..end])
                },)* }
            }
            #[inline(always)]
            fn put(&self, bytes: &mut [u8]) {
                let mut end = 0;
                $(
                    end += <$kind>::BYTES;
                    self.$field.put(&mut bytes[end - <$kind>::BYTES..end]);
                )*
            }
        }
    )*};
}
pub(super) use rows;

rows! {
    /// A table in the archive's root, as rkyv lays it out.
    EntryRow {
        tag: u32,
        flags: u32,
        stride: u32,
        checksum: u32,
        data_offset: i32,
        data_length: u32,
    }

    /// What holds for the whole map. There is exactly one.
    MetaRow {
        origin: [f64; 3],
        /// 0 for Y, 1 for Z, 2 for -Y.
        up: u32,
        cell: f32,
        radius: f32,
        height: f32,
        step: f32,
        /// In degrees.
        slope: f32,
        jump_height: f32,
        jump_distance: f32,
        drop: f32,
        /// The least and greatest local coordinates of all sectors.
        bounds: [[f32; 3]; 2],
        /// The scale of an older file's landmarks. It is written as 0, and ignored.
        landmark_unit: f32,
    }

    /// Sorted by `z`, then `x`. Its sectors run up to the next tile's first.
    TileRow {
        x: i16,
        z: i16,
        first_sector: u32,
    }

    /// Its links run up to the next sector's first.
    SectorRow {
        first_link: u32,
        /// Least and greatest (x, z), in ticks from the tile's corner.
        bounds: [[i16; 2]; 2],
        /// A byte offset into the shapes table.
        shape: u32,
        /// The height that the shape's heights are measured from.
        base: f32,
        tile: u16,
        /// The set of areas that it is in: 0 for none, else a row of the zones table plus 1.
        zone: u16,
        /// Sectors that can all reach each other, with everything open, share this number. Its row of the islands table
        /// gives rows of the reaches table, which are rising runs of the islands that it leads to.
        island: u32,
    }

    /// For a group of 32 sectors, which of them touch each strip of their tile.
    StripRow {
        along_x: [u32; STRIPS],
        along_z: [u32; STRIPS],
    }

    /// A straight stretch seen from above, in ticks from the map's origin.
    SpanRow {
        start: [i32; 2],
        offset: [i16; 2],
    }

    /// A portal that is walked across, in both directions. Leaving the first sector, the span starts on the right.
    BorderRow {
        span: SpanRow,
        sectors: [u32; 2],
    }

    /// A one-way portal whose sides are apart. A point some fraction along one span leads to that fraction of the other.
    LeapRow {
        spans: [SpanRow; 2],
        sectors: [u32; 2],
        action: u16,
        /// The areas that the body flies through, numbered as for a sector. Closing one closes the leap.
        zone: u16,
        /// A row of the names table, or `NONE` for a jump or drop that the flood found.
        name: u32,
        /// For one that has no name: its cost as a walking distance.
        cost: f32,
        /// How far the top of the arc is above the higher end.
        clearance: f32,
    }

    /// A named area or custom portal. Sorted by name.
    NameRow {
        name: RunRow,
        /// `NONE` for an area.
        action: u32,
        /// An area's multiplier, or a portal's walking distance.
        cost: f32,
        data: u64,
    }

    /// What a map that can change knows of each sector, besides its row. No file holds it.
    SlotRow {
        /// Where its run of links ends.
        links_end: u32,
        /// See `Stamp`.
        stamp: u32,
        /// The first of the pieces that it is cut into, or `NONE`.
        first_piece: u32,
        /// What follows it and its own pieces among those of one baked sector, or `NONE`.
        after: u32,
        /// 0 for ground. For a piece that an obstacle covers: an odd number, which is later for a later obstacle.
        cover: u32,
        /// The baked sector that it is, or is a piece of, and the stamp which that has when it is whole.
        baked: u32,
        baked_stamp: u32,
    }

    /// Some consecutive rows of another table.
    RunRow {
        start: u32,
        length: u32,
    }
}

impl RunRow {
    #[inline]
    pub fn of<T>(self, rows: &[T]) -> Option<&[T]> {
        rows.get(self.start as usize..)?.get(..self.length as usize)
    }
}

impl StripRow {
    /// The row for a group of sectors.
    pub fn of(group: &[SectorRow]) -> Self {
        let [along_x, along_z] = [0, 1].map(|axis| {
            let mut masks = [0; STRIPS];
            for (bit, SectorRow { bounds: [low, high], .. }) in group.iter().enumerate() {
                // A tick to spare on each side covers the rounding of a point that is on the very edge.
                let touched = strip(i32::from(low[axis]) - 1)..=strip(i32::from(high[axis]) + 1);
                masks[touched].iter_mut().for_each(|mask| *mask |= 1 << bit);
            }
            masks
        });
        Self { along_x, along_z }
    }
}
