//! Reads an expedition's TOML. Its creatures, items and rules are a scenario's.

use std::collections::BTreeMap;

use toml::de::DeTable;

use super::{Expedition, Gift, Kit, MAX_MOVES, Region, Reward, Source};
use crate::input::{InputError, Spot, unknown};
use crate::rules::{Move, Side, Stat};
use crate::scenario::limits::{MAX_NAME, MAX_STORY};
use crate::scenario::toml_file::{Name, Reader, Result, Value};
use crate::scenario::{Creature, Entry, ItemId, Key, Overrides, Scenario, declarations};
use crate::text::{grouped, quoted};

const TOP_KEYS: [&str; 14] = [
    "name",
    "story",
    "ending",
    "rest",
    "kits",
    "rewards",
    "notes",
    "regions",
    "creatures",
    "items",
    "rules",
    "traits",
    "counters",
    "moves",
];
const SCENES: [&str; 5] = ["arena", "allotments", "arcade", "stair", "lair"];
const MAX_KITS: usize = 6;
const MAX_REGIONS: usize = 8;
const MAX_FORKS: i64 = 8;
const MAX_BOSSES: usize = 4;
const USUAL_REST: i32 = 40;

/// A table, of which every key is known.
struct Fields<'a> {
    reader: &'a Reader<'a>,
    table: &'a DeTable<'a>,
    what: String,
    spot: Spot,
}

impl<'a> Fields<'a> {
    fn new(reader: &'a Reader, what: String, value: &'a Value, keys: &[&str]) -> Result<Self> {
        let table = reader.table(&what, "a table", value)?;
        match table
            .keys()
            .find(|name| !keys.contains(&name.get_ref().as_ref()))
        {
            Some(name) => {
                Err(reader.fault(name, unknown("key", name.get_ref(), keys.iter().copied())))
            }
            None => Ok(Self {
                reader,
                table,
                what,
                spot: reader.spot(value),
            }),
        }
    }

    fn fault(&self, cause: &str) -> InputError {
        InputError::at(self.spot, format!("{} {cause}", self.what))
    }

    fn text(&self, key: &str, limit: usize) -> Result<Option<String>> {
        self.table
            .get(key)
            .map(|value| self.reader.text(key, value, limit).map(String::from))
            .transpose()
    }

    fn key(&self, key: &str) -> Result<Option<Key>> {
        self.table
            .get(key)
            .map(|value| self.reader.key(key, value))
            .transpose()
    }

    fn number(&self, key: &str, range: std::ops::RangeInclusive<i64>) -> Result<Option<i32>> {
        let limits = || {
            format!(
                "{key} must be from {} to {}",
                range.start(),
                grouped(range.end())
            )
        };
        let check = |number: i64| {
            if range.contains(&number) {
                Ok(number as i32)
            } else {
                Err(limits())
            }
        };
        self.table
            .get(key)
            .map(|value| self.reader.number(key, value, check))
            .transpose()
    }

    fn list(&self, key: &str, wanted: &str) -> Result<&'a [Value<'a>]> {
        let Some(value) = self.table.get(key) else {
            return Ok(&[]);
        };
        value
            .get_ref()
            .as_array()
            .map(|list| &list[..])
            .ok_or_else(|| self.reader.mistyped(key, wanted, value))
    }

    fn keys(&self, key: &str) -> Result<Vec<Key>> {
        self.list(key, "a list of keys")?
            .iter()
            .map(|item| self.reader.key(key, item))
            .collect()
    }

    /// The `[section.KEY]` tables.
    fn each(&self, section: &str, noun: &str, keys: &[&str]) -> Result<Vec<(Key, Self)>> {
        let Some(value) = self.table.get(section) else {
            return Ok(Vec::new());
        };
        let one = |(name, value): (&Name, &'a Value)| {
            let key = self.reader.name(name);
            Ok((
                key.clone(),
                Self::new(
                    self.reader,
                    format!("the {noun} {}", quoted(&key.text)),
                    value,
                    keys,
                )?,
            ))
        };
        self.reader
            .table(section, &format!("made of [{section}.KEY] tables"), value)?
            .iter()
            .map(one)
            .collect()
    }
}

