/// Hands out the arguments and variables of a predicate, and checks their types.
struct KinveyBindings {
  private let arguments: [Value]
  private var variables: [String: (value: Value, size: Int)] = [:]
  private var used = 0
  /// A short predicate can repeat a large variable, so the bytes of every use count toward the size limit.
  private var substitutedBytes = 0

  init(arguments: [Value], variables: Document) {
    self.arguments = arguments
    variables.withPacked { packed in
      for (name, value) in packed.fields {
        self.variables[name.string] = (variables.value(of: value), value.size)
      }
    }
  }

  mutating func nextConstant(for specifier: KinveySpecifier) throws(QueryError) -> KinveyConstant {
    let argument = try next()
    switch specifier {
    case .integer where !argument.isInteger: throw mistyped(argument, "an integer")
    case .number where argument.doubleValue == nil: throw mistyped(argument, "a number")
    case .integer, .number, .value, .key: break
    }
    do { return try KinveyConstant(argument) } catch { throw error.at("argument \(used)") }
  }

  /// The dotted path for a `%K`.
  mutating func nextKey() throws(QueryError) -> String {
    let argument = try next()
    guard case .string(let key) = argument else { throw mistyped(argument, "a key, as a string") }
    guard Self.isKey(key) else {
      throw QueryError(
        .argument, "argument \(used), \(key.quoted), is not a key",
        hint: "no part of a path may be empty or start with $")
    }
    return key
  }

  /// Whether `%K` takes this path.
  static func isKey(_ text: String) -> Bool {
    var previous = UInt8(ascii: ".")
    for byte in text.utf8 {
      if byte == 0
        || previous == UInt8(ascii: ".") && (byte == UInt8(ascii: ".") || byte == UInt8(ascii: "$"))
      {
        return false
      }
      previous = byte
    }
    return previous != UInt8(ascii: ".")
  }

  mutating func variable(_ name: String) throws(QueryError) -> KinveyConstant {
    guard substitutedBytes <= Limits.maxBytes else { throw Self.tooLarge }
    guard let (value, size) = variables[name] else {
      // Only the first error is reported, so the search for a suggestion need never run again.
      substitutedBytes = .max
      throw QueryError(
        .argument, "the variable $\(name.abbreviated) has no value",
        hint: name.closestMatch(in: variables.keys.sorted()).map { "did you mean $\($0)?" }
          ?? "give it one under 'variables'")
    }
    substitutedBytes += size
    guard substitutedBytes <= Limits.maxBytes else { throw Self.tooLarge }
    do { return try KinveyConstant(value) } catch { throw error.at("$\(name.abbreviated)") }
  }

  func requireAllUsed() throws(QueryError) {
    guard used < arguments.count else { return }
    throw QueryError(
      .argument, "too many arguments: the predicate takes \(used) and has \(arguments.count)",
      hint: "a %@ between quotes is plain text, and takes none")
  }

  private static var tooLarge: QueryError { Limits.tooLarge("the predicate, with its variables filled in,") }

  private mutating func next() throws(QueryError) -> Value {
    guard used < arguments.count else {
      throw QueryError(
        .argument, "too few arguments: there is no argument \(used + 1)", hint: "give one for each specifier")
    }
    used += 1
    return arguments[used - 1]
  }

  private func mistyped(_ argument: Value, _ expected: String) -> QueryError {
    QueryError(
      .argument, "argument \(used) must be \(expected), not \(argument.json.abbreviated)",
      hint: "%@ takes any value")
  }
}
