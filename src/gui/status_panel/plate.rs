//! One creature's half of the panel.

use bevy::prelude::{EntityRef, World};
use egui::{Align, Label, Layout, RichText, Ui, WidgetInfo, WidgetType};

use super::chips::ChipRow;
use super::explanations::{explain_stat, stat_matters};
use super::lag::{AnimationLag, LifeLag};
use super::life_bar::{LifeBar, PeakLives};
use crate::battle::{
    BattleInternals, Cargo, Cast, CreatureId, Gauge, Identity, Roster, read_stats,
};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme, widgets};
use crate::gui::shared::life_changes::life_reached;
use crate::gui::shared::navigation::CurrentSetting;
use crate::rules::rulebook_moves::guard_held;
use crate::rules::{LIFE_CAP, Side, Stat};
use crate::text::{grouped, printable, shortened};

const MAXIMUM_CARGO_SHOWN: usize = 4;

pub struct Plate<'w> {
    pub who: Identity,
    /// What goes beside its name.
    pub note: String,
    creature: EntityRef<'w>,
    cast: &'w Cast,
    lag: LifeLag,
    /// Whether its guard has done all that it will: a hero's drops before the foe can strike again.
    is_guard_spent: bool,
    setting: Option<&'w CurrentSetting>,
}

impl<'w> Plate<'w> {
    /// `None` for a creature that has no entity.
    pub fn of(world: &'w World, id: CreatureId) -> Option<Self> {
        let creature = Roster::find(world, id)?;
        let who = *creature.get::<Identity>()?;
        let lag = world.resource::<AnimationLag>();
        Some(Self {
            who,
            note: String::new(),
            creature,
            cast: world.cast(),
            lag: lag.lives[who.side() as usize],
            is_guard_spent: who.side() == Side::Hero
                && !lag.is_turn_showing
                && guard_held(&world.state().hero) == 0,
            setting: world.get_resource(),
        })
    }

    pub fn show(&self, ui: &mut Ui, art: &mut Art, peaks: &mut PeakLives) {
        ui.spacing_mut().interact_size.y = 25.0;
        ui.horizontal(|ui| self.show_name(ui));
        self.life_bar(peaks).show(ui, self.owner());

        let chips = ChipRow {
            creature: self.creature,
            cast: self.cast,
            owner: self.owner(),
            setting: self.setting,
        };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.show_stats(ui, art);
            chips.show_traits(ui, art);
            chips.show_triggers(ui, art, self.who);
            self.show_cargo(ui, art);
            chips.show_conditions(ui, art, self.is_guard_spent);
        });
    }

    /// How a screen reader's labels begin.
    fn owner(&self) -> &'static str {
        match self.who.side() {
            Side::Hero => "Hero",
            Side::Array => "Foe",
        }
    }

    /// The note is laid out first, so that it is the name that is cut short.
    fn show_name(&self, ui: &mut Ui) {
        let name = names::of(self.cast, self.who);
        let size = if name.chars().count() > 24 {
            14.5
        } else {
            18.0
        };
        let font = theme::display_if_installed(ui.ctx(), size);

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(&self.note).small().color(theme::MIST));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(printable(&name)).font(font)).truncate());
            });
        });
    }

    fn life_bar(&self, peaks: &mut PeakLives) -> LifeBar {
        let full_life = match Gauge::MaxLife.read(self.creature) {
            Some(ceiling) if ceiling != LIFE_CAP => ceiling,
            _ => self.cast.creature(self.who.cast_id).stats.life,
        };
        let true_life = i64::from(life_reached(read_stats(self.creature).life, self.cast));
        let life = (true_life - self.lag.to_come).max(0) as i32;

        LifeBar {
            life,
            full_life,
            peak_life: peaks.note(self.who, life),
            fresh_damage: self.lag.fresh_damage,
            colour: match self.who.side() {
                Side::Hero => theme::TEAL,
                Side::Array => theme::CORAL,
            },
        }
    }

    fn show_stats(&self, ui: &mut Ui, art: &mut Art) {
        let side = self.who.side();
        let stats = read_stats(self.creature);
        let profile = &self.cast.creature(self.who.cast_id).profile;
        let stat_of_side = match side {
            Side::Hero => Stat::Bombs,
            Side::Array => Stat::Weapon,
        };

        for stat in [Stat::Strength, Stat::Charisma, stat_of_side] {
            if !stat_matters(stat, profile, self.cast.rulebook()) {
                continue;
            }
            let explanation = if profile.has_usual_moves() {
                explain_stat(stat, stats, side)
            } else {
                stat.name().into()
            };

            ui.add(art.image(ui, &Picture::of_stat(stat), 19.0))
                .on_hover_text(&explanation);
            let value = ui.label(grouped(stats[stat])).on_hover_text(explanation);
            let label = format!("{} {stat} {}", self.owner(), stats[stat]);
            value.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
            ui.add_space(8.0);
        }
    }

    fn show_cargo(&self, ui: &mut Ui, art: &mut Art) {
        let Some(cargo) = self.creature.get::<Cargo>() else {
            return;
        };
        let items: Vec<_> = cargo.items(self.cast).collect();

        for &item in items.iter().take(MAXIMUM_CARGO_SHOWN) {
            let item = self.cast.scenario.catalogue.item(item);
            let name = shortened(&names::spaced(&item.key), 40);
            let gifts = widgets::gifts(item, self.cast.rulebook());
            let description = format!("Drops {name}: {gifts}");

            let image = art.image(ui, &Picture::of_item(&item.key), 22.0);
            ui.add(image.alt_text(&description))
                .on_hover_text(description);
        }
        if items.len() > MAXIMUM_CARGO_SHOWN {
            ui.weak(format!("+{}", items.len() - MAXIMUM_CARGO_SHOWN));
        }
    }
}
