/// Reads MongoDB's aggregation stages into a ``Pipeline``.
struct PipelineReader {
  /// MongoDB's own bound.
  private static let maxStageCount = 1000

  var pipeline = Pipeline()
  var expressions = ExpressionReader()
  /// Whether the documents still have a distance for `$meta`.
  var hasDistance = false
  /// A facet has no source of its own to fold stages into.
  var isFacet = false
  var joinDepth = 0
  var isFirstStage = true

  /// Reads the object under `mongo` in a query document, which has `pipeline` or `distinct`.
  static func pipeline(fromParts parts: Document) throws(QueryError) -> Pipeline {
    let allowed = parts["pipeline"] == nil ? ["distinct", "filter", "limit"] : ["pipeline"]
    var seen = Set<String>()
    if let stray = parts.keys.first(where: { !allowed.contains($0) || !seen.insert($0).inserted }) {
      throw QueryError(
        .invalidQuery, "\(stray.quoted) cannot stand beside '\(allowed[0])' in a mongo query",
        hint: allowed.count == 1 ? "write it as a stage" : "only filter and limit can, once each")
    }
    if let stages = parts["pipeline"] { return try pipeline(from: stages) }
    var rest = parts
    rest["distinct"] = nil
    var pipeline = try Pipeline(Query(MongoQuery(document: rest)))
    let limit = pipeline.source.limit.take()
    pipeline.stages = [.distinct(try path(parts["distinct"] ?? .null, for: "distinct"))]
    if let limit { pipeline.stages.append(.limit(limit)) }
    return pipeline
  }

  static func pipeline(from list: Value) throws(QueryError) -> Pipeline {
    try list.withPacked { packed throws(QueryError) in
      guard packed.size <= 2 * Limits.maxBytes else { throw Limits.tooLarge("the pipeline") }
      guard !packed.isDeeper(than: Limits.maxDepth) else { throw Limits.tooDeep("the pipeline") }
    }
    var reader = PipelineReader()
    try reader.read(stages: list)
    return reader.pipeline
  }

  mutating func read(stages list: Value) throws(QueryError) {
    guard let stages = list.arrayValue else {
      throw QueryError(.invalidQuery, "a pipeline must be an array of stages, not \(list.typeDescription)")
    }
    guard stages.count <= Self.maxStageCount else {
      throw QueryError(.limit, "a pipeline has at most \(Self.maxStageCount) stages, not \(stages.count)")
    }
    for (index, stage) in stages.enumerated() {
      do { try read(stage) } catch { throw error.at("stage \(index + 1)") }
    }
  }

  mutating func add(_ stage: Pipeline.Stage) {
    isFirstStage = isFirstStage && [.match(.always), .skip(0)].contains(stage)
    if isFacet { pipeline.stages.append(stage) } else { pipeline.append(stage) }
  }

  private mutating func read(_ stage: Value) throws(QueryError) {
    guard let object = stage.documentValue, object.count == 1, let name = object.keys.first,
      name.hasPrefix("$"), let body = object[name]
    else {
      let meant = stage.documentValue?.keys.map { "$" + $0 }.first(where: Pipeline.Stage.names.contains)
      throw QueryError(
        .invalidQuery, "a stage is an object with one key that starts with $, not \(stage.json.abbreviated)",
        hint: meant.map { "write \($0), with its dollar sign" }
          ?? "write a filter as {$match: …}, and give each stage its own braces")
    }
    switch name {
    case "$geoNear": try readGeoNear(body.object(for: name))
    case "$match":
      let node = try filter(body, for: name)
      add(.match(node))
    case "$sort":
      let keys = try Query(MongoQuery(sort: body.object(for: name))).sort
      guard !keys.isEmpty else { throw QueryError(.invalidQuery, "$sort needs at least one key") }
      add(.sort(keys))
    case "$skip": add(.skip(try Self.count(body, for: name, atLeast: 0)))
    case "$limit": add(.limit(try Self.count(body, for: name, atLeast: 1)))
    case "$project", "$addFields", "$set":
      try readProjection(body.object(for: name), isSet: name != "$project")
    case "$unset": try readUnset(body)
    case "$unwind": try readUnwind(body)
    case "$lookup": try readLookup(body)
    case "$group": try readGroup(body.object(for: name))
    case "$sortByCount": try readSortByCount(body)
    case "$facet": try readFacet(body.object(for: name))
    case "$replaceRoot":
      let root = try body.options(["newRoot"], requiring: 1, of: name)[0] ?? .null
      add(.replaceRoot(try expressions.expression(root)))
    case "$replaceWith": add(.replaceRoot(try expressions.expression(body)))
    case "$count":
      let key = try Self.path(body, for: name)
      guard key != .id, key.parts.count == 1 else {
        throw QueryError(.invalidQuery, "$count needs a name that has no dot and is not _id")
      }
      add(.count(key))
    default:
      throw QueryError(
        .unsupported, "the stage \(name.abbreviated) is not supported",
        hint: name.didYouMean(among: Pipeline.Stage.names)
          ?? "the stages are \(Pipeline.Stage.names.joined(separator: ", "))")
    }
  }

  // MARK: $geoNear

  private static let nearOptions = [
    "near", "distanceField", "spherical", "maxDistance", "minDistance", "query", "key", "distanceMultiplier",
    "includeLocs",
  ]

