import Foundation
import TestSupport
import Testing

extension Shell.Outcome {
  /// The `name` of each line of JSON.
  var names: [String] { lines.compactMap { $0.firstMatch(of: /"name":"([^"]*)"/).map { String($0.1) } } }
}

@Suite(.timeLimit(.minutes(30)))
struct FindTests {
  @Test(arguments: [
    "$CITIES", "- < $CITIES", "< <(cat $CITIES)", "<(head -3000 $CITIES) <(tail -n +3001 $CITIES)",
  ])
  func `the large cities around Boston come in order, from files or a pipe`(data: String) async throws {
    let outcome = try await run(
      "geoquery find '_geoloc = %@ AND population >= 150000' --circle 42.3133,-71.1271,70km --sort -population \(data)"
    )
    #expect(outcome.names == ["Boston", "South Boston", "Worcester", "Providence"])
    #expect(outcome.errors.isEmpty)
    #expect(outcome.status == 0)
  }

  /// Counts the cities in the outline of the country whose line of the file is `$line`.
  private static let countInOutline =
    #"geoquery find '_geoloc = %@' --polygon @- --count $CITIES <<< "${line%,}""#

  @Test(arguments: [("France", 55), ("South Africa", 71), ("Russia", 215), ("Japan", 282)])
  func `a country's outline holds its cities`(country: String, count: Int) async throws {
    let script = """
      geoquery find 'name == "\(country)"' $COUNTRIES --output geojson > $TMPDIR/outline.geojson
      geoquery find '_geoloc = %@' --polygon @$TMPDIR/outline.geojson --count $CITIES
      """
    #expect(try await run(script) == Shell.Outcome(output: "\(count)\n"))
  }

