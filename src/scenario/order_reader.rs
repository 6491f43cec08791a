//! The grammar of a regiment's orders: `hold until Pikes engaged; go 130,10; attack Bowmen`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::armies::Armies;
use super::key::FormulaText;
use super::limits::{self, MAX_FIELD_SIDE, MAX_TICKS};
use super::order_words::{OrderError, OrderWord, UNTIL, split_orders};
use super::orders::{Order, OrderTask, Until};
use super::terrain::{Terrain, Tile};
use crate::input::{InputError, curly_quote_hint, folded, normalised, unknown, whole_number};
use crate::rules::Side;
use crate::text::quoted;

const TASKS: [&str; 3] = ["attack", "go", "hold"];

/// Reads orders against one war's field and regiments, which must all have their names.
pub(crate) struct OrderReader<'a> {
    terrain: &'a Terrain,
    /// In the order of [`Armies::all`].
    regiments: Vec<(Side, &'a str)>,
    /// The places of the regiments that have each name, in lower case.
    places: HashMap<String, Vec<usize>>,
}

impl<'a> OrderReader<'a> {
    pub fn new<T>(armies: &'a Armies<T>) -> Self {
        let mut regiments = Vec::new();
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, (side, regiment)) in armies.all().enumerate() {
            let name = regiment.name.text.as_str();
            regiments.push((side, name));
            places.entry(folded(name)).or_default().push(place);
        }
        Self {
            terrain: &armies.terrain,
            regiments,
            places,
        }
    }

    /// The orders for a regiment of `side`.
    pub fn read(&self, text: &FormulaText, side: Side) -> Result<Vec<Order>, InputError> {
        let orders = split_orders(&text.text)
            .and_then(|orders| orders.iter().map(|words| self.order(words, side)).collect());
        orders.map_err(|OrderError { offset, mut cause }| {
            if let Some(hint) = curly_quote_hint(&text.text) {
                cause += &format!(" ({hint})");
            }
            InputError::at(text.spot.after(&text.text[..offset]), cause)
        })
    }

    /// Likewise for the regiment at a place, which an error names.
    pub(super) fn read_for(
        &self,
        place: usize,
        text: &FormulaText,
    ) -> Result<Vec<Order>, InputError> {
        let (side, name) = self.regiments[place];
        let preface = format!("in the orders of {}, ", quoted(name));
        self.read(text, side)
            .map_err(|error| error.prefaced(&preface))
    }

    fn order(&self, words: &[OrderWord], side: Side) -> Result<Order, OrderError> {
        let (verb, rest) = words.split_first().expect("an order has a word");
        let task_length = rest.iter().position(|word| word.is_keyword(UNTIL));
        let (object, ending) = rest.split_at(task_length.unwrap_or(rest.len()));
        let task = self.task(verb, object, side)?;
        let until = match ending.split_first() {
            Some((until, event)) => Some(self.until(until, event)?),
            None => None,
        };
        Ok(Order { task, until })
    }

    fn task(
        &self,
        verb: &OrderWord,
        object: &[OrderWord],
        side: Side,
    ) -> Result<OrderTask, OrderError> {
        let keyword = TASKS.into_iter().find(|task| verb.is_keyword(task));
        match (keyword, object.first()) {
            (Some("attack"), None) => Ok(OrderTask::Attack),
            (Some("attack"), Some(_)) => self.enemy(object, side).map(OrderTask::AttackRegiment),
            (Some("go"), first) => {
                let cell = self.open_cell(&joined(object));
                cell.map(OrderTask::Go)
                    .map_err(|cause| first.unwrap_or(verb).fault(cause))
            }
            (Some(_), None) => Ok(OrderTask::Hold),
            (Some(_), Some(extra)) => Err(extra.fault(format!(
                "expected \"until\" or \";\" after hold, not {}",
                quoted(&extra.text)
            ))),
            (None, _) => Err(verb.fault(unknown("order", &verb.text, TASKS))),
        }
    }

    fn enemy(&self, words: &[OrderWord], side: Side) -> Result<usize, OrderError> {
        let place = self.regiment(words, &[side.other()])?;
        let (its_side, name) = self.regiments[place];
        if its_side == side {
            return Err(words[0].fault(format!(
                "{} is on its own side, and can't be attacked; name a regiment of {}",
                quoted(name),
                side.other().army()
            )));
        }
        Ok(place)
    }

    fn regiment(&self, words: &[OrderWord], suggested: &[Side]) -> Result<usize, OrderError> {
        let place = self.place_of(&joined(words), suggested);
        place.map_err(|cause| words[0].fault(cause))
    }

    /// Finds a name in any letter case, unless two fit. Only regiments of `suggested` sides are offered for a wrong one.
    pub(super) fn place_of(&self, name: &str, suggested: &[Side]) -> Result<usize, String> {
        let name = normalised(name);
        let name_at = |place: usize| self.regiments[place].1;
        let alike = self
            .places
            .get(&folded(&name))
            .map_or(&[][..], Vec::as_slice);
        if let Some(&exact) = alike.iter().find(|&&place| name_at(place) == name) {
            return Ok(exact);
        }
        let cause = match *alike {
            [only] => return Ok(only),
            [first, second, ..] => format!(
                "{} could be {} or {}; write it in that regiment's own letter case",
                quoted(&name),
                quoted(name_at(first)),
                quoted(name_at(second))
            ),
            [] => {
                let offered = self
                    .regiments
                    .iter()
                    .filter(|(side, _)| suggested.contains(side));
                unknown("regiment", &name, offered.map(|&(_, name)| name))
            }
        };
        Err(cause)
    }

    fn open_cell(&self, text: &str) -> Result<[u32; 2], String> {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        let numbers: Option<Vec<i64>> = numbers.collect();
        let Some(&[x, y]) = numbers.as_deref() else {
            return Err("go needs a cell's column and row, as in \"go 130,10\"".into());
        };
        let [width, height] = self.terrain.size().map(i64::from);
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return Err(format!(
                "{x},{y} is outside the field; choose a cell from 0,0 to {},{}",
                width - 1,
                height - 1
            ));
        }

        let cell = [x as u32, y as u32];
        let obstacle = match self.terrain.tiles[self.terrain.index_at(cell)] {
            Tile::Wall => "a wall",
            Tile::Water => "water",
            Tile::Ground | Tile::Crossing | Tile::Own(_) => return Ok(cell),
        };
        let mut cause = format!("{x},{y} is in {obstacle}");
        if let Some([x, y]) = nearest_open_cell(self.terrain, cell) {
            cause += &format!("; the nearest open cell is {x},{y}");
        }
        Err(cause)
    }

    /// `event` is all that follows the word `until`.
    fn until(&self, until: &OrderWord, event: &[OrderWord]) -> Result<Until, OrderError> {
        if let Some(second) = event.iter().find(|word| word.is_keyword(UNTIL)) {
            return Err(second.fault("an order has one until; take one out"));
        }
        match event {
            // This comes first, since a regiment may be called Lost.
            [name @ .., last] if last.is_keyword("engaged") && !name.is_empty() => {
                self.regiment(name, &Side::BOTH).map(Until::Engaged)
            }
            [tick, amount @ ..] if tick.is_keyword("tick") => {
                let tick = number(tick, amount, "", 0..=MAX_TICKS as i32)?;
                Ok(Until::Tick(tick.into()))
            }
            [enemy, within, amount @ ..] if enemy.is_keyword("enemy") && within.is_keyword("within") => {
                number(within, amount, "", 1..=MAX_FIELD_SIDE as i32).map(Until::EnemyWithin)
            }
            [lost, amount @ ..] if lost.is_keyword("lost") => {
                number(lost, amount, "%", 1..=100).map(Until::LostPercent)
            }
            _ => Err(event.first().unwrap_or(until).fault(
                "until goes on with \"tick N\", \"enemy within N\", \"lost N%\" or \"NAME engaged\"",
            )),
        }
    }
}

