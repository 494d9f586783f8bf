import GeoQuery

/// A path of Parse's or Kinvey's REST API that can be read, whatever its mount.
struct ReadRoute: Hashable {
  enum Action: Hashable {
    case find, count, distinct, currentUser
    case get(id: String)
    case batch
    /// A read of something other than objects, such as `config`.
    case describe
  }

  let dialect: Dialect
  let collection: String
  let action: Action
  /// The path before the route, such as `/parse`.
  let mount: String
  /// Whether it is `/users` or the like, which any other web site may have too.
  private(set) var isSystemClass = false

  private static let systemClasses = [
    "users": "_User", "roles": "_Role", "sessions": "_Session", "installations": "_Installation",
  ]

  private static let descriptions = ["config", "schemas", "health", "serverInfo", "push_audiences"]
  /// Under these, the next part is a name of the app's own.
  private static let namedRoutes = ["files", "functions", "jobs", "events"]

  init?(_ path: String) {
    guard let parts = try? QueryString(target: path).path,
      !parts.contains(where: { $0 == ".." || $0.utf8.contains(UInt8(ascii: "/")) })
    else { return nil }
    // The first word that a route starts with decides: `/appdata/APP/users` is Kinvey's.
    let words =
      ["classes", "aggregate", "batch", "appdata", "user", "blob"] + Self.systemClasses.keys
      + Self.descriptions
    guard let start = parts.firstIndex(where: words.contains),
      !parts[..<start].contains(where: Self.namedRoutes.contains)
    else { return nil }
    mount = parts[..<start].map { "/" + $0 }.joined()
    let rest = Array(parts[(start + 1)...])
    switch (parts[start], rest.count) {
    case ("classes", 1...2), ("aggregate", 1):
      guard rest[0].utf8.allSatisfy({ $0.isAlphanumeric || $0 == UInt8(ascii: "_") }) else { return nil }
      (dialect, collection) = (.parse, rest[0])
      action = parts[start] == "aggregate" ? .distinct : rest.count == 1 ? .find : .get(id: rest[1])
    case ("appdata", 2...3):
      (dialect, collection) = (.kinvey, rest[1])
      action = rest.count == 2 ? .find : rest[2] == "_count" ? .count : .get(id: rest[2])
    case ("user", 2) where rest[1] == "_me": (dialect, collection, action) = (.kinvey, "user", .currentUser)
    case ("appdata", 1), ("user", 1...2), ("blob", 1...2):
      // Kinvey's app keys start so, which tells these from the pages of other sites.
      guard rest[0].hasPrefix("kid"), rest.last?.hasPrefix("_") == false else { return nil }
      (dialect, collection) = (.kinvey, parts[start])
      action = parts[start] == "appdata" ? .describe : rest.count == 1 ? .find : .get(id: rest[1])
    case ("batch", 0): (dialect, collection, action, isSystemClass) = (.parse, "", .batch, true)
    case (let word, 0...1) where Self.descriptions.contains(word):
      (dialect, collection, action, isSystemClass) = (
        .parse, ([word] + rest).joined(separator: " "), .describe, true
      )
    case (let word, 0...1):
      guard let name = Self.systemClasses[word], rest.first?.contains(".") != true else { return nil }
      (dialect, collection, isSystemClass) = (.parse, name, true)
      action = rest.first.map { $0 == "me" ? .currentUser : .get(id: $0) } ?? .find
    default: return nil
    }
  }
}
