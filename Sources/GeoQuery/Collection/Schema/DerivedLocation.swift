/// A location that the reader adds to each document, made from values that MongoDB would not take for one.
package struct DerivedLocation: Hashable, Sendable {
  package enum Source: Hashable, Sendable {
    /// Two numbers, or two texts of degrees.
    case keys(CoordinateKeys)
    /// WKT, or a pair such as `(42.3, -71.1)`.
    case text(ValuePath, isLongitudeFirst: Bool)
    /// A field that MongoDB would misread or pass over: `{lat, lng}`, a pair in `latlng`, or coordinates in quotes.
    case field(FieldPath)

    /// Where the coordinates are, without what qualifies them.
    package var paths: [ValuePath] {
      switch self {
      case .keys(let keys): [keys.latitude.degrees, keys.longitude.degrees]
      case .text(let path, _): [path]
      case .field(let field): [ValuePath(dotted: field.text)]
      }
    }

    /// The minutes, seconds and hemispheres.
    package var qualifiers: [ValuePath] {
      if case .keys(let keys) = self { keys.paths.filter { !paths.contains($0) } } else { [] }
    }
  }

  package let source: Source
  /// The top-level key that it is put under.
  package var field: String
  /// For a record that lacks the source: the `center` that Overpass gives a way, where a node has `lat` and `lon`.
  var fallback: Source?
  /// Whether the first of its texts are WKT, whose order is fixed.
  var isWellKnownText = false

  private var paths: [ValuePath] { source.paths }

  package init(source: Source, field: String) { (self.source, self.field) = (source, field) }

  /// The top-level keys that it is made from.
  package var sourceKeys: [String] {
    (paths + source.qualifiers + (fallback?.paths ?? [])).flatMap(\.spellings).map { $0.keys[0] }
  }

  /// The source as messages name it.
  package var sourceName: String { paths.names }

  /// The path of its one text.
  package var textPath: String? { if case .text(let path, _) = source { path.text } else { nil } }

  /// How its pairs in text are read, and how to change that. `nil` for any other source.
  package var orderOfText: String? {
    guard case .text(let path, let isLongitudeFirst) = source, !isWellKnownText else { return nil }
    let (order, other, name) =
      isLongitudeFirst ? ("longitude", "latitude", "lat_lng") : ("latitude", "longitude", "lng_lat")
    return "the text in \(path.text.quoted) is read \(order) first, so rename it \(name) in the file if "
      + "the \(other) is first"
  }
}

extension PackedValue {
  /// A finite number, or text such as `71°07'W`.
  func degrees(on axis: Axis) -> Double? {
    kind == .string ? WrittenDegrees(contents, axis: axis)?.value : number.flatMap { $0.isFinite ? $0 : nil }
  }
}