pub(super) fn parse(source: Source) -> Result<Expedition> {
    let (reader, table) = Reader::with_rules(&source.text, &TOP_KEYS)?;
    let top = Fields {
        reader: &reader,
        table: &table,
        what: "the expedition".into(),
        spot: Spot::Unknown,
    };
    let kits = top.each("kits", "kit", &["hero", "text"])?;
    let region = |(value, place)| {
        let keys = [
            "name", "story", "scene", "forks", "foes", "elites", "bosses",
        ];
        Fields::new(&reader, format!("region {place}"), value, &keys)
    };
    let regions: Vec<Fields> = top
        .list("regions", "made of [[regions]] tables")?
        .iter()
        .zip(1..)
        .map(region)
        .collect::<Result<_>>()?;
    if !(1..=MAX_KITS).contains(&kits.len()) {
        return Err(top.fault(&format!("needs from 1 to {MAX_KITS} [kits.KEY] tables")));
    } else if !(1..=MAX_REGIONS).contains(&regions.len()) {
        return Err(top.fault(&format!("needs from 1 to {MAX_REGIONS} [[regions]] tables")));
    }

    let mut blueprint = declarations((&reader, &table), &source.name, source.folder.as_deref())?;
    // Life carries over, so it always has a ceiling.
    blueprint.rules.get_or_insert_default().overheal = false;
    blueprint.hero = hero_key(&kits[0].1)?;
    let creature = boss_keys(&regions[0])?.swap_remove(0);
    blueprint.array = vec![Entry {
        creature,
        count: 1,
        overrides: Overrides::default(),
    }];
    let library = Scenario::from_blueprint(blueprint)?;

    let reward_keys = [
        "name", "text", "rare", "needs", "move", "replaces", "item", "max_life",
    ];
    let rewards = top.each("rewards", "reward", &reward_keys)?;
    Ok(Expedition {
        ending: top
            .text("ending", MAX_STORY)?
            .unwrap_or_else(|| "The last foe has fallen.".into()),
        rest: top.number("rest", 0..=100)?.unwrap_or(USUAL_REST),
        kits: kits
            .iter()
            .map(|(key, fields)| kit(key, fields, &library))
            .collect::<Result<_>>()?,
        rewards: rewards
            .iter()
            .map(|(key, fields)| reward(key, fields, &library))
            .collect::<Result<_>>()?,
        regions: regions
            .iter()
            .map(|fields| self::region(fields, &library))
            .collect::<Result<_>>()?,
        notes: notes(&top, &library)?,
        library,
        source: source.clone(),
    })
}

fn hero_key(kit: &Fields) -> Result<Key> {
    kit.key("hero")?
        .ok_or_else(|| kit.fault("needs hero = \"KEY\", a creature"))
}

fn boss_keys(region: &Fields) -> Result<Vec<Key>> {
    let keys = Some(region.keys("bosses")?).filter(|keys| (1..=MAX_BOSSES).contains(&keys.len()));
    keys.ok_or_else(|| {
        region.fault(&format!(
            "needs bosses, a list of 1 to {MAX_BOSSES} creatures"
        ))
    })
}

fn kit(key: &Key, fields: &Fields, library: &Scenario) -> Result<Kit> {
    let hero = library
        .catalogue
        .creature(&hero_key(fields)?, &Overrides::default(), Side::Hero)?;
    if hero.profile.moves.len() > MAX_MOVES {
        return Err(fields.fault(&format!("has a hero with more than {MAX_MOVES} moves")));
    } else if i64::from(hero.profile.max_life) > most_life() {
        return Err(fields.fault(&format!(
            "has a hero whose max_life is above {}",
            grouped(most_life())
        )));
    }
    Ok(Kit {
        key: key.text.clone(),
        text: fields.text("text", MAX_STORY)?.unwrap_or_default(),
        hero,
    })
}

fn most_life() -> i64 {
    (*Stat::Life.limits().end()).into()
}

fn heros_move(key: &Key, library: &Scenario) -> Result<Move> {
    let rulebook = library.rulebook();
    match rulebook.find(&key.text) {
        Some(Move::Retaliate) => Err(key.fault("only a foe can retaliate")),
        found => found.ok_or_else(|| key.fault(unknown("move", &key.text, rulebook.keys()))),
    }
}

