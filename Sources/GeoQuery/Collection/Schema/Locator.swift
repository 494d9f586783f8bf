/// Adds derived locations to documents, on one thread.
package struct Locator: ~Copyable {
  package struct Outcome {
    package var hasLocation = false
    /// Why a source that is there gave no location, or one off the Earth.
    package var fault: String?
    package var foreignCRS: String?
  }

  private let locations: [(location: DerivedLocation, field: ValuePath)]
  /// The location before it is appended, which may move the document.
  private var scratch = PackedWriter()

  package init(_ locations: [DerivedLocation]) {
    self.locations = locations.map { ($0, ValuePath([$0.field])) }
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
      _ = locator.addLocations(toDocumentAt: offsets[offsets.count - 1], in: &writer)
    }
    return writer.finish(documentsAt: offsets)
  }

  /// The document must be the last value in `writer`. One that has the field already keeps it.
  package mutating func addLocations(toDocumentAt mark: Int, in writer: inout PackedWriter) -> Outcome {
    var outcome = Outcome()
    for (location, field) in locations {
      let document = writer.value(at: mark)
      scratch.rewind(to: 0)
      guard field.value(in: document) == nil else { continue }
      var source = location.source
      if let fallback = location.fallback, source.paths.allSatisfy({ $0.value(in: document) == nil }) {
        source = fallback
      }
      guard read(source, in: document, outcome: &outcome) else { continue }
      writer.key(text: location.field)
      writer.append(packed: scratch.value(at: 0))
      writer.end(mark)
      outcome.hasLocation = true
    }
    return outcome
  }

  /// Writes the location to `scratch`, and returns whether there is one.
  private mutating func read(
    _ source: DerivedLocation.Source, in document: PackedValue, outcome: inout Outcome
  ) -> Bool {
    func fault(_ path: ValuePath, _ complaint: String) -> String {
      guard let value = path.value(in: document) else {
        return "\(path.text.quoted) is missing or empty beside the other coordinate"
      }
      return "\(path.text.quoted) holds \(Value(copying: value).json.abbreviated), which is \(complaint)"
    }
    switch source {
    case .keys(let latitudePath, let longitudePath):
      let values = (latitudePath.value(in: document), longitudePath.value(in: document))
      guard values.0 != nil || values.1 != nil else { return false }
      let latitude = values.0?.degrees(on: .latitude)
      guard let latitude, let longitude = values.1?.degrees(on: .longitude) else {
        outcome.fault = fault(latitude == nil ? latitudePath : longitudePath, "not degrees")
        return false
      }
      if abs(latitude) > 90 || abs(longitude) > 180 {
        outcome.fault = fault(abs(latitude) > 90 ? latitudePath : longitudePath, "out of range for degrees")
      }
      scratch.append(longitude: longitude, latitude: latitude)
      return true
    case .text(let path, let isLongitudeFirst):
      guard let value = path.value(in: document) else { return false }
      let text = value.kind == .string ? value.contents : Bytes(start: nil, count: 0)
      var isOnEarth = true
      if let shape = WellKnownText(text, writingInto: &scratch) {
        outcome.foreignCRS = shape.srid.flatMap { ReferenceSystem.isForeign($0) ? "EPSG:\($0)" : nil }
        guard !shape.isEmpty else { return false }
        isOnEarth = shape.isOnEarth
        if shape.hasOpenRing { outcome.fault = fault(path, "a ring that does not end where it starts") }
      } else if let pair = TextPair(text, isLongitudeFirst: isLongitudeFirst) {
        scratch.append(longitude: pair.longitude, latitude: pair.latitude)
        if !pair.isOnEarth {
          let order = isLongitudeFirst ? "longitude" : "latitude"
          outcome.fault = fault(path, "out of range for degrees with the \(order) first")
        }
      } else {
        outcome.fault = fault(path, "neither WKT nor a pair of degrees")
        return false
      }
      if !isOnEarth { outcome.fault = fault(path, "out of range for degrees") }
      return true
    }
  }
}
