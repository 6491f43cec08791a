//! `war --serve`: the reading half of the Bevy Remote Protocol.
//!
//! `bevy_remote`'s own server can check no header, so `front` stands in for it. It hands each
//! request to the war's thread, where `bevy_remote`'s handlers answer between ticks.

mod front;
mod guard;
mod methods;
mod query_budget;
mod server;

pub(super) use server::RemoteServer;
