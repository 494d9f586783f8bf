/// A field of a document, by its dotted path, from which to make a ``Filter``.
///
/// A value is any ``QueryOperand``, or else anything `Encodable` as ``Document/init(encoding:)`` stores it. It is
/// always data: never an operator or a pattern. A circle or a flat polygon is no value, and equals every location in
/// it. Tests follow MongoDB: there is no order across types, and a test on an array passes if an element does.
public struct Field: Sendable {
  private let path: Result<FieldPath, QueryError>

  /// Names a field, such as `stars`, `owner.name` or `tags.0`. No part may be empty or start with `$`.
  public init(_ path: String) {
    self.path = Result { () throws(QueryError) in try FieldPath(strict: path) }
  }

  func passes(_ condition: @autoclosure () throws -> Filter.Condition) -> Filter {
    do {
      return Filter(.field(try path.get(), try condition()))
    } catch {
      return Filter(builderError: error as? QueryError ?? QueryError(.argument, "\(error)"))
    }
  }

  private func compare(_ comparison: Comparison, with value: some Encodable) -> Filter {
    guard let area = Self.area(value) else { return passes(.compare(comparison, try Value(operand: value))) }
    guard comparison == .equal || comparison == .notEqual else { return Filter(builderError: .misplacedArea) }
    return comparison == .equal ? within(area) : !within(area)
  }

  /// `nil` for an area that is also a stored value, as GeoJSON is.
  fileprivate static func area(_ value: some Encodable) -> (any GeoAreaRepresentable)? {
    (value as? any GeoAreaRepresentable).flatMap { $0 is any QueryOperand ? nil : $0 }
  }

  // MARK: Values

  /// Passes if the field equals `value`.
  public static func == (field: Field, value: some Encodable) -> Filter { field.compare(.equal, with: value) }

  /// Passes unless the field equals `value`, and so also if it is missing.
  public static func != (field: Field, value: some Encodable) -> Filter {
    field.compare(.notEqual, with: value)
  }

  /// Passes if the field is below `value`.
  public static func < (field: Field, value: some Encodable) -> Filter { field.compare(.less, with: value) }

  /// Passes if the field is at most `value`.
  public static func <= (field: Field, value: some Encodable) -> Filter {
    field.compare(.lessOrEqual, with: value)
  }

  /// Passes if the field is above `value`.
  public static func > (field: Field, value: some Encodable) -> Filter {
    field.compare(.greater, with: value)
  }

  /// Passes if the field is at least `value`.
  public static func >= (field: Field, value: some Encodable) -> Filter {
    field.compare(.greaterOrEqual, with: value)
  }

  /// Passes if the field is there, even as null.
  public var exists: Filter { passes(.exists) }

  /// Passes if the field is null or missing.
  public var isNull: Filter { passes(.compare(.equal, .null)) }

  /// Passes if the field equals one of `values`.
  public func isIn(_ values: some Sequence<some Encodable>) -> Filter {
    let values = Array(values)
    guard !values.contains(where: { Self.area($0) != nil }) else { return .any(values.map { self == $0 }) }
    return passes(.oneOf(try values.map { try Value(operand: $0) }))
  }

  // MARK: Arrays

  /// Passes if the field holds every one of `values`. With none, nothing passes, as in MongoDB.
  public func containsAll(_ values: some Sequence<some Encodable>) -> Filter {
    do throws(QueryError) {
      let values = try values.map { value throws(QueryError) in try Value(operand: value) }
      return Filter(root: FilterNode(try path.get(), listing: values, as: Condition.allOf) { .and($0) })
    } catch {
      return Filter(builderError: error)
    }
  }

  /// Passes if the field is an array of exactly `count` elements.
  public func hasCount(_ count: Int) -> Filter { passes(.size(count)) }

  /// Passes if the field is an array, and one document in it passes all of `element`.
  ///
  ///     Field("staff").contains(where: Field("role") == "cook" && Field("years") > 2)
  public func contains(where element: Filter) -> Filter { passes(.element(element)) }

  // MARK: Text

  /// Passes if the field is text that starts with `text`.
  public func hasPrefix(_ text: String, ignoringCase: Bool = false) -> Filter {
    passes(.text(TextMatch(.prefix, text, ignoresCase: ignoringCase)))
  }

  /// Passes if the field is text that ends with `text`.
  public func hasSuffix(_ text: String, ignoringCase: Bool = false) -> Filter {
    passes(.text(TextMatch(.suffix, text, ignoresCase: ignoringCase)))
  }

  /// Passes if the field is text that has `text` in it. To test an array for an element, use `==`.
  public func contains(text: String, ignoringCase: Bool = false) -> Filter {
    passes(.text(TextMatch(.part, text, ignoresCase: ignoringCase)))
  }

  /// Passes if the field is text in which `pattern`, in PCRE2's syntax, finds a match. The options are
  /// MongoDB's: `i`, `m`, `s` and `x`.
  public func matches(pattern: String, options: String = "") -> Filter {
    passes(.pattern(pattern, options: options))
  }
}

extension Value {
  fileprivate init(operand: some Encodable) throws(QueryError) {
    guard Field.area(operand) == nil else { throw .misplacedArea }
    if let operand = operand as? any QueryOperand {
      self = operand.queryValue
      return
    }
    do {
      try self.init(encoding: operand)
    } catch {
      throw error.recoded(as: .argument)
    }
  }
}

extension QueryError {
  fileprivate static var misplacedArea: QueryError {
    QueryError(.argument, "a circle or a polygon stands only under ==, != or isIn", hint: "write within(_:)")
  }
}
