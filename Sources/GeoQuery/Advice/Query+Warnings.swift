import LibC

extension Query {
  /// The signs, visible without any data, that the query may not mean what its author wanted.
  ///
  /// Each message gives its remedy. What a policy added raises none. For the warnings that depend on the data,
  /// see ``LocalCollection/warnings(for:)``.
  public var warnings: [QueryWarning] {
    var warnings = readerWarnings
    func raise(_ code: QueryWarning.Code, _ message: @autoclosure () -> String) {
      if !warnings.contains(where: { $0.code == code }) { warnings.append(QueryWarning(code, message())) }
    }
    func review(_ distance: Distance?, at place: FieldPlace) {
      guard let distance, distance.isSuspicious else { return }
      raise(.suspiciousDistance, distance.suspicion(on: place.text))
    }

    if let near {
      if case .spherical(_, let min, let max) = near.measure {
        if !near.isMaximumImplied { review(max, at: FieldPlace(near.path)) }
        if min?.unit == .radians { review(min, at: FieldPlace(near.path)) }
      }
      if case .planar(_, _, let max?) = near.measure, max.seemsInRadians {
        raise(
          .suspiciousDistance,
          "the distance \(max.shortText) on \(near.path.text.quoted) is read as degrees, since $near on a pair is "
            + "flat; if radians were meant, write $nearSphere, or spherical: true in $geoNear")
      }
      if let key = sort.first {
        raise(
          .orderReplacesDistance,
          "the results are sorted by \(key.path.text.quoted), not nearest first; drop the sort to keep the order "
            + "by distance, or test a circle in place of near")
      }
    }
    clientFilter.forEachCondition { place, condition in
      if case .within(.circle(let circle)) = condition { review(circle.radius, at: place) }
      if case .within(.box(let west, let east)) = condition, west.x > east.x {
        raise(.boxWraps, Self.wrappingBox(west: west.x, east: east.x, on: place.text))
      }
      if let geometry = condition.geometry, geometry.seemsInverted || geometry.seemsToFrameTheWorld {
        raise(
          .ringInverted,
          "a ring on \(place.text.quoted) seems to go round more than a hemisphere, but selects the smaller side; "
            + "split it, or add crs: {type: \"name\", properties: "
            + "{name: \"urn:x-mongodb:crs:strictwinding:EPSG:4326\"}} to select what lies to its left")
      }
    }
    return warnings
  }

  private static func wrappingBox(west: Double, east: Double, on field: String) -> String {
    let (west, east) = (west.shortText, east.shortText)
    return
      "the box on \(field.quoted) has its west edge (\(west)) east of its east edge (\(east)), so it selects "
      + "\(east) to \(west); to cross the antimeridian, join two boxes with OR: \(west) to 180, and -180 to \(east)"
  }
}

extension Pipeline {
  /// The warnings of the source and of each `$match`. A sort is deliberate after `$geoNear`, which keeps the distance.
  package var warnings: [QueryWarning] {
    var warnings = source.warnings.filter { nearOutput == nil || $0.code != .orderReplacesDistance }
    for case .match(let filter) in allStages
      + allStages.compactMap({ $0.join.map { .match($0.pipeline.source.root) } })
    {
      warnings += Query(root: filter).warnings.filter { new in !warnings.contains { $0.code == new.code } }
    }
    return warnings
  }
}

extension Geometry {
  /// Whether a ring on a flat map winds anticlockwise round more than half the Earth, as a viewport that is
  /// zoomed far out does, while its long edges take the short way and so select another area.
  fileprivate var seemsToFrameTheWorld: Bool {
    let isTall = figure.parts.items.contains { part in
      guard let shell = part.polygon?.shell else { return false }
      return !shell.isOnLeft && shell.bounds.high.z - shell.bounds.low.z > 1
    }
    guard isTall, !hasStrictWinding else { return false }
    return polygons.contains { rings in
      var steradians = 0.0
      for (a, b) in zip(rings[0], rings[0].dropFirst()) {
        steradians += (a.x - b.x) * .pi / 180 * sin((a.y + b.y) * .pi / 360)
      }
      return steradians > 2 * .pi
    }
  }
}

extension Distance {
  fileprivate var isSuspicious: Bool { unit == .mongoMeters ? value < 1 : radians > .pi }

  fileprivate func suspicion(on field: String) -> String {
    let subject = "the distance \(value.shortText) on \(field.quoted)"
    let spansTheEarth = "and so spans the whole Earth"
    switch unit {
    case .mongoMeters:
      return "\(subject) is read as metres, since the point is GeoJSON; if radians were meant, write "
        + (value * Unit.mongoMeters.perRadian).rounded().shortText
    case .radians:
      return "\(subject) is read as radians, \(spansTheEarth); divide miles by 3959, kilometres by 6371, or "
        + "metres by 6371000"
    case .meters: return "\(subject) is read as metres, \(spansTheEarth); check its unit"
    case .kilometers: return "\(subject) is read as kilometres, \(spansTheEarth); divide metres by 1000"
    case .miles, .parseServerMiles, .parseClientMiles:
      return "\(subject) is read as miles, \(spansTheEarth); divide metres by 1609.344"
    }
  }
}

extension Double {
  /// Whether it is a round length divided by the Earth's radius, as `5 / 6371` is, and not itself round.
  fileprivate var seemsInRadians: Bool {
    func isRound(_ number: Double) -> Bool {
      let digits = number / pow(10, log10(number).rounded(.down) - 3)
      return abs(digits - digits.rounded()) < 1e-8
    }
    let radii = [6371, 6378, 6378.1, 6378.137, 3959, 3963, 3963.2, 3958.8, 6371 / 1.609344]
    return self > 0 && self < 1 && !isRound(self) && radii.contains { isRound(self * $0) }
  }
}
