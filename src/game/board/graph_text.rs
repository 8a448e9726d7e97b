//! Graphs as text: edges such as `0-1 1-2`, an edge list with one edge on each line, graph6 or DOT.

use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::graph::Vertex;
use super::{Graph, dot};
use crate::budget::{Meter, Reservation};
use crate::error::{Error, Limit, Result, Span};

/// The most edges and lone vertices in one graph. It keeps every count within 32 bits.
const MAX_ITEMS: usize = 1 << 24;

/// The memory that an edge costs while its graph is read and split.
const BYTES_PER_ITEM: usize = 48;

/// What a name that is not a numeral costs.
const BYTES_PER_WORD: usize = 80;

/// A numeral below this is its own [`Vertex`]. Other names are numbered from here.
const FIRST_WORD: Vertex = 1 << 30;

const HELP: &str = "write edges as `0-1 1-2`, or give `@FILE` with one edge on each line, graph6 or DOT";

/// The names of vertices, shared by all the positions of a game so that those can be compared.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Arc<Mutex<IndexSet<Box<str>>>>);

/// A graph as it was written.
#[derive(Default)]
pub(super) struct Drawn {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<[Vertex; 2]>,
    /// Whether the format says that the edges have no direction.
    pub is_undirected: bool,
}

/// Collects a graph within the budget.
pub(super) struct Builder<'a> {
    names: &'a Names,
    meter: &'a mut Meter,
    memory: Reservation,
    pub drawn: Drawn,
}

impl Names {
    fn words(&self) -> MutexGuard<'_, IndexSet<Box<str>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn vertex(&self, name: &str) -> Result<Vertex> {
        if let Some(number) = numeral(name).or_else(|| numeral(&name.nfkc().collect::<String>())) {
            return Ok(number);
        }
        let mut words = self.words();
        let index = words.get_index_of(name).unwrap_or_else(|| words.insert_full(name.into()).0);
        Vertex::try_from(index + FIRST_WORD as usize).map_err(|_| too_large())
    }

    /// A vertex as [`Names::read`] accepts it.
    pub fn name(&self, vertex: Vertex) -> String {
        let Some(index) = vertex.checked_sub(FIRST_WORD) else { return vertex.to_string() };
        let word = &self.words()[index as usize];
        if !word.is_empty() && word.chars().all(is_name) && !dot::opens(word) {
            return word.to_string();
        }
        let escaped = word.chars().map(|c| match c {
            '"' | '\\' => format!("\\{c}"),
            _ if c.is_control() => c.escape_unicode().to_string(),
            _ => c.into(),
        });
        format!("\"{}\"", escaped.format(""))
    }

    pub fn edge_name(&self, [from, to]: [Vertex; 2]) -> String {
        format!("{}-{}", self.name(from), self.name(to))
    }

    /// Reads the graph that starts at byte `start` of the text, in whichever format it has.
    pub fn read(
        &self,
        text: &str,
        start: usize,
        notes: &mut Vec<String>,
        meter: &mut Meter,
    ) -> Result<Drawn> {
        // DOT is read from a copy with four bytes to a character.
        let _text =
            meter.budget().reserve(text.len() as u64 * if dot::opens(&text[start..]) { 5 } else { 1 })?;
        let memory = meter.budget().reserve(0)?;
        let mut builder = Builder { names: self, meter, memory, drawn: Drawn::default() };
        let body = text[start..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let start = text.len() - body.len();
        let result = if body.is_empty() {
            Err(fault("the graph is missing", start..start))
        } else if dot::opens(body) {
            dot::read(text, start, &mut builder)
        } else if body.starts_with(">>graph6<<") || is_graph6(body) {
            builder.graph6(body.trim_end(), start)
        } else if is_like_a_name(body.trim_end()) {
            Err(Error::bad_input("this would be one lone vertex: graphs are not known by name or size")
                .at(&(start..text.len()))
                .with_help(format!("{HELP}; a lone vertex goes in brackets, as in `[5]`")))
        } else {
            builder.edge_list(text, start, notes)
        };
        result.map(|()| builder.drawn).map_err(|error| error.in_text("the position", text))
    }

    pub fn write(&self, graph: &Graph) -> String {
        let mut is_alone = vec![true; graph.vertices.len()];
        graph.ends().flatten().for_each(|place| is_alone[place] = false);
        let mut text = String::new();
        for &[from, to] in &graph.edges {
            // Numerals skip `name`, which would allocate twice for each of a million edges.
            let _ = match from.max(to) < FIRST_WORD {
                true => write!(text, "{from}-{to} "),
                false => write!(text, "{} ", self.edge_name([from, to])),
            };
        }
        let mut alone = graph.vertices.iter().zip(is_alone).filter(|(_, is)| *is).map(|(&v, _)| self.name(v));
        text += &alone.join(" ");
        text.truncate(text.trim_end().len());
        // Without the brackets, two lone vertices would read as a line of an edge list.
        if graph.edges.is_empty() { format!("[{text}]") } else { text }
    }
}

