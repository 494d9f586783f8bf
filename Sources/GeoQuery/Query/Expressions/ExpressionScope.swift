#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Evaluates expressions on one document. A result of `nil` is a missing value.
final class ExpressionScope {
  /// Nested `$map`s multiply, and a request need have no time limit.
  private static let maxSteps = 100_000_000

  static var now: Value { Value(Date()) }

  private let root: PackedValue
  /// What holds the root's bytes, so that its parts need no copy. Otherwise the caller keeps them alive.
  private let owner: Document?
  private let budget: Budget?
  private var variables: [(name: String, value: Value?)] = []
  private var (steps, nextCheck) = (0, 4096)

  init(_ document: Document, budget: Budget?) {
    (root, owner, self.budget) = (document.packed, document, budget)
  }
  init(packed: PackedValue, budget: Budget?) { (root, owner, self.budget) = (packed, nil, budget) }

  @inline(__always)
  func result(of expression: QueryExpression) throws(QueryError) -> Value? {
    try QueryError.wrapping { try value(of: expression) }
  }

  /// An error names the field that is being computed.
  func result(of expression: QueryExpression, for field: @autoclosure () -> String) throws(QueryError)
    -> Value?
  {
    do { return try result(of: expression) } catch {
      throw error.code == .limit ? error : error.at("in \(field().quoted)")
    }
  }

  func value(of expression: QueryExpression) throws -> Value? {
    switch expression {
    case .constant(let value): return value
    case .field(let path): return try counted(path.text.withBytes { root.value(along: $0, in: owner) })
    case .document: return try counted(.document(owner ?? Document(copying: root)))
    case .now: return Self.now
    case .missing: return nil
    case .variable(let name, let path):
      return try counted(variables.last { $0.name.isBytewiseEqual(to: name) }?.value?.value(along: path))
    case .call(let known, let operands):
      try spend(1)
      return try known.evaluate(Call(name: known.name, operands: operands, scope: self))
    case .object, .list, .binding, .map, .filter, .choice: return try value(ofCompound: expression)
    }
  }

  private func value(ofCompound expression: QueryExpression) throws -> Value? {
    switch expression {
    case .object(let fields):
      var (made, size) = ([(String, Value)](), 0)
      for field in fields {
        if let value = try value(of: field.value) { made.append((field.name, try adding(value, to: &size))) }
      }
      return .document(Document(made))
    case .list(let items):
      var size = 0
      return .array(try items.map { try adding(value(of: $0) ?? .null, to: &size) })
    case .binding(let defined, let body):
      variables += try defined.map { ($0.name, try value(of: $0.value)) }
      defer { variables.removeLast(defined.count) }
      return try value(of: body)
    case .map(let input, let name, let body):
      guard let items = try items(of: input, for: "$map") else { return .null }
      var size = 0
      return .array(try items.map { try adding(value(of: body, with: $0, as: name) ?? .null, to: &size) })
    case .filter(let input, let name, let test, let limit):
      guard let items = try items(of: input, for: "$filter") else { return .null }
      guard !items.isEmpty else { return [] }
      let call = Call(name: "$filter", operands: [limit], scope: self)
      let most = try call.given(0).map { try call.smallInteger($0, as: "its limit", atLeast: 1) } ?? .max
      var kept: [Value] = []
      for item in items where try kept.count < most && value(of: test, with: item, as: name).isTrue {
        kept.append(item)
      }
      return .array(kept)
    case .choice(let branches, let otherwise):
      guard let chosen = try branches.first(where: { try value(of: $0.test).isTrue })?.result ?? otherwise
      else {
        throw QueryError(.invalidQuery, "no branch of $switch holds for a document", hint: "add a default")
      }
      return try value(of: chosen)
    case .constant, .field, .document, .now, .missing, .variable, .call: return try value(of: expression)
    }
  }

  private func items(of input: QueryExpression, for name: String) throws -> [Value]? {
    let call = Call(name: name, operands: [input], scope: self)
    return try call.given(0).map(call.array)
  }

  private func value(of body: QueryExpression, with item: Value, as name: String) throws -> Value? {
    try spend(1)
    variables.append((name, item))
    defer { variables.removeLast() }
    return try value(of: body)
  }

  /// Returns a part of a value that is being made, and adds it to the size of that.
  func adding(_ part: Value, to size: inout Int) throws -> Value {
    guard let added = part.size(within: Limits.maxDepth - 1) else { throw Limits.tooDeep("a computed value") }
    size += added
    guard size <= Limits.maxBytes else { throw Limits.tooLarge("a computed value") }
    try spend(1 + added / 16)
    return part
  }

  /// An operator may take as long as its operand is.
  @inline(__always)
  private func counted(_ value: Value?) throws -> Value? {
    switch value {
    case .array, .document, .string: try spend((value?.size(within: .max) ?? 0) / 16)
    default: break
    }
    return value
  }

  @inline(__always)
  func spend(_ count: Int) throws {
    steps &+= count
    guard steps >= nextCheck else { return }
    nextCheck = steps + 4096
    try budget?.check()
    guard steps <= Self.maxSteps else {
      throw QueryError(.limit, "an expression takes more than 100,000,000 steps on one document")
    }
  }
}

extension Value {
  /// What an expression's path gives of this value.
  func value(along path: FieldPath?) -> Value? {
    guard let path else { return self }
    return withPacked { packed in path.text.withBytes { packed.value(along: $0, in: documentValue) } }
  }

  /// About how many bytes it takes, or `nil` if it is nested more deeply.
  func size(within levels: Int) -> Int? {
    switch self {
    case .string(let text): return 5 + text.utf8.count
    case .binary(let bytes, _): return 6 + bytes.count
    case .regularExpression(let pattern, _): return 9 + pattern.utf8.count
    case .document(let fields):
      return fields.withPacked { levels < Limits.maxDepth && $0.isDeeper(than: levels) ? nil : $0.size }
    case .array(let items):
      var size = 5
      for item in items {
        guard levels > 0, let more = item.size(within: levels - 1) else { return nil }
        size += more
      }
      return size
    default: return 9
    }
  }
}

extension PackedValue {
  /// An array gives an array of what its objects give.
  fileprivate func value(along path: Bytes, in owner: Document?) -> Value? {
    if kind == .array {
      return .array(elements.compactMap { $0.kind == .document ? $0.value(along: path, in: owner) : nil })
    }
    let end = path.firstIndex(of: UInt8(ascii: ".")) ?? path.count
    guard let inner = self[bytes: path.part(0..<end)] else { return nil }
    guard end == path.count else { return inner.value(along: path.part(end + 1..<path.count), in: owner) }
    return inner.isContainer ? owner?.value(of: inner) ?? Value(copying: inner) : Value(copying: inner)
  }
}
