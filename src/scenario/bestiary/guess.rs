//! Guesses the header of a table that was made for some other game, and what its columns hold.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::cell::{amount, is_placeholder, narrowed};
use super::mapping::plain;
use crate::input::{Grid, InputError, Row};
use crate::rules::Stat;
use crate::scenario::limits::MAX_NAME;

/// The rows that are looked at.
const SAMPLE: usize = 5_000;

// Each list is best first, and is compared without case, spaces or punctuation. After `|` come last resorts.
const KEY: &str = "creature name monstername enemyname creaturename unitname monster enemy | identifier title unit mob npc species nom nombre nome";
const LIFE: &str = "life hp hitpoints health maxhp hpmax mhp maxhealth healthmax healthpoints basehp basehealth avghp maxlife lifepoints hitpoint lp pv leben vida | wounds hits toughness vitality hitdice hd";
const ATTACK: &str = "strength str attack atk att attackpower ataque angriff | power pow offense offence force might";
const DAMAGE: &str = "weapon damage dmg dam attackdamage maxdamage maxhit";
const CHARISMA: &str = "charisma cha chr";
/// With one of these words, a title is about a stat without being it.
const ASIDE: &str = "regen regeneration per growth gain rate speed range type bonus mod modifier save saving resist resistance cost sp special";

/// A table, with a sample of its rows.
pub(super) struct Table<'g> {
    pub grid: &'g Grid,
    pub header: Row,
    rows: Vec<Row>,
}

