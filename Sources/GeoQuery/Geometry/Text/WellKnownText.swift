/// Reads WKT, the text of OGC's Simple Features, and PostGIS's `SRID=4326;` before it, as a GeoJSON geometry.
///
/// Heights and measures are dropped, as are empty parts. A collection in a collection is flattened, for MongoDB.
struct WellKnownText {
  private(set) var srid: String?
  /// Whether it has no position, as `POINT EMPTY` has none.
  private(set) var isEmpty = true
  private let text: Bytes
  private var offset = 0

  /// GeoJSON's name for each keyword, and how many levels of brackets surround a position.
  private static let types: [String: (name: String, depth: Int)] = [
    "POINT": ("Point", 0), "MULTIPOINT": ("MultiPoint", 1), "LINESTRING": ("LineString", 1),
    "MULTILINESTRING": ("MultiLineString", 2), "POLYGON": ("Polygon", 2), "MULTIPOLYGON": ("MultiPolygon", 3),
    "GEOMETRYCOLLECTION": ("GeometryCollection", 0),
  ]

  /// Appends the geometry to `writer`, unless `text` is no WKT.
  init?(_ text: Bytes, writingInto writer: inout PackedWriter) {
    self.init(text)
    let mark = writer.offset
    guard geometry(into: &writer, levels: 0), peek() == nil else {
      writer.rewind(to: mark)
      return nil
    }
  }

  private init(_ text: Bytes) {
    self.text = text
    guard take(word: "SRID"), take("=") else { return }
    srid = takeRun { $0.isDigit }.string
    _ = take(";")
  }

  static func startsWithKeyword(_ text: Bytes) -> Bool {
    var reader = WellKnownText(text)
    return reader.type() != nil && reader.take("(")
  }

  private mutating func type() -> (name: String, depth: Int)? {
    let word = takeRun { $0.isASCIILetter }
    guard (5...20).contains(word.count) else { return nil }
    var name = word.string.uppercased()[...]
    if name.last == "M" { name.removeLast() }
    if name.last == "Z" { name.removeLast() }
    _ = take(word: "ZM") || take(word: "Z") || take(word: "M")
    return Self.types[String(name)]
  }

  /// `levels` is the number of enclosing collections.
  private mutating func geometry(into writer: inout PackedWriter, levels: Int) -> Bool {
    guard levels < 10, let (name, depth) = type() else { return false }
    if take(word: "EMPTY") { return true }
    func members(_ reader: inout Self, _ writer: inout PackedWriter) -> Bool {
      reader.list { $0.geometry(into: &writer, levels: levels + 1) }
    }
    let isCollection = name == "GeometryCollection"
    if isCollection, levels > 0 { return members(&self, &writer) }
    let mark = writer.begin(.document)
    defer { writer.end(mark) }
    writer.key("type")
    writer.append(.string(name))
    writer.key(text: isCollection ? "geometries" : "coordinates")
    guard isCollection else { return coordinates(depth: depth, into: &writer) }
    let list = writer.begin(.array)
    defer { writer.end(list) }
    return members(&self, &writer)
  }

  private mutating func coordinates(depth: Int, into writer: inout PackedWriter) -> Bool {
    guard depth > 0 else {
      // A point has brackets of its own. The points of a MultiPoint may.
      let isBracketed = take("(")
      guard let x = number(), let y = number() else { return false }
      for _ in 0..<2 where peek()?.isDigit == true || peek() == UInt8(ascii: "-") {
        guard number() != nil else { return false }
      }
      writer.append(longitude: x, latitude: y)
      isEmpty = false
      return !isBracketed || take(")")
    }
    let mark = writer.begin(.array)
    defer { writer.end(mark) }
    return list { $0.take(word: "EMPTY") || $0.coordinates(depth: depth - 1, into: &writer) }
  }

  private mutating func list(of item: (inout Self) -> Bool) -> Bool {
    guard take("(") else { return false }
    repeat {
      guard item(&self) else { return false }
    } while take(",")
    return take(")")
  }

  private mutating func number() -> Double? {
    let digits = takeRun { $0 > 0x20 && $0 != UInt8(ascii: ",") && $0 != UInt8(ascii: ")") }
    guard !digits.isEmpty else { return nil }
    return text.plainNumber(filling: offset - digits.count..<offset)?.double
      ?? Double(digits.string).flatMap { $0.isFinite ? $0 : nil }
  }

  private mutating func peek() -> UInt8? {
    offset = text.skippingJSONSpace(from: offset)
    return offset < text.count ? text[offset] : nil
  }

  private mutating func take(_ mark: Unicode.Scalar) -> Bool {
    guard peek() == UInt8(ascii: mark) else { return false }
    offset += 1
    return true
  }

  private mutating func take(word: String) -> Bool {
    let start = offset
    if takeRun(while: { $0.isASCIILetter }).elementsEqual(word.utf8, by: { $0 & ~0x20 == $1 }) { return true }
    offset = start
    return false
  }

  private mutating func takeRun(while belongs: (UInt8) -> Bool) -> Bytes {
    let start = text.skippingJSONSpace(from: offset)
    offset = text[start...].prefix(while: belongs).endIndex
    return text.part(start..<offset)
  }
}

extension Document {
  /// Reads WKT as a GeoJSON geometry, or returns `nil` if `text` does not start as WKT does.
  ///
  /// - Throws: `invalid-geometry` if it is malformed, empty or not in WGS 84.
  package init?(wellKnownText text: String) throws(QueryError) {
    var writer = PackedWriter()
    let shape = text.withBytes { bytes in
      WellKnownText(bytes, writingInto: &writer).map { (srid: $0.srid, isEmpty: $0.isEmpty) }
    }
    guard let shape else {
      guard text.withBytes(WellKnownText.startsWithKeyword) else { return nil }
      throw QueryError(
        .invalidGeometry, "the WKT is malformed", hint: "write POLYGON ((LNG LAT, LNG LAT, …))")
    }
    guard !shape.isEmpty else { throw QueryError(.invalidGeometry, "the WKT is empty") }
    if let srid = shape.srid, ReferenceSystem.isForeign(srid) {
      throw QueryError(
        .invalidGeometry, "the WKT's SRID is \(srid.abbreviated)",
        hint: "convert it to WGS 84 longitudes and latitudes")
    }
    self = writer.finish()
  }
}