fn joined(words: &[OrderWord]) -> String {
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    texts.join(" ")
}

/// The number that follows a keyword, with `sign` after it.
fn number(
    keyword: &OrderWord,
    words: &[OrderWord],
    sign: &str,
    allowed: RangeInclusive<i32>,
) -> Result<u32, OrderError> {
    let what = keyword.text.to_lowercase();
    let number = joined(words).strip_suffix(sign).and_then(whole_number);
    let checked = match number {
        Some(number) => limits::within(&what, number, allowed).map(i32::cast_unsigned),
        None => Err(format!(
            "expected \"{what} N{sign}\" with a whole number, such as \"{what} 30{sign}\", and then the order's end"
        )),
    };
    checked.map_err(|cause| words.first().unwrap_or(keyword).fault(cause))
}

fn nearest_open_cell(terrain: &Terrain, cell: [u32; 2]) -> Option<[u32; 2]> {
    let nearest_of_tile = |tile: usize| {
        let spans = terrain.area_of(tile).0;
        [0, 1].map(|axis| cell[axis].clamp(spans[axis].start, spans[axis].end - 1))
    };
    let squared_distance = |other: &[u32; 2]| {
        let squared = |axis: usize| u64::from(other[axis].abs_diff(cell[axis])).pow(2);
        squared(0) + squared(1)
    };
    let open_tiles = (0..terrain.tiles.len()).filter(|&tile| terrain.tiles[tile].is_open());
    open_tiles.map(nearest_of_tile).min_by_key(squared_distance)
}
