import GeoQuery
import GeoQueryFiles
import GeoQueryLocation
import GeoQueryOutput

extension Command {
  static var locate: Command {
    Command(
      name: "locate", summary: "print the nearest named place, or a named place's position",
      forms: ["LAT,LNG|here|NAME --places FILE"],
      discussion:
        "A name is matched whole, whatever its case and accents, and the larger population comes first. "
        + "Each place is a line of JSON; its distance is in metres. The exit status is 1 if there is none.",
      sections: [
        Section("Options", [Locate.places, Locate.field, Locate.nameField, Locate.within, Locate.limit]),
        Section("Current position", [CurrentPosition.gpsd, ServerOptions.timeout]), DataOptions.section,
      ],
      operands: .words(["here"]),
      examples: [
        "42.36,-71.06 --places cities.jsonl", "'sao paulo' --places cities.jsonl",
        "here --places cities500.txt",
      ]
    ) { arguments, console in
      let rows = try Locate(arguments: arguments, console: console).rows()
      for row in rows { try console.output.write(line: row.json) }
      return rows.isEmpty ? .failed : .done
    }
  }
}

private struct Locate {
  static let places = Option<String>(
    "--places", "FILE", "the places, in any form that find reads", completion: .files, isRepeatable: true)
  static let field = Option<String>("--field", "NAME", "the location field (default: found from the data)")
  static let nameField = Option<String>(
    "--name-field", "NAME", "the field of names (default: found from the data)")
  static let within = Option<Distance>(
    "--within", "RADIUS", "look no further from the position than this", parse: Distance.init(notation:))
  static let limit = Option<Int>("--limit", "give at most N places (default: the nearest, or all of a name)")

  let arguments: Arguments
  let console: Console

  func rows() throws -> [Document] {
    let subject = arguments.operands.joined(separator: " ")
    guard !subject.isEmpty, arguments.has(Self.places) else {
      throw QueryError.usage(
        "locate needs a position or a name, and --places FILE",
        hint: "for example: geoquery locate 42.36,-71.06 --places cities.jsonl")
    }
    let isPosition =
      subject.commaSeparatedItems.count { Double(decimal: $0) != nil } == 2
      || subject.allSatisfy { "0123456789+-., ".contains($0) } && subject.contains { ".,".contains($0) }
    guard isPosition || subject == "here" else { return try rows(named: subject) }
    let (written, radius) = (
      isPosition ? try Coordinate(notation: subject) : nil, try arguments.value(of: Self.within)
    )
    let found = try geocoder().nearest(
      to: written ?? CurrentPosition.fetch(arguments, console), within: radius,
      limit: arguments.value(of: Self.limit) ?? 1)
    if found.isEmpty { console.note("no place found" + (radius.map { " within \($0)" } ?? "")) }
    return found.map { row(for: $0.place, distance: $0.distance) }
  }

  private func rows(named name: String) throws -> [Document] {
    try arguments.refuse(Self.within, because: "needs a position, not a name")
    let geocoder = try geocoder()
    let found = geocoder.places(named: name)
    if found.isEmpty {
      let advice = geocoder.closestName(to: name).map { "; did you mean \($0.quoted)?" } ?? ""
      console.note("no place is called \(name.quoted)\(advice)")
    }
    return found.prefix(try arguments.value(of: Self.limit) ?? .max).map { row(for: $0, distance: nil) }
  }

  private func geocoder() throws -> OfflineGeocoder {
    let named = try arguments.value(of: Self.field).map(FieldPath.init(strict:))
    var (files, fields) = ([DataFile](), [String]())
    for file in try DataOptions.open(arguments.values(of: Self.places), arguments) {
      let (located, field) = try file.located(by: named)
      files.append(located)
      if let field, !fields.contains(field.text) { fields.append(field.text) }
    }
    let data = try LocalCollection(
      loading: files, derivesLocations: false, progress: console.progress(reading:), onWarning: console.warn)
    let geocoder = try OfflineGeocoder(
      data.documents, nameField: arguments.value(of: Self.nameField), locationFields: fields)
    if geocoder.omittedCount > 0 {
      console.note("left out \(geocoder.omittedCount.counted("document")) without a name or a valid location")
    }
    return geocoder
  }

  private func row(for place: Place, distance: Distance?) -> Document {
    var row: Document = [
      "name": .string(place.name), "latitude": .double(place.coordinate.latitude),
      "longitude": .double(place.coordinate.longitude),
    ]
    row["distance"] = distance.map { .double(($0.meters * 10).rounded() / 10) }
    row["country"] = place.country.map(Value.string)
    row["population"] = place.population.map { Value($0) }
    return row
  }
}
