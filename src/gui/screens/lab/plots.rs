//! The lab's findings, drawn.

use egui::{Color32, Mesh, Shape, Ui};
use egui_plot::{Bar, BarChart, FilledArea, HLine, LineStyle, PlotUi, Points};

use super::answers::{self, Action, headline};
use super::study::{Estimate, Findings};
use crate::battle::Dice;
use crate::gui::look::{chart, names, theme, widgets};
use crate::gui::shared::navigation::{FightSource, StartFight};
use crate::lab::plot::{cell_span, heat, scale_top};
use crate::lab::{Paired, Point, Vary, Weight};
use crate::sim::{Band, End, Job, Tally};
use crate::text::{Table, grouped, percent, plural, shortened};

/// A line of more points than this is thinned for drawing.
const MOST_DRAWN: usize = 2_000;

pub fn show(ui: &mut Ui, findings: &Findings) -> Option<Action> {
    match findings {
        Findings::Simulation {
            job,
            tally,
            estimates,
        } => return simulation(ui, job, tally, estimates),
        Findings::Why { explanation, .. } => return answers::why(ui, explanation),
        Findings::Matchups(found) => return answers::matchups(ui, found),
        Findings::Search { job, search } => return answers::search(ui, job, search),
        Findings::Verdicts(verdicts) => answers::verdicts(ui, verdicts),
        Findings::Comparison { names, paired } => comparison(ui, names, paired),
        Findings::Sweep { sweep, points } => match &sweep.axes[..] {
            [across, up] => heat_map(ui, across, up, points),
            axes => {
                headline(
                    ui,
                    &format!(
                        "Win rate by {}, with its 95% interval",
                        axes[0].target.label
                    ),
                );
                curve(ui, &axes[0], points, None);
            }
        },
        Findings::Tuning {
            vary,
            target,
            points,
            tuned,
        } => {
            headline(
                ui,
                &tuned.as_ref().map_or_else(
                    || "No value is settled yet.".into(),
                    |tuned| tuned.verdict(vary, *target),
                ),
            );
            let found = tuned
                .iter()
                .find(|tuned| tuned.is_found)
                .map(|tuned| vary.target.at(tuned.nearest.values[0]));
            let applied = found.filter(|_| {
                ui.add(widgets::primary("Apply it"))
                    .on_hover_text("Adds it to the changes")
                    .clicked()
            });
            ui.weak("Values near the target get more runs, so their intervals are narrower.");
            curve(ui, vary, points, Some(*target));
            return applied.map(Action::Apply);
        }
        Findings::Weights(weights) => stat_weights(ui, weights),
    }
    None
}

/// A line with its interval around it, from `(x, chance, interval)`.
fn banded(plot: &mut PlotUi, points: impl Iterator<Item = (f64, f64, [f64; 2])> + Clone) {
    let column =
        |pick: fn((f64, f64, [f64; 2])) -> f64| points.clone().map(pick).collect::<Vec<_>>();
    let (xs, lows, highs) = (
        column(|point| point.0),
        column(|point| point.2[0] * 100.0),
        column(|point| point.2[1] * 100.0),
    );
    if xs.len() > 1 {
        plot.add(
            FilledArea::new("95% interval", &xs, &lows, &highs)
                .fill_color(theme::TEAL.gamma_multiply(0.22)),
        );
    }
    let line = || points.clone().map(|(x, chance, _)| [x, chance * 100.0]);
    plot.line(chart::line("win rate", line(), theme::TEAL));
    if xs.len() <= 60 {
        plot.points(
            Points::new("win rate", line().collect::<Vec<_>>())
                .radius(2.5)
                .color(theme::TEAL),
        );
    }
}

