import GeoQuery

/// What a file's form adds to the cause or the remedy of a warning. A setting is named only where it would work.
extension DataFile {
  /// - Parameters:
  ///   - geoFields: The fields that the query reads a location from.
  ///   - file: The file as it was opened, of which this is a reading.
  func explaining(_ warning: QueryWarning, geoFields: [FieldPath], asReadFrom file: DataFile) -> QueryWarning
  {
    if warning.code == .unknownField, let path = options.recordsPath, file.options.recordsPath == nil {
      let advice = "to search the object round them, name a location inside \(path.quoted)"
      let message = "the records in \(path.quoted) were searched (\(advice)), and \(warning.message)"
      return QueryWarning(warning.code, message, remedies: [.locationField])
    }
    if warning == .matchesWhenSwapped,
      let order = derived.first(where: { geoFields.map(\.root).contains($0.field) })?.orderOfText
    {
      return QueryWarning(warning.code, "\(QueryWarning.swappedMatch); \(order)")
    }
    let isOfLocation =
      [.swappedCoordinates, .unusableLocations].contains(warning.code)
      || warning.fields.first.map(geoFields.contains) == true
    if isOfLocation, ownLocationField == nil, let keys = coordinateKeys(mending: warning) {
      let message = "\(warning.message); or read \(keys) as the coordinates"
      return QueryWarning(warning.code, message, remedies: [.coordinates])
    }
    guard warning.code == .unknownField, let field = warning.fields.first,
      let wrapper = wrapper(ofRecords: { isOfLocation ? $0.seemsToHaveLocations : $0.startsWith(field) })
    else { return warning }
    // In a collection of MongoDB's, a path into the array is the likelier remedy.
    let suggestsPath = wrapper.hasID && !wrapper.isAlone && warning.fields.count > 1
    return suggestsPath ? warning : wrapper.explaining(warning)
  }

  /// The first object with just those arrays whose records `areWanted`, and that the next objects have too.
  /// If there is none, it is the file's one wrapper, if any.
  func wrapper(ofRecords areWanted: (DataFile) -> Bool) -> Wrapper? {
    guard var wrapper = layout.json?.firstObject, let objects = try? firstDocuments().documents else {
      return nil
    }
    wrapper.lists.removeAll { list in
      let path = ValuePath(dotted: list)
      let isInEach = objects.allSatisfy { $0.withPacked { path.value(in: $0)?.kind == .array } }
      return !isInEach || records(in: list).map(areWanted) != true
    }
    return wrapper.lists.isEmpty ? layout.wrapper : wrapper
  }

  /// Whether one of the first documents has `field`.
  func startsWith(_ field: FieldPath) -> Bool {
    let path = CompiledPath(field)
    return (try? firstDocuments().documents)?.contains { $0.withPacked { !path.values(in: $0).isEmpty } }
      == true
  }

  /// The latitude's and the longitude's keys, as a message names them, that would give the right location.
  private func coordinateKeys(mending warning: QueryWarning) -> String? {
    if warning.code != .unknownField, let keys = (try? sample.derivable())?.likeliest.first,
      keys.textPath == nil
    {
      return keys.sourceName
    }
    guard layout.table == nil, let field = warning.fields.last,
      let documents = try? firstDocuments().documents
    else { return nil }
    let (latitude, longitude) = field.namesLatitudeFirst ? (0, 1) : (1, 0)
    for pair in [field.text, field.text + ".coordinates"] {
      let path = ValuePath(dotted: pair)
      let isMisread = { (value: PackedValue) in
        value.isPairAsText || field.namesLatitudeFirst && value.firstElement?.number != nil
      }
      if documents.contains(where: { $0.withPacked { path.value(in: $0).map(isMisread) == true } }) {
        return "\("\(pair).\(latitude)".quoted) and \("\(pair).\(longitude)".quoted)"
      }
    }
    return nil
  }
}

extension QueryWarning {
  fileprivate var fields: [FieldPath] { fieldNames.compactMap { try? FieldPath($0) } }
}
