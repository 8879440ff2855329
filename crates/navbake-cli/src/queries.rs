//! The file of `path --queries`: a start and a goal on each line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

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
    if bytes.contains(&0) {
        return Err(Failure::in_file(file, "this is UTF-16 or binary data\n  save the queries as UTF-8 text"));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let mut queries = Vec::new();
    for (line, number) in text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).zip(1..) {
        let line = line.split_once('#').map_or(line, |(before, _)| before).trim();
        if line.is_empty() {
            continue;
        }
        let [a, b, c, x, y, z] = values::numbers(line.split_whitespace()).map_err(|cause| {
            let form = "a query is a start and a goal, with spaces between: X Y Z X Y Z";
            Failure::Refused(format!("{}:{number}: {cause}\n  {form}", file.display()))
        })?;
        queries.push([[a, b, c], [x, y, z]]);
    }
    Ok(queries)
}
