import GeoQuery

/// What a read asks for.
enum ParseRoute {
  case find(className: String)
  case get(className: String, id: String)
  case aggregate(className: String)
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
    case ("aggregate", _): self = .aggregate(className: className)
    case ("users", "me"): self = .currentUser
    case ("sessions", "me"): self = .currentSession
    case (_, let id?): self = .get(className: className, id: id)
    case (_, nil): self = .find(className: className)
    }
  }
}
