import GeoQuery

/// Everything needed to turn a table's rows into documents.
struct TableLayout: Sendable {
  let header: TableHeader
  /// The columns that are named as coordinates, whatever they hold.
  private(set) var coordinates: CoordinateColumns?
  private var keys: CoordinateKeys?
  /// The columns whose types the user, a schema or the format gave.
  private(set) var textColumns: Set<Int>
  private var numberColumns = Set<Int>()
  private(set) var types: [ColumnType] = []
  private(set) var assumptions: [String: FieldAssumption] = [:]
  /// The field that has the coordinates as a point. It is a column if the table has that point already.
  private(set) var locationField: String?
  /// Why there is no point, where the table seems to have one.
  private(set) var pointProblem: QueryError?
  /// Whether the rows are objects in Parse's REST form, as its dashboard exports them.
  private(set) var holdsParseObjects = false
  /// The class that each column of bare ids points to.
  private(set) var pointers: [String: String] = [:]
  /// Whether the types are those of the first rows alone. A later row may yet change them.
  var isGuess = false

  var syntax: RowSyntax { header.syntax }
  var names: [String] { header.names }

  /// The two columns that the decoder makes a point of.
  var point: (columns: CoordinateColumns, field: String, wraps: Bool)? {
    guard let coordinates, let keys, keys.isPlain, let locationField, !names.contains(locationField) else {
      return nil
    }
    return (coordinates, locationField, keys.wraps)
  }

  /// The point, if further columns or their names qualify the coordinates.
  var qualifiedPoint: DerivedLocation? {
    guard let keys, !keys.isPlain, let locationField, !names.contains(locationField) else { return nil }
    return DerivedLocation(source: .keys(keys), field: locationField)
  }

  /// The layout that the header alone gives, which has no types.
  init(_ header: TableHeader, file: String, options: ReadOptions) throws(QueryError) {
    self.header = header
    textColumns = Set(header.textColumns.compactMap(header.names.firstIndex))
    guard !names.isEmpty else { return }
    do throws(QueryError) {
      for name in options.textColumns { textColumns.insert(try names.index(of: name, for: .textColumn)) }
      for name in options.numberColumns {
        numberColumns.insert(try names.index(of: name, for: .numberColumn))
      }
      try findCoordinates(options: options, file: file)
    } catch {
      throw error.at(file)
    }
  }

  /// The layout for the rows of `text`, which `survey` has seen.
  func typed(by survey: TableSurvey, of text: SourceText, options: ReadOptions) throws(QueryError)
    -> TableLayout
  {
    var layout = try TableLayout(header, file: text.name, options: options)
    try layout.chooseTypes(by: survey.columns(from: text.firstLine), file: text.name, options: options)
    return layout
  }

  /// Whether both make the same document of every row.
  func readsAlike(_ other: TableLayout) -> Bool {
    types == other.types && locationField == other.locationField
      && holdsParseObjects == other.holdsParseObjects
  }

  private mutating func chooseTypes(by surveys: [ColumnSurvey], file: String, options: ReadOptions)
    throws(QueryError)
  {
    let isClass =
      ["createdAt", "updatedAt", "ACL"].contains(where: names.contains) || !options.declaredTypes.isEmpty
    holdsParseObjects =
      !names.contains("_id")
      && (options.format == .parse || names.contains("objectId") && isClass
        || surveys.contains { $0.count([.parseValue]) > 0 })
    if holdsParseObjects, let id = names.firstIndex(of: "objectId") { textColumns.insert(id) }
    // Parse's dashboard writes numbers as JSON does.
    let mark = options.decimalMark ?? (holdsParseObjects && syntax.delimiter == UInt8(ascii: ",") ? "." : nil)
    let typer = ColumnTyper(
      file: file, delimiter: syntax.delimiter, givenMark: mark?.asciiValue, surveys: surveys,
      coordinates: coordinates)
    for (column, survey) in surveys.enumerated() {
      try requireOneHeader(survey, in: column, by: typer)
      let declared = options.declaredTypes[ParseSchema.restName(ofStored: names[column])]
      let (type, assumption) = try choice(for: column, survey, declared: declared, by: typer)
      types.append(type)
      assumptions[names[column]] = assumption
      if case .pointer(let target?) = declared, holdsParseObjects { pointers[names[column]] = target }
    }
    for (name, doubt) in header.repeatedNames { assumptions[name]?.doubt = doubt }
    guard let coordinates, let keys, types[coordinates.latitude] != .text,
      types[coordinates.longitude] != .text
    else {
      return
    }
    let free = Set(names.map { String($0.prefix { $0 != "." }) }).freeLocationName
    locationField = ["geometry", "location"].first { header.holdsPoints(of: keys, in: $0) } ?? free
  }

