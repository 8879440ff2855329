//! Usage: speed MAP X Y Z. Times the queries of `speed.c` in Rust, and prints the same two numbers.

use std::hint::black_box;
use std::time::Instant;

use navcore::{Filter, Map, Route, Search};

const PLACES: u64 = 1000;
const ROUNDS: usize = 40;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, x, y, z] = &arguments[..] else { return Err("usage: speed MAP X Y Z".into()) };
    let (map, centre) = (Map::open(file)?, [x.parse()?, y.parse()?, z.parse()?]);
    let (mut search, mut route, filter) = (Search::new(), Route::new(), Filter::new());
    let around = search.surroundings(&map, centre, 1000.0, &filter)?;
    let places: Vec<[f32; 3]> = (0..PLACES).map(|mut seed| around.random_place(&mut seed).position()).collect();

    let (mut least, mut total, mut corners) = (f64::MAX, 0, Vec::new());
    for _ in 0..ROUNDS {
        let began = Instant::now();
        for pair in places.windows(2) {
            if search.find(&map, pair[0], pair[1], &filter, &mut route).is_ok() {
                corners.clear();
                corners.extend(route.corners());
                total += black_box(&corners).len();
            }
        }
        least = least.min(began.elapsed().as_secs_f64());
    }
    println!("{:.0} {total}", least * 1e9 / (PLACES - 1) as f64);
    Ok(())
}
