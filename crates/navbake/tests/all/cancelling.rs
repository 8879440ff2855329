//! Stopping a bake part of the way through.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use navbake::{Agent, BakeErrorKind, Level, Settings, bake};
use navfixtures::Builder;

use crate::common::level;

fn yard() -> (Level, Settings) {
    let yard = Builder::new().floor([0.0; 2], [20.0; 2], 0.0).block([4.0, 0.0, 4.0], [7.0, 0.8, 7.0]);
    (level(&yard), Settings::new(Agent::new()).seed([1.0, 0.0, 1.0]))
}

#[test]
fn a_bake_cancelled_in_any_stage_reports_no_other() {
    for stage in ["flooding", "making sectors", "finding jumps", "writing tables"] {
        for threads in [1, 2] {
            let ((level, settings), flag) = (yard(), Arc::new(AtomicBool::new(false)));
            let seen = Arc::clone(&flag);
            let settings = settings.threads(threads).cancel_when(move || seen.load(Relaxed)).on_progress(move |now| {
                let was_cancelled = flag.fetch_or(now.stage() == stage, Relaxed);
                assert!(!was_cancelled || stage == "flooding" && now.stage() == "making sectors");
            });
            assert_eq!(bake(&level, &settings).unwrap_err().kind(), BakeErrorKind::Cancelled, "{stage}");
        }
    }
}

#[test]
fn a_bake_that_is_not_cancelled_is_unchanged_and_asks_often_within_a_tile() {
    let ((level, settings), asked) = (yard(), Arc::new(AtomicUsize::new(0)));
    let count = Arc::clone(&asked);
    let watched = settings.clone().cancel_when(move || count.fetch_add(1, Relaxed) == usize::MAX);
    assert_eq!(bake(&level, &watched).unwrap().bytes(), bake(&level, &settings).unwrap().bytes());
    assert!(asked.load(Relaxed) > 50);
}
