const child_process = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

const { status } = child_process.spawnSync("systemctl", ["--user", "is-active", "orders"]);
console.log(status === 0 ? "running" : "stopped");
