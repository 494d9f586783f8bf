/// Named collections, each on any backend: in memory, in a file, on MongoDB, or your own.
///
///     let database = QueryDatabase(["cafes": LocalCollection(cafes), "cities": try DataFile(path: path)])
public struct QueryDatabase: Sendable {
  /// One collection.
  public typealias Collection = any QueryBackend & Sendable

  private var entries: [String: Collection] = [:]
  private var unnamed: Collection?
  private var listNames: (@Sendable () throws(QueryError) -> [String])?
  private var open: (@Sendable (String) throws(QueryError) -> Collection?)?

  /// Creates a database of these collections.
  public init(_ collections: [String: Collection] = [:]) { entries = collections }

  /// Creates a database of one collection, which a request need not name.
  public init(_ collection: some QueryBackend & Sendable) { unnamed = collection }

  /// Creates a database whose collections are opened as requests name them, such as a server's.
  ///
  /// - Parameters:
  ///   - names: Lists the collections that there are.
  ///   - collection: Returns the collection of a name, or `nil` if there can be none.
  public init(
    names: @escaping @Sendable () throws(QueryError) -> [String],
    collection: @escaping @Sendable (String) throws(QueryError) -> Collection?
  ) {
    (listNames, open) = (names, collection)
  }

  /// Returns the names of the collections, sorted.
  public func collectionNames() throws(QueryError) -> [String] {
    Set(try listNames?() ?? []).union(entries.keys).sorted()
  }

  /// Returns the collection of that name, if there is one. `nil` names the collection that has no name.
  public func collection(named name: String?) throws(QueryError) -> Collection? {
    guard let name else { return unnamed }
    return if let entry = entries[name] { entry } else { try open?(name) }
  }

  /// Adds a collection, in place of any that has its name. With `nil`, it is the one that has no name.
  public mutating func setCollection(_ collection: some QueryBackend & Sendable, named name: String?) {
    if let name { entries[name] = collection } else { unnamed = collection }
  }

  /// The collections that it holds by name, as opposed to those that it opens on request.
  package var heldCollections: [String: Collection] { entries }

  package var opensCollections: Bool { open != nil }

  /// The named collection that a request means when it names none.
  var onlyName: String? { unnamed == nil && entries.count == 1 && open == nil ? entries.first?.key : nil }

  /// The collection that a request means. With no name it is the unnamed one, or else the only one.
  func backend(named name: String?) throws(QueryError) -> Collection {
    guard let name else {
      if let entry = unnamed ?? onlyName.flatMap({ entries[$0] }) {
        return entry
      }
      throw QueryError(.invalidQuery, "the request names no collection", hint: hint(for: ""))
    }
    if let collection = try collection(named: name) { return collection }
    throw QueryError(.invalidQuery, "there is no collection \(name.quoted)", hint: hint(for: name))
  }

  private func hint(for name: String) -> String? {
    guard let names = try? collectionNames(), !names.isEmpty else { return nil }
    return name.didYouMean(among: names) ?? "the collections are " + names.joined(separator: ", ").abbreviated
  }
}
