import GeoQuery
import GeoQueryFiles

/// GeoQuery's own engine and gateway, over one of its local backends.
package final class LocalTarget: SpecTarget {
  private enum Storage: String {
    case index, scan
    case file = "file scan"
    case standing = "standing query"
  }

  private let storage: Storage
  let raisesWarnings: Bool
  private var loaded: (data: DataSet, database: QueryDatabase)?

  private init(_ storage: Storage, raisesWarnings: Bool = true) {
    self.storage = storage
    self.raisesWarnings = raisesWarnings
  }

  /// A target whose documents are in memory.
  package convenience init(usesIndexes: Bool, raisesWarnings: Bool = true) {
    self.init(usesIndexes ? .index : .scan, raisesWarnings: raisesWarnings)
  }

  /// The index, the plain scan, the scan of a file and a standing query, which must all pass every case.
  package static var everyPath: [any SpecTarget] {
    [LocalTarget(.index), LocalTarget(.scan), LocalTarget(.file), LocalTarget(.standing)]
  }

  /// A target that holds each query, as a standing one, to the scan.
  static var standing: LocalTarget { LocalTarget(.standing, raisesWarnings: false) }

  package var name: String { storage.rawValue }

  package func reply(to question: Question, over data: DataSet) -> Answer {
    do {
      return try database(of: data).answer(question, raisesWarnings: raisesWarnings)
    } catch {
      return Answer(result: .failure(error))
    }
  }

  package func reply(to request: SpecRequest, over data: DataSet, keys: Document)
    -> Result<SpecReply, QueryError>
  {
    Result { () throws(QueryError) in try database(of: data).reply(to: request, keys: keys) }
  }

  /// The spec's `data` in memory.
  func collection(of data: DataSet) -> LocalCollection {
    (try? database(of: data).collection(named: nil)) as? LocalCollection ?? LocalCollection(data.documents)
  }

  private func database(of data: DataSet) throws(QueryError) -> QueryDatabase {
    if let loaded, loaded.data === data { return loaded.database }
    let database = try data.database { name, collection throws(QueryError) in
      if storage == .standing { return StandingBackend(base: collection.inMemory.withoutIndexes) }
      guard storage == .file else {
        return storage == .index ? collection.inMemory : collection.inMemory.withoutIndexes
      }
      if let file = collection.file { return file }
      var options = ReadOptions()
      options.format = .jsonLines
      let lines = collection.documents.map { Value.document($0).json(style: .lossless) + "\n" }.joined()
      return try DataFile(bytes: Array(lines.utf8), name: name ?? "data", options: options)
    }
    loaded = (data, database)
    return database
  }
}
