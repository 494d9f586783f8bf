extension DataSample {
  /// Each of the first documents' one point, if it has one.
  private func points(of location: ChosenLocation) throws(QueryError) -> [PlanarPoint?] {
    let meant = MeantLocations(location.field)
    return Locator.locating(try documents().prefix(100), by: location.derived.map { [$0] } ?? []).map {
      document in
      document.withPacked { meant.places(in: $0).first?.point }
    }
  }

  func agreement(of location: ChosenLocation, with other: ChosenLocation) throws(QueryError) -> Agreement {
    Agreement(of: try points(of: location), with: try points(of: other))
  }

  /// What the other records must bear out of `location`.
  func audit(of location: ChosenLocation) throws(QueryError) -> LocationAudit {
    let stated = location.field == data.stated.location ? data.stated.locationSources : []
    let sources =
      location.derived?.source.paths
      ?? (stated.isEmpty ? [location.field.text] : stated).map(ValuePath.init(dotted:))
    guard !location.isGiven else {
      return LocationAudit(
        field: location.field, sources: sources, companions: nil, referenceKey: nil, policy: policy)
    }
    let path = CompiledPath(location.field)
    let documents = Locator.locating(try documents()[...], by: location.derived.map { [$0] } ?? [])
    var companions = Set<String>()
    for document in documents {
      document.withPacked { packed in
        guard path.values(in: packed).contains(where: \.isContainer) else { return }
        for (key, value) in packed.fields where value.kind != .null { companions.insert(key.string) }
      }
    }
    let referenceKey = companions.sorted().first { key in
      ReferenceSystem.isNamed(byKey: key)
        && policy.map { policy in (try? FieldPath(key)).map(policy.allows) == true } != false
    }
    // A copy of the location is no other thing: a record that has only the copy would be missed.
    for other in try derivable().all where try agreement(of: ChosenLocation(other), with: location) == .same {
      companions.subtract(other.sourceKeys)
    }
    companions.subtract(sources.map { $0.keys[0] })
    return LocationAudit(
      field: location.field, sources: sources, companions: companions, referenceKey: referenceKey,
      policy: policy)
  }
}
