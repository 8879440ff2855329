//! Makes the checksums of altered bytes right again, so that a reader looks at the rest.

use navcore::format::{crc32, entries, header};

const HEADER_BYTES: usize = 16;
const ENTRY_BYTES: usize = 24;
/// Where an entry has its table's checksum.
const CHECKSUM_AT: usize = 12;
/// The file ends with the offset and the length of its list of entries.
const TAIL_BYTES: usize = 8;

/// A map, a chunk, an overview or a patch. `None` if its list of tables is beyond repair.
pub(crate) fn tables(bytes: &[u8]) -> Option<Vec<u8>> {
    let tables: Vec<_> = entries(bytes)?.map(|entry| Some(entry?.1)).collect::<Option<_>>()?;
    let list = bytes.len().checked_sub(TAIL_BYTES + ENTRY_BYTES * tables.len())?;
    let end = tables.last()?.end;
    let mut file = bytes.to_vec();
    for (number, table) in tables.into_iter().enumerate() {
        file[list + number * ENTRY_BYTES + CHECKSUM_AT..][..4].copy_from_slice(&crc32(0, &bytes[table]).to_le_bytes());
    }
    let header = header(file.get(HEADER_BYTES..)?, end.checked_sub(HEADER_BYTES)?);
    file[4..HEADER_BYTES].copy_from_slice(&header[4..]);
    Some(file)
}

/// A save has a magic number, and then a checksum of the rest.
pub(crate) fn save(bytes: &[u8]) -> Option<Vec<u8>> {
    let (start, rest) = bytes.split_at_checked(8)?;
    Some([&start[..4], &crc32(0, rest).to_le_bytes(), rest].concat())
}
