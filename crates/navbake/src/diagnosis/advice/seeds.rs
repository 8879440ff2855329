//! Suggests seeds. It bakes all the ground once, and asks which pieces of it look like a place to play.

use navcore::{Map, Sector};
use rapier3d::parry::math::Vec3;

use crate::diagnosis::gauge::{Gauge, Hit};
use crate::diagnosis::ways::{Ways, place_of};
use crate::diagnosis::{middle, spread};
use crate::driver::run_on_threads;
use crate::error::Shown;
use crate::{Level, MeshChecker, Settings};

const MOST_SUGGESTIONS: usize = 3;
/// Only this many of the largest pieces are looked at.
const MOST_PIECES: usize = 40;
/// A piece is looked at from this many places.
const VIEWPOINTS: usize = 48;
/// The survey has at most this many cells along a side. A larger level gets larger cells, and then only its middle.
const MOST_CELLS: f32 = 4096.0;
/// In radii. A larger cell would lose rooms.
const COARSEST: f32 = 4.0;
/// How much ground counts for when nothing of the level is round it, as on a roof, against ground amid walls.
const BARE: f32 = 0.02;
/// Ground that is worth this share of the best is played on too, as where lifts or jump pads join a level.
const LIKELY: f32 = 0.4;
/// What the name of a spawn point holds, without its capitals, spaces and marks.
const SPAWN_WORDS: [&str; 4] = ["spawn", "playerstart", "infoplayer", "startpoint"];

/// A seed, and the area of all that it reaches.
#[derive(Clone, Copy, Debug)]
pub struct Suggestion {
    /// In the game's axes, rounded as messages show it.
    pub seed: [f32; 3],
    /// In square game units.
    pub area: f32,
    /// Whether it looks about as much a place to play as the best does.
    pub is_likely: bool,
}

impl Level {
    /// Up to three seeds for the agent, cell, up axis and bounds of `settings`, the likeliest place to play first.
    ///
    /// Ground with a node that is named as a spawn point comes first. The rest goes by its area, and by how much of the
    /// level stands round it, which tells a street from a roof or a sky box. No seed leads to a later one. It takes
    /// about as long as baking [everywhere](Settings::everywhere), and a level with very little ground gives none.
    ///
    /// A level that is over 4,096 cells across is surveyed with a larger cell, of up to four radii. If it is still over
    /// 8,192 cells across, only its middle is surveyed.
    pub fn suggest_seeds(&self, settings: &Settings) -> Vec<[f32; 3]> {
        suggestions(self, settings).into_iter().take(MOST_SUGGESTIONS).map(|it| it.seed).collect()
    }
}

/// As [`Level::suggest_seeds`], with every large piece.
pub fn suggestions(level: &Level, settings: &Settings) -> Vec<Suggestion> {
    let checker = MeshChecker::new(level);
    let Some(map) = survey(level, &checker, settings) else { return Vec::new() };
    let is_clockwise = checker.is_clockwise(settings.up);
    let sectors: Vec<Sector<'_>> = map.sectors().collect();
    let ways = Ways::new(&sectors);
    let area = |piece: &[usize]| piece.iter().map(|&sector| sectors[sector].area()).sum::<f32>();
    let spawns = spawn_points(level, &map).map(|at| (place_of(&sectors, at.sector()), at.position()));
    let mut spawn_in = vec![None; sectors.len()];
    spawns.for_each(|(sector, at)| _ = spawn_in[sector].get_or_insert(at));

    let spawn_of = |piece: &[usize]| piece.iter().find_map(|&sector| spawn_in[sector]);
    let candidate = |piece: Vec<usize>| Candidate { spawn: spawn_of(&piece), worth: area(&piece), piece };
    let mut pieces: Vec<_> = ways.stretches().into_iter().map(candidate).collect();
    rank(&mut pieces);
    pieces.truncate(MOST_PIECES);
    for Candidate { worth, piece, .. } in &mut pieces {
        let places = viewpoints(piece.iter().map(|&sector| sectors[sector]), *worth);
        let likeness =
            places.iter().map(|&at| likeness(level, settings, at, is_clockwise)).sum::<f32>() / places.len() as f32;
        // Sectors count the walls and props that stand on ground, which mere size does not.
        *worth = (*worth * piece.len() as f32).sqrt() * (BARE + likeness * likeness);
    }
    rank(&mut pieces);

    let mut is_taken = vec![false; sectors.len()];
    let has_spawns = pieces.iter().any(|it| it.spawn.is_some());
    let least_worth = LIKELY * pieces.first().map_or(0.0, |best| best.worth);
    let suggest = |Candidate { spawn, piece, worth }| {
        let largest = piece.iter().copied().max_by(|&a, &b| sectors[a].area().total_cmp(&sectors[b].area()))?;
        let is_new = !spread(&[largest], &[&ways.out], &mut is_taken).is_empty();
        is_new.then(|| Suggestion {
            is_likely: if has_spawns { spawn.is_some() } else { worth >= least_worth },
            seed: Shown(spawn.unwrap_or_else(|| middle(sectors[largest]))).rounded(),
            area: area(&spread(&[largest], &[&ways.out], &mut vec![false; sectors.len()])),
        })
    };
    pieces.into_iter().filter_map(suggest).collect()
}

