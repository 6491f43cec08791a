//! Each fighter's name, life and stats, read live from its components.

use bevy::prelude::World;
use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::animation::Animation;
use crate::battle::{Battle, BattleInternals, Cargo, Identity, Roster, read_stats};
use crate::gui::action::Kit;
use crate::gui::look::art::Picture;
use crate::gui::look::{theme, widgets};
use crate::rules::{Side, Stat, Stats};
use crate::text::{grouped, shortened};

pub(super) const WIDTH: f32 = 340.0;
const CARGO_SHOWN: usize = 4;

pub(super) fn show(ui: &mut Ui, area: Rect, world: &World, animation: &Animation, kit: &mut Kit) {
    let (status, inner) = (world.status(), area.shrink(12.0));
    let foe = animation.foe(status.foe, kit.now);
    let number = status.fallen + usize::from(foe == status.foe && status.standing > 0);
    let count = format!("{} of {}", grouped(number), grouped(status.fallen + status.standing));
    let has_foe = status.standing > 0 || animation.is_moving(kit.now);
    let plates = [(status.hero, inner.left(), ""), (foe, inner.right() - WIDTH, count.as_str())];
    for (who, left, note) in plates.into_iter().take(1 + usize::from(has_foe)) {
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .id_salt(who.side() as u8)
                .max_rect(Rect::from_min_size(egui::pos2(left, inner.top()), vec2(WIDTH, 130.0))),
        );
        widgets::card()
            .fill(theme::NIGHT.gamma_multiply(0.9))
            .inner_margin(10)
            .show(ui, |ui| plate(ui, world, who, note, animation, kit));
    }
}

fn plate(ui: &mut Ui, world: &World, who: Identity, note: &str, animation: &Animation, kit: &mut Kit) {
    let Some(creature) = Roster::find(world, who.id) else { return };
    let (cast, stats) = (world.cast(), read_stats(creature));
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(note).small().color(theme::MIST));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = cast.name(who);
                ui.add(
                    Label::new(widgets::title(name, if name.chars().count() > 22 { 14.0 } else { 18.0 })).truncate(),
                );
            });
        });
    });
    let full = cast.role(who.role).stats.life;
    let life = (i64::from(stats.life) - animation.life_to_come(who, kit.now)) as i32;
    let (whose, colour) = if who.side() == Side::Hero { ("Hero", theme::TEAL) } else { ("Foe", theme::CORAL) };
    widgets::life_bar(
        ui,
        whose,
        life,
        full,
        animation.fresh_wound(who, kit.now) / full.max(life) as f32,
        colour.lerp_to_gamma(theme::NIGHT, 0.42),
    );

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let last = if who.side() == Side::Hero { Stat::Bombs } else { Stat::Weapon };
        for stat in [Stat::Strength, Stat::Charisma, last] {
            ui.add(kit.art.image(ui, &Picture::of_stat(stat), 19.0)).on_hover_text(meaning(stat, stats, who.side()));
            let value = ui.label(grouped(stats[stat])).on_hover_text(meaning(stat, stats, who.side()));
            value.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Label, true, format!("{whose} {stat} {}", stats[stat]))
            });
            ui.add_space(8.0);
        }
        let cargo = creature.get::<Cargo>().map_or(&[][..], |cargo| &cargo.0);
        for item in cargo.iter().take(CARGO_SHOWN).map(|&item| cast.scenario.catalogue.item(item)) {
            let about = format!("Drops {}: {}", shortened(&item.key, 40), item.bonus);
            ui.add(kit.art.image(ui, &Picture::of_item(&item.key), 22.0).alt_text(&about)).on_hover_text(about);
        }
        if cargo.len() > CARGO_SHOWN {
            ui.weak(format!("+{}", cargo.len() - CARGO_SHOWN));
        }
    });
}

fn meaning(stat: Stat, stats: Stats, side: Side) -> String {
    match (stat, side) {
        (Stat::Strength | Stat::Weapon, Side::Array) => format!(
            "Strength {} + weapon {}: hits for 0 to {}",
            grouped(stats.strength),
            grouped(stats.weapon),
            grouped(stats.reach() - 1)
        ),
        (Stat::Strength, Side::Hero) => "Strength: added to the weapon of every move".into(),
        (Stat::Charisma, Side::Hero) => "Charisma: more life from lettuce and from magick".into(),
        (Stat::Charisma, Side::Array) => "Charisma: more life from magick when it is hit".into(),
        _ => format!("{} {stat}", grouped(stats[stat])),
    }
}
