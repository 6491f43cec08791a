//! Reads an expedition's TOML. Its creatures, items and rules are a scenario's.

use std::collections::BTreeMap;
use std::path::Path;

use super::definition::{Expedition, ExpeditionSource, Gift, Kit, MAX_MOVES, MapRegion, Reward};
use super::table_reader::TableReader;
use crate::input::{FileKind, InputError, read_text, unknown};
use crate::rules::{Move, Side, Stat};
use crate::scenario::limits::{MAX_NAME, MAX_STORY};
use crate::scenario::toml_file::Reader;
use crate::scenario::{Creature, Entry, ItemId, Key, Overrides, Scenario, declarations};
use crate::text::grouped;
use crate::warnings::Warnings;

pub(super) const BUILT_IN: &str = include_str!("../../assets/expedition.toml");

const TOP_KEYS: [&str; 15] = [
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
    "triggers",
];
const KIT_KEYS: [&str; 2] = ["hero", "text"];
const REWARD_KEYS: [&str; 8] = [
    "name", "text", "rare", "needs", "move", "replaces", "item", "max_life",
];
const REGION_KEYS: [&str; 7] = [
    "name", "story", "scene", "forks", "foes", "elites", "bosses",
];
/// The first is the default.
const SCENES: [&str; 5] = ["arena", "allotments", "arcade", "stair", "lair"];

const MAX_KITS: usize = 6;
const MAX_REGIONS: usize = 8;
const MAX_FORKS: i32 = 8;
const MAX_BOSSES: usize = 4;

const DEFAULT_FORKS: i32 = 3;
const DEFAULT_REST: i32 = 40;
const DEFAULT_ENDING: &str = "The last foe has fallen.";

impl Expedition {
    pub fn built_in() -> Self {
        Self::from_toml(BUILT_IN).expect("the embedded expedition is valid")
    }

    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        Self::parse(&ExpeditionSource {
            name: "Untitled".into(),
            folder: None,
            text: text.into(),
        })
    }

    pub fn open(path: &Path, warnings: &Warnings) -> Result<Self, InputError> {
        let text = read_text(path, warnings)?;
        let stem = path.file_stem().unwrap_or(path.as_os_str());
        // Without a working folder it has no portraits, and plays all the same.
        let absolute_path = std::path::absolute(path).ok();
        let source = ExpeditionSource {
            name: stem.to_string_lossy().into_owned(),
            folder: absolute_path
                .as_deref()
                .and_then(Path::parent)
                .map(Path::to_owned),
            text,
        };
        let checked = Self::parse(&source).and_then(|expedition| {
            expedition.library.check_written_formulas()?;
            Ok(expedition)
        });
        checked.map_err(|error| {
            let mistake = FileKind::Expedition.mistaken_for(path, &source.text);
            mistake
                .map_or(error, InputError::new)
                .within(path.display())
        })
    }

    /// Whether a file is meant as an expedition, valid or not.
    pub fn is_at(path: &Path) -> bool {
        let is_expedition = |text: String| FileKind::of(path, &text) == Some(FileKind::Expedition);
        path.is_file() && read_text(path, &Warnings::default()).is_ok_and(is_expedition)
    }

    pub(super) fn parse(source: &ExpeditionSource) -> Result<Self, InputError> {
        let (reader, table) = Reader::with_rules(&source.text, &TOP_KEYS)?;
        let top = TableReader::top(&reader, &table);
        let kits = top.keyed_tables("kits", "kit", &KIT_KEYS)?;
        let regions = top.listed_tables("regions", "region", &REGION_KEYS)?;
        if !(1..=MAX_KITS).contains(&kits.len()) {
            return Err(top.fault(&format!("needs from 1 to {MAX_KITS} [kits.KEY] tables")));
        }
        if !(1..=MAX_REGIONS).contains(&regions.len()) {
            return Err(top.fault(&format!("needs from 1 to {MAX_REGIONS} [[regions]] tables")));
        }

        let folder = source.folder.as_deref();
        let mut blueprint = declarations(&reader, &table, &source.name, folder)?;
        // Life carries over, so it always has a ceiling.
        blueprint.rules.get_or_insert_default().overheal = false;
        // A scenario needs a fight, and any will do for the library.
        blueprint.hero = hero_key(&kits[0].1)?;
        blueprint.array = vec![Entry {
            creature: boss_keys(&regions[0])?.swap_remove(0),
            count: 1,
            overrides: Overrides::default(),
        }];
        let library = Scenario::from_blueprint(blueprint)?;

        let rewards = top.keyed_tables("rewards", "reward", &REWARD_KEYS)?;
        let kits = kits.iter().map(|(key, kit)| read_kit(key, kit, &library));
        let rewards = (rewards.iter()).map(|(key, reward)| read_reward(key, reward, &library));
        let regions = regions.iter().map(|region| read_region(region, &library));
        Ok(Self {
            ending: (top.text("ending", MAX_STORY)?).unwrap_or(DEFAULT_ENDING.into()),
            rest: top.number("rest", 0..=100)?.unwrap_or(DEFAULT_REST),
            kits: kits.collect::<Result<_, _>>()?,
            rewards: rewards.collect::<Result<_, _>>()?,
            regions: regions.collect::<Result<_, _>>()?,
            notes: read_notes(&top, &library)?,
            library,
            source: source.clone(),
        })
    }
}

