//! `nimwit genus`

use clap::Args;

use super::limits::Limits;
use super::shared::GameArgument;
use super::{Outcome, files, print, warn};

/// Conway's genus of a position in misère play, and whether it is tame
#[derive(Args)]
#[command(after_help = "Examples:\n  nimwit genus kayles 5\n  nimwit genus 0.07 10 12")]
pub struct Genus {
    #[command(flatten)]
    game: GameArgument,
    /// Its numbers, such as 3 4 9; or - or @FILE to read them
    #[arg(required = true, allow_negative_numbers = true)]
    position: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Genus {
    pub fn run(self) -> Outcome {
        let (game, position) = (self.game.game()?, files::position(&self.position)?);
        let genus = game
            .genus(position, &self.limits.budget())
            .map_err(|error| files::hinting_at(error, &self.position))?;
        genus.notes.iter().for_each(|note| warn(format_args!("note: {note}")));
        print(&genus, self.limits.json)
    }
}
