import GeoQuery

/// Finds whether any document has an object or an array, and so perhaps a location, in a field.
struct FieldPresenceTask: RecordTask {
  let field: FieldPath
  private let presence: PreparedQuery
  private var isFound = false

  init(_ field: FieldPath, among visible: [FilterNode]) throws(QueryError) {
    (self.field, presence) = (field, try PreparedQuery(Query(presenceOf: field, among: visible)))
  }

  var keys: [String] { presence.filterKeys }

  func isPresent(in document: PackedValue) -> Bool { (try? presence.distance(ifMatching: document)) != nil }

  mutating func select(_ document: PackedValue) -> Double? {
    isFound = isFound || isPresent(in: document)
    return nil
  }

  func finishBlock() -> Bool { isFound }
}
