//! Doors that the body only just fits, or only just does not.

use navbake::{Agent, PlainChecker, Settings};
use navcore::PathError;
use navfixtures::{Builder, Random, turn};

use crate::common::{Replay, level, map};

/// Sends a body 0.8 wide through a door at many placements and angles. Every route found must pass the oracle.
fn outcomes(width: f32) -> Vec<(String, Result<(), PathError>)> {
    let mut random = Random::new(3);
    let attempt = |index: usize| {
        let (start, thickness) = (random.between(-1.0, 0.0), [0.02, 0.2, 1.0][index % 3]);
        let (degrees, cell) = (if index < 12 { 0.0 } else { random.between(0.0, 360.0) }, [0.15, 0.2][index % 2]);
        let rooms = Builder::new().floor([-3.0; 2], [3.0; 2], 0.0);
        let rooms = rooms.doorway([-3.0, 0.0, 0.0], [3.0, 3.0, thickness], [start, start + width], 2.2);
        let level = level(&rooms.turned(degrees));
        let [from, to] = [[-2.0, 0.0, -2.0], [2.0, 0.0, 2.0]].map(|end| turn(end, degrees));
        let settings = Settings::new(Agent::new().radius(0.4).walking_only()).cell(cell).seed(from).seed(to);
        let case = format!("from {start}, {thickness} thick, at {degrees} degrees and cell {cell}");
        let outcome = map(&level, &settings).route(from, to).map(|route| {
            assert_eq!(Replay::new(&PlainChecker::new(&level), &settings).first_fault(&route), None, "{case}");
        });
        (case, outcome)
    };
    (0..96).map(attempt).collect()
}

#[test]
fn a_body_passes_a_door_a_little_wider_than_itself_wherever_it_is() {
    let lost: Vec<_> = outcomes(0.9).into_iter().filter(|(_, outcome)| outcome.is_err()).collect();
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn a_body_never_passes_a_door_a_little_narrower_than_itself() {
    for (case, outcome) in outcomes(0.78) {
        assert_eq!(outcome, Err(PathError::Unreachable), "{case}");
    }
}
