import GeoQuery

/// The values of `${NAME}` in specs. Each is treated as a secret, which no file or message may hold.
///
/// `$${NAME}` stands for the text `${NAME}` itself.
package struct Variables: Sendable {
  /// Replaces a token that is in no variable in a recorded reply, and matches any such token.
  static let placeholder = "<secret>"

  /// A value shorter than this may be part of an ordinary word, so it is recognised only as a whole word.
  private static let longValue = 8

  private var values: [String: String] = [:]
  /// Each value as it is and percent-encoded, under its first byte, the longest first.
  private var spellings: [UInt8: [(bytes: [UInt8], name: String)]] = [:]

  package init() {}

  /// Looks up every variable that the cases use.
  ///
  /// - Throws: `argument`, naming those that are unset or empty.
  package init(usedBy cases: [SpecCase], environment: [String: String]) throws(QueryError) {
    var missing: [(name: String, place: String)] = []
    for specCase in cases {
      guard case .request(let exchange) = specCase.form else { continue }
      for name in Self.names(in: exchange.texts) where values[name] == nil {
        if let value = environment[name], !value.isEmpty {
          set(name, to: value)
        } else if !missing.contains(where: { $0.name == name }) {
          missing.append((name, specCase.place))
        }
      }
    }
    guard let first = missing.first else { return }
    let names = missing.prefix(10).map(\.name).joined(separator: ", ") + (missing.count > 10 ? ", …" : "")
    let subject = missing.count == 1 ? "variable \(names) is" : "variables \(names) are"
    throw QueryError(.argument, "the environment \(subject) not set").at(first.place)
  }

  mutating func set(_ name: String, to value: String) {
    values[name] = value
    for bytes in Set([Array(value.utf8), Array(QueryString.encoded(value.utf8).utf8)]) {
      guard let first = bytes.first else { continue }
      let place =
        spellings[first]?.firstIndex { $0.bytes.count < bytes.count } ?? spellings[first]?.count ?? 0
      spellings[first, default: []].insert((bytes, name), at: place)
    }
  }

  func expanding(_ value: Value) -> Value {
    value.mappingText { text, _ in Self.substituting(in: text) { values[$0] } }
  }

  func expanding(_ request: SpecRequest) -> SpecRequest {
    func expanded(_ text: String) -> String { Self.substituting(in: text) { values[$0] } }
    let (route, query) = request.pathParts
    let parameters = query.map { query in
      "?"
        + Self.substituting(in: query) { values[$0]?.replacing("+", with: "%2B").replacing("&", with: "%26") }
    }
    return SpecRequest(
      method: expanded(request.method), path: expanded(route) + (parameters ?? ""),
      headers: request.headers.map { ($0.name, expanded($0.value)) }, body: request.body.map(expanding))
  }

  /// The value as a spec writes it: with `${NAME}` for each variable's value, so that it expands to the same.
  func concealing(_ value: Value) -> Value {
    value.mappingText { text, isKey in concealing(Self.escaping(text), shortValuesToo: !isKey) }
  }

  /// The text with `${NAME}` for each variable's value.
  func concealing(_ text: String, shortValuesToo: Bool = true) -> String {
    guard !spellings.isEmpty else { return text }
    let bytes = Array(text.utf8)
    func isWord(_ range: Range<Int>) -> Bool {
      [range.lowerBound - 1, range.upperBound].allSatisfy {
        !bytes.indices.contains($0) || !(bytes[$0].isAlphanumeric || "_{}".utf8.contains(bytes[$0]))
      }
    }
    var (result, offset) = ([UInt8](), 0)
    while offset < bytes.count {
      let match = spellings[bytes[offset]]?.first {
        bytes[offset...].starts(with: $0.bytes)
          && ($0.bytes.count >= Self.longValue || shortValuesToo && isWord(offset..<offset + $0.bytes.count))
      }
      if let match { result += "${\(match.name)}".utf8 } else { result.append(bytes[offset]) }
      offset += match?.bytes.count ?? 1
    }
    return String(decoding: result, as: UTF8.self)
  }

  func concealing(_ error: QueryError) -> QueryError {
    QueryError(error.code, concealing(error.message), hint: error.hint.map { concealing($0) })
  }

  /// A reply with ``placeholder`` for each token that no variable holds, such as another user's session.
  func maskingOtherTokens(in value: Value, key: String = "") -> Value {
    value.mappingSecrets(key: key) { _, text in values.values.contains(text) ? text : Self.placeholder }
  }

  private static func names(in value: Value) -> [String] {
    var names: [String] = []
    _ = value.mappingText { text, _ in
      substituting(in: text) { name in
        names.append(name)
        return nil
      }
    }
    return names
  }

  private static var reference: Regex<(Substring, Substring?, Substring)> {
    /(\$)?\$\{([A-Za-z_][A-Za-z0-9_]*)\}/.matchingSemantics(.unicodeScalar)
  }

  private static func substituting(in text: String, _ value: (String) -> String?) -> String {
    guard text.utf8.firstRange(of: "${".utf8) != nil else { return text }
    return text.replacing(reference) { $0.1 == nil ? value(String($0.2)) ?? String($0.0) : "${\($0.2)}" }
  }

  private static func escaping(_ text: String) -> String {
    text.utf8.firstRange(of: "${".utf8) == nil ? text : text.replacing(reference) { "$" + $0.0 }
  }
}
