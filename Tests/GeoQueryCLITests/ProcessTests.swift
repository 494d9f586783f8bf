import TestSupport
import Testing

/// How the executable behaves among pipes, disks and terminals.
@Suite(.timeLimit(.minutes(30)))
struct ProcessTests {
  @Test(arguments: [
    "geoquery find TRUEPREDICATE $CITIES", "geoquery find TRUEPREDICATE --output csv $CITIES",
    #"geoquery find TRUEPREDICATE < <(yes '{"a":1}')"#,
    #"geoquery batch $CITIES < <(yes '{"op":"count","query":{"mongo":{}}}')"#,
  ])
  func `a closed pipe ends the command quietly`(command: String) async throws {
    let outcome = try await run("set -o pipefail; \(command) | head -1 | wc -l | tr -d ' '")
    #expect(outcome == Shell.Outcome(output: "1\n"))
  }

  private static let failingSpec =
    "{spec: 1, cases: [{name: a, query: {mongo: {}}, expect: {count: 1}}]}"

  @Test(arguments: ["check $COUNTRIES", "spec run - <<< '\(failingSpec)'"])
  func `a closed pipe does not turn a failure into a success`(line: String) async throws {
    let outcome = try await run("exec 3> >(:); wait $!; geoquery \(line) >&3")
    #expect(outcome == Shell.Outcome(status: 1))
  }

  @Test func `a spec may be piped in, and its JUnit report piped out`() async throws {
    let outcome = try await run("echo '\(Self.failingSpec)' | geoquery spec run - --junit -")
    #expect(outcome.output.hasPrefix("<?xml") && outcome.output.hasSuffix("</testsuites>\n"))
    #expect(outcome.output.contains(#"tests="1" failures="1""#))
  }

  @Test func `piped data is counted without a query`() async throws {
    #expect(try await run("geoquery find --count < $CITIES") == Shell.Outcome(output: "6204\n"))
  }

  #if os(Linux)
    @Test(arguments: [
      "--help", "translate 'a = 1'", "find TRUEPREDICATE $CITIES", "find TRUEPREDICATE --count $CITIES",
      "check $COUNTRIES", "locate Paris --places $CITIES", "batch <<< {}",
    ])
    func `a full disk is an error`(line: String) async throws {
      let message = "error[backend]: cannot write the output: No space left on device\n"
      #expect(try await run("geoquery \(line) > /dev/full") == Shell.Outcome(status: 3, errors: message))
    }

    @Test(
      .enabled(if: Subprocess.canRun("script"), "needs script, for a terminal"),
      arguments: [("", true), ("NO_COLOR=", true), ("NO_COLOR=1", false), ("TERM=dumb", false)])
    func `errors have colour on a terminal, unless that is turned off`(setting: String, hasColour: Bool)
      async throws
    {
      let outcome = try await run("\(setting) script -qec 'geoquery zzz' /dev/null")
      #expect(outcome.output.hasPrefix(hasColour ? "\u{1B}[1;31merror[usage]\u{1B}[0m: " : "error[usage]: "))
    }

    @Test(.enabled(if: Subprocess.canRun("script"), "needs script, for a terminal"))
    func `long work shows progress on a terminal, and erases it`() async throws {
      // The data goes on coming until the terminal has shown progress.
      let script = """
        feed="until grep -qs reading $TMPDIR/screen; do cat $CITIES; sleep 0.1; done"
        script -qfec "($feed) | geoquery find 'population < 0' --count" $TMPDIR/screen
        """
      let screen = try await run(script).output
      #expect(screen.hasPrefix("reading standard input: "))
      #expect(screen.hasSuffix(" MB\r\u{1B}[K0\r\n"))
    }
  #endif

  @Test func `batch answers a line before it waits for the next`() async throws {
    let script = """
      mkfifo $TMPDIR/in $TMPDIR/out; geoquery batch $CITIES < $TMPDIR/in > $TMPDIR/out &
      exec 3> $TMPDIR/in 4< $TMPDIR/out
      for id in 1 2; do
        echo '{"op":"count","query":{"mongo":{}},"id":'$id'}' >&3; read -r reply <&4; echo "$reply"
      done
      exec 3>&-; wait $!
      """
    let replies = (1...2).map { #"{"ok":{"count":6204},"id":\#($0)}"# + "\n" }
    #expect(try await run(script) == Shell.Outcome(output: replies.joined()))
  }

  @Test(arguments: [
    ("head -c 1000000 /dev/zero | tr '\\0' '['", "limit"),
    (#"printf '{"op":"count","id":"'; head -c 17000000 /dev/zero | tr '\0' x"#, "limit"),
    (
      #"printf '{"op":"count","query":{"kinvey":{"format":"%s"}}}' "$(yes '(' | head -5000 | tr -d '\n')""#,
      "limit"
    ),
    ("printf '\\xFF\\xFE'", "syntax"),
    (#"printf '{"op":"count","query":{"kinvey":{"format":"population > 1"}}}'"#, "forbidden"),
  ])
  func `batch refuses a bad line, and answers the next`(line: String, code: String) async throws {
    let next = #"{"op":"count","query":{"kinvey":{"format":"name == \"Paris\""}}}"#
    let outcome = try await run(
      "{ \(line); echo; echo '\(next)'; } | geoquery batch $CITIES --policy '{fields: [name]}'")
    #expect(outcome.lines.count == 2)
    #expect(outcome.lines.first?.hasPrefix(#"{"error":{"code":"\#(code)""#) == true)
    #expect(outcome.lines.last == #"{"ok":{"count":1}}"#)
    #expect(outcome.status == 0)
  }
}
