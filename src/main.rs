//! The `dwemthy` command.

#[cfg(not(target_family = "wasm"))]
#[global_allocator]
static ALLOCATOR: dwemthy::StaggeredAllocator = dwemthy::StaggeredAllocator;

#[cfg(target_family = "wasm")]
fn main() {
    dwemthy::run_in_browser();
}

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    dwemthy::run_command_line()
}
