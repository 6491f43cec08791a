//! A formula as text again, with no more brackets than it needs.

use std::fmt;

use super::tree::{Formula, Name, Operator, Whose};

/// How tightly each kind of formula binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}

impl Formula {
    fn binding(&self) -> Binding {
        match self {
            Self::Or(_) => Binding::Or,
            Self::And(_) => Binding::And,
            Self::Not(_) => Binding::Not,
            Self::Compare(..) => Binding::Comparison,
            Self::Binary(Operator::Add | Operator::Subtract, _) => Binding::Sum,
            Self::Binary(Operator::Multiply | Operator::Divide | Operator::Remainder, _) => {
                Binding::Product
            }
            _ => Binding::Atom,
        }
    }
}

struct BracketedOperand<'a> {
    formula: &'a Formula,
    needs_brackets: bool,
}

impl fmt::Display for BracketedOperand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.needs_brackets {
            write!(f, "({})", self.formula)
        } else {
            self.formula.fmt(f)
        }
    }
}

/// Fingerprints hash this text, so it can never change. Traits and counters go by number in it.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = self.binding();
        let mut infix = |[left, right]: &[Self; 2], symbol: &str| {
            let would_chain = own == Binding::Comparison && left.binding() == Binding::Comparison;
            let left = BracketedOperand {
                formula: left,
                needs_brackets: left.binding() < own || would_chain,
            };
            let right = BracketedOperand {
                formula: right,
                needs_brackets: right.binding() <= own,
            };
            write!(f, "{left} {symbol} {right}")
        };
        match self {
            Self::Binary(Operator::Add, parts) => infix(parts, "+"),
            Self::Binary(Operator::Subtract, parts) => infix(parts, "-"),
            Self::Binary(Operator::Multiply, parts) => infix(parts, "*"),
            Self::Binary(Operator::Divide, parts) => infix(parts, "/"),
            Self::Binary(Operator::Remainder, parts) => infix(parts, "%"),
            Self::Compare(comparison, parts) => infix(parts, comparison.symbol()),
            Self::And(parts) => infix(parts, "and"),
            Self::Or(parts) => infix(parts, "or"),
            Self::Binary(Operator::Min, parts) => write!(f, "min({}, {})", parts[0], parts[1]),
            Self::Binary(Operator::Max, parts) => write!(f, "max({}, {})", parts[0], parts[1]),
            Self::If(parts) => write!(f, "if({}, {}, {})", parts[0], parts[1], parts[2]),
            Self::Not(part) => {
                let operand = BracketedOperand {
                    formula: part,
                    needs_brackets: part.binding() < own,
                };
                write!(f, "not {operand}")
            }
            Self::Roll(sides) => write!(f, "roll({sides})"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Dice { count: 1, sides } => write!(f, "d{sides}"),
            Self::Dice { count, sides } => write!(f, "{count}d{sides}"),
            Self::Check => f.write_str("check"),
            Self::Distance => f.write_str("distance"),
            Self::Flank => f.write_str("flank"),
            Self::Pool(pool) => {
                let (count, sides) = (pool.count, pool.sides);
                Self::Dice { count, sides }.fmt(f)?;
                f.write_str(if pool.explodes { "!" } else { "" })?;
                let end = if pool.keeps_lowest { "kl" } else { "kh" };
                if pool.kept < pool.count {
                    write!(f, "{end}{}", pool.kept)?;
                }
                Ok(())
            }
            Self::Dealt => f.write_str("dealt"),
            Self::Blocked => f.write_str("blocked"),
            Self::Name(whose, name) => {
                if *whose == Whose::Target {
                    f.write_str("target.")?;
                }
                match name {
                    Name::Stat(stat) => write!(f, "{stat}"),
                    Name::MaxLife => f.write_str("max_life"),
                    Name::Guard => f.write_str("guard"),
                    Name::Poison => f.write_str("poison"),
                    Name::Stun => f.write_str("stun"),
                    Name::Trait(index) => write!(f, "trait#{index}"),
                    Name::Counter(index) => write!(f, "counter#{index}"),
                }
            }
        }
    }
}
