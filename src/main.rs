//! The `dwemthy` command.

#[global_allocator]
static ALLOCATOR: dwemthy::HugePageAllocator = dwemthy::HugePageAllocator;

fn main() -> std::process::ExitCode {
    dwemthy::run_command_line()
}
