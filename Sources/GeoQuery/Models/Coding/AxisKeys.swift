/// Which two of an object's keys name a longitude and a latitude, by the rules for a table's columns.
struct AxisKeys {
  let longitude: Int
  let latitude: Int

  /// The plainest name of each axis wins: `lat` over `depot_lat`, and either over `y`. There is no answer if an axis
  /// has no name, or two that each say more, as `min_lat` and `max_lat` do.
  init?(among keys: [String]) {
    let names = keys.map(AxisName.init)
    func position(isLatitude: Bool) -> Int? {
      let ranked = names.enumerated().compactMap { position, name -> (rank: Int, position: Int)? in
        guard let name, name.isLatitude == isLatitude, !name.isReversed else { return nil }
        return (name.isPlanar ? 1000 + name.rest.count : name.rest.count, position)
      }
      guard let best = ranked.min(by: <) else { return nil }
      return best.rank == 0 || ranked.count { $0.rank == best.rank } == 1 ? best.position : nil
    }
    guard let longitude = position(isLatitude: false), let latitude = position(isLatitude: true) else {
      return nil
    }
    (self.longitude, self.latitude) = (longitude, latitude)
  }
}

extension PackedValue {
  /// The point that this object's keys name, from numbers or their text. GeoJSON names none.
  var namedPoint: PlanarPoint? { usuallyNamedPoint ?? otherwiseNamedPoint }

  /// The same, but quick to rule out: it looks only where a key is `y` or has `lat` in it.
  var evidentNamedPoint: PlanarPoint? {
    guard kind == .document, fields.contains(where: { $0.key.suggestsLatitude }) else { return nil }
    return namedPoint
  }

  /// Reads the names that nearly every point has, without making strings.
  private var usuallyNamedPoint: PlanarPoint? {
    guard kind == .document, !isGeoJSON else { return nil }
    var (longitude, latitude, x, y) = (Double?.none, Double?.none, Double?.none, Double?.none)
    var hasOthers = false
    for (key, value) in fields {
      switch key {
      case "lng", "lon", "longitude": longitude = longitude ?? value.degrees
      case "lat", "latitude": latitude = latitude ?? value.degrees
      case "x": x = x ?? value.degrees
      case "y": y = y ?? value.degrees
      default: hasOthers = hasOthers || key.suggestsLatitude
      }
    }
    if let longitude, let latitude { return PlanarPoint(x: longitude, y: latitude) }
    guard let x, let y, longitude == nil, latitude == nil, !hasOthers else { return nil }
    return PlanarPoint(x: x, y: y)
  }

  private var otherwiseNamedPoint: PlanarPoint? {
    guard kind == .document, !isGeoJSON else { return nil }
    let numbers = fields.compactMap { key, value in value.degrees.map { (key: key, degrees: $0) } }
    guard numbers.count > 1, let axes = AxisKeys(among: numbers.map(\.key.string)) else { return nil }
    return PlanarPoint(x: numbers[axes.longitude].degrees, y: numbers[axes.latitude].degrees)
  }

  private var isGeoJSON: Bool { self["coordinates"]?.kind == .array && self["type"] != nil }

  private var degrees: Double? { number ?? decodedText.flatMap(Double.init) }
}

extension Bytes {
  fileprivate var suggestsLatitude: Bool {
    guard count > 2 else { return count == 1 && self[0] | 0x20 == UInt8(ascii: "y") }
    var window: UInt32 = 0
    for byte in self {
      window = (window &<< 8 | UInt32(byte | 0x20)) & 0xFF_FFFF
      // The bytes of "lat".
      if window == 0x6C_6174 { return true }
    }
    return false
  }
}
