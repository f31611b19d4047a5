//! The `davit` command.

// Compiling makes many small, short-lived allocations, on several threads at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    davit::main(std::env::args_os().skip(1).collect())
}
