//! The Rust API. This file stops compiling if a promised item goes or changes its type.
#![allow(clippy::type_complexity)]

use std::fmt::{Binary, Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::{Add, AddAssign, BitAnd, BitXor, BitXorAssign, ControlFlow, Mul, Neg, Sub, SubAssign};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use nimwit::*;
use serde::Serialize;

macro_rules! functions {
    ($($owner:ident { $($name:ident: $type:ty;)* })*) => { $($(const _: $type = $owner::$name;)*)* };
}

macro_rules! fields {
    ($($owner:ident { $($name:ident: $type:ty),* })*) => {
        $($(const _: fn($owner) = |it| { let _: $type = it.$name; };)*)*
    };
}

macro_rules! traits {
    ($($($type:ty),* => [$($bounds:tt)*];)*) => {
        $(const _: () = { const fn has<T: $($bounds)*>() {} $(has::<$type>();)* };)*
    };
}

functions! {
    Answer {
        explanation: fn(&Answer) -> String;
    }
    Budget {
        new: fn() -> Budget;
        time_limit: fn(Budget, Duration) -> Budget;
        memory_limit: fn(Budget, u64) -> Budget;
        threads: fn(Budget, usize) -> Budget;
        on_progress: fn(Budget, fn(&Progress)) -> Budget;
        cancel: fn(&Budget);
        cancel_when: fn(Budget, fn() -> bool) -> Budget;
    }
    CatalogueEntry {
        all: fn() -> Vec<CatalogueEntry>;
        find: fn(&str) -> Result<CatalogueEntry>;
    }
    Certificate {
        check: fn(&Certificate, &Budget) -> Result<Verdict>;
        from_json: fn(&str) -> Result<Certificate>;
        to_json: fn(&Certificate) -> String;
    }
    CountOptions {
        new: fn(Range) -> CountOptions;
        filter: fn(CountOptions, String) -> CountOptions;
        winning: fn(CountOptions, bool) -> CountOptions;
        sum: fn(CountOptions, String) -> CountOptions;
        modulus: fn(CountOptions, Int) -> CountOptions;
    }
    Drawing {
        to_dot: fn(&Drawing) -> String;
        to_svg: fn(&Drawing) -> String;
    }
    Error {
        bad_input: fn(String) -> Error;
        with_help: fn(Error, String) -> Error;
        kind: fn(&Error) -> ErrorKind;
        message: fn(&Error) -> &str;
        help: fn(&Error) -> Option<&str>;
        in_file: fn(Error, &str) -> Error;
        span_in: fn(&Error, &str) -> Option<std::ops::Range<usize>>;
        reached: fn(&Error) -> Option<&str>;
    }
    Finding {
        law: fn(&Finding) -> String;
    }
    Game {
        custom: fn(Own, &Settings) -> Result<Game>;
        count: fn(&Game, &CountOptions, &Budget) -> Result<Count>;
        genus: fn(&Game, Position, &Budget) -> Result<Genus>;
        quotient: fn(&Game, Option<Int>, &Budget) -> Result<Quotient>;
        new: fn(&str) -> Result<Game>;
        with_settings: fn(&str, &Settings) -> Result<Game>;
        rules: fn(&Game) -> String;
        notes: fn(&Game) -> &[String];
        names: fn(&Game) -> Option<&[String]>;
        solve: fn(&Game, Position) -> Result<Answer>;
        solve_with: fn(&Game, Position, &SolveOptions, &Budget) -> Result<Answer>;
        period: fn(&Game, &PeriodOptions, &Budget) -> Result<Periodicity>;
        turn: fn(&Game, Position, &Budget) -> Result<Turn>;
        read_move: fn(&Game, Position, &str, &Budget) -> Result<Move>;
        advise: fn(&Game, Position, &Budget) -> Result<Advice>;
        prove: fn(&Game, &ProveOptions, &Budget) -> Result<Finding>;
        table: fn(&Game, &TableOptions, &Budget) -> Result<Table>;
    }
    Int {
        to_u64: fn(&Int) -> Option<u64>;
    }
    Judge {
        problems: fn() -> &'static [Problem];
        new: fn(&str) -> Result<Judge>;
        for_game: fn(&Game) -> Judge;
        words: fn(Judge, String, String) -> Judge;
        piles: fn(Judge, usize) -> Judge;
        run: fn(&Judge, io::Empty, &Budget) -> Result<String>;
    }
    PeriodOptions {
        to: fn(PeriodOptions, Int) -> PeriodOptions;
        checkpoint: fn(PeriodOptions, PathBuf) -> PeriodOptions;
    }
    Position {
        as_str: fn(&Position) -> &str;
        numbers: fn(&Position) -> Option<Vec<Int>>;
    }
    ProveOptions {
        piles: fn(ProveOptions, usize) -> ProveOptions;
        claim: fn(ProveOptions, String) -> ProveOptions;
        values: fn(ProveOptions, bool) -> ProveOptions;
        explain: fn(ProveOptions, bool) -> ProveOptions;
        drawing: fn(ProveOptions, bool) -> ProveOptions;
        mona: fn(ProveOptions, bool) -> ProveOptions;
    }
    Range {
        to: fn(Int) -> Range;
        from: fn(Range, Int) -> Range;
        piles: fn(Range, Int) -> Range;
    }
    Settings {
        misere: fn(Settings, bool) -> Settings;
        set: fn(Settings, String, String) -> Settings;
    }
    SolveOptions {
        moves: fn(SolveOptions, usize) -> SolveOptions;
        try_move: fn(SolveOptions, Position) -> SolveOptions;
        value: fn(SolveOptions, bool) -> SolveOptions;
        basis: fn(SolveOptions, Basis) -> SolveOptions;
    }
    Survey {
        open: fn(&[String], &SurveyOptions, &Budget) -> Result<Survey>;
        notes: fn(&Survey) -> &[String];
        record: fn(&mut Survey, &str) -> Result<()>;
        run: fn(&mut Survey) -> Result<()>;
        summary: fn(&Survey) -> SurveySummary;
    }
    SurveyOptions {
        line: fn(&SurveyOptions, &str, &Budget) -> Result<String>;
        settings: fn(SurveyOptions, Settings) -> SurveyOptions;
        to: fn(SurveyOptions, Int) -> SurveyOptions;
        prove: fn(SurveyOptions, bool) -> SurveyOptions;
        piles: fn(SurveyOptions, usize) -> SurveyOptions;
        values: fn(SurveyOptions, bool) -> SurveyOptions;
        claim: fn(SurveyOptions, String) -> SurveyOptions;
        shard: fn(SurveyOptions, usize, usize) -> SurveyOptions;
        out: fn(SurveyOptions, PathBuf) -> SurveyOptions;
    }
    Table {
        names: fn(&Table) -> &[String];
        highest: fn(&Table) -> Vec<Int>;
        basis: fn(&Table) -> Basis;
        for_each: fn(&Table, fn(TableRow) -> ControlFlow<()>) -> Result<()>;
        summary: fn(&Table) -> Result<Summary>;
        plot: fn(&Table, Picture) -> Result<Vec<u8>>;
        write: fn(&Table, Format, io::Sink) -> Result<io::Result<()>>;
    }
    TableOptions {
        new: fn(Range) -> TableOptions;
        filter: fn(TableOptions, String) -> TableOptions;
        only_losing: fn(TableOptions, bool) -> TableOptions;
        values: fn(TableOptions, bool) -> TableOptions;
        genus: fn(TableOptions, bool) -> TableOptions;
        checkpoint: fn(TableOptions, PathBuf) -> TableOptions;
    }
    Winner {
        letter: fn(Winner) -> char;
    }
}

fields! {
    Advice { played: Move, winner: Option<Winner> }
    Answer {
        rules: String, position: Position, winner: Winner, nim_value: Option<Int>, moves: Vec<Move>,
        moves_complete: bool, basis: Basis, tried: Option<Tried>, notes: Vec<String>
    }
    CatalogueEntry {
        name: String, kind: String, summary: String, rules: Option<String>, position: String, example: String,
        theory: String, source: String
    }
    Class { condition: String, reply: Option<Vec<String>> }
    Count { rules: String, count: Int, sum: Option<Int>, basis: Basis }
    Finding {
        rules: String, names: Vec<String>, status: Status, formula: Option<String>,
        conjecture: Option<String>, counterexample: Option<Position>, smallest: Option<bool>, line: Vec<Position>,
        checked_to: Option<Int>, examples: Vec<Position>, families: Vec<String>, classes: Vec<Class>,
        certificate: Option<Certificate>, drawing: Option<Drawing>, mona: Option<String>, notes: Vec<String>
    }
    Genus {
        rules: String, position: Position, symbol: String, nim_value: Int, exponents: Vec<Int>,
        winner: Winner, tame: Option<bool>, notes: Vec<String>
    }
    Move { to: Position, text: String }
    Period { preperiod: Int, period: Int, saltus: Int }
    Periodicity { rules: String, proved: Option<Period>, checked_to: Int }
    Problem { name: &'static str, game: &'static str, input: &'static str, words: [&'static str; 2] }
    Progress { unit: &'static str, done: u64, total: Option<u64> }
    Quotient {
        rules: String, to: Option<Int>, order: Int, losing: Int, tame: bool, generators: Vec<String>,
        relations: Vec<(String, String)>, losing_elements: Vec<String>, piles: Vec<Option<String>>,
        period: Option<Int>, preperiod: Option<Int>
    }
    Summary {
        positions: Int, losing: Int, max_value: Option<Int>, sum_of_values: Option<Int>,
        last_value: Option<Int>
    }
    SurveySummary {
        games: Int, computed: Int, proved: Int, refuted: Int, conjecture: Int, unknown: Int,
        out_of_budget: Int, missing: Int
    }
    TableRow { numbers: &[Int], winner: Winner, nim_value: Option<Int>, genus: Option<&str> }
    Tried { wins: bool, refutation: Option<Move>, draws: bool, played: Move }
    Turn {
        position: Position, result: Option<Winner>, moves: Vec<Move>, moves_complete: bool,
        notes: Vec<String>
    }
    Verdict {
        valid: bool, fault: Option<String>, rules: String, piles: Option<usize>, values: bool,
        claim: Option<String>
    }
}

traits! {
    Advice, Answer, Count, Finding, Genus, Periodicity, Quotient, Summary, SurveySummary, Turn, Verdict
        => [Clone + Debug + Display + Serialize + Send + Sync];
    Basis, Class, Move, Position, Status, Winner => [Clone + Debug + Eq + Serialize];
    CatalogueEntry, Problem, Tried => [Clone + Debug + Serialize];
    Basis, ErrorKind, Format, Limit, Picture, Status, Winner => [Copy + Debug + Eq];
    Budget, PeriodOptions, ProveOptions, Range, Settings, SolveOptions, SurveyOptions
        => [Clone + Debug + Default + Send + Sync];
    Certificate, CountOptions, Drawing, Game, Judge, Progress, TableOptions => [Clone + Debug + Send + Sync];
    Survey, Table => [Debug];
    Period => [Clone + Debug + Display + Eq];
    Error => [Clone + std::error::Error + Send + Sync];
    Game, Int => [FromStr<Err = Error>];
    Position => [Display + Hash + From<String> + From<&'static str> + From<[u64; 3]> + FromIterator<Int>];
    Int => [Clone + Default + Debug + Display + Binary + Hash + Ord + PartialOrd<i64> + Serialize];
    Int => [From<i32> + From<i64> + From<i128> + From<u32> + From<u64> + From<u128> + From<usize>];
    Int, &Int => [Add<Int> + Sub<Int> + Mul<Int> + BitXor<Int> + BitAnd<Int> + Add<i64> + Neg];
    Int => [AddAssign<&'static Int> + SubAssign<&'static Int> + BitXorAssign<&'static Int> + std::iter::Sum];
}

const _: fn(&[u8]) -> String = decode;
const _: fn(&Survey) -> Vec<&str> = |survey| survey.missing().chain(survey.lines()).collect();
const _: [Basis; 3] = [Basis::Theorem, Basis::Proof, Basis::Search];
const _: [Status; 4] = [Status::Proved, Status::Refuted, Status::Conjecture, Status::Unknown];
const _: [Limit; 3] = [Limit::Time, Limit::Memory, Limit::Method];
const _: [ErrorKind; 3] = [ErrorKind::BadInput, ErrorKind::OutOfReach(Limit::Time), ErrorKind::Interrupted];
const _: [Format; 4] = [Format::Text, Format::Csv, Format::Json, Format::BFile];
const _: [Picture; 2] = [Picture::Png, Picture::Svg];
// Users may match on all three, so no fourth can come.
const _: fn(Winner) = |(Winner::First | Winner::Second | Winner::Draw)| ();

/// A user's game with only the methods that are required.
struct Own;

impl Impartial for Own {
    type Part = u8;

    fn name(&self) -> String {
        "take 1".into()
    }

    fn moves(&self, pile: &u8) -> impl Iterator<Item = Vec<u8>> {
        pile.checked_sub(1).map(|left| vec![left]).into_iter()
    }
}

functions! {
    Own {
        size: fn(&Own, &u8) -> Option<usize>;
        canonical: fn(&Own, &u8) -> u8;
        heap_bytes: fn(&Own, &u8) -> usize;
        describe: fn(&Own, &u8, &[u8]) -> Option<String>;
    }
}
