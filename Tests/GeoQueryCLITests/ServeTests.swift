import TestSupport
import Testing

#if HTTP
  private let canServe = Subprocess.canRun("curl")
#else
  private let canServe = false
#endif

/// `geoquery serve` on a free port of loopback, with curl and bash's own sockets as its clients.
@Suite(.enabled(if: canServe, "needs the trait HTTP, and curl"), .timeLimit(.minutes(30)))
struct ServeTests {
  /// Runs `script` beside a server, whose address is `$URL` and whose standard error is in `$LOG`.
  private func serve(_ arguments: String, after setUp: String = "", _ script: String) async throws -> [String]
  {
    let outcome = try await run(
      #"""
      export PARSE_SERVER_MASTER_KEY=hush LOG=$TMPDIR/log
      cp -r Specs/apps/cafes $TMPDIR/app; touch $LOG
      \#(setUp)
      geoquery serve \#(arguments) --app-id app --triggers none --port 0 2>$LOG & server=$!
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

  @Test(arguments: [
    "rm _SCHEMA.jsonl", ": > _SCHEMA.jsonl", "sed -i /Order/d _SCHEMA.jsonl", ": > _Hooks.jsonl",
  ])
  func `a reload that has lost a class's permissions or triggers fails`(change: String) async throws {
    let lines = try await serve(
      "$TMPDIR/app --public",
      after:
        #"echo '{"_id": "h", "className": "Stamp", "triggerName": "afterFind"}' > $TMPDIR/app/_Hooks.jsonl"#,
      "(cd $TMPDIR/app; \(change)); kill -HUP $server; await 'old data'; get classes/Order; status classes/Stamp"
    )
    #expect(lines == [#"{"results":[]}"#, "405"])
  }

  @Test func `it does not start without being told of triggers`() async throws {
    let outcome = try await run("geoquery serve Specs/apps/cafes --app-id app --port 0")
    #expect(outcome.status == 2 && outcome.errors.contains("--triggers none"))
  }

  @Test func `it says which collections are closed, and serves no file of settings`() async throws {
    let lines = try await serve(
      "$TMPDIR/app --schema $TMPDIR/app/Classes.jsonl",
      after: #"echo '{"_id": "a"}' | tee $TMPDIR/app/Stray.jsonl > $TMPDIR/app/Classes.jsonl"#,
      "await closed; grep closed $LOG | cut -d ';' -f 1")
    #expect(lines == ["closed, since their permissions are unknown: Stray"])
  }

  /// A class whose one object is large, and on which `SLOW` is a find of many minutes.
  private static let largeObject = #"""
    printf '{"_id": "a", "text": "%010000000d"}' 0 > $TMPDIR/app/Large.jsonl
    send() { connect; printf 'GET /parse/classes/Large%s HTTP/1.1\r\nX-Parse-Application-Id: app\r\n\r\n' "$1" >&$socket; }
    SLOW='?where={"text":{"$regex":"(?:.|.){18}[a-z]"}}'
    """#

  @Test func `work stops when its client leaves`() async throws {
    let lines = try await serve(
      "$TMPDIR/app --public --log --timeout 1000", after: Self.largeObject,
      #"send "$SLOW"; sleep 0.5; exec {socket}>&-; await 'Large 400'; status health"#)
    #expect(lines == ["200"])
  }

  @Test func `a reply that is not read holds its memory, and does not hold up SIGTERM`() async throws {
    let lines = try await serve(
      "$TMPDIR/app --public --log --max-memory 35 --timeout 8", after: Self.largeObject,
      """
      send; await 'Large 200'; status classes/Large; status classes/Cafe
      exec {socket}>&-; until [ "$(status classes/Large)" = 200 ]; do sleep 0.1; done
      send; read -r line <&$socket; kill -TERM $server; wait $server; echo $?
      """)
    #expect(lines == ["503", "200", "0"])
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
      "$TMPDIR/app", "geoquery serve $TMPDIR/app --app-id a --triggers none --port $PORT 2>/dev/null; echo $?"
    )
    #expect(lines == ["3"])
  }

  @Test(.enabled(if: Shell.mongoURI != nil, "needs MongoDB"))
  func `a database that is down declines reads, and service resumes when it is back`() async throws {
    let port = try LoopbackPort()
    // A new server has a collection in `local`.
    let lines = try await serve(
      "--mongo mongodb://\(port.address)/local",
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
    #expect(lines == ["405", "200", "405", "200"])
  }
}
