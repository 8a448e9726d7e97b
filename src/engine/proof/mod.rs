//! Finds the law of a game from its rules, and proves it.
//!
//! `search` tabulates small positions (`table`) and guesses a law (`guess`, `period`,
//! `progression`). `rank` proves that play ends and `arena` that the guess fits the moves. Only
//! then is there a [`Law`], which answers positions of any size, and which `describe` puts in words.

mod answers;
mod arena;
mod blocks;
mod certify;
mod claim;
mod describe;
mod guess;
mod law;
mod lower;
mod maximum_nim;
mod mona;
mod period;
mod progression;
mod rank;
mod repeat;
mod search;
mod spell;
mod statement;
mod table;

pub(crate) use answers::Together;
pub(crate) use arena::MAX_WIDTH;
pub(crate) use claim::{Judgement, LONGEST_LINE, Refutation, judge, refute};
pub(crate) use describe::{is_digital, observe};
pub(crate) use law::{Law, Proof};
pub(crate) use lower::beyond;
pub(crate) use period::{MAX_VECTORS, Periodic};
pub(crate) use progression::Progression;
pub(crate) use statement::{progressing, repeating, statement};
pub(crate) use table::{LARGE, LOSING, OUTSIDE, Table};
