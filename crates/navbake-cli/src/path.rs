//! `navbake path`: asks navcore the way, as a game would.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use navcore::geometry::distance;
use navcore::{Filter, Leg, LiveMaps, Map, PathError, Route, Search};
use serde::Serialize;

use crate::failure::Failure;
use crate::values::{self, Point};
use crate::{obstacles, queries};

/// The turning radius of `--curved`, in agent radii.
const TURNING_RADII: f32 = 3.0;
/// An end that is moved by more agent heights than this is reported. Less is the rounding of stored heights.
const FAR_MOVE_HEIGHTS: f32 = 0.125;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").args(["from", "queries"]).required(true))]
pub(crate) struct Arguments {
    /// The .nav file, or any chunks of one world, with or without its overview
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    trip: Trip,
    /// Answer each line of a file: six numbers, the start and then the goal
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    /// First add and remove obstacles: a JSON object on each line of a file
    #[arg(long, value_name = "FILE")]
    obstacles: Option<PathBuf>,
    /// How far a start or goal may be moved onto the map, sideways and down [default: as in a game]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    snap: Option<f32>,
    /// Print one line of JSON for each query
    #[arg(long)]
    json: bool,
}

/// The two ends of a path, both or neither, what it may not use, and its shape.
#[derive(clap::Args)]
pub(crate) struct Trip {
    /// The start of a path
    #[arg(long, value_name = "X,Y,Z", value_parser = values::comma_separated::<3>, allow_hyphen_values = true)]
    #[arg(requires = "to")]
    from: Option<Point>,
    /// Its goal
    #[arg(long, value_name = "X,Y,Z", value_parser = values::comma_separated::<3>, allow_hyphen_values = true)]
    #[arg(requires = "from")]
    to: Option<Point>,
    /// Find the very shortest path, as seen from above
    #[arg(long)]
    exact: bool,
    /// Round the corners, to a turning radius of three agent radii where there is room
    #[arg(long)]
    curved: bool,
    /// Keep out of these named areas and portals
    #[arg(long, value_name = "NAME", num_args = 1..)]
    pub(crate) close: Vec<String>,
}

impl Trip {
    pub(crate) fn ends(&self) -> Option<[Point; 2]> {
        Some([self.from?, self.to?])
    }
}

/// Answers queries on one map, reusing its scratch space.
pub(crate) struct Finder<'m> {
    map: &'m Map<'m>,
    search: Search,
    route: Route,
    filter: Filter,
    is_curved: bool,
}

impl<'m> Finder<'m> {
    pub(crate) fn new(map: &'m Map<'m>, trip: &Trip) -> Result<Finder<'m>, Failure> {
        let filter = closing(map, &trip.close)?;
        let mut search = Search::new();
        search.set_exact(trip.exact);
        Ok(Finder { map, search, route: Route::new(), filter, is_curved: trip.curved })
    }

    pub(crate) fn legs(&mut self, [from, to]: [Point; 2]) -> Result<Vec<Leg<'m>>, PathError> {
        self.search.find(self.map, from, to, &self.filter, &mut self.route)?;
        if let Some(&chunk) = self.route.chunks_ahead().first() {
            return Err(PathError::NotLoaded(chunk));
        }
        if self.is_curved {
            self.route.curve(self.map, TURNING_RADII * self.map.agent_radius(), None)?;
        }
        self.route.legs(self.map)
    }

    /// The failure of a command that needed a path and found none.
    pub(crate) fn refusal(&self, error: PathError) -> Failure {
        match error {
            PathError::OffMap { .. } => {
                let bounds = values::show_bounds(self.map.bounds());
                let way_out = "if the level has ground there, it needs a seed that reaches it";
                Failure::Refused(format!("{error}\n  the map spans {bounds}, with {} up\n  {way_out}", self.map.up()))
            }
            PathError::Unreachable => {
                Failure::Refused(format!("{error}\n  `navbake why --from X,Y,Z --to X,Y,Z` says what is in the way"))
            }
            other => other.into(),
        }
    }
}

/// The filter that `--close` asks for.
pub(crate) fn closing(map: &Map<'_>, closed: &[String]) -> Result<Filter, Failure> {
    let mut filter = Filter::new();
    for name in closed {
        filter.close(map, name).map_err(|error| Failure::Refused(format!("--close: {error}\n  {}", names(map))))?;
    }
    Ok(filter)
}

