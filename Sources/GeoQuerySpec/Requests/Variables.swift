import GeoQuery

/// The values of `${NAME}` in specs. Each is treated as a secret, which no file or message may hold.
///
/// `$${NAME}` stands for the text `${NAME}` itself, and `${$}` for a dollar sign that is to escape nothing.
package struct Variables: Sendable {
  /// A value shorter than this may be part of an ordinary word, so it is recognised only as a whole word.
  private static let longValue = 8

  private(set) var values: [String: String] = [:]
  /// The name of each value as it is, percent-encoded, and escaped for JSON.
  private var names: [ArraySlice<UInt8>: String] = [:]
  /// The lengths of the spellings that start so, the longest first. Short ones stand under their first byte.
  private var lengths: [ArraySlice<UInt8>: [Int]] = [:]
  private var isFirstByte = [Bool](repeating: false, count: 256)

  package init() {}

  /// Looks up every variable that the cases use.
  ///
  /// - Throws: `argument`, naming those that are unset or empty.
  package init(usedBy cases: [SpecCase], environment: [String: String]) throws(QueryError) {
    var (missing, seen) = ([(name: String, place: String)](), Set<String>())
    for specCase in cases {
      guard case .request(let exchange) = specCase.form else { continue }
      for name in exchange.texts.flatMap(Self.names(in:)) where seen.insert(name).inserted {
        if let value = environment[name], !value.isEmpty {
          set(name, to: value)
        } else {
          missing.append((name, specCase.place))
        }
      }
    }
    if let key = environment[Mask.keyVariable], !key.isEmpty { set(Mask.keyVariable, to: key) }
    guard let first = missing.first else { return }
    let names = missing.prefix(10).map(\.name).joined(separator: ", ") + (missing.count > 10 ? ", …" : "")
    let subject = missing.count == 1 ? "variable \(names) is" : "variables \(names) are"
    throw QueryError(.argument, "the environment \(subject) not set").at(first.place)
  }

  mutating func set(_ name: String, to value: String) {
    values[name] = value
    let escaped = Value.string(value).json.utf8.dropFirst().dropLast()
    for bytes in [Array(value.utf8), Array(QueryString.encoded(value.utf8).utf8), Array(escaped)] {
      guard let first = bytes.first, names[bytes[...]] == nil else { continue }
      (names[bytes[...]], isFirstByte[Int(first)]) = (name, true)
      let start = bytes.prefix(bytes.count < Self.longValue ? 1 : Self.longValue)
      lengths[start] = Set((lengths[start] ?? []) + [bytes.count]).sorted(by: >)
    }
  }

  func expanding(_ text: String) -> String { Self.substituting(in: text) { values[$0] } }

  func expanding(_ value: Value) -> Value {
    value.mayHoldVariable ? value.mappingText { text, _ in expanding(text) } : value
  }

  func expanding(_ request: SpecRequest) -> SpecRequest {
    let (route, query) = request.pathParts
    let parameters = query.map { query in
      "?"
        + Self.substituting(in: query) {
          values[$0].map { QueryString.encoded($0.utf8, keeping: "-.~%/=:@") }
        }
    }
    return SpecRequest(
      method: expanding(request.method), path: expanding(route) + (parameters ?? ""),
      headers: request.headers.map { ($0.name, expanding($0.value)) }, body: request.body.map(expanding))
  }

  /// The text as a spec writes it, with `${NAME}` for each variable's value.
  ///
  /// - Parameters:
  ///   - text: What may hold the values.
  ///   - isWanted: Gets a variable whose value occurs, and whether that is long.
  ///   - spelling: Writes the text between the values so that it names no variable.
  func concealing(
    _ text: String, where isWanted: (_ name: String, _ isLong: Bool) -> Bool = { _, _ in true },
    spelling: (String) -> String = escaping
  ) -> String {
    let bytes = Array(text.utf8)
    var (result, start, offset) = ("", 0, 0)
    while offset < bytes.count {
      guard isFirstByte[Int(bytes[offset])],
        let (name, length) = variable(at: offset, in: bytes, where: isWanted)
      else {
        offset += 1
        continue
      }
      let before = spelling(String(decoding: bytes[start..<offset], as: UTF8.self)).utf8
      let dollarCount = before.reversed().prefix { $0 == UInt8(ascii: "$") }.count
      result +=
        String(Substring(before.dropLast(dollarCount))) + String(repeating: "${$}", count: dollarCount)
      result += "${\(name)}"
      offset += length
      start = offset
    }
    return result + spelling(start == 0 ? text : String(decoding: bytes[start...], as: UTF8.self))
  }

  func concealing(_ error: QueryError) -> QueryError {
    func concealed(_ text: String) -> String { concealing(text, spelling: \.self) }
    return QueryError(error.code, concealed(error.message), hint: error.hint.map(concealed))
  }

  private func variable(at offset: Int, in bytes: [UInt8], where isWanted: (String, Bool) -> Bool) -> (
    String, Int
  )? {
    func isBoundary(_ place: Int) -> Bool {
      !bytes.indices.contains(place) || !(bytes[place].isAlphanumeric || bytes[place] == UInt8(ascii: "_"))
    }
    let rest = bytes[offset...]
    for isLong in [true, false] where isLong ? rest.count >= Self.longValue : isBoundary(offset - 1) {
      for length in lengths[rest.prefix(isLong ? Self.longValue : 1)] ?? []
      where length <= rest.count && (isLong || isBoundary(offset + length)) {
        if let name = names[rest.prefix(length)], isWanted(name, isLong) { return (name, length) }
      }
    }
    return nil
  }

  static func names(in value: Value) -> [String] {
    guard value.mayHoldVariable else { return [] }
    var names: [String] = []
    _ = value.mappingText { text, _ in
      substituting(in: text) { name in
        names.append(name)
        return nil
      }
    }
    return names
  }

  private static func substituting(in text: String, _ value: (String) -> String?) -> String {
    replacingReferences(in: text) { name, isEscaped in
      (isEscaped ? nil : name == "$" ? "$" : value(name)) ?? "${\(name)}"
    }
  }

  static func escaping(_ text: String) -> String {
    replacingReferences(in: text) { name, isEscaped in (isEscaped ? "$$" : "$") + "${\(name)}" }
  }

  /// Replaces each `${NAME}`, with the one dollar sign that may stand before it.
  private static func replacingReferences(
    in text: String, by replacement: (String, _ isEscaped: Bool) -> String
  )
    -> String
  {
    text.withBytes { bytes in
      var (result, start, offset) = ("", 0, 0)
      while let brace = bytes.offset(of: UInt8(ascii: "{"), from: offset) {
        let rest = bytes[(brace + 1)...]
        let name = rest.first == UInt8(ascii: "$") ? rest.prefix(1) : rest.prefix(while: \.isIdentifierPart)
        offset = name.endIndex
        guard brace > start, bytes[brace - 1] == UInt8(ascii: "$"), name.first?.isDigit == false,
          bytes[offset...].first == UInt8(ascii: "}")
        else { continue }
        let isEscaped = brace - 1 > start && bytes[brace - 2] == UInt8(ascii: "$")
        result += bytes.part(start..<brace - (isEscaped ? 2 : 1)).string
        result += replacement(Bytes(rebasing: name).string, isEscaped)
        start = offset + 1
      }
      return start == 0 ? text : result + bytes.part(start..<bytes.count).string
    }
  }
}

extension Value {
  fileprivate var mayHoldVariable: Bool { withPacked { $0.bytes.includes(Array("${".utf8)) } }
}
