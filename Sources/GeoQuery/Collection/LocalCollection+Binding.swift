import Synchronization

extension LocalCollection: BindableData {
  package var namesLocation: Bool { origins != nil }

  /// - Throws: `invalid-query` if `field` would have to mean different fields in different files.
  package func location(meantBy field: FieldPath, among visible: [FilterNode]) throws(QueryError)
    -> FieldPath?
  {
    guard let origins, !origins.locationFields.contains(field.root) else { return nil }
    func isPresent(among visible: [FilterNode]) throws(QueryError) -> Bool {
      guard mayHave(field) else { return false }
      return try !matches(Query(presenceOf: field, among: visible), budget: nil).isEmpty
    }
    let isAnywhere = try origins.remembering(field) { () throws(QueryError) in try isPresent(among: []) }
    if isAnywhere, try visible.isEmpty ? true : isPresent(among: visible) { return nil }
    if let problem = origins.problem { throw problem }
    guard origins.locationFields.count <= 1 else {
      let meanings = origins.locationFields.map(\.quoted).joined(separator: " or ")
      throw QueryError(
        .invalidQuery, "\(field.text.quoted) would mean \(meanings), depending on the file",
        hint: "name the field that you mean")
    }
    return try origins.locationFields.first.map(FieldPath.init(_:))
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
  private let presence = Mutex<[FieldPath: Bool]>([:])

  /// `nil` if no document came from such a reader.
  init?(of documents: some Sequence<Document>, beside earlier: CollectionOrigins? = nil) {
    var (fields, problem) = (Set(earlier?.locationFields ?? []), earlier?.problem)
    var last: DocumentOrigin?
    for document in documents {
      guard let origin = document.origin, origin !== last else { continue }
      if let field = origin.locationField { fields.insert(field) }
      (problem, last) = (problem ?? origin.locationProblem, origin)
    }
    guard !fields.isEmpty || problem != nil else { return nil }
    (locationFields, self.problem) = (fields.sorted(), problem)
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
