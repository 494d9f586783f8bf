import GeoQuery

/// An HTTP request as a spec writes it.
package struct SpecRequest: Sendable {
  var method = "GET"
  /// With its query string, as on the wire.
  var path: String
  var headers: [(name: String, value: String)] = []
  /// Text is sent as it is, and anything else as JSON.
  var body: Value?

  /// The form that specs and the batch protocol share.
  var document: Document {
    var document: Document = ["method": .string(method), "path": .string(path)]
    if !headers.isEmpty {
      document["headers"] = .document(Document(headers.map { ($0.name, .string($0.value)) }))
    }
    document["body"] = body
    return document
  }

  /// The path without its query string, and that without its question mark.
  var pathParts: (route: String, query: String?) {
    guard let mark = path.utf8.firstIndex(of: UInt8(ascii: "?")) else { return (path, nil) }
    return (String(path[..<mark]), String(decoding: path.utf8[mark...].dropFirst(), as: UTF8.self))
  }

  /// The parameters in the path, decoded. One that is malformed stays as it is written.
  var pathParameters: [(name: String, value: String)] {
    (pathParts.query ?? "").split(separator: "&").map { pair in
      let name = pair.prefix { $0 != "=" }
      return (try? QueryString(form: String(pair)))?.parameters.first
        ?? (String(name), String(pair[name.endIndex...].dropFirst()))
    }
  }

  func header(_ name: String) -> String? { headers.first { $0.name.lowercased() == name }?.value }

  /// - Throws: `invalid-query` for what HTTP cannot carry. The message holds no value, which may be a secret.
  func checkSyntax() throws(QueryError) {
    func isToken(_ text: String) -> Bool {
      !text.isEmpty && text.utf8.allSatisfy { $0.isAlphanumeric || "!#$%&'*+-.^_`|~".utf8.contains($0) }
    }
    guard isToken(method) else { throw QueryError(.invalidQuery, "\(method.quoted) is no HTTP method") }
    guard path.utf8.first == UInt8(ascii: "/") else {
      throw QueryError(
        .invalidQuery, "a request's path must start with /", hint: "leave out the scheme and the host")
    }
    for (name, value) in headers {
      guard isToken(name) else { throw QueryError(.invalidQuery, "\(name.quoted) is no name for a header") }
      guard value.utf8.allSatisfy({ $0 >= 0x20 || $0 == 0x09 }) else {
        throw QueryError(.invalidQuery, "the header \(name) holds a line break or another control character")
      }
    }
  }
}

/// The status and the body that came back for a request.
package struct SpecReply: Sendable {
  let status: Int
  /// The JSON, or the text if it is no JSON.
  var body: Value

  /// Parse's error code, or Kinvey's error name.
  var code: Value? {
    guard status >= 400, let error = body.documentValue else { return nil }
    if let number = error["code"]?.intValue { return Value(number) }
    let name = error["error"]?.stringValue
    return name?.wholeMatch(of: /[A-Z][A-Za-z]+/) != nil ? error["error"] : nil
  }
}

extension SpecReply {
  init(status: Int, bytes: [UInt8]) {
    let json = bytes.withUnsafeBufferPointer { try? Value(jsonBytes: $0, maxBytes: .max) }
    self.init(status: status, body: json ?? .string(String(decoding: bytes, as: UTF8.self)))
  }
}

extension Sequence<UInt8> {
  /// A path and query with escapes for what cannot stand in a URL. Those that it has stay.
  var urlSafe: String { QueryString.encoded(self, keeping: "-.~%/?&=+:@!$'()*,;[]") }
}

extension UInt8 {
  var isAlphanumeric: Bool { isDigit || isASCIILetter }
}
