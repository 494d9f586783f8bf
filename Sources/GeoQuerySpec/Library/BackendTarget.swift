import GeoQuery
import Synchronization

/// A user's backend, behind GeoQuery's engine and gateway.
final class BackendTarget: SpecTarget {
  /// Remembers that a backend refused a query, which the gateway's reply does not show.
  private final class Watched: QueryBackend, Sendable {
    let backend: any QueryBackend & Sendable
    let refusal = Mutex<QueryError?>(nil)

    init(_ backend: any QueryBackend & Sendable) { self.backend = backend }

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

  private let load: ([Document]) throws -> any QueryBackend & Sendable
  private var loaded: (data: DataSet, database: QueryDatabase)?
  private var backends: [Watched] = []

  init(load: @escaping ([Document]) throws -> any QueryBackend & Sendable) { self.load = load }

  var name: String { "backend" }

  func reply(to question: Question, over data: DataSet) -> Answer {
    do {
      let answer = try database(of: data).answer(question, raisesWarnings: false)
      return answer.withoutRowIDs(for: question, over: data)
    } catch {
      return Answer(result: .failure(error))
    }
  }

  func reply(to request: SpecRequest, over data: DataSet, keys: Document) -> Result<SpecReply, QueryError> {
    Result { () throws(QueryError) in
      let reply = try database(of: data).reply(to: request, keys: keys)
      if let refusal = backends.compactMap({ $0.refusal.withLock { $0.take() } }).first { throw refusal }
      return reply
    }
  }

  private func database(of data: DataSet) throws(QueryError) -> QueryDatabase {
    if let loaded, loaded.data === data { return loaded.database }
    backends = []
    let database = try data.database { _, collection throws(QueryError) in
      do {
        let backend = Watched(try load(collection.documentsWithRowIDs))
        backends.append(backend)
        return backend
      } catch {
        throw QueryError(anyError: error).at("loading the documents")
      }
    }
    loaded = (data, database)
    return database
  }
}
