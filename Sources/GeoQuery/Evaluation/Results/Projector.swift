/// Applies a ``Projection``. Fields keep their stored order, and those that it computes follow them.
final class Projector: Sendable {
  /// What happens at one key, and under it.
  private struct Node: Sendable {
    var action: Projection.Action?
    var children: [[UInt8]: Node] = [:]
    /// The keys at or under which a value is computed, in the order in which they are first written.
    var computedKeys: [[UInt8]] = []
    /// Its position among its siblings.
    var place = 0

    mutating func add(_ action: Projection.Action, at keys: ArraySlice<[UInt8]>, isComputed: Bool) {
      guard let key = keys.first else {
        self.action = action
        return
      }
      let place = children[key]?.place ?? children.count
      if isComputed, children[key]?.computedKeys.isEmpty != false {
        let before = computedKeys.lastIndex { children[$0]?.place ?? 0 < place }
        computedKeys.insert(key, at: (before ?? -1) + 1)
      }
      children[key, default: Node(place: place)].add(action, at: keys.dropFirst(), isComputed: isComputed)
    }
  }

  /// What is known of one document before it is written.
  private struct Context {
    var distance: Value?
    /// The results of `$elemMatch`, by key.
    var firstMatches: [[UInt8]: Value] = [:]
    /// `$slice` does not reach into an array that lies directly in an array.
    var isInNestedArray = false
    var scope: ExpressionScope?

    func value(of action: Projection.Action, at key: [UInt8]) throws(QueryError) -> Value? {
      switch action {
      case .constant(let value): value
      case .distance: distance
      case .computed(let expression):
        try scope?.result(of: expression, for: String(decoding: key, as: UTF8.self))
      case .firstMatch: firstMatches[key]
      case .include, .exclude, .slice: nil
      }
    }
  }

  private let root: Node
  private let isInclusion: Bool
  private let elementTests: [(key: String, query: Result<PreparedQuery, QueryError>)]
  private let measure: ReportedDistance?
  private let hasExpression: Bool
  private let budget: Budget?

  /// Returns `nil` if `query` returns whole documents.
  convenience init?(_ query: Query, budget: Budget?) {
    guard let projection = query.projection else { return nil }
    self.init(projection, near: query.near, budget: budget)
  }

  /// - Parameter near: What a distance is measured from, where the caller does not pass it.
  init(_ projection: Projection, near: Near?, budget: Budget? = nil) {
    var (root, tests) = (Node(), [(key: String, query: Result<PreparedQuery, QueryError>)]())
    for entry in projection.entries {
      if let filter = entry.elementFilter {
        tests.append(
          (
            entry.path.text,
            Result { () throws(QueryError) in try PreparedQuery(Query(root: filter), budget: budget) }
          ))
      }
      root.add(
        entry.action, at: entry.path.parts.map { Array($0.utf8) }[...],
        isComputed: entry.isComputed || entry.elementFilter != nil)
    }
    let id = Array("_id".utf8)
    if root.children[id] == nil { root.add(.include, at: [id], isComputed: false) }
    self.root = root
    isInclusion = projection.isInclusion
    elementTests = tests
    (hasExpression, self.budget) = (!projection.expressions.isEmpty, budget)
    measure = projection.returnsDistance ? near.map(ReportedDistance.init) : nil
  }

  /// - Throws: `limit` if a pattern of `$elemMatch` hits its limit, or computed values take the result past 16 MiB.
  func projected(_ document: Document, distance: Double? = nil) throws(QueryError) -> Document {
    var context = Context(distance: (distance ?? measure?.distance(in: document)).map(Value.double))
    if hasExpression { context.scope = ExpressionScope(document, budget: budget) }
    for (key, query) in elementTests {
      for element in document[key]?.arrayValue ?? [] where try query.get().matches([key: [element]]) {
        context.firstMatches[Array(key.utf8)] = [element]
        break
      }
    }
    return try document.withPacked { document throws(QueryError) in
      var output = PackedWriter(capacity: min(document.size, 1024))
      try writeDocument(document, root, context, to: &output)
      guard root.computedKeys.isEmpty || output.offset <= Limits.maxBytes else {
        throw Limits.tooLarge("with what the projection adds, a result")
      }
      if hasExpression, output.value(at: 0).isDeeper(than: Limits.maxDepth) {
        throw Limits.tooDeep("a result")
      }
      return output.finish()
    }
  }

