//! Showing how far a run has come: a bar on a terminal, and plain lines elsewhere.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanDuration, ProgressBar, ProgressStyle};

use super::terminal::tell;
use crate::data::read;
use crate::engine::{Observer, Progress};

const STEPS: u64 = 10_000;

pub struct Display {
    bar: Option<ProgressBar>,
    started: Instant,
    /// When to show the next update, counted from the start.
    due: Mutex<Duration>,
}

fn bar(template: &str) -> Option<ProgressBar> {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    std::io::stderr().is_terminal().then(|| ProgressBar::new(STEPS).with_style(style))
}

impl Display {
    pub fn new() -> Self {
        let bar = bar("{bar:30} {msg}");
        let first = if bar.is_some() { Duration::from_millis(200) } else { Duration::from_secs(2) };
        Self { bar, started: Instant::now(), due: Mutex::new(first) }
    }
}

impl Observer for Display {
    fn progress(&self, progress: &Progress) {
        let elapsed = self.started.elapsed();
        let Some(mut due) = self.due.try_lock().ok().filter(|due| elapsed >= **due) else { return };
        // A log of a long run should stay short, so its lines come ever more rarely.
        *due = elapsed
            + if self.bar.is_some() { Duration::from_millis(100) } else { (elapsed / 4).max(Duration::from_secs(2)) };
        let share = (progress.finished_seconds / progress.seconds).clamp(0.0, 1.0);
        let mut line = format!("{} of {} tasks", progress.finished, progress.tasks);
        if share > 1e-4 {
            line += &format!(", about {} left", HumanDuration(elapsed.mul_f64((1.0 - share) / share)));
        }
        match &self.bar {
            Some(bar) => {
                bar.set_position((share * STEPS as f64) as u64);
                bar.set_message(line);
            }
            None => tell(line),
        }
    }

    fn notice(&self, message: &str) {
        self.bar.as_ref().map_or_else(|| tell(message), |bar| bar.suspend(|| tell(message)));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

pub fn downloads() -> impl Fn(read::Progress) + Send + Sync {
    let bar = bar("{wide_msg}");
    move |read::Progress { url, bytes, total, done }| match (&bar, done) {
        (Some(bar), true) => bar.set_message(""),
        (Some(bar), false) => {
            let total = total.map(|total| format!(" of {}", HumanBytes(total))).unwrap_or_default();
            bar.set_message(format!("{}{total} from {url}", HumanBytes(bytes)));
        }
        (None, true) => tell(format!("{} from {url}", HumanBytes(bytes))),
        (None, false) => {}
    }
}
