//! Laws, proofs and verdicts on certificates, in words.

mod drawing;

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::text::{Page, counted, short};
use crate::answer::{Answer, Class, Finding, Fit, Grounds, Repetition, Statement, Winner};
use crate::certificate::Verdict;
use crate::game::Position;
use crate::text::uncommented_lines;
use crate::wording::{and, tuple};

const WIDTH: usize = 100;
const MOST_VALUES: usize = 100;
const MOST_ALTERNATIVES: usize = 200;
/// A space at which no line breaks.
const GLUE: &str = "\u{a0}";

fn wrapped(text: &str, first: &str, later: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(later);
    textwrap::fill(text, options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// A condition, indented, with a line for each alternative if it is long.
fn set_off(condition: &str) -> String {
    let is_short = condition.len() < WIDTH - 4;
    let alternatives = cut(condition, |depth, rest| !is_short && depth == 0 && rest.starts_with(" or "));
    let later = if alternatives.len() > 1 { "        " } else { "    " };
    let lines = alternatives.iter().take(MOST_ALTERNATIVES).map(|text| filled(text, "    ", later));
    let hidden = alternatives.len().saturating_sub(MOST_ALTERNATIVES);
    lines.chain((hidden > 0).then(|| format!("    or one of {hidden} more, which --json lists"))).join("\n")
}

/// Wraps a condition between its tests where it can, and else inside a list.
fn filled(condition: &str, first: &str, later: &str) -> String {
    let tests =
        cut(condition, |depth, rest| rest.starts_with(" or ") || depth < 2 && rest.starts_with(" and "));
    let glued = |test: &str| test.replace(' ', if test.len() + later.len() < WIDTH { GLUE } else { " " });
    wrapped(&tests.into_iter().map(glued).join(" "), first, later).replace(GLUE, " ")
}

/// `is_cut` sees the depth of brackets at a place, and the text from there on.
fn cut(condition: &str, is_cut: impl Fn(i32, &str) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let cuts = condition.char_indices().filter(|&(at, c)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        is_cut(depth, &condition[at..])
    });
    let ends = itertools::chain!([0], cuts.map(|(at, _)| at), [condition.len()]);
    ends.tuple_windows().map(|(start, end)| condition[start..end].trim_start()).collect()
}

/// Piles side by side get brackets, to stand in a sentence.
fn shown(position: &Position) -> String {
    let text = position.as_str();
    if text.contains(' ') && !text.contains(['(', '[', 'o']) {
        format!("({})", text.replace(' ', ", "))
    } else {
        text.to_owned()
    }
}

/// The first nim-values, with a dash for a pile that is outside the game.
fn listed(values: &[Option<i64>]) -> String {
    values
        .iter()
        .take(MOST_VALUES)
        .map(|value| value.map_or("-".to_owned(), |value| value.to_string()))
        .join(" ")
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Formula(formula) => write!(f, "the player to move loses exactly when {formula}"),
            Statement::Automaton { numerals, states } => write!(
                f,
                "the player to move loses exactly when an automaton of {} accepts the numbers, written in {numerals}",
                counted(states, "state")
            ),
            Statement::Periodic { values, repeats, first, gain } => {
                let each = |Repetition { name, start, period }: &Repetition| {
                    format!("with period {period} from {name} = {start} on")
                };
                let subject = if *values { "nim-values" } else { "outcomes" };
                if let [Repetition { name, start, period }] = &repeats[..]
                    && first.len() == start + period
                    && first[*start..].iter().all(Option::is_none)
                {
                    let verb = if *start > MOST_VALUES { "begin" } else { "are" };
                    return write!(
                        f,
                        "every position has {name} < {start}, and from 0 the nim-values {verb} {}",
                        listed(&first[..*start])
                    );
                }
                write!(f, "the {subject} repeat {}", and(repeats.iter().map(each)))?;
                if *gain != 0 {
                    write!(f, ", growing by {gain} in each period")?;
                }
                let values = listed(first);
                match first.len() {
                    0 => Ok(()),
                    1..=MOST_VALUES => write!(f, "; from 0 to the end of the first period they are {values}"),
                    _ => write!(f, "; from 0 they begin {values}"),
                }
            }
            Statement::ValueFormula(name, formula) => {
                write!(f, "the nim-value is {name} exactly when {formula}")
            }
            Statement::ValueAutomaton { numerals, states } => write!(
                f,
                "an automaton of {} accepts each position together with its nim-value, written in {numerals}",
                counted(states, "state")
            ),
            Statement::MaximumNim(first) => write!(
                f,
                "with f(n) the most that may be taken from n, the nim-value g(n) is f(n) where f(n) > f(n-1), and \
                 g(n - f(n) - 1) elsewhere; from 0 the values begin {}",
                first.iter().join(" ")
            ),
            Statement::Sum(pile) => write!(
                f,
                "the nim-value of several piles is the xor of theirs, and the player to move loses exactly when that is 0. For one pile, {pile}"
            ),
            Statement::False(claim) => {
                write!(f, "it is false that the player to move loses exactly when {claim}")
            }
            Statement::Observed(statement) => write!(f, "observed, not proved: {statement}"),
            Statement::Unknown => write!(f, "no law was found"),
        }
    }
}