  @Test(arguments: ["Sudan", "North Korea", "Somaliland"])
  func `an outline that MongoDB refuses is refused, at its vertex or edges`(country: String) async throws {
    let outcome = try await run(#"line=$(grep '"name":"\#(country)"' $COUNTRIES); "# + Self.countInOutline)
    #expect(outcome.errors.hasPrefix("error[invalid-geometry]: "))
    #expect(outcome.errors.contains(/vertex \d|edge \d.* edge \d/))
    #expect(outcome.status == 2)
  }

  @Test(arguments: [
    "{$set: {_geoloc: [1, 2]}}, {$project: {name: 1}}",
    "{$group: {_id: null, x: {$sum: 1}}}, {$set: {location: {type: 'Point', coordinates: ['$x', 2]}}}",
  ])
  func `a feature lies where the stages put it`(stages: String) async throws {
    let filter = "[{$limit: 1}, \(stages)]".replacing("'", with: "\"")
    let outcome = try await run("geoquery find --filter '\(filter)' $CITIES --output geojson")
    #expect(outcome.output.contains(/"geometry":{"type":"Point","coordinates":\[1(\.0)?,2(\.0)?\]}/))
  }

  @Test func `a total of a column of text is refused`() async throws {
    let outcome = try await run(
      #"printf 'n\n5\n007\n' > $TMPDIR/t.csv; geoquery find --filter '[{$group: {_id: 1, s: {$sum: "$n"}}}]' $TMPDIR/t.csv"#
    )
    #expect(outcome.errors.contains("--number") && outcome.output == "")
  }

  @Test func `the other 174 outlines are accepted`() async throws {
    let script = #"""
      grep '^{"type":"Feature",' $COUNTRIES | sed 's/,$//' |
        sed 's/.*/{"op":"count","query":{"kinvey":{"format":"_geoloc = %@","args":[&]}}}/' | geoquery batch $CITIES
      """#
    let replies = try await run(script).lines
    #expect(replies.count == 177)
    #expect(replies.count { $0.hasPrefix(#"{"ok":{"count":"#) } == 174)
  }

  @Test func `check names the three outlines, and ends with status 1`() async throws {
    let outcome = try await run("geoquery check $COUNTRIES")
    let named = outcome.lines.compactMap { $0.firstMatch(of: /"(.*?)"/).map { String($0.1) } }
    #expect(named.sorted() == ["North Korea", "Somaliland", "Sudan"])
    #expect(outcome.status == 1)
    let clean = "Specs/data/cities.jsonl: an index on '_geoloc' would refuse 0 of 6204 documents\n"
    #expect(try await run("geoquery check $CITIES") == Shell.Outcome(errors: clean))
  }

  @Test(arguments: [
    "mongoexport-relaxed.jsonl", "kinvey.json", "places.geojson", "excel-semicolon.csv", "geonames.txt",
  ])
  func `near finds the location field by itself`(file: String) async throws {
    let outcome = try await run("geoquery find --near 42.3133,-71.1271,7km --count Specs/data/inputs/\(file)")
    let expected = try await run(
      "geoquery find '_geoloc = %@' --circle 42.3133,-71.1271,7km --count Specs/data/inputs/kinvey.json")
    #expect(outcome == expected)
    #expect(outcome.output != "0\n")
  }

  @Test(arguments: [
    ("'population < 0' $CITIES", ""),
    ("'country == \"NZ\"' --skip 1 --limit 1 --count $CITIES", "9\n"),
    ("--near 0,0 --distance-field m --fields m - <<< '{\"_geoloc\":[0,0]}' 2>/dev/null", "{\"m\":0.0}\n"),
    ("'a == \"1\"' --text a --output json <<< $'a,b\\n1,2' | tr -d ' \\n'", #"[{"a":"1","b":2}]"#),
    ("TRUEPREDICATE < /dev/null", ""),
  ])
  func `results go to standard output, with status 0 also for none`(line: String, output: String) async throws
  {
    #expect(try await run("geoquery find \(line)") == Shell.Outcome(output: output))
  }

  @Test func `a bad record stops the run at its line, unless it is skipped`() async throws {
    let data = #"<<< $'{"a":1}\n{"a":\n{"a":1}'"#
    let stopped = try await run("geoquery find 'a = 1' \(data)")
    #expect(stopped.errors.hasPrefix("error[invalid-data]: standard input:2: "))
    #expect(stopped.status == 2)
    let skipped = try await run("geoquery find 'a = 1' --skip-invalid --count \(data)")
    #expect(skipped.errors.contains("skipped 1 invalid record"))
    #expect(skipped.output == "2\n")
    #expect(skipped.status == 0)
  }

  @Test(arguments: ["$CITIES", "< <(cat $CITIES)"])
  func `strict fails on a warning about the data before it prints a result`(data: String) async throws {
    let outcome = try await run("geoquery find 'populaton == nil' --strict \(data)")
    #expect(outcome.errors.hasPrefix("error[unknown-field]: "))
    #expect(outcome.errors.contains("'population'"))
    #expect(outcome.output.isEmpty)
    #expect(outcome.status == 2)
  }

  @Test(arguments: ["jsonl", "json", "csv", "geojson", "table", "svg"])
  func `no form of output shows a location that the policy hides`(form: String) async throws {
    let outcome = try await run(
      "geoquery find 'name == \"Tokyo\"' --policy '{fields: [name]}' --output \(form) $CITIES")
    #expect(!outcome.output.contains("139.69"))
    #expect(outcome.output.contains("Tokyo") || outcome.errors.hasPrefix("error[forbidden]"))
    #expect(form != "svg" || outcome.status == 2)
  }

  @Test func `a Parse query that asks for a count gets it on standard error`() async throws {
    let query = "--query 'parse: {where: {country: NZ}, count: 1, limit: 0}'"
    #expect(try await run("geoquery find \(query) $CITIES") == Shell.Outcome(errors: "count: 9\n"))
  }

  @Test func `explain shows the tree in metres, the index and the data's warnings`() async throws {
    let outcome = try await run("geoquery explain 'populaton > 1' --near 1,2,7km --collection cities $CITIES")
    for part in ["7000 m", "db.cities.createIndex(", "unknown-field"] {
      #expect(outcome.output.contains(part))
    }
    #expect(outcome.status == 0)
  }

  @Test func `a server that cannot be used is a backend failure, which hides the password`() async throws {
    let port = try LoopbackPort()
    let outcome = try await run(
      "geoquery find 'a = 1' --mongo mongodb://me:hush@\(port.address)/app --collection c --timeout 0.2")
    #expect(outcome.errors.hasPrefix("error[backend]: "))
    #expect(!outcome.errors.contains("hush"))
    #expect(outcome.status == 3)
    #if MongoDB
      #expect(outcome.errors.contains(port.address))
    #else
      #expect(outcome.errors.contains("make install"), "the port \(port.number) is never tried")
    #endif
  }
}
