//! Reads the table `war`.

use toml::de::DeTable;

use super::reader::{Reader, TomlValue};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::armies::{Armies, Goal, Melee, TimeLimit};
use crate::scenario::blueprint::{DeclaredWar, Entry};
use crate::scenario::ground::GroundKind;
use crate::scenario::limits::{self, MAX_CREATURES, MAX_PACE, MAX_REGIMENTS, MAX_TICKS};
use crate::scenario::terrain::Terrain;
use crate::text::grouped;

const KEYS: [&str; 12] = [
    "size", "terrain", "tiles", "mingle", "melee", "limit", "goal", "pace", "zone", "heroes",
    "arrays", "expect",
];

impl Reader<'_> {
    pub(in crate::scenario) fn war(&self, war: &TomlValue) -> Result<DeclaredWar, InputError> {
        let table = self.table("war", "a [war] table", war)?;
        self.check_keys(table, &KEYS)?;
        let needed = |key: &str, example: &str| {
            table
                .get(key)
                .ok_or_else(|| self.fault(war, format!("[war] needs {example}")))
        };
        let written = needed(
            "size",
            "the field's width and height in cells, such as size = [300, 200]",
        )?;
        let size = self.cells("size", "[width, height]", written)?;
        limits::check_field(size.map(u64::from)).map_err(|cause| self.fault(written, cause))?;

        let (kinds, ground_traits) = match table.get("tiles") {
            Some(tiles) => self.ground_kinds(tiles)?.into_iter().unzip(),
            None => Default::default(),
        };
        let terrain = self.terrain(table.get("terrain"), size, kinds)?;
        let mut armies = Armies::new(terrain, Default::default());

        let mut orders = Vec::new();
        for side in Side::BOTH {
            let tables = format!("at least one [[war.{}]] table", side.army());
            let value = needed(side.army(), &tables)?;
            let list = value.get_ref().as_array().filter(|list| !list.is_empty());
            let list = list.ok_or_else(|| self.mistyped(side.army(), &tables, value))?;
            if let Some(extra) = list.get(MAX_REGIMENTS) {
                return Err(self.fault(
                    extra,
                    format!("a side has at most {} regiments", grouped(MAX_REGIMENTS)),
                ));
            }
            for value in list {
                let (regiment, its_orders) = self.regiment(side, size, value)?;
                armies.regiments[side as usize].push(regiment);
                orders.push(its_orders);
            }
        }

        if let Some(value) = table.get("mingle") {
            armies.mingle = self.switch("mingle", value)?;
        }
        if let Some(value) = table.get("melee") {
            armies.melee = self.one_of("melee", value, Melee::ALL, Melee::name)?;
        }
        if let Some(value) = table.get("limit") {
            armies.limit = Some(self.time_limit(value)?);
        }
        if let Some(value) = table.get("goal") {
            armies.goal = Some(self.goal(value, &armies)?);
        }
        if let Some(value) = table.get("pace") {
            let pace = self.number("pace", value, |pace| {
                limits::within("pace", pace, 1..=MAX_PACE)
            })?;
            armies.pace = Some(pace.cast_unsigned());
        }
        if let Some(value) = table.get("zone") {
            armies.zone = Some(self.area("zone", size, value)?);
        }
        Ok(DeclaredWar {
            armies,
            orders,
            ground_traits,
        })
    }

    fn terrain(
        &self,
        map: Option<&TomlValue>,
        size: [u32; 2],
        kinds: Vec<GroundKind>,
    ) -> Result<Terrain, InputError> {
        match map {
            Some(map) if map.get_ref().is_str() => {
                Terrain::parse(&self.formula("terrain", map)?, size, kinds)
            }
            Some(other) => {
                Err(self.mistyped("terrain", "rows of tiles between \"\"\" and \"\"\"", other))
            }
            None => Ok(Terrain::bare(size).with_kinds(kinds)),
        }
    }

    fn time_limit(&self, value: &TomlValue) -> Result<TimeLimit, InputError> {
        const EXAMPLE: &str = "{ ticks = 1500, winner = \"heroes\" }";
        let table = self.full_table("limit", EXAMPLE, &["ticks", "winner"], value)?;
        let ticks = self.number("ticks", &table["ticks"], |ticks| {
            limits::within("ticks", ticks, 1..=MAX_TICKS as i32)
        })?;
        Ok(TimeLimit {
            ticks: ticks as u64,
            winner: self.one_of("winner", &table["winner"], Side::BOTH, Side::army)?,
        })
    }

    fn goal(&self, value: &TomlValue, armies: &Armies<Entry>) -> Result<Goal, InputError> {
        const EXAMPLE: &str = "{ side = \"arrays\", at = [0, 40, 10, 10], count = 25 }";
        let table = self.full_table("goal", EXAMPLE, &["side", "at", "count"], value)?;
        let count = self.number("count", &table["count"], |count| {
            limits::within("count", count, 1..=MAX_CREATURES as i32)
        })?;
        let goal = Goal {
            side: self.one_of("side", &table["side"], Side::BOTH, Side::army)?,
            area: self.area("at", armies.terrain.size(), &table["at"])?,
            count: count as u64,
        };
        let checked = armies.check_goal(&goal);
        checked.map_err(|cause| self.fault(&table["count"], cause))?;
        Ok(goal)
    }

    /// A table that has all of these keys, and no other.
    fn full_table<'v>(
        &self,
        what: &str,
        example: &str,
        keys: &[&str],
        value: &'v TomlValue,
    ) -> Result<&'v DeTable<'v>, InputError> {
        let table = self.table(what, &format!("a table such as {example}"), value)?;
        self.check_keys(table, keys)?;
        match keys.iter().find(|&&key| !table.contains_key(key)) {
            Some(key) => Err(self.fault(
                value,
                format!("{what} needs the key {key}, as in {what} = {example}"),
            )),
            None => Ok(table),
        }
    }
}