impl serde::Serialize for Statement {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Statement {
    /// After `opening`, with any condition on lines of its own.
    fn laid_out(&self, opening: &str) -> String {
        let whole = format!("{opening}{self}");
        match self {
            Statement::Formula(condition) | Statement::ValueFormula(_, condition) => {
                let words = whole.strip_suffix(condition.as_str()).unwrap_or_default().trim_end();
                format!("{}\n{}", wrapped(words, "", ""), set_off(condition))
            }
            _ => wrapped(&(whole + "."), "", ""),
        }
    }
}

/// Why `solve` says what it does. For a sum, the values of the parts follow.
pub(super) fn add_law(page: &mut Page, answer: &Answer, names: &[String], law: &Statement, is_sum: bool) {
    page.lines([law.laid_out(&format!("Proved from the rules, for all {}: ", tuple(names)))]);
    let how = "`nimwit prove` shows the proof.";
    match answer.moves.first() {
        _ if is_sum => {}
        Some(first) => page.say(format!(
            "{} is a losing position. After any reply, move to one again. {how}",
            short(&first.to)
        )),
        None if answer.winner == Winner::Second => {
            page.say(format!(
                "This is a losing position. After any move, the second player can move to one again. {how}"
            ));
        }
        None => page.say(how),
    }
}

impl Finding {
    /// The law in words, on one line.
    pub fn law(&self) -> String {
        self.law.to_string()
    }

    fn first_losing(&self) -> Option<String> {
        let examples = self.examples.iter().map(|position| shown(position).replace(' ', "_")).join(", ");
        (!examples.is_empty())
            .then(|| wrapped(&format!("The first losing positions: {examples}."), "", "").replace('_', " "))
    }

    fn add_law(&self, page: &mut Page) {
        let more = match (&self.law, &self.formula) {
            (Statement::Formula(_), _) if !self.families.is_empty() => {
                Some(wrapped(&format!("that is {}.", and(&self.families)), "", ""))
            }
            (Statement::Formula(_), _) | (_, None) => self.first_losing(),
            (_, Some(formula)) => {
                Some(format!("The player to move loses exactly when\n{}", set_off(formula)))
            }
        };
        let is_automaton = matches!(self.law, Statement::Automaton { .. } | Statement::ValueAutomaton { .. });
        let hint = is_automaton.then(|| {
            "No formula was found. To see the automaton, add --draw law.svg or --draw law.dot.".to_owned()
        });
        page.lines(itertools::chain!([self.law.laid_out("Proved for all positions: ")], more, hint));
    }

    fn add_induction(&self, page: &mut Page, rank: &[String], test: &Fit, values: bool, is_normal: bool) {
        let order = if rank.len() > 1 { " in dictionary order" } else { "" };
        let ends =
            format!("Play always ends: every move lowers {}{order}, which is never negative.", tuple(rank));
        let (second, third) = match test {
            Fit::MaximumNim => (
                "A move takes any number from 1 to f(n), and f rises by 0 or 1 at each step.",
                "So the values of n - f(n) to n are 0 to f(n) in some order, and g(n) is the one that is missing.",
            ),
            _ if values => (
                "No move keeps the value that the law gives.",
                "Every smaller value can be reached in one move.",
            ),
            _ => (
                match is_normal {
                    true => "No move leads from one of these positions to another.",
                    false => {
                        "No move leads from one of these positions to another, and none is an end at which the player to move has won."
                    }
                },
                "From every other position a move leads to one of them, unless the game is over and the player to move has won.",
            ),
        };
        let points = (1..)
            .zip([ends.as_str(), second, third])
            .map(|(number, text)| wrapped(text, &format!("  {number}. "), "     "));
        let reply = |class: &Class| {
            class
                .reply
                .as_ref()
                .map_or("the game is over".to_owned(), |reply| format!("move to {}", tuple(reply)))
        };
        let widest = self.classes.iter().map(|class| reply(class).chars().count()).max().unwrap_or(0);
        let classes = self.classes.iter().map(|class| {
            let opening = format!("       {:widest$}   if ", reply(class));
            filled(&class.condition, &opening, &" ".repeat(opening.chars().count()))
        });
        page.lines(itertools::chain!(["Why it is a proof:".to_owned()], points, classes));
        let moral = if values {
            ""
        } else {
            "So whoever moves to one of them can do so again after any reply, until the end. "
        };
        let method = match test {
            Fit::Automata { numerals, states } => format!(
                "Each point was decided for all numbers at once, with an automaton of {} that reads them in {numerals}.",
                counted(states, "state")
            ),
            Fit::Window(sizes) => {
                let bounds = self.names.iter().zip(sizes).map(|(name, size)| format!("{name} < {size}")).collect_vec();
                format!("Points 2 and 3 were checked for {}; beyond that both the law and the moves repeat.", and(&bounds))
            }
            Fit::MaximumNim => "Points 1 and 2 were decided for all numbers at once, with automata; point 3 follows by induction.".to_owned(),
        };
        page.say(format!("{moral}{method}"));
    }

