//! The text of a formula.

use super::tree::{Comparison, Formula, Name, Operator, Whose};
use super::words::{MINUS_SIGN, first_token, is_digits, is_identifier, is_word_char, split_dice};
use crate::input::{normalised, unknown};
use crate::rules::stats::Stat;
use crate::text::{grouped, quoted};

pub(crate) const MAX_LENGTH: usize = 1_000;
pub(crate) const MAX_DICE: usize = 100;
const MAX_SIDES: usize = 1_000_000;
const MAX_LEVELS: usize = 32;

const FUNCTIONS: [&str; 4] = ["roll", "min", "max", "if"];
const STATS: [Stat; 4] = [Stat::Life, Stat::Strength, Stat::Charisma, Stat::Weapon];
/// These are not reserved: a trait or a counter of the same name wins.
const APPROACH_NAMES: [(&str, Formula); 2] =
    [("distance", Formula::Distance), ("flank", Formula::Flank)];

/// The names that a formula may use.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub traits: &'a [&'a str],
    pub counters: &'a [&'a str],
    /// Whose life it may read. Without one it is a trait's value, and may use no name at all.
    pub life: Option<Whose>,
    /// Why `check` can't be read, if it can't.
    pub no_check: Option<&'static str>,
}

impl Vocabulary<'_> {
    pub const DICE_ONLY: Self = Self {
        traits: &[],
        counters: &[],
        life: None,
        no_check: None,
    };
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FormulaError {
    /// In bytes from the formula's start.
    pub offset: usize,
    pub cause: String,
}

