/// A query that its copies share until one changes.
///
/// A request is handed on a dozen times on its way to a backend, and a query has ten references to count each time.
@propertyWrapper
package struct SharedQuery: Hashable, Sendable {
  /// It changes only while nothing else refers to it.
  private final class Storage: @unchecked Sendable {
    @exclusivity(unchecked) var query: Query

    init(_ query: Query) { self.query = query }
  }

  private var storage: Storage

  package init(wrappedValue: Query) { storage = Storage(wrappedValue) }

  package var wrappedValue: Query {
    @inline(__always) _read { yield storage.query }
    _modify {
      if !isKnownUniquelyReferenced(&storage) { storage = Storage(storage.query) }
      yield &storage.query
    }
  }

  package static func == (a: SharedQuery, b: SharedQuery) -> Bool { a.wrappedValue == b.wrappedValue }

  package func hash(into hasher: inout Hasher) { hasher.combine(wrappedValue) }
}
