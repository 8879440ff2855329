//! Makes the checksums of altered bytes right again, so that a reader looks at the rest.

use navcore::format::{EntryRow, HEADER_BYTES, MACHINERY, Row, crc32, entries, header, with_checksum};

/// Where an entry has its table's checksum.
const CHECKSUM_AT: usize = 12;
/// The file ends with the offset and the length of its list of entries.
const TAIL_BYTES: usize = 8;

/// A map, a chunk, an overview or a patch. `None` if its list of tables is beyond repair.
pub fn sealed_tables(bytes: &[u8]) -> Option<Vec<u8>> {
    let tables: Vec<_> = entries(bytes)?.map(|entry| Some(entry?.1)).collect::<Option<_>>()?;
    let list = bytes.len().checked_sub(TAIL_BYTES + EntryRow::BYTES * tables.len())?;
    let end = tables.last()?.end;
    let mut file = bytes.to_vec();
    for (number, table) in tables.into_iter().enumerate() {
        file[list + number * EntryRow::BYTES + CHECKSUM_AT..][..4]
            .copy_from_slice(&crc32(0, &bytes[table]).to_le_bytes());
    }
    let header = header(file.get(HEADER_BYTES..)?, end.checked_sub(HEADER_BYTES)?);
    file[4..HEADER_BYTES].copy_from_slice(&header[4..]);
    Some(file)
}

/// A save of any kind. `None` if it is too short to have a checksum.
pub fn sealed_save(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(with_checksum(*bytes.first_chunk()?, bytes.get(8..)?))
}

/// The same save with another name for the layout of its private part, which is then dropped as it loads.
pub fn as_from_another_version(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut renamed = bytes.to_vec();
    while let Some(at) = renamed.windows(MACHINERY.len()).position(|name| name == MACHINERY.as_bytes()) {
        renamed[at] = b'x';
    }
    sealed_save(&renamed)
}
