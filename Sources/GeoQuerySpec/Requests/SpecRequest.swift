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

  /// The body as an object, also where it is JSON in a text.
  var fields: Document? { body?.documentValue ?? body?.stringValue.flatMap { try? Document(json: $0) } }

  /// The same request with these parameters set, or for `nil` removed.
  func setting(_ parameters: [String: Value?]) -> SpecRequest {
    var (request, fields) = (self, fields)
    let written = zip((pathParts.query ?? "").split(separator: "&"), pathParameters)
    var pairs = written.filter { parameters[$1.name] == nil }.map { String($0.0) }
    for (name, value) in parameters.sorted(by: { $0.key < $1.key }) {
      fields?[name] = value
      guard fields == nil, let value else { continue }
      pairs.append("\(name)=\(QueryString.encoded((value.stringValue ?? value.json).utf8))")
    }
    request.path = pathParts.route + (pairs.isEmpty ? "" : "?" + pairs.joined(separator: "&"))
    request.body = fields.map(Value.document) ?? body
    return request
  }

  /// The reads of Parse's `/batch`, each as a request of its own. `nil` unless this is a batch of nothing else.
  var batch: [SpecRequest]? {
    guard method == "POST", pathParts.route.hasSuffix("/batch"), let route = ReadRoute(pathParts.route),
      route.action == .batch, let fields, fields.count(where: { $0.key == "requests" }) == 1,
      fields["_method"] ?? "POST" == "POST", let items = fields["requests"]?.arrayValue, !items.isEmpty
    else { return nil }
    let credentials = fields.filter { $0.key.hasPrefix("_") && $0.key != "_method" }.map {
      ($0.key, $0.value)
    }
    let reads = items.compactMap(\.documentValue).compactMap { item -> SpecRequest? in
      guard item.filter({ $0.key == "method" }).map(\.value) == ["GET"],
        item.count(where: { $0.key == "path" }) == 1,
        let path = item["path"]?.stringValue, path.hasPrefix(route.mount + "/")
      else { return nil }
      let parameters = (item["body"]?.documentValue ?? [:]).map { ($0.key, $0.value) }
      let body = Document([("_method", "GET")] + parameters + credentials)
      return SpecRequest(method: "POST", path: path.utf8.urlSafe, headers: headers, body: .document(body))
    }
    return reads.count == items.count && reads.allSatisfy(\.isRead) ? reads : nil
  }

  /// The value of a Parse credential, such as `masterkey`, from its header or from the body.
  func credential(_ bareName: String) -> String? {
    headers.first { $0.name.bareName == "xparse" + bareName }?.value
      ?? fields?.first { $0.key.hasPrefix("_") && $0.key.bareName == bareName }?.value.stringValue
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

extension Sequence<UInt8> {
  /// A path and query with escapes for what cannot stand in a URL. Those that it has stay.
  var urlSafe: String { QueryString.encoded(self, keeping: "-.~%/?&=+:@!$'()*,;[]") }
}

extension UInt8 {
  var isAlphanumeric: Bool { isDigit || isASCIILetter }
}
