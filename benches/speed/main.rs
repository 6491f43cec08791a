//! Every speed target, each against its baseline in the same run. See docs/performance.md.

mod baseline;
mod command;
mod deaths;
#[cfg(feature = "gui")]
mod inspector;
mod odds;
mod own_baseline;
mod plugin;
mod ratios;
mod sim;
mod war;
#[cfg(feature = "gui")]
mod watching;

#[global_allocator]
static ALLOCATOR: dwemthy::StaggeredAllocator = dwemthy::StaggeredAllocator;

fn main() {
    let mut bench = ratios::Bench::new();
    sim::measure(&mut bench);
    war::measure(&mut bench);
    deaths::measure(&mut bench);
    plugin::measure(&mut bench);
    odds::measure(&mut bench);
    #[cfg(feature = "gui")]
    inspector::measure(&mut bench);
    #[cfg(feature = "gui")]
    watching::measure(&mut bench);
    bench.finish();
}
