import GeoQuery

/// Gives each key, token and telling header of the imported requests a variable, and takes it out of their text.
struct SecretNames {
  static let applicationID = "PARSE_SERVER_APPLICATION_ID"
  static let kinveyAuthorization = "KINVEY_AUTHORIZATION"
  private static let sessionToken = "PARSE_SESSION_TOKEN"

  /// By the bare name of a header without `X-Parse-`, or of a key of the body.
  private static let credentialNames = [
    "applicationid": applicationID, "masterkey": "PARSE_SERVER_MASTER_KEY",
    "restapikey": "PARSE_SERVER_REST_API_KEY",
    "javascriptkey": "PARSE_SERVER_JAVASCRIPT_KEY", "clientkey": "PARSE_SERVER_CLIENT_KEY",
    "sessiontoken": sessionToken,
  ]

  private typealias Found = (key: String, secret: String)

  /// Each variable, with the place where its value first occurs, in that order.
  private(set) var origins: [(name: String, place: String)] = []
  private let environment: [String: String]
  private var names: [String: String] = [:]
  /// The variables of the headers that are no secrets, by their names and values.
  private var headerNames: [[String]: String] = [:]
  private var taken = Set<String>()
  private var counts: [String: Int] = [:]
  private var variables = Variables()
  /// The variables that some request logs in with. Any other is concealed only where it was found.
  private var credentials = Set<String>()

  /// No variable is given a name that means something else in `environment`.
  init(environment: [String: String]) { self.environment = environment }

  /// Whether a header's or a parameter's value must not appear in a spec.
  static func isSecret(_ name: String) -> Bool {
    name.namesSecret || ["applicationid", "xparseapplicationid"].contains(name.bareName)
  }

  /// Records the secrets of the request at `place` in its file, and returns their variables.
  mutating func learn(from request: SpecRequest, at place: String) -> Set<String> {
    var given: [Found] = []
    for (name, value) in request.headers where HeaderRole(name) == .variable && !value.isEmpty {
      if Self.isSecret(name) {
        given.append((name, Self.credentials(in: value, of: name)))
      } else if headerNames[[name.lowercased(), value]] == nil {
        headerNames[[name.lowercased(), value]] = newName(Self.stem(for: name), for: (name, value), at: place)
      }
    }
    for (name, value) in request.fields ?? [:] where name.hasPrefix("_") && Self.isSecret(name) {
      if let text = value.stringValue { given.append((name, text)) }
    }
    var own = Set<String>()
    for (index, found) in (given + ([request] + (request.batch ?? [])).flatMap(Self.secrets(in:)))
      .enumerated()
    where !found.secret.isEmpty {
      // Only a credential in its own place gets its usual name, so no filter can call up the master key.
      let bareName = String(found.key.bareName.trimmingPrefix("xparse"))
      let usual = index < given.count || bareName == "sessiontoken" ? Self.credentialNames[bareName] : nil
      let name = names[found.secret] ?? newName(usual ?? Self.stem(for: found.key), for: found, at: place)
      if names.updateValue(name, forKey: found.secret) == nil { variables.set(name, to: found.secret) }
      if index < given.count { credentials.insert(name) }
      own.insert(name)
    }
    return own
  }

  /// Returns `${name}`, for a value that the traffic does not hold.
  mutating func reference(to name: String, describedAs description: String) -> String {
    if taken.insert(name).inserted { origins.append((name, description)) }
    return "${\(name)}"
  }

