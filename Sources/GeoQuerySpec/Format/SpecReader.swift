import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Checks the YAML of a spec against the format, and makes cases of it.
struct SpecReader {
  /// Room for a case to show that a query past 100 levels is refused.
  static let maxDepth = 128
  /// The limit of format 2, whose recorded replies take room. Format 1 has that of any other YAML.
  static let maxBytes = 256 << 20

  private struct Context {
    let path: String
    let format: Int
    let data: DataSet
  }

  /// Whether `expect` and its results may be left empty, for `spec record` to fill in.
  private let allowsBlanks: Bool
  private var dataSets: DataSetReader

  init(allowsBlanks: Bool = false, readsDataFiles: Bool = true) {
    self.allowsBlanks = allowsBlanks
    dataSets = DataSetReader(readsFiles: readsDataFiles)
  }

  static func text(at path: String) throws(QueryError) -> [UInt8] {
    Array(try Data(contentsOfInput: path, maxBytes: maxBytes))
  }

  /// Returns the spec, and the YAML that it was made of.
  mutating func read(_ bytes: [UInt8], path: String) throws(QueryError) -> (spec: SpecFile, root: YAMLNode) {
    let isLarge =
      bytes.count > Limits.maxBytes
      && String(decoding: bytes.prefix(1 << 16), as: UTF8.self).contains(/\bspec"?: *2\b/)
    do {
      let root = try YAMLLoader.load(
        bytes, maxDepth: Self.maxDepth, maxBytes: isLarge ? Self.maxBytes : Limits.maxBytes)
      return (try spec(root, path: path), root)
    } catch {
      throw error.queryError(in: path, text: bytes)
    }
  }

  private mutating func spec(_ root: YAMLNode, path: String) throws(YAMLError) -> SpecFile {
    guard root.entries != nil else { throw root.mismatch("a spec", "keys and values") }
    let format = root["spec"]?.scalar?.intValue ?? 2
    try root.requireKeys(
      among: ["spec", "name", "data", "indexes", "cases"], andFromFormat2: ["collections", "keys"],
      format: format, in: "a spec")
    let version = try root.required("spec", in: "a spec")
    guard version.scalar == 1 || version.scalar == 2 else {
      throw YAMLError(
        "spec format \(version.value.yaml.abbreviated) is not known", hint: "write spec: 2",
        line: version.line)
    }
    let context = Context(
      path: path, format: format, data: try dataSets.dataSet(in: root, of: path, otherwise: DataSet([])))
    let title = try root["name"]?.text("name") ?? path
    var cases: [SpecCase] = []
    for node in try root.required("cases", in: "a spec").list("cases") {
      try node.requireKeys(
        among: ["name", "note", "query", "expect", "data", "indexes", "policy", "to"],
        andFromFormat2: ["request", "collection", "collections", "keys"], format: format, in: "a case")
      let name = try node.required("name", in: "a case").text("name")
      cases.append(
        SpecCase(
          name: name, path: path, line: node.line, specName: title, position: cases.count,
          form: try form(of: node, context)))
    }
    return SpecFile(path: path, name: title, cases: cases)
  }

  private mutating func form(of node: YAMLNode, _ context: Context) throws(YAMLError) -> SpecCase.Form {
    var data = try dataSets.dataSet(in: node, of: context.path, otherwise: context.data)
    if let request = node["request"] {
      if let key = ["query", "collection", "policy", "to"].first(where: { node[$0] != nil }) {
        throw YAMLError(
          "a case with a request cannot have the key '\(key)'", line: node[key]?.line ?? node.line)
      }
      let expected = try ExpectedReply(node["expect"], allowsBlanks: allowsBlanks)
      return .request(RequestCase(request: try SpecRequest(request), expected: expected, data: data))
    }
    let query = try node.required("query", in: "a case")
    var expectation = try Expectation(of: node, allowsBlanks: allowsBlanks)
    if context.format < 2, let distances = node["expect"]?["distances"] {
      throw YAMLError(
        "unknown key 'distances' in expect of format 1", hint: "write spec: 2", line: distances.line)
    }
    expectation.hasAllWarnings = context.format >= 2
    // A case may be there to show that a malformed query or policy is refused.
    if expectation.error == nil {
      try query.checkAsQuery()
      try node["policy"]?.checkAsPolicy()
    }
    // In format 1, other dialects see the documents exactly as they are written.
    if context.format >= 2 || query[Dialect.parse.name] != nil {
      data = try dataSets.convertingParseREST(in: data, line: node["data"]?.line ?? node.line)
    }
    return .query(
      QueryCase(
        query: try query.document("query"), collection: try collection(namedBy: node, in: data),
        policy: try node["policy"]?.document("policy"),
        target: try node["to"]?.choice("dialect", among: Dialect.allCases, spelt: \.name) ?? .mongo,
        data: data,
        notationWarnings: query.notationWarnings.map(\.code), expectation: expectation))
  }

  private func collection(namedBy node: YAMLNode, in data: DataSet) throws(YAMLError) -> String? {
    guard dataSets.readsFiles else { return try node["collection"]?.text("collection") }
    guard let name = node["collection"] else { return nil }
    guard !data.collections.isEmpty else {
      throw YAMLError("the case names a collection, but the spec has no collections", line: name.line)
    }
    return try name.choice("collection", among: data.collections.keys.sorted(), spelt: \.self)
  }
}
