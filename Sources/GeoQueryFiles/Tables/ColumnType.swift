import GeoQuery

/// The one type of a column. A cell that is not of it stays text.
enum ColumnType: Equatable, Sendable {
  case text
  case integer(mark: UInt8)
  case double(mark: UInt8)
  case degrees(Axis)
  case boolean, json, objectID, scriptDate
}

/// Chooses each column's type from what a survey saw in it.
struct ColumnTyper {
  private static let pointKinds: [CellKind] = [.decimalPoint, .groupedByCommas]
  private static let commaKinds: [CellKind] = [.decimalComma, .groupedByPoints]
  private static let eitherPointKinds: [CellKind] = [.eitherWithPoint, .roundWithPoint]
  private static let eitherCommaKinds: [CellKind] = [.eitherWithComma, .roundWithComma]
  private static let eitherKinds = eitherPointKinds + eitherCommaKinds
  private static let neutralKinds: [CellKind] = [.integer, .groupedBySpaces]

  private let file: String
  private let delimiter: UInt8
  private let givenMark: UInt8?
  /// The decimal mark that the whole table agrees on.
  private let usualMark: UInt8?
  private(set) var warnings: [QueryWarning] = []

  init(file: String, delimiter: UInt8, givenMark: UInt8?, surveys: [ColumnSurvey]) {
    (self.file, self.delimiter, self.givenMark) = (file, delimiter, givenMark)
    let numeric = surveys.filter { $0.count([.code]) == 0 && $0.count([.word]) * 2 < $0.total }
    let marks = Set(numeric.compactMap(Self.evidentMark))
    usualMark = marks.count == 1 ? marks.first : nil
  }

  private static func evidentMark(in survey: ColumnSurvey) -> UInt8? {
    // Alone, points between threes are as likely addresses such as 192.168.100.200.
    guard survey.count([.groupedByPoints]) < survey.total else { return nil }
    let (points, commas) = (survey.count(pointKinds), survey.count(commaKinds))
    return points + commas == 0 ? nil : points >= commas ? UInt8(ascii: ".") : UInt8(ascii: ",")
  }

  mutating func type(of survey: ColumnSurvey, named name: String) throws(QueryError) -> ColumnType {
    guard survey.count([.code]) == 0 else { return .text }
    let others: [(ColumnType, [CellKind], String)] = [
      (.boolean, [.boolean], "true and false"), (.json, [.json, .parseValue], "JSON"),
      (.objectID, [.objectID], "ObjectIds"), (.scriptDate, [.scriptDate], "dates"),
    ]
    for (type, kinds, plural) in others where Self.prevail(kinds, in: survey) {
      warnOfStrays(beside: kinds, in: survey, named: name, plural: plural)
      return type
    }
    let numberKinds = Self.pointKinds + Self.commaKinds + Self.eitherKinds + Self.neutralKinds
    let isLabels = survey.count([.groupedByPoints, .groupedBySpaces]) == survey.count(numberKinds)
    guard Self.prevail(numberKinds, in: survey), !isLabels || givenMark ?? usualMark == UInt8(ascii: ",")
    else { return .text }
    let mark = try mark(of: survey, named: name)
    let isPoint = mark == UInt8(ascii: ".")
    let kinds = (isPoint ? Self.pointKinds : Self.commaKinds) + Self.eitherKinds + Self.neutralKinds
    warnOfStrays(beside: kinds, in: survey, named: name, plural: "numbers")
    let fractions = survey.count(
      isPoint ? [.decimalPoint] + Self.eitherPointKinds : [.decimalComma] + Self.eitherCommaKinds)
    // No one format writes both 950 and a fraction 1.200.
    if givenMark == nil, Self.evidentMark(in: survey) == nil, survey.count([.integer]) > 0,
      let round = survey.first(of: [isPoint ? .roundWithPoint : .roundWithComma])
    {
      warn(
        .suspiciousData, at: round,
        "\(round.text.quoted) in the column \(name.quoted) is read as a fraction, but may be thousands; "
          + "name the decimal mark", remedy: .decimalMark)
    }
    return fractions > 0 ? .double(mark: mark) : .integer(mark: mark)
  }

  /// Returns whether a column of coordinates holds numbers, and warns of the cells that give no place.
  mutating func acceptsDegrees(_ survey: ColumnSurvey, named name: String) -> Bool {
    let kinds: [CellKind] = [.integer, .decimalPoint, .decimalComma, .offEarth]
    guard survey.count([.word]) <= survey.count(kinds) else { return false }
    warnOfStrays(beside: kinds + [.halfPoint], in: survey, named: name, plural: "coordinates")
    if let first = survey.first(of: [.halfPoint]) {
      let rows = survey.count([.halfPoint]).counted("row")
      warn(
        .suspiciousData, at: first,
        "the column \(name.quoted) is empty in \(rows) with the other coordinate; such a row has no location")
    }
    if let first = survey.first(of: [.offEarth]) {
      let cells = survey.count([.offEarth]).counted("number")
      warn(
        .suspiciousData, at: first,
        "the column \(name.quoted) has \(cells) out of range for degrees, such as \(first.text); "
          + "if it is the wrong column, name the right ones", remedy: .coordinates)
    }
    return true
  }

  /// Whether the cells of other kinds are only placeholders and a few strays.
  private static func prevail(_ kinds: [CellKind], in survey: ColumnSurvey) -> Bool {
    let count = survey.count(kinds)
    let strays = survey.total - count - survey.count([.placeholder])
    return count > strays && (strays <= 3 || strays * 4 <= count)
  }

  private func mark(of survey: ColumnSurvey, named name: String) throws(QueryError) -> UInt8 {
    if let mark = givenMark ?? Self.evidentMark(in: survey) ?? usualMark { return mark }
    let doubtful: [CellKind] = delimiter == UInt8(ascii: ";") ? Self.eitherKinds : Self.eitherCommaKinds
    guard let first = survey.first(of: doubtful) else { return UInt8(ascii: ".") }
    throw QueryError(
      .invalidData,
      "\(file):\(first.line): \(first.text.quoted) in the column \(name.quoted) could be thousands or a fraction",
      hint: "name the decimal mark, . or , or keep the column as text"
    ).remedied(by: .decimalMark, .textColumn)
  }

  private mutating func warnOfStrays(
    beside kinds: [CellKind], in survey: ColumnSurvey, named name: String, plural: String
  ) {
    let others = CellKind.allCases.filter { !kinds.contains($0) }
    guard let first = survey.first(of: others) else { return }
    warn(
      .strayText, at: first,
      "the column \(name.quoted) holds \(plural), and \(survey.count(others).counted("cell")) of other text, such as "
        + "\(first.text.quoted); correct the cells, or read the whole column as text", remedy: .textColumn)
  }

  private mutating func warn(
    _ code: QueryWarning.Code, at cell: ColumnSurvey.Example, _ message: String, remedy: Remedy? = nil
  ) {
    warnings.append(
      QueryWarning(code, "\(file):\(cell.line): \(message)", remedies: remedy.map { [$0] } ?? []))
  }
}
