import GeoQuery

/// Says why a MongoDB `2dsphere` index on one field would refuse a document.
package struct LocationValidator: Sendable {
  private let path: CompiledPath

  package init(_ field: FieldPath) { path = CompiledPath(field) }

  package func reason(toRefuse document: PackedValue) -> String? {
    let values = path.values(in: document)
    // An index takes null, `[]` or `{}` for no location, but only where the path leads to nothing else.
    if let first = values.first, first.meansNoLocation, values.allSatisfy({ $0.bytes.equals(first.bytes) }) {
      return nil
    }
    return values.lazy.compactMap(Self.reason(toRefuseValue:)).first
  }

  private static func reason(toRefuseValue value: PackedValue) -> String? {
    let first = value.firstElement
    if first?.kind == .array || first?.kind == .document {
      return "an index takes no array of locations; store a GeoJSON MultiPoint or GeometryCollection"
    }
    do {
      if case .point(let point) = try StoredLocation(reading: value) { _ = try Coordinate(point) }
      return nil
    } catch {
      return error.message + (error.hint.map { "; \($0)" } ?? "")
    }
  }
}

extension PackedValue {
  fileprivate var meansNoLocation: Bool {
    kind == .null || (kind == .array || kind == .document) && contents.isEmpty
  }
}
