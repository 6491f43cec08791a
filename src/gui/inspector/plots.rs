//! The Plots tab: the selected creature over time.

use egui::Ui;
use egui_plot::{Corner, LineStyle};

use super::history::{CreatureSample, DuelHistory};
use super::selection::SelectedCreature;
use crate::battle::Cast;
use crate::gui::look::{chart, theme};
use crate::text::grouped;

pub fn show_for_duel(ui: &mut Ui, selected: &SelectedCreature, history: &DuelHistory, cast: &Cast) {
    let samples = history.samples_of(selected.row.identity.id);
    if !samples.is_empty() {
        let height = plot_height(ui);
        ui.columns_const(|[left, right]| {
            plot_life(left, "Life, by turn", samples, height);
            plot_totals(right, samples, height);
        });
    } else if selected.row.stats.life < 1 {
        ui.weak("It has fallen, and none of its turns is remembered.");
    } else {
        let life = life_so_far(selected, cast);
        ui.weak(format!("It has fought no turn yet. {life}"));
    }
}

/// A war keeps nothing for each creature, so only the selected one has a plot.
pub fn show_for_war(ui: &mut Ui, selected: &SelectedCreature, cast: &Cast) {
    ui.label(life_so_far(selected, cast));
    let samples = selected.lives.samples();
    if samples.len() > 1 {
        plot_life(ui, "Life, by tick", samples, plot_height(ui));
    } else {
        ui.weak("Its life is plotted from the tick at which it was selected.");
    }
}

fn life_so_far(selected: &SelectedCreature, cast: &Cast) -> String {
    let life = grouped(selected.row.stats.life);
    let first_life = grouped(cast.creature(selected.row.identity.cast_id).stats.life);
    format!("Life {life}, from {first_life} at its start.")
}

/// It leaves room for a title.
fn plot_height(ui: &Ui) -> f32 {
    (ui.available_height() - 30.0).max(90.0)
}

fn points(
    samples: &[CreatureSample],
    value: fn(&CreatureSample) -> f64,
) -> impl Iterator<Item = [f64; 2]> {
    let point = move |sample: &CreatureSample| [sample.time as f64, value(sample)];
    samples.iter().map(point)
}

fn plot_life(ui: &mut Ui, title: &str, samples: &[CreatureSample], height: f32) {
    let lives = points(samples, |sample| sample.life.into());

    ui.small(title);
    let plot = chart::plot("life").height(height).include_y(0.0);
    plot.show(ui, |plot| {
        plot.line(chart::line("life", lives, theme::TEAL))
    });
}

fn plot_totals(ui: &mut Ui, samples: &[CreatureSample], height: f32) {
    let dealt = points(samples, |sample| sample.dealt as f64);
    let taken = points(samples, |sample| sample.taken as f64);
    let magick = points(samples, |sample| sample.magick as f64);
    let dashed = LineStyle::dashed_dense();
    let dotted = LineStyle::dotted_dense();

    ui.small("Totals, by turn");
    chart::plot("totals")
        .height(height)
        .legend(chart::legend().position(Corner::LeftTop))
        .show(ui, |plot| {
            plot.line(chart::line("dealt (solid)", dealt, theme::GOLD));
            plot.line(chart::line("taken (dashed)", taken, theme::CORAL).style(dashed));
            plot.line(chart::line("magick (dotted)", magick, theme::VIOLET).style(dotted));
        });
}
