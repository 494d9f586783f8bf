extension Query {
  /// Reads a Parse query. The result tests and returns Parse Server's storage form, where `objectId` is `_id`
  /// and a GeoPoint is `[longitude, latitude]`. No access control is added.
  ///
  /// - Throws: `invalid-query` or `invalid-geometry` for what Parse or MongoDB refuses, `unsupported` for what
  ///   needs another class or a text index, or `limit`.
  public init(_ parse: ParseQuery) throws(QueryError) { try self.init(parse, schema: ParseSchema()) }

  /// Reads a Parse query on a class whose fields are known. The query's own `schema` takes precedence.
  ///
  /// Unless `checksKeys`, `where` may name any stored field, as it may for the master key.
  package init(_ parse: ParseQuery, schema: ParseSchema, checksKeys: Bool = true) throws(QueryError) {
    guard parse.include.isEmpty else { throw .needsAnotherClass("'include'") }
    try Parameter.requireNotNegative(parse.skip, "skip")
    try Parameter.requireNotNegative(parse.limit ?? 0, "limit")
    var schema = schema
    try schema.declare(parse.schema)
    var reader = ParseReader(parse, schema: schema, checksKeys: checksKeys)
    var filter = try reader.read(parse.where)
    if reader.hasMarkedPointer {
      // A field type inferred from one constraint applies to all the others.
      reader = ParseReader(parse, schema: reader.schema, checksKeys: checksKeys)
      filter = try reader.read(parse.where)
    }
    self.init(root: filter, near: reader.near)
    if !parse.order.isEmpty { sort = try reader.sort(parse.order) }
    if parse.keys != nil || !parse.excludeKeys.isEmpty {
      projection = try reader.projection(keys: parse.keys, excluding: parse.excludeKeys)
    }
    skip = parse.skip
    limit = parse.limit
    wantsCount = parse.count
    readerWarnings = reader.warnings
    impliedCircles = reader.impliedCircles
  }
}

/// Reads a `where` object straight from its packed form.
struct ParseReader {
  typealias Field = ParseSchema.Field

  var schema: ParseSchema
  let rules: ParseQuery.Rules
  /// Whether only a count is asked for, so that near need not order anything.
  let countsOnly: Bool
  private let checksKeys: Bool
  var near: Near?
  var impliedCircles: Set<Circle> = []
  /// The innermost enclosing operator that does not allow near.
  private(set) var barrier: StaticString?
  /// The first field that has a geo-point condition.
  var geoPointField: FieldPath?
  private(set) var hasMarkedPointer = false
  private(set) var warnings: [QueryWarning] = []

  init(_ query: ParseQuery, schema: ParseSchema, checksKeys: Bool) {
    self.schema = schema
    self.checksKeys = checksKeys
    rules = query.rules
    countsOnly = query.count && query.limit == 0
  }

  mutating func read(_ constraints: Document) throws(QueryError) -> FilterNode {
    defer { withExtendedLifetime(constraints) {} }
    return try filter(constraints.packed, depth: 1)
  }

  mutating func warn(_ code: QueryWarning.Code, _ message: @autoclosure () -> String) {
    // A mistake that is repeated for each vertex of a polygon needs saying only a few times.
    guard warnings.count(where: { $0.code == code }) < 8 else { return }
    let warning = QueryWarning(code, message())
    if !warnings.contains(warning) { warnings.append(warning) }
  }

  // MARK: Logic

  private mutating func filter(_ object: PackedValue, depth: Int) throws(QueryError) -> FilterNode {
    guard depth <= Limits.maxDepth else { throw Limits.tooDeep("the query") }
    var nodes: [FilterNode] = []
    nodes.reserveCapacity(object.childCount)
    for (key, value) in object.fields {
      if key.first == UInt8(ascii: "$") {
        nodes.append(try group(key, value, depth: depth))
      } else {
        try addConstraints(on: key, value, to: &nodes)
      }
    }
    return .conjunction(of: nodes)
  }

