import GeoQuery
import GeoQueryPostgres

/// GeoQuery's SQL, answered by a PostgreSQL server in a schema that lasts only for the run.
package final class PostgresTarget: SpecTarget {
  private struct Loaded {
    let data: DataSet
    let database: QueryDatabase
    /// The data as the tables give it back.
    let held: DataSet
    let tables: [WatchedBackend]
  }

  private let scratch: ScratchSchema
  private let layout: PostgresLayout
  /// A server raises no warnings, and translates nothing.
  private let local: LocalTarget
  private let localOnHeld = LocalTarget(usesIndexes: false, raisesWarnings: false)
  private var loaded: Loaded?

  private init(_ scratch: ScratchSchema, layout: PostgresLayout, raisesWarnings: Bool) {
    (self.scratch, self.layout) = (scratch, layout)
    local = LocalTarget(usesIndexes: false, raisesWarnings: raisesWarnings)
  }

  /// Calls `body` with a target, and drops its schema afterwards, also on an error or a signal.
  package static func with<Output>(
    uri: String, layout: PostgresLayout, timeout: Duration? = nil, raisesWarnings: Bool = true,
    _ body: (PostgresTarget) throws -> Output
  ) throws -> Output {
    try Interruption.deferring {
      let scratch = try ScratchSchema(in: PostgresDatabase(uri: uri, timeout: timeout))
      let outcome = Result {
        try body(PostgresTarget(scratch, layout: layout, raisesWarnings: raisesWarnings))
      }
      try scratch.drop()
      return try outcome.get()
    }
  }

  package var name: String { "PostgreSQL" }
  package var hasServer: Bool { true }

  package func requireRecovery(from breakdown: QueryError) throws(QueryError) {
    try QueryError.wrapping { try scratch.database.run("SELECT") }
  }

  package func reply(to question: Question, over data: DataSet) throws(QueryError) -> Answer {
    var answer = local.reply(to: question, over: data)
    if case .translate = question.operation { return answer }
    let expected = answer.result
    answer.result = Result { () throws(QueryError) in
      let loaded = try load(data)
      let found = loaded.database.answer(question, raisesWarnings: false).withoutRowIDs(
        for: question, over: data)
      guard loaded.held !== data else { return try found.result.get() }
      let held = localOnHeld.reply(to: question, over: loaded.held).result.inKeyOrder(of: expected)
      guard Self.agree(expected, held) else {
        throw QueryError(
          .unsupported, "the answer depends on the order of keys or the type of a number, which jsonb loses")
      }
      return try found.result.inKeyOrder(of: expected).get()
    }
    if case .failure(let error) = answer.result, error.code == .backend { throw error }
    answer.isFromServer = answer.result.refusal == nil
    return answer
  }

  package func reply(to request: SpecRequest, over data: DataSet, keys: Document) -> Result<
    SpecReply, QueryError
  > {
    Result { () throws(QueryError) in
      let loaded = try load(data)
      return try WatchedBackend.failingOnRefusal(by: loaded.tables) { () throws(QueryError) in
        try loaded.database.reply(to: request, keys: keys)
      }
    }
  }

  /// Fields of mostly one type keep only those values, so that each kind of column is tried.
  package func fitted(_ data: DataSet) throws(QueryError) -> DataSet {
    let pruned = data.mappingCollections { name, documents in
      let types = Dictionary(layout.types(in: documents, places: data.places(in: name), share: 0.45)) { $1 }
      return documents.map {
        Document($0.filter { (types[$0.key] ?? .jsonb).holds($0.value) }.map { ($0, $1) })
      }
    }
    let first = try load(pruned)
    loaded = Loaded(data: first.held, database: first.database, held: first.held, tables: first.tables)
    return first.held
  }

  private static func agree(_ a: Result<Value, QueryError>, _ b: Result<Value, QueryError>) -> Bool {
    guard case (.success(let a), .success(let b)) = (a, b) else { return a.refusal == b.refusal }
    return a.order(to: b) == 0
  }

  private func load(_ data: DataSet) throws(QueryError) -> Loaded {
    if let loaded, loaded.data === data { return loaded }
    loaded = nil
    try QueryError.wrapping(scratch.dropTables)
    var (tables, held) = ([WatchedBackend](), [String?: [Document]]())
    let database = try data.database { name, collection throws(QueryError) in
      try QueryError.wrapping {
        let documents = collection.documentsWithRowIDs
        let table = try scratch.load(
          documents, with: layout.types(in: documents, places: data.places(in: name)))
        held[name] = try table.find(Query()).map(\.withoutRowID)
        tables.append(WatchedBackend(table))
        return tables[tables.count - 1]
      }
    }
    let made = Loaded(
      data: data, database: database, held: data.mappingCollections { name, _ in held[name] ?? [] },
      tables: tables)
    loaded = made
    return made
  }
}

extension DataSet {
  fileprivate func places(in name: String?) -> Set<String> {
    Set((indexes + (name.map(locationIndexes(of:)) ?? [])).flatMap(\.keys) + ["_geoloc"])
  }

  fileprivate func mappingCollections(_ transform: (String?, [Document]) -> [Document]) -> DataSet {
    DataSet(
      unnamed: .init(documents: transform(nil, documents)),
      collections: Dictionary(
        collections.map { ($0.key, .init(documents: transform($0.key, $0.value.documents))) }
      ) { $1 },
      indexes: indexes, keys: keys)
  }
}

extension Result<Value, QueryError> {
  /// A table keeps no order of keys, so a result gets that of the expected one.
  fileprivate func inKeyOrder(of model: Self) -> Self {
    guard let model = try? model.get() else { return self }
    return map { $0.inKeyOrder(of: model) }
  }
}

extension Value {
  fileprivate func inKeyOrder(of model: Value?) -> Value {
    if let items = arrayValue, let models = model?.arrayValue {
      // Where results tie, they may come in another order.
      let byID = Dictionary(models.compactMap { model in model.documentValue?["_id"].map { ($0, model) } }) {
        first, _ in first
      }
      return .array(
        items.enumerated().map { index, item in
          let (id, own) = (item.documentValue?["_id"], models.dropFirst(index).first)
          return item.inKeyOrder(of: id == own?.documentValue?["_id"] ? own : id.flatMap { byID[$0] })
        })
    }
    guard let fields = documentValue, let model = model?.documentValue else { return self }
    let shared = model.compactMap { key, value in fields[key].map { (key, $0.inKeyOrder(of: value)) } }
    return .document(Document(shared + fields.filter { model[$0.key] == nil }.map { ($0, $1) }))
  }
}
