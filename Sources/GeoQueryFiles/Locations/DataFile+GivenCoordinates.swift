import GeoQuery

extension DataFile {
  /// The file with the location that the options' two keys make.
  func withGivenCoordinates() throws(QueryError) -> DataFile {
    let (documents, areAll) = try firstDocuments()
    let found = ScalarPaths(in: documents, entersPairs: true)
    func file(with paths: [ValuePath]) throws(QueryError) -> DataFile {
      let paths = paths.joiningSpellings(in: documents)
      guard let pair = try CoordinateColumns(given: options, names: paths.map(\.text), noun: .key) else {
        return self
      }
      var file = self
      let source = DerivedLocation.Source.keys(
        CoordinateKeys(pair, among: paths, in: documents, areGiven: true))
      file.derived = [DerivedLocation(source: source, field: found.topLevelKeys.freeLocationName)]
      return file
    }
    if let file = try? file(with: found.paths) { return file }
    if let path = try dataPreview(within: nil).locatedRecords()?.stated.recordsPath,
      let file = records(in: path)
    {
      return file
    }
    if layout.wrapper == nil, let wrapper = wrapper(ofRecords: \.startsWithGivenCoordinates) {
      throw wrapper.advising(
        QueryError(.argument, "\(name): the coordinates' keys are inside an array"),
        "name the array of the records too, \(wrapper.listNames)")
    }
    guard !areAll || !documents.isEmpty else { return self }
    // A key may first occur after these documents.
    let unseen = [options.latitudeColumn, options.longitudeColumn].compactMap { $0 }
      .filter { name in
        !areAll && !found.paths.contains { $0.text.lowercased() == name.lowercased() }
          && (text.source.isPipe ? !name.isEmpty : (try? sample.has(FieldPath(name))) == true)
      }
    do {
      return try file(with: found.paths + unseen.map(ValuePath.init(dotted:)))
    } catch {
      guard let wrapper = layout.wrapper else { throw error.at(name) }
      throw wrapper.advising(
        error.at(name), "name the array of the records, \(wrapper.listNames), and two of their keys",
        .coordinates)
    }
  }

  private var startsWithGivenCoordinates: Bool {
    derived.first?.source.paths.allSatisfy { (try? FieldPath($0.text)).map(startsWith) == true } == true
  }
}