    fn add_refutation(&self, page: &mut Page, winner: Winner, is_finished: bool) {
        let (truth, player) = match winner {
            Winner::First => ("loses there, but that player wins", "first"),
            Winner::Second => ("does not lose there, but that player does", "second"),
            Winner::Draw => ("loses there, but best play goes on for ever", ""),
        };
        let start = self.counterexample.iter().map(shown).join("");
        page.lines([
            match self.smallest {
                Some(true) => format!("Refuted. The smallest counterexample is {start}."),
                _ => format!(
                    "Refuted. A counterexample is {start}; whether there is a smaller one is out of reach."
                ),
            },
            format!("The claim says that the player to move {truth}."),
        ]);
        if self.line.is_empty() {
            return if is_finished {
                page.say("No move is possible, so the ending decides.")
            };
        }
        let opening = if winner == Winner::Second {
            "Every first move has an answer. For instance:"
        } else {
            "For instance:"
        };
        let moves = self.line.iter().zip(["first", "second"].iter().cycle());
        let moves = moves
            .map(|(position, player)| format!("  the {player} player moves to {}", short(shown(position))));
        let end = if is_finished {
            format!("No move is left, and the {player} player has won.")
        } else {
            format!("The {player} player goes on like this and wins.")
        };
        page.lines(itertools::chain!([opening.to_owned()], moves, [end]));
    }

    fn add_unproved(&self, page: &mut Page, why: &str, help: Option<&str>) {
        let reach = self
            .checked_to
            .as_ref()
            .map(|largest| format!("Every position with numbers up to {largest} was worked out."));
        let pattern = match &self.law {
            Statement::Observed(statement) => {
                Some(statement.laid_out("Conjecture, only observed on those positions: "))
            }
            _ => None,
        };
        let why = wrapped(
            &format!("Not proved: {why}{}.", help.map_or_else(String::new, |help| format!("; {help}"))),
            "",
            "",
        );
        page.lines(itertools::chain!([why], reach, pattern, self.first_losing()));
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut page = Page::default();
        let numbers = (self.names.len() > 1).then(|| format!("Position: {}", tuple(&self.names)));
        page.lines([format!("Rules: {}", short(&self.rules))].into_iter().chain(numbers));
        match &self.grounds {
            Grounds::Counterexample { winner, is_finished } => {
                self.add_refutation(&mut page, *winner, *is_finished)
            }
            Grounds::Unproved { why, help, .. } => self.add_unproved(&mut page, why, help.as_deref()),
            Grounds::Induction { rank, test, values, is_normal } => {
                self.add_law(&mut page);
                self.add_induction(&mut page, rank, test, *values, *is_normal);
            }
            Grounds::GuySmith(piles) => {
                self.add_law(&mut page);
                page.say(format!(
                    "Why it is a proof: the nim-values of the first {piles} piles repeat for so long that every move from a \
                     larger pile matches a move from the pile one period smaller (the theorem of Guy and Smith)."
                ));
            }
            Grounds::Bachet { period, values } => {
                self.add_law(&mut page);
                let (period, fit) = (
                    short(period),
                    match values {
                        true => "reach every lower value of the formula, and not the pile's own",
                        false => {
                            "include one of these piles just when the pile itself is none; where no move is left, the law is the ending itself"
                        }
                    },
                );
                page.say(format!(
                    "Why it is a proof: play ends, and the least and the most that may be taken add up to {period}. So \
                     the options of a pile have every remainder by {period} but those nearer to its own than the \
                     least amount, or else go down to 0. They therefore {fit} (Bachet's game)."
                ));
            }
            Grounds::Finite => {
                self.add_law(&mut page);
                page.say(
                    "Why it is a proof: the game has finitely many positions, and every one was worked out.",
                );
            }
        }
        page.fmt(f)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // The file may come from anyone, so its text must not be able to steer a terminal.
        let plain = |text: &str| text.replace(char::is_control, " ");
        if let Some(fault) = &self.fault {
            return write!(f, "Invalid: {}.", plain(fault));
        }
        // On one line, a comment would seem to hide what follows it.
        let uncommented = |text: &str, gap: &str| uncommented_lines(text).map(plain).join(gap);
        let piles = self.piles.map_or_else(String::new, |piles| format!(", on {}", counted(piles, "pile")));
        let subject = if self.values { "nim-values" } else { "outcomes" };
        write!(f, "Valid. For these rules{piles}\n    {}\n", uncommented(&self.rules, "\n    "))?;
        write!(f, "play always ends, and the certificate's law gives the {subject} of all positions.")?;
        self.claim.iter().try_for_each(|claim| {
            write!(f, "\nThe player to move loses exactly when\n{}", set_off(&uncommented(claim, " ")))
        })
    }
}
