//! Runs a bake: queues regions, joins them, and prunes.

#[cfg(all(test, checkout))]
mod connectivity_tests;
mod cramped;
mod overrun;
mod rounds;
mod tiles;

use std::collections::BTreeMap;

use navcore::format::{TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use crate::areas::Areas;
use crate::error::Refusal;
use crate::flood::{Context, Entry, TileIndex};
use crate::jumps::{self, Ledge};
use crate::network::{Leap, Network};
use crate::portals::{self, passages};
use crate::region::Starts;
use crate::sectors::{Border, Narrows, Opening};
use crate::settings::ENDS;
use crate::{BakeError, Baked, Level, Settings, StepChecker, prune, tables};
pub(crate) use tiles::MOST_TILES;
use tiles::Tiles;

/// `level` is what the checker describes, if that is known.
pub(crate) fn run_on_threads(
    checker: &dyn StepChecker,
    level: Option<&Level>,
    settings: &Settings,
) -> Result<Baked, BakeError> {
    level.iter().try_for_each(|level| settings.check_up_axis(level))?;
    settings.validate()?;
    on_threads(settings, || {
        let context = Context::new(checker, settings)?;
        Driver::new(context, Areas::new(&context, level)?).run()
    })
}

/// Does a job in a pool of as many threads as the settings ask for.
pub(crate) fn on_threads<T: Send>(
    settings: &Settings,
    run: impl FnOnce() -> Result<T, BakeError> + Send,
) -> Result<T, BakeError> {
    if settings.threads <= 1 {
        return run();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build();
    pool.map_err(|error| Refusal::Threads(error.to_string()))?.install(run)
}

/// The state of one bake.
pub(crate) struct Driver<'a> {
    context: Context<'a>,
    tiles: Tiles<'a>,
    /// Where the flood has still to start.
    queue: BTreeMap<TileIndex, Starts>,
    pub network: Network,
    pub areas: Areas,
    ledges: BTreeMap<TileIndex, Vec<Ledge>>,
}

impl<'a> Driver<'a> {
    pub(crate) fn new(context: Context<'a>, areas: Areas) -> Self {
        let tiles = Tiles::new(context);
        Self { context, tiles, queue: BTreeMap::new(), network: Network::default(), areas, ledges: BTreeMap::new() }
    }

    fn run(mut self) -> Result<Baked, BakeError> {
        let Context { settings, body, .. } = self.context;
        let seeds: Vec<_> = settings.seeds.iter().map(|&seed| self.start_at("seed", seed)).collect::<Result<_, _>>()?;
        // Both ends of every portal are flooded. Pruning later removes the ground that no seed leads to.
        let mut portal_ends = Vec::new();
        for portal in &settings.portals {
            let mut start =
                |end: usize| self.start_at(ENDS[end], portal.ends[end]).map_err(|error| portal.blame(error));
            portal_ends.push([start(0)?, start(1)?]);
        }
        if settings.everywhere {
            self.start_everywhere()?;
        }
        overrun::check(&self.context, &seeds)?;

        self.explore()?;
        self.leap(Vec::new())?;
        portals::join_custom_portals(&mut self.network, &self.context, &portal_ends)?;

        let anchor = |(&seed, ground)| self.network.anchor("seed", seed, ground, &body).map(|(sector, _)| sector);
        let roots: Vec<usize> = settings.seeds.iter().zip(seeds).map(anchor).collect::<Result<_, _>>()?;
        self.write(&roots)
    }

    /// Queues the ground at a game point, and returns it with the tile that it was found from.
    fn start_at(&mut self, what: &str, point: [f32; 3]) -> Result<(TileIndex, Entry), BakeError> {
        self.try_start_at(point)?.ok_or_else(|| self.context.no_ground(what, point))
    }

    pub(crate) fn try_start_at(&mut self, point: [f32; 3]) -> Result<Option<(TileIndex, Entry)>, BakeError> {
        let Some(index) = self.context.tile_of(point) else { return Ok(None) };
        let entry = self.tiles.ask(index, |tile| tile.nearest_ground(point))?;
        Ok(entry.inspect(|&entry| self.enter(index, entry)).map(|entry| (index, entry)))
    }

    /// Queues the first of the four nodes round a place where the body stands near a height.
    pub(crate) fn start_near(&mut self, ticks: DVec2, height: f32) -> Result<(), BakeError> {
        let cells = ticks / f64::from(TICKS_PER_CELL);
        let nearest = cells.round().as_ivec2();
        let other = nearest + (cells - cells.round()).signum().as_ivec2();
        for node in [nearest, nearest.with_x(other.x), nearest.with_y(other.y), other] {
            let index = node.div_euclid(IVec2::splat(TILE_CELLS));
            if let Some(entry) =
                self.tiles.ask(index.into(), |tile| tile.stand((node - index * TILE_CELLS).into(), height))?
            {
                self.enter(index.into(), entry);
                break;
            }
        }
        Ok(())
    }

    /// Whether the body can walk between two places of a tile that are near one height. They are in ticks.
    pub(crate) fn can_step(&mut self, tile: TileIndex, ends: [DVec2; 2], height: f32) -> Result<bool, BakeError> {
        let [from, to] = ends.map(|ticks| {
            let cells = ticks / f64::from(TICKS_PER_CELL) - (IVec2::from(tile) * TILE_CELLS).as_dvec2();
            let at = cells.as_vec2() * self.context.body.cell;
            [at.x, height, at.y]
        });
        self.tiles.ask(tile, |tile| Ok(tile.checker().step(from, to)))
    }

    /// Whether the flood has been to a place that was found from a tile.
    pub(crate) fn holds(&self, from: TileIndex, entry: Entry) -> bool {
        entry.owners(from).any(|(index, entry)| self.tiles.holds(index, &entry))
    }

    pub(crate) fn start_everywhere(&mut self) -> Result<(), BakeError> {
        if self.context.tile_count() > MOST_TILES as f64 {
            return Err(tiles::too_many());
        }
        let [first, last] = self.context.tile_range();
        for index in (first[0]..=last[0]).flat_map(|x| (first[1]..=last[1]).map(move |z| [x, z])) {
            self.queue.entry(index).or_default().is_everywhere = true;
        }
        Ok(())
    }

    /// Queues a place that was found from a tile, for each tile that it lies in.
    pub(crate) fn enter(&mut self, from: TileIndex, entry: Entry) {
        for (index, entry) in entry.owners(from) {
            if !self.tiles.holds(index, &entry) {
                self.queue.entry(index).or_default().entries.push(entry);
            }
        }
    }

    /// Adds all the ground that the queue leads to, on foot and by leaps, and finds its ledges.
    pub(crate) fn explore(&mut self) -> Result<(), BakeError> {
        while !self.queue.is_empty() {
            let first_sector = self.network.sectors.len();
            self.walk()?;
            for (index, landing) in self.scout(first_sector..self.network.sectors.len())? {
                self.enter(index, landing);
            }
        }
        Ok(())
    }

    /// Takes another network. The ledges were those of the old one's sectors, so they are forgotten.
    pub(crate) fn set_network(&mut self, network: Network) {
        self.network = network;
        self.ledges.clear();
    }

    /// Adds all the ground that the queue leads to on foot. No walk joins it to earlier ground.
    pub(crate) fn walk(&mut self) -> Result<(), BakeError> {
        let (first_sector, first_border) = (self.network.sectors.len(), self.network.borders.len());
        let mut openings = Vec::new();
        let mut narrows = Narrows::default();
        for region in rounds::flood(&mut self.tiles, std::mem::take(&mut self.queue))? {
            let first = self.network.sectors.len();
            region.sectors.into_iter().for_each(|sector| _ = self.network.add_sector(sector));
            for border in region.borders {
                self.network.add_border(Border { sectors: border.sectors.map(|it| first + it), ..border });
            }
            openings.extend(region.openings.iter().map(|&it| Opening { sector: first + it.sector, ..it }));
            narrows.links.extend(region.narrows.links);
            narrows.mouths.extend(region.narrows.mouths);
        }
        self.join_seams(openings, &narrows)?;
        self.areas.divide(&mut self.network, first_sector, first_border);
        Ok(())
    }

    fn join_seams(&mut self, openings: Vec<Opening>, narrows: &Narrows) -> Result<(), BakeError> {
        let body = self.context.body;
        self.tiles.report("making sectors")?;
        for border in portals::match_openings(openings, &self.network.sectors, body.same_floor()) {
            self.network.add_border(border);
        }
        let mut walker =
            |index, [from, to]: [[f32; 3]; 2]| self.tiles.ask(index, |tile| Ok(tile.checker().step(from, to)));
        let graphs = passages::components(narrows, body.climb);
        graphs.into_iter().try_for_each(|graph| passages::thread(&mut self.network, graph, &body, &mut walker))
    }

    /// Finds the ledges of some sectors. Returns places on new ground that they may lead to, each with its scout's tile.
    pub(crate) fn scout(&mut self, scouts: impl Iterator<Item = usize>) -> Result<Vec<(TileIndex, Entry)>, BakeError> {
        let mut all = Vec::new();
        if self.context.settings.agent.jump_reach() == 0.0 {
            return Ok(all);
        }
        let network = &self.network;
        let mut sectors = BTreeMap::<TileIndex, Vec<usize>>::new();
        for sector in scouts {
            sectors.entry(network.sectors[sector].tile).or_default().push(sector);
        }
        let found = self.tiles.each("finding jumps", &sectors, |tile, own| jumps::scout(tile, network, own))?;
        for (&index, (ledges, landings)) in sectors.keys().zip(found) {
            if !ledges.is_empty() {
                self.ledges.entry(index).or_default().extend(ledges);
            }
            all.extend(landings.into_iter().map(|landing| (index, landing)));
        }
        Ok(all)
    }

    /// Gives the network its leaps: those `settled`, and one for each run of jumps that is clear and worth having.
    pub(crate) fn leap(&mut self, settled: Vec<Leap>) -> Result<(), BakeError> {
        let (network, body) = (&self.network, self.context.body);
        let found = self.tiles.each("finding jumps", &self.ledges, |tile, own| jumps::leaps(tile, network, own))?;
        self.network.leaps = found.concat();
        self.areas.mark_flights(&mut self.network, body.height);
        self.network.leaps = jumps::distinct(settled, std::mem::take(&mut self.network.leaps), &self.network, &body);
        Ok(())
    }

    /// Keeps what the `roots` lead to, and lays it out as a file.
    fn write(self, roots: &[usize]) -> Result<Baked, BakeError> {
        let Self { context, tiles, network, areas, .. } = self;
        let Context { settings, body, frame, .. } = context;
        tiles.report("writing tables")?;
        drop(tiles);
        let kept = prune::kept(&network, roots, &context);
        let sectors = || network.sectors.iter().zip(&kept).filter_map(|(sector, &kept)| kept.then_some(sector));
        if sectors().next().is_none() {
            return Err(Refusal::Empty.into());
        }
        let tick = f64::from(body.cell) / f64::from(TICKS_PER_CELL);
        let area = sectors().map(|sector| sector.area()).sum::<f64>() * tick * tick;
        let borders = network.borders.iter().map(|border| border.sectors);
        let joined = borders.chain(network.leaps.iter().map(|leap| leap.sectors));
        settings.check_cancelled()?;
        settings.report("writing tables", area);
        Ok(Baked {
            bytes: tables::encode(&network, &kept, frame, settings)?,
            area,
            sectors: sectors().count(),
            portals: joined.filter(|sectors| sectors.iter().all(|&sector| kept[sector])).count(),
            warnings: [
                cramped::warnings(&network, roots, &context),
                portals::unreached_portals(&network, &kept, settings),
                areas.warnings(&network, &kept, settings),
            ]
            .concat(),
        })
    }
}
