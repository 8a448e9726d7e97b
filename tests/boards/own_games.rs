//! Games that users define.

use itertools::iproduct;
use nimwit::{Budget, Game, Impartial, Settings, SolveOptions, Winner};

/// Kayles on a pile, or with `circles` a game that can also put a pin back.
struct Pins {
    has_size: bool,
    circles: bool,
}

impl Impartial for Pins {
    type Part = usize;

    fn name(&self) -> String {
        "pins".into()
    }

    fn moves(&self, &row: &usize) -> impl Iterator<Item = Vec<usize>> {
        let splits =
            iproduct!(1..3, 0..row).filter(move |(taken, left)| taken + left <= row && !self.circles);
        let splits = splits.map(move |(taken, left)| vec![left, row - taken - left]);
        splits.chain(self.circles.then(|| vec![row ^ 1]))
    }

    fn size(&self, &row: &usize) -> Option<usize> {
        self.has_size.then_some(row)
    }
}

#[test]
fn a_users_game_gets_sums_endings_and_draws() {
    for (has_size, misere, row) in iproduct!([false, true], [false, true], 0..14) {
        let settings = Settings::default().misere(misere);
        let own = Game::custom(Pins { has_size, circles: false }, &settings).unwrap();
        let own = own.solve(format!("{row} + 3 of 4")).unwrap();
        let known = Game::with_settings("kayles", &settings).unwrap().solve([row, 4, 4, 4]).unwrap();
        assert_eq!((own.winner, own.nim_value), (known.winner, known.nim_value));
    }
    let circling = |has_size| Game::custom(Pins { has_size, circles: true }, &Settings::default()).unwrap();
    assert_eq!(circling(false).solve("3").unwrap().winner, Winner::Draw);
    assert!(circling(true).solve("3").unwrap_err().message().contains("size"));
    assert_eq!(circling(false).solve("3 + x").unwrap_err().span_in("3 + x"), Some(4..5));
}

/// Nim, whose values outgrow those that the search can rule out one by one.
struct Nim;

impl Impartial for Nim {
    type Part = usize;

    fn name(&self) -> String {
        "nim".into()
    }

    fn moves(&self, &pile: &usize) -> impl Iterator<Item = Vec<usize>> {
        (0..pile).map(|left| vec![left])
    }

    fn size(&self, &pile: &usize) -> Option<usize> {
        Some(pile)
    }
}

#[test]
fn the_search_handles_large_values() {
    let game = Game::custom(Nim, &Settings::default()).unwrap();
    for (a, b, c) in iproduct!([0, 31, 32, 45], [1, 33, 70], [32, 44, 102, 107]) {
        let answer = game.solve_with(format!("{a} + {b} + {c}"), &SolveOptions::default(), &Budget::new());
        assert_eq!(answer.unwrap().nim_value, Some((a ^ b ^ c).into()));
    }
}