  /// With no source, or a scalar for one, this writes the computed fields alone.
  private func writeDocument(
    _ source: PackedValue?, _ node: Node, _ context: Context, to output: inout PackedWriter
  ) throws(QueryError) {
    let mark = output.begin(.document)
    var written = Set<[UInt8]>()
    if let source, source.kind == .document {
      for (key, value) in source.fields {
        if let child = node.children[Array(key)] {
          if try writeField(key, value, child, context, to: &output), !node.computedKeys.isEmpty {
            written.insert(Array(key))
          }
        } else if !isInclusion {
          output.key(bytes: key)
          output.append(packed: value)
        }
      }
    }
    for key in node.computedKeys where !written.contains(key) {
      guard let child = node.children[key], output.offset <= Limits.maxBytes else { continue }
      if child.action == nil {
        key.withUnsafeBufferPointer { output.key(bytes: $0) }
        try writeDocument(nil, child, context, to: &output)
      } else if let action = child.action, let value = try context.value(of: action, at: key) {
        key.withUnsafeBufferPointer { output.key(bytes: $0) }
        output.append(value)
      }
    }
    output.end(mark)
  }

  /// Writes a stored field that the projection names, and returns whether it did.
  private func writeField(
    _ key: Bytes, _ value: PackedValue, _ node: Node, _ context: Context, to output: inout PackedWriter
  ) throws(QueryError) -> Bool {
    switch node.action {
    case .none:
      guard keeps(value, under: node) else { return false }
      output.key(bytes: key)
      try write(value, node, context, to: &output)
    case .exclude: return false
    case .slice(let start, let count) where value.kind == .array && !context.isInNestedArray:
      output.key(bytes: key)
      let mark = output.begin(.array)
      let first = start < 0 ? max(0, value.childCount + start) : start
      for element in value.elements.dropFirst(first).prefix(count) { output.append(packed: element) }
      output.end(mark)
    case .include, .slice:
      output.key(bytes: key)
      output.append(packed: value)
    case .some(let action):
      // An exclusion keeps the stored field's place for the value that replaces it.
      guard !isInclusion, output.offset <= Limits.maxBytes,
        let replacement = try context.value(of: action, at: Array(key))
      else { return false }
      output.key(bytes: key)
      output.append(replacement)
    }
    return true
  }

  /// Including a path under a scalar drops the scalar.
  private func keeps(_ value: PackedValue, under node: Node) -> Bool {
    value.isContainer || !isInclusion || !node.computedKeys.isEmpty
  }

  private func write(_ value: PackedValue, _ node: Node, _ context: Context, to output: inout PackedWriter)
    throws(QueryError)
  {
    if value.kind == .array {
      let mark = output.begin(.array)
      for element in value.elements where keeps(element, under: node) {
        // A constant is repeated in every element, so stop as soon as the result is too large to be returned.
        guard node.computedKeys.isEmpty || output.offset <= Limits.maxBytes else { break }
        var inner = context
        inner.isInNestedArray = context.isInNestedArray || element.kind == .array
        try write(element, node, inner, to: &output)
      }
      output.end(mark)
    } else if value.kind == .document || !node.computedKeys.isEmpty {
      try writeDocument(value, node, context, to: &output)
    } else {
      output.append(packed: value)
    }
  }
}

extension Projection {
  /// Returns what the projection gives of `document`, for a backend that fetches whole documents.
  ///
  /// - Parameters:
  ///   - document: A whole document.
  ///   - near: The query's near condition, from which ``Rule/distance`` is measured.
  public func apply(to document: Document, near: Near? = nil) throws(QueryError) -> Document {
    try Projector(self, near: near).projected(document)
  }
}