  private mutating func readGeoNear(_ options: Document) throws(QueryError) {
    guard isFirstStage, !isFacet else {
      throw QueryError(
        .invalidQuery, "$geoNear must be the first stage", hint: "move a $match before it into its 'query'")
    }
    if let stray = options.keys.first(where: { !Self.nearOptions.contains($0) && $0 != "uniqueDocs" }) {
      throw QueryError(
        .invalidQuery, "$geoNear has no option \(stray.quoted)",
        hint: ["limit", "num"].contains(stray)
          ? "add a $limit stage after it"
          : stray.didYouMean(among: Self.nearOptions)
            ?? "the options are \(Self.nearOptions.joined(separator: ", "))")
    }
    guard let distanceField = options["distanceField"] else {
      throw QueryError(
        .invalidQuery, "$geoNear needs 'distanceField'", hint: "add distanceField: \"distance\"")
    }
    var output = Pipeline.NearOutput(distanceField: try Self.path(distanceField, for: "distanceField"))
    if let field = options["includeLocs"] { output.locationField = try Self.path(field, for: "includeLocs") }
    if let multiplier = options["distanceMultiplier"] {
      guard let number = multiplier.doubleValue, number >= 0 else {
        throw QueryError(
          .invalidQuery,
          "distanceMultiplier must be a number, zero or more, not \(multiplier.json.abbreviated)")
      }
      output.multiplier = number
    }
    var plain = options
    if joinDepth > 0, let point = options["near"], let center = try? expressions.expression(point),
      center.contains(where: { if case .variable = $0 { true } else { false } })
    {
      guard !center.contains(where: { $0.fieldPath != nil || $0 == .document }) else {
        throw QueryError(.invalidQuery, "the near of $geoNear can read variables, but no field")
      }
      plain["near"] = ["type": "Point", "coordinates": [0, 0]]
      output.center = .init(point: center, options: options)
    }
    pipeline.source = try Self.nearQuery(plain)
    pipeline.needsLocationField = options["key"] == nil
    let node = try filter(options["query"] ?? [:], for: "query")
    pipeline.source.root = node
    (pipeline.stages, hasDistance, isFirstStage) = ([.nearOutput(output)], true, false)
  }

  /// Reads the point and the bounds as the near condition of `find` that means the same.
  static func nearQuery(_ options: Document) throws(QueryError) -> Query {
    for name in ["near", "minDistance", "maxDistance"] {
      let operand = options[name]?.documentValue?["coordinates"] ?? options[name] ?? .null
      let isComputed = (operand.arrayValue ?? [operand]).contains {
        $0.stringValue?.hasPrefix("$$") == true
          || $0.documentValue?.keys.first.flatMap(QueryExpression.Operator.init) != nil
      }
      if isComputed {
        throw QueryError(
          .unsupported, "an expression as the \(name) of $geoNear is not supported",
          hint: "inside $lookup, near may be a variable")
      }
    }
    guard let point = options["near"], point.withPacked({ $0.isContainer && $0["$geometry"] == nil }) else {
      throw QueryError(
        .invalidGeometry, "$geoNear needs a point under 'near'",
        hint: "write {type: \"Point\", coordinates: [longitude, latitude]}, with no $geometry around it")
    }
    if let named = point.withPacked({ $0["__type"] == nil ? nil : $0.namedPoint }) {
      throw QueryError(
        .invalidGeometry, "$geoNear takes GeoJSON under 'near', not Parse's GeoPoint",
        hint: "write {type: \"Point\", coordinates: [\(named.x.shortText), \(named.y.shortText)]}")
    }
    let flag = options["spherical"] ?? false
    let isSpherical = flag != false && flag != .null && flag.doubleValue != 0
    var condition: Document = [isSpherical ? "$nearSphere" : "$near": point]
    for name in ["minDistance", "maxDistance", "uniqueDocs"] {
      if let value = options[name] { condition.append("$" + name, value) }
    }
    let key = try path(options["key"] ?? "location", for: "key")
    var query = try Query(MongoQuery(filter: ["$and": [["near": .document(condition)]]]))
    query.near?.path = key
    return query
  }

  // MARK: Operands

  private mutating func filter(_ value: Value, for name: String) throws(QueryError) -> FilterNode {
    let query = try FilterReader.query(from: value.object(for: name), expressions: expressions)
    guard query.near == nil else {
      throw QueryError(
        .invalidQuery, "\(name) cannot hold a near condition",
        hint: "start the pipeline with $geoNear, or test a circle with $geoWithin and $centerSphere")
    }
    pipeline.source.readerWarnings += query.readerWarnings
    return query.root
  }

  static func path(_ value: Value, for name: String) throws(QueryError) -> FieldPath {
    guard let text = value.stringValue else {
      throw QueryError(.invalidQuery, "\(name) needs the name of a field, not \(value.typeDescription)")
    }
    return try FieldPath(strict: text)
  }

  private static func count(_ value: Value, for name: String, atLeast least: Int64) throws(QueryError) -> Int
  {
    guard let count = value.withPacked(\.exactInteger), count >= least else {
      throw QueryError(
        .invalidQuery, "\(name) needs a whole number, \(least) or more, not \(value.json.abbreviated)")
    }
    return Int(clamping: count)
  }
}
