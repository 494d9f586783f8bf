import GeoQuery
import GeoQueryMongo

/// GeoQuery's translation, answered by a MongoDB server in a database that lasts only for the run.
package final class MongoTarget: SpecTarget {
  private let scratch: ScratchDatabase
  /// A server raises no warnings, and translates nothing.
  private let local: LocalTarget

  private init(_ scratch: ScratchDatabase, raisesWarnings: Bool) {
    self.scratch = scratch
    local = LocalTarget(usesIndexes: false, raisesWarnings: raisesWarnings)
  }

  /// Calls `body` with a target, and drops its database afterwards, also on an error or a signal.
  package static func with<Output>(
    uri: String, timeout: Duration? = nil, raisesWarnings: Bool = true, _ body: (MongoTarget) throws -> Output
  ) throws -> Output {
    try Interruption.deferring {
      let scratch = try ScratchDatabase(on: MongoServer(uri: uri, timeout: timeout))
      let outcome = Result { try body(MongoTarget(scratch, raisesWarnings: raisesWarnings)) }
      try scratch.drop()
      return try outcome.get()
    }
  }

  package var name: String { "MongoDB" }
  package var hasServer: Bool { true }

  package func requireRecovery(from breakdown: QueryError) throws(QueryError) { try scratch.ping() }

  package func reply(to question: Question, over data: DataSet) throws(QueryError) -> Answer {
    if case .translate = question.operation { return local.reply(to: question, over: data) }
    let translation = Question(
      .translate(.mongo), query: question.query, collection: question.collection, policy: question.policy)
    let written = local.reply(to: translation, over: data).result
    // What GeoQuery refuses to write never reaches the server.
    guard case .success(let arguments) = written else { return Answer(result: written) }
    var answer = try scratch.database(holding: data).answer(question, raisesWarnings: false)
    // Where the translation has a filter for counting, that is what its users send.
    if question.operation == .count, question.collection == nil,
      let filter = arguments.documentValue?["countFilter"]?.documentValue
    {
      let collection = try scratch.collection(holding: data)
      answer.result = Result { () throws(QueryError) in Value(try collection.countDocuments(filter)) }
    }
    if case .failure(let error) = answer.result, error.code == .backend { throw error }
    answer.warnings = local.raisesWarnings ? local.reply(to: question, over: data).warnings : []
    answer.isFromServer = true
    return answer.withoutRowIDs(for: question, over: data)
  }

  package func reply(to request: SpecRequest, over data: DataSet, keys: Document) throws(QueryError)
    -> Result<SpecReply, QueryError>
  {
    let database = try scratch.database(holding: data)
    let reply = Result { () throws(QueryError) in try database.reply(to: request, keys: keys) }
    // The gateway declines a request when the server is down.
    if case .success(let reply) = reply, reply.status == 405 { try scratch.ping() }
    return reply
  }

  package func serverAnswer(toFind arguments: Document, over data: DataSet) throws(QueryError)
    -> Result<Value, QueryError>?
  {
    let collection = try scratch.collection(holding: data)
    var documents: [Value] = []
    func keep(_ document: Document) { documents.append(.document(document.withoutRowID)) }
    func hasOnly(_ keys: String...) -> Bool { arguments.keys.allSatisfy(keys.contains) }
    do {
      if hasOnly("filter", "sort", "skip", "limit", "projection") {
        try collection.forEach(find: arguments, keep)
      } else if hasOnly("pipeline"), let stages = arguments["pipeline"]?.arrayValue,
        stages.allSatisfy(Self.isHarmless(stage:))
      {
        try collection.aggregate(stages.compactMap(\.documentValue), budget: nil, keep)
      } else if hasOnly("distinct", "filter"), let path = arguments["distinct"]?.stringValue,
        let filter = (arguments["filter"] ?? [:]).documentValue
      {
        documents = try collection.distinct(path, filter: filter, budget: nil).map { ["_id": $0] }
      } else {
        // Any other key is GeoQuery's own to refuse, and could mean something else to the server.
        return nil
      }
      return .success(.array(documents))
    } catch {
      let error = QueryError(wrapping: error)
      if error.code == .backend { throw error }
      return error.code == .invalidQuery ? .failure(error) : nil
    }
  }

  /// `$out` and `$merge` could write to any database of the server.
  private static func isHarmless(stage: Value) -> Bool {
    stage.documentValue.map { $0["$out"] == nil && $0["$merge"] == nil } ?? false
  }
}
