/// The columns or keys that make a point, with those that qualify them: minutes, seconds and hemispheres.
package struct CoordinateKeys: Hashable, Sendable {
  package struct Part: Hashable, Sendable {
    let axis: Axis
    package let degrees: ValuePath
    fileprivate var minutes: ValuePath?
    fileprivate var seconds: ValuePath?
    fileprivate var hemisphere: ValuePath?
    /// Whether its numbers grow to the south or the west.
    fileprivate var isReversed = false
    /// Whether its name leaves that open, so that only a number with a minus sign can be read.
    fileprivate var isDoubtful = false
  }

  package private(set) var latitude: Part
  package private(set) var longitude: Part
  /// Whether longitudes run from 0 to 360.
  package private(set) var wraps = false

  /// `documents` are the first records. Coordinates that the user named may wrap even if those do not show it.
  package init(
    _ pair: CoordinateColumns, among paths: [ValuePath], in documents: [Document], areGiven: Bool = false
  ) {
    let (north, east) = (paths[pair.latitude], paths[pair.longitude])
    latitude = Part(.latitude, at: north, among: paths, in: documents)
    longitude = Part(.longitude, at: east, among: paths, in: documents)
    // Under any other name, such as `side`, letters are hemispheres only if each coordinate is followed by one.
    if latitude.hemisphere == nil, longitude.hemisphere == nil,
      let first = paths[pair.latitude...].prefix(4).first(where: {
        $0.holdsHemispheres(of: .latitude, in: documents)
      }),
      let second = paths[pair.longitude...].prefix(4).first(where: {
        $0.holdsHemispheres(of: .longitude, in: documents)
      })
    {
      (latitude.hemisphere, longitude.hemisphere) = (first, second)
    }
    let longitudes = documents.compactMap { $0.withPacked(longitude.value(in:)) }
    wraps =
      east.axisName?.isPlanar != true && !longitudes.contains { $0 < 0 }
      && (areGiven || longitudes.contains { $0 > 180 && $0 <= 360 })
  }

  /// The likeliest pairs among the keys of one object. `X` and `Y` compete with `depot_lat` if they are elsewhere.
  package static func candidates(among paths: [ValuePath], in documents: [Document]) -> [CoordinateColumns] {
    let names = paths.map(\.lastKey)
    let named = CoordinateColumns.candidates(among: names, isPlanar: false)
    let planar = CoordinateColumns.candidates(among: names, isPlanar: true)
    guard let first = named.first, AxisName(names[first.latitude])?.subject.isEmpty == false else {
      return named.isEmpty ? planar : named
    }
    func points(_ pair: CoordinateColumns) -> [PlanarPoint?] {
      let keys = Self(pair, among: paths, in: documents)
      return documents.map { $0.withPacked(keys.point(in:)) }
    }
    return named + planar.filter { Agreement(of: points($0), with: points(first)) == .elsewhere }
  }

  /// Whether the two values are the coordinates as they stand.
  package var isPlain: Bool {
    [latitude, longitude].allSatisfy { $0.paths.count == 1 && !$0.isReversed && !$0.isDoubtful }
  }

  var paths: [ValuePath] { latitude.paths + longitude.paths }

  /// It may be off the Earth.
  package func point(in document: PackedValue) -> PlanarPoint? {
    guard let y = latitude.value(in: document), let x = longitude.value(in: document) else { return nil }
    return PlanarPoint(x: wraps ? Self.wrapped(x) : x, y: y)
  }

  package static func wrapped(_ longitude: Double) -> Double {
    // Rounding keeps 288.899 from becoming -71.10099999999997.
    longitude > 180 && longitude <= 360 ? ((longitude - 360) * 1e11).rounded() / 1e11 : longitude
  }
}

