//! The debrief's panel: who won, what to do next, the turning point and the losses.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{
    Align2, Key, Panel, ProgressBar, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_plot::VLine;

use super::super::commanding::{BattleCommand, Commander, colour_of};
use super::super::ending::describe_ending;
use super::super::field::FieldView;
use super::super::running::{CurrentWar, RunningWar};
use super::super::worker::{MAX_LISTED, WarEnd, WarReport};
use super::state::{Debriefing, FoughtBattle};
use super::trial;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{chart, sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::shared::battles::{StartBattle, describe_win};
use crate::gui::shared::scenarios::Scenarios;
use crate::rules::Side;
use crate::text::{grouped, shortened};
use crate::war::Winner;
use crate::war::generalship::{BattleSample, BestResults, Debrief, TurningPoint};

const WIDTH: f32 = 420.0;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut current: ResMut<CurrentWar>,
    mut debriefing: ResMut<Debriefing>,
    mut field: ResMut<FieldView>,
    mut next: NextSteps,
) {
    let Some(war) = &mut current.0 else { return };
    let Some(report) = &war.report else { return };
    let Some(end) = &report.end else { return };
    if !next.commander.is_decided(war) {
        return;
    }

    let mut jump = None;
    let panel = Panel::left("debrief")
        .frame(widgets::panel())
        .exact_size(WIDTH)
        .resizable(false);
    panel.show_inside(&mut ui, |ui| {
        let Some(fought) = &mut debriefing.0 else {
            return;
        };
        show_verdict(ui, report, end);
        next.show(ui, fought);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.separator();
            trial::show(ui, &next.keys, fought);
            ui.separator();
            jump = show_course(ui, &next.keys, war, fought);
            ui.separator();
            field.pointed_regiment = show_losses(ui, war, report);
            let figures = format!("Seed {}, checksum {:016x}", war.plan.seed, end.checksum);
            ui.label(RichText::new(figures).small().color(theme::MIST));
        });
    });
    if let Some(tick) = jump {
        war.seek(tick);
    }
}

fn show_verdict(ui: &mut Ui, report: &WarReport, end: &WarEnd) {
    let (verdict, colour) = match end.winner {
        Some(Winner::Heroes) => ("Victory", theme::GOLD),
        Some(Winner::Arrays) => ("Defeat", theme::CORAL),
        None => ("Nobody wins", theme::MIST),
    };
    ui.label(widgets::title(verdict, 32.0).color(colour));
    ui.label(describe_ending(report, end));
}

/// The best result, and the buttons that lead on.
#[derive(SystemParam)]
pub struct NextSteps<'w> {
    commander: Res<'w, Commander>,
    keys: Res<'w, Hotkeys>,
    scenarios: Res<'w, Scenarios>,
    results: Res<'w, BestResults>,
    battle_commands: MessageWriter<'w, BattleCommand>,
    start_battle: MessageWriter<'w, StartBattle>,
}

impl NextSteps<'_> {
    fn show(&mut self, ui: &mut Ui, fought: &FoughtBattle) {
        let name = self.commander.built_in;
        if let Some(&best) = name.and_then(|name| self.results.wins.get(name)) {
            let (heading, colour) = if fought.is_new_best {
                ("A new best", theme::GOLD)
            } else {
                ("Your best", theme::MIST)
            };
            ui.colored_label(colour, format!("{heading}: {}.", describe_win(best)));
        }

        let battles = self.scenarios.battles.iter();
        let next = battles
            .skip_while(|battle| Some(battle.name) != name)
            .nth(1);
        // Enter presses the first, unless it is meant for a button that has the focus.
        let is_entered =
            self.keys.pressed(ui, Key::Enter) && ui.memory(|memory| memory.focused().is_none());
        ui.horizontal(|ui| {
            let tries_again = match next {
                Some(next) if fought.win.is_some() => {
                    let button = ui.add(widgets::primary("Next battle"));
                    if button.on_hover_text("Enter").clicked() || is_entered {
                        self.start_battle.write(StartBattle(next.scenario.clone()));
                    }
                    ui.button("Try again").clicked()
                }
                _ => {
                    let button = ui.add(widgets::primary("Try again"));
                    button.on_hover_text("Enter").clicked() || is_entered
                }
            };
            if tries_again {
                self.battle_commands.write(BattleCommand::TryAgain);
            }
        });
    }
}

