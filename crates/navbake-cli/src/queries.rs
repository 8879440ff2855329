//! The file of `path --queries`: a start and a goal on each line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use navbake::internal::{check_encoding, decode};

use crate::failure::Failure;
use crate::values::{self, Point};

/// About five million queries.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads the whole file before any query is answered, so that a bad line never leaves half the answers printed.
pub(crate) fn read(file: &Path) -> Result<Vec<[Point; 2]>, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Failure::in_file(file, error))? as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Failure::in_file(file, format!("the file is over the limit of {limit} MiB\n  split it")));
    }
    parse(file, bytes)
}

fn parse(file: &Path, bytes: Vec<u8>) -> Result<Vec<[Point; 2]>, Failure> {
    let text = decode(bytes);
    check_encoding(&text).map_err(|error| Failure::in_file(file, error))?;
    let mut queries = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.split_once('#').map_or(line, |(before, _)| before).trim();
        if line.is_empty() {
            continue;
        }
        let words = line.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
        let [a, b, c, x, y, z] = values::numbers(words).map_err(|cause| {
            let form = "a query is a start and a goal, as in X Y Z X Y Z or X,Y,Z X,Y,Z";
            Failure::Refused(format!("{}:{number}: {cause}\n  {form}", file.display()))
        })?;
        queries.push([[a, b, c], [x, y, z]]);
    }
    Ok(queries)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIPS: &str = "# to the gate\n0 0 0 1.5 0 -2\n3 4 5 6 7 8e1\n";

    fn parsed(bytes: &[u8]) -> Result<Vec<[Point; 2]>, String> {
        parse(Path::new("trips.txt"), bytes.to_vec()).map_err(|failure| failure.to_string())
    }

    #[test]
    fn every_spelling_of_a_file_gives_the_same_queries() {
        let spellings: [Vec<u8>; 8] = [
            "0,0,0 1.5,0,-2\n3, 4, 5, 6, 7, 80".into(),
            format!("\u{FEFF}{TRIPS}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            format!("\u{FEFF}{TRIPS}").into(),
            TRIPS.replace('\n', "\r\n").into(),
            TRIPS.replace('\n', "\r").into(),
            TRIPS.replace(' ', "\t\u{A0} ").replace('\n', " \n\n ").into(),
            TRIPS.replace("gate", "château").trim_end().into(),
            [b"# ch\xE2teau\n", TRIPS.as_bytes()].concat(),
        ];
        let expected = vec![[[0.0, 0.0, 0.0], [1.5, 0.0, -2.0]], [[3.0, 4.0, 5.0], [6.0, 7.0, 80.0]]];
        for bytes in spellings {
            assert_eq!(parsed(&bytes).as_ref(), Ok(&expected), "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn an_encoding_that_is_not_read_is_refused_with_the_way_out() {
        let unmarked: Vec<u8> = TRIPS.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let wide: Vec<u8> = TRIPS.chars().flat_map(|letter| u32::from(letter).to_be_bytes()).collect();
        for bytes in [unmarked, wide] {
            assert!(parsed(&bytes).unwrap_err().contains("save it as UTF-8"));
        }
    }

    #[test]
    fn decimal_commas_are_not_taken_for_other_points() {
        assert!(parsed(b"0,5 0 0 1 0 2").unwrap_err().contains("found 7"));
    }

    #[test]
    #[cfg(checkout)]
    fn mutated_queries_never_panic() {
        navfixtures::mutations(&[TRIPS], |bytes| match parsed(bytes) {
            Ok(queries) => assert!(queries.as_flattened().as_flattened().iter().all(|number| number.is_finite())),
            Err(message) => assert!(message.starts_with("trips.txt:"), "{message}"),
        });
    }
}