/// A title's words, which may be run together as in `maxHp`.
fn words(title: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in narrowed(title).chars().take(MAX_NAME) {
        spaced.extend((c.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    plain(&spaced).split(' ').map(String::from).collect()
}

/// How far down a list a title is, with those that only hold a synonym after those that are one.
fn foe_group(title: &str, synonyms: &str) -> Option<(bool, bool, usize)> {
    let words = words(title);
    let whole = words.concat();
    let holds = |synonym: &str| {
        words.iter().any(|word| word == synonym)
            || words.windows(2).any(|pair| pair.concat() == synonym)
    };
    let is_aside = || ASIDE.split(' ').any(holds);
    let is_last_resort = |place| {
        synonyms
            .split(' ')
            .take(place)
            .any(|synonym| synonym == "|")
    };
    let exact = synonyms.split(' ').position(|synonym| synonym == whole);
    let place = exact.or_else(|| synonyms.split(' ').position(holds).filter(|_| !is_aside()))?;
    Some((is_last_resort(place), exact.is_none(), place))
}

impl<'g> Table<'g> {
    /// Takes for the header the row that has the most known titles, and a number somewhere below it.
    pub fn find(grids: &'g [Grid]) -> Result<Self, InputError> {
        let has_number = |row: &Row| row.texts().any(|text| amount(text).is_ok());
        let mut candidates = Vec::new();
        for grid in grids {
            let rows: Vec<Row> = grid.opening_rows().collect();
            let above_numbers = &rows[..rows.iter().rposition(has_number).unwrap_or(0)];
            for row in above_numbers {
                let titles: Vec<&str> = row
                    .texts()
                    .filter(|text| !text.is_empty())
                    .take(1_000)
                    .collect();
                let is_named =
                    |list: &&&str| titles.iter().any(|title| foe_group(title, list).is_some());
                let known = [KEY, LIFE, ATTACK, DAMAGE].iter().filter(is_named).count();
                let worded = titles.iter().filter(|title| amount(title).is_err()).count();
                if worded > 1 || (worded == 1 && known > 0 && titles.len() < row.cells.len()) {
                    // A header seldom holds a number, and a monster's row nearly always does.
                    candidates.push((
                        (known + usize::from(worded == titles.len()), worded),
                        grid,
                        row.clone(),
                    ));
                }
            }
        }
        let (_, grid, header) = candidates.into_iter().min_by_key(|&(score, ..)| Reverse(score)).ok_or_else(|| {
            InputError::new("no table found: it needs a header row, and below it a row for each creature, with numbers")
        })?;
        let rows = grid
            .rows()
            .map_while(Result::ok)
            .filter(|row| row.number > header.number)
            .take(SAMPLE)
            .collect();
        Ok(Self { grid, header, rows })
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .map(move |row| row.text(column))
            .filter(|text| !text.is_empty() && !is_placeholder(text))
    }

    /// The share of a column's values that pass a test, or 0 if it has none.
    pub fn share(&self, column: usize, test: impl Fn(&str) -> bool) -> f64 {
        self.values(column).filter(|text| test(text)).count() as f64
            / self.values(column).count().max(1) as f64
    }

    fn columns(&self) -> std::ops::Range<usize> {
        0..self.header.cells.len().min(1_000)
    }

    fn best(&self, synonyms: &str, is_fit: impl Fn(usize) -> bool) -> Option<usize> {
        let ranked = self
            .columns()
            .filter_map(|column| Some((foe_group(self.header.text(column), synonyms)?, column)));
        ranked
            .filter(|&(_, column)| is_fit(column))
            .min()
            .map(|(_, column)| column)
    }

    /// The stats that have a column, which are never among `taken`.
    pub fn stats(&self, taken: &[usize]) -> Vec<(Stat, usize)> {
        let mut found: Vec<(Stat, usize)> = Vec::new();
        for (stat, synonyms, least) in [
            (Stat::Life, LIFE, 0.3),
            (Stat::Strength, ATTACK, 0.5),
            (Stat::Weapon, DAMAGE, 0.5),
            (Stat::Charisma, CHARISMA, 0.5),
            (Stat::Bombs, "bombs", 0.5),
        ] {
            let is_usable =
                |text: &str| amount(text).is_ok_and(|(number, _)| stat.check(number).is_ok());
            let is_free =
                |column| !taken.contains(&column) && found.iter().all(|&(_, used)| used != column);
            let column = self.best(synonyms, |column| {
                is_free(column) && self.share(column, is_usable) >= least
            });
            let has_strength = found.iter().any(|&(stat, _)| stat == Stat::Strength);
            let stands_in = |column| {
                stat == Stat::Weapon && !has_strength && plain(self.header.text(column)) != "weapon"
            };
            found.extend(column.map(|column| {
                (
                    if stands_in(column) {
                        Stat::Strength
                    } else {
                        stat
                    },
                    column,
                )
            }));
        }
        found
    }

    pub fn keys(&self, columns: &[usize]) -> impl Iterator<Item = String> {
        let key = move |row: &Row| {
            plain(
                &columns
                    .iter()
                    .map(|&column| row.text(column))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        self.rows.iter().map(key).filter(|key| !key.is_empty())
    }

    fn distinct(&self, columns: &[usize]) -> usize {
        self.keys(columns).collect::<HashSet<_>>().len()
    }

    fn is_names(&self, column: usize) -> bool {
        self.share(column, |text| {
            amount(text).is_err() && text.len() <= MAX_NAME && !text.contains("://")
        }) > 0.5
    }

    /// The column that names the rows: by its title, or else the first of words that tells most rows apart.
    pub fn key(&self) -> Result<usize, InputError> {
        let worded: Vec<(usize, usize)> = self
            .columns()
            .filter(|&column| self.is_names(column))
            .map(|at| (at, self.distinct(&[at])))
            .collect();
        let most = worded
            .iter()
            .map(|&(_, distinct)| distinct)
            .max()
            .unwrap_or(0);
        let tells_apart =
            |&&(_, distinct): &&(usize, usize)| 2 * distinct >= most.max(self.rows.len() / 4);
        let titled = self.best(KEY, |column| self.is_names(column));
        let stats = self.stats(&[]);
        let is_other = |&column: &usize| {
            self.values(column).next().is_some() && stats.iter().all(|&(_, at)| at != column)
        };
        (titled.or_else(|| worded.iter().find(tells_apart).map(|&(column, _)| column)))
            .or_else(|| self.columns().find(is_other))
            .ok_or_else(|| {
                InputError::new("no column names the rows; add one, or pick one with --key")
            })
    }

    /// If keys repeat: a second column that tells more rows apart, and whether no row could fight without it.
    pub fn second_key(&self, key: usize, stats: &[(Stat, usize)]) -> Option<(usize, bool)> {
        let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
        repeated.extend(self.keys(&[key]).filter(|key| !seen.insert(key.clone())));
        let is_free = |&column: &usize| {
            !repeated.is_empty() && column != key && stats.iter().all(|&(_, used)| used != column)
        };
        let merit =
            |&column: &usize| Reverse((self.distinct(&[key, column]), self.is_names(column)));
        let second = self.columns().take(100).filter(is_free).min_by_key(merit)?;
        (self.distinct(&[key, second]) > seen.len())
            .then_some((second, repeated.len() == seen.len()))
    }
}
