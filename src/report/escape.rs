//! Keeping a user's words as text in markup and in commands.

use std::fmt::{self, Write};

/// Displays as HTML or SVG text, fit for an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\'' => out.write_str("&#39;"),
            '\t' | '\n' | '\r' => out.write_char(character),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(character),
        })
    }
}

/// A line that gives a POSIX shell exactly these arguments.
pub fn shell_command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./,=:+".contains(character);
    let quote = |argument: &str| {
        if !argument.is_empty() && argument.chars().all(is_plain) {
            argument.to_owned()
        } else if argument.contains('\'') && !argument.contains(['"', '$', '`', '\\', '!']) {
            format!("\"{argument}\"")
        } else {
            format!("'{}'", argument.replace('\'', r"'\''"))
        }
    };
    let quoted: Vec<_> = arguments.into_iter().map(|it| quote(it.as_ref())).collect();
    quoted.join(" ")
}
