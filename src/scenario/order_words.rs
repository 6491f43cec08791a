//! Splits the text of a regiment's orders into orders, and those into words.

use super::limits::{MAX_NAME, MAX_ORDERS};

pub(super) const UNTIL: &str = "until";
/// Either opens a name, but only at the start of a word. Inside the name it is doubled.
const QUOTES: [char; 2] = ['"', '\''];
/// More than two of the longest names can have.
const MAX_WORDS: usize = 2 * MAX_NAME;

pub(super) struct OrderWord {
    /// In bytes from the start of the text.
    pub offset: usize,
    /// Without its quotes.
    pub text: String,
    pub is_quoted: bool,
}

impl OrderWord {
    pub fn is_keyword(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn fault(&self, cause: impl Into<String>) -> OrderError {
        OrderError::at(self.offset, cause)
    }
}

pub(super) struct OrderError {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub cause: String,
}

impl OrderError {
    fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self {
            offset,
            cause: cause.into(),
        }
    }
}

/// The words of each order. There is at least one order, and each has a word.
///
/// A `;` or a line's end closes an order.
pub(super) fn split_orders(text: &str) -> Result<Vec<Vec<OrderWord>>, OrderError> {
    let mut orders = Vec::new();
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let offset = text.len() - rest.len();
        if first == ';' && words.is_empty() {
            let cause = "an order is empty; take out this \";\", or put an order before it";
            return Err(OrderError::at(offset, cause));
        }
        if ends_word(first) {
            if matches!(first, ';' | '\n') && !words.is_empty() {
                orders.push(std::mem::take(&mut words));
            }
            rest = &rest[first.len_utf8()..];
            continue;
        }

        if orders.len() == MAX_ORDERS {
            let cause = format!("a regiment has at most {MAX_ORDERS} orders");
            return Err(OrderError::at(offset, cause));
        }
        if words.len() == MAX_WORDS {
            return Err(OrderError::at(
                offset,
                "an order runs on; put \";\" between orders",
            ));
        }
        words.push(take_word(&mut rest, offset)?);
    }

    if !words.is_empty() {
        orders.push(words);
    }
    if orders.is_empty() {
        let cause = "there is no order; write one such as \"hold\", or leave the key out";
        return Err(OrderError::at(0, cause));
    }
    Ok(orders)
}

fn ends_word(character: char) -> bool {
    character == ';' || character.is_whitespace()
}

fn take_word(rest: &mut &str, offset: usize) -> Result<OrderWord, OrderError> {
    let quote = QUOTES.into_iter().find(|&quote| rest.starts_with(quote));
    let text = match quote {
        Some(quote) => take_quoted(rest, quote).ok_or_else(|| {
            let cause = format!("a quote opens and never closes; end the name with {quote}");
            OrderError::at(offset, cause)
        })?,
        None => {
            let (word, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
            *rest = after;
            word.into()
        }
    };
    Ok(OrderWord {
        offset,
        text,
        is_quoted: quote.is_some(),
    })
}

/// `rest` starts with the quote.
fn take_quoted(rest: &mut &str, quote: char) -> Option<String> {
    let mut stretches = Vec::new();
    while let Some(inside) = rest.strip_prefix(quote) {
        let (stretch, after) = inside.split_once(quote)?;
        stretches.push(stretch);
        *rest = after;
    }
    Some(stretches.join(&quote.to_string()))
}

/// A regiment's name as an order has it: in quotes, if it would otherwise be misread.
pub(super) fn written_name(name: &str) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && !word.contains(ends_word)
            && !word.starts_with(QUOTES)
            && !word.eq_ignore_ascii_case(UNTIL)
    };
    if name.split(' ').all(is_plain) {
        name.into()
    } else {
        // Single quotes need no escape in a TOML string.
        format!("'{}'", name.replace('\'', "''"))
    }
}
