//! The `lsa` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::ExitWhenFull = allocator::ExitWhenFull;

fn main() -> std::process::ExitCode {
    lsa_cli::run(std::env::args_os()).into()
}
