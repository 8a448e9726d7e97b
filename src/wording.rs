//! Lists in sentences, for moves and explanations alike.

use std::fmt::Display;

use itertools::Itertools;

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn and(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter().map(|item| item.to_string()).collect_vec();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// One number by itself, and several in brackets.
pub(crate) fn tuple(numbers: &[impl Display]) -> String {
    if let [only] = numbers { only.to_string() } else { format!("({})", numbers.iter().join(", ")) }
}

/// `1 pile`, or `3 piles`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
