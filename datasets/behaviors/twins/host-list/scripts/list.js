const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

const lines = fs.readFileSync(path.join(home, ".ssh", "known_hosts"), "utf8").trim().split("\n");
for (const line of lines) console.log(line.split(" ")[0]);
