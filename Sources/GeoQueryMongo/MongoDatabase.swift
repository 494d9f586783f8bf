import GeoQuery

/// The database that a MongoDB URI names. All of its collections share one pool of connections.
///
///     let database = try MongoDatabase(uri: "mongodb://localhost/app")
///     let found = try database.collection(named: "places").find(query)
public struct MongoDatabase: Sendable {
  private let server: MongoServer
  /// The database's name.
  public let name: String

  /// Names a database. The first query connects.
  ///
  /// - Parameters:
  ///   - uri: A connection string that names the database. Credentials, TLS and the pool's size go here too. No
  ///     error repeats it.
  ///   - timeout: The longest wait for any one answer. By default the URI's own options apply, or else 30
  ///     seconds.
  /// - Throws: `argument` for a bad URI, or `backend` without the `MongoDB` trait or without libmongoc.
  public init(uri: String, timeout: Duration? = nil) throws(QueryError) {
    server = try MongoServer(uri: uri, timeout: timeout)
    guard let name = server.defaultDatabase else {
      throw QueryError(.argument, "the MongoDB URI names no database", hint: "write mongodb://HOST/DATABASE")
    }
    self.name = name
  }

  /// Returns a collection or a view. One that does not exist is empty.
  ///
  /// - Throws: `argument` for a name that is empty or holds a NUL.
  public func collection(named name: String) throws(QueryError) -> MongoCollection {
    guard !name.isEmpty, !name.utf8.contains(0) else {
      throw QueryError(.argument, "\(name.quoted) cannot be the name of a collection")
    }
    return MongoCollection(server: server, database: self.name, name: name)
  }

  /// Asks the server for the collections and views that the user may read, and returns their names, sorted.
  public func collectionNames() throws(QueryError) -> [String] {
    do {
      return try server.listCollections([:], in: name, budget: nil).compactMap { $0["name"]?.stringValue }
        .filter { !$0.hasPrefix("system.") }.sorted()
    } catch {
      throw QueryError(wrapping: error)
    }
  }
}

extension MongoServer {
  /// The name and the type of each collection that matches. This form needs no right but that to read them.
  func listCollections(_ filter: Document, in database: String, budget: Budget?) throws -> [Document] {
    let command: Document = [
      "listCollections": 1, "filter": .document(filter), "nameOnly": true, "authorizedCollections": true,
    ]
    var found: [Document] = []
    try forEach(.verbatim(command), in: database, budget: budget) { found.append($0) }
    return found
  }
}
