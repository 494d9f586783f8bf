import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Value {
  /// Reads JSON or YAML 1.2, either with Extended JSON's wrappers. Errors start with `name` and the line.
  ///
  /// - Parameter onWarning: Told of each plain scalar that looks like the MongoDB shell's notation.
  /// - Throws: `syntax`, or `limit` past 16 MiB, 100 levels or a million nodes from aliases.
  package init(yaml bytes: [UInt8], name: String, onWarning: (QueryWarning) -> Void = { _ in })
    throws(QueryError)
  {
    // JSON goes to its own parser: libyaml refuses surrogate pairs, and has no caret to show.
    var jsonError: QueryError?
    let head = bytes.lazy.filter { $0 > 0x20 }.prefix(2)
    if head.elementsEqual("{\"".utf8) {
      do {
        self = try bytes.withUnsafeBufferPointer { text throws(QueryError) in try Value(jsonBytes: text) }
        return
      } catch {
        let line = bytes.prefix(error.span?.lowerBound ?? 0).count { $0 == UInt8(ascii: "\n") } + 1
        jsonError = error.at("\(name):\(line)")
      }
    }
    do {
      let root = try YAMLLoader.load(bytes, maxDepth: Limits.maxDepth)
      root.notationWarnings.forEach(onWarning)
      self = root.value
    } catch {
      throw jsonError ?? error.queryError(in: name, text: bytes)
    }
  }
}

extension Document {
  /// Reads an object, such as a query document or a policy, in JSON or YAML. Errors start with `name`.
  package init(yaml text: String, name: String, onWarning: (QueryWarning) -> Void = { _ in })
    throws(QueryError)
  {
    try self.init(yaml: Array(text.utf8), name: name, onWarning: onWarning)
  }

  /// The same from the bytes of a file.
  package init(yaml bytes: [UInt8], name: String, onWarning: (QueryWarning) -> Void = { _ in })
    throws(QueryError)
  {
    let value = try Value(yaml: bytes, name: name, onWarning: onWarning)
    guard case .document(let document) = value else {
      let error = QueryError(.syntax, "expected keys and values, found \(value.typeDescription)")
      let isFalseMapping = bytes.firstRange(of: ":\u{A0}".utf8) != nil
      throw (isFalseMapping ? YAMLError.noBreakSpace(line: 1).error : error).at(name)
    }
    self = document
  }

  /// Reads a file that holds one object in JSON or YAML.
  package init(yamlFile path: String) throws(QueryError) {
    try self.init(yaml: Array(Data(contentsOfInput: path)), name: path)
  }
}
