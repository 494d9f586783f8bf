import Foundation
import GeoQuery
import GeoQueryGateway
import GeoQuerySpec

/// Inputs to start from, taken from `Specs/`.
struct Seeds {
  private let specs: [Document]

  init() throws { specs = try SpecFile.paths(under: ["Specs"]).map { try Document(yamlFile: $0) } }

  func inputs(for target: FuzzTarget) throws -> [Data] {
    let queries = specs.flatMap(cases).compactMap { $0["query"]?.documentValue }
    let texts: [String]
    switch target {
    case .predicate: texts = queries.compactMap { $0["kinvey"]?.documentValue?["format"]?.stringValue }
    case .json: texts = specs.flatMap { $0["data"]?.arrayValue ?? [] }.map(\.json) + queries.map(\.json)
    case .mongo, .parse, .kinvey: texts = queries.compactMap { $0[target.rawValue]?.json }
    case .url:
      texts = queries.compactMap { try? Query(document: $0) }.flatMap { query in
        Dialect.allCases.compactMap { try? query.url(in: $0) }
      }
    case .spec: texts = try specExcerpts()
    case .request:
      texts = try specs.flatMap(cases).compactMap { $0["request"]?.documentValue }
        .map { FuzzedRequest.text(of: try Gateway.Request(document: $0)) }
    case .shell:
      let mongo = queries.compactMap { $0["mongo"]?.documentValue }
      texts =
        mongo.compactMap { $0["filter"].map { "db.c.find(\($0.json)).limit(2)" } }
        + mongo.compactMap { $0["pipeline"].map { "db.c.aggregate(\($0.json))" } } + Self.shellLiterals
    case .csv: return try tables()
    case .bson: return [Self.bson, Self.bson + Self.bson]
    }
    return texts.map { Data($0.utf8) }
  }

  private static let shellLiterals = [
    #"{a: /^b\/[/]/i, 'c': ObjectId("650000000000000000000001"), d: new Date(0), /* e */ f: 5 / (3963.2 - 1),}"#,
    #"db.getCollection('c').distinct('a', {b: ISODate('2024-01-31'), c: NumberLong("7"), d: NumberDecimal('1.5')})"#,
    #"db.c.findOne({a: UUID("00000000-0000-4000-8000-000000000001")}, {a: 1}); // end"#,
  ]

  /// A document with a field of each common type.
  private static var bson: Data {
    func document(_ fields: [(type: UInt8, payload: [UInt8])]) -> [UInt8] {
      var bytes: [UInt8] = [0, 0, 0, 0]
      for (number, field) in fields.enumerated() {
        bytes += [field.type, UInt8(48 + number), 0]
        bytes += field.payload
      }
      bytes.append(0)
      bytes[0] = UInt8(bytes.count)
      return bytes
    }
    let (four, eight): ([UInt8], [UInt8]) = ([7, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0xF0, 0x3F])
    let pair = document([(1, eight), (1, eight)])
    return Data(
      document([
        (2, [2, 0, 0, 0, 97, 0]), (3, pair), (4, pair), (5, [1, 0, 0, 0, 0, 9]), (7, four + eight), (8, [1]),
        (9, eight), (10, []), (11, [97, 0, 105, 0]), (16, four), (17, eight), (18, eight),
        (19, eight + eight),
      ]))
  }

  private func cases(of spec: Document) -> [Document] {
    spec["cases"]?.arrayValue?.compactMap(\.documentValue) ?? []
  }

  /// Each case as a spec of its own, in JSON, and the first cases of each file as their author wrote them.
  private func specExcerpts() throws -> [String] {
    let singles = specs.flatMap(cases).map { specCase in
      (["spec": 1, "name": "seed", "data": [["_id": 1, "a": 1]], "cases": [.document(specCase)]] as Document)
        .json
    }
    let heads = try SpecFile.paths(under: ["Specs"]).map { path in
      try String(contentsOfFile: path, encoding: .utf8).components(separatedBy: "\n  - name:").prefix(3)
        .joined(separator: "\n  - name:")
    }
    return singles + heads
  }

  /// The start of every sample table.
  private func tables() throws -> [Data] {
    try FileManager.default.subpathsOfDirectory(atPath: "Specs")
      .filter { ["csv", "tsv", "txt"].contains(URL(fileURLWithPath: $0).pathExtension) }
      .map { try Data(contentsOf: URL(fileURLWithPath: "Specs/\($0)")).prefix(1000) }
      .map { $0.prefix(through: $0.lastIndex(of: UInt8(ascii: "\n")) ?? $0.count - 1) }
  }
}
