//! Fingerprints the code that computes, so that no result outlives the code that made it.

use std::{fs, io};

const COMPUTING: [&str; 8] =
    ["Cargo.lock", "src/analyses", "src/engine", "src/kernels", "src/learn", "src/schema", "src/stats", "src/tasks"];

fn main() -> io::Result<()> {
    let mut hasher = blake3::Hasher::new();
    for root in COMPUTING {
        println!("cargo::rerun-if-changed={root}");
        for entry in walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs" || extension == "lock") {
                let name = path.to_string_lossy().replace('\\', "/");
                let text = fs::read_to_string(&path)?.replace("\r\n", "\n");
                hasher.update(blake3::hash(name.as_bytes()).as_bytes());
                hasher.update(blake3::hash(text.as_bytes()).as_bytes());
            }
        }
    }
    println!("cargo::rustc-env=PRESPEC_FINGERPRINT={}", hasher.finalize());
    Ok(())
}
