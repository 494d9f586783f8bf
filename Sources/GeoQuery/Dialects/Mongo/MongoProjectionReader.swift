/// Reads the projection of `find`, or the body of a `$project` or `$set` stage.
struct MongoProjectionReader {
  enum Owner { case find, project, set }

  private let owner: Owner
  private let expressions: ExpressionReader
  private var entries: [Projection.Entry] = []
  private var isStage: Bool { owner != .find }

  /// - Parameter hasNear: Whether there is a distance for `$meta` to return.
  static func projection(
    from document: Document, hasNear: Bool, of owner: Owner = .find, expressions: ExpressionReader = .init()
  ) throws(QueryError) -> Projection? {
    var reader = MongoProjectionReader(owner: owner, expressions: expressions)
    try reader.addEntries(of: document, under: "")
    let projection =
      try owner == .set && !document.isEmpty
      ? Projection(reader.entries, isInclusion: false) : Projection(reader.entries, isStage: reader.isStage)
    guard hasNear || projection?.returnsDistance != true else {
      throw QueryError(
        .invalidQuery, "the projection asks for geoNearDistance, but the query has no near",
        hint: reader.isStage ? "start the pipeline with $geoNear" : "add $near or $nearSphere to the filter")
    }
    return projection
  }

  private mutating func addEntries(of projection: Document, under prefix: String) throws(QueryError) {
    for (key, value) in projection {
      let name = prefix + key
      if let inner = value.documentValue, !inner.isEmpty, !inner.withPacked(\.isOperatorObject) {
        if owner == .set { try inner.requirePlainKeys(in: name.quoted) }
        try addEntries(of: inner, under: name + ".")
      } else {
        guard isStage || !name.utf8.reversed().starts(with: "$.".utf8) else {
          throw computed("the positional operator", at: name, hint: "write {$elemMatch: …} on the array")
        }
        entries.append(Projection.Entry(try FieldPath(strict: name), try action(of: value, at: name)))
      }
    }
  }

  private func action(of value: Value, at name: String) throws(QueryError) -> Projection.Action {
    let isComputed =
      value.arrayValue != nil || value.stringValue?.utf8.first == UInt8(ascii: "$")
      || value.documentValue.map { !$0.isEmpty && !["$literal", "$elemMatch"].contains($0.keys[0]) } == true
    if owner == .set || isStage && isComputed, value.documentValue?["$meta"] == nil {
      do { return .computed(try expressions.expression(value)) } catch { throw error.at("in \(name.quoted)") }
    }
    if let number = value.doubleValue { return number == 0 ? .exclude : .include }
    switch value {
    case .bool(let flag): return flag ? .include : .exclude
    case .string(let text) where text.utf8.first == UInt8(ascii: "$"):
      throw computed("another field's value", at: name)
    case .array: throw computed("an array expression", at: name)
    case .document(let object):
      guard let (key, operand) = object.first(where: { _ in true }) else {
        throw invalid("is an empty object", at: name, hint: "write 1 or 0")
      }
      guard object.count == 1 else { throw invalid("has other keys beside \(key.abbreviated)", at: name) }
      return try action(ofOperator: key, operand, at: name)
    default: return .constant(value)
    }
  }

  private func action(ofOperator key: String, _ operand: Value, at name: String) throws(QueryError)
    -> Projection.Action
  {
    switch key {
    case "$literal": return .constant(operand)
    case "$slice": return try slice(operand, at: name)
    case "$meta":
      guard let kind = operand.stringValue else { throw invalid("needs a name after $meta", at: name) }
      guard kind == "geoNearDistance" else {
        throw computed("$meta \(kind.quoted)", at: name, hint: "only geoNearDistance is supported")
      }
      return .distance
    case "$elemMatch":
      guard !isStage else { throw invalid("uses $elemMatch, which only find takes", at: name) }
      let filter: Document = [name: [key: operand]]
      guard case .field(_, let conditions) = try FilterReader.query(from: filter).root,
        case .element(let test) = conditions[0]
      else { throw invalid("needs an object after $elemMatch", at: name) }
      return .firstMatch(test)
    default: throw computed(key.abbreviated, at: name)
    }
  }

  /// Reads `count`, `-count` or `[skip, count]`. Fractions are truncated.
  private func slice(_ operand: Value, at name: String) throws(QueryError) -> Projection.Action {
    func whole(_ value: Value) -> Int? {
      value.doubleValue.map { $0.isNaN ? 0 : Int(max(Double(-Int32.max), min($0, Double(Int32.max)))) }
    }
    if let count = whole(operand) { return .slice(start: min(count, 0), count: abs(count)) }
    let items = operand.arrayValue ?? []
    if items.count == 2, let start = whole(items[0]), let count = whole(items[1]), count > 0 {
      return .slice(start: start, count: count)
    }
    guard (2...3).contains(items.count), whole(items[0]) == nil else {
      throw invalid(
        "has a malformed $slice", at: name,
        hint: "write a count, or [skip, count] with a count above 0")
    }
    throw computed("$slice as an expression", at: name)
  }

  private func computed(_ construct: String, at name: String, hint: String? = nil) -> QueryError {
    QueryError(
      .unsupported, "the projection of \(name.quoted) uses \(construct)",
      hint: hint ?? "compute it in the $project of a pipeline")
  }

  private func invalid(_ problem: String, at name: String, hint: String? = nil) -> QueryError {
    QueryError(.invalidQuery, "the projection of \(name.quoted) \(problem)", hint: hint)
  }
}