  private mutating func group(_ key: Bytes, _ list: PackedValue, depth: Int) throws(QueryError) -> FilterNode
  {
    try Self.checkGroup(key, list)
    let outer = barrier
    defer { barrier = outer }
    if key.equals(literal: "$nor") { barrier = "$nor" }
    if key.equals(literal: "$or"), list.childCount > 1 { barrier = "$or" }
    var nodes: [FilterNode] = []
    for part in list.elements { nodes.append(try filter(part, depth: depth + 2)) }
    return key.equals(literal: "$and")
      ? .and(nodes, .list) : key.equals(literal: "$or") ? .or(nodes) : .nor(nodes)
  }

  private static func checkGroup(_ key: Bytes, _ list: PackedValue) throws(QueryError) {
    switch key {
    case "$or", "$and", "$nor":
      guard list.kind == .array, !list.contents.isEmpty, list.elements.allSatisfy({ $0.kind == .document })
      else {
        throw QueryError(.invalidQuery, "\(key.string) needs a list of one or more objects")
      }
    case "$limit", "$skip", "$order", "$keys", "$excludeKeys", "$count", "$include", "$className":
      throw QueryError(
        .invalidQuery, "a part of $or, $and or $nor cannot have its own \(key.string.dropFirst())",
        hint: "set it on the whole query")
    case "$relatedTo": throw .needsAnotherClass("$relatedTo")
    case "$text": throw needsTextIndex("$text")
    default:
      throw QueryError(
        .invalidQuery, "Parse has no top-level operator \(key.string.quoted)",
        hint: "only $and, $or and $nor stand in place of a key")
    }
  }

  static func needsTextIndex(_ construct: String) -> QueryError {
    QueryError(.unsupported, "\(construct) needs a text index", hint: "test for a substring with $regex")
  }

  // MARK: Fields

  private mutating func addConstraints(
    on key: Bytes, _ value: PackedValue, to nodes: inout [FilterNode]
  ) throws(QueryError) {
    if let (typed, operators) = Self.splitting(typedValue: value) {
      for part in [typed, operators] {
        try part.withPacked { part throws(QueryError) in try addConstraints(on: key, part, to: &nodes) }
      }
      return
    }
    var field = try schema.field(key, checksName: checksKeys)
    do throws(QueryError) {
      let hasOperators =
        value.firstKey?.first == UInt8(ascii: "$")
      if field.type == nil, !field.isDotted, let pointer = Self.pointerOperand(of: value, hasOperators) {
        schema.declare(key.string, as: .pointer(targetClass: try ParsePointer(pointer).className))
        hasMarkedPointer = true
        field = try schema.field(key, checksName: checksKeys)
      }
      guard field.type?.isRelation != true else { throw .needsAnotherClass("a Relation") }
      if hasOperators {
        try addOperators(value, on: field, to: &nodes)
      } else {
        nodes.append(.field(field.path, [try equality(with: value, on: field)]))
      }
    } catch {
      throw error.at(key.string.quoted)
    }
  }

  /// The two parts of `{__type: Date, iso: …, $gt: …}`, which an SDK sends for equality and another constraint.
  private static func splitting(typedValue value: PackedValue) -> (typed: Document, operators: Document)? {
    guard value["__type"] != nil, value.fields.contains(where: { $0.key.first == UInt8(ascii: "$") }) else {
      return nil
    }
    let fields = value.fields.map { (key: $0.key.string, value: Value(copying: $0.value)) }
    func part(isOperator: Bool) -> Document {
      Document(
        fields.filter { ($0.key.utf8.first == UInt8(ascii: "$")) == isOperator }.map { ($0.key, $0.value) })
    }
    return (part(isOperator: false), part(isOperator: true))
  }

  /// A Pointer under equality, `$ne`, `$in` or `$nin`, which shows that the field is a pointer field.
  private static func pointerOperand(of value: PackedValue, _ hasOperators: Bool) -> PackedValue? {
    func isPointer(_ operand: PackedValue) -> Bool { operand["__type"]?.equals(literal: "Pointer") == true }
    guard hasOperators else { return isPointer(value) ? value : nil }
    for (name, operand) in value.fields where operand.isContainer {
      switch name {
      case "$eq", "$ne": if isPointer(operand) { return operand }
      case "$in", "$nin":
        for item in operand.elements where item.isContainer {
          if let pointer = item.kind == .array ? item.elements.first(where: isPointer) : item,
            isPointer(pointer)
          {
            return pointer
          }
        }
      default: break
      }
    }
    return nil
  }
}
