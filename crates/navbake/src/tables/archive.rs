//! Wraps tables in an rkyv archive, behind the header that navcore checks.

use navcore::format::{EntryRow, Table, crc32, entries, header};

use crate::BakeError;
use crate::error::Refusal;

/// Archived offsets are `i32`. This leaves room for the list of tables.
const MOST_BYTES: usize = i32::MAX as usize - (1 << 16);

/// One table. The archive's root is a `Vec` of these.
#[derive(rkyv::Archive, rkyv::Serialize)]
struct Entry {
    tag: [u8; 4],
    flags: u32,
    stride: u32,
    checksum: u32,
    data: Vec<u8>,
}

/// A file that holds those of some tables that are not empty.
pub(super) fn of_tables(tables: Vec<(Table, Vec<u8>)>) -> Result<Vec<u8>, BakeError> {
    let entry = |(table, data): (Table, Vec<u8>)| Entry {
        tag: table.tag(),
        flags: table.flags(),
        stride: table.stride() as u32,
        checksum: crc32(0, &data),
        data,
    };
    of_entries(tables.into_iter().filter(|(_, data)| !data.is_empty()).map(entry).collect())
}

fn of_entries(entries: Vec<Entry>) -> Result<Vec<u8>, BakeError> {
    let too_large = || BakeError::from(Refusal::TooLarge { what: "bytes in a file", limit: MOST_BYTES as u64 });
    let table_bytes = entries.iter().map(|entry| entry.data.len()).sum();
    if table_bytes > MOST_BYTES {
        return Err(too_large());
    }
    let archive = rkyv::to_bytes::<rkyv::rancor::Failure>(&entries).map_err(|_| too_large())?;
    Ok([&header(&archive, table_bytes)[..], &archive].concat())
}

/// A file that [`of_tables`] made, with one more table, which navcore skips.
pub(crate) fn with_optional_table(file: &[u8], tag: [u8; 4], data: Vec<u8>) -> Result<Vec<u8>, BakeError> {
    let copy = |(EntryRow { tag, flags, stride, checksum, .. }, data): (EntryRow, &[u8])| Entry {
        tag: tag.to_le_bytes(),
        flags,
        stride,
        checksum,
        data: data.to_vec(),
    };
    let mut entries: Vec<Entry> = tables(file).unwrap_or_default().into_iter().map(copy).collect();
    entries.push(Entry { tag, flags: 0, stride: 1, checksum: crc32(0, &data), data });
    of_entries(entries)
}

/// The bytes of a table. Any file may be given, but its checksums are not tested.
pub(crate) fn optional_table(file: &[u8], tag: [u8; 4]) -> Option<&[u8]> {
    tables(file)?.into_iter().find(|(entry, _)| entry.tag.to_le_bytes() == tag).map(|(_, data)| data)
}

fn tables(file: &[u8]) -> Option<Vec<(EntryRow, &[u8])>> {
    entries(file)?.map(|entry| entry.map(|(entry, data)| (entry, &file[data]))).collect()
}