fn read_kit(key: &str, table: &TableReader, library: &Scenario) -> Result<Kit, InputError> {
    let hero = find_creature(&hero_key(table)?, Side::Hero, library)?;
    if hero.profile.moves.len() > MAX_MOVES {
        return Err(table.fault(&format!("has a hero with more than {MAX_MOVES} moves")));
    }
    if hero.profile.max_life > life_limit() {
        let limit = grouped(life_limit());
        return Err(table.fault(&format!("has a hero whose max_life is above {limit}")));
    }
    Ok(Kit {
        key: key.into(),
        text: read_prose(table, "text")?,
        hero,
    })
}

fn hero_key(kit: &TableReader) -> Result<Key, InputError> {
    let key = kit.key("hero")?;
    key.ok_or_else(|| kit.fault("needs hero = \"KEY\", a creature"))
}

fn read_reward(key: &str, table: &TableReader, library: &Scenario) -> Result<Reward, InputError> {
    let gift = read_gift(table, library)?;
    let name = match (table.text("name", MAX_NAME)?, gift) {
        (Some(name), _) => name,
        (None, Gift::Move(gained) | Gift::Upgrade { to: gained, .. }) => {
            library.rulebook().rule(gained).name.clone()
        }
        (None, Gift::Item { item, .. }) => library.catalogue.item(item).key.clone(),
    };
    let text = read_prose(table, "text")?;
    let is_rare = table.flag("rare")?;
    let mut needs = Vec::new();
    for needed in table.keys("needs")? {
        needs.push(find_hero_move(&needed, library)?);
    }
    Ok(Reward {
        key: key.into(),
        name,
        text,
        is_rare,
        gift,
        needs,
    })
}

fn read_gift(table: &TableReader, library: &Scenario) -> Result<Gift, InputError> {
    let read_move = |key: &str| match table.key(key)? {
        Some(name) => find_hero_move(&name, library).map(Some),
        None => Ok(None),
    };
    let gained = read_move("move")?;
    let replaced = read_move("replaces")?;
    let item = table.key("item")?;
    let max_life = table.number("max_life", 0..=life_limit())?;
    match (gained, replaced, item, max_life) {
        (Some(gained), None, None, None) => Ok(Gift::Move(gained)),
        (Some(to), Some(from), None, None) => Ok(Gift::Upgrade { from, to }),
        (None, None, Some(item), _) => Ok(Gift::Item {
            item: find_item(&item, library)?,
            max_life: max_life.unwrap_or(0),
        }),
        _ => Err(table.fault(
            "needs either a move, with replaces if it is an upgrade, or an item, with any max_life",
        )),
    }
}

