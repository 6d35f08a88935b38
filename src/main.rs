use std::process::ExitCode;

// Fits allocate and free large buffers all the time, and the system's allocator hands each back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    prespec::cli::main()
}
