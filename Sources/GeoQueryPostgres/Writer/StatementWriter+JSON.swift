import GeoQuery

// Tests of values in jsonb.
extension StatementWriter {
  /// A longer list is quicker as a hashed array than as a chain in jsonpath.
  private static var maxChain: Int { 100 }

  func test(_ condition: Filter.Condition, in place: JSONPlace) throws -> SQL {
    switch condition {
    case .compare(.equal, let operand): return try equals(oneOf: [operand], place)
    case .compare(let comparison, let operand): return try compare(place, comparison, operand)
    case .oneOf(let operands): return try equals(oneOf: operands, place)
    case .text, .pattern:
      let test = try TextTest(condition)
      return anyValue(at: place) { value in
        .any([
          test.condition(on: "\(value.string) COLLATE \"C\""),
          "\(value) = \(test.storedPattern, as: "jsonb")",
        ])
      }
    case .exists: return anyValue(at: place, openingArrays: false) { "\($0) IS NOT NULL" }
    case .size(let count):
      return anyValue(at: place, openingArrays: false) {
        "\($0) @@ \("strict $.size() == \(count)", as: "jsonpath")"
      }
    case .type(let names): return try anyValue(at: place) { value in try hasType(value, among: names) }
    case .modulo(let divisor, let remainder):
      return anyValue(at: place) { value in
        """
        CASE WHEN \(value) @@ 'strict $ >= -9223372036854775808 && $ < 9223372036854775808' \
        THEN trunc(\(value)::numeric) % \(String(divisor), as: "numeric") = \(String(remainder), as: "numeric") END
        """
      }
    case .element(let filter):
      let (sources, array) = ends(of: place, openingArrays: false)
      let alias = newAlias()
      let element: SQL = "\(alias).v"
      let tests = [
        filter.testsElementItself ? "TRUE" : element.isContainer,
        try self.condition(of: filter, inside: element),
      ]
      return .exists(in: sources + ["\(array.elements) \(alias)(v)"], where: .all(tests))
    case .bits: throw QueryError.notInPostgres("a test of bits")
    default: throw QueryError.notInPostgres("this kind of condition")
    }
  }

  func anyValue(at place: JSONPlace, openingArrays: Bool = true, where test: (SQL) throws -> SQL) rethrows
    -> SQL
  {
    let (sources, value) = ends(of: place, openingArrays: openingArrays)
    return .exists(in: sources, where: try test(value))
  }

  /// Tests by jsonpath, whose comparisons hold only within a type, as MongoDB's do.
  private func anyValue(at place: JSONPlace, passing predicate: (_ subject: String) -> String) -> SQL {
    place.laxPath.map { "\(place.root) @@ \(predicate($0), as: "jsonpath")" }
      ?? anyValue(at: place) { "\($0) @@ \("strict " + predicate("$"), as: "jsonpath")" }
  }

  private func equals(oneOf operands: [Value], _ place: JSONPlace) throws -> SQL {
    var (scalars, others, times) = ([(key: String, literal: String)](), [String](), [String]())
    for operand in operands {
      if case .date(let time) = operand {
        times.append(String(time))
      } else if operands.count <= Self.maxChain, let scalar = try operand.inJSONPath {
        scalars.append(scalar)
      } else {
        try operand.requireOneFormInJSONB()
        others.append(try operand.jsonbText)
      }
    }
    var tests: [SQL] = []
    if !scalars.isEmpty {
      if let column = place.column, place.laxPath != nil { suggest("gin", on: column, " jsonb_path_ops") }
      tests.append(
        anyValue(at: place) { (subject: String) in
          scalars.map { "\(subject)\($0.key) == \($0.literal)" }.joined(separator: " || ")
        })
    }
    if !others.isEmpty {
      tests.append(
        anyValue(at: place) { "coalesce(\($0), 'null') = ANY(\(others, asArrayOf: "jsonb"))" as SQL })
    }
    if !times.isEmpty {
      tests.append(anyValue(at: place) { "\($0.milliseconds) = ANY(\(times, asArrayOf: "numeric"))" as SQL })
    }
    return .any(tests)
  }

