//! Whether the nim-values of a one-pile game repeat.

use serde::Serialize;

use super::Heap;
use crate::error::Error;
use crate::int::Int;

/// What is known about the period of a game. It displays as an explanation, and serialises as the
/// JSON of `nimwit period --json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Periodicity {
    /// The rules as they were read.
    pub rules: String,
    /// The period, only if it is proved.
    pub proved: Option<Period>,
    /// The largest pile whose value was looked at: for a proved period, the last that the proof needs.
    pub checked_to: Int,
    pub(crate) outcome: PeriodOutcome,
}

/// A proved law: from pile `preperiod` on, `G(n + period) = G(n) + saltus`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The least pile from which it holds, counting from pile 0.
    pub preperiod: Int,
    /// The least period.
    pub period: Int,
    /// What each period adds to the values; 0 if they simply repeat.
    pub saltus: Int,
}

#[derive(Clone, Debug)]
pub(crate) enum PeriodOutcome {
    /// With the first values of the period.
    Proved(PeriodProof, Vec<Int>),
    /// The table reached the pile that was asked for.
    TooShort,
    /// The budget ran out.
    Stopped(Error),
    /// No longer table would help.
    NoTheorem,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PeriodProof {
    /// A move takes and leaves at most so many counters and piles.
    TakeAndBreak { taken: usize, parts: usize },
    /// Every amount above this one may be taken.
    AllBut { forbidden: usize },
    /// Take `least` to `most`, whose values a theorem gives.
    Bachet,
    /// The rules repeat, and the values obey them inside one window.
    Window,
}

/// A position whose piles got their values through a period.
#[derive(Clone, Debug)]
pub(crate) struct ByPeriod {
    pub period: Period,
    pub checked_to: usize,
    /// The largest pile, and the small one that it is a whole number of periods above.
    pub example: [Int; 2],
    pub heaps: Vec<Heap>,
}

impl Serialize for Periodicity {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let proved = self.proved.as_ref();
        let fields = serde_json::json!({
            "rules": self.rules,
            "status": if proved.is_some() { "proved" } else { "unknown" },
            "preperiod": proved.map(|law| &law.preperiod),
            "period": proved.map(|law| &law.period),
            "saltus": proved.map(|law| &law.saltus),
            "checked_to": self.checked_to,
        });
        fields.serialize(serializer)
    }
}