  /// The request and its name, with `${NAME}` wherever a secret was. `own` is what ``learn(from:at:)`` returned.
  func concealing(_ request: SpecRequest, named name: String, own: Set<String>) -> (
    request: SpecRequest, name: String
  ) {
    func isSecret(_ name: String, isLong: Bool) -> Bool {
      own.contains(name) || isLong && credentials.contains(name)
    }
    func isLongSecret(_ name: String, isLong: Bool) -> Bool { isLong && isSecret(name, isLong: true) }
    /// JSON may spell a secret with needless escapes. `nil` if the text holds none.
    func concealed(_ text: String, spelling: (String) -> String) -> String? {
      let plain = text.first == "{" ? (try? Value(json: text))?.json ?? text : text
      let concealed = variables.concealing(plain, where: isSecret, spelling: spelling)
      return concealed == spelling(plain) ? nil : concealed
    }
    let (route, query) = request.pathParts
    let parameters = zip((query ?? "").split(separator: "&"), request.pathParameters).map {
      written, parameter in
      concealed(parameter.value) { QueryString.encoded($0.utf8) }.map {
        "\(written.prefix { $0 != "=" })=\($0)"
      }
        ?? variables.concealing(String(written), where: isLongSecret)
    }
    let headers = request.headers.map { name, value in
      (
        name,
        headerNames[[name.lowercased(), value]].map { "${\($0)}" }
          ?? variables.concealing(value, where: isSecret)
      )
    }
    let body = request.body?.mappingText { text, place in
      place == .key
        ? variables.concealing(text, where: isLongSecret)
        : concealed(text, spelling: Variables.escaping) ?? Variables.escaping(text)
    }
    let path =
      variables.concealing(route, where: isLongSecret)
      + (query == nil ? "" : "?" + parameters.joined(separator: "&"))
    return (
      SpecRequest(method: request.method, path: path, headers: headers, body: body),
      variables.concealing(name, where: isLongSecret, spelling: \.self)
    )
  }

  private mutating func newName(_ stem: String, for found: Found, at place: String) -> String {
    while true {
      counts[stem, default: 0] += 1
      let name = counts[stem] == 1 ? stem : "\(stem)_\(counts[stem] ?? 0)"
      let isFree = !stem.hasPrefix("APP") || environment[name] ?? found.secret == found.secret
      guard isFree, taken.insert(name).inserted else { continue }
      origins.append((name, "\(found.key.abbreviated) in \(place)"))
      return name
    }
  }

  /// Those in the address and the body.
  private static func secrets(in request: SpecRequest) -> [Found] {
    var found: [Found] = []
    func search(_ value: Value, at place: TextPlace) {
      _ = value.mappingText(at: place) { text, place in
        if case .secret(let name) = place, text.first != "{" { found.append((name, text)) }
        found += text.sessionTokens.map { ("sessionToken", $0) }
        guard text.first == "{" || text.first == "[" else { return text }
        if let inner = try? Value(json: text) {
          search(inner, at: place)
        } else {
          found += secrets(inBrokenJSON: text)
        }
        return text
      }
    }
    for (name, text) in request.pathParameters {
      // `key` is a field's name inside a filter, but beside one it is an API key.
      search(.string(text), at: isSecret(name) || name == "key" ? .secret(name: name) : .value)
    }
    search([.string(request.pathParts.route), request.body ?? .null], at: .value)
    return found
  }

  /// A log may truncate a URL, so a secret can be in JSON that does not parse.
  private static func secrets(inBrokenJSON text: String) -> [Found] {
    let pieces = text.split(separator: "\"", omittingEmptySubsequences: false).map(String.init)
    guard pieces.count > 3 else { return [] }
    var found: [Found] = []
    for index in stride(from: 1, to: pieces.count - 2, by: 2) where isSecret(pieces[index]) {
      guard pieces[index + 1].contains(":") else { continue }
      // It may stand under further keys, as in `{"$in": ["…"]}`.
      let operand = stride(from: index + 2, to: pieces.count, by: 2).first {
        $0 + 1 == pieces.count || !pieces[$0 + 1].hasPrefix(":")
      }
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
    let words = key.uppercased().utf8.prefix(40).split { !$0.isAlphanumeric }.map {
      String(decoding: $0, as: UTF8.self)
    }
    return (["APP"] + words.drop { $0 == "X" }).joined(separator: "_")
  }
}
