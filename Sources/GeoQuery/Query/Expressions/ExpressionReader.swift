extension QueryExpression {
  /// Reads an expression in MongoDB's notation.
  ///
  /// - Throws: `invalid-query` for what the server refuses, and `unsupported`, by name, for any other operator.
  public init(_ written: Value) throws(QueryError) {
    try written.requireShallow()
    self = try ExpressionReader().expression(written)
  }

  /// The expression as it is read back. One that was built by hand may hold a name that would mean something else.
  func checked() throws(QueryError) -> QueryExpression {
    func trimmed(_ expression: QueryExpression) -> QueryExpression {
      let result = expression.mappingChildren { child, _ in trimmed(child) }
      guard case .call(let known, let operands) = result else { return result }
      return .call(known, operands.reversed().drop { $0 == nil }.reversed())
    }
    let (built, read) = (trimmed(self), try QueryExpression(written))
    guard built == read else {
      throw QueryError(
        .invalidQuery, "the expression \(description.abbreviated) has a bad name, or lacks an operand")
    }
    return read
  }
}

/// Reads expressions in MongoDB's notation.
struct ExpressionReader {
  typealias Named = QueryExpression.Named

  private static let ownForms = ["$literal", "$let", "$map", "$filter", "$switch"]
  private static let utc: [Value] = ["UTC", "GMT", "Z", "Etc/UTC", "Etc/GMT", "+00", "+0000", "+00:00"]

  /// The variables that are defined here.
  var variables: [String] = []
  /// A server works out the constants of a join only once it has a row.
  var isInJoin = false

  func expression(_ written: Value) throws(QueryError) -> QueryExpression {
    let expression = try QueryError.wrapping { try read(written) }
    if !isInJoin { _ = try expression.folded() }
    return expression
  }

  /// The `vars` of `$let`, or the `let` of `$lookup`.
  func definitions(_ written: Value, of owner: String) throws(QueryError) -> [Named] {
    try QueryError.wrapping {
      try written.object(for: owner).map { Named(try Self.variableName(.string($0.key)), try read($0.value)) }
    }
  }

  func defining(_ names: [String]) -> ExpressionReader {
    ExpressionReader(variables: variables + names, isInJoin: isInJoin)
  }

  private func read(_ written: Value) throws -> QueryExpression {
    switch written {
    case .string(let text) where text.utf8.first == UInt8(ascii: "$"): return try reference(text)
    case .array(let items): return .list(try items.map(read))
    case .document(let object):
      guard let (name, operand) = object.first(where: { _ in true }), name.utf8.first == UInt8(ascii: "$")
      else {
        try object.requirePlainKeys(in: "an object")
        return .object(try object.map { Named($0.key, try read($0.value)) })
      }
      guard object.count == 1 else {
        throw QueryError(
          .invalidQuery, "\(name.abbreviated) has other keys beside it",
          hint: "give each operator its own braces")
      }
      return try Self.ownForms.contains(name) ? ownForm(name, operand) : call(name, operand)
    default: return .constant(written)
    }
  }

  private func reference(_ text: String) throws -> QueryExpression {
    let rest = text.utf8.dropFirst()
    guard rest.first == UInt8(ascii: "$") else {
      return .field(try FieldPath(strict: String(Substring(rest))))
    }
    let head = rest.dropFirst().prefix { $0 != UInt8(ascii: ".") }
    let name = String(Substring(head))
    let path =
      head.endIndex == rest.endIndex
      ? nil : try FieldPath(strict: String(Substring(rest[head.endIndex...].dropFirst())))
    switch name {
    case "ROOT", "CURRENT": return path.map(QueryExpression.field) ?? .document
    case "NOW": return path == nil ? .now : .missing
    case "REMOVE": return .missing
    case "CLUSTER_TIME", "USER_ROLES", "SEARCH_META", "IS_MR", "JS_SCOPE":
      throw QueryError(.unsupported, "the variable $$\(name) is not supported")
    case _ where variables.contains(where: name.isBytewiseEqual): return .variable(name, path: path)
    default:
      throw QueryError(
        .invalidQuery, "the variable \("$$\(name)".quoted) is not defined",
        hint: name.didYouMean(among: variables + ["ROOT", "NOW", "REMOVE"]) ?? "a field has one dollar sign")
    }
  }

  private static func variableName(_ written: Value) throws -> String {
    guard written != "CURRENT" else {
      throw QueryError(.unsupported, "a new meaning for $$CURRENT is not supported")
    }
    guard let name = written.stringValue, let first = name.utf8.first, first >= 0x80 || first &- 97 < 26,
      name.utf8.allSatisfy({ $0 >= 0x80 || $0.isDigit || ($0 | 0x20) &- 97 < 26 || $0 == UInt8(ascii: "_") })
    else {
      throw QueryError(
        .invalidQuery, "\(written.json.abbreviated) is no name for a variable",
        hint: "start with a small letter, and use letters, digits and _")
    }
    return name
  }