/// Returns the tick to go to, if the player asks for the turning point.
fn show_course(
    ui: &mut Ui,
    keys: &Hotkeys,
    war: &RunningWar,
    fought: &FoughtBattle,
) -> Option<u64> {
    let debrief = match &fought.debrief {
        Some(Ok(debrief)) => debrief,
        Some(Err(error)) => {
            widgets::error(ui, error);
            return None;
        }
        None => {
            let progress = &fought.replay.progress;
            let share = progress.done() as f32 / progress.total().max(1) as f32;
            ui.add(ProgressBar::new(share).text("Going over the battle"));
            return None;
        }
    };
    show_chart(ui, debrief);
    let Some(point) = debrief.turning_point else {
        ui.label("The fighting never turned it.");
        return None;
    };
    ui.colored_label(theme::ROSE, describe_turning_point(war, point));
    widgets::keyed(ui, keys, "Jump to the turning point", Key::J, false).then_some(point.first_tick)
}

fn describe_turning_point(war: &RunningWar, point: TurningPoint) -> String {
    let name = shortened(&war.regiment(point.regiment).name.text, 24);
    let rout = if point.has_routed { ", and routed" } else { "" };
    format!(
        "It turned between ticks {} and {}: {name} lost {}{rout}.",
        grouped(point.first_tick),
        grouped(point.last_tick),
        grouped(point.lost)
    )
}

fn show_chart(ui: &mut Ui, debrief: &Debrief) {
    ui.small("The fight left in you and (dashed) in the enemy, by tick");
    let plot = chart::percent_plot("debrief")
        .height(96.0)
        .include_y(0.0)
        .include_y(100.0);
    plot.show(ui, |plot| {
        for (side, name) in [(Side::Hero, "You"), (Side::Array, "The enemy")] {
            let point = |sample: &BattleSample| {
                [sample.tick as f64, 100.0 * sample.strengths[side as usize]]
            };
            plot.line(sides::line(
                name,
                debrief.samples.iter().map(point),
                side,
                0,
            ));
        }
        if let Some(point) = debrief.turning_point {
            for tick in [point.first_tick, point.last_tick] {
                plot.vline(VLine::new("", tick as f64).color(theme::ROSE));
            }
        }
    });
}

/// Returns the regiment that the pointer is over.
fn show_losses(ui: &mut Ui, war: &RunningWar, report: &WarReport) -> Option<usize> {
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut pointed = None;
    for (index, regiment) in report.regiments.iter().enumerate().take(MAX_LISTED) {
        let census = regiment.census();
        let name = shortened(&census.name, 20);
        let mut losses = format!(
            "lost {} of {}",
            grouped(census.lost),
            grouped(census.mustered)
        );
        if census.is_routed() {
            losses += ", routed";
        } else if census.waiting == census.mustered {
            losses = "never came".into();
        }
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("{name}: {losses}"))
        });
        if response.hovered() {
            pointed = Some(index);
        }

        let painter = ui.painter();
        let share = census.lost as f32 / census.mustered.max(1) as f32;
        let lost = row.with_max_x(row.left() + row.width() * share);
        painter.rect_filled(
            row,
            3,
            if response.hovered() {
                theme::DUSK
            } else {
                theme::PLUM
            },
        );
        painter.rect_filled(lost, 3, theme::CORAL.gamma_multiply(0.22));
        let key_centre = row.left_center() + vec2(10.0, 0.0);
        sides::paint_key(painter, key_centre, 5.0, census.side, colour_of(war, index));
        let font = theme::body(13.5);
        let left = key_centre + vec2(12.0, 0.0);
        painter.text(
            left,
            Align2::LEFT_CENTER,
            name,
            font.clone(),
            theme::PARCHMENT,
        );
        let right = row.right_center() - vec2(6.0, 0.0);
        painter.text(right, Align2::RIGHT_CENTER, losses, font, theme::PARCHMENT);
    }
    pointed
}
