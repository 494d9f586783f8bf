/// A query that only asks for one field to equal a key. Compiling and planning it would take longer than answering it.
package struct LookUp {
  let path: FieldPath
  /// Valid while the query that it came from is alive.
  let key: PackedValue
  let limit: Int

  /// `nil` for a key of a type that is rare in look-ups, or that matches more than its equals, as null does.
  @inline(__always)
  init?(_ key: PackedValue, at path: FieldPath, limit: Int?) {
    guard key.kind == .int32 || key.kind == .string || key.kind == .objectID || key.kind == .int64 else {
      return nil
    }
    (self.path, self.key, self.limit) = (path, key, limit ?? .max)
  }
}

extension Query {
  /// What `answer` gives for this query as a look-up, or `nil` if it is none.
  @inline(__always)
  func asLookUp<Answer>(_ answer: (LookUp) -> Answer?) -> Answer? {
    guard case .field(let path, let conditions) = root, conditions.count == 1, near == nil, sort.isEmpty,
      skip == 0, projection == nil, restriction == nil, builderError == nil
    else { return nil }
    switch conditions[0] {
    case .equals(let value), .compare(.equal, let value, _):
      return value.withPacked { LookUp($0, at: path, limit: limit).flatMap(answer) }
    default: return nil
    }
  }
}
