//! The screen that shows what the player has met of an expedition, and how much is left to meet.

use bevy::prelude::{App, IntoScheduleConfigs, NextState, Res, ResMut, Resource, in_state};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Color32, Key, Rect, ScrollArea, StrokeKind, Ui, Vec2, vec2};

use super::foe_card::FoeCard;
use super::offer_card::OfferCard;
use super::outset::Outset;
use super::wording::{self, StopStyle};
use crate::expedition::{Career, Expedition, Gift, Kit, MapEvent, Reward, Sightings, StopKind};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, names, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::runs::ExpeditionRuns;
use crate::rules::Move;
use crate::scenario::Creature;
use crate::text::plural;

pub fn plugin(app: &mut App) {
    app.init_resource::<OpenPage>().add_systems(
        EguiPrimaryContextPass,
        (show_frame, show_page)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Compendium)),
    );
}

const CHAPTERS: [(CompendiumChapter, &str, Key); 4] = [
    (CompendiumChapter::Foes, "Foes", Key::F),
    (CompendiumChapter::Moves, "Moves", Key::V),
    (CompendiumChapter::Items, "Items", Key::I),
    (CompendiumChapter::Events, "Events", Key::E),
];
const TILE_SIZE: Vec2 = Vec2::splat(68.0);
const DETAIL_SIZE: Vec2 = vec2(500.0, 330.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum CompendiumChapter {
    #[default]
    Foes,
    Moves,
    Items,
    Events,
}

#[derive(Resource, Default)]
struct OpenPage {
    chapter: CompendiumChapter,
    /// The place of the one that was last pointed at.
    entry: usize,
    /// That of the one that last had the focus.
    focused: Option<usize>,
}

#[derive(Clone, Copy)]
enum CompendiumEntry<'a> {
    Foe(StopKind, &'a Creature),
    /// One that no reward teaches.
    KitMove(&'a Kit, Move),
    Reward(&'a Reward),
    Event(&'a MapEvent),
}

fn show_frame(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut page: ResMut<OpenPage>,
    mut scenery: ResMut<Scenery>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    scenery.backdrop("home", Color32::from_gray(90));
    let is_back_clicked = widgets::top_bar(&mut ui, "Compendium", |ui| {
        for (chapter, name, key) in CHAPTERS.into_iter().rev() {
            if widgets::keyed(ui, &keys, name, key, page.chapter == chapter) {
                *page = OpenPage {
                    chapter,
                    ..OpenPage::default()
                };
            }
        }
    });
    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Outset);
    }
}

fn show_page(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    runs: Res<ExpeditionRuns>,
    outset: Res<Outset>,
    mut page: ResMut<OpenPage>,
    mut art: ResMut<Art>,
) {
    let expedition = &outset.expedition;
    let mut career = Career::of(expedition, runs.past());
    if let Some(run) = runs
        .unfinished()
        .filter(|run| run.expedition.name() == expedition.name())
    {
        career.met.add(&Sightings::of(run));
    }
    let entries = page.chapter.entries(expedition);
    let met = entries
        .iter()
        .filter(|entry| entry.is_met(expedition, &career))
        .count();

    let area = ui.available_rect_before_wrap().shrink(14.0);
    let ui = &mut choices::within(&mut ui, area);
    let area = choices::headed(
        ui,
        &format!("You have met {met} of {}", entries.len()),
        f32::INFINITY,
    );
    let detail = Rect::from_min_size(area.right_top() - vec2(DETAIL_SIZE.x, 0.0), DETAIL_SIZE);

    let grid = &mut choices::within(ui, area.with_max_x(detail.left() - choices::GAP));
    ScrollArea::vertical().show(grid, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (place, entry) in entries.iter().enumerate() {
                let is_met = entry.is_met(expedition, &career);
                let label = if is_met {
                    entry.name(expedition)
                } else {
                    "Not met yet".into()
                };
                let tile = widgets::tile(ui, TILE_SIZE, &label, theme::GOLD, true);
                let tint = if is_met { Color32::WHITE } else { theme::INK };
                art.paint(ui, &entry.picture(expedition), tile.rect.shrink(8.0), tint);
                entry.paint_badge(ui, &mut art, tile.rect, &career, is_met);

                choices::focus_on_demand(ui, &keys, &tile);
                let gains_focus = tile.has_focus() && page.focused.replace(place) != Some(place);
                if gains_focus {
                    tile.scroll_to_me(None);
                }
                if gains_focus
                    || tile.clicked()
                    || (tile.hovered() && ui.input(|input| input.pointer.is_moving()))
                {
                    page.entry = place;
                }
            }
        });
    });

    if let Some(entry) = entries.get(page.entry) {
        ui.painter().rect(
            detail,
            12,
            theme::DUSK,
            (1.5, theme::GOLD),
            StrokeKind::Inside,
        );
        entry.paint_detail(ui, &mut art, detail, expedition, &career);
    }
}

