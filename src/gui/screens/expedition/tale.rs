//! What there is to say of a run that is over: its build, its story, its luck, and what it has opened.

use egui::{
    Align, Color32, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};

use super::wording::StopStyle;
use crate::expedition::{Career, Expedition, ExpeditionRun, FoughtFight, Luck, PastRun};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::{names, theme, widgets};
use crate::text::{grouped, plural};

const CHART_HEIGHT: f32 = 140.0;
const LARGEST_MARK: f32 = 24.0;

/// It is worked out once, since weighing the luck plays the run again.
pub struct Tale {
    /// How it stands among the earlier runs, and what it has opened.
    pub news: Vec<String>,
    text: Paragraphs,
}

impl Tale {
    /// `past` ends with this run.
    pub fn of(run: &ExpeditionRun, past: &[PastRun]) -> Self {
        let mut text = Paragraphs::new(Align::Min);
        text.add(&describe_build(run), 16.0, theme::GOLD);
        text.add(&describe_story(run), 16.0, theme::PARCHMENT);
        text.add(
            &Luck::of(run).map(describe_luck).unwrap_or_default(),
            16.0,
            theme::SKY,
        );

        let mut news = Vec::from_iter(compare_with_earlier_runs(past));
        news.extend(describe_openings(&run.expedition, past));
        Self { news, text }
    }

    pub fn show(&self, ui: &Ui, art: &mut Art, run: &ExpeditionRun, card: Rect) {
        widgets::paint_card(ui, card, 14);
        let inner = card.shrink(16.0);
        let (chart, words) = inner.split_top_bottom_at_y(inner.top() + CHART_HEIGHT);
        paint_lives(ui, art, run, chart);
        self.text.paint(ui, words.with_min_y(words.top() + 10.0));
        ui.interact(words, ui.id().with("tale"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, self.text.text()));
    }
}

/// The hero's life after each stop, marked by what the stop was.
fn paint_lives(ui: &Ui, art: &mut Art, run: &ExpeditionRun, rect: Rect) {
    let painter = ui.painter();
    painter.rect_filled(rect, 8, theme::INK);
    let lives = run.lives();
    let caption = format!(
        "Your life, stop by stop, from {} to {}",
        grouped(lives[0]),
        grouped(lives[lives.len() - 1])
    );
    painter.text(
        rect.left_bottom() + vec2(8.0, -4.0),
        egui::Align2::LEFT_BOTTOM,
        caption,
        theme::body(13.0),
        theme::MIST,
    );

    let plot = rect.shrink(16.0);
    let highest = lives.iter().copied().fold(1, i32::max) as f32;
    let stride = plot.width() / (lives.len() - 1).max(1) as f32;
    let point_of = |(index, &life): (usize, &i32)| {
        pos2(
            plot.left() + stride * index as f32,
            plot.bottom() - plot.height() * life as f32 / highest,
        )
    };
    let points: Vec<Pos2> = lives.iter().enumerate().map(point_of).collect();
    painter.line(points.clone(), Stroke::new(2.0, theme::TEAL));

    for ((fork, &place), &point) in run.map.iter().zip(run.path()).zip(&points[1..]) {
        let stop = &fork.stops[place];
        let picture = match &stop.foe {
            Some(foe) => Picture::of_creature(&run.expedition.library, foe),
            None => StopStyle::of(stop.kind).icon,
        };
        let mark = Rect::from_center_size(point, Vec2::splat(stride.min(LARGEST_MARK)));
        art.paint(ui, &picture, mark, Color32::WHITE);
    }
}

fn describe_build(run: &ExpeditionRun) -> String {
    let expedition = &run.expedition;
    let mut sentences = Vec::new();
    if let Some(build) = run.holdings().build(expedition) {
        let is_of_it = |index: &usize| expedition.builds[*index].key == build.key;
        let kept = run
            .holdings()
            .kept(expedition)
            .filter(|reward| reward.builds.iter().any(is_of_it));
        let moves = &run.hero().profile.moves;
        let kept = kept.filter(|reward| {
            reward
                .gift
                .gained_move()
                .is_none_or(|gained| moves.contains(&gained))
        });
        let mut parts: Vec<&str> = kept.map(|reward| reward.name.as_str()).collect();
        parts.dedup();
        sentences.push(format!(
            "Your build was {}: {}.",
            build.name,
            parts.join(", ")
        ));
    }
    if let Some((favourite, turns)) = run
        .turns_by_move()
        .into_iter()
        .max_by_key(|&(_, turns)| turns)
    {
        let name = &expedition.library.rulebook().rule(favourite).name;
        sentences.push(format!(
            "You played {name} most, in {}.",
            plural(turns, "turn")
        ));
    }
    sentences.join(" ")
}

