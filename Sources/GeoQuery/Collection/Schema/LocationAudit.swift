/// What every record must bear out of a location that GeoQuery chose or made, so that none is left out silently.
package struct LocationAudit: Hashable, Sendable {
  package let field: FieldPath
  /// What the location is made from, or the field itself.
  let sources: [ValuePath]
  /// The minutes, seconds and hemispheres that go with the sources.
  let qualifiers: [ValuePath]
  /// The sources of each other location that is the same in the first records.
  var copies: [[ValuePath]] = []
  /// The keys that the first records have beside the location, and that so hold something else. `nil` if the user
  /// named the location, which no other can then compete with.
  var companions: Set<String>?
  /// The key that may name the reference system.
  var referenceKey: String?
  /// What it hides is not looked at.
  let policy: Policy?

  /// The top-level keys that ``LocationAuditor/accepts(_:)`` reads.
  package var keys: [String] { [field.root] + [referenceKey].compactMap { $0 } }
}

/// Holds records to a ``LocationAudit``, on one thread.
package struct LocationAuditor {
  package enum Fault {
    /// The record has a location that the query would miss.
    case missed(QueryError)
    /// It has one coordinate, and so no location.
    case halfGiven
  }

  private let audit: LocationAudit
  private let path: CompiledPath
  private let reference: ValuePath?
  private let requirement: PreparedQuery?
  private var finder: LocationFinder
  /// The last reference system that was found right, which most records repeat.
  private var goodReference: [UInt8] = []

  package init(_ audit: LocationAudit) {
    (self.audit, path, reference) = (
      audit, CompiledPath(audit.field), audit.referenceKey.map { ValuePath([$0]) }
    )
    requirement = try? PreparedQuery(Query(root: .and(audit.policy?.requirements ?? [])))
    finder = LocationFinder(under: audit.policy)
  }

  /// Whether the record has a location that a query reads rightly. If not, ``fault(in:)`` must see all of it.
  @inline(__always)
  package mutating func accepts(_ record: PackedValue) -> Bool {
    isLocated(record) && (reference == nil || foreignSystem(in: record) == nil)
  }

  @inline(__always)
  func isLocated(_ record: PackedValue) -> Bool {
    path.hasEnd(in: record) { value, _ in
      guard let value else { return false }
      guard value.kind == .array, let point = PlanarPoint(pair: value, allowingMore: true) else {
        return value.isUsableLocation
      }
      return point.isOnEarth
    }
  }

  /// `nil` if the record simply has no location, or is hidden.
  package mutating func fault(in record: PackedValue) -> Fault? {
    guard (try? requirement?.distance(ifMatching: record)) != nil else { return nil }
    if isLocated(record) {
      return foreignSystem(in: record).map { .missed(.foreignSystem(Value(copying: $0).json, areKeys: true)) }
    }
    let values =
      audit.sources.count > 1 ? audit.sources.compactMap { $0.value(in: record) } : storedValues(in: record)
    let numbers = values.filter { $0.holdsCoordinate(isAlone: audit.sources.count > 1) }
    if numbers.isEmpty { return rival(in: record) }
    if numbers.count < audit.sources.count, numbers.allSatisfy({ $0.degrees(on: .longitude) != nil }) {
      return rival(in: record) ?? .halfGiven
    }
    let shown = values + audit.qualifiers.compactMap { $0.value(in: record) }
    var error = QueryError(
      .invalidData,
      "the location in \((audit.sources + audit.qualifiers).names) \(cause(of: values, in: record))",
      hint: "correct it")
    if audit.sources.contains(where: { $0.axisName?.isDoubtful == true }) {
      error.hint = "O may be east or west, so write E or W in the name"
    } else if audit.companions != nil, audit.qualifiers.isEmpty {
      (error.hint, error.remedies) = ("correct it, or name the latitude and the longitude", [.coordinates])
    }
    return .missed(error.showing(shown.map { Value(copying: $0).json }.joined(separator: ", ")))
  }

  private func storedValues(in record: PackedValue) -> [PackedValue] {
    let source = audit.sources[0]
    return source.value(in: record).map { [$0] } ?? (try? FieldPath(source.text)).map {
      CompiledPath($0).values(in: record)
    } ?? []
  }

  private func cause(of values: [PackedValue], in record: PackedValue) -> String {
    let isPair = path.values(in: record).contains {
      PlanarPoint(pair: $0["coordinates"] ?? $0, allowingMore: true)?.isOnEarth == false
    }
    if isPair { return "is out of range for degrees, and may be swapped or projected" }
    let namesSystem = values.contains {
      $0["crs"] != nil || $0.kind == .string && $0.contents.starts(with: "SRID".utf8)
    }
    return namesSystem ? "names a reference system other than EPSG:4326" : "cannot be read as the others are"
  }

  private mutating func rival(in record: PackedValue) -> Fault? {
    guard let companions = audit.companions else { return nil }
    let copy = audit.copies.first { paths in
      paths.allSatisfy { $0.value(in: record)?.holdsCoordinate(isAlone: paths.count > 1) == true }
    }
    guard
      let (name, remedy) = copy.map({ ($0.names, $0.count > 1 ? Remedy.coordinates : .locationField) })
        ?? finder.location(in: record, besides: companions),
      case let others = audit.sources.names, name != others
    else { return nil }
    let error = QueryError(
      .invalidData, "this record has a location in \(name), but others have theirs in \(others)",
      hint: "give them all one form, or name the one to search")
    return .missed(
      remedy == .coordinates || audit.sources.count > 1
        ? error.remedied(by: .locationField, .coordinates) : error.remedied(by: remedy))
  }

  private mutating func foreignSystem(in record: PackedValue) -> PackedValue? {
    guard let reference, let value = reference.value(in: record), !value.bytes.elementsEqual(goodReference)
    else {
      return nil
    }
    guard !ReferenceSystem.isForeign(value, underKey: reference.lastKey) else { return value }
    goodReference = Array(value.bytes)
    return nil
  }
}

