import GeoQuery
import GeoQueryFiles

/// What a case runs on. Cases that share one object share one load.
package final class DataSet: Sendable {
  struct Collection: Sendable {
    let documents: [Document]
    /// The file that they were read from, unless the spec holds them.
    let file: DataFile?
    let inMemory: LocalCollection

    init(documents: [Document]) {
      (self.documents, file, inMemory) = (documents, nil, LocalCollection(documents))
    }

    init(file: DataFile) throws(QueryError) {
      (self.file, inMemory) = (file, try file.load())
      documents = inMemory.documents
    }

    /// The collection as Parse Server would store it, or `nil` if it has nothing in Parse's REST form.
    func convertedFromParseREST() throws(QueryError) -> Collection? {
      guard file == nil, documents.contains(where: \.isInParseRESTForm) else { return nil }
      return Collection(
        documents: try documents.map { document throws(QueryError) in
          document.isInParseRESTForm ? try ParseStorage.document(fromREST: document) : document
        })
    }
  }

  /// The spec's `data`, for a query that names no collection.
  let unnamed: Collection
  let collections: [String: Collection]
  /// The keys of the indexes that a server needs on each collection.
  package let indexes: [Document]
  /// The options of the gateway that answers requests.
  let keys: Document

  init(unnamed: Collection, collections: [String: Collection], indexes: [Document], keys: Document) {
    (self.unnamed, self.collections, self.indexes, self.keys) = (unnamed, collections, indexes, keys)
  }

  package convenience init(_ documents: [Document], indexes: [Document] = []) {
    self.init(unnamed: Collection(documents: documents), collections: [:], indexes: indexes, keys: [:])
  }

  package var documents: [Document] { unnamed.documents }

  /// The documents that a query on the collection of this name runs on.
  func documents(in name: String?) -> [Document] {
    name.map { collections[$0]?.documents ?? [] } ?? documents
  }

  /// A database with the backend that `load` gives for each collection. The unnamed one has the name `nil`.
  func database(
    _ load: (String?, Collection) throws(QueryError) -> any QueryBackend & Sendable
  ) throws(QueryError) -> QueryDatabase {
    var database = QueryDatabase()
    database.setCollection(try load(nil, unnamed), named: nil)
    for (name, collection) in collections { database.setCollection(try load(name, collection), named: name) }
    return database
  }
}

extension Document {
  /// Parse Server stores `objectId` as `_id`, and never a `__type` as the whole value of a field.
  fileprivate var isInParseRESTForm: Bool {
    if self["_id"] == nil, self["objectId"]?.stringValue != nil { return true }
    return withPacked { $0.fields.contains { $0.value.kind == .document && $0.value["__type"] != nil } }
  }
}
