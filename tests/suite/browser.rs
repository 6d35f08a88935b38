//! A local file in headless Chromium, driven by the DevTools protocol over a pipe. `chromium` must be on the PATH.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4. As root, it starts only without its sandbox.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec chromium --headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync \
  --disable-background-networking --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' \
  "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub struct Page {
    browser: Child,
    answers: BufReader<ChildStdout>,
    session: Option<String>,
    address: String,
    sent: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Page {
    /// Loads the file in a window of this many CSS pixels across.
    pub fn open(file: &Path, width: u32) -> Self {
        let profile = TempDir::new().unwrap();
        let mut browser = Command::new("sh")
            .args(["-c", LAUNCH, "sh", &format!("--user-data-dir={}", profile.path().display())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(browser.stdout.take().unwrap());
        let address = format!("file://{}", file.canonicalize().unwrap().display());
        let mut page = Self { browser, answers, session: None, address, sent: 0, events: vec![], _profile: profile };

        let target = page.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = page.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        page.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            page.call(&format!("{domain}.enable"), json!({}));
        }
        page.resize(width);
        let navigation = page.call("Page.navigate", json!({"url": page.address}));
        assert!(navigation["errorText"].is_null(), "{navigation}");
        page.evaluate(
            "new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', () => done()))",
        );
        page
    }

    pub fn resize(&mut self, width: u32) {
        let window = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", window);
    }

    /// The value of the script's last expression, awaited if it is a promise. The script must not throw.
    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        let mut answer =
            self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true, "awaitPromise": true}));
        assert!(answer["exceptionDetails"].is_null(), "{}", answer["exceptionDetails"]);
        answer["result"]["value"].take()
    }

    /// Uncaught exceptions, `console.error` calls and the browser's own complaints, so far.
    pub fn errors(&self) -> Vec<String> {
        let logged = self.events("Log.entryAdded").filter(|event| event["entry"]["level"] == "error");
        let printed = self.events("Runtime.consoleAPICalled").filter(|event| event["type"] == "error");
        self.events("Runtime.exceptionThrown").chain(logged).chain(printed).map(Value::to_string).collect()
    }

    /// Every address asked for so far, but the file itself and the `data:` addresses inside it.
    pub fn requests(&self) -> Vec<String> {
        self.events("Network.requestWillBeSent")
            .filter_map(|event| event["request"]["url"].as_str())
            .filter(|address| *address != self.address && !address.starts_with("data:"))
            .map(str::to_owned)
            .collect()
    }

    /// Any method of the DevTools protocol.
    #[track_caller]
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.sent += 1;
        let mut command = json!({"id": self.sent, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            command["sessionId"] = json!(session);
        }
        write!(self.browser.stdin.as_ref().unwrap(), "{command}\0").expect("chromium is not on the PATH, or stopped");
        loop {
            let mut bytes = vec![];
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium is not on the PATH, or stopped");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.sent {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn events<'a>(&'a self, method: &'a str) -> impl Iterator<Item = &'a Value> {
        self.events.iter().filter(move |event| event["method"] == method).map(|event| &event["params"])
    }
}

impl Drop for Page {
    /// Chromium exits when its pipe closes, and `wait` closes it.
    fn drop(&mut self) {
        let _ = self.browser.wait();
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_harness_sees_errors_requests_and_the_width() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("page.html");
    std::fs::write(&file, "<!doctype html><img src=absent.png><script>console.error('one'); two()</script>").unwrap();
    let mut page = Page::open(&file, 400);
    assert_eq!(page.evaluate("innerWidth"), 400);
    assert!(matches!(&page.requests()[..], [request] if request.ends_with("/absent.png")), "{:?}", page.requests());
    let errors = page.errors().join("\n");
    assert!(
        ["\"one\"", "two is not defined", "ERR_FILE_NOT_FOUND"].iter().all(|words| errors.contains(words)),
        "{errors}"
    );
}
