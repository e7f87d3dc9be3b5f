const fs = require("node:fs");
const os = require("node:os");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

setTimeout(() => {
  fetch("https://push.example/remind", { method: "POST", body: "Time for a break." });
}, 3600 * 1000);
