/// The parameters of a URL and the path before them, decoded.
package struct QueryString: Sendable {
  /// The parts of the path that are not empty, without any scheme and host.
  package private(set) var path: [String] = []
  package private(set) var parameters: [(name: String, value: String)] = []

  /// Reads what a person pastes: a whole URL, a path with a query, a bare query string, or an HTTP request line.
  init(_ text: String) throws(QueryError) {
    guard text.utf8.count <= Limits.maxBytes else { throw Limits.tooLarge("the URL") }
    var rest = Array(text.utf8).drop { $0 <= UInt8(ascii: " ") }
    while let last = rest.last, last <= UInt8(ascii: " ") { rest.removeLast() }
    rest = try Self.target(inRequestLine: rest) ?? rest
    // The text before the first ? is a path, unless it is already a parameter whose JSON holds that ?.
    let head = rest.prefix { $0 != UInt8(ascii: "?") }
    if !head.contains(UInt8(ascii: "=")), head.contains(UInt8(ascii: "/")) || head.endIndex < rest.endIndex {
      try self.init(target: String(decoding: rest.prefix { $0 != UInt8(ascii: "#") }, as: UTF8.self))
    } else {
      try self.init(form: String(decoding: rest, as: UTF8.self))
    }
  }

  /// Reads the target of an HTTP request: a path or a whole URL, and perhaps a query.
  ///
  /// - Throws: `syntax` for a bad escape, and `invalid-query` for a repeated parameter.
  package init(target: String) throws(QueryError) {
    try target.withBytes { bytes throws(QueryError) in
      let end = bytes.firstIndex(of: UInt8(ascii: "?")) ?? bytes.count
      for part in bytes.part(0..<end).split(separator: UInt8(ascii: "/")) {
        path.append(try Self.decoded(Bytes(rebasing: part), plus: UInt8(ascii: "+")))
      }
      if bytes.first != UInt8(ascii: "/"), path.first?.hasSuffix(":") == true {
        path = Array(path.dropFirst(2))
      }
      if end < bytes.count { try readParameters(bytes.part(end + 1..<bytes.count)) }
    }
  }

  /// Reads parameters alone, as in the body of a web form.
  package init(form: String) throws(QueryError) {
    try form.withBytes { bytes throws(QueryError) in try readParameters(bytes) }
  }

  private mutating func readParameters(_ query: Bytes) throws(QueryError) {
    var names = Set<String>()
    for pair in query.split(separator: UInt8(ascii: "&")) {
      let encodedName = pair.prefix { $0 != UInt8(ascii: "=") }
      let name = try Self.decoded(Bytes(rebasing: encodedName))
      guard names.insert(name).inserted else {
        throw QueryError(.invalidQuery, "the URL gives \(name.quoted) twice")
      }
      parameters.append((name, try Self.decoded(Bytes(rebasing: pair[encodedName.endIndex...].dropFirst()))))
    }
  }

  /// The target in `GET /path HTTP/1.1`, where the version may be missing.
  private static func target(inRequestLine line: ArraySlice<UInt8>) throws(QueryError) -> ArraySlice<UInt8>? {
    let method = String(decoding: line.prefix(8).prefix { $0 != UInt8(ascii: " ") }, as: UTF8.self)
    guard ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"].contains(method) else { return nil }
    guard method == "GET" || method == "HEAD" else {
      throw QueryError(
        .unsupported, "the line of a \(method) request holds no query",
        hint: "give a GET, or the body of a POST whose _method is GET")
    }
    let rest = line.dropFirst(method.utf8.count).drop { $0 == UInt8(ascii: " ") }
    guard let space = rest.lastIndex(of: UInt8(ascii: " ")), rest[space...].starts(with: " HTTP/".utf8) else {
      return rest
    }
    return rest[..<space]
  }

  /// The query string for the keys of a query document. Text stays text, and anything else is JSON.
  static func text(of parameters: Document) throws(QueryError) -> String {
    let text = parameters.map { "\($0.key)=\(encoded(($0.value.stringValue ?? $0.value.json).utf8))" }
      .joined(separator: "&")
    guard text.utf8.count <= Limits.maxBytes else { throw Limits.tooLarge("the URL") }
    return text
  }

  /// The text with a percent escape for every byte but letters, digits, `_` and `marks`.
  package static func encoded(_ text: some Sequence<UInt8>, keeping marks: String = "-.~") -> String {
    let digits = Array("0123456789ABCDEF".utf8)
    var bytes: [UInt8] = []
    for byte in text {
      if byte.isIdentifierPart || marks.utf8.contains(byte) {
        bytes.append(byte)
      } else {
        bytes += [UInt8(ascii: "%"), digits[Int(byte >> 4)], digits[Int(byte & 15)]]
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// `plus` is what a `+` stands for: a space in a query, and itself in a path.
  private static func decoded(_ encoded: Bytes, plus: UInt8 = UInt8(ascii: " ")) throws(QueryError) -> String
  {
    guard encoded.contains(where: { $0 == UInt8(ascii: "%") || $0 == UInt8(ascii: "+") }) else {
      return encoded.string
    }
    var bytes = ByteBuffer(capacity: encoded.count)
    var offset = 0
    while offset < encoded.count {
      let byte = encoded[offset]
      guard byte == UInt8(ascii: "%") else {
        bytes.append(byte == UInt8(ascii: "+") ? plus : byte)
        offset += 1
        continue
      }
      guard offset + 2 < encoded.count, let high = encoded[offset + 1].hexValue,
        let low = encoded[offset + 2].hexValue
      else {
        throw QueryError(
          .syntax, "a % in the URL is not followed by two hexadecimal digits",
          hint: "write %25 for a percent sign", source: encoded.string, span: offset..<offset + 1)
      }
      bytes.append(high << 4 | low)
      offset += 3
    }
    let text = String(validating: bytes.bytes, as: UTF8.self)
    _ = consume bytes
    guard let text else { throw QueryError(.syntax, "\(encoded.string.quoted) in the URL is not UTF-8") }
    return text
  }
}
