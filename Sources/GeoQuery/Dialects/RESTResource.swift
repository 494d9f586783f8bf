/// What the path of a Parse or Kinvey URL names: a collection, and perhaps one object of it.
package struct RESTResource: Sendable {
  package let dialect: Dialect
  package let collection: String
  /// What follows the collection: nothing for a query, or an id, or a word such as `me` or `_count`.
  package let rest: ArraySlice<String>

  /// Parse's routes for its system classes.
  package static func systemClass(atRoute route: String) -> String? {
    switch route {
    case "users": "_User"
    case "roles": "_Role"
    case "sessions": "_Session"
    case "installations": "_Installation"
    default: nil
    }
  }

  /// Finds the resource in a path that may start with any mount.
  init?(path: [String]) {
    if let place = path.firstIndex(where: { $0 == "classes" || $0 == "appdata" }) {
      dialect = path[place] == "classes" ? .parse : .kinvey
      // Kinvey has the app's key before the collection.
      let names = path.dropFirst(place + (dialect == .parse ? 1 : 2))
      (collection, rest) = (names.first ?? "", names.dropFirst())
    } else if let place = path.indices.suffix(2).last(where: { Self.systemClass(atRoute: path[$0]) != nil }) {
      dialect = .parse
      (collection, rest) = (Self.systemClass(atRoute: path[place]) ?? "", path.dropFirst(place + 1))
    } else {
      return nil
    }
  }

  /// The id of the one object that is asked for, if any.
  ///
  /// - Throws: `unsupported` for a path that is no query of a collection.
  func objectID() throws(QueryError) -> String? {
    guard let id = rest.first else { return nil }
    let isRoute =
      dialect == .kinvey
      ? id.hasPrefix("_") : id == "me" && (collection == "_User" || collection == "_Session")
    guard !isRoute, rest.count == 1 else {
      throw QueryError(
        .unsupported, "the path goes on to \((rest.last ?? id).quoted), so this is no query of a collection",
        hint: "give the query string alone")
    }
    return id
  }
}
