//! Files as editors save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Turns the bytes of a file into text: UTF-8, UTF-16 or Windows-1252, with or without a mark.
///
/// ```
/// assert_eq!(nimwit::decode(b"mis\xe8re"), "misère");
/// assert_eq!(nimwit::decode(b"\xff\xfe3\0 \04\0"), "3 4");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let unmarked = || if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    utf_16(bytes).unwrap_or_else(unmarked).decode(bytes).0.into_owned()
}

/// The kind of UTF-16 that a file begins like, if any.
pub(crate) fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The lines of rules or a condition that say something, without their comments.
pub(crate) fn uncommented_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).flat_map(|line| line.split('#').take(1));
    lines.map(str::trim).filter(|line| !line.is_empty())
}
