/// One key of a query document with its value, read as the type that the key demands.
struct Parameter {
  private let key: Bytes
  private let value: PackedValue
  private let owner: Document

  /// `key` and `value` must lie inside `owner`.
  init(_ key: Bytes, _ value: PackedValue, in owner: Document) {
    self.key = key
    self.value = value
    self.owner = owner
  }

  func document() throws(QueryError) -> Document {
    guard case .document(let document) = owner.value(of: value) else { throw mistyped("an object") }
    return document
  }

  func list() throws(QueryError) -> [Value] {
    guard case .array(let elements) = owner.value(of: value) else { throw mistyped("a list") }
    return elements
  }

  func text() throws(QueryError) -> String {
    guard value.kind == .string else { throw mistyped("a string") }
    return value.contents.string
  }

  /// A list of strings, or one string with commas.
  func names() throws(QueryError) -> [String] {
    if value.kind == .string { return value.contents.string.commaSeparatedItems }
    guard value.kind == .array, value.elements.allSatisfy({ $0.kind == .string }) else {
      throw mistyped("field names")
    }
    return value.elements.map(\.contents.string)
  }

  func wholeNumber() throws(QueryError) -> Int {
    guard let number = owner.value(of: value).intValue else { throw mistyped("a whole number") }
    return number
  }

  /// `true`, `false`, 1 or 0.
  func flag() throws(QueryError) -> Bool {
    if value.kind == .bool { return value.payload(Bool.self) }
    guard value.number == 0 || value.number == 1 else { throw mistyped("1 or 0") }
    return value.number == 1
  }

  /// The error for a key that is none of `known`.
  func unknown(in dialect: String, known: [String]) -> QueryError {
    QueryError(
      .invalidQuery, "unknown key \(key.string.quoted) in a \(dialect) query",
      hint: key.string.didYouMean(among: known)
        ?? "the keys are \(known.joined(separator: ", "))")
  }

  private func mistyped(_ expected: String) -> QueryError {
    let found = value.isContainer ? value.typeDescription : owner.value(of: value).json.abbreviated
    return QueryError(.invalidQuery, "\(key.string.quoted) must be \(expected), not \(found)")
  }

  static func requireNotNegative(_ number: Int, _ name: StaticString) throws(QueryError) {
    guard number >= 0 else {
      throw QueryError(.invalidQuery, "'\(name)' must be zero or more, not \(number)")
    }
  }
}

extension Value {
  /// A hint only chooses an index, except for the one that turns the order of the results round.
  func requireHintWithoutEffect() throws(QueryError) {
    guard let direction = documentValue?["$natural"], direction.doubleValue != 1 else { return }
    throw QueryError(
      .unsupported, "the hint {$natural: \(direction.json.abbreviated)} changes the order of the results",
      hint: "sort by a field, such as {_id: -1}")
  }
}
