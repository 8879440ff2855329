//! CRC-32 as zlib computes it, eight bytes at a time (Kounavis and Berry, "slicing-by-8", 2005).

const POLYNOMIAL: u32 = 0xEDB8_8320;

/// Fewer bytes than this are not worth making the tables for.
const FEW_BYTES: usize = 1024;

/// The checksum's state after one more byte of zeros.
fn shifted(crc: u32) -> u32 {
    (0..8).fold(crc, |crc, _| (crc >> 1) ^ (POLYNOMIAL * (crc & 1)))
}

/// Making these takes microseconds, and storing them would add 8 KB to every game.
fn tables() -> [[u32; 256]; 8] {
    let mut tables = [[0; 256]; 8];
    (0..).zip(&mut tables[0]).for_each(|(byte, entry)| *entry = shifted(byte));
    for entry in 256..8 * 256 {
        let before = tables[entry / 256 - 1][entry % 256];
        tables[entry / 256][entry % 256] = (before >> 8) ^ tables[0][usize::from(before as u8)];
    }
    tables
}

/// Continues the checksum `so_far`, which starts at 0, over `bytes`.
pub fn crc32(so_far: u32, bytes: &[u8]) -> u32 {
    let mut crc = !so_far;
    let mut rest = bytes;
    if bytes.len() >= FEW_BYTES {
        let (tables, words);
        tables = self::tables();
        (words, rest) = bytes.as_chunks::<8>();
        for word in words {
            let mixed = (u64::from_le_bytes(*word) ^ u64::from(crc)).to_le_bytes();
            crc = (0..8).fold(0, |sum, at| sum ^ tables[7 - at][usize::from(mixed[at])]);
        }
    }
    !rest.iter().fold(crc, |crc, &byte| shifted(crc ^ u32::from(byte)))
}

#[test]
fn the_checksum_of_the_standard_text_is_the_published_one() {
    assert_eq!(crc32(0, b"123456789"), 0xCBF4_3926);
    assert_eq!(crc32(crc32(0, b"123"), b"456789"), 0xCBF4_3926);
}

#[test]
fn a_long_text_has_the_same_checksum_whole_as_in_short_pieces() {
    let text: alloc::vec::Vec<u8> = (0..5003u32).map(|n| (n * n / 7) as u8).collect();
    assert_eq!(crc32(0, &text), text.chunks(100).fold(0, crc32));
}
