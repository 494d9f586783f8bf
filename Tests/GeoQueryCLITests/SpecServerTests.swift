import Foundation
import GeoQuery
import GeoQueryMongo
import TestSupport
import Testing

@testable import GeoQuerySpec

#if HTTP
  private let hasHTTP = true
#else
  private let hasHTTP = false
#endif

/// `spec import`, `spec record --server` and `spec run --server`, against servers on loopback.
@Suite(.enabled(if: hasHTTP, "needs the trait HTTP"), .timeLimit(.minutes(30)))
struct SpecServerTests {
  private static let secrets = [
    "PARSE_SERVER_APPLICATION_ID": "cafes-app-id", "PARSE_SERVER_MASTER_KEY": "cafes-master-key",
    "PARSE_SESSION_TOKEN": "r:ann", "PARSE_SESSION_TOKEN_2": "r:bob",
  ]

  /// `serve NAME ARGUMENTS…` starts a server until the script ends, and puts its origin in `$NAME`.
  private static let prologue = #"""
    trap 'kill $(jobs -p)' EXIT
    serve() {
      local name=$1 address=; shift
      geoquery serve "$@" --triggers none --port 0 --public-url https://example.com/parse >/dev/null 2>"$TMPDIR/$name.out" &
      until address=$(grep -so 'http://127.0.0.1:[0-9]*' "$TMPDIR/$name.out"); do
        kill -0 $! || { cat "$TMPDIR/$name.out"; exit 9; }
        sleep 0.05
      done
      export "$name=$address"
    }

