//! Damage, sharing and upkeep.

use std::{
    fs::{self, File},
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, SystemTime},
};

use prespec::engine::{self, Error, Options, Store, Usage};

use super::toys::*;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn age(path: &Path, days: u32) {
    File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - days * DAY).unwrap();
}

#[test]
fn an_object_that_is_cut_flipped_or_swapped_is_reported_and_recomputed() {
    let (cache, (graph, total)) = (Cache::new(), fan(5));
    cache.run(&graph);
    let objects = cache.objects();
    fs::write(&objects[0], "").unwrap();
    let mut bytes = fs::read(&objects[1]).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&objects[1], bytes).unwrap();
    fs::copy(&objects[3], &objects[2]).unwrap();
    assert_eq!(cache.store.check().unwrap(), objects[..3]);
    let run = cache.run(&graph);
    assert_eq!((run.summary.computed, *run.get(total).unwrap()), (3, 60));
    assert!(cache.store.check().unwrap().is_empty());
}

#[test]
fn a_failed_write_is_an_error_and_the_next_run_succeeds() {
    let (cache, (graph, total)) = (Cache::new(), fan(5));
    cache.run(&graph);
    let blocked = cache.objects().remove(0);
    fs::remove_file(&blocked).unwrap();
    fs::create_dir(&blocked).unwrap();
    let result = engine::run(&graph, &cache.store, &Options::default(), &());
    assert!(matches!(result, Err(Error::Write { path, .. }) if path == blocked));
    assert_eq!(cache.objects().len(), 6, "a partial file was left");
    fs::remove_dir(&blocked).unwrap();
    assert_eq!(*cache.run(&graph).get(total).unwrap(), 60);
}

#[test]
fn runs_share_an_empty_store() {
    let (cache, (graph, total)) = (Cache::new(), fan(200));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(*cache.run_on(2, &graph, &Options::default()).get(total).unwrap(), 21_900));
        }
    });
    assert!(cache.store.check().unwrap().is_empty());
    assert_eq!(cache.run(&graph).summary.computed, 0);
}

#[test]
fn emptying_the_store_beside_a_run_changes_no_result() {
    let (cache, (graph, total), done) = (Cache::new(), fan(200), AtomicBool::new(false));
    let options = Options { memory: Some(0), ..Options::default() };
    let run = thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) {
                cache.store.collect(Some(0), None).unwrap();
            }
        });
        let run = engine::run(&graph, &cache.store, &options, &());
        done.store(true, Relaxed);
        run.unwrap()
    });
    cache.store.collect(Some(0), None).unwrap();
    assert_eq!((run.summary.failed, *run.get(total).unwrap()), (0, 21_900));
}

#[test]
fn collection_takes_the_least_recently_used() {
    // Each object is a seal of 32 bytes and a number of one.
    let usage = |objects| Usage { objects, bytes: 33 * objects as u64 };
    for (max_bytes, max_age) in [(Some(3 * 33), None), (None, Some(2 * DAY))] {
        let cache = Cache::new();
        cache.run(&fan(2).0);
        cache.run(&fan(5).0);
        cache.objects().iter().for_each(|object| age(object, 3));
        cache.run(&fan(2).0);
        assert_eq!(cache.store.size().unwrap(), usage(7));
        assert_eq!(cache.store.collect(max_bytes, max_age).unwrap(), usage(4));
        assert_eq!(cache.run(&fan(2).0).summary.computed, 0);
    }
}

#[test]
fn collection_spares_what_is_not_ours_and_what_is_being_written() {
    let cache = Cache::new();
    cache.run(&fan(0).0);
    let object = cache.objects().remove(0);
    let download = cache.store.path().join("downloads").join(object.file_name().unwrap());
    fs::create_dir(download.parent().unwrap()).unwrap();
    let foreign = [download, object.with_file_name("notes.txt"), object.with_extension("copy")];
    let (writing, abandoned) = (object.with_extension("a.partial"), object.with_extension("b.partial"));
    for path in foreign.iter().chain([&abandoned]) {
        fs::write(path, "text").unwrap();
        age(path, 100);
    }
    fs::write(&writing, "half").unwrap();
    assert!(cache.store.check().unwrap().is_empty());
    cache.store.collect(Some(0), Some(Duration::ZERO)).unwrap();
    assert!(foreign.iter().all(|path| path.exists()) && writing.exists());
    assert!(!object.exists() && !abandoned.exists());
}

#[test]
fn the_store_is_private_but_does_not_claim_a_folder_of_the_users() {
    let cache = Cache::new();
    cache.run(&fan(1).0);
    assert_eq!(fs::read_to_string(cache.store.path().join(".gitignore")).unwrap(), "*\n");
    #[cfg(unix)]
    for path in cache.objects().iter().flat_map(|object| object.ancestors().take(4)) {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o077, 0, "{path:?}");
    }
    let occupied = cache.folder.path();
    Store::open(occupied).unwrap();
    assert!(!occupied.join(".gitignore").exists() && occupied.join("objects/.gitignore").exists());
}
