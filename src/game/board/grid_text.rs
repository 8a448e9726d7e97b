//! Boards and coins as text: `4x9`, `##./###`, `HTTH`, `3x4 + 2 of 2x5`.

use itertools::Itertools;

use super::{Cell, Grid, write_sum};
use crate::error::{Error, Limit, Result, Span};
use crate::game::{Sum, lone_part};
use crate::int::Int;

/// The most cells in one position. Every move is written out cell by cell.
const MAX_CELLS: usize = 1 << 22;
/// A smaller grid counts as so many cells, since it takes no less memory.
const LEAST_CELLS: usize = 8;

/// The most rows that are drawn, and half the most characters across.
const MAX_DRAWN: usize = 45;

/// How a kind of grid is written.
pub(super) struct Notation {
    pub noun: &'static str,
    /// The letters for a set cell and for a clear one. The first of each is the one written.
    pub set: &'static str,
    pub clear: &'static str,
    /// Whether `4x9` stands for a full rectangle.
    pub has_sizes: bool,
    pub help: &'static str,
}

pub(super) const BOARD: Notation = Notation {
    noun: "board",
    set: "#",
    clear: ".",
    has_sizes: true,
    help: "write rows x columns, as in `4x9`, or rows of `#` (a free cell) and `.` joined by `/`, as in `###/#.#`",
};

/// Says what is wrong with a grid for one game, with a fix.
pub(super) type Check<'a> = &'a dyn Fn(&Grid) -> Result<()>;

struct Reader<'a> {
    notation: &'a Notation,
    text: &'a str,
    at: usize,
    /// How many more cells the position may have.
    room: usize,
}

impl Notation {
    /// Reads grids side by side. A line end joins rows as `/` does, and an empty line parts grids.
    pub fn read(&self, text: &str, notes: &mut Vec<String>, check: Check) -> Result<Sum<Grid>> {
        let closed = self.closed_up(text);
        notes.extend(
            closed
                .is_some()
                .then(|| format!("cells that stand apart are read as one row; join {}s by `+`", self.noun)),
        );
        let text = closed.as_deref().unwrap_or(text);
        let mut reader = Reader { notation: self, text, at: 0, room: MAX_CELLS };
        reader.sum(notes, check).map_err(|error| error.in_text("the position", text))
    }

    /// Nobody means `H T H` as three games of one coin, so where every cell stands apart, gaps part nothing.
    fn closed_up(&self, text: &str) -> Option<String> {
        let is_cell = |c| self.set.contains(c) || self.clear.contains(c);
        let is_gap = |c| " \t,\u{a0}".contains(c);
        let is_spaced = text.chars().all(|c| is_cell(c) || is_gap(c) || "/\r\n\u{feff}".contains(c))
            && !text.chars().tuple_windows().any(|(a, b)| is_cell(a) && is_cell(b));
        let widths = || {
            text.split(['/', '\r', '\n']).map(|row| row.matches(is_cell).count()).filter(|&width| width > 0)
        };
        // `#/# #/#` is two columns side by side.
        let are_rows = !text.contains('/') || widths().all_equal();
        (is_spaced && are_rows && widths().any(|width| width > 1)).then(|| text.replace(is_gap, ""))
    }

    pub fn write(&self, position: &[(Grid, Int)]) -> String {
        write_sum(position, |grid| self.write_grid(grid))
    }

    fn write_grid(&self, grid: &Grid) -> String {
        if self.has_sizes && grid.is_full() {
            return format!("{}x{}", grid.rows(), grid.columns());
        }
        let letter = |cell| if grid.has(cell) { &self.set[..1] } else { &self.clear[..1] };
        let row = |row| (0..grid.columns()).map(|column| letter((row, column))).collect::<String>();
        (0..grid.rows()).map(row).join("/")
    }

    /// The grid with a mark on each cell that a move changes, under the numbers of its columns.
    pub fn draw(&self, from: &Grid, to: &Grid, mark: &str, meaning: &str) -> Option<Vec<String>> {
        let width = from.columns().to_string().len();
        if from.rows() > MAX_DRAWN || from.columns() * (width + 1) > 2 * MAX_DRAWN {
            return None;
        }
        let letter = |cell| match (from.has(cell), to.has(cell)) {
            (true, true) => &self.set[..1],
            (false, false) => &self.clear[..1],
            _ => mark,
        };
        let line = |label: String, cell: &dyn Fn(usize) -> String| {
            format!(
                "{label:>2}  {}",
                (0..from.columns()).map(|column| format!("{:>width$}", cell(column))).join(" ")
            )
        };
        let rows =
            (0..from.rows()).map(|row| line((row + 1).to_string(), &|column| letter((row, column)).into()));
        let header = line(String::new(), &|column| (column + 1).to_string());
        Some(itertools::chain([format!("{header}     {mark} {meaning}")], rows).collect())
    }

    /// How a position is understood; `lone` words a single grid.
    pub fn summarise(&self, position: &[(Grid, Int)], lone: impl Fn(&Grid) -> String) -> String {
        let parts: Int = position.iter().map(|(_, copies)| copies).sum();
        let several = || format!("{parts} {}s side by side; a move changes one", self.noun);
        lone_part(position).map_or_else(several, lone)
    }
}

