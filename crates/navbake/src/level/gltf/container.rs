//! From a file's bytes to its JSON document and, in a GLB file, its binary chunk.

use super::document::Document;
use super::fault::{Fault, Problem};
use crate::level::text;

/// The magic, the version and the file's length.
const HEADER_BYTES: usize = 12;
/// A chunk's length and type.
const CHUNK_HEADER_BYTES: usize = 8;

/// The content tells the two forms apart, since files are often given the other's extension.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), Fault> {
    if bytes.starts_with(b"glTF") {
        return open_glb(bytes);
    }
    let json = text::decode(bytes.to_vec());
    text::check_encoding(&json).map_err(|error| Problem::Encoding(error).at("byte 0"))?;
    if !json.trim_start().starts_with('{') {
        return Err(Problem::NotGltf.at("byte 0"));
    }
    Ok((parse(&json, |line, column| format!("line {line}, column {column}"))?, None))
}

fn open_glb(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), Fault> {
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(Problem::Version(version.to_string()).at("byte 4"));
    }
    let bytes = span(bytes, 0, word(bytes, 8)?).map_err(|problem| problem.at("byte 8"))?;
    let (kind, json) = chunk(bytes, HEADER_BYTES)?;
    if kind != b"JSON" {
        return Err(Problem::Invalid("the first chunk is not JSON").at(format_args!("byte {HEADER_BYTES}")));
    }
    let start = HEADER_BYTES + CHUNK_HEADER_BYTES;
    // Some exporters pad with zeros where the format asks for spaces.
    let document = parse(String::from_utf8_lossy(json).trim_end_matches('\0'), |line, column| {
        let before: usize =
            json.split_inclusive(|&byte| byte == b'\n').take(line.saturating_sub(1)).map(<[u8]>::len).sum();
        format!("byte {}", start + before + column.saturating_sub(1))
    })?;
    let next = start + json.len();
    if bytes.len() - next < CHUNK_HEADER_BYTES {
        return Ok((document, None));
    }
    let (kind, binary) = chunk(bytes, next)?;
    Ok((document, (kind == b"BIN\0").then_some(binary)))
}

fn parse(json: &str, place: impl Fn(usize, usize) -> String) -> Result<Document, Fault> {
    serde_json::from_str(json).map_err(|error| {
        // Version 1 has objects where version 2 has lists, and deserves a better message than that.
        if let Some(version) = Document::other_version(json) {
            return Problem::Version(version).at("asset.version");
        }
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Problem::Json(cause.to_owned()).at(place(error.line(), error.column()))
    })
}

/// The type and the content of the chunk that starts at `offset`.
fn chunk(bytes: &[u8], offset: usize) -> Result<(&[u8], &[u8]), Fault> {
    let length = word(bytes, offset)?;
    let here = |problem: Problem| problem.at(format_args!("byte {offset}"));
    Ok((span(bytes, offset + 4, 4).map_err(here)?, span(bytes, offset + CHUNK_HEADER_BYTES, length).map_err(here)?))
}

fn word(bytes: &[u8], offset: usize) -> Result<usize, Fault> {
    let word = span(bytes, offset, 4).map_err(|problem| problem.at(format_args!("byte {offset}")))?;
    Ok(little_endian(word) as usize)
}

/// An unsigned number of up to four bytes.
pub(super) fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

pub(super) fn span(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8], Problem> {
    let found = bytes.get(offset..).and_then(|rest| rest.get(..length));
    found.ok_or(Problem::Short { needed: offset as u128 + length as u128, present: bytes.len() })
}