fn simulation(ui: &mut Ui, job: &Job, tally: &Tally, estimates: &[Estimate]) -> Option<Action> {
    let mut action = None;
    let [low, high] = tally.interval().map(percent);
    headline(
        ui,
        &format!(
            "Wins {} of {} (95% interval {low} to {high})",
            percent(tally.win_rate()),
            plural(tally.runs(), "run")
        ),
    );
    ui.horizontal_wrapped(|ui| {
        for (end, what) in [
            (End::Won, "a win"),
            (End::Lost, "a loss"),
            (End::Unfinished, "an unfinished fight"),
        ] {
            if let Some(run) = tally.first_with(end).filter(|run| {
                ui.button(format!("▶ Watch {what}: run {}", grouped(run)))
                    .clicked()
            }) {
                let source = FightSource::Fresh(
                    job.scenario.clone(),
                    Dice::Seeded {
                        seed: job.seed,
                        run,
                    },
                );
                action = Some(Action::Start(StartFight::new(
                    source,
                    Some(job.pilot.clone()),
                )));
            }
        }
        ui.weak(format!("{} in all", plural(tally.turns(), "turn")));
    });
    let height = (ui.available_height() - 70.0) / 2.0;
    ui.label("The estimate, as runs are added");
    chart::percent_plot("converging")
        .height(height)
        .show(ui, |plot| {
            banded(
                plot,
                estimates
                    .iter()
                    .map(|at| (at.runs as f64, at.win_rate, at.interval)),
            )
        });
    let share = |runs: u64| runs as f64 * 100.0 / tally.runs().max(1) as f64;
    ui.columns(2, |columns| {
        columns[0].label("Where heroes die, by place in the array");
        let stride = job
            .scenario
            .array_len()
            .min(tally.deaths.len())
            .div_ceil(100)
            .max(1);
        let bar = |(index, deaths): (usize, &[u64])| {
            let name = job
                .scenario
                .foes()
                .nth(index * stride)
                .map_or_else(String::new, |foe| shortened(&foe.name, 30));
            Bar::new((index * stride + 1) as f64, share(deaths.iter().sum()))
                .width(0.7 * stride as f64)
                .name(name)
                .fill(theme::CORAL)
        };
        let bars = BarChart::new(
            "deaths",
            tally.deaths.chunks(stride).enumerate().map(bar).collect(),
        );
        let places = job.scenario.array_len().min(tally.deaths.len().max(12)) as f64;
        chart::percent_plot("deaths")
            .height(height)
            .include_x(0.4)
            .include_x(places + 0.6)
            .show(&mut columns[0], |plot| plot.bar_chart(bars));
        columns[1].label("Fight lengths in turns, and when heroes die");
        lengths(&mut columns[1], &tally.bands(), height, share);
    });
    action
}

fn lengths(ui: &mut Ui, bands: &[Band], height: f32, share: impl Fn(u64) -> f64) {
    let bars = |name: &str, runs: fn(&Band) -> u64, below: fn(&Band) -> u64, colour: Color32| {
        let bar = |(index, band): (usize, &Band)| {
            Bar::new(index as f64, share(runs(band)))
                .base_offset(share(below(band)))
                .width(0.85)
                .fill(colour)
                .name(format!("{} to {} turns", band.from, band.to))
        };
        BarChart::new(name, bands.iter().enumerate().map(bar).collect()).color(colour)
    };
    let starts: Vec<u32> = bands.iter().map(|band| band.from).collect();
    let label = move |mark: egui_plot::GridMark, _: &_| {
        starts
            .get(mark.value as usize)
            .filter(|_| mark.value >= 0.0 && mark.value.fract() == 0.0)
            .map(grouped)
            .unwrap_or_default()
    };
    chart::percent_plot("lengths")
        .height(height)
        .legend(chart::legend())
        .x_axis_formatter(label)
        .show(ui, |plot| {
            plot.bar_chart(bars(
                "lost (lowest)",
                |band| band.losses,
                |_| 0,
                theme::CORAL,
            ));
            plot.bar_chart(bars(
                "won",
                |band| band.wins,
                |band| band.losses,
                theme::TEAL,
            ));
            if bands.iter().any(|band| band.unfinished > 0) {
                plot.bar_chart(bars(
                    "unfinished",
                    |band| band.unfinished,
                    |band| band.losses + band.wins,
                    theme::MIST,
                ));
            }
        });
}

/// Numbered bars with whiskers, from a value and its interval.
fn whiskered(ui: &mut Ui, id: &str, values: &[(f64, [f64; 2])]) {
    chart::percent_plot(id)
        .height(ui.available_height())
        .include_y(0.0)
        .show(ui, |plot| {
            let bar = |(&(value, _), place): (&(f64, [f64; 2]), i32)| {
                Bar::new(place.into(), value * 100.0)
                    .width(0.6)
                    .fill(theme::TEAL.gamma_multiply(0.7))
            };
            plot.bar_chart(BarChart::new(id, values.iter().zip(1..).map(bar).collect()));
            for ((_, interval), place) in values.iter().zip(1..) {
                let ([low, high], x) = (interval.map(|edge| edge * 100.0), f64::from(place));
                // Three lines, since one that doubles back is drawn askew.
                let cap = |y| [[x - 0.06, y], [x + 0.06, y]];
                for stroke in [cap(low), [[x, low], [x, high]], cap(high)] {
                    plot.line(chart::line("", stroke, theme::PARCHMENT).width(1.5));
                }
            }
        });
}

