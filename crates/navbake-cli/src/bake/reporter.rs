//! Tells the user how a bake is going, and what came of it.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use navbake::Progress;

use super::summary::{Outcome, Summary};
use crate::values;

/// A bake that ends sooner than this shows no spinner, which would only flicker.
const SPINNER_DELAY: Duration = Duration::from_millis(300);
const SPINNER_TICK: Duration = Duration::from_millis(100);
/// A log cannot be redrawn, so it gets a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// Shared by the baker's threads.
pub(crate) struct Reporter {
    json: bool,
    on_terminal: bool,
    state: Mutex<State>,
}

struct State {
    last_line: Instant,
    /// Clears itself when dropped.
    spinner: Option<ProgressBar>,
    /// The warning about the bake in hand that was given before it began.
    warned: Option<String>,
    /// The first failure to print JSON. It does not stop the bakes that follow.
    printed: io::Result<()>,
}

impl Reporter {
    pub(crate) fn new(json: bool) -> Reporter {
        let state = State { last_line: Instant::now(), spinner: None, warned: None, printed: Ok(()) };
        Reporter { json, on_terminal: io::stderr().is_terminal(), state: Mutex::new(state) }
    }

    pub(crate) fn progress(&self, file: &Path, progress: &Progress) {
        let message = || format!("{}: {}, area {:.0} so far", file.display(), progress.stage(), progress.area());
        let mut state = self.state();
        if let Some(warning) = progress.warning() {
            say!("warning: {}: {warning}", file.display());
            state.warned = Some(warning.to_string());
        }
        let silence = state.last_line.elapsed();
        if self.on_terminal && silence >= SPINNER_DELAY {
            state.spinner.get_or_insert_with(|| spinner(silence)).set_message(message());
        } else if silence >= LOG_INTERVAL {
            say!("{}", message());
            state.last_line = Instant::now();
        }
    }

    pub(super) fn finished(&self, summary: &Summary<'_>) {
        let mut state = self.state();
        if let Some(spinner) = state.spinner.take() {
            spinner.finish_and_clear();
        }
        let Summary { file, outcome, .. } = summary;
        let warned = state.warned.take();
        if let Outcome::Baked(figures) | Outcome::UpToDate(figures) = outcome {
            let news = figures.warnings.iter().filter(|warning| warned.as_ref() != Some(&warning.message));
            news.for_each(|warning| say!("warning: {file}: {}", warning.message));
        }
        match outcome {
            _ if self.json && state.printed.is_ok() => {
                state.printed = values::write_json_line(&mut io::stdout(), summary)
            }
            Outcome::Baked(figures) if !self.json => say!("{file}: {figures}"),
            Outcome::UpToDate(_) if !self.json => say!("{file}: up to date"),
            // People are told of all failures together, at the end.
            _ => {}
        }
        state.last_line = Instant::now();
    }

    /// Fails if some JSON could not be printed.
    pub(super) fn finish(&self) -> io::Result<()> {
        std::mem::replace(&mut self.state().printed, Ok(()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn spinner(elapsed: Duration) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
    let spinner =
        ProgressBar::new_spinner().with_style(style).with_elapsed(elapsed).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(SPINNER_TICK);
    spinner
}
