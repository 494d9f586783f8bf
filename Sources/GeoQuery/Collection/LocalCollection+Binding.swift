import Synchronization

extension LocalCollection: BindableData {
  package var namesLocation: Bool { origins != nil }

  /// - Throws: `invalid-query` if `field` would have to mean different fields in different files.
  package func location(meantBy field: FieldPath, among visible: [FilterNode], under policy: Policy?)
    throws(QueryError)
    -> FieldPath?
  {
    guard let origins, !origins.locationFields.contains(field.root) else { return nil }
    func isPresent(among visible: [FilterNode]) throws(QueryError) -> Bool {
      guard mayHave(field) else { return false }
      return try !matches(Query(presenceOf: field, among: visible), budget: nil).isEmpty
    }
    func isLacking() throws(QueryError) -> Bool {
      let isAnywhere = try origins.remembering(field) { () throws(QueryError) in try isPresent(among: []) }
      return try !isAnywhere ? true : visible.isEmpty ? false : !isPresent(among: visible)
    }
    for deriver in origins.derivers {
      let location = try deriver.location(meantBy: field, among: visible, under: policy, isLacking: isLacking)
      if let location { return location }
    }
    guard !origins.locationFields.isEmpty || origins.problem != nil, try isLacking() else { return nil }
    if let problem = origins.problem { throw problem }
    guard origins.locationFields.count <= 1 else {
      let meanings = origins.locationFields.map(\.quoted).joined(separator: " or ")
      throw QueryError(
        .invalidQuery, "\(field.text.quoted) would mean \(meanings), depending on the file",
        hint: "name the field that you mean")
    }
    return try origins.locationFields.first.map(FieldPath.init(_:))
  }

  /// The documents with the locations that a bound query needs derived, or `nil` if it needs none.
  ///
  /// They are made by the first such query, and kept until the collection changes.
  func located(for query: Query) throws(QueryError) -> LocalCollection? {
    guard let origins, !origins.derivers.isEmpty else { return nil }
    return try located(in: query.geoFields, under: query.policy)
  }

  func located(in fields: [FieldPath], under policy: Policy?) throws(QueryError) -> LocalCollection? {
    guard let origins, !fields.isEmpty else { return nil }
    let changes = try origins.derivers.map { deriver throws(QueryError) in
      try deriver.change(for: fields, under: policy)
    }
    guard changes.contains(where: { $0 != nil }) else { return nil }
    return try origins.remembering(changes.map { $0?.name }) { () throws(QueryError) in
      var (located, rest) = ([Document](), documents[...])
      while let first = rest.first {
        let deriver = first.origin?.deriver
        let run = rest.prefix { $0.origin?.deriver === deriver }
        let change = origins.derivers.firstIndex { $0 === deriver }.flatMap { changes[$0] }
        located += try change?.apply(run)[...] ?? run
        rest = rest.dropFirst(run.count)
      }
      return LocalCollection(located, usesIndexes: indexes != nil).withoutOrigins
    }
  }

  /// The same documents, on which every field means itself.
  var withoutOrigins: LocalCollection {
    var plain = self
    plain.origins = nil
    return plain
  }
}

/// The locations that the readers of one state of a collection named.
final class CollectionOrigins: Sendable {
  /// Clients who name ever new fields must not fill the memory.
  private static var capacity: Int { 1000 }

  /// Sorted.
  let locationFields: [String]
  let problem: QueryError?
  let derivers: [any LocationDeriver]
  /// The documents after the last changes that a query needed.
  private let changed = Mutex<(names: [[String]?], collection: LocalCollection)?>(nil)
  private let presence = Mutex<[FieldPath: Bool]>([:])

  /// `nil` if no document came from such a reader.
  init?(of documents: some Sequence<Document>, beside earlier: CollectionOrigins? = nil) {
    var (fields, problem) = (Set(earlier?.locationFields ?? []), earlier?.problem)
    var derivers = earlier?.derivers ?? []
    var last: DocumentOrigin?
    for document in documents {
      guard let origin = document.origin, origin !== last else { continue }
      if let field = origin.locationField { fields.insert(field) }
      if let deriver = origin.deriver as? any LocationDeriver, !derivers.contains(where: { $0 === deriver }) {
        derivers.append(deriver)
      }
      (problem, last) = (problem ?? origin.locationProblem, origin)
    }
    guard !fields.isEmpty || problem != nil || !derivers.isEmpty else { return nil }
    (locationFields, self.problem, self.derivers) = (fields.sorted(), problem, derivers)
  }

  func remembering(_ names: [[String]?], _ make: () throws(QueryError) -> LocalCollection) throws(QueryError)
    -> LocalCollection
  {
    if let known = changed.withLock({ $0 }), known.names == names { return known.collection }
    let collection = try make()
    changed.withLock { $0 = (names, collection) }
    return collection
  }

  func remembering(_ field: FieldPath, _ isPresent: () throws(QueryError) -> Bool) throws(QueryError) -> Bool
  {
    if let known = presence.withLock({ $0[field] }) { return known }
    let found = try isPresent()
    presence.withLock { known in
      if known.count >= Self.capacity { known.removeAll() }
      known[field] = found
    }
    return found
  }
}