fn reward(key: &Key, fields: &Fields, library: &Scenario) -> Result<Reward> {
    let find = |key: Option<Key>| key.map(|key| heros_move(&key, library)).transpose();
    let (gained, replaced) = (find(fields.key("move")?)?, find(fields.key("replaces")?)?);
    let (gift, name) = match (
        gained,
        replaced,
        fields.key("item")?,
        fields.number("max_life", 0..=most_life())?,
    ) {
        (Some(id), None, None, None) => (Gift::Move(id), library.rulebook().rule(id).name.clone()),
        (Some(to), Some(from), None, None) => (
            Gift::Upgrade { from, to },
            library.rulebook().rule(to).name.clone(),
        ),
        (None, None, Some(item), max_life) => {
            let keys = || library.catalogue.items.iter().map(|item| item.key.as_str());
            let index = keys().position(|known| known == item.text);
            let index = index.ok_or_else(|| item.fault(unknown("item", &item.text, keys())))?;
            (
                Gift::Item {
                    item: ItemId(index as u32),
                    max_life: max_life.unwrap_or(0),
                },
                item.text,
            )
        }
        _ => {
            return Err(
                fields.fault("needs either a move, with replaces if it is an upgrade, or an item, with any max_life")
            );
        }
    };
    let is_rare = fields.table.get("rare").map(|value| {
        value
            .get_ref()
            .as_bool()
            .ok_or_else(|| fields.reader.mistyped("rare", "true or false", value))
    });
    Ok(Reward {
        key: key.text.clone(),
        name: fields.text("name", MAX_NAME)?.unwrap_or(name),
        text: fields.text("text", MAX_STORY)?.unwrap_or_default(),
        is_rare: is_rare.transpose()?.unwrap_or(false),
        gift,
        needs: fields
            .keys("needs")?
            .iter()
            .map(|key| heros_move(key, library))
            .collect::<Result<_>>()?,
    })
}

fn notes(top: &Fields, library: &Scenario) -> Result<BTreeMap<String, String>> {
    let Some(value) = top.table.get("notes") else {
        return Ok(BTreeMap::new());
    };
    let rulebook = library.rulebook();
    let known = || {
        let creatures = library
            .catalogue
            .templates
            .iter()
            .map(|template| template.key.as_str());
        let counters = rulebook.counters.iter().map(|counter| &counter.key);
        rulebook
            .keys()
            .chain(rulebook.traits.iter().chain(counters).map(String::as_str))
            .chain(creatures)
    };
    let note = |(name, text): (&Name, &Value)| {
        let key = top.reader.name(name);
        if !known().any(|known| known == key.text) {
            return Err(key.fault(unknown(
                "move, trait, counter or creature",
                &key.text,
                known(),
            )));
        }
        Ok((
            key.text.clone(),
            top.reader.text(&key.text, text, MAX_STORY)?.into(),
        ))
    };
    top.reader
        .table("notes", "a table of texts", value)?
        .iter()
        .map(note)
        .collect()
}

fn region(fields: &Fields, library: &Scenario) -> Result<Region> {
    let creatures = |keys: Vec<Key>| -> Result<Vec<Creature>> {
        keys.iter()
            .map(|key| {
                library
                    .catalogue
                    .creature(key, &Overrides::default(), Side::Array)
            })
            .collect()
    };
    let scene = fields.key("scene")?.unwrap_or_else(|| Key::new(SCENES[0]));
    if !SCENES.contains(&scene.text.as_str()) {
        return Err(scene.fault(unknown("scene", &scene.text, SCENES)));
    }
    let (forks, foes) = (
        fields.number("forks", 0..=MAX_FORKS)?.unwrap_or(3) as usize,
        creatures(fields.keys("foes")?)?,
    );
    if forks > 0 && foes.is_empty() {
        return Err(fields.fault("needs foes, a list of creatures, or else forks = 0"));
    }
    Ok(Region {
        name: fields
            .text("name", MAX_NAME)?
            .ok_or_else(|| fields.fault("needs a name"))?,
        story: fields.text("story", MAX_STORY)?.unwrap_or_default(),
        scene: scene.text,
        forks,
        foes,
        elites: creatures(fields.keys("elites")?)?,
        bosses: creatures(boss_keys(fields)?)?,
    })
}
