//! A creature's traits, triggers and conditions, each as a small tag.

use bevy::prelude::EntityRef;
use egui::{
    Color32, Label, Rect, Response, RichText, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType,
    vec2,
};

use super::explanations::{explain_condition, explain_trait, explain_trigger};
use crate::battle::{Cast, Gauge, Identity};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme};
use crate::gui::shared::navigation::CurrentSetting;
use crate::rules::{Icon, Side, TriggerId};
use crate::text::{grouped, printable, shortened};

const MAXIMUM_TRAITS_SHOWN: usize = 6;
const MAXIMUM_TRIGGERS_SHOWN: usize = 4;
const LONGEST_WORD: usize = 16;
const COUNTER_COLOURS: [Color32; 4] = [theme::SKY, theme::ROSE, theme::CORAL, theme::VIOLET];
const HEIGHT: f32 = 25.0;
const PADDING: f32 = 9.0;
const PADDING_WITH_ICON: f32 = 28.0;

pub struct ChipRow<'w> {
    pub creature: EntityRef<'w>,
    pub cast: &'w Cast,
    /// How a screen reader's labels begin.
    pub owner: &'static str,
    /// Another app has none.
    pub setting: Option<&'w CurrentSetting>,
}

impl ChipRow<'_> {
    pub fn show_traits(&self, ui: &mut Ui, art: &mut Art) {
        let traits = self.traits_other_than_zero();
        let (shown, hidden) = traits.split_at(traits.len().min(MAXIMUM_TRAITS_SHOWN));

        for (index, text) in shown {
            let chip = self.show_chip(ui, art, text, None, theme::PARCHMENT);
            chip.on_hover_ui(|ui| {
                let rulebook = self.cast.rulebook();
                ui.label(
                    self.note_or(&rulebook.traits[*index], || explain_trait(*index, rulebook)),
                );
            });
        }
        show_hidden(ui, hidden.iter().map(|(_, text)| text.clone()).collect());
    }

    pub fn show_triggers(&self, ui: &mut Ui, art: &mut Art, who: Identity) {
        let rulebook = self.cast.rulebook();
        let triggers = self.cast.triggers_of(self.creature, who);
        let mut without_art = Vec::new();
        for &id in triggers.iter() {
            if !self.show_as_item(ui, art, id) {
                without_art.push(rulebook.trigger(id));
            }
        }
        let mut rules = without_art.into_iter();

        for rule in rules.by_ref().take(MAXIMUM_TRIGGERS_SHOWN) {
            let name = shortened(&rule.name, LONGEST_WORD);
            let chip = self.show_chip(ui, art, &name, Some(rule.icon), theme::VIOLET);
            chip.on_hover_ui(|ui| {
                ui.label(self.note_or(&rule.key, || explain_trigger(rule, rulebook)));
            });
        }
        show_hidden(
            ui,
            rules
                .map(|rule| shortened(&rule.name, LONGEST_WORD))
                .collect(),
        );
    }

    /// Shows the picture of the item that a trigger comes with, once for all of its triggers. Returns whether there is one.
    fn show_as_item(&self, ui: &mut Ui, art: &mut Art, id: TriggerId) -> bool {
        let items = &self.cast.scenario.catalogue.items;
        let Some(item) = items.iter().find(|item| item.triggers.contains(&id)) else {
            return false;
        };
        let Some(picture) = Picture::drawn_for_item(&item.key) else {
            return false;
        };
        if item.triggers[0] == id {
            let rulebook = self.cast.rulebook();
            let rule = rulebook.trigger(id);
            let image = art
                .image(ui, &picture, HEIGHT)
                .alt_text(format!("{} {}", self.owner, rule.name));
            ui.add(image).on_hover_ui(|ui| {
                ui.strong(printable(&names::capitalised(&rule.name)));
                ui.label(self.note_or(&rule.key, || explain_trigger(rule, rulebook)));
            });
        }
        true
    }

    /// What the fight's author says of a key, or else what its rules do.
    fn note_or(&self, key: &str, explain: impl FnOnce() -> String) -> String {
        match self.setting.and_then(|setting| setting.note_on(key)) {
            Some(note) => printable(&names::capitalised(note)).into(),
            None => explain(),
        }
    }

    /// Guard, poison, stun and counters, while they are above 0.
    pub fn show_conditions(&self, ui: &mut Ui, art: &mut Art, is_guard_spent: bool) {
        let conditions = Gauge::all(self.cast, Side::Array).filter(|gauge| gauge.is_condition());
        for condition in conditions {
            let Some(value @ 1..) = condition.read(self.creature) else {
                continue;
            };
            if condition == Gauge::Guard && is_guard_spent {
                continue;
            }
            let name = shortened(&condition.name(self.cast), LONGEST_WORD);
            let text = format!("{name} {}", grouped(value));
            let icon = icon_of(condition);
            let colour = match condition {
                Gauge::Counter(index) => COUNTER_COLOURS[index % COUNTER_COLOURS.len()],
                _ => theme::of_icon(icon),
            };

            let chip = self.show_chip(ui, art, &text, Some(icon), colour);
            chip.on_hover_ui(|ui| {
                let name = condition.name(self.cast);
                if let Some(note) = self.setting.and_then(|setting| setting.note_on(&name)) {
                    ui.label(printable(&names::capitalised(note)));
                }
                ui.label(explain_condition(condition, self.cast));
            });
        }
    }

    /// Each one's place in the rulebook, and its text.
    fn traits_other_than_zero(&self) -> Vec<(usize, String)> {
        let mut traits = Vec::new();
        for (index, key) in self.cast.rulebook().traits.iter().enumerate() {
            if let Some(value) = Gauge::Trait(index).text(self.creature, self.cast)
                && value != "0"
            {
                let key = shortened(key, LONGEST_WORD);
                let value = shortened(&value, LONGEST_WORD);
                traits.push((index, format!("{key} {value}")));
            }
        }
        traits
    }

    fn show_chip(
        &self,
        ui: &mut Ui,
        art: &mut Art,
        text: &str,
        icon: Option<Icon>,
        colour: Color32,
    ) -> Response {
        let galley = ui
            .painter()
            .layout_no_wrap(printable(text).into(), theme::body(15.5), colour);
        let indent = if icon.is_some() {
            PADDING_WITH_ICON
        } else {
            PADDING
        };
        let size = vec2(indent + galley.size().x + PADDING, HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());

        let corner_radius = if icon.is_some() { 12 } else { 5 };
        ui.painter().rect(
            rect,
            corner_radius,
            theme::INK,
            (1.2, colour),
            StrokeKind::Inside,
        );
        if let Some(icon) = icon {
            let centre = rect.left_center() + vec2(15.0, 0.0);
            let icon_rect = Rect::from_center_size(centre, Vec2::splat(19.0));
            art.paint(ui, &Picture::of_icon(icon), icon_rect, Color32::WHITE);
        }
        let text_corner = rect.left_center() + vec2(indent, -galley.size().y / 2.0);
        ui.painter().galley(text_corner, galley, colour);

        let label = format!("{} {text}", self.owner);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
        response
    }
}

/// The count of the chips that there is no room for, with their texts under the pointer.
fn show_hidden(ui: &mut Ui, texts: Vec<String>) {
    if !texts.is_empty() {
        let count = RichText::new(format!("+{}", texts.len())).weak();
        ui.add(Label::new(count).extend())
            .on_hover_text(texts.join("\n"));
    }
}

fn icon_of(condition: Gauge) -> Icon {
    match condition {
        Gauge::Guard => Icon::Shield,
        Gauge::Poison => Icon::Poison,
        Gauge::Stun => Icon::Stun,
        _ => Icon::Spark,
    }
}
