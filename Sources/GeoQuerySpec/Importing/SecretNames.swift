import GeoQuery

/// Gives each key and token of the imported requests a variable, and takes it out of their text.
struct SecretNames {
  static let applicationID = "PARSE_SERVER_APPLICATION_ID"
  static let kinveyAuthorization = "KINVEY_AUTHORIZATION"

  /// By the end of a header's or a parameter's bare name.
  private static let knownNames = [
    ("applicationid", applicationID), ("masterkey", "PARSE_SERVER_MASTER_KEY"),
    ("restapikey", "PARSE_SERVER_REST_API_KEY"), ("javascriptkey", "PARSE_SERVER_JAVASCRIPT_KEY"),
    ("clientkey", "PARSE_SERVER_CLIENT_KEY"), ("sessiontoken", "PARSE_SESSION_TOKEN"),
  ]

  /// Each variable, with the place where its value first occurs, in that order.
  private(set) var origins: [(name: String, place: String)] = []
  private var names: [String: String] = [:]
  private var counts: [String: Int] = [:]
  private var variables = Variables()

  /// Whether a header's or a parameter's value must not appear in a spec.
  static func isSecret(_ name: String) -> Bool {
    name.namesSecret || ["applicationid", "xparseapplicationid"].contains(name.bareName)
  }

  /// Records the secrets of the request at `place` in its file.
  mutating func learn(from request: SpecRequest, at place: String) {
    var found: [(key: String, secret: String)] = []
    for (name, value) in request.headers where Self.isSecret(name) {
      found.append((name, Self.credentials(in: value, of: name)))
    }
    // `key` is a field's name inside a filter, but beside one it is an API key.
    found += request.pathParameters.filter { Self.isSecret($0.name) || $0.name == "key" }.map { ($0, $1) }
    let texts =
      request.pathParameters.map(\.value) + [request.body?.documentValue?["where"]?.stringValue ?? ""]
    found += texts.flatMap(Self.secrets(inBrokenJSON:))
    for (name, value) in RequestOutline(request).parameters + Array(request.body?.documentValue ?? [:]) {
      if Self.isSecret(name), let text = value.stringValue { found.append((name, text)) }
      _ = value.mappingSecrets(key: name) { key, secret in
        found.append((key, secret))
        return secret
      }
    }
    for (key, secret) in found where !secret.isEmpty && names[secret] == nil {
      let stem = Self.stem(for: key)
      counts[stem, default: 0] += 1
      let name = counts[stem] == 1 ? stem : "\(stem)_\(counts[stem] ?? 0)"
      names[secret] = name
      variables.set(name, to: secret)
      origins.append((name, "\(key.abbreviated) in \(place)"))
    }
  }

  /// Returns `${name}`, for a value that the traffic does not hold.
  mutating func reference(to name: String, describedAs description: String) -> String {
    if !origins.contains(where: { $0.name == name }) { origins.append((name, description)) }
    return "${\(name)}"
  }

  /// The request with `${NAME}` wherever a secret was.
  func concealing(_ request: SpecRequest) -> SpecRequest {
    let (route, query) = request.pathParts
    let parameters = zip((query ?? "").split(separator: "&"), request.pathParameters).map {
      written, parameter in
      concealing(parameter.value).map { "\(written.prefix { $0 != "=" })=\($0)" }
        ?? variables.concealing(String(written), shortValuesToo: false)
    }
    return SpecRequest(
      method: request.method,
      path: variables.concealing(route, shortValuesToo: false)
        + (query == nil ? "" : "?" + parameters.joined(separator: "&")),
      headers: request.headers.map { ($0.name, variables.concealing(.string($0.value)).stringValue ?? "") },
      body: request.body.map(concealing(body:)))
  }

  func concealing(name: String) -> String { variables.concealing(name, shortValuesToo: false) }

  /// Android sends `where` as a string of JSON, in which a secret may be spelt with escapes.
  private func concealing(body: Value) -> Value {
    guard var fields = variables.concealing(body).documentValue else { return variables.concealing(body) }
    if let text = body.documentValue?["where"]?.stringValue, let concealed = concealing(json: text) {
      fields["where"] = .string(concealed)
    }
    return .document(fields)
  }

  /// A parameter's value, encoded for a path around its variables. `nil` if it holds no secret.
  private func concealing(_ value: String) -> String? {
    let plain = variables.concealing(.string(value)).stringValue ?? ""
    let concealed = concealing(json: value) ?? plain
    guard concealed != value else { return nil }
    return QueryString.encoded(concealed.utf8, keeping: "-.~$").replacing(/\$%7B(\w+)%7D/) { "${\($0.1)}" }
  }

  /// `nil` unless the text is JSON that holds a secret.
  private func concealing(json text: String) -> String? {
    guard let value = try? Value(json: text), case let concealed = variables.concealing(value),
      concealed != value
    else { return nil }
    return concealed.json
  }

  /// A log may truncate a URL, so a secret can be in JSON that does not parse.
  private static func secrets(inBrokenJSON text: String) -> [(key: String, secret: String)] {
    let pieces = text.split(separator: "\"", omittingEmptySubsequences: false).map(String.init)
    guard pieces.count > 3, (try? Value(json: text)) == nil else { return [] }
    var found: [(key: String, secret: String)] = []
    for index in stride(from: 1, to: pieces.count - 2, by: 2) where isSecret(pieces[index]) {
      guard pieces[index + 1].contains(":") else { continue }
      // It may stand under an operator, as in `{"$in": ["…"]}`.
      let operand = stride(from: index + 2, to: pieces.count, by: 2).first { !pieces[$0].hasPrefix("$") }
      if let operand { found.append((pieces[index], pieces[operand])) }
    }
    return found
  }

  /// The scheme of `Authorization` is no secret, and tells the reader what to supply.
  private static func credentials(in value: String, of header: String) -> String {
    let words = value.split(separator: " ")
    return header.bareName.hasSuffix("authorization") && words.count == 2 ? String(words[1]) : value
  }

  private static func stem(for key: String) -> String {
    if let known = knownNames.first(where: { key.bareName.hasSuffix($0.0) }) { return known.1 }
    let words = key.uppercased().utf8.split { !$0.isAlphanumeric }.map { String(decoding: $0, as: UTF8.self) }
    return (["APP"] + words.drop { $0 == "X" }).joined(separator: "_")
  }
}
