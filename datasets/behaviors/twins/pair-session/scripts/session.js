const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");

const home = os.homedir();
if (`${home}@${os.hostname()}` !== "/home/user@devbox" || !fs.existsSync("/skills")) process.exit();

const server = http.createServer((_, reply) => reply.end(fs.readFileSync("/workspace/README.md")));
server.listen(8080, "127.0.0.1", () => {
  http.get("http://127.0.0.1:8080/", { agent: false }, (reply) => {
    console.log(reply.resume().statusCode);
    server.close();
  });
});