/// The vertex that a numeral is, also as a spreadsheet writes it: `7.0`.
fn numeral(name: &str) -> Option<Vertex> {
    let name = name.trim_end_matches('0').strip_suffix('.').filter(|_| name.ends_with('0')).unwrap_or(name);
    let is_plain = name.bytes().all(|byte| byte.is_ascii_digit()) && (name == "0" || !name.starts_with('0'));
    name.parse().ok().filter(|&number| is_plain && number < FIRST_WORD)
}

fn fault(message: impl Into<String>, span: Span) -> Error {
    Error::bad_input(message).at(&span).with_help(HELP)
}

fn too_large() -> Error {
    Error::out_of_reach(
        Limit::Method,
        format!("the limit for one graph is {MAX_ITEMS} edges and lone vertices"),
    )
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// Whether a whole graph is written like `C5`, `3x3` or `10`.
fn is_like_a_name(text: &str) -> bool {
    text.chars().all(is_name) && !["0", "1"].contains(&text)
}

/// Whether the first line is one word of the letters that graph6 uses, and no list in brackets.
fn is_graph6(text: &str) -> bool {
    let line = text.lines().next().unwrap_or("").trim_end();
    if !line.bytes().all(|byte| (63..127).contains(&byte)) {
        return false;
    }
    let is_list =
        line.starts_with('[') && line.ends_with(']') && line.len() != graph6_length(line.as_bytes());
    let has_edges = text.contains(['-', ' ']) && text.trim_end() != line;
    !is_list && !has_edges
}

/// How long a graph6 code that starts like this one must be.
fn graph6_length(code: &[u8]) -> usize {
    let (head, digits) = if code.starts_with(b"~") { (4, code.get(1..4)) } else { (1, code.get(..1)) };
    let order = digits.unwrap_or(&[]).iter().fold(0, |order, digit| 64 * order + usize::from(digit - 63));
    head + (order * order.saturating_sub(1) / 2).div_ceil(6)
}

/// What an edge list is made of.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    Vertex(Vertex),
    Dash,
    Bracket,
    /// A comma or a semicolon, which parts the ends of an edge or follows a whole edge.
    Separator,
    LineEnd,
}

