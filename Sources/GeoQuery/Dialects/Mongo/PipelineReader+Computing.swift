// The stages that compute, join and group.
extension PipelineReader {
  /// MongoDB's own bound.
  private static let maxJoinDepth = 20

  mutating func readProjection(_ body: Document, isSet: Bool) throws(QueryError) {
    let projection = try MongoProjectionReader.projection(
      from: body, hasNear: hasDistance, of: isSet ? .set : .project, expressions: expressions)
    guard let projection else {
      if isSet { return }
      throw QueryError(.invalidQuery, "$project needs at least one field")
    }
    if projection.returnsDistance, joinDepth > 0 {
      throw QueryError(.unsupported, "$meta inside $lookup is not supported", hint: "read the distanceField")
    }
    add(isSet ? .set(projection) : .project(projection))
  }

  mutating func readUnset(_ body: Value) throws(QueryError) {
    let paths = try (body.arrayValue ?? [body]).map { name throws(QueryError) in
      try Self.path(name, for: "$unset")
    }
    guard let projection = try Projection(paths.map { Projection.Entry($0, .exclude) }) else {
      throw QueryError(.invalidQuery, "$unset needs at least one field")
    }
    add(.project(projection))
  }

  mutating func readUnwind(_ body: Value) throws(QueryError) {
    let options = try (body.stringValue == nil ? body : ["path": body]).options(
      ["path", "includeArrayIndex", "preserveNullAndEmptyArrays"], requiring: 1, of: "$unwind")
    guard let text = options[0]?.stringValue, text.utf8.first == UInt8(ascii: "$") else {
      throw QueryError(
        .invalidQuery, "$unwind needs a field's name after a dollar sign", hint: #"write "$tags""#)
    }
    guard let keepsEmpty = (options[2] ?? false).boolValue else {
      throw QueryError(.invalidQuery, "preserveNullAndEmptyArrays must be true or false")
    }
    var unwind = Pipeline.Unwind(
      path: try FieldPath(strict: String(Substring(text.utf8.dropFirst()))), keepsEmpty: keepsEmpty)
    if let field = options[1] { unwind.indexField = try Self.path(field, for: "includeArrayIndex") }
    add(.unwind(unwind))
  }

  mutating func readLookup(_ body: Value) throws(QueryError) {
    let options = try body.options(
      ["as", "from", "localField", "foreignField", "let", "pipeline"], requiring: 1, of: "$lookup")
    guard options[1] != nil || options[5] == nil else {
      throw QueryError(.unsupported, "$lookup without 'from' is not supported")
    }
    guard let name = options[1]?.stringValue, !name.isEmpty else {
      throw QueryError(.invalidQuery, "$lookup needs the name of a collection under 'from'")
    }
    guard (options[2] == nil) == (options[3] == nil),
      options[5] != nil || options[2] != nil && options[4] == nil
    else {
      throw QueryError(
        .invalidQuery,
        "$lookup needs both localField and foreignField, or a pipeline; and 'let' needs a pipeline")
    }
    guard joinDepth < Self.maxJoinDepth else {
      throw QueryError(.invalidQuery, "$lookup is nested more than \(Self.maxJoinDepth) levels deep")
    }
    let variables = try expressions.definitions(options[4] ?? [:], of: "the let of $lookup")
    var inner = PipelineReader(
      expressions: expressions.defining(variables.map(\.name)), joinDepth: joinDepth + 1)
    inner.expressions.isInJoin = true
    do { try inner.read(stages: options[5] ?? []) } catch { throw error.at("in $lookup") }
    pipeline.source.readerWarnings += inner.pipeline.source.readerWarnings
    var join = Pipeline.Join(
      collection: name, variables: variables, pipeline: inner.pipeline,
      output: try Self.path(options[0] ?? .null, for: "as"))
    if let local = options[2], let foreign = options[3] {
      join.keys = try .init(
        local: Self.path(local, for: "localField"), foreign: Self.path(foreign, for: "foreignField"))
    }
    add(.join(join))
  }

  mutating func readGroup(_ body: Document) throws(QueryError) {
    try body.requirePlainKeys(in: "$group")
    guard let key = body["_id"] else {
      throw QueryError(
        .invalidQuery, "$group needs '_id'", hint: "write _id: null for one group of all the documents")
    }
    var group = Pipeline.Group(key: try expressions.expression(key), outputs: [])
    if let flag = key.documentValue?.first(where: {
      $0.key.first != "$" && ($0.value.doubleValue != nil || $0.value.boolValue != nil)
    }) {
      throw QueryError(
        .invalidQuery, "the _id of $group cannot include \(flag.key.quoted) as $project would",
        hint: "write \(Value.string("$" + flag.key).json), or use $literal")
    }
    for (name, value) in body where name != "_id" {
      do { group.outputs.append(try output(name, value)) } catch { throw error.at("in \(name.quoted)") }
    }
    hasDistance = false
    add(.group(group))
  }

  private func output(_ name: String, _ value: Value) throws(QueryError) -> Pipeline.Group.Output {
    guard let object = value.documentValue, object.count == 1,
      let (kind, operand) = object.first(where: { $0.key.hasPrefix("$") })
    else {
      throw QueryError(
        .invalidQuery, "$group needs one accumulator for each field", hint: "write {$first: …}")
    }
    guard kind != "$count" else {
      guard operand == [:] else {
        throw QueryError(.invalidQuery, "$count takes nothing", hint: "write {$count: {}}")
      }
      return .init(name: name, accumulator: .sum, operand: .constant(1))
    }
    guard let accumulator = Accumulator(rawValue: kind) else {
      throw QueryError(
        .unsupported, "the accumulator \(kind.abbreviated) is not supported",
        hint:
          "the accumulators are \(Accumulator.allCases.map(\.rawValue).joined(separator: ", ")) and $count")
    }
    guard operand.arrayValue == nil else {
      throw QueryError(.invalidQuery, "in $group, \(kind) takes one operand, and no list")
    }
    return .init(name: name, accumulator: accumulator, operand: try expressions.expression(operand))
  }

  mutating func readSortByCount(_ body: Value) throws(QueryError) {
    guard (body.stringValue ?? body.documentValue?.keys.first)?.utf8.first == UInt8(ascii: "$") else {
      throw QueryError(.invalidQuery, "$sortByCount needs a field after a dollar sign, or an operator")
    }
    try readGroup(["_id": body, "count": ["$sum": 1]])
    add(.sort([SortKey(FieldPath(literal: "count"), isAscending: false)]))
  }

  mutating func readFacet(_ body: Document) throws(QueryError) {
    guard !isFacet else { throw QueryError(.invalidQuery, "$facet cannot stand inside $facet") }
    guard !body.isEmpty else { throw QueryError(.invalidQuery, "$facet needs at least one pipeline") }
    try body.requirePlainKeys(in: "$facet")
    var facets: [Pipeline.Facet] = []
    for (name, stages) in body {
      var inner = PipelineReader(
        expressions: expressions, hasDistance: hasDistance, isFacet: true, joinDepth: joinDepth)
      do { try inner.read(stages: stages) } catch { throw error.at("in \(name.quoted)") }
      pipeline.source.readerWarnings += inner.pipeline.source.readerWarnings
      facets.append(Pipeline.Facet(name: name, stages: inner.pipeline.stages))
    }
    hasDistance = false
    add(.facet(facets))
  }
}
