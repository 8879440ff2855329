//! `navbake render`: a map from above.

mod canvas;
mod picture;
mod view;

use std::path::PathBuf;

use navbake::internal::write_atomically;

use crate::failure::Failure;
use crate::path::{Finder, Trip};
use crate::values::{self, Point};
use view::Extent;

/// The least leaves room inside the margins. A square picture of the greatest takes 1 GB to draw.
const SIZES_IN_PIXELS: std::ops::RangeInclusive<i64> = 64..=16_384;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The .nav file
    file: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    #[command(flatten)]
    trip: Trip,
    /// Draw only ground between two coordinates on the up axis, to look at one storey
    #[arg(long, value_name = "LOW,HIGH", value_parser = values::comma_separated::<2>, allow_hyphen_values = true)]
    heights: Option<[f32; 2]>,
    /// Draw only what is inside this box, to look closely at one place
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = values::corners, allow_hyphen_values = true)]
    #[arg(conflicts_with = "heights")]
    bounds: Option<[Point; 2]>,
    /// The length of the picture's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 1600)]
    #[arg(value_parser = clap::value_parser!(u32).range(SIZES_IN_PIXELS))]
    size: u32,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let output = &arguments.output;
    if !values::has_extension(output, "png") {
        return Err(Failure::in_file(output, "a picture can only be a PNG\n  give -o a name that ends in .png"));
    }
    let map = values::open_map(&arguments.file)?;
    let mut finder = Finder::new(&map, &arguments.trip)?;
    // With no path, the picture is still drawn: it may well show why.
    let legs = arguments.trip.ends().map_or(Ok(Vec::new()), |trip| finder.legs(trip));

    let to_y_up = |corner| map.up().to_y_up(corner);
    let window = match (arguments.bounds, arguments.heights) {
        (Some(corners), _) => Extent::around(corners.map(to_y_up)),
        (None, Some(heights)) => Extent::between_heights(heights.map(|height| to_y_up([height; 3])[1])),
        (None, None) => Extent::EVERYTHING,
    };
    let Some(canvas) =
        picture::draw(&map, legs.as_deref().unwrap_or_default(), &arguments.trip.close, window, arguments.size)
    else {
        let bounds = values::show_bounds(map.bounds());
        let cause = format!("no ground is within the given heights or bounds\n  the map spans {bounds}");
        return Err(Failure::in_file(&arguments.file, cause));
    };
    write_atomically(output, &canvas.png().map_err(|error| Failure::in_file(output, error))?)?;
    let Some(error) = legs.err() else { return Ok(()) };
    say!("wrote {}, with no path in it", output.display());
    Err(finder.refusal(error))
}