fn table(ui: &mut Ui, titles: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    answers::table(
        ui,
        &Table::new("", &"<".repeat(titles.len()), titles, rows),
        260.0,
    );
}

fn comparison(ui: &mut Ui, names: &[String], paired: &Paired) {
    headline(ui, &paired.verdict(names));
    table(ui, &Paired::TITLES, paired.rows(names, 30).into_iter());
    whiskered(
        ui,
        "strategies",
        &paired
            .ranking()
            .into_iter()
            .map(|job| {
                (
                    paired.tallies[job].win_rate(),
                    paired.tallies[job].interval(),
                )
            })
            .collect::<Vec<_>>(),
    );
}

fn stat_weights(ui: &mut Ui, weights: &[Weight]) {
    headline(ui, "What one more point of each hero stat is worth");
    let row = |((stat, weight), place): (&Weight, i32)| {
        vec![
            names::with_one_bomb(&format!("{place}. +1 {stat}")),
            weight.verdict(),
        ]
    };
    table(
        ui,
        &["stat", "points of win rate (95% interval)"],
        weights.iter().zip(1..).map(row),
    );
    whiskered(
        ui,
        "weights",
        &weights
            .iter()
            .map(|(_, weight)| (weight.difference, weight.interval))
            .collect::<Vec<_>>(),
    );
}

fn curve(ui: &mut Ui, axis: &Vary, points: &[Point], target: Option<f64>) {
    let drawn = points
        .iter()
        .step_by(points.len().div_ceil(MOST_DRAWN).max(1));
    chart::percent_plot("curve")
        .include_x(axis.first)
        .include_x(axis.last)
        .include_y(0.0)
        .x_axis_label(shortened(&axis.target.label, 80))
        .show(ui, |plot| {
            banded(
                plot,
                drawn.map(|point| (point.values[0].into(), point.win_rate, point.interval)),
            );
            target.inspect(|target| {
                plot.hline(
                    HLine::new("target", target * 100.0)
                        .color(theme::GOLD)
                        .style(LineStyle::dashed_loose()),
                )
            });
        });
}

fn heat_map(ui: &mut Ui, across: &Vary, up: &Vary, points: &[Point]) {
    let top = scale_top(points);
    let paint = |chance: f64| {
        let [red, green, blue] = heat(chance / top);
        Color32::from_rgb(red, green, blue)
    };
    headline(
        ui,
        &format!(
            "Win rate by {} and {}",
            across.target.label, up.target.label
        ),
    );
    ui.horizontal(|ui| {
        (0..=4)
            .map(|step| top * f64::from(step) / 4.0)
            .for_each(|chance| {
                drop([
                    ui.colored_label(paint(chance), "██"),
                    ui.label(widgets::brief_percent(chance)),
                ])
            })
    });
    let span = |axis: &Vary| {
        (
            cell_span(axis, axis.first)[0],
            cell_span(axis, axis.last)[1],
        )
    };
    let (x, y) = (span(across), span(up));
    let plot = chart::plot("heat")
        .default_x_bounds(x.0, x.1)
        .default_y_bounds(y.0, y.1)
        .show_grid(false)
        .show_x(false)
        .show_y(false);
    let shown = plot
        .x_axis_label(shortened(&across.target.label, 80))
        .y_axis_label(shortened(&up.target.label, 50))
        .show(ui, |_| {});
    // One mesh, since there may be 100,000 cells.
    let (mut mesh, mut hovered) = (Mesh::default(), None);
    for point in points {
        let ([left, right], [bottom, top]) = (
            cell_span(across, point.values[0]),
            cell_span(up, point.values[1]),
        );
        let cell = shown
            .transform
            .rect_from_values(&[left, bottom].into(), &[right, top].into());
        mesh.add_colored_rect(cell, paint(point.win_rate));
        hovered = hovered.or(shown
            .response
            .hover_pos()
            .filter(|&pointer| cell.contains(pointer))
            .map(|_| point));
    }
    ui.painter()
        .with_clip_rect(*shown.transform.frame())
        .add(Shape::mesh(mesh));
    if let Some(Point {
        values,
        win_rate,
        interval: [low, high],
        ..
    }) = hovered
    {
        shown.response.on_hover_text_at_pointer(format!(
            "{} and {}: {} ({} to {})",
            values[0],
            values[1],
            percent(*win_rate),
            percent(*low),
            percent(*high)
        ));
    }
}