  private func compare(_ place: JSONPlace, _ comparison: Comparison, _ operand: Value) throws -> SQL {
    let (isStrict, isUpperBound) = (
      comparison == .less || comparison == .greater, comparison == .less || comparison == .lessOrEqual
    )
    if operand == .null || operand.doubleValue?.isNaN == true {
      return isStrict ? "FALSE" : try equals(oneOf: [operand], place)
    }
    if case .date(let time) = operand {
      return anyValue(at: place) {
        "\($0.milliseconds) \(comparison.sql) \(String(time), as: "numeric")" as SQL
      }
    }
    guard let (key, literal) = try operand.inJSONPath else {
      throw QueryError.notInPostgres(
        "an order against \(String(operand.json.prefix(60)))", hint: "compare its fields")
    }
    let sign = comparison.sql.text
    guard let number = operand.doubleValue else {
      return anyValue(at: place) { (subject: String) in "\(subject)\(key) \(sign) \(literal)" }
    }
    // The two infinities are wrapped, and every finite number lies between them.
    let infinities = [-Double.infinity, .infinity].filter {
      $0 == number ? !isStrict : ($0 < number) == isUpperBound
    }
    let finite =
      number.isFinite ? "\(sign) \(literal)" : (number > 0) == isUpperBound ? "> -1e309" : "> 1e309"
    return anyValue(at: place) { (subject: String) in
      (["\(subject) \(finite)"] + infinities.map { "\(subject).\"$numberDouble\" == \"\($0.inputText)\"" })
        .joined(separator: " || ")
    }
  }

  private func hasType(_ value: SQL, among names: [TypeName]) throws -> SQL {
    func wraps(_ key: SQL) -> SQL { "\(value) -> '\(key)' IS NOT NULL" }
    func isPlain(_ name: SQL) -> SQL { "jsonb_typeof(\(value)) = '\(name)'" }
    return .any(
      try names.map { name in
        switch name {
        case .string: isPlain("string")
        case .bool: isPlain("boolean")
        case .null: isPlain("null")
        case .array: isPlain("array")
        case .object: value.isObject
        case .number: .any([isPlain("number"), wraps("$numberDouble")])
        case .date: wraps("$date")
        case .objectId: wraps("$oid")
        case .binData: wraps("$binary")
        case .regex: wraps("$regularExpression")
        case .timestamp: wraps("$timestamp")
        case .minKey: wraps("$minKey")
        case .maxKey: wraps("$maxKey")
        default:
          throw QueryError.notInPostgres(
            "the type \(name.rawValue)", hint: "for any number, write \"number\"")
        }
      })
  }
}

extension Value {
  /// For a value that jsonpath compares: the accessor that unwraps it, and its literal.
  fileprivate var inJSONPath: (key: String, literal: String)? {
    get throws {
      switch self {
      case .double(let number) where !number.isFinite: (#"."$numberDouble""#, number.inputText.jsonText)
      case .bool, .int32, .int64, .double, .decimal, .string: ("", try jsonbText)
      case .objectID(let id): (#"."$oid""#, id.description.jsonText)
      default: nil
      }
    }
  }

  /// Fails unless jsonb's own equality with this value is MongoDB's.
  fileprivate func requireOneFormInJSONB() throws {
    if case .date = self {
      throw QueryError.notInPostgres("equality with a list or an object that holds a date")
    }
    let keys = documentValue?.keys ?? []
    // Parse writes every pointer's keys in one order.
    guard
      keys == ["__type", "className", "objectId"]
        || zip(keys, keys.dropFirst()).allSatisfy({ $0.precedesInJSONB($1) })
    else {
      throw QueryError.notInPostgres(
        "equality with an object whose keys are in this order: \(keys.prefix(8).map(\.jsonText).joined(separator: ", "))",
        hint: "jsonb puts shorter keys first, and then goes by bytes. Write them so, or test each by its path"
      )
    }
    for child in arrayValue ?? documentValue?.map(\.value) ?? [] { try child.requireOneFormInJSONB() }
  }
}
