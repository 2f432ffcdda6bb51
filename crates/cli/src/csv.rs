//! Escapes the fields of CSV output.

use std::borrow::Cow;

use wayline_formats::parse_plain_number;

/// Appends `field`, escaped so that a spreadsheet reads it as text or a number, never as a formula.
pub fn push_field(out: &mut Vec<u8>, field: &[u8]) {
    let field = &*replace_controls(field);
    let is_formula = matches!(field.first(), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
        && !parse_plain_number(field).is_some_and(|(_, number)| number.is_finite());
    // A spreadsheet may be configured to use any of these bytes as a separator.
    let quote = field.iter().any(|byte| b",;\t\"\r\n".contains(byte)).then_some(b'"');
    out.extend(quote.into_iter().chain(is_formula.then_some(b'\'')));
    for part in field.split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(part);
        out.extend(part.last().filter(|&&byte| byte == b'"'));
    }
    out.extend(quote);
}

/// Replaces each control character with a space, except tabs and line endings. `field` may be in
/// any encoding, and its other bytes are kept.
fn replace_controls(field: &[u8]) -> Cow<'_, [u8]> {
    // 0xc2 starts each C1 control in UTF-8.
    if !field.iter().any(|&byte| byte.is_ascii_control() || byte == 0xc2) {
        return field.into();
    }
    let mut replaced = Vec::new();
    for chunk in field.utf8_chunks() {
        for (index, line) in chunk.valid().split("\r\n").enumerate() {
            let line = line.replace(
                |character: char| character.is_control() && !matches!(character, '\t' | '\n'),
                " ",
            );
            replaced.extend(if index > 0 { &b"\r\n"[..] } else { b"" });
            replaced.extend(line.bytes());
        }
        replaced.extend(chunk.invalid());
    }
    replaced.into()
}

/// Returns `text` escaped as by [`push_field`].
pub fn escape_field(text: &str) -> String {
    let mut field = Vec::new();
    push_field(&mut field, text.as_bytes());
    String::from_utf8(field).expect("only whole characters were replaced")
}
