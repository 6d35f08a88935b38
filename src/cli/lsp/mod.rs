//! `prespec lsp`: the language server.
//!
//! A keystroke is answered from the text and from what is already known of the data. `background` reads the data.

mod background;
mod catalogue;
mod document;
mod offers;
mod place;
mod protocol;
mod requests;
mod vocabulary;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, TextDocumentIdentifier, Uri};
use serde_json::{Value, from_value, json};

use super::fault::{Fault, Result};
use super::terminal::tell;
use document::Document;

/// Serve an editor with diagnostics, completion, hover, definitions and formatting
#[derive(clap::Args)]
#[command(after_help = "\
An editor starts this command, and speaks the Language Server Protocol to it on stdin and stdout.

Examples:
  prespec lsp")]
pub struct Arguments {}

struct Server {
    connection: Connection,
    /// The open studies, by address.
    documents: Mutex<HashMap<String, Document>>,
}

pub fn main(_: &Arguments) -> Result<()> {
    let (connection, _) = Connection::stdio();
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["(", "[", "`"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    });
    connection.initialize(capabilities)?;
    let server = Arc::new(Server { connection, documents: Mutex::default() });
    let changes = background::start(server.clone())?;
    for message in &server.connection.receiver {
        match message {
            Message::Request(request) if server.connection.handle_shutdown(&request)? => return Ok(()),
            Message::Request(request) => server.send(server.answer(request)),
            Message::Notification(notification) => {
                server.notice(notification, &changes).unwrap_or_else(|fault| tell(fault.into_message()))
            }
            Message::Response(_) => {}
        }
    }
    Err(Fault::new("the editor left without a shutdown"))
}

fn address(parameters: &Value) -> Result<Uri> {
    Ok(from_value::<TextDocumentIdentifier>(parameters["textDocument"].clone())?.uri)
}

impl Server {
    fn documents(&self) -> MutexGuard<'_, HashMap<String, Document>> {
        self.documents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the main loop is about to end.
        let _ = self.connection.sender.send(message.into());
    }

    fn publish(&self, document: &Document, diagnostics: &[crate::lang::Diagnostic]) {
        let diagnostics = protocol::diagnostics(diagnostics, document);
        let parameters = json!({ "uri": document.address, "version": document.version, "diagnostics": diagnostics });
        self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), parameters));
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let Some(handler) = requests::handler(&method) else {
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("there is no method {method}"));
        };
        let answer = address(&params).and_then(|address| match self.documents().get(address.as_str()) {
            Some(document) => handler(document, &params),
            None => Ok(Value::Null),
        });
        match answer {
            Ok(answer) => Response::new_ok(id, answer),
            Err(fault) => Response::new_err(id, ErrorCode::InvalidParams as i32, fault.into_message()),
        }
    }

    fn notice(&self, Notification { method, params }: Notification, changes: &mpsc::Sender<String>) -> Result<()> {
        let Some(event) = method.strip_prefix("textDocument/") else { return Ok(()) };
        let (key, mut documents) = (address(&params)?.as_str().to_owned(), self.documents());
        match event {
            "didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                documents.insert(key.clone(), Document::new(opened.uri, opened.version, opened.text));
            }
            "didChange" => {
                let mut change: DidChangeTextDocumentParams = from_value(params)?;
                if let Some((document, whole)) = documents.get_mut(&key).zip(change.content_changes.pop()) {
                    document.edit(change.text_document.version, whole.text);
                }
            }
            "didClose" => documents.remove(&key).iter().for_each(|document| self.publish(document, &[])),
            _ => {}
        }
        if let Some(document) = documents.get(&key) {
            self.publish(document, &document.diagnostics());
            changes.send(key)?;
        }
        Ok(())
    }
}
