//! Winners, nim-values, moves, tables and counts against the brute force, on small positions.

mod support;

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use nimwit::{Basis, Budget, ErrorKind, Game, Settings, SolveOptions, Winner};
use support::brute::Parts;
use support::compare::{Pair, check_table, parts, write};
use support::random_rules::{Sample, Shape, sample};
use support::{known_games, scaled};

#[test]
fn the_catalogue_agrees_with_brute_force_by_theorem_and_by_search() {
    let random = &mut Rng::with_seed(1);
    for mut known in known_games::all() {
        let mut pair = Pair {
            game: Game::new(&known.name).unwrap(),
            brute: &mut known.brute,
            shape: known.shape,
            is_unordered: false,
        };
        let lengths = match known.shape {
            Shape::Pile => 1..=3,
            Shape::Tuple(count) => count..=count,
            Shape::List => 1..=4,
        };
        let (mut checked, mut finished) = (0, HashMap::new());
        for length in lengths {
            let mut all = (0..length).map(|_| known.numbers.clone()).multi_cartesian_product().collect_vec();
            all.retain(|numbers| known.name != "silver-dollar" || numbers.iter().all_unique());
            random.shuffle(&mut all);
            for numbers in all.iter().take(if length == 2 { 250 } else { 30 }) {
                let position = parts(known.shape, numbers);
                let Some(answer) = pair.check(&position, SolveOptions::default(), random) else { continue };
                assert_eq!(
                    pair.check(&position, SolveOptions::default().basis(Basis::Search), random)
                        .unwrap()
                        .basis,
                    Basis::Search
                );
                if answer.winner == Winner::First && finished.len() < 300 {
                    pair.play_out(&position, &mut finished);
                }
                checked += 1;
            }
        }
        assert!(checked >= 16 && !finished.is_empty(), "{}: only {checked} positions", known.name);
    }
}

#[test]
fn typed_rules_get_the_theorem_of_the_named_game() {
    for (rules, position) in [
        ("take any", "10^50 3"),
        ("p -> p-j; misere", "10^50 3"),
        ("take 1 from both. take any from one pile", "10^50 3"),
        ("(x, y) -> (x-k, y) | (x, y-k) | (x-k, y-k)", "10^50 3"),
        ("{p, q} -> {p, q - p*k} if 0 < p", "10^50 3"),
        ("take any; split in two", "10^50+3"),
        ("n -> d if d < n and d divides n", "10^50"),
        ("{x, y, ...} -> {x-i, y-j, ...}; p -> p-i", "10^50 3 4"),
    ] {
        let answer = Game::new(rules).unwrap().solve(position).unwrap();
        assert_eq!((answer.basis, answer.winner), (Basis::Theorem, Winner::First), "{rules}");
    }
    for rules in ["take any; within n != 3", "take any; stop if n = 2", "n -> n-k if k > 1"] {
        assert_eq!(Game::new(rules).unwrap().solve("5 6").unwrap().basis, Basis::Search, "{rules}");
    }
    let misere = Game::with_settings("wythoff", &Settings::default().misere(true)).unwrap();
    assert_eq!(misere.solve("2 2").unwrap().winner, Winner::Second);
}

/// How many positions and tables of one random game were compared.
fn check_random_game(seed: u64) -> [usize; 2] {
    let Sample { text, shape, has_sums, is_normal, within, mut brute } = sample(seed);
    let game = match Game::new(&text) {
        Err(error) if error.message().contains("does not use the choice") => return [0, 0],
        game => game.unwrap_or_else(|error| panic!("seed {seed}: {error}")),
    };
    let mut pair = Pair { game, brute: &mut brute, shape, is_unordered: shape == Shape::List };
    let random = &mut Rng::with_seed(seed);
    let size = |random: &mut Rng| {
        if let Shape::Tuple(count) = shape {
            count
        } else {
            random.usize(1..if has_sums || shape == Shape::List { 4 } else { 2 })
        }
    };

    // The search for the end of a choice may fail where there is one. That is a refusal, not a verdict.
    let refuses = |pair: &Pair, position: &Parts| {
        let result = pair.game.solve_with(
            write(position),
            &SolveOptions::default().basis(Basis::Search),
            &Budget::new(),
        );
        result.is_err_and(|error| {
            error.kind() == ErrorKind::BadInput && error.message().contains("nothing limits")
        })
    };
    let (mut positions, mut finished) = (0, HashMap::new());
    for _ in 0..6 {
        let length = size(random) * if has_sums && shape != Shape::Pile { random.usize(1..3) } else { 1 };
        let position =
            parts(shape, &(0..length).map(|_| random.i64(0..[13, 9, 6][length.min(3) - 1])).collect_vec());
        if !position.iter().all(|part| within(part)) || pair.brute.winner(&position).is_none() {
            continue;
        }
        if refuses(&pair, &position) {
            return [positions, 0];
        }
        let insists = is_normal && random.bool() && pair.brute.value(&position).is_some();
        let answer = pair.check(&position, SolveOptions::default().value(insists), random).unwrap();
        if answer.winner == Winner::First && position.len() == 1 && finished.is_empty() {
            pair.play_out(&position, &mut finished);
        }
        positions += 1;
    }
    let length = size(random);
    let tuples = (0..length)
        .map(|_| 0..=[12, 7, 4][length - 1])
        .multi_cartesian_product()
        .map(|numbers| parts(shape, &numbers));
    let mut allowed = tuples.filter(|position| position.iter().all(|part| within(part)));
    let is_followed =
        allowed.all(|position| pair.brute.winner(&position).is_some() && !refuses(&pair, &position));
    [
        positions,
        usize::from(is_followed && check_table(&mut pair, &*within, is_normal, length, random).is_some()),
    ]
}

#[test]
fn random_rules_agree_with_brute_force() {
    let games = scaled(400);
    let half = |first: u64| {
        (first..games)
            .step_by(2)
            .map(|seed| {
                std::panic::catch_unwind(|| check_random_game(seed))
                    .map_or([0, 0, 1], |[positions, tables]| [positions, tables, 0])
            })
            .fold([0; 3], |sum, one| [0, 1, 2].map(|kind| sum[kind] + one[kind]))
    };
    let halves = std::thread::scope(|scope| {
        [0, 1].map(|first| scope.spawn(move || half(first))).map(|thread| thread.join().unwrap())
    });
    let [positions, tables, failures] = [0, 1, 2].map(|kind| (halves[0][kind] + halves[1][kind]) as u64);
    println!("{games} games: {positions} positions and {tables} tables were compared");
    assert_eq!(failures, 0, "so many games failed, as shown above");
    assert!(positions > 2 * games && tables > games / 3);
}
