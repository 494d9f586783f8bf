/// What the engine asks of a collection. Any other ``QueryBackend`` is wrapped in a ``PlainBackend``.
///
/// Each call returns the warnings of the data, if ``Search/raisesWarnings``.
package protocol SearchBackend: BindableData {
  /// Calls `body` with each result of ``Search/query`` in order, after ``Search/shaped(_:)``.
  func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning]

  /// Calls `body` with each result's `_id`, else its `id`, else its row's number from 1.
  func forEachID(of search: Search, _ body: (PackedValue) -> Void) throws(QueryError) -> [QueryWarning]

  func count(_ search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning])

  /// The results of `lookUp`, if they are at hand and raise no warning. Otherwise it is searched for.
  func matches(for lookUp: LookUp) -> [Match]?

  /// The field that holds the locations, for a request that names none. Nothing that `policy` hides decides it.
  func locationField(under policy: Policy?) throws(QueryError) -> FieldPath?
}

/// One that a ``QueryDatabase`` can hold.
package protocol SharedSearchBackend: SearchBackend, Sendable {}

extension SearchBackend {
  package func matches(for lookUp: LookUp) -> [Match]? { nil }

  package func forEachID(of search: Search, _ body: (PackedValue) -> Void) throws(QueryError)
    -> [QueryWarning]
  {
    let hidesIDField = search.query.hidesIDField
    return try QueryError.wrapping {
      try forEachMatch(of: search) { match in
        match.document.id(atPosition: match.position, hidesIDField: hidesIDField).withPacked(body)
      }
    }
  }
}

/// A collection that knows only ``QueryBackend``. It raises no warnings, and its distances are measured here.
package struct PlainBackend: SharedSearchBackend {
  private let backend: any QueryBackend & Sendable

  package init(_ backend: any QueryBackend & Sendable) { self.backend = backend }

  package var namesLocation: Bool { false }

  package func locationField(under policy: Policy?) -> FieldPath? { nil }

  package func forEachMatch(of search: Search, _ body: (Match) throws -> Void) throws -> [QueryWarning] {
    try search.forEachMatch(from: backend, body)
    return []
  }

  package func count(_ search: Search) throws(QueryError) -> (count: Int, warnings: [QueryWarning]) {
    (try search.count(from: backend), [])
  }
}
