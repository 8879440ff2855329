//! The container of a 3DS file: chunks of an id, a length, little-endian fields and then further chunks.

use std::sync::Arc;

use encoding_rs::mem::decode_latin1;

use super::fault::{Fault, Problem};

/// An id of two bytes and a length of four. The length counts them too.
const HEADER_BYTES: usize = 6;

/// What is left to read of one chunk.
pub(super) struct Chunk<'a> {
    pub(super) id: u16,
    /// The position of its header in the file.
    pub(super) start: usize,
    /// The position in the file just past its last byte.
    end: usize,
    rest: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// The whole file, as the parent of its main chunk.
    pub(super) fn file(bytes: &'a [u8]) -> Chunk<'a> {
        Chunk { id: 0, start: 0, end: bytes.len(), rest: bytes }
    }

    /// The next chunk within this one. Padding too short to be a chunk is passed over.
    pub(super) fn child(&mut self) -> Result<Option<Chunk<'a>>, Fault> {
        let (start, room) = (self.position(), self.rest.len());
        if room < HEADER_BYTES {
            return Ok(None);
        }
        let (id, length) = (self.u16()?, self.u32()? as usize);
        if !(HEADER_BYTES..=room).contains(&length) {
            return Err(Problem::BadLength { id, length, room }.at(start));
        }
        Ok(Some(Chunk { id, start, end: start + length, rest: self.take(length - HEADER_BYTES)? }))
    }

    /// The position in the file of the next byte to be read.
    pub(super) fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.rest.split_off(..count).ok_or_else(|| Problem::Short(self.id).at(self.position()))
    }

    pub(super) fn u16(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_le_bytes)
    }

    /// Numbers that must all be finite.
    pub(super) fn floats<const N: usize>(&mut self) -> Result<[f32; N], Fault> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            let position = self.position();
            *float = f32::from_le_bytes(self.array()?);
            if !float.is_finite() {
                return Err(Problem::NotFinite.at(position));
            }
        }
        Ok(floats)
    }

    /// Text that ends in a zero. 3D Studio writes a byte for each letter, and later exporters write UTF-8.
    pub(super) fn name(&mut self) -> Result<Arc<str>, Fault> {
        let length = self.rest.iter().take_while(|&&byte| byte != 0).count();
        let bytes = &self.take(length + 1)?[..length];
        Ok(str::from_utf8(bytes).map_or_else(|_| decode_latin1(bytes).into(), Arc::from))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }
}
