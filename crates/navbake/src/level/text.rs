//! Text files as editors and exporters save them, whatever their encoding and line ends.

use encoding_rs::{UTF_16BE, UTF_16LE, mem};

/// How many characters of a bad word an error quotes.
const QUOTED_CHARS: usize = 40;

/// Decodes UTF-8, UTF-16, UTF-32 or, failing those, Latin-1. The result has no byte order mark, and each of its lines
/// ends in `\n`.
pub fn decode(bytes: Vec<u8>) -> String {
    // Without a mark, the zeros of the first character give the encoding away: these formats start with ASCII.
    let mut text = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0x7F, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0x7F, ..] => utf32(&bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => UTF_16LE.decode(&bytes).0.into_owned(),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => UTF_16BE.decode(&bytes).0.into_owned(),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| utf8_with_latin1(error.as_bytes())),
    };
    // Files that were joined together have marks in the middle too.
    if !text.is_ascii() {
        text = text.replace('\u{FEFF}', "");
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter().map(|&chunk| unit(chunk));
    units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Keeps what is valid UTF-8, since one tool may have added a Latin-1 name to another's UTF-8 file.
pub(super) fn utf8_with_latin1(bytes: &[u8]) -> String {
    bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), mem::decode_latin1(chunk.invalid())]).collect()
}

/// As much of a bad word as an error shows.
pub(super) fn quoted(word: &str) -> String {
    word.chars().take(QUOTED_CHARS).collect()
}