fn read_region(table: &TableReader, library: &Scenario) -> Result<MapRegion, InputError> {
    let find_foes = |keys: Vec<Key>| -> Result<Vec<Creature>, InputError> {
        let find = |key| find_creature(key, Side::Array, library);
        keys.iter().map(find).collect()
    };
    let scene = table.key("scene")?.unwrap_or(Key::new(SCENES[0]));
    if !SCENES.contains(&scene.text.as_str()) {
        return Err(scene.fault(unknown("scene", &scene.text, SCENES)));
    }
    let forks = table.number("forks", 0..=MAX_FORKS)?;
    let forks = forks.unwrap_or(DEFAULT_FORKS) as usize;
    let foes = find_foes(table.keys("foes")?)?;
    if forks > 0 && foes.is_empty() {
        return Err(table.fault("needs foes, a list of creatures, or else forks = 0"));
    }
    let Some(name) = table.text("name", MAX_NAME)? else {
        return Err(table.fault("needs a name"));
    };
    Ok(MapRegion {
        name,
        story: read_prose(table, "story")?,
        scene: scene.text,
        forks,
        foes,
        elites: find_foes(table.keys("elites")?)?,
        bosses: find_foes(boss_keys(table)?)?,
    })
}

fn boss_keys(region: &TableReader) -> Result<Vec<Key>, InputError> {
    let keys = region.keys("bosses")?;
    if !(1..=MAX_BOSSES).contains(&keys.len()) {
        let cause = format!("needs bosses, a list of 1 to {MAX_BOSSES} creatures");
        return Err(region.fault(&cause));
    }
    Ok(keys)
}

fn read_notes(
    top: &TableReader,
    library: &Scenario,
) -> Result<BTreeMap<String, String>, InputError> {
    let rulebook = library.rulebook();
    let templates = &library.catalogue.templates;
    let mut known: Vec<&str> = rulebook.keys().collect();
    known.extend(rulebook.traits.iter().map(String::as_str));
    known.extend(rulebook.counters.iter().map(|counter| &*counter.key));
    known.extend(templates.iter().map(|template| &*template.key));

    let check = |key: &Key| {
        if known.contains(&&*key.text) {
            return Ok(());
        }
        let kinds = "move, trait, counter or creature";
        Err(key.fault(unknown(kinds, &key.text, known.iter().copied())))
    };
    Ok(top.texts("notes", MAX_STORY, check)?.into_iter().collect())
}

/// A text that may be left out, and is then empty.
fn read_prose(table: &TableReader, key: &str) -> Result<String, InputError> {
    Ok(table.text(key, MAX_STORY)?.unwrap_or_default())
}

fn find_creature(key: &Key, side: Side, library: &Scenario) -> Result<Creature, InputError> {
    library.catalogue.creature(key, &Overrides::default(), side)
}

fn find_hero_move(key: &Key, library: &Scenario) -> Result<Move, InputError> {
    let rulebook = library.rulebook();
    match rulebook.find(&key.text) {
        None => Err(key.fault(unknown("move", &key.text, rulebook.keys()))),
        Some(Move::Retaliate) => Err(key.fault("only a foe can retaliate")),
        Some(found) => Ok(found),
    }
}

fn find_item(key: &Key, library: &Scenario) -> Result<ItemId, InputError> {
    let known = || library.catalogue.items.iter().map(|item| item.key.as_str());
    match known().position(|known| known == key.text) {
        Some(index) => Ok(ItemId(index as u32)),
        None => Err(key.fault(unknown("item", &key.text, known()))),
    }
}

fn life_limit() -> i32 {
    *Stat::Life.limits().end()
}
