import GeoQuery
import Synchronization

/// Remembers that a backend refused a query, which the gateway's reply does not show.
final class WatchedBackend: QueryBackend, Sendable {
  private let backend: any QueryBackend & Sendable
  private let refusal = Mutex<QueryError?>(nil)

  init(_ backend: any QueryBackend & Sendable) { self.backend = backend }

  /// Returns what `work` does, unless one of the backends said `unsupported` meanwhile.
  static func failingOnRefusal<Output>(by backends: [WatchedBackend], _ work: () throws(QueryError) -> Output)
    throws(QueryError) -> Output
  {
    for backend in backends { backend.refusal.withLock { $0 = nil } }
    let output = try work()
    if let refusal = backends.compactMap({ $0.refusal.withLock { $0 } }).first { throw refusal }
    return output
  }

  func forEach(matching query: Query, _ body: (Document) throws -> Void) throws {
    do {
      try backend.forEach(matching: query, body)
    } catch let error as QueryError {
      throw noting(error)
    }
  }

  func count(_ query: Query) throws(QueryError) -> Int {
    do { return try backend.count(query) } catch { throw noting(error) }
  }

  private func noting(_ error: QueryError) -> QueryError {
    if error.code == .unsupported { refusal.withLock { $0 = error } }
    return error
  }
}