  private func call(_ name: String, _ operand: Value) throws -> QueryExpression {
    guard let known = QueryExpression.Operator(name) else {
      let meant = name.closestMatch(in: QueryExpression.Operator.all.map(\.name) + Self.ownForms)
      throw QueryError(
        .unsupported, "the operator \(name.abbreviated) is not supported",
        hint: meant.flatMap { $0.count > 4 ? "if it is misspelt, write \($0)" : nil })
    }
    let written = try operands(of: known, in: operand)
    try known.check?(written)
    return .call(known, try written.map { try $0.map(read) })
  }

  private func operands(of known: QueryExpression.Operator, in operand: Value) throws -> [Value?] {
    if let counts = known.counts,
      known.labels.isEmpty || operand.documentValue?.withPacked(\.isOperatorObject) != false
    {
      let items = operand.arrayValue ?? [operand]
      guard counts.contains(items.count) else {
        let more = counts.count == 1 ? "" : counts.count == 2 ? " or \(counts.upperBound)" : " or more"
        throw QueryError(
          .invalidQuery,
          "\(known.name) has \(items.count.counted("operand")), and takes \(counts.lowerBound)\(more)",
          hint: counts.upperBound == 1 ? "put a list that is the operand inside another: [[…]]" : nil)
      }
      return items
    }
    var values = try operand.options(
      known.labels + known.unsupportedLabels, requiring: known.requiredCount, of: known.name)
    for (label, value) in zip(known.unsupportedLabels, values.dropFirst(known.labels.count)) {
      guard let value, label != "timezone" || !Self.utc.contains(value) else { continue }
      throw QueryError(
        .unsupported, "\(known.name) with the \(label) \(value.json.abbreviated) is not supported",
        hint: label == "timezone" ? "dates are in UTC" : nil)
    }
    values.removeLast(known.unsupportedLabels.count)
    while values.last == .some(nil) { values.removeLast() }
    return values
  }

  private func ownForm(_ name: String, _ operand: Value) throws -> QueryExpression {
    switch name {
    case "$let":
      let parts = try operand.options(["vars", "in"], requiring: 2, of: name)
      let defined = try definitions(parts[0] ?? .null, of: "the vars of $let")
      return .binding(defined, in: try defining(defined.map(\.name)).read(parts[1] ?? .null))
    case "$map", "$filter":
      let parts = try operand.options(
        name == "$map" ? ["input", "in", "as"] : ["input", "cond", "as", "limit"], requiring: 2, of: name)
      let item = try Self.variableName(parts[2] ?? "this")
      let (input, body) = try (read(parts[0] ?? .null), defining([item]).read(parts[1] ?? .null))
      return name == "$map"
        ? .map(input, as: item, in: body)
        : .filter(input, as: item, where: body, limit: try parts[3].map(read))
    case "$switch":
      let parts = try operand.options(["branches", "default"], requiring: 1, of: name)
      guard let items = parts[0]?.arrayValue, !items.isEmpty else {
        throw QueryError(.invalidQuery, "$switch needs an array of at least one branch")
      }
      let branches = try items.map {
        try $0.options(["case", "then"], requiring: 2, of: "a branch of $switch")
      }
      return .choice(
        try branches.map { .init(try read($0[0] ?? .null), then: try read($0[1] ?? .null)) },
        otherwise: try parts[1].map(read))
    default: return .constant(operand)
    }
  }
}

extension Value {
  package func object(for owner: String) throws(QueryError) -> Document {
    guard let documentValue else {
      throw QueryError(.invalidQuery, "\(owner) needs an object, not \(typeDescription)")
    }
    return documentValue
  }

  /// The values of an object under `names`, of which the first `count` must be there, and beside which it has none.
  package func options(_ names: [String], requiring count: Int, of owner: String) throws(QueryError)
    -> [Value?]
  {
    var values = [Value?](repeating: nil, count: names.count)
    for (key, value) in try object(for: owner) {
      guard let index = names.firstIndex(of: key) else {
        throw QueryError(
          .invalidQuery, "\(owner) has no option \(key.quoted)",
          hint: key.didYouMean(among: names) ?? "the options are \(names.joined(separator: ", "))")
      }
      values[index] = value
    }
    guard let absent = values.prefix(count).firstIndex(where: { $0 == nil }) else { return values }
    throw QueryError(.invalidQuery, "\(owner) needs '\(names[absent])'")
  }
}

extension Document {
  /// Fails unless each key can name one new field.
  func requirePlainKeys(in owner: String) throws(QueryError) {
    var seen = Set<FieldPath>()
    for key in keys {
      guard !key.utf8.contains(UInt8(ascii: ".")) else {
        throw QueryError(
          .invalidQuery, "the key \(key.quoted) of \(owner) has a dot", hint: "nest another object")
      }
      guard seen.insert(try FieldPath(strict: key)).inserted else {
        throw QueryError(.invalidQuery, "\(owner) has the key \(key.quoted) twice")
      }
    }
  }
}