impl CompendiumChapter {
    fn entries(self, expedition: &Expedition) -> Vec<CompendiumEntry<'_>> {
        let rewards = |are_items: bool| {
            let all = expedition.rewards.iter();
            let wanted = all.filter(|reward| matches!(reward.gift, Gift::Item { .. }) == are_items);
            wanted.map(CompendiumEntry::Reward).collect()
        };
        match self {
            Self::Foes => {
                let mut foes: Vec<(StopKind, &Creature)> = Vec::new();
                for (kind, foe) in expedition
                    .regions
                    .iter()
                    .flat_map(|region| region.creatures())
                {
                    if foes
                        .iter()
                        .all(|(_, listed)| listed.template != foe.template)
                    {
                        foes.push((kind, foe));
                    }
                }
                foes.into_iter()
                    .map(|(kind, foe)| CompendiumEntry::Foe(kind, foe))
                    .collect()
            }
            Self::Moves => {
                let mut listed: Vec<Move> = (expedition.rewards.iter())
                    .filter_map(|reward| reward.gift.gained_move())
                    .collect();
                let mut entries = Vec::new();
                for kit in &expedition.kits {
                    for &held in kit.hero.profile.moves.iter() {
                        if !listed.contains(&held) {
                            listed.push(held);
                            entries.push(CompendiumEntry::KitMove(kit, held));
                        }
                    }
                }
                [entries, rewards(false)].concat()
            }
            Self::Items => rewards(true),
            Self::Events => expedition
                .events
                .iter()
                .map(CompendiumEntry::Event)
                .collect(),
        }
    }
}

impl CompendiumEntry<'_> {
    fn is_met(self, expedition: &Expedition, career: &Career) -> bool {
        let met = &career.met;
        match self {
            Self::KitMove(..) => self.fights_to_unlock(career) == 0,
            Self::Foe(_, foe) => met.foes.contains(expedition.key_of(foe)),
            Self::Reward(reward) => met.rewards.contains(&reward.key),
            Self::Event(event) => met.events.contains(&event.key),
        }
    }

    fn name(self, expedition: &Expedition) -> String {
        match self {
            Self::Foe(_, foe) => names::of_creature(&expedition.library, foe),
            Self::KitMove(_, held) => expedition.library.rulebook().rule(held).name.clone(),
            Self::Reward(reward) => reward.name.clone(),
            Self::Event(event) => event.name.clone(),
        }
    }

    fn picture(self, expedition: &Expedition) -> Picture {
        match self {
            Self::Foe(_, foe) => Picture::of_creature(&expedition.library, foe),
            Self::KitMove(_, held) => wording::picture_of(&expedition.library, Gift::Move(held)),
            Self::Reward(reward) => wording::picture_of(&expedition.library, reward.gift),
            Self::Event(event) => Picture::of_event(&event.key),
        }
    }

    fn fights_to_unlock(self, career: &Career) -> usize {
        match self {
            Self::KitMove(kit, _) => kit.unlock.saturating_sub(career.fights_won),
            Self::Reward(reward) => reward.unlock.saturating_sub(career.fights_won),
            Self::Foe(..) | Self::Event(_) => 0,
        }
    }

    fn paint_badge(self, ui: &Ui, art: &mut Art, tile: Rect, career: &Career, is_met: bool) {
        let icon = match self {
            _ if self.fights_to_unlock(career) > 0 => "lock",
            Self::Reward(reward) if is_met && matches!(reward.gift, Gift::Upgrade { .. }) => {
                "upgrade"
            }
            _ => return,
        };
        let corner = Rect::from_min_max(tile.max - Vec2::splat(26.0), tile.max - Vec2::splat(4.0));
        art.paint(ui, &Picture::icon(icon), corner, Color32::WHITE);
    }

    /// Figures are those of the first kit's hero.
    fn paint_detail(
        self,
        ui: &Ui,
        art: &mut Art,
        rect: Rect,
        expedition: &Expedition,
        career: &Career,
    ) {
        if !self.is_met(expedition, career) {
            let words = match self.fights_to_unlock(career) {
                0 => "You haven't met this yet.".into(),
                left => format!("Win {} more to unlock this.", plural(left, "fight")),
            };
            let mut text = Paragraphs::new(Align::Center);
            text.add(&words, 20.0, theme::MIST);
            return text.paint(ui, rect.with_min_y(rect.center().y - 14.0));
        }

        let hero = &expedition.kits[0].hero;
        match self {
            Self::Foe(kind, foe) => {
                FoeCard::new(expedition, hero, foe, StopStyle::of(kind)).paint(ui, art, rect)
            }
            Self::KitMove(kit, held) => {
                let mut card = OfferCard::of_move(expedition, &kit.hero, held);
                card.kind = format!("{}'s move", kit.hero.name);
                card.paint(ui, art, rect);
            }
            Self::Reward(reward) => {
                let mut card = OfferCard::of_reward(expedition, hero, reward);
                for build in reward.builds.iter().map(|&build| &expedition.builds[build]) {
                    card.text.add(
                        &format!("{}. {}", build.name, build.text),
                        15.0,
                        theme::GOLD,
                    );
                }
                card.paint(ui, art, rect);
            }
            Self::Event(event) => {
                let mut card =
                    OfferCard::new("Event", theme::ROSE, &event.name, self.picture(expedition));
                card.text.add(&event.text, 17.0, theme::PARCHMENT);
                for choice in &event.choices {
                    card.text.add(&choice.text, 15.0, theme::SKY);
                }
                card.paint(ui, art, rect);
            }
        }
    }
}
