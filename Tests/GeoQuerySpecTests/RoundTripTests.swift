import Foundation
import GeoQuery
import GeoQuerySpec
import Testing

/// A query, translated to any dialect and read back from its text, returns the same documents.
@Suite struct RoundTripTests {
  /// `make test-round-trip` asks for 100,000.
  private static let count = ProcessInfo.processInfo.environment["ROUND_TRIP_COUNT"].flatMap(Int.init) ?? 1500

  @Test(arguments: Dialect.allCases)
  func `a translation returns the same documents, or is unsupported`(target: Dialect) throws {
    var (tried, translated, refused) = (0, 0, 0)
    for seed in 1... {
      var generator = QueryGenerator(seed: UInt64(seed))
      let collection = LocalCollection(try generator.data.documents.map { try stored($0, in: target) })
      for _ in 0..<50 {
        let written = generator.nextQuery()
        guard let query = try? Query(document: written) else { continue }
        tried += 1
        for text in try readings(of: query, in: target) {
          let (before, after) = (answer(to: query, in: collection), answer(to: text.query, in: collection))
          let comment: Comment = "\(written.json) became \(text.text)"
          switch (before, after) {
          case (.success(let before), .success(let after)):
            translated += 1
            #expect(before == after, comment)
          case (.failure(let before), .failure(let after)):
            // This shows nothing about the documents, so it is counted apart, and must stay rare.
            refused += 1
            #expect(before.code == after.code, comment)
          default: Issue.record("\(comment), and only one of them ran: \(before), \(after)")
          }
        }
      }
      if tried >= Self.count { break }
    }
    print(
      "\(target.name): \(tried) queries gave \(translated) translations that ran, and \(refused) that did not"
    )
    #expect(translated > tried / 2)
    #expect(refused <= translated / 50)
  }

  /// Kinvey cannot store a pattern, which only a pattern of just the same spelling would match.
  private func stored(_ document: Document, in target: Dialect) throws -> Document {
    guard target == .kinvey else { return document }
    let json = Value.document(document).json(style: .lossless)
    return try Document(json: json.replacing("$regularExpression", with: "expression"))
  }

  /// The query document and the URL, each with what it reads back as. What is `unsupported` is left out.
  private func readings(of query: Query, in target: Dialect) throws -> [(text: String, query: Query)] {
    func unlessUnsupported(_ write: () throws -> String) throws -> String? {
      do { return try write() } catch let error as QueryError where error.code == .unsupported { return nil }
    }
    guard let json = try unlessUnsupported({ try query.document(in: target).json }) else { return [] }
    var readings = [(json, try Query(document: Document(json: json)))]
    if target != .mongo, let url = try unlessUnsupported({ try query.url(in: target) }) {
      // A URL cannot name Parse's rules, and is written for a server.
      var parse = target == .parse ? try ParseQuery(url: url) : nil
      parse?.rules = .server
      readings.append((url, try parse.map(Query.init) ?? Query(KinveyQuery(url: url))))
    }
    return readings
  }

  private func answer(to query: Query, in collection: LocalCollection) -> Result<[Value], QueryError> {
    Result { () throws(QueryError) in
      try collection.find(query).map(Value.document)
        + (query.wantsCount ? [Value(collection.count(query))] : [])
    }
  }
}