fn describe_story(run: &ExpeditionRun) -> String {
    let name_of = |fight: &FoughtFight| names::of_creature(&run.expedition.library, &fight.foe);
    let wins = || {
        run.fights()
            .iter()
            .filter_map(|fight| Some((fight, fight.life_after?)))
    };

    let mut sentences = Vec::new();
    if let Some((fight, life)) = wins().max_by_key(|(fight, life)| fight.life_before - life)
        && life < fight.life_before
    {
        sentences.push(format!(
            "The dearest win was over {}, for {} life.",
            name_of(fight),
            grouped(fight.life_before - life)
        ));
    }
    if let Some((fight, life)) = wins().min_by_key(|&(_, life)| life) {
        sentences.push(format!(
            "You were lowest after {}, with {} life left.",
            name_of(fight),
            grouped(life)
        ));
    }
    match wins()
        .filter(|(fight, life)| *life >= fight.life_before)
        .count()
    {
        0 => {}
        count => sentences.push(format!("{} cost you nothing.", plural(count, "fight"))),
    }
    sentences.join(" ")
}

fn describe_luck(luck: Luck) -> String {
    let damage = match luck.damage.round() as i64 {
        0 => "the usual damage".into(),
        more @ 1.. => format!("{} more damage than usual", grouped(more)),
        less => format!("{} less damage than usual", grouped(-less)),
    };
    let life = match luck.life.round() as i64 {
        0 => "cost you the usual life".into(),
        spared @ 1.. => format!("spared you {} life", grouped(spared)),
        lost => format!("cost you {} more life", grouped(-lost)),
    };
    format!("Luck: the dice dealt your foes {damage}, and {life}.")
}

/// The rank and the unlocks that the last of the `past` runs has brought.
fn describe_openings(expedition: &Expedition, past: &[PastRun]) -> Vec<String> {
    let before = Career::of(expedition, &past[..past.len().saturating_sub(1)]);
    let after = Career::of(expedition, past);
    let is_new = |unlock: usize| before.fights_won < unlock && unlock <= after.fights_won;

    let mut news = Vec::new();
    if after.rank > before.rank {
        news.push(format!(
            "Rank {} is open: {}",
            after.rank,
            expedition.twists[after.rank - 1].text
        ));
    }
    let kits = expedition.kits.iter().filter(|kit| is_new(kit.unlock));
    let rewards = expedition
        .rewards
        .iter()
        .filter(|reward| is_new(reward.unlock));
    let mut unlocked: Vec<String> = kits
        .map(|kit| format!("the {} kit", kit.hero.name))
        .collect();
    unlocked.extend(rewards.map(|reward| reward.name.clone()));
    if !unlocked.is_empty() {
        news.push(format!("Unlocked: {}", unlocked.join(", ")));
    } else if let Some(next) = expedition.unlocks().range(after.fights_won + 1..).next() {
        news.push(format!(
            "The next unlock is {} away",
            plural(next - after.fights_won, "fight")
        ));
    }
    news
}

/// How the last run stands among the others of its expedition. A first defeat has nothing to say.
fn compare_with_earlier_runs(past: &[PastRun]) -> Option<String> {
    let (last, earlier) = past.split_last()?;
    let earlier = || {
        earlier
            .iter()
            .filter(|run| run.expedition == last.expedition)
    };
    let earlier_wins = earlier().filter(|run| run.won).count();

    let comparison = match (last.won, earlier_wins) {
        (true, 0) => "Your first homecoming".into(),
        (true, wins) => format!("You have come home {} times", wins + 1),
        (false, 0) => match earlier().map(|run| run.fights_won).max()? {
            best if last.fights_won > best => "Your best run yet".into(),
            best => format!("Your best so far is {} won", plural(best, "fight")),
        },
        (false, wins) => format!("You have come home {} before", plural(wins, "time")),
    };
    Some(comparison)
}