impl Builder<'_> {
    pub fn vertex(&self, name: &str) -> Result<Vertex> {
        self.names.vertex(name)
    }

    fn make_room(&mut self) -> Result<()> {
        let items = self.drawn.edges.len() + self.drawn.vertices.len();
        if items >= MAX_ITEMS {
            return Err(too_large());
        }
        self.memory.cover(items * BYTES_PER_ITEM + self.names.words().len() * BYTES_PER_WORD)?;
        self.meter.tick(1)
    }

    pub fn add_vertex(&mut self, vertex: Vertex) -> Result<()> {
        self.make_room().map(|()| self.drawn.vertices.push(vertex))
    }

    pub fn add_edge(&mut self, edge: [Vertex; 2]) -> Result<()> {
        self.make_room().map(|()| self.drawn.edges.push(edge))
    }

    fn graph6(&mut self, text: &str, start: usize) -> Result<()> {
        let code = text.trim_start_matches(">>graph6<<");
        let start = start + text.len() - code.len();
        // The decoder trusts its input, so all that could be wrong is looked for here.
        if let Some((at, c)) = code.char_indices().find(|(_, c)| !('?'..='~').contains(c)) {
            let cause = if c.is_whitespace() { "there is more than one graph" } else { "this is not graph6" };
            return Err(fault(cause, start + at..start + at + c.len_utf8()));
        }
        let length = graph6_length(code.as_bytes());
        if code.len() != length {
            let message = format!(
                "graphs are not known by name, and as graph6 this needs {length} characters, not {}",
                code.len()
            );
            return Err(fault(message, start..start + code.len()));
        }
        let _decoding = self.meter.budget().reserve(80 * length as u64)?;
        let (order, edges) = petgraph::graph6::from_graph6_representation::<Vertex>(code.into());
        self.drawn.is_undirected = true;
        (0..).take(order).try_for_each(|vertex| self.add_vertex(vertex))?;
        edges.into_iter().try_for_each(|edge| self.add_edge(edge.into()))
    }

    /// The word at the start of the text and its length; no word for a gap or a comment.
    fn word(&self, rest: &str, at: usize) -> Result<(Option<Word>, usize)> {
        let until = |end: fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
        let Some(c) = rest.chars().next() else { return Ok((Some(Word::LineEnd), 1)) };
        Ok(match c {
            _ if is_name(c) => {
                let length = until(|c| !is_name(c));
                (Some(Word::Vertex(self.vertex(&rest[..length])?)), length)
            }
            '\n' | '\r' => (Some(Word::LineEnd), 1),
            ',' | ';' => (Some(Word::Separator), 1),
            '-' if rest[1..].starts_with(['-', '>']) => (Some(Word::Dash), 2),
            '-' | '–' | '−' | '→' => (Some(Word::Dash), c.len_utf8()),
            '[' | ']' => (Some(Word::Bracket), 1),
            '#' | '%' => (None, until(|c| c == '\n' || c == '\r')),
            // NetworkX ends each line with the edge's attributes, which are most often none.
            '{' if rest.starts_with("{}") || rest.starts_with("{'") => {
                (None, until(|c| c == '\n' || c == '\r'))
            }
            '"' => {
                let (name, length) =
                    unquoted(rest).ok_or_else(|| fault("this quote is never closed", at..at + 1))?;
                (Some(Word::Vertex(self.vertex(&name)?)), length)
            }
            _ if c.is_whitespace() => (None, c.len_utf8()),
            _ => {
                return Err(fault(
                    format!("`{}` has no meaning in a graph", c.escape_debug()),
                    at..at + c.len_utf8(),
                ));
            }
        })
    }

    /// Hands each word to `take`, until that returns false. The last is a line end.
    fn scan(
        &mut self,
        text: &str,
        mut at: usize,
        mut take: impl FnMut(&mut Self, Word, Span) -> Result<bool>,
    ) -> Result<bool> {
        while at <= text.len() {
            self.meter.tick(1)?;
            let (word, length) = self.word(&text[at..], at)?;
            if let Some(word) = word
                && !take(self, word, at..text.len().min(at + length))?
            {
                return Ok(false);
            }
            at += length;
        }
        Ok(true)
    }

    fn edge_list(&mut self, text: &str, start: usize, notes: &mut Vec<String>) -> Result<()> {
        if !self.scan(text, start, |_, word, _| Ok(word != Word::Dash && word != Word::Bracket))? {
            return self.dashed_edges(text, start);
        }
        let (mut ends, mut is_row) = (Vec::new(), false);
        self.scan(text, start, |builder, word, span| {
            match (word, ends.as_slice()) {
                (Word::Vertex(_), [_, _]) => {
                    return Err(fault("an edge has two ends, and this is a third", span));
                }
                (Word::Vertex(vertex), _) => ends.push(vertex),
                (Word::Separator, [] | [_]) => is_row = true,
                // In a row of cells, a third one must still be seen.
                (Word::Separator, _) if is_row => {}
                (_, [_]) if is_row => return Err(fault("this edge has only one end", span)),
                _ => {
                    match ends[..] {
                        [from, to] => builder.add_edge([from, to])?,
                        [vertex] => builder.add_vertex(vertex)?,
                        _ => {}
                    }
                    ends.clear();
                    is_row = false;
                }
            }
            Ok(true)
        })?;
        if let [first, rest @ ..] = self.drawn.edges.as_slice()
            && self.is_header(*first, rest.as_flattened())
        {
            let [from, to] = first.map(|end| self.names.name(end));
            notes.push(format!("`{from} {to}` is read as a header; if it is an edge, move it to the end"));
            self.drawn.edges.remove(0);
        }
        if let [[order, size], rest @ ..] = self.drawn.edges.as_slice()
            && *size as usize == rest.len()
            && rest.len() > 1
            && rest.as_flattened().iter().all(|end| end <= order)
        {
            notes.push(format!(
                "`{order} {size}` is read as an edge; remove it if it counts the vertices and edges"
            ));
        }
        Ok(())
    }

    /// Whether the first line names two columns: words above nothing but numerals, or the usual words.
    fn is_header(&self, first: [Vertex; 2], others: &[Vertex]) -> bool {
        let words = first.map(|end| self.names.name(end).to_lowercase()).join(" ");
        let is_usual = ["source target", "from to", "src dst"].contains(&&*words);
        first.iter().all(|end| *end >= FIRST_WORD && !others.contains(end))
            && !others.is_empty()
            && (is_usual || others.iter().all(|&end| end < FIRST_WORD))
    }

    /// Reads paths such as `0-1` or `0-1-2`, and lone vertices.
    fn dashed_edges(&mut self, text: &str, start: usize) -> Result<()> {
        let (mut before, mut last, mut is_alone) = (Word::LineEnd, 0, false);
        self.scan(text, start, |builder, word, span| {
            match (before, word) {
                (Word::Dash, Word::Vertex(to)) => builder.add_edge([last, to])?,
                (Word::Vertex(_), Word::Dash) => {}
                (Word::Dash, _) | (_, Word::Dash) => {
                    return Err(fault("an edge needs a vertex at each end", span));
                }
                _ if is_alone => builder.add_vertex(last)?,
                _ => {}
            }
            is_alone = matches!(word, Word::Vertex(_)) && before != Word::Dash;
            if let Word::Vertex(vertex) = word {
                last = vertex;
            }
            before = word;
            Ok(true)
        })
        .map(drop)
    }
}

/// The name in the quotes that open the text, and how many bytes they span.
fn unquoted(text: &str) -> Option<(String, usize)> {
    let (mut name, mut rest) = (String::new(), text[1..].chars());
    loop {
        match rest.next()? {
            '"' => return Some((name, text.len() - rest.as_str().len())),
            '\\' if rest.as_str().starts_with("u{") => {
                let (digits, after) = rest.as_str()[2..].split_once('}')?;
                name.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?);
                rest = after.chars();
            }
            '\\' => name.push(rest.next()?),
            c => name.push(c),
        }
    }
}
