//! Input past each limit of `docs/limits.md` is refused within a cap on memory and processor time.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::net::TcpListener;
use std::process::Command;

use zip::write::SimpleFileOptions;

use super::study;
use crate::project::{Project, repository};
use crate::reading::gzip;

/// Half a gigabyte of data and ten seconds. Past either, the system ends the process with a signal.
const CAP: (u32, u32) = (512, 10);

#[track_caller]
fn refused_within(project: &Project, (megabytes, seconds): (u32, u32), words: &str) {
    let script = format!("ulimit -d {}; ulimit -t {seconds}; exec \"$0\" run --jobs 2", megabytes << 10);
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_prespec")]).current_dir(project.path(""));
    let output = command.env_remove("PRESPEC_MIRROR").env_remove("PRESPEC_CACHE").output().unwrap();
    let said: String = String::from_utf8_lossy(&output.stderr).into();
    let end = &said[said.floor_char_boundary(said.len().saturating_sub(2000))..];
    assert!(output.status.code() == Some(1) && said.contains(words), "{words}: {}\n{end}", output.status);
}

#[track_caller]
fn refused(project: &Project, words: &str) {
    refused_within(project, CAP, words);
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

fn lengthen(project: &Project, name: &str, bytes: u64) {
    File::options().write(true).open(project.path(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_study_is_limited() {
    let values = numbered(30, |n| format!("{n},"));
    let functions = numbered(60, |n| format!("let f{n}(x) = f{0}(x) + f{0}(x)\n", n - 1));
    let strings = numbered(60, |n| format!("let t{n} = \"{{t{0}}}{{t{0}}}\"\n", n - 1));
    let stacks = numbered(12, |n| format!("stack s{n} in [{values}] {{ "));
    for (lines, words) in [
        (" ".repeat(1_000_000), "1000000 bytes"),
        (numbered(2000, |n| format!("let a{n} = 1\n")), "2000 declarations"),
        (format!("variables {{ v = {}1{} }}", "(".repeat(100_000), ")".repeat(100_000)), "50 deep"),
        (format!("variables {{ v = {}1 }}", "x1 + ".repeat(100_000)), "250 operations"),
        (format!("variables {{\n{}}}", numbered(5000, |n| format!("v{n} = v{}\n", n - 1))), "100 variables"),
        (format!("let f0(x) = x\n{functions}variables {{ v = f60(x1) }}"), "1000000 steps"),
        (format!("let t0 = \"abc\"\n{strings}study \"{{t60}}\""), "10000 bytes"),
        (format!("model {} = lda()", "m".repeat(101)), "100"),
        (format!("dataset e {{ {stacks} read \"x\" {} }}", "}".repeat(12)), "10000 files"),
        (format!("model f = forest(tune({values}), tune({values}), tune({values}))"), "10000 candidates"),
        ("intervals = bootstrap(replicates = 100001)".into(), "100000"),
        ("model f = forest(trees = 100001)".into(), "100000"),
        (
            format!("model f = forest(tune({values}), tune({values})) {{ tuning = cv(repeats = 1000) }}"),
            "limit is 2000000",
        ),
    ] {
        refused(&Project::simulated(200, &format!("model m = lda()\n{lines}")), words);
    }
    let project = Project::new("");
    lengthen(&project, "a.study", 1 << 33);
    refused(&project, "64 MB");
}

#[test]
fn a_template_is_limited() {
    let endless = "{% for a in range(9000) %}{% for b in range(9000) %}{% endfor %}{% endfor %}";
    let project = Project::simulated(200, "split { test later = wave == 4 }\nmodel m = lda()");
    refused(&project.file("templates/discussion.md", endless), "2000000 steps");
}

/// A study of `rows` rows. `x` is a number, and `many` and `some` have 1,001 and 100 levels.
fn wide(rows: usize, lines: &str) -> Project {
    let data = numbered(rows, |n| format!("{},{n},a{},b{},1\n", n / 7 % 2, n % 1001, n % 100));
    let head = "outcome ill { positive = y == 1 }\nsplit { test later = x <= 1000 }\n";
    study(&format!("{head}{lines}"), format!("y,x,many,some,one\n{data}"))
}

#[test]
fn levels_and_groups_are_limited() {
    for (lines, words) in [
        ("scenario s = [many]", "may have 1000"),
        ("variables { other = category(floor(x / 50)) }\nscenario s = [interaction(some, other)]", "may have 1000"),
        ("scenario s = [x]\nanalysis groups = subgroups(m, by = [many])", "200"),
        ("scenario s = [x]\nanalysis groups = subgroups(m, by = [x])", "50"),
        (
            "scenario s = [x, some]\nanalysis why = shap(m, background = 10000, explain = 10000, permutations = 200)",
            "limit is 1000000000",
        ),
    ] {
        refused(&wide(5000, &format!("model m = lda()\n{lines}")), words);
    }
}

#[test]
fn learners_are_limited() {
    for learner in ["svm()", "knn()"] {
        refused(&wide(320_000, &format!("scenario s = [x]\nmodel m = {learner}")), "at most 250000 rows");
    }
    refused(&wide(1100, "scenario s = [x]\nmodel m = mlp(layers = [4096, 4096])"), "at most 10000000 weights");
    refused(&wide(1100, &format!("scenario s = [x]\nmodel m = mlp(layers = [{}])", "1, ".repeat(101))), "100 hidden");
    let lines = "variables { other = category(floor(x / 2)) }\nscenario s = [other]\nmodel m = boosting(depth = 12)";
    refused(&wide(2200, lines), "512");
    let variables = numbered(9, |n| format!("v{n} = category(floor((x + {n}) / 2)),"));
    let lines =
        format!("variables {{ {variables} }}\nscenario s = [{}]\nmodel m = lda()", numbered(9, |n| format!("v{n},")));
    refused(&wide(2200, &lines), "at most 5000");
}

#[test]
fn refits_are_limited() {
    let lines = "scenario s = [x]\nmodel m = lda()\nanalysis a = optimism(replicates = 10000)";
    refused(&wide(30_000, lines), "250000000");
}

#[test]
fn a_summary_is_limited() {
    let project = wide(40_000, "scenario s = [total]\nmodel m = lda()");
    project.edit("a.study", "data.csv\"", "data.csv\", summarise \"data.csv\" on one { total = sum(x) }");
    refused(&project, "limit is 1000000000");
}

fn of_file(bytes: impl AsRef<[u8]>) -> Project {
    study("outcome ill { positive = age == 1 }\nmodel m = risk(0.5)", bytes)
}

/// `two_sheets.xlsx` with these further rows in each sheet.
fn workbook(cells: &str) -> Vec<u8> {
    let mut book =
        zip::ZipArchive::new(File::open(repository("tests/expected/reading/two_sheets.xlsx")).unwrap()).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for position in 0..book.len() {
        let (mut part, mut text) = (book.by_index(position).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        copy.start_file(part.name(), SimpleFileOptions::default()).unwrap();
        copy.write_all(text.replace("</sheetData>", &format!("{cells}</sheetData>")).as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn files_are_limited() {
    refused(&of_file(gzip(&b"a,b".repeat(1 << 20)).repeat(1000)), "16 MiB in one row");
    refused(&of_file(workbook(r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#)), "100 million cells");

    let project = of_file(fs::read(repository("tests/expected/reading/vast.parquet")).unwrap());
    project.edit("a.study", "model m = risk(0.5)", "scenario s = [a, b, c, d, e, f, g, h, i, j]\nmodel m = lda()");
    refused(&project, "1,000 million values");

    let project = of_file(fs::read(repository("tests/expected/reading/patients.dta")).unwrap());
    lengthen(&project, "data.csv", 5 << 30);
    refused(&project, "4 GiB");

    // The archive's directory gives each part's unpacked size, 24 bytes into its entry.
    let mut book = workbook("");
    let entries: Vec<usize> = (0..book.len()).filter(|&at| book[at..].starts_with(b"PK\x01\x02")).collect();
    entries.iter().for_each(|at| book[at + 27] = 0x7f);
    refused(&of_file(book), "4 GiB");
}

#[test]
fn a_download_is_limited() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let project = of_file("");
    project.edit("a.study", "data.csv", &format!("http://{}/data.csv", listener.local_addr().unwrap()));
    let server = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        assert_ne!(stream.read(&mut [0; 4096]).unwrap(), 0);
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", 17_u64 << 30).unwrap();
    });
    refused(&project, "16 GiB");
    server.join().unwrap();
}

/// A packed text file tells its size only as it is read, so the refusal costs what the limit itself does.
#[test]
fn rows_are_limited() {
    let rows = gzip(&b"1\n".repeat(1 << 22)).repeat(1000);
    refused_within(&of_file([gzip(b"age\n"), rows].concat()), (3000, 30), "100 million rows");
}
