import GeoQuery

/// What a read asks for.
enum ParseRoute {
  case find(className: String)
  case get(className: String, id: String)
  case distinct(className: String)
  case currentUser
  case currentSession

  /// Reads the path after the mount.
  init?(_ path: ArraySlice<String>) {
    var rest = path
    guard let head = rest.popFirst(),
      let className = head == "classes" || head == "aggregate"
        ? rest.popFirst() : RESTResource.systemClass(atRoute: head),
      rest.count <= (head == "aggregate" ? 0 : 1)
    else { return nil }
    switch (head, rest.first) {
    case ("aggregate", _): self = .distinct(className: className)
    case ("users", "me"): self = .currentUser
    case ("sessions", "me"): self = .currentSession
    case (_, let id?): self = .get(className: className, id: id)
    case (_, nil): self = .find(className: className)
    }
  }
}

/// The parameters of a request, from its body and its address.
struct ParseArguments {
  private var fields: [(name: String, value: Value)] = []

  /// Where both give a parameter, the address wins. The body's `dropped` keys are no parameters.
  init(address: QueryString, body: Document, dropping dropped: Set<String>) {
    if !body.isEmpty {
      let passedOver = dropped.union(address.parameters.map(\.name))
      for (name, value) in body where !passedOver.contains(name) { fields.append((name, value)) }
    }
    for (name, text) in address.parameters { fields.append((name, ParseParameters.value(inAddress: text))) }
  }

  func forFind() throws -> ParseParameters {
    guard !fields.contains(where: { $0.name == "explain" && ParseParameters.isOn($0.value) }) else {
      throw ParseFailure(
        .operationForbidden, "'explain' is not offered, since a plan tells of hidden objects")
    }
    return try Self.read(fields.filter { $0.name != "explain" })
  }

  func forGet(id: String) throws -> ParseParameters {
    let known = ["keys", "excludeKeys", "include"] + ParseParameters.readPreferenceNames
    if let stray = fields.first(where: { !known.contains($0.name) }) {
      throw ParseFailure(.invalidQuery, "a get by id takes no parameter \(stray.name.quoted)")
    }
    var parameters = try Self.read(fields)
    parameters.where = ["objectId": .string(id)]
    return parameters
  }

  func forDistinct() throws -> (key: String, parameters: ParseParameters) {
    let known = ["distinct", "where", "hint", "comment", "readPreference"]
    guard let key = fields.last(where: { $0.name == "distinct" })?.value.stringValue,
      fields.allSatisfy({ known.contains($0.name) })
    else {
      throw ParseFailure(.commandUnavailable, "of /aggregate, only 'distinct' with 'where' is offered")
    }
    return (key, try Self.read(fields.filter { $0.name != "distinct" }))
  }

  private static func read(_ fields: [(name: String, value: Value)]) throws -> ParseParameters {
    try ParseFailure.readingParameters {
      var parameters = ParseParameters()
      for (name, value) in fields { try parameters.set(name, to: value) }
      return parameters
    }
  }
}
