//! WGSL cut into words and signs, each with the space and comments before it.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub before: &'a str,
    pub text: &'a str,
}

impl Token<'_> {
    fn depth(self) -> i32 {
        i32::from(matches!(self.text, "(" | "{")) - i32::from(matches!(self.text, ")" | "}"))
    }
}

/// The last token is empty, and holds what follows the others.
pub(crate) fn tokens(mut source: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    loop {
        let mut rest = source.trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
        let word = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let pair = ["->", "==", "!=", "<=", ">="].iter().any(|pair| rest.starts_with(pair));
        let length = if pair { 2 } else { word.max(rest.chars().next().map_or(0, char::len_utf8)) };
        found.push(Token { before: &source[..source.len() - rest.len()], text: &rest[..length] });
        if length == 0 {
            return found;
        }
        source = &rest[length..];
    }
}

/// The first place at which `text` stands outside any brackets; a closing bracket counts as outside its own pair.
pub(crate) fn next(tokens: &[Token], text: &str) -> usize {
    let mut depth = 0;
    let found = tokens.iter().position(|token| {
        let outside = depth.min(depth + token.depth()) == 0;
        depth += token.depth();
        outside && token.text == text
    });
    found.unwrap_or(tokens.len())
}

/// The items of a list, without its commas.
pub(crate) fn items<'a, 'b>(mut tokens: &'b [Token<'a>]) -> Vec<&'b [Token<'a>]> {
    let mut found = Vec::new();
    while !tokens.is_empty() {
        let end = next(tokens, ",");
        found.push(&tokens[..end]);
        tokens = tokens.get(end + 1..).unwrap_or_default();
    }
    found
}
