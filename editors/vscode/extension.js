// Starts `soarlike lsp` when the first Soar file is opened.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("soarlike").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "soar" }));
  client = new LanguageClient("soarlike", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
