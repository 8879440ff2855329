//! A chunk's sides of the portals to other chunks, packed as variable-length numbers (LEB128).
//!
//! A small chunk has nearly as many of these as it has sectors, and their numbers are mostly small.

use alloc::vec::Vec;

use super::{NONE, PortalRow, RimRow, SpanRow, StubRow};

/// The `is_border` of the first side of a border. It is 1 for the second side, and 0 for the landing of a leap.
pub const FIRST_SIDE: u8 = 2;
const NUMBERS: usize = 11;
/// A byte holds 7 bits of a number, and this bit says that another follows.
const MORE: u8 = 0x80;

/// The bytes of a `SIDE` table.
pub fn pack_sides(sides: &[StubRow]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &StubRow { span, sector, far, far_square, nodes, is_border } in sides {
        let [x, z] = span.start.map(zigzag);
        let [along_x, along_z] = span.offset.map(|along| zigzag(along.into()));
        let [square_x, square_z] = far_square.map(u32::from);
        for mut number in
            [is_border.into(), sector, far, x, z, along_x, along_z, square_x, square_z, nodes[0], nodes[1]]
        {
            while number >= MORE.into() {
                bytes.push(number as u8 | MORE);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
    }
    bytes
}

/// The sides in a `SIDE` table. One that is damaged has no sector, so the chunk is refused.
pub(crate) fn unpack_sides(mut bytes: &[u8]) -> impl Iterator<Item = StubRow> {
    core::iter::from_fn(move || {
        (!bytes.is_empty()).then(|| take_side(&mut bytes).unwrap_or(StubRow { sector: NONE, ..StubRow::default() }))
    })
}

fn take_side(bytes: &mut &[u8]) -> Option<StubRow> {
    let mut numbers = [0; NUMBERS];
    for number in &mut numbers {
        let length = bytes.iter().position(|byte| byte & MORE == 0).map_or(bytes.len(), |last| last + 1);
        let digits = bytes.split_off(..length).filter(|digits| digits.last().is_some_and(|last| last & MORE == 0))?;
        *number = digits
            .iter()
            .rev()
            .try_fold(0_u32, |high, digit| high.checked_mul(MORE.into())?.checked_add((digit & !MORE).into()))?;
    }
    let [kind, sector, far, x, z, along_x, along_z, square_x, square_z, near_node, far_node] = numbers;
    Some(StubRow {
        span: SpanRow {
            start: [x, z].map(unzigzag),
            offset: [unzigzag(along_x).try_into().ok()?, unzigzag(along_z).try_into().ok()?],
        },
        sector,
        far,
        far_square: [square_x.try_into().ok()?, square_z.try_into().ok()?],
        nodes: [near_node, far_node],
        is_border: kind.try_into().ok().filter(|&kind| kind <= FIRST_SIDE)?,
    })
}

/// The seam that a side of a `SIDE` table stands for.
pub(crate) fn seam_of_side(side: StubRow) -> PortalRow {
    if side.is_border == FIRST_SIDE { RimRow { side, ..RimRow::default() }.seam() } else { side.seam() }
}

/// Takes 0, -1, 1, -2 and so on to 0, 1, 2, 3, so that a small number of either sign is short.
fn zigzag(number: i32) -> u32 {
    (number << 1 ^ number >> 31) as u32
}

fn unzigzag(number: u32) -> i32 {
    (number >> 1) as i32 ^ -((number & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_numbers_come_back_and_a_table_that_is_cut_short_has_a_side_with_no_sector() {
        let span = SpanRow { start: [i32::MIN, i32::MAX], offset: [i16::MAX, i16::MIN] };
        let side = StubRow {
            span,
            sector: 128,
            far: u32::MAX,
            far_square: [0, u16::MAX],
            nodes: [127, 1 << 28],
            is_border: 2,
        };
        let bytes = pack_sides(&[side]);
        assert_eq!(Vec::from_iter(unpack_sides(&bytes)), [side]);
        for length in 1..bytes.len() {
            assert!(unpack_sides(&bytes[..length]).map(|side| side.sector).eq([NONE]));
        }
    }
}
