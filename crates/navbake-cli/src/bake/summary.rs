//! What came of one output: a line of `bake --json`.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use indicatif::HumanCount;
use navbake::{Baked, FailedOutput, Level, Output};
use serde::Serialize;

use crate::adjustments::Adjustments;
use crate::values::Message;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    pub(super) file: String,
    #[serde(flatten)]
    names: Option<Names<'a>>,
    #[serde(flatten)]
    pub(super) outcome: Outcome,
}

/// As a manifest gives them.
#[derive(Serialize)]
struct Names<'a> {
    level: &'a str,
    agent: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub(super) enum Outcome {
    Baked(Figures),
    UpToDate(Figures),
    Failed { error: Message },
}

#[derive(Serialize)]
pub(super) struct Figures {
    area: f64,
    sectors: usize,
    portals: usize,
    bytes: usize,
    seconds: f64,
    pub(super) warnings: Vec<Message>,
    /// Unknown for an output that is up to date.
    #[serde(skip_serializing_if = "Option::is_none")]
    adjustments: Option<Adjustments>,
}

impl<'a> Summary<'a> {
    pub(super) fn of_bake(file: &Path, level: &Level, baked: &Baked, time: Duration) -> Summary<'a> {
        let figures = Figures {
            area: baked.area(),
            sectors: baked.sector_count(),
            portals: baked.portal_count(),
            bytes: baked.bytes().len(),
            seconds: time.as_secs_f64(),
            warnings: baked.warnings().iter().map(Message::of).collect(),
            adjustments: Some(Adjustments::of(level.adjustments())),
        };
        Summary { file: file.display().to_string(), names: None, outcome: Outcome::Baked(figures) }
    }

    pub(super) fn of_output(output: &'a Output) -> Summary<'a> {
        let figures = Figures {
            area: output.area(),
            sectors: output.sector_count(),
            portals: output.portal_count(),
            bytes: output.byte_len(),
            seconds: output.time().as_secs_f64(),
            warnings: output.warnings().iter().map(Message::of).collect(),
            adjustments: (!output.was_up_to_date()).then(|| Adjustments::of(output.adjustments())),
        };
        Summary {
            file: output.path().display().to_string(),
            names: Some(Names { level: output.level_name(), agent: output.agent_name() }),
            outcome: if output.was_up_to_date() { Outcome::UpToDate(figures) } else { Outcome::Baked(figures) },
        }
    }

    pub(super) fn of_failure(file: &Path, error: &impl fmt::Display) -> Summary<'a> {
        Summary {
            file: file.display().to_string(),
            names: None,
            outcome: Outcome::Failed { error: Message::of(error) },
        }
    }

    pub(super) fn of_failed_output(output: &'a FailedOutput<'_>) -> Summary<'a> {
        let names = Some(Names { level: output.level_name(), agent: output.agent_name() });
        Summary { names, ..Summary::of_failure(output.path(), output.error()) }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Figures { area, sectors, portals, seconds, .. }, bytes) = (self, HumanCount(self.bytes as u64));
        write!(f, "area {area:.0}, {sectors} sectors, {portals} portals, {bytes} bytes, {seconds:.3} s")?;
        self.adjustments.iter().flat_map(Adjustments::lines).try_for_each(|line| write!(f, "\n  {line}"))
    }
}
