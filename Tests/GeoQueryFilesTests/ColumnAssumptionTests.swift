import GeoQuery
import Testing

@testable import GeoQueryFiles

/// A type that the reader chose never empties an answer or opens a policy.
struct ColumnAssumptionTests {
  private func column(_ cells: String, _ configure: (inout ReadOptions) -> Void = { _ in }) throws -> DataFile
  {
    try DataFile("n\tv\n" + cells.split(separator: "|").map { "x\t\($0)\n" }.joined(), configure)
  }

  @Test(arguments: [
    ("4|5|05", #"{"filter": {"v": {"$gte": 4}}}"#, Remedy?.some(.numberColumn)),
    ("10115|20095", #"{"filter": {"v": "10115"}}"#, .textColumn),
    ("10115|20095", #"{"filter": {"v": {"$regex": "^10"}}}"#, .textColumn),
    ("true|false", #"{"filter": {"v": {"$nin": ["true", null]}}}"#, .textColumn),
    ("02135|10115", #"{"filter": {"v": {"$nin": [10115, "02135"]}}}"#, .numberColumn),
    ("yes|no", #"{"filter": {"v": {"$not": {"$eq": true}}}}"#, nil),
    ("2024-01-05", #"{"filter": {"v": {"$gt": {"$date": "2024-01-01T00:00:00Z"}}}}"#, nil),
    ("true|false|yes", #"{"filter": {"v": true}}"#, .textColumn),
    ("1|2|12 km", #"{"filter": {"v": {"$gt": 5}}}"#, .numberColumn),
    ("1|2|closed", #"{"sort": {"v": -1}}"#, .numberColumn),
  ])
  func `a query that a column's type would defeat fails, from the file and from memory`(
    cells: String, query: String, remedy: Remedy?
  ) throws {
    let (file, query) = (try column(cells), try Query(mongo: query))
    let error = try failure { try file.find(query) }
    #expect(error.code == .invalidData && error.remedies.first == remedy)
    #expect(try failure { try file.load().find(query) } == error)
    #expect(throws: Never.self) {
      try column(cells) {
        if remedy == .numberColumn { $0.numberColumns = ["v"] } else { $0.textColumns = ["v"] }
      }.find(query)
    }
  }

  @Test func `a column that is given as numbers has nothing else`() throws {
    let file = try column("05|2.5|12 km|$3") { $0.numberColumns = ["v"] }
    #expect(try file.documents().map { $0["v"] } == [5, 2.5, nil, 3])
    #expect(try file.warnings(counting: Query(filter: #"{"v": 5}"#)).map(\.code) == [.strayText])
  }

  @Test func `a list may give a value both as a number and as text`() throws {
    #expect(try column("1|2").count(Query(filter: #"{"v": {"$in": [1, "1"]}}"#)) == 1)
  }

  @Test func `a stray word is warned of only if the query reads its column, and can be searched for`() throws
  {
    let file = try column("1|2|closed")
    #expect(try file.warnings(counting: Query(filter: #"{"n": "x"}"#)) == [])
    #expect(try file.warnings(counting: Query(filter: #"{"v": {"$gt": 1}}"#)).map(\.code) == [.strayText])
    #expect(try file.count(Query(filter: #"{"v": "closed"}"#)) == 1)
  }

  @Test(arguments: ["false|true|secret|secret|secret|secret", "false|true|true|secret", "0|1"])
  func `a require that the cells would defeat fails, and quotes nothing hidden`(cells: String) throws {
    let policy = try Policy(document: ["fields": ["n"], "require": ["v": ["$ne": true]]])
    let error = try failure { try column(cells).find(Query().restricted(by: policy)) }
    #expect(!error.description.contains("secret") && !error.description.contains("'v'"))
    let asText = try column(cells) { $0.textColumns = ["v"] }
    #expect(try failure { try asText.find(Query().restricted(by: policy)) }.code == .invalidData)
  }

  @Test(arguments: [
    "{\"t\":1}\n{\"t\":2,\"pin\":secret}\n", "{\"t\":1}\n{\"t\":2,\"pin\":{\"$oid\":\"secret\"}}\n",
    "t,pin\n1,a\n2,secret,more\n", "t,pin\n1,a\n2,\"secret\n", #"{"rows":[{"t":2,"pin":"secret"}]}"#,
  ])
  func `under a policy, neither an error nor a warning quotes a record`(text: String) throws {
    let query = try Query().restricted(by: Policy(require: ["t": ["$ne": 2]]))
    #expect(try !failure { try DataFile(text).find(query) }.description.contains("secret"))
    let warnings = try? DataFile(text) { $0.skipsInvalidRecords = true }.warnings(counting: query)
    #expect(warnings?.contains { $0.message.contains("secret") } != true)
  }

  @Test(arguments: [
    #"[{"n":"=1+1","zip":"10115","tel":"+49 30 1","q":"'=x","ok":"true"},{"n":"-5","zip":"20095","tel":"@home","q":"'tis","ok":"false"}]"#,
    #"[{"n":" x","zip":"10115"},{"n":"y","zip":"20095"}]"#, #"[{"n":"a","v":1.125},{"n":"b","v":2}]"#,
    #"[{"n":"Total","v":3,"kind":"fuel"},{"n":"Total","v":4}]"#,
    "n,lat,lng,tags\na,50.001,10.001,\"[1,2]\"\nb,,,\n", "location,lat,lon\nRoom 4,50.5,288.5\n",
  ])
  func `our own CSV reads back unchanged`(text: String) throws {
    let file = try DataFile(text)
    let (before, after) = (try file.documents(), try DataFile(file.output(.csv)).documents())
    #expect(before.count == after.count)
    for (a, b) in zip(before, after) {
      #expect(Value.document(a).order(to: .document(b)) == 0, "\(a.json) \(b.json)")
    }
  }
}
