// The words for each leaf of a query's outline.

extension FieldPath {
  var shown: String { text.isEmpty ? "''" : text.abbreviated }
}

extension Condition {
  /// What follows the field's name. A group has lines of its own instead.
  var phrase: String {
    switch self {
    case .equals(let value): "== \(value.json.abbreviated)"
    case .compare(let comparison, let value, _): "\(comparison.sign) \(value.json.abbreviated)"
    case .oneOf(let members): "is one of \(members.listed(\.phrase))"
    case .noneOf(let members): "is none of \(members.listed(\.phrase))"
    case .allOf(let members): "has all of \(members.listed(\.phrase))"
    case .matches(let pattern): "matches \(pattern.phrase)"
    case .exists(let exists): exists ? "exists" : "is missing"
    case .size(let count): "is an array of \(count)"
    case .type(let names): "has the type \(names.map(\.rawValue).joined(separator: " or "))"
    case .modulo(let divisor, let remainder): "% \(divisor) == \(remainder)"
    case .bits(let test, let positions): "has \(test.phrase): \(positions.listed { String($0) })"
    case .within(let shape): "is within \(shape.phrase)"
    case .intersects(let geometry): "intersects \(geometry.phrase)"
    case .not, .element, .allElements: "passes"
    }
  }
}

extension Near {
  var phrase: String {
    let (center, min, max): (String, String?, String?) =
      switch measure {
      case .planar(let center, let min, let max):
        (center.phrase + ", in flat degrees", min.map(flatLength), max.map(flatLength))
      case .spherical(let center, let min, let max): (center.planar.phrase, min?.phrase, max?.phrase)
      }
    let lower = min.map { ", at least \($0)" } ?? ""
    let upper = max.map { ", at most \($0)" + (isMaximumImplied ? " by default" : "") } ?? ", at any distance"
    return "\(path.shown) is near \(center)\(lower)\(upper)"
  }
}

extension Projection {
  var phrase: String {
    let shaped = entries.compactMap(\.phrase)
    guard isInclusion else {
      let excluded = entries.filter { $0.action == .exclude }
      return "return all" + (excluded.isEmpty ? "" : " but " + excluded.listed(\.path.shown))
        + (shaped.isEmpty ? "" : ", with " + shaped.listed { $0 })
    }
    let dropsID = entries.contains { $0.path == .id && $0.action == .exclude }
    let names = entries.compactMap { $0.phrase ?? ($0.path == .id ? nil : $0.path.shown) }
    return "return " + ((dropsID ? [] : ["_id"]) + names).listed { $0 }
  }
}

extension Projection.Entry {
  /// What is returned at the path, unless that is all of the field or none of it.
  fileprivate var phrase: String? {
    switch action {
    case .include, .exclude: nil
    case .constant(let value): "\(path.shown) = \(value.json.abbreviated)"
    case .computed(let expression): "\(path.shown) = \(expression.description.abbreviated)"
    case .distance: "\(path.shown) = the distance"
    case .firstMatch: "the first matching element of \(path.shown)"
    case .slice(let start, let count): "\(count.counted("element")) of \(path.shown) from position \(start)"
    }
  }
}

extension GeoShape {
  fileprivate var phrase: String {
    switch self {
    case .box(let a, let b):
      "the flat box of longitudes \(min(a.x, b.x).shortText) to \(max(a.x, b.x).shortText) and latitudes "
        + "\(min(a.y, b.y).shortText) to \(max(a.y, b.y).shortText)"
    case .polygon(let points):
      "a flat polygon of \(Condition.within(self).vertexCount) vertices\(points.extent)"
    case .disc(let center, let radius): "\(flatLength(radius)) of \(center.phrase), in flat degrees"
    case .circle(let circle): "\(circle.radius.phrase) of \(circle.center.planar.phrase)"
    case .geometry(let geometry): geometry.phrase
    }
  }
}

extension Geometry {
  fileprivate var phrase: String {
    if let singlePoint { return "the point at \(singlePoint.planar.phrase)" }
    let vertices = points + lines.joined() + polygons.joined().joined()
    return
      "a spherical \(geoJSON["type"]?.stringValue ?? "geometry") of \(Condition.intersects(self).vertexCount) "
      + "vertices\(vertices.extent)" + (hasStrictWinding ? ", with strict winding" : "")
  }
}

extension Distance {
  /// Metres, and what was written if that was something else.
  fileprivate var phrase: String {
    guard value.isFinite else { return "any distance" }
    switch unit {
    case .meters, .kilometers: return description
    case .radians: return "\(self) (\(value.shortText) radians)"
    case .miles, .parseServerMiles, .parseClientMiles: return "\(self) (\(value.shortText) miles)"
    case .mongoMeters: return "\(self) (on MongoDB's sphere)"
    }
  }
}

private func flatLength(_ degrees: Double) -> String {
  guard degrees.isFinite else { return "any distance" }
  return "\(degrees.shortText)° (\(Distance.meters(degrees * Distance.metersPerDegree)) north or south)"
}

extension PlanarPoint {
  fileprivate var phrase: String { "latitude \(y.shortText), longitude \(x.shortText)" }
}

extension [PlanarPoint] {
  fileprivate var extent: String {
    func span(_ values: [Double]) -> String {
      "\((values.min() ?? 0).shortText) to \((values.max() ?? 0).shortText)"
    }
    return ", over longitudes \(span(map(\.x))) and latitudes \(span(map(\.y)))"
  }
}

extension Array {
  /// The first few, and how many more there are.
  fileprivate func listed(_ phrase: (Element) -> String) -> String {
    guard !isEmpty else { return "an empty list" }
    return prefix(10).map(phrase).joined(separator: ", ") + (count > 10 ? " and \(count - 10) more" : "")
  }
}

extension Member {
  fileprivate var phrase: String {
    switch self {
    case .value(let value): value.json.abbreviated
    case .pattern(let pattern): pattern.phrase
    }
  }
}

extension TextPattern {
  fileprivate var phrase: String { "/\(source.abbreviated)/\(options)" }
}

extension Comparison {
  fileprivate var sign: String {
    switch self {
    case .equal: "=="
    case .notEqual: "!="
    case .less: "<"
    case .lessOrEqual: "<="
    case .greater: ">"
    case .greaterOrEqual: ">="
    }
  }
}

extension BitTest {
  fileprivate var phrase: String {
    switch self {
    case .allSet: "all these bits set"
    case .anySet: "one of these bits set"
    case .allClear: "all these bits clear"
    case .anyClear: "one of these bits clear"
    }
  }
}
