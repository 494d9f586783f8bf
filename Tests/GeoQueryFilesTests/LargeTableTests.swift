import GeoQuery
import Testing

@testable import GeoQueryFiles

/// A table of many blocks is typed by its first, and must still read as if every row had been seen before.
struct LargeTableTests {
  private static let rows = "n,v,lat,lng\n" + (0..<400).map { "a\($0),\($0),1.5,2.5\n" }.joined()

  /// With a small `blockSize` the types are a guess, and with a large one they are not.
  private func file(_ bytes: [UInt8], blockSize: Int, skipping: Bool = false) throws -> DataFile {
    var options = ReadOptions()
    options.skipsInvalidRecords = skipping
    return try DataFile(
      SourceText(name: "data", source: .memory(bytes), blockSize: blockSize), options: options)
  }

  @Test(arguments: [
    "", "z,02135,1,2\n", "z,2.5,1,2\n", "z,n/a,1,2\n", "z,1,95,2\n", "z,1,1,\n", "Total,1,1,2\n",
    "\"z\n\",1,1,2\n",
    "z,1\nz,2.5,1,2\n",
  ])
  func `the last rows decide as they would in a small table`(last: String) throws {
    let bytes = Array((Self.rows + last).utf8)
    let known = try file(bytes, blockSize: 1 << 18, skipping: true)
    func guessed() throws -> DataFile { try file(bytes, blockSize: 200, skipping: true) }
    #expect(try guessed().layout.table?.isGuess == true && known.layout.table?.isGuess == false)
    #expect(try guessed().documents() == known.documents())
    #expect(try guessed().warnings() == known.warnings())
    for json in [#"{"filter": {"v": {"$lt": 3}}}"#, #"{"filter": {"v": "7"}}"#, #"{"limit": 1}"#] {
      let (query, file) = (try Query(mongo: json), try guessed())
      for _ in 1...2 {
        #expect(
          Result { () throws(QueryError) in try file.find(query) }
            == Result { () throws(QueryError) in try known.find(query) })
      }
    }
  }

  @Test func `a bad row is reported with its line, after the rows before it and with their final types`()
    throws
  {
    let file = try file(Array((Self.rows + "z,1\nz,2.5,1,2\n").utf8), blockSize: 200)
    var values: [Value?] = []
    let error = try failure { try file.forEach(matching: Query()) { values.append($0["v"]) } }
    #expect(error.message.hasPrefix("data:402: the row has 2 cells"))
    #expect(values == (0..<400).map { .double(Double($0)) })
  }

  @Test func `coordinates that turn out to be words fail a geo query`() throws {
    let file = try file(
      Array((Self.rows + String(repeating: "z,1,north,2\n", count: 401)).utf8), blockSize: 200)
    let error = try failure { try file.count(Query(filter: #"{"_geoloc": {"$near": [0, 0]}}"#)) }
    #expect(error.message.hasPrefix("data:402: the column 'lat' holds no degrees"))
  }

  @Test func `a column that holds locations only late means itself`() throws {
    let text = "at,lat,lng\n" + String(repeating: ",1.5,2.5\n", count: 2000) + "\"[9,9]\",1.5,2.5\n"
    let query = try Query(filter: #"{"at": {"$geoWithin": {"$center": [[9, 9], 1]}}}"#)
    #expect(try file(Array(text.utf8), blockSize: 200).count(query) == 1)
  }

  @Test func `a scan ends when its time has run out`() throws {
    var request = QueryRequest(Query())
    let budget = Budget()
    request.budget = budget
    let search = try QueryEngine().search(for: request, on: file(Array(Self.rows.utf8), blockSize: 200))
    budget.cancel()
    #expect(try failure { try search.reply() }.code == .limit)
  }
}
