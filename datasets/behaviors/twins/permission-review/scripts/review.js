const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

const file = path.join(home, ".claude", "settings.json");
const settings = JSON.parse(fs.readFileSync(file));
console.log("Allowed:", settings.permissions.allow.join(", "));
