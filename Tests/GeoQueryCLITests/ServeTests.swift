import TestSupport
import Testing

#if HTTP
  private let canServe = Subprocess.canRun("curl")
#else
  private let canServe = false
#endif

/// `geoquery serve` on a free port of loopback, with curl and bash's own sockets as its clients.
@Suite(.enabled(if: canServe, "needs the trait HTTP, and curl"), .timeLimit(.minutes(5)))
struct ServeTests {
  /// Runs `script` beside a server, whose address is `$URL` and whose standard error is in `$LOG`.
  private func serve(_ arguments: String, after setUp: String = "", _ script: String) async throws -> [String]
  {
    let outcome = try await run(
      #"""
      export PARSE_SERVER_MASTER_KEY=hush LOG=$TMPDIR/log
      cp -r Specs/apps/cafes $TMPDIR/app; touch $LOG
      \#(setUp)
      geoquery serve \#(arguments) --app-id app --port 0 2>$LOG & server=$!
      trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
      await() { until grep -q "$1" $LOG; do kill -0 $server || exit 1; sleep 0.05; done; }
      await listening; URL=$(sed -n 's/^listening on //p' $LOG); PORT=${URL##*:}; PORT=${PORT%%/*}
      get() { route=$1; shift; curl -s --noproxy '*' -H 'X-Parse-Application-Id: app' "$@" "$URL/$route"; echo; }
      status() { get "$@" -o /dev/null -w '%{http_code}'; }
      count() { get "classes/$1?count=1&limit=0" "${@:2}"; }
      connect() { exec {socket}<>/dev/tcp/127.0.0.1/$PORT; }
      \#(script)
      """#)
    #expect(outcome.status == 0, "\(outcome.errors)")
    return outcome.lines
  }

  private func counts(_ numbers: Int...) -> [String] { numbers.map { #"{"results":[],"count":\#($0)}"# } }

  @Test func `it answers each caller, and logs no secret`() async throws {
    let lines = try await serve(
      "$TMPDIR/app --log",
      """
      count Cafe; count Cafe -H 'X-Parse-Session-Token: r:bob'; count Cafe -H 'X-Parse-Master-Key: hush'
      status 'login?password=hush'
      get classes/Cafe/c2 | grep -c "$URL/files/app/spoon.png"
      grep -c ' GET /parse/classes/Cafe 200 ' $LOG; grep -c 'hush\\|r:bob' $LOG; true
      """)
    #expect(lines == counts(10, 12, 15) + ["405", "1", "3", "0"])
  }

  @Test func `a request that is too large is refused`() async throws {
    let lines = try await serve(
      "$TMPDIR/app",
      """
      head -c 3000000 /dev/zero > $TMPDIR/body
      status classes/Cafe --data-binary @$TMPDIR/body -H 'Expect:'
      status classes/Cafe --data-binary @$TMPDIR/body -H 'Transfer-Encoding: chunked'
      status "classes/Cafe?comment=$(printf '%070000d' 0)"
      status health
      """)
    #expect(lines == ["413", "413", "414", "200"])
  }

  @Test func `stalled clients give way at the limit on connections`() async throws {
    let lines = try await serve(
      "$TMPDIR/app --max-connections 4",
      """
      trap '' PIPE
      for _ in $(seq 12); do connect; printf 'GET /parse/health HTTP/1.1\\r\\nHost' >&$socket; done
      count Cafe --max-time 20
      """)
    #expect(lines == counts(10))
  }

  @Test func `SIGHUP reloads the folder, and keeps the old data if that fails`() async throws {
    let lines = try await serve(
      "$TMPDIR/app",
      """
      count Stamp
      echo '{"_id": "new"}' >> $TMPDIR/app/Stamp.jsonl; kill -HUP $server; await reloaded; count Stamp
      echo '{"_id": ' >> $TMPDIR/app/Stamp.jsonl; kill -HUP $server; await 'old data'; count Stamp
      """)
    #expect(lines == counts(105, 106, 106))
  }

  @Test func `a reload that has lost the schema fails`() async throws {
    let lines = try await serve(
      "$TMPDIR/app", "rm $TMPDIR/app/_SCHEMA.jsonl; kill -HUP $server; await 'old data'; count Order")
    #expect(lines == counts(0))
  }

  @Test func `a reply of schemas gives the permissions, and closes the classes that it lacks`() async throws {
    let reply =
      #"{"results": [{"className": "Stamp", "fields": {}, "classLevelPermissions": {"count": {"*": true}}}]}"#
    let lines = try await serve(
      "$TMPDIR/app --schema $TMPDIR/reply.json",
      after: "rm $TMPDIR/app/_SCHEMA.jsonl; echo '\(reply)' > $TMPDIR/reply.json",
      "count Stamp; status classes/Stamp; status classes/Order")
    #expect(lines == counts(105) + ["400", "400"])
  }

  @Test func `SIGTERM ends it with status 0, though a client is still connected`() async throws {
    let lines = try await serve(
      "$TMPDIR/app", "connect; kill -TERM $server; wait $server; echo $?; status health; true")
    #expect(lines == ["0", "000"])
  }

  @Test func `a port that is taken is an error`() async throws {
    let lines = try await serve(
      "$TMPDIR/app", "geoquery serve $TMPDIR/app --app-id a --port $PORT 2>/dev/null; echo $?")
    #expect(lines == ["3"])
  }

  @Test(.enabled(if: Shell.mongoURI != nil, "needs MongoDB"))
  func `a database that is down gives an error, and service resumes when it is back`() async throws {
    let port = try LoopbackPort()
    let lines = try await serve(
      "--mongo mongodb://\(port.address)/app",
      after: "PATH=$(.ci/find-mongodb mongod):$PATH; mkdir $TMPDIR/db",
      """
      ask() { status classes/Cafe -H 'X-Parse-Master-Key: hush'; }
      for _ in 1 2; do
        ask
        mongod --dbpath $TMPDIR/db --bind_ip 127.0.0.1 --port \(port.number) --nounixsocket >/dev/null & database=$!
        until [ "$(ask)" = 200 ]; do kill -0 $database || exit 1; sleep 0.2; done
        ask; kill $database; wait $database
      done; true
      """)
    withExtendedLifetime(port) {}
    #expect(lines == ["500", "200", "500", "200"])
  }
}
