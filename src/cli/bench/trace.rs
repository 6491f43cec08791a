//! `--trace`: the spans of some work, in the Trace Event format that Perfetto opens.

use std::fmt::Debug;
use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};

use bevy::log::tracing::field::{Field, Visit};
use bevy::log::tracing::span::{Attributes, Id};
use bevy::log::tracing::{Subscriber, subscriber};
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::tracing_subscriber::registry::LookupSpan;
use bevy::log::tracing_subscriber::{Layer, Registry};
use tracing_chrome::{ChromeLayerBuilder, EventOrSpan};

use crate::cli::failure::{CommandResult, Failure};

/// Does `work`, and gives the trace of every thread. A process can do so once.
pub(super) fn trace_of(work: impl FnOnce() -> CommandResult) -> CommandResult<Vec<u8>> {
    // `tracing_chrome` panics if it can't write, so it writes to memory.
    let (sender, pieces) = mpsc::channel();
    let (layer, finisher) = ChromeLayerBuilder::new()
        .writer(PieceWriter(sender))
        .name_fn(Box::new(shown_name))
        .include_args(true)
        .include_locations(false)
        .build();
    subscriber::set_global_default(Registry::default().with(NameKeeper).with(layer))
        .map_err(|error| Failure::Other(format!("can't start a trace: {error}")))?;

    work()?;
    drop(finisher);
    Ok(pieces.try_iter().flatten().collect())
}

struct PieceWriter(Sender<Vec<u8>>);

impl Write for PieceWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.into()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A span's own name is fixed when it is compiled, so every system's is `system`. Its field `name` tells them apart.
fn shown_name<S>(traced: &EventOrSpan<'_, '_, S>) -> String
where
    S: Subscriber + for<'span> LookupSpan<'span> + Send + Sync,
{
    match traced {
        EventOrSpan::Event(event) => event.metadata().name().into(),
        EventOrSpan::Span(span) => match span.extensions().get::<NameField>() {
            Some(NameField(Some(name))) => name.clone(),
            _ => span.name().into(),
        },
    }
}

/// Keeps a [`NameField`] with each span.
struct NameKeeper;

impl Layer<Registry> for NameKeeper {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        let mut name = NameField(None);
        attributes.record(&mut name);
        let span = context.span(id).expect("the registry has each new span");
        span.extensions_mut().insert(name);
    }
}

struct NameField(Option<String>);

impl Visit for NameField {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "name" {
            self.0 = Some(value.into());
        }
    }

    fn record_debug(&mut self, _field: &Field, _value: &dyn Debug) {}
}
