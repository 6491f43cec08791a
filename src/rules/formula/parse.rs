//! The text of a formula.

use super::dice_text::WrittenDice;
use super::tree::{Comparison, Formula, Name, Operator, Whose};
use super::words::{MINUS_SIGN, first_token, is_digits, is_identifier, is_word_char};
use crate::input::{normalised, unknown};
use crate::rules::stats::Stat;
use crate::text::{grouped, quoted};

pub(crate) const MAX_LENGTH: usize = 1_000;
const MAX_LEVELS: usize = 32;

const FUNCTIONS: [&str; 4] = ["roll", "min", "max", "if"];
/// Of either creature.
const NUMBERS: [(&str, Name); 8] = [
    ("life", Name::Stat(Stat::Life)),
    ("strength", Name::Stat(Stat::Strength)),
    ("charisma", Name::Stat(Stat::Charisma)),
    ("weapon", Name::Stat(Stat::Weapon)),
    ("max_life", Name::MaxLife),
    ("guard", Name::Guard),
    ("poison", Name::Poison),
    ("stun", Name::Stun),
];
/// These are not reserved: a trait or a counter of the same name wins.
const NAMES_OF_THE_BLOW: [(&str, Formula); 4] = [
    ("distance", Formula::Distance),
    ("flank", Formula::Flank),
    ("dealt", Formula::Dealt),
    ("blocked", Formula::Blocked),
];

/// The names that a formula may use.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub traits: &'a [&'a str],
    pub counters: &'a [&'a str],
    /// A trait's value may use none at all.
    pub has_names: bool,
    /// Whether a blow has landed, so that it may read `dealt` and `blocked`.
    pub follows_blow: bool,
    /// Why `check` can't be read, if it can't.
    pub no_check: Option<&'static str>,
}

impl Vocabulary<'_> {
    pub const DICE_ONLY: Self = Self {
        traits: &[],
        counters: &[],
        has_names: false,
        follows_blow: false,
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
        // A key such as `d` or `d6kh` was a name before it could be dice.
        if self.own_name(word).is_some() {
            self.name()
        } else if let Some(dice) = WrittenDice::read(&self.text[self.at..]) {
            let formula = dice.formula(self.dice).map_err(|cause| self.fault(cause))?;
            self.dice += dice.count;
            self.at += dice.length;
            Ok(formula)
        } else if is_digits(word) {
            let limit = || self.fault(format!("a number is at most {}", grouped(i32::MAX)));
            let number = word.parse().map_err(|_| limit())?;
            self.at += word.len();
            Ok(Formula::Number(number))
        } else if FUNCTIONS.contains(&word) {
            self.call(word)
        } else if is_identifier(word) && !["and", "or", "not"].contains(&word) {
            self.name()
        } else {
            Err(self.unexpected("a number, dice such as 2d6, or a name"))
        }
    }

    /// The file's trait or counter of this key.
    fn own_name(&self, written: &str) -> Option<Name> {
        let word = normalised(written);
        let place = |keys: &[&str]| keys.iter().position(|&key| key == word);
        let of_trait = place(self.vocabulary.traits).map(Name::Trait);
        of_trait.or_else(|| place(self.vocabulary.counters).map(Name::Counter))
    }

    /// `COUNT` of them, up to where the closing bracket would be.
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
        Ok(Box::new(arguments))
    }

    /// Of two values or more.
    fn extreme(&mut self, operator: Operator, form: &str) -> Result<Formula, FormulaError> {
        let mut formula = Formula::Binary(operator, self.arguments(form)?);
        while self.take(",") {
            formula = Formula::binary(operator, formula, self.nested(Self::disjunction)?);
        }
        Ok(formula)
    }

    fn call(&mut self, function: &str) -> Result<Formula, FormulaError> {
        self.take(function);
        let form = match function {
            "min" => "min(a, b)",
            "max" => "max(a, b)",
            "if" => "if(condition, a, b)",
            _ => "roll(n)",
        };
        let formula = match function {
            "min" => self.extreme(Operator::Min, form)?,
            "max" => self.extreme(Operator::Max, form)?,
            "if" => Formula::If(self.arguments(form)?),
            _ => {
                let [sides] = *self.arguments(form)?;
                Formula::Roll(Box::new(sides))
            }
        };
        self.expect(")", &format!("a closing bracket, as in {form}"))?;
        Ok(formula)
    }

    fn name(&mut self) -> Result<Formula, FormulaError> {
        let first = self.peek();
        let start = self.at;
        let refusal = |cause: String| FormulaError {
            offset: start,
            cause,
        };
        if !self.vocabulary.has_names {
            let cause = "a trait's value is a whole number or dice, such as \"2d6 + 1\", with no name such as";
            return Err(refusal(format!("{cause} {}", quoted(first))));
        }
        if self.take("check") {
            return match self.vocabulary.no_check {
                None => Ok(Formula::Check),
                Some(why) => Err(refusal(why.into())),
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
        let number = NUMBERS.into_iter().find(|(known, _)| *known == word);
        let name = self.own_name(written).or(number.map(|(_, name)| name));
        let mut of_the_blow = NAMES_OF_THE_BLOW.into_iter();

        let formula = match (name, of_the_blow.find(|(known, _)| *known == word)) {
            (Some(name), _) => Formula::Name(whose, name),
            (None, Some((_, Formula::Dealt | Formula::Blocked)))
                if !self.vocabulary.follows_blow =>
            {
                return Err(refusal(format!(
                    "{word} can be read only in a trigger with on = \"hit\" or on = \"hurt\""
                )));
            }
            (None, Some(_)) if whose == Whose::Target => {
                return Err(refusal(format!(
                    "{word} belongs to the blow, not to the target; did you mean \"{word}\"?"
                )));
            }
            (None, Some((_, formula))) => formula,
            (None, None) if is_identifier(written) => return Err(self.unknown_name(&word, whose)),
            (None, None) => return Err(self.unexpected("a name")),
        };
        self.at += written.len();
        Ok(formula)
    }

    fn unknown_name(&self, word: &str, whose: Whose) -> FormulaError {
        let next = self.text[self.at..]
            .trim_start_matches(is_word_char)
            .trim_start();
        let names = NUMBERS
            .map(|(name, _)| name)
            .into_iter()
            .chain(self.vocabulary.traits.iter().copied());
        let names = names.chain(self.vocabulary.counters.iter().copied());
        self.fault(match whose {
            Whose::User if next.starts_with('(') => unknown("function", word, FUNCTIONS),
            Whose::User if next.starts_with('.') => {
                format!("unknown name {}; did you mean \"target\"?", quoted(word))
            }
            Whose::User => {
                let of_the_blow = NAMES_OF_THE_BLOW.map(|(name, _)| name);
                unknown("name", word, names.chain(["check"]).chain(of_the_blow))
            }
            Whose::Target => unknown("name", word, names),
        })
    }
}
