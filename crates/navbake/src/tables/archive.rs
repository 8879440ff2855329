//! Wraps tables in an rkyv archive, behind the header that navcore checks.

use navcore::format::{Row, Table, crc32, header};

use crate::BakeError;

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

#[derive(Default)]
pub(super) struct Archive(Vec<Entry>);

impl Archive {
    /// Adds a table, unless it is empty.
    pub(super) fn add<R: Row>(&mut self, table: Table, rows: impl IntoIterator<Item = R>) {
        let mut data = Vec::new();
        rows.into_iter().for_each(|row| row.write(&mut data));
        self.add_bytes(table, data);
    }

    pub(super) fn add_bytes(&mut self, table: Table, data: Vec<u8>) {
        if !data.is_empty() {
            self.0.push(Entry {
                tag: table.tag(),
                flags: 0,
                stride: table.stride() as u32,
                checksum: crc32(0, &data),
                data,
            });
        }
    }

    pub(super) fn finish(self) -> Result<Vec<u8>, BakeError> {
        let table_bytes = self.0.iter().map(|entry| entry.data.len()).sum();
        let archive =
            (table_bytes <= MOST_BYTES).then(|| rkyv::to_bytes::<rkyv::rancor::Failure>(&self.0).ok()).flatten();
        let archive = archive.ok_or(BakeError::TooLarge { what: "bytes in a file", limit: MOST_BYTES as u64 })?;
        Ok([&header(&archive, table_bytes)[..], &archive].concat())
    }
}
