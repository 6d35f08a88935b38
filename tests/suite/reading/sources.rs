//! Downloads, the lock file and a journal's data, against a server that each test starts.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use prespec::data::read::{Record, Sources};
use tempfile::TempDir;

use super::*;

const DATA: &str = "age\n40\n51\n";
/// From `sha256sum`.
const SHA256: &str = "012877dd655ab0b8b9f58283b710cfcc79d7f069cdca7f2f90f03872a59e6803";

fn answer(status: u16, body: &str) -> String {
    format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
}

/// Gives these answers in turn, and then stops.
fn serve(answers: Vec<String>) -> (String, JoinHandle<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/files/a.csv?version=2", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        for answer in answers {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            stream.write_all(answer.as_bytes()).unwrap();
        }
    });
    (url, server)
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn sources(&self) -> Sources {
        Sources::mirrored(&self.path("a.study"), &self.path("cache"), None).unwrap()
    }

    fn mirrored(&self) -> Sources {
        Sources::mirrored(&self.path("a.study"), &self.path("cache"), Some(self.path("mirror"))).unwrap()
    }

    fn run(&self, url: &str) -> Result<Record> {
        let sources = self.sources();
        let outcome = ages(&sources, url);
        sources.save_lock().unwrap();
        outcome
    }

    fn has_kept_nothing(&self) -> bool {
        !self.path("study.lock").exists() && fs::read_dir(self.path("cache/downloads")).unwrap().count() == 0
    }
}

fn ages(sources: &Sources, location: &str) -> Result<Record> {
    Ok(sources.read(location, &Settings::default(), &only(&["age"]))?.1)
}

#[test]
fn a_path_starts_at_the_study_and_is_hashed_unpacked() {
    let folder = Folder::new();
    folder.write("data/a.csv.gz", gzip(DATA.as_bytes()));
    let expected = Record { name: "a.csv.gz".into(), url: None, sha256: SHA256.into(), rows: 2 };
    assert_eq!(folder.run("data/a.csv.gz").unwrap(), expected);
    assert_eq!(folder.sources().bytes("data/a.csv.gz").unwrap().0, DATA.as_bytes());
    assert!(!folder.path("study.lock").exists());
    refused(folder.run("data/b.csv"), &["data/b.csv", "no such file"]);
    refused(folder.run("data"), &["not an ordinary file"]);
}

#[test]
fn a_download_is_pinned_cached_and_held_to_its_pin() {
    let folder = Folder::new();
    let (url, server) = serve(vec![answer(200, DATA), answer(200, DATA), answer(200, "age\n41\n")]);
    let reports = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&reports);
    let sources = folder.sources().with_progress(move |at| seen.lock().unwrap().push((at.bytes, at.total, at.done)));
    let record = ages(&sources, &url).unwrap();
    sources.save_lock().unwrap();
    assert_eq!(record, Record { name: "a.csv".into(), url: Some(url.clone()), sha256: SHA256.into(), rows: 2 });
    assert_eq!(reports.lock().unwrap().last(), Some(&(10, Some(10), true)));
    assert!(fs::read_to_string(folder.path("study.lock")).unwrap().contains(&format!("{url:?}: {SHA256:?}")));
    let copy = format!("cache/downloads/{SHA256}");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.path(&copy)).unwrap()) & 0o077, 0);

    // The cached copy costs no request, and a damaged one costs one.
    assert_eq!(folder.run(&url).unwrap(), record);
    folder.write(&copy, "age\n40\n");
    assert_eq!(folder.run(&url).unwrap(), record);
    fs::remove_file(folder.path(&copy)).unwrap();
    refused(folder.run(&url), &[&url, "study.lock pins", SHA256]);
    server.join().unwrap();
}

