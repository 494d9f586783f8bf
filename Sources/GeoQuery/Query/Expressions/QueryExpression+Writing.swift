extension QueryExpression: CustomStringConvertible {
  /// The expression in MongoDB's notation.
  public var written: Value {
    switch self {
    case .constant(let value):
      let isAmbiguous =
        value.stringValue.map { $0.utf8.first == UInt8(ascii: "$") } ?? value.withPacked(\.isContainer)
      return isAmbiguous ? ["$literal": value] : value
    case .field(let path): return .string("$" + path.text)
    case .document: return "$$ROOT"
    case .now: return "$$NOW"
    case .missing: return "$$REMOVE"
    case .variable(let name, let path): return .string("$$" + name + (path.map { "." + $0.text } ?? ""))
    case .object(let fields): return fields.written
    case .list(let items): return .array(items.map(\.written))
    case .call(let known, let operands):
      guard known.counts?.contains(operands.count) == true || known.labels.isEmpty else {
        return [known.name: Self.object(zip(known.labels, operands))]
      }
      let items = operands.map { $0?.written ?? .null }
      return [known.name: items.count == 1 && items[0].stringValue != nil ? items[0] : .array(items)]
    case .binding(let variables, let body): return ["$let": ["vars": variables.written, "in": body.written]]
    case .map(let input, let name, let body):
      return ["$map": ["input": input.written, "as": .string(name), "in": body.written]]
    case .filter(let input, let name, let test, let limit):
      return [
        "$filter": Self.object([
          ("input", input), ("as", .constant(.string(name))), ("cond", test), ("limit", limit),
        ])
      ]
    case .choice(let branches, let otherwise):
      var parts: Document = [
        "branches": .array(branches.map { ["case": $0.test.written, "then": $0.result.written] })
      ]
      parts["default"] = otherwise?.written
      return ["$switch": .document(parts)]
    }
  }

  /// ``written`` as Extended JSON.
  public var description: String { written.json }

  private static func object(_ fields: some Sequence<(String, QueryExpression?)>) -> Value {
    .document(Document(fields.compactMap { key, value in value.map { (key, $0.written) } }))
  }
}

extension [QueryExpression.Named] {
  var written: Value { .document(Document(map { ($0.name, $0.value.written) })) }
}