/// Sectors that all reach each other.
struct Candidate {
    spawn: Option<[f32; 3]>,
    worth: f32,
    piece: Vec<usize>,
}

fn rank(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.spawn.is_some().cmp(&a.spawn.is_some()).then(b.worth.total_cmp(&a.worth)));
}

/// All the ground, without areas or portals.
fn survey(level: &Level, checker: &MeshChecker<'_>, settings: &Settings) -> Option<Map<'static>> {
    settings.agent.validate().ok()?;
    let [least, most] = settings.bounds.unwrap_or([[f32::MIN; 3], [f32::MAX; 3]]).map(Vec3::from);
    let (low, high) = (Vec3::from(level.bounds()[0]).max(least), Vec3::from(level.bounds()[1]).min(most));
    let wanted = ((high - low).max_element() / MOST_CELLS).min(COARSEST * settings.agent.radius);
    let cell = settings.cell_size().max(wanted);
    let mut survey = Settings::new(settings.agent.clone()).up(settings.up).cell(cell).everywhere(true);
    (survey.bounds, survey.threads) = (settings.bounds, settings.threads);
    if (high - low).max_element() > 2.0 * MOST_CELLS * cell {
        let corners = level.triangles().map(|triangle| Vec3::from(triangle[0]).as_dvec3());
        let mean = corners.fold(Vec3::ZERO.as_dvec3(), |sum, corner| sum + corner) / level.triangle_count() as f64;
        let (centre, half) = (mean.as_vec3().max(low).min(high), MOST_CELLS * cell / 4.0);
        survey.bounds = Some([(centre - half).max(least).into(), (centre + half).min(most).into()]);
    }
    Map::from_bytes_without_search_tables(run_on_threads(checker, None, &survey).ok()?.bytes).ok()
}

fn spawn_points<'a>(level: &'a Level, map: &'a Map<'_>) -> impl Iterator<Item = navcore::Location> + 'a {
    let is_spawn = |name: &str| {
        let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase();
        letters == "start" || SPAWN_WORDS.iter().any(|word| letters.contains(word))
    };
    let nodes = level.nodes().filter(move |node| is_spawn(node.name())).map(|node| node.position());
    let objects = level.objects().filter(move |object| is_spawn(&object.name));
    let objects = objects.map(|object| Vec3::from(object.bounds[0]).midpoint(object.bounds[1].into()).into());
    // The origin of a node with a mesh may be far from it.
    objects.chain(nodes).filter_map(|at| map.locate(at).or_else(|_| map.locate_within(at, map.agent_height())).ok())
}

/// Places on some sectors, spread by area.
fn viewpoints<'m>(sectors: impl Iterator<Item = Sector<'m>>, area: f32) -> Vec<[f32; 3]> {
    let stride = area.max(f32::MIN_POSITIVE) / VIEWPOINTS as f32;
    let mut places = Vec::new();
    let mut passed = stride / 2.0;
    for sector in sectors {
        passed += sector.area();
        let due = ((passed / stride) as usize).clamp(1, VIEWPOINTS);
        places.resize(due.max(places.len()), middle(sector));
    }
    places
}

/// From 0 to 1: how much a place is amid a level, by the share of rays from it that meet the fronts of faces.
///
/// The top of a roof sees nothing, or backs. The floor of a sky box sees only the level's outermost faces.
fn likeness(level: &Level, settings: &Settings, place: [f32; 3], is_clockwise: bool) -> f32 {
    let front = |hit: Hit| if is_clockwise { -hit.normal } else { hit.normal };
    let gauge = Gauge::new(level, settings.up);
    let [a, b] = level.bounds().map(|corner| gauge.upright(corner));
    let (size, height) = ((b - a).abs(), settings.agent.height);
    let eye = gauge.upright(place) + Vec3::Y * height / 2.0;
    let seen = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y].into_iter().filter(|&way| {
        let to_end = (a - eye).dot(way).max((b - eye).dot(way));
        let hit = gauge.cast(eye, way, to_end + height);
        hit.is_some_and(|hit| front(hit).dot(way) < 0.0 && hit.distance < to_end - 1e-3 * size.max_element())
    });
    let is_underside = gauge.floor(eye, 0.0, height).is_some_and(|floor| front(floor).y < 0.0);
    if is_underside { 0.0 } else { (1 + seen.count()) as f32 / 6.0 }
}
