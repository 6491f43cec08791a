//! The fields for the stats, traits and moves of a regiment's creatures.

use egui::collapsing_header::CollapsingState;
use egui::{RichText, Ui};

use super::fields::{checked_field, hint, number, number_within};
use crate::gui::look::{names, widgets};
use crate::gui::status_panel::stat_matters;
use crate::input::InputError;
use crate::rules::{Effect, Move, Side, Stat};
use crate::scenario::Creature;
use crate::scenario::draft::{EntryPlace, RegimentPlace, WarDraft};
use crate::scenario::limits::{MAX_ARRAY, MAX_BLAST, MAX_RANGE};
use crate::text::shortened;

/// Of a regiment's array.
const ENTRIES_SHOWN: usize = 20;

/// Each of a regiment's creatures, folded away under its name. Returns why a change was refused.
pub fn show_creatures(
    ui: &mut Ui,
    draft: &mut WarDraft,
    regiment: RegimentPlace,
) -> Option<InputError> {
    let entries = draft.regiment(regiment).groups.len();
    let mut refusal = None;
    let mut dropped = None;
    for index in 0..entries.min(ENTRIES_SHOWN) {
        let place = EntryPlace { regiment, index };
        let id = ui.make_persistent_id((regiment.side as usize, regiment.index, index));
        let mut fold = CollapsingState::load_with_default_open(ui.ctx(), id, false);
        let creature = draft.creature(place);

        ui.horizontal(|ui| {
            let name = match &creature {
                Ok(creature) => names::of_creature(&draft.library, creature),
                Err(_) => draft.regiment(regiment).groups[index].creature.text.clone(),
            };
            let label = format!("Edit {}", shortened(&name, 13));
            if ui
                .add(egui::Button::new(label).selected(fold.is_open()))
                .clicked()
            {
                fold.toggle(ui);
            }
            if regiment.side == Side::Array {
                let entry = &mut draft.regiment_mut(regiment).groups[index];
                number(ui, "×", &mut entry.count, MAX_ARRAY.into());
            }
            if entries > 1 && ui.small_button("Drop").clicked() {
                dropped = Some(index);
            }
        });
        if fold.is_open() {
            ui.indent(id, |ui| match &creature {
                Ok(creature) => {
                    let mut editor = CreatureEditor {
                        draft,
                        place,
                        creature,
                        refusal: &mut refusal,
                    };
                    editor.show(ui);
                }
                Err(error) => widgets::error(ui, error.cause()),
            });
        }
        fold.store(ui.ctx());
    }
    if let Some(index) = dropped {
        draft.regiment_mut(regiment).groups.remove(index);
    }
    refusal
}

struct CreatureEditor<'a> {
    draft: &'a mut WarDraft,
    place: EntryPlace,
    /// As it was when the frame began.
    creature: &'a Creature,
    refusal: &'a mut Option<InputError>,
}

impl CreatureEditor<'_> {
    fn show(&mut self, ui: &mut Ui) {
        self.show_stats(ui);
        self.show_traits(ui);

        let mut moves = self.creature.profile.moves.to_vec();
        moves.sort_unstable();
        moves.dedup();
        if moves.iter().any(|choice| choice.is_own()) {
            hint(ui, "A change to a move is for everyone who has it.");
        }
        for &choice in &moves {
            ui.push_id(choice.index(), |ui| {
                self.show_move(ui, choice, moves.len() > 1)
            });
        }

        let add = ui.button("+ Ranged attack");
        if add
            .on_hover_text("A new move, for this regiment alone")
            .clicked()
        {
            let added = self.draft.add_move(self.place);
            self.note(added);
        }
        if self.draft.regiment(self.place.regiment).strategy.is_some() {
            hint(ui, "It plays only the moves that its strategy names.");
        }
    }

    fn note(&mut self, change: Result<(), InputError>) {
        if let Err(error) = change {
            *self.refusal = Some(error);
        }
    }

    fn show_stats(&mut self, ui: &mut Ui) {
        for stat in Stat::ALL {
            let rulebook = self.draft.library.rulebook();
            if stat != Stat::Life && !stat_matters(stat, &self.creature.profile, rulebook) {
                continue;
            }
            let mut value = self.creature.stats[stat];
            let limits = stat.limits();
            let allowed = i64::from(*limits.start())..=i64::from(*limits.end());
            let label = names::capitalised(stat.name());
            let row = ui.horizontal(|ui| number_within(ui, &label, &mut value, allowed));
            if row.inner {
                let set = self.draft.set_stat(self.place, stat, value);
                self.note(set);
            }
        }
    }

    fn show_traits(&mut self, ui: &mut Ui) {
        let library = self.draft.library.clone();
        let traits = library.rulebook().traits.iter();
        for (key, value) in traits.zip(&self.creature.profile.traits) {
            checked_field(ui, &shortened(key, 16), &value.to_string(), |text| {
                self.draft.set_trait(self.place, key, text)
            });
        }
    }

    fn show_move(&mut self, ui: &mut Ui, choice: Move, can_drop: bool) {
        let library = self.draft.library.clone();
        let rule = library.rulebook().rule(choice);
        let key = shortened(&rule.key, 16);
        ui.horizontal(|ui| {
            ui.label(RichText::new(&key).strong());
            if can_drop && ui.small_button(format!("Drop {key}")).clicked() {
                let dropped = self.draft.drop_move(self.place, choice);
                self.note(dropped);
            }
        });
        if !choice.is_own() {
            return;
        }

        let is_attack = library.rulebook().is_attack(choice);
        if is_attack {
            let mut range = rule.range;
            let mut blast = rule.blast;
            let row = ui.horizontal(|ui| {
                number(ui, "Range", &mut range, MAX_RANGE as u64)
                    | number_within(ui, "Blast", &mut blast, 0..=MAX_BLAST.into())
            });
            if row.inner {
                let set = self.draft.set_reach(choice, range, blast);
                self.note(set);
            }
        }
        for effect in Effect::ALL {
            let formula = self.draft.formula(choice, effect).to_owned();
            // A field must not go as its text is being replaced, so only this one may be blank.
            let may_be_blank = effect == Effect::Hits && is_attack;
            if formula.is_empty() && !may_be_blank {
                continue;
            }
            checked_field(ui, &names::capitalised(effect.name()), &formula, |text| {
                if text.trim().is_empty() && !may_be_blank {
                    return Err(InputError::new("write a number, or dice such as 2d6"));
                }
                self.draft.set_formula(choice, effect, text)
            });
        }
    }
}
