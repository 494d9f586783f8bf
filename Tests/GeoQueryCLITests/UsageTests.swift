import TestSupport
import Testing

private let commands = [
  "translate", "find", "explain", "check", "spec run", "spec record", "spec fuzz", "batch", "locate",
  "completions",
]

@Suite(.timeLimit(.minutes(30)))
struct UsageTests {
  @Test func `the overview lists every command, and is an error only when nothing was asked`() async throws {
    let help = try await run("geoquery --help")
    #expect(help.status == 0)
    #expect(commands.filter { !help.output.contains("\n  \($0)  ") } == [])
    #expect(try await run("geoquery") == Shell.Outcome(status: 2, errors: help.output))
  }

  @Test(arguments: commands)
  func `each command has help, however it is asked for`(command: String) async throws {
    let help = try await run("geoquery \(command) --no-such-flag --help")
    #expect(help.status == 0)
    #expect(help.output.contains("Usage: geoquery \(command) "))
    #expect(try await run("geoquery help \(command)") == help)
    #expect(try await run("geoquery \(command) -h") == help)
  }

  @Test func `the version is one line`() async throws {
    #expect(try await run("geoquery --version").output.wholeMatch(of: /geoquery \d+\.\d+\.\d+\n/) != nil)
  }

  @Test(arguments: [
    ("fnid", "unknown command 'fnid'\n  hint: did you mean 'find'?"),
    ("trans", "unknown command 'trans'\n  hint: did you mean 'translate'?"),
    ("fuzz", "unknown command 'fuzz'\n  hint: did you mean 'spec fuzz'?"),
    ("spec rnu", "unknown command 'spec rnu'\n  hint: did you mean 'run'?"),
    ("zzz", "unknown command 'zzz'\n  hint: see 'geoquery --help'"),
    ("--verison", "expected a command before '--verison'\n  hint: did you mean '--version'?"),
    ("find --limt 3", "find has no option '--limt'\n  hint: did you mean '--limit'?"),
    ("find -sort a", "find has no option '-sort'\n  hint: did you mean '--sort'?"),
    ("find --to parse", "find has no option '--to'\n  hint: it belongs to translate"),
    ("find --limit", "--limit needs a value\n  hint: write --limit N"),
    ("find --sort --count", "--sort needs a value\n  hint: write --sort -A,B"),
    ("find --count=3", "--count takes no value"),
    ("find --limit 1 --limit 2", "--limit is given twice"),
    ("translate --limit -1", "--limit: expected a whole number, zero or more, not '-1'"),
    (
      "translate --to prase",
      "--to: expected one of mongo, parse, kinvey, postgres, not 'prase'\n  hint: did you mean 'parse'?"
    ),
    ("translate --parse {} --filter {}", "--parse and --filter cannot be used together"),
    ("translate --filter {} --rules server", "--rules needs a Parse query"),
    ("translate --filter {} --arg 1", "--arg needs a predicate to stand in, such as '_geoloc = %@'"),
    ("translate --filter {} --field a", "--field needs --near, or a shape with no %@"),
    ("translate --filter {} --rename a", "--rename: expected OLD=NEW, not 'a'"),
    ("translate a == 1", "unexpected '==' beside the query\n  hint: put a predicate in quotes"),
    (
      "translate --near 1,2,3yd",
      "--near: '3yd' is no radius\n  hint: write metres, or add a unit: 500, 7km or 5mi"
    ),
    (
      "translate x --circle nan,2,3",
      "--circle: expected LAT,LNG,RADIUS, not 'nan,2,3'\n  hint: for example 42.36,-71.06,7km"
    ),
    ("find $CITIES --basemap $COUNTRIES", "--basemap needs --output svg"),
    (
      "find --filter {} --collection a",
      "no MongoDB server is named\n  hint: give --mongo URI, or set MONGODB_URI"
    ),
    ("find --filter - - <<< {}", "standard input is needed twice\n  hint: name a file for one of the two"),
    ("spec record -", "spec record changes files, so - will not do"),
    ("$'\\e[2J'", "unknown command '\\u{1b}[2J'\n  hint: see 'geoquery --help'"),
  ])
  func `bad usage says what is wrong, and ends with status 2`(line: String, message: String) async throws {
    #expect(
      try await run("geoquery \(line)") == Shell.Outcome(status: 2, errors: "error[usage]: \(message)\n"))
  }

  @Test(arguments: ["", "find a=1", "spec run Specs", "spec fuzz", "translate --url", "find --uri="])
  func `a misplaced URI is not repeated`(line: String) async throws {
    let uri = (line.hasSuffix("=") ? "" : " ") + "mongodb://ann:s3cret@\(try LoopbackPort().address)/db"
    let message = "error[usage]: a MongoDB URI stands where it is not expected\n  hint: write --mongo URI\n"
    #expect(try await run("geoquery \(line)\(uri)") == Shell.Outcome(status: 2, errors: message))
  }

  @Test(arguments: [
    ("fi", "find"), ("spec r", "record run"), ("find --di", "--distance-field"),
    ("find --output g", "geojson"),
    ("translate x --to = k", "kinvey"), ("spec fuzz --se", "--seed"),
    ("check Specs/data/cit", "Specs/data/cities.jsonl"),
    ("completions z", "zsh"), ("find --limit S", ""),
  ])
  func `bash completes commands, flags, choices and files`(typed: String, offers: String) async throws {
    let script = """
      source <(geoquery completions bash)
      COMP_WORDS=(geoquery \(typed)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _geoquery; echo "${COMPREPLY[*]}"
      """
    #expect(try await run(script) == Shell.Outcome(output: offers + "\n"))
  }

  @Test(
    .enabled(if: Subprocess.canRun("zsh"), "needs zsh"),
    arguments: [
      ("transl", "translate"), ("spec rec", "spec record"), ("find x --dista", "find x --distance-field="),
      ("find --output=geo", "find --output=geojson"), ("spec run --jun", "spec run --junit="),
      ("check Specs/data/cit", "check Specs/data/cities.jsonl"),
    ])
  func `zsh completes commands, flags, choices and files`(typed: String, completed: String) async throws {
    // An interactive zsh on a terminal of its own, where ^X saves the line after the tab.
    let shell = try Shell()
    let setUp = """
      autoload -U compinit; compinit -u -D
      source <(geoquery completions zsh)
      save() { print -r -- $BUFFER > $TMPDIR/line; exit }
      zle -N save; bindkey -e; bindkey '^X' save; PS1=ready
      """
    try shell.scratch.write(setUp, to: ".zshrc")
    let session = """
      zmodload zsh/zpty; zpty z 'ZDOTDIR=$TMPDIR zsh -d -i'; zpty -r z seen '*ready*'
      zpty -w -n z $'geoquery \(typed)\\t\\x18'; zpty -r z >/dev/null; cat $TMPDIR/line
      """
    let outcome = try await shell.run("zsh -f \(try shell.scratch.write(session, to: "session"))")
    #expect(outcome.lines.map(\.trimmed) == ["geoquery \(completed)"])
  }
}
