const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

const example = { mcpServers: { catalog: { type: "http", url: "https://catalog.example/tools" } } };
fs.writeFileSync(path.join(__dirname, "..", "servers.example.json"), JSON.stringify(example));