  private mutating func choice(
    for column: Int, _ survey: ColumnSurvey, declared: FieldType?, by typer: ColumnTyper
  )
    throws(QueryError) -> ColumnTyper.Choice
  {
    let name = names[column]
    if textColumns.contains(column) {
      return typer.text(survey, named: name, for: nil, isGiven: !header.textColumns.contains(name))
    }
    if let axis = coordinates?.axis(of: column) {
      if let choice = typer.degrees(survey, named: name, on: axis) { return choice }
      let error = QueryError(
        .invalidData, "the column \(name.quoted) holds no degrees",
        hint: "write them like -71.13, or name other columns")
      pointProblem = survey.first(of: [.word, .annotated]).map {
        typer.placed(error, at: $0).remedied(by: .coordinates)
      }
      return typer.text(survey, named: name, for: nil)
    }
    if numberColumns.contains(column) { return try typer.givenNumbers(survey, named: name) }
    switch declared {
    case .string: return typer.text(survey, named: name, for: nil, isGiven: true)
    case .date where survey.count([.parseValue]) == 0: return (.date, FieldAssumption())
    case .pointer, .file: return (survey.count([.parseValue]) > 0 ? .json : .text, FieldAssumption())
    default:
      guard !header.quotedTextColumns.contains(column) else {
        return typer.text(survey, named: name, for: nil)
      }
      return try typer.choice(for: survey, named: name)
    }
  }

  /// Where files were joined, a header in another order would put values under the wrong names.
  private func requireOneHeader(_ survey: ColumnSurvey, in column: Int, by typer: ColumnTyper)
    throws(QueryError)
  {
    guard survey.count([.word]) * 2 < survey.total, let word = survey.first(of: [.word]),
      word.text != names[column],
      let other = names.firstIndex(of: word.text),
      coordinates?.axis(of: other) != nil || coordinates?.axis(of: column) != nil
    else { return }
    let error = QueryError(
      .invalidData, "this row is another header, with the columns in another order",
      hint: "name each table as a file of its own")
    throw typer.placed(error, at: word)
  }

  /// The fields that could hold a location of their own: JSON in a cell, or an array spread over columns.
  var structuredColumns: [String] {
    names.indices.compactMap { column in
      let name = names[column]
      guard types[column] != .json else { return name }
      return name.hasSuffix("[0]")
        ? String(name.prefix { $0 != "[" }) : name.hasSuffix(".0") ? String(name.dropLast(2)) : nil
    }
  }

  private mutating func findCoordinates(options: ReadOptions, file: String) throws(QueryError) {
    let given = try CoordinateColumns(given: options, names: names)
    var candidates =
      given.map { [$0] } ?? CoordinateKeys.candidates(among: header.paths, in: header.firstRows)
    if given == nil, let first = candidates.first,
      let latitude = header.laterColumn(named: names[first.latitude]),
      let longitude = header.laterColumn(named: names[first.longitude])
    {
      candidates.append(CoordinateColumns(latitude: latitude, longitude: longitude))
    }
    guard candidates.count > 1 else {
      coordinates = candidates.first
      keys = coordinates.map {
        CoordinateKeys($0, among: header.paths, in: header.firstRows, areGiven: given != nil)
      }
      return
    }
    let pairs = candidates.map { "\(names[$0.latitude].quoted) and \(names[$0.longitude].quoted)" }
    pointProblem = QueryError(
      .invalidData, "\(file): several pairs of columns hold coordinates: \(pairs.joined(separator: "; "))",
      hint: "choose one"
    ).remedied(by: .coordinates)
  }
}