extension QueryError {
  /// With `areKeys`, naming the coordinates overrules the reference system.
  package static func foreignSystem(_ name: String, areKeys: Bool = false) -> QueryError {
    let error = QueryError(
      .invalidData, "the coordinates are in another reference system than WGS 84",
      hint: "convert them, as with ogr2ogr -t_srs EPSG:4326"
        + (areKeys ? ", or name them to take them as they are" : "")
    ).showing(name)
    return areKeys ? error.remedied(by: .coordinates) : error
  }
}

extension PackedValue {
  /// Whether a query sees what was meant. Of a shape only the first position is looked at, to spare the time.
  fileprivate var isUsableLocation: Bool {
    if let point = PlanarPoint(pair: self, allowingMore: true) {
      return point.isOnEarth && evidentNamedPoint ?? point == point
    }
    guard kind == .document else { return firstElement != nil && elements.allSatisfy(\.isUsableLocation) }
    guard let type = self["type"], type.kind == .string else { return false }
    guard self["crs"] == nil, var position = self["coordinates"] else { return StoredLocation(self) != nil }
    let depth: Int
    switch type.contents {
    case "Point": return PlanarPoint(pair: position, allowingMore: true)?.isOnEarth == true
    case "MultiPoint", "LineString": depth = 1
    case "MultiLineString", "Polygon": depth = 2
    case "MultiPolygon": depth = 3
    default: return false
    }
    for _ in 0..<depth {
      guard let inner = position.firstElement else { return false }
      position = inner
    }
    return PlanarPoint(pair: position, allowingMore: true)?.isNearlyOnEarth == true
  }

  /// Whether it has a number in it. In a text that stands for a whole location, a house's number does not count.
  fileprivate func holdsCoordinate(isAlone: Bool) -> Bool {
    if isContainer { return elements.contains { $0.holdsCoordinate(isAlone: true) } }
    guard kind == .string else { return isNumber }
    let text = contents
    // Full-width digits count too.
    guard text.contains(where: \.isDigit) || isAlone && text.includes([0xEF, 0xBC]) else { return false }
    return isAlone || text.spellsLocation
      || text.indices.dropLast(2).contains {
        text[$0].isDigit && text[$0 + 1] == UInt8(ascii: ".") && text[$0 + 2].isDigit
      }
  }
}