/// A cell in words, counted from 1.
pub(super) fn cell_name((row, column): Cell) -> String {
    format!("row {}, column {}", row + 1, column + 1)
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Takes one of the words if it comes next, and the spaces around it.
    fn take_word(&mut self, words: &[&str]) -> bool {
        let rest = words.iter().find_map(|word| self.rest().trim_start().strip_prefix(word));
        rest.inspect(|rest| self.at = self.text.len() - rest.trim_start().len()).is_some()
    }

    fn fault(&self, message: impl Into<String>, span: Span) -> Error {
        Error::bad_input(message).at(&span).with_help(self.notation.help)
    }

    fn unexpected(&self) -> Error {
        let noun = self.notation.noun;
        match self.rest().chars().next() {
            Some(c) => {
                let message = format!("`{}` has no meaning here in a {noun}", c.escape_debug());
                self.fault(message, self.at..self.at + c.len_utf8())
            }
            None => self.fault(format!("the {noun} is missing or unfinished"), self.at..self.at),
        }
    }

    fn sum(&mut self, notes: &mut Vec<String>, check: Check) -> Result<Sum<Grid>> {
        let mut sum = Vec::new();
        if self.text.trim() == "[]" {
            return Ok(sum);
        }
        let is_gap = |c: char| c.is_whitespace() || "+,;\u{feff}".contains(c);
        self.take_while(is_gap);
        loop {
            let copies = self.copies()?;
            let start = self.at;
            let is_size = self.notation.has_sizes && self.rest().starts_with(|c: char| c.is_ascii_digit());
            let grid = if is_size { self.rectangle()? } else { self.rows(notes)? };
            check(&grid).map_err(|error| error.at(&(start..self.at)))?;
            if !copies.is_zero() {
                sum.push((grid, copies));
            }
            match (self.take_while(is_gap), self.rest()) {
                (_, "") => return Ok(sum),
                ("", _) => return Err(self.unexpected()),
                _ => {}
            }
        }
    }

    fn copies(&mut self) -> Result<Int> {
        let start = self.at;
        let digits = self.take_while(|c| c.is_ascii_digit());
        if !digits.is_empty() && self.take_word(&["of"]) {
            // Its digits are written out with every move, as cells are.
            self.claim(1, digits.len(), start)?;
            return digits.parse();
        }
        self.at = start;
        Ok(Int::ONE)
    }

    fn rectangle(&mut self) -> Result<Grid> {
        let start = self.at;
        let rows = self.take_while(|c| c.is_ascii_digit());
        let has_cross = self.take_word(&["x", "X", "×", "*", "by"]);
        let columns = self.take_while(|c| c.is_ascii_digit());
        if !has_cross || columns.is_empty() {
            return Err(self.fault("a size needs both rows and columns", start..self.at));
        }
        let [rows, columns] = [rows, columns].map(|digits| digits.parse().unwrap_or(usize::MAX));
        if rows == 0 || columns == 0 {
            return Err(self.fault("a board needs at least one row and one column", start..self.at));
        }
        self.claim(rows, columns, start)?;
        Ok(Grid::full(rows, columns))
    }

    fn rows(&mut self, notes: &mut Vec<String>) -> Result<Grid> {
        let Notation { set, clear, .. } = self.notation;
        let is_cell = |c| set.contains(c) || clear.contains(c);
        let (start, mut rows) = (self.at, Vec::new());
        loop {
            rows.push(self.take_while(is_cell));
            if rows.last() == Some(&"") {
                return Err(self.unexpected());
            }
            let rest = self.rest().trim_start_matches([' ', '\t']);
            let next_line = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r']));
            match next_line.map(|line| line.trim_start_matches([' ', '\t'])) {
                Some(line) if line.starts_with(is_cell) => self.at = self.text.len() - line.len(),
                _ if self.take_word(&["/"]) => {}
                _ => break,
            }
        }
        let columns = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        self.claim(rows.len(), columns, start)?;
        let note = format!("the rows differ in length; short ones are filled with `{}`", &clear[..1]);
        if rows.iter().any(|row| row.len() < columns) && !notes.contains(&note) {
            notes.push(note);
        }
        let cells = rows.iter().enumerate().flat_map(|(row, letters)| {
            letters.chars().positions(|c| set.contains(c)).map(move |column| (row, column))
        });
        Ok(Grid::new(rows.len(), columns, cells))
    }

    fn claim(&mut self, rows: usize, columns: usize, start: usize) -> Result<()> {
        self.room = self.room.checked_sub(rows.saturating_mul(columns).max(LEAST_CELLS)).ok_or_else(|| {
            let message = format!("the limit for one position is {MAX_CELLS} cells, such as 2048x2048, and a small board counts as {LEAST_CELLS}");
            Error::out_of_reach(Limit::Method, message).at(&(start..self.at))
        })?;
        Ok(())
    }
}
