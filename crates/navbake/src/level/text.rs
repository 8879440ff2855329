//! Text files as editors and exporters save them, with any byte order mark and line ends.

use encoding_rs::UTF_8;

/// How many characters of a bad word an error quotes.
const QUOTED_CHARS: usize = 40;

/// Decodes UTF-8, or the UTF-16 that a byte order mark announces. Bytes that are neither become U+FFFD. The result has
/// no byte order mark, and each of its lines ends in `\n`.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = UTF_8.decode(&bytes).0.into_owned();
    // Files that were joined together have marks in the middle too.
    if !text.is_ascii() {
        text = text.replace('\u{FEFF}', "");
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

/// Refuses decoded text that was in UTF-32, or in UTF-16 without a byte order mark. Either leaves a zero beside the
/// first letter.
pub fn check_encoding(text: &str) -> Result<(), WrongEncoding> {
    let has_zero = text.chars().take(2).any(|letter| letter == '\0');
    let starts_as_text = text.chars().take(12).any(|letter| letter.is_ascii_graphic() || letter.is_whitespace());
    if has_zero && starts_as_text { Err(WrongEncoding) } else { Ok(()) }
}

/// Text in an encoding that is not read.
#[derive(Debug, thiserror::Error)]
#[error("this seems to be UTF-32, or UTF-16 without a byte order mark\n  save it as UTF-8")]
pub struct WrongEncoding;

/// As much of a bad word as an error shows.
pub(super) fn quoted(word: &str) -> String {
    word.chars().take(QUOTED_CHARS).collect()
}