#[test]
fn an_error_page_or_a_cut_transfer_is_never_kept() {
    let cut = answer(200, DATA).replace("51\n", "");
    let cut_chunks = "HTTP/1.1 200 X\r\nTransfer-Encoding: chunked\r\n\r\n7\r\nage\n40\n\r\n".to_owned();
    let cases = [
        (vec![answer(200, "\n<!DOCTYPE html>\n<p>Not found</p>\n")], "web page"),
        (vec![answer(200, r#"{"error": "sign in"}"#)], "a.csv"),
        (vec![answer(404, DATA)], "status 404"),
        (vec![answer(206, DATA)], "status 206"),
        (vec![cut.clone(), cut_chunks, cut], "broke off"),
        (vec![format!("HTTP/1.0 200 X\r\n\r\n{DATA}")], "how long"),
    ];
    for (answers, reason) in cases {
        let (folder, (url, server)) = (Folder::new(), serve(answers));
        refused(folder.run(&url), &[&url, reason]);
        assert!(folder.has_kept_nothing(), "{reason}");
        server.join().unwrap();
    }
    let (folder, (url, _)) = (Folder::new(), serve(vec![answer(200, "Sorry\nTry later\n")]));
    folder.run(&url).unwrap();
    assert!(folder.has_kept_nothing());
}

#[test]
fn offline_sources_read_only_what_is_cached() {
    let (folder, (url, _)) = (Folder::new(), serve(vec![answer(200, DATA)]));
    refused(ages(&folder.sources().offline(), &url), &["not been downloaded", "prespec check"]);
    folder.run(&url).unwrap();
    assert_eq!(ages(&folder.sources().offline(), &url).unwrap().sha256, SHA256);
}

#[test]
fn a_passing_failure_is_tried_again() {
    let (url, _) = serve(vec![answer(503, ""), answer(200, DATA)]);
    assert_eq!(Folder::new().run(&url).unwrap().sha256, SHA256);
}

#[test]
fn other_schemes_are_refused() {
    let (url, _) = serve(Vec::new());
    refused(Folder::new().run(&url.replace("http", "ftp")), &["only https"]);
}

#[test]
fn a_mirror_stands_in_under_the_same_check() {
    let (folder, (url, _)) = (Folder::new(), serve(Vec::new()));
    refused(ages(&folder.mirrored(), &url), &["PRESPEC_MIRROR"]);
    folder.write("mirror/a.csv.gz", gzip(DATA.as_bytes()));
    let sources = folder.mirrored();
    assert_eq!(ages(&sources, &url).unwrap().sha256, SHA256);
    sources.save_lock().unwrap();
    folder.write("mirror/a.csv", "age\n41\n");
    refused(ages(&folder.mirrored(), &url), &["study.lock pins"]);
}

#[test]
fn concurrent_runs_keep_each_others_pins() {
    let (folder, (url, _)) = (Folder::new(), serve(Vec::new()));
    folder.write("mirror/a.csv", DATA);
    let runs: Vec<_> = (0..8).map(|_| folder.mirrored()).collect();
    thread::scope(|scope| {
        for (run, sources) in runs.iter().enumerate() {
            ages(sources, &format!("{url}&token={}", "x".repeat(run * 300))).unwrap();
            scope.spawn(|| sources.save_lock().unwrap());
        }
    });
    let lock = fs::read_to_string(folder.path("study.lock")).unwrap();
    assert_eq!(lock.matches(SHA256).count(), 8);
    for damaged in [lock.replace("version: 1", "version: 2"), lock.replace(SHA256, "../a"), "<<<<<<<".into()] {
        folder.write("study.lock", damaged);
        refused(Sources::local(&folder.path("a.study"), &folder.path("cache")), &["study.lock", "cannot be read"]);
    }
}

#[test]
fn a_journal_finds_files_by_name_and_hash_alone() {
    let (folder, (url, server)) = (Folder::new(), serve(vec![answer(200, DATA)]));
    let journal = |allow_download| {
        let expected = vec![("a.csv".to_owned(), SHA256.to_owned())];
        Sources::by_hash(Some(&folder.path("sent")), expected, allow_download, &folder.path("cache"))
    };
    folder.write("author/a.csv", DATA);
    let authors = folder.path("author/a.csv").display().to_string();
    refused(ages(&journal(true), &authors), &["not among the data", "--data"]);
    refused(ages(&journal(false), &url), &["--allow-download"]);
    assert_eq!(ages(&journal(true), &url).unwrap().sha256, SHA256);
    server.join().unwrap();

    fs::create_dir(folder.path("sent")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&authors, folder.path("sent/a.csv")).unwrap();
    folder.write("sent/old/a.csv", "age\n41\n");
    refused(ages(&journal(false), &authors), &["a.csv", "the author's results have", SHA256]);
    folder.write("sent/sound/a.csv.gz", gzip(DATA.as_bytes()));
    assert_eq!(ages(&journal(false), &authors).unwrap().rows, 2);
    refused(ages(&journal(false), "b.csv"), &["do not give one hash"]);
}

#[test]
fn what_a_check_downloads_is_private_and_hidden_from_git() {
    let (url, server) = serve(vec![answer(200, DATA)]);
    let study = format!("dataset a {{ read {url:?} }}\noutcome old {{ positive = age > 50 }}\nmodel even = risk(0.5)");
    let project = crate::project::Project::new(&study);
    let said = project.command("check .").env_remove("PRESPEC_MIRROR").env("PRESPEC_CACHE", "cache").output().unwrap();
    assert!(project.path(&format!("cache/downloads/{SHA256}")).exists(), "{said:?}");
    server.join().unwrap();
    assert_eq!(project.read("cache/.gitignore"), "*\n");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(project.path("cache")).unwrap()) & 0o077, 0);
}
