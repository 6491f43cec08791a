//! A simulation: how its estimate converges, where heroes die, and how long fights last.

use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, GridMark};

use super::super::answers::headline;
use super::super::findings::{FindingAction, RunningEstimate};
use super::banded::{BandedPoint, add_banded_line};
use crate::battle::Dice;
use crate::gui::look::{chart, theme};
use crate::gui::shared::navigation::{FightSource, StartFight};
use crate::scenario::Scenario;
use crate::sim::{End, Job, LengthBand, Tally};
use crate::text::{grouped, percent, plural, shortened};

/// The two rows of plots leave this for their captions.
const CAPTIONS_HEIGHT: f32 = 70.0;
/// In a longer array, a bar stands for several places.
const MAXIMUM_BARS: usize = 100;
/// So many places are shown, if the array has them, though no hero got so far.
const MINIMUM_PLACES: usize = 12;

pub fn simulation(
    ui: &mut Ui,
    job: &Job,
    tally: &Tally,
    estimates: &[RunningEstimate],
) -> Option<FindingAction> {
    let win_rate = percent(tally.win_rate());
    let runs = plural(tally.runs(), "run");
    let [low, high] = tally.interval().map(percent);
    let text = format!("Wins {win_rate} of {runs} (95% interval {low} to {high})");
    headline(ui, &text);
    let buttons = ui.horizontal_wrapped(|ui| watch_buttons(ui, job, tally));

    let height = (ui.available_height() - CAPTIONS_HEIGHT) / 2.0;
    convergence(ui, estimates, height);
    ui.columns_const(|[left, right]| {
        deaths(left, &job.scenario, tally, height);
        lengths(right, tally, height);
    });
    buttons.inner
}

fn watch_buttons(ui: &mut Ui, job: &Job, tally: &Tally) -> Option<FindingAction> {
    let mut action = None;
    for (end, what) in [
        (End::Won, "a win"),
        (End::Lost, "a loss"),
        (End::Unfinished, "an unfinished fight"),
    ] {
        let Some(run) = tally.first_with(end) else {
            continue;
        };
        let label = format!("▶ Watch {what}: run {}", grouped(run));
        if ui.button(label).clicked() {
            let seed = job.seed;
            let source = FightSource::Fresh(job.scenario.clone(), Dice::Seeded { seed, run });
            let fight = StartFight::new(source, Some(job.pilot.clone()));
            action = Some(FindingAction::Start(fight));
        }
    }
    ui.weak(format!("{} in all", plural(tally.turns(), "turn")));
    action
}

fn convergence(ui: &mut Ui, estimates: &[RunningEstimate], height: f32) {
    ui.label("The estimate, as runs are added");
    let points = estimates.iter().map(|estimate| BandedPoint {
        x: estimate.runs as f64,
        win_rate: estimate.win_rate,
        interval: estimate.interval,
    });
    chart::percent_plot("converging")
        .height(height)
        .show(ui, |plot| add_banded_line(plot, points));
}

fn deaths(ui: &mut Ui, scenario: &Scenario, tally: &Tally, height: f32) {
    ui.label("Where heroes die, by place in the array");
    let places_reached = tally.deaths.len().min(scenario.array_len());
    let stride = places_reached.div_ceil(MAXIMUM_BARS).max(1);

    let mut bars = Vec::new();
    for (index, deaths) in tally.deaths.chunks(stride).enumerate() {
        let place = index * stride;
        let name = match scenario.foes().nth(place) {
            Some(foe) => shortened(&foe.name, 30),
            None => String::new(),
        };
        let share = percent_of_runs(tally, deaths.iter().sum());
        let bar = Bar::new((place + 1) as f64, share).width(0.7 * stride as f64);
        bars.push(bar.name(name).fill(theme::CORAL));
    }

    let places_shown = places_reached.max(MINIMUM_PLACES).min(scenario.array_len());
    chart::percent_plot("deaths")
        .height(height)
        .include_x(0.4)
        .include_x(places_shown as f64 + 0.6)
        .show(ui, |plot| plot.bar_chart(BarChart::new("deaths", bars)));
}

fn lengths(ui: &mut Ui, tally: &Tally, height: f32) {
    ui.label("Fight lengths in turns, and when heroes die");
    let bands = tally.bands();

    // Each layer of bars stands on those before it.
    let mut runs_below = vec![0; bands.len()];
    let mut layer = |name: &str, colour: Color32, runs: fn(&LengthBand) -> u64| {
        let mut bars = Vec::new();
        for (index, band) in bands.iter().enumerate() {
            let bar = Bar::new(index as f64, percent_of_runs(tally, runs(band)))
                .base_offset(percent_of_runs(tally, runs_below[index]))
                .width(0.85)
                .fill(colour)
                .name(format!("{} to {} turns", band.from, band.to));
            bars.push(bar);
            runs_below[index] += runs(band);
        }
        BarChart::new(name, bars).color(colour)
    };
    let mut layers = vec![
        layer("lost (lowest)", theme::CORAL, |band| band.losses),
        layer("won", theme::TEAL, |band| band.wins),
    ];
    if bands.iter().any(|band| band.unfinished > 0) {
        layers.push(layer("unfinished", theme::MIST, |band| band.unfinished));
    }

    let plot = chart::percent_plot("lengths")
        .height(height)
        .legend(chart::legend())
        .x_axis_formatter(|mark, _| band_label(&bands, mark));
    plot.show(ui, |plot| {
        for layer in layers {
            plot.bar_chart(layer);
        }
    });
}

/// The first length of the band whose bar stands on a mark, if one does.
fn band_label(bands: &[LengthBand], mark: GridMark) -> String {
    let is_index = mark.value >= 0.0 && mark.value.fract() == 0.0;
    match bands.get(mark.value as usize) {
        Some(band) if is_index => grouped(band.from),
        _ => String::new(),
    }
}

fn percent_of_runs(tally: &Tally, runs: u64) -> f64 {
    runs as f64 * 100.0 / tally.runs().max(1) as f64
}
