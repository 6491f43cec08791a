//! The `dwemthy` command.

#[global_allocator]
static ALLOCATOR: dwemthy::StaggeredAllocator = dwemthy::StaggeredAllocator;

fn main() -> std::process::ExitCode {
    dwemthy::run_command_line()
}
