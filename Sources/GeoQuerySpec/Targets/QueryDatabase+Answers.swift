import GeoQuery
import GeoQueryGateway

extension QueryDatabase {
  /// Puts the question to the engine, as `find` and `batch` would.
  func answer(_ question: Question, raisesWarnings: Bool) -> Answer {
    do {
      var request = try question.request
      request.raisesWarnings = raisesWarnings
      let engine = QueryEngine(self)
      if case .translate(let dialect) = question.operation {
        let (translation, warnings) = try engine.translation(of: request, in: dialect)
        return Answer(result: .success(translation[dialect.name] ?? .null), warnings: warnings.map(\.code))
      }
      let search = try engine.search(for: request)
      let reply = try search.reply()
      let value: Value =
        switch request.result {
        case .ids: .array(reply.matches.map(search.id(of:)))
        case .count: Value(reply.total ?? 0)
        default: .array(reply.documents.map(Value.document))
        }
      return Answer(result: .success(value), warnings: reply.warnings.map(\.code))
    } catch {
      return Answer(result: .failure(error))
    }
  }

  /// Puts the request to a gateway with the options `keys`, as `serve` would.
  func reply(to request: SpecRequest, keys: Document) throws(QueryError) -> SpecReply {
    guard !keys.isEmpty else {
      throw QueryError(
        .invalidData, "the spec has no keys, so only a server or an adapter can answer its requests",
        hint: "for a local run, add collections and keys")
    }
    let gateway = Gateway(self, options: try Gateway.Options(document: keys))
    let response = gateway.blockingResponse(to: try request.wireForm)
    return SpecReply(status: response.status, bytes: response.body)
  }
}

extension Question {
  var request: QueryRequest {
    get throws(QueryError) {
      var request = QueryRequest(document: query, collection: collection)
      request.policy = try policy.map(Policy.init(document:))
      request.result =
        switch operation {
        case .ids: .ids
        case .count: .count
        case .find, .translate: .documents
        }
      return request
    }
  }
}
