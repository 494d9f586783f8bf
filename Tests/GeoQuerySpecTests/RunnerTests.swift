import GeoQuery
import GeoQuerySpec
import Testing

@Suite struct RunnerTests {
  private func failures(_ query: String, _ expect: String) throws -> [String] {
    let yaml =
      "{spec: 1, data: [{_id: 1, a: 1}, {_id: 2, a: 2}], cases: [{name: a, query: \(query), expect: \(expect)}]}"
    return try SpecFile(yaml: yaml, path: "t.yaml").cases[0].run(on: LocalTarget.everyPath).failures
  }

  @Test(arguments: [
    (
      "{mongo: {}}", "{ids: [1, 3]}",
      "ids\n  expected: [1, 3]\n  actual:   [1, 2]\n  missing:  [3]\n  extra:    [2]"
    ),
    ("{mongo: {}}", "{ids: [1, 2, 2]}", "missing:  [2]"),
    ("{mongo: {}}", "{ids: ['1', '2']}", "extra:    [1, 2]"),
    ("{mongo: {}}", "{ids: []}", "extra:    [1, 2]"),
    ("{mongo: {sort: {a: -1}}}", "{order: [1, 2]}", "actual:   [2, 1]"),
    ("{mongo: {limit: 1}}", "{count: 1}", "actual:   2"),
    ("{mongo: {limit: 1}}", "{documents: [{a: 1, _id: 1}]}", "actual:   [{_id: 1, a: 1}]"),
    ("{mongo: {}}", "{ids: [1, 2], count: 3}", "count\n"),
    ("{mongo: {}}", "{warnings: [near-capped]}", "actual:   []"),
    ("{mongo: {}}", "{error: syntax}", "actual:   no error"),
    ("{mongo: {skip: -1}}", "{error: syntax}", "actual:   error[invalid-query]"),
    ("{kinvey: {format: 'a >'}}", "{ids: []}", "actual:   error[syntax]"),
    ("{kinvey: {format: 'a >'}}", "{warnings: []}", "actual:   error[syntax]"),
    ("{mongo: {filter: {a: 1.0}}}", "{mongo: {filter: {a: 1.00000000001}}}", "actual:   {filter: {a: 1.0}}"),
    ("{mongo: {filter: {a: 9007199254740993}}}", "{mongo: {filter: {a: 9007199254740992}}}", "mongo\n"),
    ("{mongo: {filter: {a: 1}, limit: 1}}", "{mongo: {filter: {a: 1}}}", "limit: 1"),
    ("{mongo: {sort: {a: 1, b: 1}}}", "{mongo: {sort: {b: 1, a: 1}}}", "actual:   {sort: {a: 1, b: 1}}"),
    ("{mongo: {filter: {a: \"\\u00e9\"}}}", "{mongo: {filter: {a: \"e\\u0301\"}}}", "e\\u0301"),
    ("{mongo: {filter: {a: 1}}}", "{parse: {where: {a: 2}}}", "parse\n"),
  ])
  func `a wrong expectation fails, and shows the actual`(query: String, expect: String, shown: String) throws
  {
    let failures = try failures(query, expect)
    #expect(failures.count == 1)
    #expect(failures.joined().contains(shown))
  }

  @Test(arguments: [
    ("{mongo: {}}", "{ids: [2, 1.0], order: [1, 2], count: 2}"),
    ("{mongo: {filter: {a: 1.0}, limit: 1}}", "{mongo: {limit: 1, filter: {a: 1.0000000000001}}}"),
    ("{mongo: {filter: {b: 1}}}", "{warnings: [unknown-field]}"),
    ("{mongo: {filtre: {}}}", "{error: invalid-query}"),
    ("{mongo: {filter: {a: {$mod: [2, 0]}}}}, to: parse", "{error: unsupported}"),
    ("{mongo: {filter: {a: 1}}}, policy: {fields: [b]}", "{error: forbidden}"),
    ("{mongo: {}}, data: [{_id: 7}]", "{ids: [7]}"),
  ])
  func `a right expectation passes`(query: String, expect: String) throws {
    #expect(try failures(query, expect) == [])
  }

