//! Just enough of WGSL's lexical grammar to find words and punctuation. naga keeps its lexer private.

use std::ops::Range;

/// A word (identifier, keyword or digits), a string, or one punctuation character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }
}

/// The tokens of `source`, without blanks and comments.
pub(super) fn tokens(source: &str) -> Tokens<'_> {
    Tokens { source, at: 0 }
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.source.as_bytes();
        let run = |from: usize, class: u8| {
            let within = |byte: &&u8| CLASSES[usize::from(**byte)] == class;
            from + bytes[from..].iter().take_while(within).count()
        };
        loop {
            let start = run(self.at, BLANK);
            let mut end = run(start, WORD);
            let mut is_token = true;
            match bytes[end..] {
                [] if start == end => return None,
                [0x80..=0xff, ..] => {
                    let rest = &self.source[end..];
                    end += rest.find(|c| !in_word(c)).unwrap_or(rest.len());
                    if end == start {
                        (end, is_token) = (self.source.ceil_char_boundary(end + 1), false);
                    }
                }
                _ if end > start => {}
                [b'/', b'/', ..] => {
                    let rest = &self.source[end..];
                    (end, is_token) = (end + rest.find(ends_line).unwrap_or(rest.len()), false);
                }
                [b'/', b'*', ..] => {
                    (end, is_token) = (end + block_comment_length(&bytes[end..]), false)
                }
                [b'"', ..] => end += string_length(&bytes[end..]),
                _ => end += 1,
            }
            self.at = end;
            if is_token {
                let text = &self.source[start..end];
                return Some(Token { text, start });
            }
        }
    }
}

const BLANK: u8 = 1;
const WORD: u8 = 2;

/// The class of each ASCII character.
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0_u8);
    while byte < 0x80 {
        classes[byte as usize] = match byte {
            b' ' | b'\t'..=b'\r' => BLANK,
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => WORD,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn in_word(c: char) -> bool {
    if c.is_ascii() {
        CLASSES[c as usize] == WORD
    } else {
        !ends_line(c) && !matches!(c, '\u{200e}' | '\u{200f}')
    }
}

/// Strings are naga's own, for `debugPrintf`.
fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

/// Block comments nest.
fn block_comment_length(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (1_usize, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A module-scope directive or declaration.
#[derive(Clone, Debug)]
pub(super) struct Item<'a> {
    /// Where its attributes begin.
    pub start: usize,
    /// `fn`, `var`, `enable` and so on.
    pub keyword: Token<'a>,
    /// What it declares.
    pub name: Option<&'a str>,
    pub end: usize,
}

impl Item<'_> {
    pub fn is_directive(&self) -> bool {
        matches!(self.keyword.text, "enable" | "requires" | "diagnostic")
    }
}

/// The module-scope items of `source`. On invalid WGSL the split is arbitrary.
pub(super) fn items(source: &str) -> impl Iterator<Item = Item<'_>> {
    let mut tokens = tokens(source).peekable();
    std::iter::from_fn(move || {
        let mut keyword = tokens.find(|token| token.text != ";")?;
        let start = keyword.start;
        while keyword.text == "@" {
            tokens.next()?;
            if tokens.peek()?.text == "(" {
                skip_group(&mut tokens, "(", ")")?;
            }
            // naga lets attributes stand before a lone semicolon.
            keyword = tokens.find(|token| token.text != ";")?;
        }
        if keyword.text == "var" && tokens.peek()?.text == "<" {
            skip_group(&mut tokens, "<", ">")?;
        }
        let name = match keyword.text {
            "alias" | "const" | "fn" | "override" | "struct" | "var" => Some(tokens.next()?.text),
            _ => None,
        };
        let last = match keyword.text {
            "fn" | "struct" => skip_group(&mut tokens, "{", "}")?,
            _ => tokens.find(|token| token.text == ";")?,
        };
        Some(Item {
            start,
            keyword,
            name,
            end: last.end(),
        })
    })
}

/// Skips past the next bracketed group, and returns its closing bracket.
fn skip_group<'a>(
    tokens: &mut impl Iterator<Item = Token<'a>>,
    open: &str,
    close: &str,
) -> Option<Token<'a>> {
    let mut depth = 0_usize;
    tokens.find(|token| {
        depth += usize::from(token.text == open);
        depth = depth.saturating_sub(usize::from(token.text == close));
        token.text == close && depth == 0
    })
}

/// `text` with each token replaced by what `replace` gives for it and the token before it.
pub(super) fn replace_tokens<'a, S: AsRef<str>>(
    text: &'a str,
    mut replace: impl FnMut(&'a str, Token<'a>) -> Option<S>,
) -> String {
    let mut result = String::with_capacity(text.len());
    let (mut copied, mut previous) = (0, "");
    for token in tokens(text) {
        if let Some(new) = replace(previous, token) {
            result.push_str(&text[copied..token.start]);
            result.push_str(new.as_ref());
            copied = token.end();
        }
        previous = token.text;
    }
    result + &text[copied..]
}
