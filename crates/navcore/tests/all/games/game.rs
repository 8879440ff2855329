//! All that a game holds, and the moves that can be made in it.

use navcore::behaviour::{Status, Walker};
use navcore::{
    ChangeId, ChunkId, Filter, LiveMaps, Map, OffMeshLink, PathBuilder, Planner, Profile, Volume, load_units,
    save_units,
};
use navcrowd::{Crowd, Unit};

use super::town::Town;

const SPEED: f32 = 6.0;
const FRAME: f32 = 0.1;

#[derive(Debug)]
pub(super) enum Change {
    Wall {
        at: [f32; 3],
        turn: f32,
        length: f32,
    },
    /// Four walls round a point.
    Yard([f32; 3]),
    Fire([f32; 3]),
    Link {
        ends: [[f32; 3]; 2],
        two_way: bool,
    },
    Remove(usize),
}

pub(super) enum Move {
    Change(Change),
    Patch(Vec<u8>),
    Load(ChunkId),
    Unload(ChunkId),
    /// A walker and a member of the crowd.
    Spawn([f32; 3]),
    Send(usize, [f32; 3]),
    Play(usize),
}

#[derive(Debug, PartialEq)]
pub(super) struct UnitState {
    pub is_walker: bool,
    pub feet: [f32; 3],
    pub goal: Option<[f32; 3]>,
    pub status: Status,
    pub chunks_ahead: Vec<ChunkId>,
}

pub(super) struct Game {
    pub maps: LiveMaps,
    changes: Vec<ChangeId>,
    planner: Planner,
    walkers: Vec<Walker>,
    goals: Vec<Option<[f32; 3]>>,
    crowd: Crowd,
}

impl Game {
    pub(super) fn new(maps: LiveMaps) -> Self {
        let (planner, crowd) = (Planner::new(), Crowd::new());
        Self { maps, changes: Vec::new(), planner, walkers: Vec::new(), goals: Vec::new(), crowd }
    }

    pub(super) fn saved_and_loaded(&self, town: &Town) -> Self {
        let overview = Map::from_bytes(town.world.split.overview()).unwrap();
        let maps = LiveMaps::restore([overview], &self.maps.save().unwrap()).unwrap();
        let units = save_units((&self.changes, &self.planner, &self.walkers, &self.crowd));
        let (changes, planner, walkers, crowd) = load_units(&units, &[Profile::new(&maps[0], &Filter::new())]).unwrap();
        Self { maps, changes, planner, walkers, goals: self.goals.clone(), crowd }
    }

    /// Whether it could be made.
    pub(super) fn change(&mut self, change: &Change) -> bool {
        let maps = &mut self.maps;
        match *change {
            Change::Wall { at, turn, length } => {
                self.changes
                    .push(maps.add_obstacle(&Volume::cuboid(at, [1.0, 0.0, turn], [length, 0.5], 3.0)).unwrap());
            }
            Change::Yard([x, _, z]) => {
                for [along, across] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
                    let middle = [x + 3.0 * along, 0.0, z + 3.0 * across];
                    let side = Volume::cuboid(middle, [across, 0.0, along], [6.5, 0.5], 4.0);
                    self.changes.push(maps.add_obstacle(&side).unwrap());
                }
            }
            Change::Fire(at) => self.changes.push(maps.add_area("fire", &Volume::cylinder(at, 4.0, 2.0), 3.0).unwrap()),
            Change::Link { ends: [from, to], two_way } => {
                let link = OffMeshLink::new("circle", "teleport", from, to).cost(2.0).two_way(two_way);
                let Ok(id) = maps.add_link(&link) else { return false };
                self.changes.push(id);
            }
            Change::Remove(_) if self.changes.is_empty() => return false,
            Change::Remove(number) => maps.remove(self.changes.remove(number % self.changes.len())).unwrap(),
        }
        true
    }

    pub(super) fn make(&mut self, town: &Town, action: &Move) {
        match *action {
            Move::Change(ref change) => assert!(self.change(change), "{change:?}"),
            Move::Patch(ref bytes) => self.maps.apply(0, bytes).unwrap(),
            Move::Load(chunk) => _ = self.maps.load(0, &town.world.chunk(chunk)).unwrap(),
            Move::Unload(chunk) => assert!(self.maps.unload(0, chunk).unwrap()),
            Move::Spawn(feet) => {
                self.walkers.push(Walker::new(&self.maps[0], feet, SPEED, PathBuilder::new()).unwrap());
                self.goals.push(None);
                self.crowd.add(&self.maps[0], feet, Unit::new(0.3, SPEED)).unwrap();
            }
            Move::Send(number, goal) => {
                let number = number % self.walkers.len();
                self.walkers[number].go_to(goal).unwrap();
                self.goals[number] = Some(goal);
                let (id, _) = self.crowd.members().nth(number).unwrap();
                self.crowd.member_mut(id).unwrap().go_to(goal).unwrap();
            }
            Move::Play(frames) => (0..frames).for_each(|_| self.play()),
        }
    }

    fn play(&mut self) {
        let (map, filter) = (&self.maps[0], Filter::new());
        // The budget is small, so that saves catch searches that are under way.
        self.planner.run(map, 100);
        self.walkers.iter_mut().for_each(|walker| _ = walker.update(map, &filter, &mut self.planner, FRAME).unwrap());
        self.crowd.update(map, &filter, FRAME).unwrap();
    }

    pub(super) fn states(&self) -> Vec<UnitState> {
        let walkers = self.walkers.iter().zip(&self.goals).map(|(walker, &goal)| UnitState {
            is_walker: true,
            feet: walker.path().pose().position,
            goal,
            status: walker.status(),
            chunks_ahead: walker.chunks_ahead().into(),
        });
        let members = self.crowd.members().map(|(_, member)| UnitState {
            is_walker: false,
            feet: member.position(),
            goal: member.goal(),
            status: member.status(),
            chunks_ahead: member.chunks_ahead().into(),
        });
        walkers.chain(members).collect()
    }
}