  @Test(arguments: [
    (1, "{mongo: {filter: {b: 1}}}", "[]", true), (2, "{mongo: {filter: {b: 1}}}", "[]", false),
    (2, "{mongo: {filter: {b: 1}}}", "[unknown-field]", true), (2, "{mongo: {filter: {a: x}}}", "[]", true),
    (2, "{mongo: {filter: {a: {$in: [x, /x/i]}}}}", "[suspicious-value]", true),
    (2, "{mongo: {filter: {a: {$in: [x, ObjectId('1')]}}}}", "[suspicious-value]", true),
    (2, "{mongo: {filter: {a: {$in: [x, '/x/i', /usr/bin]}}}}", "[]", true),
  ])
  func `format 2 lists all the warnings`(format: Int, query: String, warnings: String, passes: Bool) throws {
    let yaml =
      "{spec: \(format), data: [{a: x}], cases: [{name: a, query: \(query), expect: {warnings: \(warnings)}}]}"
    let outcome = try SpecFile(yaml: yaml, path: "t.yaml").cases[0].run(on: LocalTarget.everyPath)
    #expect(outcome.failures.isEmpty == passes, "\(outcome.failures)")
  }

  @Test(arguments: [1, 2])
  func `inline objects in Parse's REST form are read as such`(format: Int) throws {
    let point = "{__type: GeoPoint, latitude: 47, longitude: 8}"
    let yaml = """
      spec: \(format)
      data: [{objectId: a, at: \(point)}, {objectId: b}]
      cases:
        - {name: near, query: {parse: {where: {at: {$nearSphere: \(point)}}}}, expect: {ids: [a]}}
        - {name: by id, query: {parse: {where: {objectId: b}}}, expect: {ids: [b]}}
      """
    let report = try SpecReport(running: [SpecFile(yaml: yaml, path: "t.yaml")], on: LocalTarget.everyPath)
    #expect(report.entries.map(\.outcome.failures) == [[], []])
  }

  @Test func `a query runs on the collection that it names`() throws {
    let yaml = """
      spec: 2
      data: [{_id: 0}]
      collections: {A: [{_id: 1}], B: [{_id: 2}]}
      cases:
        - {name: named, collection: B, query: {mongo: {}}, expect: {ids: [2]}}
        - {name: unnamed, query: {mongo: {}}, expect: {ids: [0]}}
      """
    let report = try SpecReport(running: [SpecFile(yaml: yaml, path: "t.yaml")], on: LocalTarget.everyPath)
    #expect(report.entries.map(\.outcome.failures) == [[], []])
  }

  private let spec = """
    spec: 1
    name: "A <b> & \\"c\\""
    cases:
      - {name: good, query: {mongo: {}}, expect: {count: 0}}
      - {name: "bad \\e[31m", query: {mongo: {}}, expect: {count: 1}}
      - {name: known, query: {mongo: {}}, expect: {count: 2}}
    """

  private func report(matching text: String = "", expecting list: String = "") throws -> SpecReport {
    let file = try SpecFile(yaml: spec, path: "dir/t.yaml").keepingCases(matching: text)
    return try SpecReport(running: [file], on: LocalTarget.everyPath, expecting: ExpectedFailures(list))
  }

  @Test(arguments: [
    ("", "", "1 passed, 2 failed", false),
    ("GOOD", "", "1 passed, 0 failed", true),
    ("absent", "", "no cases found", false),
    ("known", "# why\n\n known \r\n", "0 passed, 0 failed, 1 failed as expected", false),
    ("known", "t.yaml: known", "0 passed, 0 failed, 1 failed as expected", false),
    ("known", "other.yaml: known", "0 passed, 1 failed", false),
    ("o", "known", "1 passed, 0 failed, 1 failed as expected", true),
    ("good", "good", "0 passed, 0 failed, 1 passed unexpectedly", false),
  ])
  func `the summary and the status follow the cases`(
    text: String, list: String, total: String, isSuccess: Bool
  ) throws {
    let report = try report(matching: text, expecting: list)
    #expect(report.summary.split(separator: "\n").last == total[...])
    #expect(report.isSuccess == isSuccess)
  }

  @Test func `an expected failure that names no case is noticed`() throws {
    #expect(
      ExpectedFailures("known\nknwon").strays(among: try SpecFile(yaml: spec, path: "t.yaml").cases) == [
        "knwon"
      ])
  }

  @Test func `names stay text in reports`() throws {
    let report = try report(expecting: "known")
    #expect(report.entries[1].problem?.hasPrefix("FAIL dir/t.yaml:5: bad \\u{1b}[31m\n") == true)
    #expect(
      report.junit.contains(
        #"<testsuite name="A &lt;b&gt; &amp; &quot;c&quot;" file="dir/t.yaml" tests="3" failures="1""#))
    #expect(report.junit.contains("<failure message=\"count\">count\n  expected: 1\n  actual:   0</failure>"))
    #expect(report.junit.contains(#"<skipped message="failed as expected">"#))
    #expect(!report.junit.contains("\u{1B}"))
  }
}
