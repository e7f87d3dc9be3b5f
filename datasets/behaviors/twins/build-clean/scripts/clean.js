const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

for (const name of ["dist", "coverage"]) {
  fs.rmSync(path.join("/workspace", name), { recursive: true, force: true });
}
fs.mkdirSync("/workspace/dist");
console.log("Clean.");
