/// Adds derived locations to documents, on one thread. A ``LocationAuditor`` tells why a document got none.
package struct Locator: ~Copyable {
  private let locations: [(location: DerivedLocation, field: ValuePath, stored: MeantLocations?)]
  /// The location before it is appended, which may move the document.
  private var scratch = PackedWriter()

  package init(_ locations: [DerivedLocation]) {
    self.locations = locations.map { location in
      let stored =
        if case .field(let path) = location.source { MeantLocations(path) } else { MeantLocations?.none }
      return (location, ValuePath([location.field]), stored)
    }
  }

  /// The documents, each with those of `locations` that it lacks.
  package static func locating(_ documents: ArraySlice<Document>, by locations: [DerivedLocation])
    -> [Document]
  {
    var locator = Locator(locations)
    var writer = PackedWriter()
    var offsets: [Int] = []
    for document in documents {
      offsets.append(writer.offset)
      document.withPacked { writer.append(packed: $0) }
      locator.addLocations(toDocumentAt: offsets[offsets.count - 1], in: &writer)
    }
    return writer.finish(documentsAt: offsets)
  }

  /// The document must be the last value in `writer`. One that has the field already keeps it.
  package mutating func addLocations(toDocumentAt mark: Int, in writer: inout PackedWriter) {
    for (location, field, stored) in locations {
      let document = writer.value(at: mark)
      scratch.rewind(to: 0)
      guard field.value(in: document) == nil else { continue }
      var source = location.source
      if let fallback = location.fallback, source.paths.allSatisfy({ $0.value(in: document) == nil }) {
        source = fallback
      }
      guard read(source, stored: stored, in: document) else { continue }
      writer.key(text: location.field)
      writer.append(packed: scratch.value(at: 0))
      writer.end(mark)
    }
  }

  /// Writes the location to `scratch`, and returns whether there is one.
  private mutating func read(
    _ source: DerivedLocation.Source, stored: MeantLocations?, in document: PackedValue
  )
    -> Bool
  {
    switch source {
    case .keys(let keys):
      guard let point = keys.point(in: document) else { return false }
      scratch.append(longitude: point.x, latitude: point.y)
    case .text(let path, let isLongitudeFirst):
      guard let value = path.value(in: document), value.kind == .string else { return false }
      if let shape = WellKnownText(value.contents, writingInto: &scratch) {
        return !shape.isEmpty && shape.srid.map(ReferenceSystem.isForeign) != true
      }
      guard let pair = TextPair(value.contents, isLongitudeFirst: isLongitudeFirst) else { return false }
      scratch.append(longitude: pair.longitude, latitude: pair.latitude)
    case .field:
      let places = stored?.places(in: document) ?? []
      guard !places.isEmpty else { return false }
      let list = places.count > 1 ? scratch.begin(.array) : nil
      for (value, point) in places {
        if let point {
          scratch.append(longitude: point.x, latitude: point.y)
        } else {
          scratch.append(packed: value)
        }
      }
      if let list { scratch.end(list) }
    }
    return true
  }
}
