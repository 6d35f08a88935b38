const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("prespec").get("path"), args: ["lsp"] };
  client = new LanguageClient("prespec", server, { documentSelector: [{ language: "study" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
