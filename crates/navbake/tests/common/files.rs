//! Reads and alters the bytes of a `.nav` file.

use navcore::format::{EntryRow, HEADER_BYTES, Row, crc32, header};

/// Where each table's entry is, and where its data is.
pub(crate) fn tables(file: &[u8]) -> Vec<(usize, std::ops::Range<usize>)> {
    let pointed = |at: usize| (at as i64 + i64::from(i32::read(&file[at..]))) as usize;
    let (list, count) = (pointed(file.len() - 8), u32::read(&file[file.len() - 4..]) as usize);
    let entries = (0..count).map(|table| list + table * EntryRow::BYTES);
    entries
        .map(|at| (at, pointed(at + 16)..pointed(at + 16) + EntryRow::read(&file[at..]).data_length as usize))
        .collect()
}

/// Makes the checksums of an edited copy of `whole` right again.
pub(crate) fn repaired(mut file: Vec<u8>, whole: &[u8]) -> Vec<u8> {
    let tables = tables(whole);
    let end = tables[tables.len() - 1].1.end;
    for (entry, data) in &tables {
        let checksum = crc32(0, &file[data.clone()]);
        file[entry + 12..][..4].copy_from_slice(&checksum.to_le_bytes());
    }
    let header = header(&file[HEADER_BYTES..], end - HEADER_BYTES);
    file[..HEADER_BYTES].copy_from_slice(&header);
    file
}