extension CoordinateKeys.Part {
  fileprivate init(_ axis: Axis, at path: ValuePath, among paths: [ValuePath], in documents: [Document]) {
    self.init(axis: axis, degrees: path)
    guard let name = path.axisName, !name.isPlanar else { return }
    let siblings = paths.filter { $0.keys.dropLast() == path.keys.dropLast() }
    func sibling(_ qualifier: AxisName.Qualifier) -> ValuePath? {
      siblings.first { $0.axisName?.qualifier(of: name) == qualifier }
    }
    let angles = documents.compactMap { $0.withPacked { path.value(in: $0)?.degrees(on: axis) } }
    // Beside `lat_max`, or beside a fraction, `lat_min` holds no minutes.
    if angles.allSatisfy({ $0 == $0.rounded() }), !siblings.contains(where: { $0.axisName?.suffix == "max" })
    {
      minutes = sibling(.minutes)
      seconds = minutes == nil ? nil : sibling(.seconds)
    }
    hemisphere = siblings.first { other in
      guard other.axisName?.qualifier(of: name) != .hemisphere else {
        return !documents.contains { $0.withPacked { other.value(in: $0)?.degrees(on: axis) != nil } }
      }
      let letters = other.lastKey.lowercased().filter(\.isLetter)
      let isNamed = (axis == .latitude ? ["ns", "northsouth"] : ["ew", "we", "eastwest"]).contains(letters)
      guard isNamed || letters.hasPrefix("hem") else { return false }
      let isBlank = documents.allSatisfy { $0.withPacked { other.value(in: $0) == nil } }
      return isNamed && isBlank || other.holdsHemispheres(of: axis, in: documents)
    }
    // Under `Longitude (W)`, numbers that all have a minus sign are west already.
    isReversed = name.isReversed && angles.contains { $0 > 0 }
    isDoubtful = name.isDoubtful && !angles.contains { $0 < 0 }
  }

  fileprivate var paths: [ValuePath] { [degrees] + [minutes, seconds, hemisphere].compactMap { $0 } }

  /// `nil` if a part is unreadable, or contradicts another.
  fileprivate func value(in document: PackedValue) -> Double? {
    guard var angle = degrees.value(in: document)?.degrees(on: axis) else { return nil }
    if let minutes {
      let parts = [minutes, seconds].map { $0?.value(in: document).map { $0.degrees(on: axis) ?? .nan } ?? 0 }
      guard parts.allSatisfy((0...60).contains), angle == angle.rounded() || parts == [0, 0] else {
        return nil
      }
      angle = Double(signOf: angle, magnitudeOf: abs(angle) + parts[0] / 60 + parts[1] / 3600)
    }
    guard let side = hemisphere?.value(in: document) else {
      return isReversed ? angle < 0 ? nil : -angle : isDoubtful && angle > 0 ? nil : angle
    }
    guard side.kind == .string, let sign = axis.sign(ofHemisphere: side.contents), sign < 0 || angle >= 0
    else {
      return nil
    }
    return sign * abs(angle)
  }
}

extension ValuePath {
  var lastKey: String { keys[keys.count - 1] }
  var axisName: AxisName? { AxisName(lastKey) }

  fileprivate func holdsHemispheres(of axis: Axis, in documents: [Document]) -> Bool {
    let verdicts = documents.prefix(30).compactMap { document in
      document.withPacked {
        value(in: $0).map { $0.kind == .string && axis.sign(ofHemisphere: $0.contents) != nil }
      }
    }
    return !verdicts.isEmpty && !verdicts.contains(false)
  }
}

/// How two locations of the same records compare, in most of those that have both as points.
enum Agreement {
  case same, swapped, elsewhere, unknown

  init(of points: [PlanarPoint?], with others: [PlanarPoint?]) {
    let pairs = zip(points, others).compactMap { a, b in a.flatMap { a in b.map { (a, $0) } } }
    func isMostly(_ test: (PlanarPoint, PlanarPoint) -> Bool) -> Bool {
      pairs.count(where: test) * 2 > pairs.count
    }
    self =
      if isMostly({ $0.distance(to: $1) < 0.01 }) {
        .same
      } else if isMostly({ PlanarPoint(x: $0.y, y: $0.x).distance(to: $1) < 0.01 }) {
        .swapped
      } else {
        isMostly { $0.isOnEarth && $1.isOnEarth } ? .elsewhere : .unknown
      }
  }
}
