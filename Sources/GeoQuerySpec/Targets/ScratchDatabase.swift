import GeoQuery
import GeoQueryMongo

/// A database with a name of its own, and the only one that GeoQuery ever writes to.
final class ScratchDatabase {
  /// Holds the spec's `data`, under a name that none of its collections is likely to have.
  private static let unnamed = "geoquery_documents"
  /// A quarter of what a command may hold, since BSON spells out the positions in arrays.
  private static let batchBytes = 4 << 20
  private static let batchCount = 10_000

  private let server: MongoServer
  let name = "geoquery_spec_" + String(UInt64.random(in: .min ... .max), radix: 16)
  private var loaded: (data: DataSet, database: QueryDatabase)?
  /// The indexes of each collection that exists, or `nil` while they are being changed.
  private var indexes: [String: [Document]?] = [:]

  /// Fails at once if the server is out of reach, or will not let this user write.
  init(on server: MongoServer) throws(QueryError) {
    self.server = server
    try run(["create": .string(Self.unnamed)], doing: "create a database for the run")
    indexes[Self.unnamed] = []
  }

  func ping() throws(QueryError) { try run(["ping": 1], doing: "go on", writes: false) }

  func drop() throws(QueryError) { try run(["dropDatabase": 1], doing: "drop the database \(name)") }

  /// The collections, after their contents have been replaced if they are not those of `data`.
  func database(holding data: DataSet) throws(QueryError) -> QueryDatabase {
    if let loaded, loaded.data === data { return loaded.database }
    loaded = nil
    let database = try data.database { name, collection throws(QueryError) in
      let indexes = data.indexes + (name.map(data.locationIndexes(of:)) ?? [])
      try empty(name ?? Self.unnamed, andIndexBy: indexes)
      try insert(collection.documentsWithRowIDs, into: name ?? Self.unnamed)
      return self.collection(name ?? Self.unnamed)
    }
    loaded = (data, database)
    return database
  }

  /// The collection of the spec's `data`.
  func collection(holding data: DataSet) throws(QueryError) -> MongoCollection {
    _ = try database(holding: data)
    return collection(Self.unnamed)
  }

  private func collection(_ name: String) -> MongoCollection {
    MongoCollection(server: server, database: self.name, name: name)
  }

  /// Keeps the indexes if they are the same, because making them takes the server far longer than a query.
  private func empty(_ name: String, andIndexBy wanted: [Document]) throws(QueryError) {
    let collection = Value.string(name)
    if indexes[name] == nil {
      try run(["create": collection], doing: "create the collection \(name.quoted)")
      indexes[name] = []
    }
    try run(["delete": collection, "deletes": [["q": [:], "limit": 0]]], doing: "remove the last data")
    guard indexes[name] != wanted else { return }
    indexes[name] = .some(nil)
    try run(["dropIndexes": collection, "index": "*"], doing: "drop the last indexes")
    let descriptions = wanted.enumerated().map { ["key": .document($1), "name": "index\($0)"] as Value }
    if !wanted.isEmpty {
      try run(["createIndexes": collection, "indexes": .array(descriptions)], doing: "create the indexes")
    }
    indexes[name] = wanted
  }

  private func insert(_ documents: [Document], into name: String) throws(QueryError) {
    var (batch, size) = ([Value](), 0)
    func send() throws(QueryError) {
      guard !batch.isEmpty else { return }
      try run(["insert": .string(name), "documents": .array(batch)], doing: "insert the data")
      (batch, size) = ([], 0)
    }
    for document in documents {
      let length = document.withPacked(\.size)
      if size + length > Self.batchBytes || batch.count == Self.batchCount { try send() }
      batch.append(.document(document))
      size += length
    }
    try send()
  }

  private func run(_ command: Document, doing task: String, writes: Bool = true) throws(QueryError) {
    let reply: Document
    do {
      reply = try server.run(command, in: name, writes: writes)
    } catch {
      let failure = QueryError(wrapping: error)
      throw (failure.code == .backend ? failure : failure.recoded(as: .invalidData)).at("cannot \(task)")
    }
    if let refusal = reply["writeErrors"]?.arrayValue?.first?.documentValue?["errmsg"]?.stringValue {
      throw QueryError(.invalidData, "cannot \(task): MongoDB: \(refusal)")
    }
  }
}

extension DataSet {
  /// The indexes that the app's own server would have made: on the places of `_SCHEMA`, or on Kinvey's `_geoloc`.
  func locationIndexes(of name: String) -> [Document] {
    let schema = documents(in: "_SCHEMA").first { $0["_id"] == .string(name) } ?? Document()
    let points = schema.filter { $0.value == "geopoint" || $0.value == "polygon" }.map(\.key)
    let isKinvey = keys["kinvey"] == true && documents(in: name).contains { $0["_geoloc"] != nil }
    return (points + (isKinvey ? ["_geoloc"] : [])).filter { field in !indexes.contains { $0[field] != nil } }
      .map { [$0: "2dsphere"] }
  }
}
