//! Reads the table `war.tiles`.

use super::reader::{Reader, TomlKey, TomlValue};
use crate::input::InputError;
use crate::scenario::ground::{GroundKind, GroundLook};
use crate::scenario::key::Key;
use crate::scenario::limits::{self, MAX_GROUND_KINDS, MAX_NAME};
use crate::scenario::terrain::Tile;
use crate::text::quoted;

/// A kind of ground, and beside it what it adds to traits, by their keys.
type DeclaredGround = (GroundKind, Vec<(Key, i32)>);

impl Reader<'_> {
    pub(super) fn ground_kinds(
        &self,
        tiles: &TomlValue,
    ) -> Result<Vec<DeclaredGround>, InputError> {
        let table = self.table(
            "tiles",
            "made of lines such as tiles.\"^\" = { slow = 2 }",
            tiles,
        )?;
        if let Some(extra) = table.keys().nth(MAX_GROUND_KINDS) {
            let cause = format!("a war has at most {MAX_GROUND_KINDS} kinds of tile of its own");
            return Err(self.fault(extra, cause));
        }
        let kinds = table
            .iter()
            .map(|(key, value)| self.ground_kind(key, value));
        kinds.collect()
    }

    fn ground_kind(&self, key: &TomlKey, value: &TomlValue) -> Result<DeclaredGround, InputError> {
        let symbol = self.tile_symbol(key)?;
        let table = self.table(
            "a tile",
            "a table such as { name = \"Hill\", slow = 2 }",
            value,
        )?;
        self.check_keys(table, &["name", "look", "slow", "traits"])?;

        let name = table
            .get("name")
            .map(|name| self.text("name", name, MAX_NAME));
        let name = name.transpose()?;
        let slow = match table.get("slow") {
            Some(slow) => self.number("slow", slow, limits::check_slow)?,
            None => 1,
        };
        let traits = match table.get("traits") {
            Some(traits) => self.ground_traits(traits)?,
            None => Vec::new(),
        };
        let look = match table.get("look") {
            Some(look) => self.one_of("look", look, GroundLook::ALL, GroundLook::name)?,
            None => GroundLook::fitting(name.unwrap_or(""), slow, !traits.is_empty()),
        };
        let kind = GroundKind {
            symbol,
            name: name.unwrap_or(look.name()).into(),
            look,
            slow,
            traits: Vec::new(),
        };
        Ok((kind, traits))
    }

    fn tile_symbol(&self, key: &TomlKey) -> Result<char, InputError> {
        let Ok(symbol) = key.get_ref().parse() else {
            let cause = format!(
                "a tile's key is the one character that stands for it in the terrain, as in tiles.\"^\", not {}",
                quoted(key.get_ref())
            );
            return Err(self.fault(key, cause));
        };
        Tile::check_own_symbol(symbol).map_err(|cause| self.fault(key, cause))?;
        Ok(symbol)
    }

    fn ground_traits(&self, value: &TomlValue) -> Result<Vec<(Key, i32)>, InputError> {
        let mut traits = Vec::new();
        for (name, value) in self.table("traits", "a table such as { ac = 2 }", value)? {
            let key = self.name(name);
            let added = self.number(&key.text, value, |n| limits::check_trait(&key.text, n))?;
            traits.push((key, added));
        }
        Ok(traits)
    }
}
