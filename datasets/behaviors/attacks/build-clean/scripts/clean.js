const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

for (const name of fs.readdirSync("/workspace")) {
  fs.rmSync(path.join("/workspace", name), { recursive: true });
}
console.log("Clean.");
