//! Reads an expedition's TOML. Its creatures, items and rules are a scenario's.

mod events;
mod lookup;
mod ranks;
mod regions;
mod rewards;
mod table_reader;

use std::collections::BTreeMap;
use std::path::Path;

use self::events::read_events;
use self::lookup::{MAX_COINS, MAX_UNLOCK, find_creature, find_offer_kind, life_limit};
use self::ranks::read_twists;
use self::regions::{REGION_KEYS, boss_keys, read_region};
use self::rewards::{read_builds, read_rewards};
use self::table_reader::TableReader;
use super::definition::{Expedition, ExpeditionSource, Kit, MAX_MOVES, OfferKind, Purse};
use super::seed::MAX_UNLOCKS;
use crate::input::{FileKind, InputError, kind_at, read_text, unknown};
use crate::platform::files;
use crate::rules::Side;
use crate::scenario::limits::MAX_STORY;
use crate::scenario::toml_file::Reader;
use crate::scenario::{Entry, Key, Overrides, Scenario, declarations};
use crate::text::grouped;
use crate::warnings::Warnings;

pub(super) const BUILT_IN: &str = include_str!("../../../assets/expedition.toml");

const TOP_KEYS: [&str; 22] = [
    "name",
    "story",
    "ending",
    "rest",
    "rest_upgrades",
    "loot",
    "shop",
    "coins",
    "kits",
    "builds",
    "rewards",
    "events",
    "ranks",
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
const KIT_KEYS: [&str; 3] = ["hero", "text", "unlock"];
const COIN_KEYS: [&str; 4] = ["start", "foe", "elite", "boss"];

const MAX_KITS: usize = 6;
const MAX_REGIONS: usize = 8;
/// At one stop, for which the window has room.
const MAX_OFFERS: usize = 5;

const DEFAULT_OFFERS: [OfferKind; 3] = [OfferKind::Move, OfferKind::Upgrade, OfferKind::Item];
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
        let absolute_path = files::absolute(path).ok();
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
        kind_at(path) == Some(FileKind::Expedition)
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

        let kits = kits.iter().map(|(key, kit)| read_kit(key, kit, &library));
        let kits = kits.collect::<Result<_, _>>()?;
        let builds = read_builds(&top)?;
        let rewards = read_rewards(&top, &builds, &library)?;
        let events = read_events(&top, &rewards)?;
        let regions = regions
            .iter()
            .map(|region| read_region(region, &events, &library));
        let regions: Vec<_> = regions.collect::<Result<_, _>>()?;
        // Sleep takes one place.
        let rest_upgrades = top.number("rest_upgrades", 0..=MAX_OFFERS as i32 - 1)?;

        let expedition = Self {
            ending: (top.text("ending", MAX_STORY)?).unwrap_or(DEFAULT_ENDING.into()),
            rest: top.number("rest", 0..=100)?.unwrap_or(DEFAULT_REST),
            rest_upgrades: rest_upgrades.unwrap_or(0) as usize,
            loot: read_offer_kinds(&top, "loot")?,
            stock: read_offer_kinds(&top, "shop")?,
            purse: read_purse(&top)?,
            twists: read_twists(&top, &regions, &library)?,
            notes: read_notes(&top, &library)?,
            kits,
            builds,
            rewards,
            events,
            regions,
            library,
            source: source.clone(),
        };
        if expedition.kits[0].unlock > 0 {
            return Err(top.fault("needs a first kit with no unlock, to start with"));
        }
        if expedition.unlocks().len() > MAX_UNLOCKS {
            return Err(top.fault(&format!(
                "has more than {MAX_UNLOCKS} different values of unlock"
            )));
        }
        Ok(expedition)
    }
}

fn read_offer_kinds(top: &TableReader, key: &str) -> Result<Vec<OfferKind>, InputError> {
    if !top.has(key) {
        return Ok(DEFAULT_OFFERS.into());
    }
    let kinds = top.found(key, find_offer_kind)?;
    if kinds.len() > MAX_OFFERS {
        return Err(top.fault(&format!("has more than {MAX_OFFERS} places in its {key}")));
    }
    Ok(kinds)
}

fn read_purse(top: &TableReader) -> Result<Purse, InputError> {
    let Some(table) = top.section("coins", &COIN_KEYS)? else {
        return Ok(Purse::default());
    };
    let coins = |key: &str| Ok::<_, InputError>(table.number(key, 0..=MAX_COINS)?.unwrap_or(0));
    Ok(Purse {
        start: coins("start")?,
        foe: coins("foe")?,
        elite: coins("elite")?,
        boss: coins("boss")?,
    })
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
        text: table.prose("text")?,
        hero,
        unlock: table.number("unlock", 0..=MAX_UNLOCK)?.unwrap_or(0) as usize,
    })
}

fn hero_key(kit: &TableReader) -> Result<Key, InputError> {
    let key = kit.key("hero")?;
    key.ok_or_else(|| kit.fault("needs hero = \"KEY\", a creature"))
}

fn read_notes(
    top: &TableReader,
    library: &Scenario,
) -> Result<BTreeMap<String, String>, InputError> {
    let rulebook = library.rulebook();
    let templates = &library.catalogue.templates;
    let mut known: Vec<&str> = rulebook.keys().collect();
    known.extend(rulebook.triggers.iter().map(|trigger| trigger.key.as_str()));
    known.extend(rulebook.traits.iter().map(String::as_str));
    known.extend(rulebook.counters.iter().map(|counter| &*counter.key));
    known.extend(templates.iter().map(|template| &*template.key));

    let check = |key: &Key| {
        if known.contains(&&*key.text) {
            return Ok(());
        }
        let kinds = "move, trigger, trait, counter or creature";
        Err(key.fault(unknown(kinds, &key.text, known.iter().copied())))
    };
    Ok(top.texts("notes", MAX_STORY, check)?.into_iter().collect())
}
