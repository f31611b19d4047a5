//! The `davit` command.

#[global_allocator]
static ALLOCATOR: davit::Allocator = davit::Allocator;

fn main() -> std::process::ExitCode {
    davit::main(std::env::args_os().skip(1).collect())
}
