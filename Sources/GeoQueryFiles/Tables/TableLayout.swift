import GeoQuery

/// Everything needed to turn a table's rows into documents.
struct TableLayout: Sendable {
  let header: TableHeader
  /// The columns that are named as coordinates, whatever they hold.
  private(set) var coordinates: CoordinateColumns?
  private var textColumns: Set<Int>
  private(set) var types: [ColumnType] = []
  /// The two columns that make a point, and the field that holds it.
  private(set) var point: (columns: CoordinateColumns, field: String)?
  /// Why there is no point, where the table seems to have one.
  private(set) var pointProblem: QueryError?
  /// Whether the rows are objects in Parse's REST form, as its dashboard exports them.
  private(set) var holdsParseObjects = false
  private(set) var warnings: [QueryWarning]
  /// Set while the types are those of the first rows alone. A later row may yet change them.
  var guess: Guess?

  final class Guess: Sendable {
    /// The layout before any rows were seen.
    let untyped: TableLayout
    /// Whether later bytes may show that the text is Windows-1252.
    let isEncodingOpen: Bool

    init(untyped: TableLayout, isEncodingOpen: Bool) {
      (self.untyped, self.isEncodingOpen) = (untyped, isEncodingOpen)
    }
  }

  var syntax: RowSyntax { header.syntax }
  var names: [String] { header.names }

  /// The layout that the header alone gives, which has no types.
  init(_ header: TableHeader, file: String, options: ReadOptions) throws(QueryError) {
    (self.header, warnings) = (header, header.warnings)
    textColumns = Set(header.textColumns.compactMap(header.names.firstIndex))
    guard !names.isEmpty else { return }
    do throws(QueryError) {
      for name in options.textColumns { textColumns.insert(try names.index(of: name, for: .textColumn)) }
      coordinates = try coordinateColumns(options: options, file: file)
    } catch {
      throw error.at(file)
    }
  }

  /// The layout for the rows of `text`, which `survey` has seen.
  func typed(by survey: TableSurvey, of text: SourceText, options: ReadOptions) throws(QueryError)
    -> TableLayout
  {
    var layout = guess?.untyped ?? self
    try layout.chooseTypes(by: survey, of: text, options: options)
    return layout
  }

  /// Whether both make the same document of every row.
  func readsAlike(_ other: TableLayout) -> Bool {
    types == other.types && point?.field == other.point?.field && holdsParseObjects == other.holdsParseObjects
  }

  private mutating func chooseTypes(by survey: TableSurvey, of text: SourceText, options: ReadOptions)
    throws(QueryError)
  {
    if case let line?? = survey.totalsLine {
      let message = "the last row seems to hold totals, but is read like any other; remove it"
      warnings.append(QueryWarning(.suspiciousData, "\(text.name):\(line + text.firstLine): \(message)"))
    }
    let surveys = survey.columns(from: text.firstLine)
    let hasStamp = ["createdAt", "updatedAt", "ACL"].contains(where: names.contains)
    holdsParseObjects =
      !names.contains("_id")
      && (options.format == .parse || names.contains("objectId") && hasStamp
        || surveys.contains { $0.count([.parseValue]) > 0 })
    if holdsParseObjects, let id = names.firstIndex(of: "objectId") { textColumns.insert(id) }
    var typer = ColumnTyper(
      file: text.name, delimiter: syntax.delimiter, givenMark: options.decimalMark?.asciiValue,
      surveys: surveys)
    var hasPoint = coordinates != nil
    for (index, survey) in surveys.enumerated() {
      if textColumns.contains(index) {
        types.append(.text)
      } else if let axis = coordinates?.axis(of: index) {
        let isDegrees = typer.acceptsDegrees(survey, named: names[index])
        types.append(isDegrees ? .degrees(axis) : .text)
        hasPoint = hasPoint && isDegrees
        doubtDegrees(in: names[index], fault: isDegrees ? nil : survey.first(of: [.word]), file: text.name)
      } else {
        types.append(try typer.type(of: survey, named: names[index]))
      }
    }
    warnings += typer.warnings
    if hasPoint, let coordinates {
      point = (coordinates, Set(names.map { String($0.prefix { $0 != "." }) }).freeLocationName)
    }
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

  /// `fault` is the first cell of a column that does not hold degrees after all.
  private mutating func doubtDegrees(in name: String, fault: ColumnSurvey.Example?, file: String) {
    guard let fault else {
      guard AxisName(name)?.isReversed == true else { return }
      let message =
        "the column \(name.quoted) is read as degrees north or east; south and west need a minus sign"
      return warnings.append(QueryWarning(.suspiciousData, "\(file): \(message)"))
    }
    let message = "\(file):\(fault.line): the column \(name.quoted) holds \(fault.text.quoted), not degrees"
    let hint = "write them like -71.13, or name other columns"
    pointProblem = QueryError(.invalidData, message, hint: hint).remedied(by: .coordinates)
    // A column without digits only shares a coordinate's name.
    if fault.text.utf8.contains(where: \.isDigit) {
      warnings.append(
        QueryWarning(
          .suspiciousData, "\(message), so no row has a location; \(hint)", remedies: [.coordinates]))
    }
  }

  private mutating func coordinateColumns(options: ReadOptions, file: String) throws(QueryError)
    -> CoordinateColumns?
  {
    if let given = try CoordinateColumns(given: options, names: names) { return given }
    let candidates = CoordinateColumns.candidates(among: names)
    guard candidates.count > 1 else { return candidates.first }
    let pairs = candidates.map { "\(names[$0.latitude].quoted) and \(names[$0.longitude].quoted)" }
    pointProblem = QueryError(
      .invalidData, "\(file): several pairs of columns hold coordinates: \(pairs.joined(separator: "; "))",
      hint: "choose one"
    ).remedied(by: .coordinates)
    return nil
  }

}
