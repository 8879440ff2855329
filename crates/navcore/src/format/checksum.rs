//! CRC-32 as zlib computes it, eight bytes at a time (Kounavis and Berry, "slicing-by-8", 2005).

use alloc::vec::Vec;

const POLYNOMIAL: u32 = 0xEDB8_8320;

/// For each of eight places in a word, what each byte there adds to the checksum.
static TABLES: [[u32; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    let mut byte = 0;
    while byte < 256 {
        let mut crc = byte as u32;
        let mut bit = 0;
        while bit < 64 {
            crc = (crc >> 1) ^ (POLYNOMIAL * (crc & 1));
            tables[bit / 8][byte] = crc;
            bit += 1;
        }
        byte += 1;
    }
    tables
};

/// Continues the checksum `so_far`, which starts at 0, over `bytes`.
pub fn crc32(so_far: u32, bytes: &[u8]) -> u32 {
    let mut crc = !so_far;
    let (words, rest) = bytes.as_chunks::<8>();
    for word in words {
        let mixed = (u64::from_le_bytes(*word) ^ u64::from(crc)).to_le_bytes();
        crc = (0..8).fold(0, |sum, at| sum ^ TABLES[7 - at][usize::from(mixed[at])]);
    }
    for &byte in rest {
        crc = (crc >> 8) ^ TABLES[0][usize::from(crc as u8 ^ byte)];
    }
    !crc
}

/// How every kind of save is wrapped: a magic number, a checksum of the contents, and the contents.
pub fn with_checksum(magic: [u8; 4], contents: &[u8]) -> Vec<u8> {
    [&magic[..], &crc32(0, contents).to_le_bytes(), contents].concat()
}

/// The contents of a save, or else what is wrong with it.
pub fn without_checksum(magic: [u8; 4], bytes: &[u8]) -> Result<&[u8], &'static str> {
    match bytes.strip_prefix(&magic).ok_or("they do not start as one does")?.split_first_chunk() {
        Some((&checksum, contents)) if u32::from_le_bytes(checksum) == crc32(0, contents) => Ok(contents),
        _ => Err("the checksum"),
    }
}

#[test]
fn the_checksum_of_the_standard_text_is_the_published_one() {
    assert_eq!(crc32(0, b"123456789"), 0xCBF4_3926);
    assert_eq!(crc32(crc32(0, b"123"), b"456789"), 0xCBF4_3926);
}

#[test]
fn a_long_text_has_the_same_checksum_whole_as_in_short_pieces() {
    let text: Vec<u8> = (0..5003u32).map(|n| (n * n / 7) as u8).collect();
    assert_eq!(crc32(0, &text), text.chunks(100).fold(0, crc32));
}