/// Says which names a map has.
fn names(map: &Map<'_>) -> String {
    let portals = map.portals().filter_map(|portal| portal.name());
    let names: BTreeSet<&str> = map.areas().map(|area| area.name()).chain(portals).collect();
    if names.is_empty() {
        "it has none; a manifest gives them".into()
    } else {
        format!("it has: {}", values::show_names(&names))
    }
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
enum Answer<'a> {
    Reached {
        length: f32,
        legs: Vec<AnswerLeg<'a>>,
        /// How far the start and the goal were moved onto the map, if either was moved far.
        #[serde(skip_serializing_if = "Option::is_none")]
        moved: Option<[f32; 2]>,
    },
    Unreachable,
    OffMap,
    NotLoaded {
        chunk: String,
    },
}

#[derive(Serialize)]
struct AnswerLeg<'a> {
    motion: &'a str,
    points: &'a [Point],
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut files = arguments
        .files
        .iter()
        .map(|file| Ok((values::open_map_or_overview(file)?, file)))
        .collect::<Result<Vec<_>, Failure>>()?;
    // An overview comes first.
    files.sort_by_key(|(map, _)| map.chunk_id().is_some());
    let (mut map, file) = files.remove(0);
    if let Some(snap) = arguments.snap {
        let limited = map.set_snap(snap).and(map.set_snap_depth(snap));
        limited.map_err(|error| Failure::Usage(format!("--snap: {error}")))?;
    }
    let is_whole = map.chunk_id().is_none() && map.sectors().len() > 0;
    if is_whole && files.is_empty() && arguments.obstacles.is_none() {
        return answer(&map, arguments, out);
    }
    let mut maps = LiveMaps::new([map]).map_err(|error| Failure::in_file(file, error))?;
    for (chunk, file) in files {
        maps.load(0, &chunk).map_err(|error| Failure::in_file(file, error))?;
    }
    arguments.obstacles.iter().try_for_each(|obstacles| obstacles::apply(obstacles, &mut maps))?;
    answer(&maps[0], arguments, out)
}

fn answer(map: &Map<'_>, arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut finder = Finder::new(map, &arguments.trip)?;
    let trips = match &arguments.queries {
        Some(file) => queries::read(file)?,
        None => Vec::from_iter(arguments.trip.ends()),
    };
    let is_single = arguments.queries.is_none();
    for trip in trips {
        let found = finder.legs(trip);
        let answer = Answer::new(&found, trip, FAR_MOVE_HEIGHTS * map.agent_height())?;
        if let (Answer::Reached { moved: Some(moved), .. }, false) = (&answer, arguments.json) {
            let ([from, to], [start, goal]) = (trip.map(values::show_point), moved);
            say!("warning: to be on the map, {from} was moved by {start:.2} and {to} by {goal:.2}; --snap limits that");
        }
        if arguments.json {
            values::write_json_line(out, &answer)?;
        } else {
            answer.write_text(out, is_single)?;
        }
        if is_single {
            found.map_err(|error| finder.refusal(error))?;
        }
    }
    Ok(())
}

impl<'a> Answer<'a> {
    fn new(found: &'a Result<Vec<Leg<'_>>, PathError>, trip: [Point; 2], far: f32) -> Result<Answer<'a>, PathError> {
        match found {
            Ok(legs) => Ok(Answer::Reached {
                length: legs.iter().map(Leg::length).sum(),
                legs: legs.iter().map(|leg| AnswerLeg { motion: leg.motion(), points: leg.points() }).collect(),
                moved: {
                    let points = || legs.iter().flat_map(Leg::points);
                    let ends = points().next().zip(points().next_back());
                    let moved = ends.map(|(&start, &goal)| [distance(start, trip[0]), distance(goal, trip[1])]);
                    moved.filter(|moved| moved.iter().any(|&by| by > far))
                },
            }),
            Err(PathError::Unreachable) => Ok(Answer::Unreachable),
            Err(PathError::OffMap { .. }) => Ok(Answer::OffMap),
            Err(PathError::NotLoaded(chunk)) => Ok(Answer::NotLoaded { chunk: chunk.to_string() }),
            Err(other) => Err(other.clone()),
        }
    }

    fn write_text(&self, out: &mut impl Write, with_points: bool) -> io::Result<()> {
        match self {
            Answer::Unreachable => writeln!(out, "unreachable"),
            Answer::OffMap => writeln!(out, "off-map"),
            Answer::NotLoaded { chunk } => writeln!(out, "not-loaded, chunk {chunk}"),
            Answer::Reached { length, legs, .. } => {
                writeln!(out, "reached, length {length:.2}")?;
                for leg in legs.iter().filter(|_| with_points) {
                    writeln!(out, "{}", leg.motion)?;
                    leg.points.iter().try_for_each(|&point| writeln!(out, "  {}", values::show_point(point)))?;
                }
                Ok(())
            }
        }
    }
}
