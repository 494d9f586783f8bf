import GeoQuery

/// A user's backend, behind GeoQuery's engine and gateway.
final class BackendTarget: SpecTarget {
  private let load: ([Document]) throws -> any QueryBackend & Sendable
  private var loaded: (data: DataSet, database: QueryDatabase)?
  private var backends: [WatchedBackend] = []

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
      let database = try database(of: data)
      return try WatchedBackend.failingOnRefusal(by: backends) { () throws(QueryError) in
        try database.reply(to: request, keys: keys)
      }
    }
  }

  private func database(of data: DataSet) throws(QueryError) -> QueryDatabase {
    if let loaded, loaded.data === data { return loaded.database }
    backends = []
    let database = try data.database { _, collection throws(QueryError) in
      do {
        let backend = WatchedBackend(try load(collection.documentsWithRowIDs))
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
