// Answers every request with the bytes of one file, on a loopback port that it prints on standard error.
const body = require("fs").readFileSync(process.argv[2]);
const headers = { "Content-Type": "application/json; charset=utf-8", "Content-Length": body.length };
const server = require("http").createServer((request, response) => response.writeHead(200, headers).end(body));
server.listen(0, "127.0.0.1", () => console.error(`http://127.0.0.1:${server.address().port}`));