impl Formula {
    pub fn parse(text: &str, vocabulary: Vocabulary) -> Result<Self, FormulaError> {
        if let Some((offset, _)) = text.char_indices().nth(MAX_LENGTH) {
            let cause = format!(
                "a formula is at most {} characters long",
                grouped(MAX_LENGTH)
            );
            return Err(FormulaError { offset, cause });
        }
        let mut parser = Parser {
            text,
            at: 0,
            vocabulary,
            dice: 0,
            level: 0,
        };
        let formula = parser.disjunction()?;
        if parser.peek().is_empty() {
            Ok(formula)
        } else {
            Err(parser.unexpected("an operator such as +"))
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    vocabulary: Vocabulary<'a>,
    /// How many have been read so far.
    dice: usize,
    level: usize,
}

impl<'a> Parser<'a> {
    /// The next token, which is empty at the end.
    fn peek(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        first_token(rest)
    }

    fn take(&mut self, wanted: &str) -> bool {
        let token = self.peek();
        let is_next = token == wanted || (token == MINUS_SIGN && wanted == "-");
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    fn expect(&mut self, wanted: &str, what: &str) -> Result<(), FormulaError> {
        if self.take(wanted) {
            Ok(())
        } else {
            Err(self.unexpected(what))
        }
    }

    fn fault(&self, cause: impl Into<String>) -> FormulaError {
        FormulaError {
            offset: self.at,
            cause: cause.into(),
        }
    }

    fn unexpected(&mut self, expected: &str) -> FormulaError {
        let token = self.peek();
        let meant =
            match token.to_lowercase().as_str() {
                "" => return self.fault(format!("expected {expected}, but the formula ends")),
                "." => return self.fault(
                    "a formula has only whole numbers; for one and a half times x, write 3 * x / 2",
                ),
                "=" | "===" => "==",
                "=>" | "≥" => ">=",
                "=<" | "≤" => "<=",
                "<>" | "≠" => "!=",
                "!" => "not",
                "&&" | "&" | "and" => "and",
                "||" | "|" | "or" => "or",
                "×" | "x" => "*",
                "÷" => "/",
                "–" | "—" => "-",
                _ => "",
            };
        let hint = if ["", token].contains(&meant) {
            String::new()
        } else {
            format!("; did you mean \"{meant}\"?")
        };
        self.fault(format!("expected {expected}, not {}{hint}", quoted(token)))
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self) -> Result<Formula, FormulaError>,
    ) -> Result<Formula, FormulaError> {
        if self.level == MAX_LEVELS {
            return Err(self.fault(format!("a formula nests at most {MAX_LEVELS} levels deep")));
        }
        self.level += 1;
        let formula = parse(self);
        self.level -= 1;
        formula
    }

    fn disjunction(&mut self) -> Result<Formula, FormulaError> {
        let mut left = self.conjunction()?;
        while self.take("or") {
            left = Formula::Or(Box::new([left, self.conjunction()?]));
        }
        Ok(left)
    }

    fn conjunction(&mut self) -> Result<Formula, FormulaError> {
        let mut left = self.negation()?;
        while self.take("and") {
            left = Formula::And(Box::new([left, self.negation()?]));
        }
        Ok(left)
    }

    fn negation(&mut self) -> Result<Formula, FormulaError> {
        if self.take("not") {
            Ok(Formula::Not(Box::new(self.nested(Self::negation)?)))
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Result<Formula, FormulaError> {
        let left = self.sum()?;
        let Some(comparison) = Comparison::parse(self.peek()) else {
            return Ok(left);
        };
        self.take(comparison.symbol());
        let right = self.sum()?;
        if Comparison::parse(self.peek()).is_some() {
            return Err(self.fault("comparisons don't chain; write a < b and b < c"));
        }
        Ok(Formula::Compare(comparison, Box::new([left, right])))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        part: fn(&mut Self) -> Result<Formula, FormulaError>,
    ) -> Result<Formula, FormulaError> {
        let mut left = part(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.take(symbol)) {
            left = Formula::binary(operator, left, part(self)?);
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Formula, FormulaError> {
        self.chain(
            &[("+", Operator::Add), ("-", Operator::Subtract)],
            Self::product,
        )
    }

    fn product(&mut self) -> Result<Formula, FormulaError> {
        self.chain(
            &[
                ("*", Operator::Multiply),
                ("/", Operator::Divide),
                ("%", Operator::Remainder),
            ],
            Self::signed,
        )
    }

    fn signed(&mut self) -> Result<Formula, FormulaError> {
        if self.take("-") {
            Ok(match self.nested(Self::signed)? {
                Formula::Number(number) => Formula::Number(-number),
                other => Formula::binary(Operator::Subtract, Formula::Number(0), other),
            })
        } else {
            // A table writes a bonus as +3.
            self.take("+");
            self.atom()
        }
    }

    fn atom(&mut self) -> Result<Formula, FormulaError> {
        if self.take("(") {
            let inner = self.nested(Self::disjunction)?;
            self.expect(")", "a closing bracket")?;
            return Ok(inner);
        }
        let word = self.peek();
        let formula = if is_digits(word) {
            let limit = || self.fault(format!("a number is at most {}", grouped(i32::MAX)));
            Formula::Number(word.parse().map_err(|_| limit())?)
        } else if let Some((count, sides)) = split_dice(word) {
            self.dice(count, sides)?
        } else if FUNCTIONS.contains(&word) {
            return self.call(word);
        } else if is_identifier(word) && !["and", "or", "not"].contains(&word) {
            return self.name();
        } else {
            return Err(self.unexpected("a number, dice such as 2d6, or a name"));
        };
        self.at += word.len();
        Ok(formula)
    }

    fn dice(&mut self, count: &str, sides: &str) -> Result<Formula, FormulaError> {
        // Digits fail to parse only if there are too many, which the limits then refuse.
        let number = |digits: &str| digits.parse().unwrap_or(usize::MAX);
        let count = if count.is_empty() { 1 } else { number(count) };
        let sides = number(sides);
        self.dice = self.dice.saturating_add(count);
        if !(1..=MAX_SIDES).contains(&sides) {
            Err(self.fault(format!("a die has from 1 to {} sides", grouped(MAX_SIDES))))
        } else if count == 0 {
            Err(self.fault("there must be at least 1 die; for none, write 0"))
        } else if self.dice > MAX_DICE {
            Err(self.fault(format!("a formula rolls at most {MAX_DICE} dice")))
        } else {
            Ok(Formula::Dice {
                count: count as i32,
                sides: sides as i32,
            })
        }
    }

    fn arguments<const COUNT: usize>(
        &mut self,
        form: &str,
    ) -> Result<Box<[Formula; COUNT]>, FormulaError> {
        let mut arguments = [const { Formula::Check }; COUNT];
        for (index, argument) in arguments.iter_mut().enumerate() {
            let opener = if index == 0 { "(" } else { "," };
            self.expect(opener, &format!("\"{opener}\", as in {form}"))?;
            *argument = self.nested(Self::disjunction)?;
        }
        self.expect(")", &format!("a closing bracket, as in {form}"))?;
        Ok(Box::new(arguments))
    }

    fn call(&mut self, function: &str) -> Result<Formula, FormulaError> {
        self.take(function);
        Ok(match function {
            "min" => Formula::Binary(Operator::Min, self.arguments("min(a, b)")?),
            "max" => Formula::Binary(Operator::Max, self.arguments("max(a, b)")?),
            "if" => Formula::If(self.arguments("if(condition, a, b)")?),
            _ => {
                let [sides] = *self.arguments("roll(n)")?;
                Formula::Roll(Box::new(sides))
            }
        })
    }

    fn name(&mut self) -> Result<Formula, FormulaError> {
        let Vocabulary {
            traits,
            counters,
            life,
            no_check,
        } = self.vocabulary;
        let first = self.peek();
        let start = self.at;
        let Some(life) = life else {
            let cause = "a trait's value is a whole number or dice, such as \"2d6 + 1\", with no name such as";
            return Err(self.fault(format!("{cause} {}", quoted(first))));
        };
        if self.take("check") {
            return match no_check {
                None => Ok(Formula::Check),
                Some(why) => Err(FormulaError {
                    offset: start,
                    cause: why.into(),
                }),
            };
        }

        let whose = if self.take("target") {
            self.expect(".", "a dot, as in target.strength")?;
            Whose::Target
        } else {
            Whose::User
        };
        let written = self.peek();
        let word = normalised(written);
        let place = |keys: &[&str]| keys.iter().position(|&key| key == word);
        let stat = STATS.into_iter().find(|stat| stat.name() == word);
        let name = stat
            .map(Name::Stat)
            .or_else(|| place(traits).map(Name::Trait))
            .or_else(|| place(counters).map(Name::Counter));
        let of_approach = APPROACH_NAMES.into_iter().find(|(known, _)| *known == word);
        if let (None, Some((_, formula))) = (name, of_approach) {
            if whose == Whose::Target {
                return Err(FormulaError {
                    offset: start,
                    cause: format!(
                        "{word} belongs to the blow, not to the target; did you mean \"{word}\"?"
                    ),
                });
            }
            self.at += written.len();
            return Ok(formula);
        }
        match name {
            None if !is_identifier(written) => Err(self.unexpected("a name")),
            None => Err(self.unknown_name(&word, whose)),
            Some(Name::Stat(Stat::Life)) if whose != life => {
                let cause = match whose {
                    Whose::User => {
                        "life can be read only in heal, guard and set; did you mean \"target.life\"?"
                    }
                    Whose::Target => {
                        "target.life can be read only in check, hits, damage, poison, stun and inflict; did you mean \"life\"?"
                    }
                };
                Err(FormulaError {
                    offset: start,
                    cause: cause.into(),
                })
            }
            Some(name) => {
                self.at += written.len();
                Ok(Formula::Name(whose, name))
            }
        }
    }

    fn unknown_name(&self, word: &str, whose: Whose) -> FormulaError {
        let next = self.text[self.at..]
            .trim_start_matches(is_word_char)
            .trim_start();
        let names = STATS
            .map(Stat::name)
            .into_iter()
            .chain(self.vocabulary.traits.iter().copied());
        let names = names.chain(self.vocabulary.counters.iter().copied());
        self.fault(match whose {
            Whose::User if next.starts_with('(') => unknown("function", word, FUNCTIONS),
            Whose::User if next.starts_with('.') => {
                format!("unknown name {}; did you mean \"target\"?", quoted(word))
            }
            Whose::User => {
                let of_approach = APPROACH_NAMES.map(|(name, _)| name);
                unknown("name", word, names.chain(["check"]).chain(of_approach))
            }
            Whose::Target => unknown("name", word, names),
        })
    }
}
