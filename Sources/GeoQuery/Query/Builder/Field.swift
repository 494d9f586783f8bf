/// A field of a document, by its dotted path, from which to make a ``Filter``.
///
/// Values are anything `Encodable`, stored as ``Document/init(encoding:)`` stores them, and are always data:
/// never an operator or a pattern. Tests follow MongoDB: there is no order across types, and a test on an array
/// passes if an element does.
public struct Field: Sendable {
  private let path: Result<FieldPath, QueryError>

  /// Names a field, such as `stars`, `owner.name` or `tags.0`. No part may be empty or start with `$`.
  public init(_ path: String) {
    self.path = Result { () throws(QueryError) in try FieldPath(strict: path) }
  }

  private func passes(_ condition: @autoclosure () throws -> Filter.Condition) -> Filter {
    do {
      return Filter(.field(try path.get(), try condition()))
    } catch {
      return Filter(builderError: error as? QueryError ?? QueryError(.argument, "\(error)"))
    }
  }

  private func compare(_ comparison: Comparison, with value: some Encodable) -> Filter {
    passes(.compare(comparison, try Value(operand: value)))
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
    passes(.oneOf(try values.map { try Value(operand: $0) }))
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

  // MARK: Places

  /// Passes if the field holds a location inside `circle`.
  public func within(_ circle: Circle) -> Filter { passes(.within(.circle(circle))) }

  /// Passes if the field holds a point inside `polygon`.
  public func within(_ polygon: FlatPolygon) -> Filter {
    passes(.within(.polygon(polygon.vertices.map(\.planar))))
  }

  /// Passes if the field holds a location wholly inside `geometry`, which must have an area.
  public func within(_ geometry: Geometry) -> Filter { passes(.within(.geometry(geometry))) }

  /// Passes if the field holds a point in the flat box, edges included.
  ///
  /// If `southwest` is east of `northeast`, the box crosses the 180th meridian, as a map's viewport may. It
  /// then becomes two boxes, because MongoDB's own never wraps.
  public func within(southwest: Coordinate, northeast: Coordinate) -> Filter {
    func box(west: Double, east: Double) -> Filter {
      let corners = (PlanarPoint(x: west, y: southwest.latitude), PlanarPoint(x: east, y: northeast.latitude))
      return passes(.within(.box(corners.0, corners.1)))
    }
    let (west, east) = (southwest.longitude, northeast.longitude)
    return west <= east
      ? box(west: west, east: east) : box(west: west, east: 180) || box(west: -180, east: east)
  }

  /// Passes if the field holds a location that shares a point with `geometry`.
  public func intersects(_ geometry: Geometry) -> Filter { passes(.intersects(geometry)) }

  /// Passes if the field holds a location that `point` lies in or on, such as a stored polygon around it.
  public func intersects(_ point: Coordinate) -> Filter { intersects(Geometry(point: point)) }
}

extension Value {
  fileprivate init(operand: some Encodable) throws(QueryError) {
    do {
      try self.init(encoding: operand)
    } catch {
      throw error.recoded(as: .argument)
    }
  }
}
