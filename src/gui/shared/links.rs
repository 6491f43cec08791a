//! Links to the game's page, which carry an expedition's code, a scenario with its seed, or a fight.
//!
//! What a link holds is a stranger's. It is read as a file is, reaches no file, and replaces no save unasked.

use std::io::{Read, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use lz4_flex::frame::{FrameDecoder, FrameEncoder};

use super::autosave::Autosave;
use super::navigation::{FightSource, StartFight};
use super::notices::Notices;
use super::opening::OpenWar;
use super::runs::OfferExpedition;
use super::unfinished::UnfinishedFight;
use crate::battle::Dice;
use crate::expedition::{Expedition, ShareCode};
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::host;
use crate::gui::platform::threads::Task;
use crate::input::MAX_FILE_BYTES;
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::Scenario;
use crate::text::{grouped, quoted};

pub fn plugin(app: &mut App) {
    app.init_resource::<LinkReading>()
        .add_message::<FollowLink>()
        .add_message::<CopyLink>()
        .add_systems(Update, (begin_reading, follow).chain())
        .add_systems(EguiPrimaryContextPass, copy.in_set(DrawStage::Dialog));
}

/// In characters. Chats and some browsers cut a longer one short.
const LONGEST_LINK: usize = 32_000;

/// Opens what follows the `#` of a link.
#[derive(Message)]
pub struct FollowLink(pub String);

/// Puts a link on the clipboard. Only a page offers it.
#[derive(Message)]
pub struct CopyLink(pub Link);

pub enum Link {
    /// Of the built-in expedition.
    Code(ShareCode),
    /// A scenario file's text.
    Scenario { text: String, seed: Option<u64> },
    /// A save's text.
    Save(String),
}

impl Link {
    pub fn fragment(&self) -> String {
        match self {
            Self::Code(code) => format!("code={code}"),
            Self::Scenario { text, seed: None } => format!("scenario={}", pack(text)),
            Self::Scenario {
                text,
                seed: Some(seed),
            } => format!("scenario={}&seed={seed}", pack(text)),
            Self::Save(text) => format!("save={}", pack(text)),
        }
    }

    fn parse(fragment: &str) -> Result<Self, String> {
        if fragment.len() > LONGEST_LINK {
            return Err(format!(
                "it is longer than {} characters",
                grouped(LONGEST_LINK)
            ));
        }
        let (first, seed) = match fragment.split_once("&seed=") {
            Some((first, seed)) => (
                first,
                Some(
                    seed.parse()
                        .map_err(|_| format!("{} is no seed", quoted(seed)))?,
                ),
            ),
            None => (fragment, None),
        };
        match first.split_once('=') {
            Some(("code", code)) => code.parse().map(Self::Code),
            Some(("scenario", packed)) => Ok(Self::Scenario {
                text: unpack(packed)?,
                seed,
            }),
            Some(("save", packed)) => unpack(packed).map(Self::Save),
            _ => Err("it holds no code, scenario or save".into()),
        }
    }
}

fn copy(mut asked: MessageReader<CopyLink>, ui: Res<RootUi>, mut notices: ResMut<Notices>) {
    let Some(CopyLink(link)) = asked.read().last() else {
        return;
    };
    let fragment = link.fragment();
    if fragment.len() > LONGEST_LINK {
        notices.error("This is too large for a link. Save it as a file.");
    } else if let Some(address) = host::address() {
        ui.ctx().copy_text(format!("{address}#{fragment}"));
        notices.info("Copied a link");
    }
}

fn pack(text: &str) -> String {
    let mut encoder = FrameEncoder::new(Vec::new());
    encoder
        .write_all(text.as_bytes())
        .expect("it writes to memory");
    URL_SAFE_NO_PAD.encode(encoder.finish().expect("it writes to memory"))
}

fn unpack(packed: &str) -> Result<String, String> {
    const DAMAGED: &str = "it is damaged, or was cut short";

    let bytes = URL_SAFE_NO_PAD
        .decode(packed.trim_end_matches('='))
        .map_err(|_| DAMAGED)?;
    let mut text = String::new();
    let mut decoder = FrameDecoder::new(bytes.as_slice()).take(MAX_FILE_BYTES + 1);
    decoder.read_to_string(&mut text).map_err(|_| DAMAGED)?;
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it holds more than {} MiB", MAX_FILE_BYTES >> 20));
    }
    Ok(text)
}

#[derive(Resource, Default)]
struct LinkReading(Task<LinkTarget>);

enum LinkTarget {
    Expedition(Arc<Expedition>, ShareCode),
    War(Arc<Scenario>, Option<u64>),
    Fight(FightSource),
}

fn read(fragment: &str, progress: &Progress) -> Result<LinkTarget, String> {
    match Link::parse(fragment)? {
        Link::Code(code) => {
            let expedition = Expedition::built_in();
            expedition.check_code(code)?;
            Ok(LinkTarget::Expedition(expedition.into(), code))
        }
        Link::Save(text) => {
            let save = Save::parse(&text, progress).map_err(|error| error.to_string())?;
            Ok(LinkTarget::Fight(FightSource::Save(save)))
        }
        Link::Scenario { text, seed } => {
            let scenario = Arc::new(Scenario::from_toml(&text).map_err(|error| error.to_string())?);
            Ok(match seed {
                _ if scenario.armies.is_some() => LinkTarget::War(scenario, seed),
                Some(seed) => {
                    LinkTarget::Fight(FightSource::Fresh(scenario, Dice::Seeded { seed, run: 0 }))
                }
                None => LinkTarget::Fight(FightSource::on_new_dice(scenario)),
            })
        }
    }
}

fn begin_reading(mut links: MessageReader<FollowLink>, mut reading: ResMut<LinkReading>) {
    if let Some(FollowLink(fragment)) = links.read().last() {
        let fragment = fragment.clone();
        reading.0 = Task::start(move |progress| read(&fragment, progress));
    }
}

fn follow(
    mut commands: Commands,
    mut reading: ResMut<LinkReading>,
    autosave: Res<Autosave>,
    unfinished: UnfinishedFight,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    pace.poll_if(reading.0.is_busy());
    // Until the stored fight has been read, there would be nothing to ask about.
    if autosave.is_busy() {
        return;
    }
    let Some(target) = reading.0.poll() else {
        return;
    };
    pace.at_once();

    match target {
        Ok(LinkTarget::Expedition(expedition, code)) => {
            commands.write_message(OfferExpedition(expedition, Some(code)));
        }
        Ok(LinkTarget::War(scenario, seed)) => {
            commands.write_message(OpenWar::Fresh {
                scenario,
                seed,
                strategy: None,
            });
        }
        Ok(LinkTarget::Fight(source)) => {
            unfinished.replace_with(StartFight::new(source, None), &mut commands)
        }
        Err(cause) => notices.error(format!("The link can't be opened: {cause}")),
    }
}
