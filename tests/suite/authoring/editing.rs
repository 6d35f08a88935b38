//! `lsp`, through its protocol.

use std::io::BufReader;
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::tools::{PATIENCE, Running};
use crate::project::{Project, SIMULATED, simulated};

/// Marks the cursor in a study's text.
const HERE: char = '‸';

struct Editor {
    server: Running,
    messages: Receiver<Message>,
    address: String,
    version: i32,
    project: Project,
}

impl Editor {
    /// The study lies in a folder whose name needs escaping, and is never saved.
    fn open(text: &str) -> Self {
        let project = Project::new("").file("my study/data.csv", simulated(400));
        let mut command = project.command("lsp");
        let mut server =
            Running(command.env_remove("PRESPEC_MIRROR").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let (mut output, (sender, messages)) = (BufReader::new(server.0.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok().flatten())
                .for_each(|message| drop(sender.send(message)))
        });
        let path = project.path("my study/a.study").display().to_string().replace('\\', "/").replace(' ', "%20");
        let address = format!("file:///{}", path.trim_start_matches('/'));
        let mut editor = Self { server, messages, address: address.clone(), version: 0, project };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor.notify("initialized", json!({}));
        let document = json!({ "uri": address, "languageId": "study", "version": 0, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    /// With the data read, which the second round of diagnostics shows.
    fn ready() -> Self {
        let editor = Self::open(SIMULATED);
        editor.diagnostics();
        editor.diagnostics();
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.0.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.to_owned(), parameters));
    }

    fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.to_owned(), parameters));
        loop {
            if let Message::Response(Response { response_result, .. }) = self.messages.recv_timeout(PATIENCE).unwrap() {
                return response_result.unwrap_or_else(|error| json!({ "error": error.code }));
            }
        }
    }

    fn diagnostics(&self) -> Vec<Value> {
        loop {
            match self.messages.recv_timeout(PATIENCE).unwrap() {
                Message::Notification(Notification { params, .. }) if params["version"] == self.version => {
                    return params["diagnostics"].as_array().unwrap().clone();
                }
                _ => {}
            }
        }
    }

    fn write(&mut self, text: &str) {
        self.version += 1;
        let document = json!({ "uri": self.address, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Asks at the mark in these lines, which follow `SIMULATED`.
    fn ask(&mut self, method: &str, lines: &str) -> Value {
        let text = format!("{SIMULATED}{lines}");
        let before = text.split(HERE).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.write(&text.replace(HERE, ""));
        self.request(
            &format!("textDocument/{method}"),
            json!({ "textDocument": { "uri": self.address }, "position": position }),
        )
    }
}

#[test]
fn an_unknown_column_is_marked_at_once_in_utf16_units() {
    let mut editor = Editor::ready();
    editor.write(&format!("{SIMULATED}model m = logistic()\r\nvariables {{ a \"é𝛽\" = colur }}"));
    let [diagnostic] = &editor.diagnostics()[..] else { panic!("not one diagnostic") };
    let range = json!({ "start": { "line": 5, "character": 22 }, "end": { "line": 5, "character": 27 } });
    assert_eq!(diagnostic["range"], range);
    assert_eq!(diagnostic["message"], "the data have no column `colur`\nhint: did you mean `colour`?");
}

#[test]
fn findings_from_the_data_follow_and_move_with_their_line() {
    let text = format!(
        "{SIMULATED}model m = logistic()\nsplit {{ test later = wave == 4 }}\ncohort {{ include when colour != \"Red\" }}"
    );
    let mut editor = Editor::open(&text);
    assert_eq!(editor.diagnostics(), [] as [Value; 0]);
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("did you mean \"red\"?"));
    editor.write(&format!("# A new first line.\n{text}"));
    assert_eq!(editor.diagnostics()[0]["range"]["start"]["line"], 7);
    editor.write(&text.replace("!= \"Red\"", "!= \"red\" and id > 250"));
    editor.diagnostics();
    let findings = editor.diagnostics();
    assert!(findings.iter().any(|finding| finding["code"] == "small_sample"), "{findings:?}");
}

#[test]
fn completion_offers_what_fits_the_place() {
    let mut editor = Editor::ready();
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("‸", &["model", "cohort"], &["x1", "forest"]),
        ("model m = ‸", &["forest", "risk"], &["x1", "compare"]),
        ("model m = forest(trees = 5,\n  de‸", &["depth", "min_leaf"], &["trees", "x1"]),
        ("model m = forest(features = tune(‸))", &["sqrt"], &["depth"]),
        ("model m = easy_ensemble(svm(‸", &["gamma"], &["members"]),
        ("model m = lda() { calibrate = ‸ }", &["sigmoid"], &["x1"]),
        ("procedure {\n  threshold = 0.2\n  ‸\n}", &["impute"], &["threshold"]),
        ("procedure { select = [forward(‸", &["p"], &["impute"]),
        ("variables { mine = 1 }\nscenario more = [x1, ‸", &["colour", "mine", "spline", "all"], &["forest"]),
        ("variables { a = case { ‸", &["x2"], &["depth"]),
        ("cohort { ‸ }", &["include"], &["x1"]),
        ("cohort { include when colour == ‸ }", &["\"green\""], &["include"]),
        ("variant v { survey { ‸ } }", &["strata"], &["model"]),
        ("model m = lda()\nanalysis a = subgroups(‸", &["m", "best", "by"], &["x1"]),
        ("analysis a = subgroups(best(‸", &["all"], &["x1"]),
        ("model m = forest(\nwaive ‸", &["zero_weight"], &["trees"]),
        ("dataset d { stack y, z in { 1: 2 } { read \"a\" { ‸", &["sheet"], &["read"]),
        ("# x‸", &[], &["model", "x1"]),
    ];
    for (lines, offered, withheld) in cases {
        let items = editor.ask("completion", lines);
        let has = |word: &&str| items.as_array().unwrap().iter().any(|item| item["label"] == *word);
        assert!(offered.iter().all(has) && !withheld.iter().any(has), "{lines}: {items}");
    }
}