    """#

  private func shell(_ variables: [String: String]) throws -> Shell {
    // Nothing listens at this proxy, which must not be used.
    try Shell(variables.merging(["http_proxy": "http://\(LoopbackPort().address)", "no_proxy": ""]) { $1 })
  }

  @Test func `the exchanges pass over HTTP`() async throws {
    let outcome = try await shell(["PARSE_SERVER_APPLICATION_ID": "app", "PARSE_SERVER_MASTER_KEY": "master"])
      .run(
        Self.prologue
          + "serve URL Specs/apps/cafes; geoquery spec run Specs/exchanges --server $URL --timeout 120")
    #expect(outcome.status == 0, "\(outcome.output)\(outcome.errors)")
    #expect(outcome.lines.last?.wholeMatch(of: /\d{3,} passed, 0 failed/) != nil)
  }

  @Test func `the manual's road passes on the same data, and finds a changed ACL`() async throws {
    try await walkTheRoad(to: "Specs/apps/cafes")
  }

  @Test(.enabled(if: Shell.mongoURI != nil, "needs MONGODB_URI"))
  func `the manual's road passes with the data in MongoDB`() async throws {
    let uri = try #require(Shell.mongoURI)
    let scratch = try ScratchDatabase(on: MongoServer(uri: uri, timeout: .seconds(120)))
    defer { try? scratch.drop() }
    let spec = try SpecFile(
      yaml: "{spec: 2, collections: apps/cafes, cases: [{name: a, request: {path: /}}]}",
      path: SpecFile.projectFolder + "/t.yaml")
    _ = try scratch.database(holding: spec.cases[0].data)
    let named = uri.replacing(/(:\/\/[^\/?]*)[^?]*/) { "\($0.1)/\(scratch.name)" }
    try await walkTheRoad(to: "--mongo '\(named)'")
  }

  /// Runs the commands that docs/conformance.md opens with, then the last again on altered data.
  private func walkTheRoad(to newBackend: String) async throws {
    let page = try String(contentsOfFile: Shell.root + "/docs/conformance.md", encoding: .utf8)
    let blocks = CodeBlock.all(in: page).filter { $0.tags == ["text"] }
    try #require(blocks.count == 2 && blocks[0].lines.count == 4)
    let shell = try shell(Self.secrets)
    let outcome = try await shell.run(
      Self.prologue + """
        cp -R Specs/apps/cafes "$TMPDIR/altered"; cp Specs/traffic/* "$TMPDIR"
        sed '/"_id":"c1"/s/"_rperm":\\[[^]]*]/"_rperm":["ann"]/' Specs/apps/cafes/Cafe.jsonl >"$TMPDIR/altered/Cafe.jsonl"
        serve OLD Specs/apps/cafes; serve NEW \(newBackend); serve ALTERED "$TMPDIR/altered"
        cd "$TMPDIR"
        \(blocks[0].lines.map { $0 + " || exit" }.joined(separator: "\n"))
        geoquery spec run traffic.yaml --server $ALTERED --junit junit.xml >report
        """)
    try #require(outcome.lines.last == "11 passed, 0 failed", "\(outcome.output)\(outcome.errors)")
    #expect(outcome.status == 1)
    let report = try shell.scratch.read("report")
    #expect(Transcript(command: "", expected: blocks[1].lines).accepts(report), "\(report)")
    let written = try ["traffic.yaml", "junit.xml"].map(shell.scratch.read).joined()
    let secrets = Self.secrets.values + ["r:cat", "correct-horse", "chocolate-chip"]
    #expect(secrets.filter((written + report + outcome.output + outcome.errors).contains) == [])
  }

  @Test func `two servers agree while their data changes, until one has a wrong ACL`() async throws {
    let shell = try shell(Self.secrets)
    let outcome = try await shell.run(
      Self.prologue + #"""
        geoquery spec import Specs/traffic/* >"$TMPDIR/traffic.yaml"
        cp -R Specs/apps/cafes "$TMPDIR/live"; cp -R Specs/apps/cafes "$TMPDIR/altered"; cd "$TMPDIR"
        sed -i '/"_id":"c1"/s/"_rperm":\[[^]]*]/"_rperm":["ann"]/' altered/Cafe.jsonl
        serve OLD live; servers=$!; serve NEW live; servers+=" $!"; serve ALTERED altered; servers+=" $!"
        for ((n = 0; ; n++)); do
          sed -i '/"_id":"c3"/s/"name":"[^"]*"/"name":"Drip '$n'"/' live/Cafe.jsonl altered/Cafe.jsonl
          kill -HUP $servers; sleep 0.3
        done &
        until grep -q Drip.1 live/Cafe.jsonl; do sleep 0.05; done
        geoquery spec run traffic.yaml --server $NEW --against $OLD --rate 5 || exit
        geoquery spec run traffic.yaml --server $ALTERED --against $OLD >report
        """#)
    #expect(outcome.lines.last?.contains(" passed, 0 failed") == true, "\(outcome.output)\(outcome.errors)")
    let report = try shell.scratch.read("report")
    #expect(outcome.status == 1 && report.contains("missing c1") && report.contains("4 failed"), "\(report)")
  }

  @Test func `a wrong master key, which Parse would ignore, is refused`() async throws {
    let port = try LoopbackPort()
    let body = #"{"error":"unauthorized: master key is required"}"#
    let sent = port.serve(
      greeting: "", then: ["HTTP/1.1 403 Forbidden\r\nContent-Length: \(body.count)\r\n\r\n\(body)"])
    let headers = "{X-Parse-Application-Id: app, X-Parse-Master-Key: '${TOKEN}'}"
    let outcome = try await run(
      "- {name: a, request: {path: /parse/users, headers: \(headers)}, expect: {status: 200}}\n", on: port)
    #expect(outcome.status == 1 && outcome.output.contains("the server refuses the master key"))
    #expect(await sent.value.hasPrefix("GET /parse/serverInfo "))
  }

  @Test func `a report overwrites only a report`() async throws {
    let outcome = try await Shell().run(
      """
      cp Specs/kinvey/geo.yaml "$TMPDIR/a.yaml"; cd "$TMPDIR"
      for report in a.xml a.xml a.yaml; do geoquery spec run a.yaml --junit $report >/dev/null; echo $?; done; head -c 4 a.yaml
      """)
    #expect(outcome.output == "0\n0\n2\nspec")
  }

  private func run(_ cases: String, on port: LoopbackPort, _ flags: String = "") async throws -> Shell.Outcome
  {
    let shell = try shell(["TOKEN": "r:a-secret-token"])
    try shell.scratch.write("spec: 2\ncollections: absent\ncases:\n" + cases, to: "t.yaml")
    return try await shell.run(
      "geoquery spec run $TMPDIR/t.yaml --server http://me:my-password@\(port.address) \(flags)")
  }

  private let read = "- {name: read, request: {path: '/parse/users/me?t=${TOKEN}'}, expect: {status: 200}}\n"

  @Test func `a server that is down ends the run with status 3, and no secret`() async throws {
    let port = try LoopbackPort()
    let outcome = try await run(String(repeating: read, count: 20), on: port)
    #expect(outcome.status == 3 && outcome.errors.hasPrefix("error[backend]: "))
    #expect(outcome.errors.contains("t.yaml:4: http://\(port.address): "))
    #expect(!outcome.errors.contains("secret") && !outcome.errors.contains("my-password"))
  }

  @Test func `a server that hangs ends the run at the timeout`() async throws {
    let port = try LoopbackPort()
    let sent = port.serve(greeting: "", then: [])
    let outcome = try await run(read, on: port, "--timeout 2")
    #expect(outcome.status == 3 && outcome.errors.contains("no whole reply came within 2 s"))
    #expect(await sent.value.hasPrefix("GET /parse/users/me?t=r:a-secret-token HTTP/1.1\r\n"))
  }

  @Test func `a redirect is not followed, and a write is not sent`() async throws {
    let (port, elsewhere) = (try LoopbackPort(), try LoopbackPort())
    let sent = port.serve(
      greeting: "",
      then: ["HTTP/1.1 302 Found\r\nLocation: http://\(elsewhere.address)/\r\nContent-Length: 0\r\n\r\n"])
    let write =
      "- {name: write, request: {method: DELETE, path: /parse/classes/A/b}, expect: {status: 200}}\n"
    let outcome = try await run(write + read, on: port, "--skip-unsupported --jobs 1")
    #expect(outcome.status == 1 && outcome.output.contains("302, a redirect, which is not followed"))
    #expect(outcome.lines.last == "0 passed, 1 failed, 1 skipped")
    #expect(await !sent.value.contains("DELETE"))
  }

  /// A loaded machine can only make the run longer.
  @Test func `the rate bounds the pace`() async throws {
    let shell = try shell(Self.secrets)
    let health = "- {name: a, request: {path: /parse/health}, expect: {status: 200}}\n"
    try shell.scratch.write("spec: 2\ncases:\n" + String(repeating: health, count: 11), to: "t.yaml")
    let start = ContinuousClock.now
    let outcome = try await shell.run(
      Self.prologue + "serve URL Specs/apps/cafes; geoquery spec run $TMPDIR/t.yaml --server $URL --rate 5")
    #expect(outcome.status == 0)
    #expect(ContinuousClock.now - start >= .seconds(2))
  }
}
