//! The flags of every command that computes, with the progress bar and Ctrl-C.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::{Budget, Progress};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::Exit;
use super::shared::{count, number};

static BAR: Mutex<Option<(ProgressBar, &str)>> = Mutex::new(None);
/// What Ctrl-C cancels. There is one handler, and `play` has a budget for each move.
static LATEST: Mutex<Option<Budget>> = Mutex::new(None);

#[derive(Args)]
#[command(next_help_heading = "Output and limits")]
pub struct Limits {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// How many threads may work at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = count)]
    threads: Option<usize>,
    /// Give up after so long, as in 10 or 5min; 0 for no limit
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    time_limit: Duration,
    /// Give up sooner than use more, as in 500M or 4G [default: 4G, or half the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const HELP: &str = "write a number of seconds, as in 10 or 0.5, or give a unit, as in 500ms, 5min or 2h";
    let text = text.trim().to_lowercase();
    let amount = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[amount.len()..] {
        "ms" => 0.001,
        "" | "s" | "sec" | "second" | "seconds" => 1.0,
        "m" | "min" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        "d" | "day" | "days" => 86_400.0,
        _ => return Err(HELP.into()),
    };
    let whole = || Some(number(amount).ok()?.to_u64().map_or(f64::MAX, |whole| whole as f64));
    let seconds = amount.trim().parse::<f64>().ok().or_else(whole).ok_or(HELP)? * unit;
    match seconds {
        0.0 => Ok(Duration::MAX),
        0.0.. => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err(HELP.into()),
    }
}

/// The bytes in a size such as `500M`.
pub fn size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let (amount, steps) = (1..)
        .zip("KMGT".chars())
        .find_map(|(steps, unit)| Some((text.strip_suffix(unit)?, steps)))
        .unwrap_or((text, 0));
    let amount =
        amount.trim().parse::<f64>().ok().or_else(|| number(amount).ok()?.to_u64().map(|whole| whole as f64));
    match amount.map(|amount| amount * 1024f64.powi(steps)) {
        Some(bytes @ 1024.0..) => Ok(bytes as u64),
        _ => Err("write a size with its unit, as in 500M or 4G".into()),
    }
}

/// A default limit: one of so many shares of half the machine's memory, and at most `most`.
pub fn memory_share(shares: usize, most: u64) -> u64 {
    let half = || {
        let report = std::fs::read_to_string("/proc/meminfo").ok()?;
        Some(report.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse::<u64>().ok()? * 512)
    };
    half().map_or(most, |half| most.min(half / shares as u64))
}

/// The default limit for work in which each thread may use the whole of it.
pub fn memory_for_each(threads: Option<usize>) -> u64 {
    memory_share(threads.into_iter().fold(Budget::new(), Budget::threads).thread_count(), 4 << 30)
}

impl Limits {
    /// Starts the clock. After Ctrl-C the work has a moment to say how far it got.
    pub fn budget(&self) -> Budget {
        self.start(Some(Duration::from_secs(1)))
    }

    /// For work in which each thread may use the whole memory limit, whose default is smaller for that.
    pub fn for_each_thread(&self) -> Budget {
        self.start(None).memory_limit(self.memory_limit.unwrap_or_else(|| memory_for_each(self.threads)))
    }

    /// With no `grace`, Ctrl-C waits for work to be saved, however long that takes.
    pub fn start(&self, grace: Option<Duration>) -> Budget {
        let memory = self.memory_limit.unwrap_or_else(|| memory_for_each(Some(1)));
        let budget = Budget::new().time_limit(self.time_limit).memory_limit(memory);
        let budget = self.threads.iter().fold(budget, |budget, &threads| budget.threads(threads));
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        *latest() = Some(budget.clone());
        // Without a handler Ctrl-C still stops the program, so a failure here loses nothing.
        let _ = ctrlc::set_handler(move || {
            latest().iter().for_each(Budget::cancel);
            if let Some(grace) = grace {
                std::thread::sleep(grace);
                clear_progress();
                std::process::exit(Exit::Interrupted as i32);
            }
        });
        let start = Instant::now();
        if std::io::stderr().is_terminal() {
            budget.on_progress(move |progress| show_progress(start, progress))
        } else {
            budget
        }
    }
}

fn show_progress(start: Instant, progress: &Progress) {
    let Some(mut shown) = BAR.try_lock().ok().filter(|_| start.elapsed() > Duration::from_secs(1)) else {
        return;
    };
    if let Some((stale, _)) =
        shown.take_if(|(bar, unit)| *unit != progress.unit || bar.length() != progress.total)
    {
        stale.finish_and_clear();
    }
    let (bar, _) = shown.get_or_insert_with(|| {
        let (bar, template) = match progress.total {
            Some(total) => (ProgressBar::new(total), "{bar:30} {percent:>3}%  {human_pos} {msg}, {elapsed}"),
            None => (ProgressBar::no_length(), "{spinner} {human_pos} {msg}, {elapsed}"),
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        (bar.with_style(style).with_message(progress.unit).with_elapsed(start.elapsed()), progress.unit)
    });
    bar.set_position(progress.done);
}

pub fn clear_progress() {
    if let Some((bar, _)) = BAR.lock().ok().and_then(|mut shown| shown.take()) {
        bar.finish_and_clear();
    }
}
