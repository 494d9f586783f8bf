import GeoQuery

extension Gateway.Request {
  /// The value of the first header called `name`, unless it is empty.
  func header(_ name: String) -> String? {
    headers.first { $0.name.equalsIgnoringASCIICase(name) }.flatMap { $0.value.isEmpty ? nil : $0.value }
  }

  /// What follows `scheme` in the header `Authorization`.
  func authorization(by scheme: String) -> String? {
    guard let words = header("Authorization")?.split(separator: " "), words.count == 2,
      scheme.equalsIgnoringASCIICase(String(words[0]))
    else { return nil }
    return String(words[1])
  }

  /// The two parts of Basic authentication.
  var basicCredentials: (name: String, secret: String)? {
    guard let bytes = authorization(by: "Basic").flatMap(Base64.decode),
      let colon = bytes.firstIndex(of: UInt8(ascii: ":"))
    else { return nil }
    return (
      String(decoding: bytes[..<colon], as: UTF8.self), String(decoding: bytes[(colon + 1)...], as: UTF8.self)
    )
  }

  /// The fields of the body: a web form's as text, and otherwise those of a JSON object, whatever the content type.
  func bodyFields() throws(QueryError) -> Document {
    guard !body.isEmpty else { return Document() }
    guard let text = String(validating: body, as: UTF8.self) else {
      throw QueryError(.syntax, "the body is not UTF-8")
    }
    guard header("Content-Type")?.lowercased().hasPrefix("application/x-www-form-urlencoded") == true else {
      return try Document(json: text)
    }
    return Document(try QueryString(form: text).parameters.map { ($0.name, .string($0.value)) })
  }

  /// Whether a Parse or Kinvey server would only read. A request that cannot be understood is no read.
  package var isRead: Bool {
    guard let route = try? QueryString(target: String(path.prefix { $0 != "?" })).path,
      let fields = try? bodyFields()
    else { return false }
    return isRead(route: route[...], body: fields)
  }

  /// Whether the method allows a read at all: a POST may stand for a GET.
  var mayBeRead: Bool { method == "GET" || method == "POST" || method == "HEAD" || method == "OPTIONS" }

  func isRead(route: ArraySlice<String>, body: Document) -> Bool {
    let overridesAreGET = body.filter { $0.key == "_method" }.map { $0.value == "GET" }
    guard mayBeRead, method != "POST" || !overridesAreGET.isEmpty, !overridesAreGET.contains(false),
      header("X-HTTP-Method-Override") ?? "GET" == "GET", !route.contains("..")
    else { return false }
    for part in route {
      if part == "classes" || part == "aggregate" || part == "appdata" { return true }
      if Self.actionRoutes.contains(part.lowercased()) { return false }
    }
    return true
  }

  /// The routes where even a GET logs in, sends mail, follows a mailed link or runs code.
  private static let actionRoutes: Set = [
    "login", "loginas", "logout", "verifypassword", "apps", "functions", "jobs", "batch", "graphql", "rpc",
  ]
}

extension String {
  func equalsIgnoringASCIICase(_ other: String) -> Bool {
    func lower(_ byte: UInt8) -> UInt8 { byte &- 65 < 26 ? byte | 0x20 : byte }
    return utf8.count == other.utf8.count && utf8.elementsEqual(other.utf8) { lower($0) == lower($1) }
  }
}
