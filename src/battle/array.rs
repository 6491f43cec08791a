//! The queue of foes.

use bevy::prelude::*;

use super::components::Identity;

/// The ordered queue of foes. Only its head fights. The fallen keep their entities, and stay readable.
#[derive(Resource, Clone, Default)]
pub struct DwemthysArray {
    /// The fallen in the order of their deaths, then those standing.
    pub(super) line: Vec<(Entity, Identity)>,
    pub(super) fallen: usize,
    /// Each creature's index in `line`, by id.
    places: Vec<u32>,
}

impl DwemthysArray {
    pub(super) fn new(line: Vec<(Entity, Identity)>) -> Self {
        let mut array = Self {
            line,
            fallen: 0,
            places: Vec::new(),
        };
        array.renumber();
        array
    }

    /// The foe, unless the fight is won.
    pub fn head(&self) -> Option<Entity> {
        self.iter().next()
    }

    /// The creatures still standing, head first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.standing().iter().map(|&(entity, _)| entity)
    }

    /// How many creatures still stand.
    pub fn len(&self) -> usize {
        self.standing().len()
    }

    /// Whether the fight is won.
    pub fn is_empty(&self) -> bool {
        self.standing().is_empty()
    }

    pub(crate) fn standing(&self) -> &[(Entity, Identity)] {
        &self.line[self.fallen..]
    }

    /// The head, or the last to fall once the fight is won.
    pub(super) fn foe(&self) -> (Entity, Identity) {
        self.line[self.fallen.min(self.line.len() - 1)]
    }

    /// A standing foe's place in the queue, 1 for the head.
    pub(crate) fn place(&self, who: Identity) -> Option<usize> {
        let index = *self.places.get(who.id.0 as usize)? as usize;
        let (_, found) = *self.line.get(index)?;
        if found != who || index < self.fallen {
            return None;
        }
        Some(index - self.fallen + 1)
    }

    pub(super) fn insert(&mut self, place: usize, foe: (Entity, Identity)) {
        self.line.insert(self.fallen + place - 1, foe);
        self.renumber();
    }

    pub(super) fn remove(&mut self, place: usize) -> (Entity, Identity) {
        let foe = self.line.remove(self.fallen + place - 1);
        self.renumber();
        foe
    }

    /// Brings the dead to the head of the queue, and keeps the order of the rest.
    pub(super) fn bring_forward(&mut self, is_dead: impl Fn(Entity) -> bool) {
        self.line[self.fallen..].sort_by_cached_key(|&(entity, _)| !is_dead(entity));
        self.renumber();
    }

    /// Whether everyone stands where the scenario put them.
    pub(super) fn is_in_order(&self) -> bool {
        self.line
            .iter()
            .zip(1..)
            .all(|((_, who), id)| who.id.0 == id)
    }

    fn renumber(&mut self) {
        let ids = self.line.iter().map(|(_, who)| who.id.0 as usize);
        let id_count = ids.clone().max().map_or(0, |last| last + 1);
        self.places.resize(id_count, 0);
        for (index, id) in ids.enumerate() {
            self.places[id] = index as u32;
        }
    }
}