#[test]
fn hover_and_definition_follow_a_names_meaning() {
    let mut editor = Editor::ready();
    let variables = "variables { x1 \"𝛽\" = x1 * 2 }\n";
    for (lines, words) in [
        ("model m = fore‸st(trees = 5)".to_owned(), "trees: the number of trees"),
        ("model m = forest(tr‸ees = 5)".to_owned(), "Takes a whole number"),
        ("cohort { include when wa‸ve > 1 }".to_owned(), "In data.csv: 1 (100), 2 (100), 3 (100), 4 (100)"),
        (variables.replace("= x1", "= ‸x1"), "In data.csv"),
        (format!("{variables}scenario s = [x‸1]"), "x1 * 2"),
    ] {
        let hover = editor.ask("hover", &lines);
        assert!(hover["contents"]["value"].as_str().is_some_and(|text| text.contains(words)), "{lines}: {hover}");
    }
    let start = |answer: Value| answer["range"]["start"].clone();
    assert_eq!(
        start(editor.ask("definition", &format!("{variables}scenario s = [x‸1]"))),
        json!({ "line": 4, "character": 12 })
    );
    assert_eq!(start(editor.ask("definition", "analysis a = shap(best(a‸ll))")), json!({ "line": 3, "character": 9 }));
}

#[test]
fn it_formats_outlines_refuses_what_it_lacks_and_shuts_down() {
    let mut editor = Editor::open("");
    let edits = editor.ask("formatting", "model m=lda( )");
    assert!(edits[0]["newText"].as_str().unwrap().ends_with("\nmodel m = lda()\n"));
    assert_eq!(edits[0]["range"]["end"], json!({ "line": 4, "character": 14 }));
    assert_eq!(editor.ask("formatting", "model m=lda("), json!([]));
    assert_eq!(editor.ask("documentSymbol", "")[2]["name"], "scenario all");
    assert_eq!(editor.ask("rename", ""), json!({ "error": -32601 }));
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.0.wait().unwrap().success());
}

#[test]
fn opening_a_study_downloads_nothing_and_writes_nothing() {
    let host = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}/data.csv", host.local_addr().unwrap());
    let editor = Editor::open(&format!("{}model m = lda()", SIMULATED.replace("data.csv", &address)));
    editor.diagnostics();
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("prespec check"));
    host.set_nonblocking(true).unwrap();
    assert!(host.accept().is_err());
    assert_eq!(std::fs::read_dir(editor.project.path("my study")).unwrap().count(), 1);
}

#[test]
fn every_unfinished_study_has_a_cursor() {
    let text = include_str!("../language/full.study");
    for end in (0..text.len()).step_by(7).filter(|&end| text.is_char_boundary(end)) {
        let word = prespec::lang::cursor(&text[..end], end).map_or(end, |cursor| cursor.word.end);
        assert_eq!(word, end);
    }
}
