import Synchronization

// The first call that takes an id reads the id of every model. After that, each takes constant time on average.
// If several models were given with one id, the first is the one that is found.
// A document that does not decode could have any id, so its error is thrown for an id that no other has.

extension ModelCollection where Model: Identifiable {
  /// Returns the model with this id.
  ///
  /// - Throws: `invalid-data` if no model has it, but a document that does not decode may.
  public func find(id: Model.ID) throws(QueryError) -> Model? { try entry(withID: id)?.model }

  /// Adds a model at the end.
  ///
  /// - Throws: `invalid-data` if another model has its id, or if it cannot be encoded.
  public mutating func insert(_ model: Model) throws(QueryError) {
    guard try entry(withID: model.id) == nil else {
      throw QueryError(
        .invalidData, "a model with the id \(String(describing: model.id).quoted) exists",
        hint: "use update to replace it")
    }
    try update(model)
  }

  /// Replaces the model that has the same id, in its place, or adds this one if there is none.
  ///
  /// Stored fields that the model lacks are kept, at any depth, and so is the form in which each value is stored.
  ///
  /// - Returns: The model that was replaced.
  /// - Throws: `invalid-data` if `model` cannot be encoded, would not be decoded with its id, or leaves unclear which
  ///   element of a list keeps such fields. Nothing has then changed.
  @discardableResult
  public mutating func update(_ model: Model) throws(QueryError) -> Model? {
    let old = try entry(withID: model.id)
    let document = try document(for: model, replacing: old)
    if let decode, try QueryError.wrapping({ try decode(document) }).id != model.id {
      throw QueryError(
        .invalidData, "the model's id is not the same once it has been stored",
        hint: "list it in CodingKeys, and give it a type that is stored exactly")
    }
    let row = old?.row ?? documents.rowCount
    if old == nil { changeIdentities { $0[model.id.hashValue, default: []].append(row) } }
    store(model, as: document, atRow: row)
    return old?.model
  }

  /// Removes the model with this id, and returns it.
  @discardableResult
  public mutating func remove(id: Model.ID) throws(QueryError) -> Model? {
    guard let (row, model) = try entry(withID: id) else { return nil }
    changeIdentities { rows in
      let others = rows[id.hashValue]?.filter { $0 != row } ?? []
      rows[id.hashValue] = others.isEmpty ? nil : others
    }
    removeRow(row)
    return model
  }

  private func entry(withID id: Model.ID) throws(QueryError) -> (row: Int, model: Model)? {
    if identities.rows.withLock({ $0 == nil }) {
      var found = IdentityCache.Rows(minimumCapacity: documents.rowCount)
      for row in rows { found[(try? model(atRow: row))?.id.hashValue, default: []].append(row) }
      identities.rows.withLock { [found] in $0 = found }
    }
    let hash = id.hashValue
    for row in identities.rows.withLock({ ($0?[hash] ?? []) + ($0?[nil]?.prefix(1) ?? []) }) {
      let model = try model(atRow: row)
      if model.id == id { return (row, model) }
    }
    return nil
  }

  private mutating func changeIdentities(_ change: (inout IdentityCache.Rows) -> Void) {
    var rows: IdentityCache.Rows
    if isKnownUniquelyReferenced(&identities) {
      rows = identities.rows.withLock { $0.take() } ?? [:]
    } else {
      (rows, identities) = (identities.rows.withLock { $0 } ?? [:], IdentityCache())
    }
    change(&rows)
    identities.rows.withLock { [rows] in $0 = rows }
  }
}

/// The rows of a collection's models by the hash of their id, made on first use. It holds hashes because only some
/// models have ids, and those need not be `Sendable`.
final class IdentityCache: Sendable {
  /// Under `nil` are those that do not decode.
  typealias Rows = [Int?: [Int]]

  let rows = Mutex<Rows?>(nil)
}
