extension DataSample {
  /// How two locations of the first documents compare.
  func agreement(of location: ChosenLocation, with other: ChosenLocation) throws(QueryError) -> Agreement {
    let documents = try documents().prefix(100)
    return Agreement(of: location.points(in: documents), with: other.points(in: documents))
  }

  /// The sources of each further location that repeats `location`. A record that has only a copy would be missed.
  private func copies(of location: ChosenLocation, from sources: [ValuePath]) throws(QueryError)
    -> [[ValuePath]]
  {
    var rest = Array(try documents().prefix(30))
    let points = location.points(in: rest[...])
    var (taken, copies) = (sources + [ValuePath([location.field.root])], [[ValuePath]]())
    for _ in 0..<4 {
      let keys = Set(taken.map { $0.keys[0] })
      rest = rest.map { Document($0.filter { !keys.contains($0.key) }.map { ($0.key, $0.value) }) }
      var ranking = LocationRanking(under: policy)
      for document in rest { document.withPacked { ranking.observe($0) } }
      let derivable = DerivableLocations(in: rest, findsKeys: true, besides: nil, under: policy)
      let others =
        ranking.best.map { ChosenLocation($0) } + derivable.all.compactMap { try? ChosenLocation($0) }
      guard !others.isEmpty else { break }
      taken = others.flatMap(\.sources)
      copies += others.filter {
        [.same, .swapped].contains(Agreement(of: $0.points(in: rest[...]), with: points))
      }.map(\.sources)
    }
    return copies
  }

  /// What the other records must bear out of `location`.
  func audit(of location: ChosenLocation) throws(QueryError) -> LocationAudit {
    let stated = location.field == data.stated.location ? data.stated.locationSources : []
    let sources =
      stated.isEmpty || location.derived != nil ? location.sources : stated.map(ValuePath.init(dotted:))
    let qualifiers =
      location.derived?.source.qualifiers ?? (stated.isEmpty ? [] : data.stated.locationQualifiers)
    var audit = LocationAudit(field: location.field, sources: sources, qualifiers: qualifiers, policy: policy)
    guard !location.isGiven else { return audit }
    let path = CompiledPath(location.field)
    // A table's rows all have the same keys, so fewer will do.
    let first = try documents().prefix(data.stated.columns.isEmpty ? .max : 200)
    let documents = location.added(to: first)
    var companions = Set<String>()
    for document in documents {
      document.withPacked { packed in
        guard path.values(in: packed).contains(where: \.isContainer) else { return }
        for (key, value) in packed.fields where value.kind != .null { companions.insert(key.string) }
      }
    }
    audit.referenceKey = companions.sorted().first { key in
      ReferenceSystem.isNamed(byKey: key) && policy?.allows(name: key) != false
    }
    audit.companions = companions.subtracting(sources.map { $0.keys[0] })
    audit.copies = try copies(of: location, from: sources)
    return audit
  }
}

extension ChosenLocation {
  fileprivate var sources: [ValuePath] { derived?.source.paths ?? [ValuePath(dotted: field.text)] }

  fileprivate func added(to documents: ArraySlice<Document>) -> [Document] {
    Locator.locating(documents, by: derived.map { [$0] } ?? [])
  }

  /// Each document's one point, if it has one.
  fileprivate func points(in documents: ArraySlice<Document>) -> [PlanarPoint?] {
    let meant = MeantLocations(field)
    return added(to: documents).map { document in
      document.withPacked { meant.places(in: $0).first?.point }
    }
  }
}
